"""The `best-encoder` method from end to end: the source language, a treebank, then the labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from clausewise.cache import Cache, Work, as_bundle
from clausewise.corpus.repeats import seen_by_parser
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.treebank import Treebank
from clausewise.progress import note
from clausewise.roles.best.bitext.statements import StatedExamples
from clausewise.roles.best.encoder.encoder import Encoder
from clausewise.roles.best.encoder.exemplars import RoleKernel, SensePrototypes, views_of
from clausewise.roles.best.encoder.fitting import Schedule, fit_network
from clausewise.roles.best.encoder.inference import Reader
from clausewise.roles.best.encoder.labeller import EncoderLabeller, Experts, Weights
from clausewise.roles.best.encoder.network import Network
from clausewise.roles.bootstrap.procedure import SupervisedModel
from clausewise.roles.labeller.calibration import Calibration
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.labeller.scorers import used_labels
from clausewise.roles.labeller.words import Words
from clausewise.roles.sampling import thinned_sentences

# A small corpus should be quick to train on, unless a parser must be trained for it anyway.
_FEW_LABELS = 1_000
_QUICK_SOURCE_WORDS, _SOURCE_WORDS = 50_000, 250_000
_TREEBANK_WORDS = 50_000
_SAMPLE_WORDS = 5_000  # to standardise a language's vectors on
_SOURCE = Schedule(epochs=5, rate=2e-3, batch_words=400, syntax_weight=0.5, tree_share=0.6)
# Gold trees are better than any that the labeller will get, so the scorers seldom see them.
_TREEBANK = Schedule(epochs=4, rate=1.5e-3, batch_words=400, syntax_weight=1.0, tree_share=0.3)

# Settings for so many labelled arguments. Between two sizes they are interpolated.
_SCHEDULES = {
    50: Schedule(15, 1e-3, 100, 0.1, 0.8, 5),
    600: Schedule(10, 1e-3, 300, 0.1, 0.8, 5),
    5_000: Schedule(8, 1.5e-3, 300, 0.1, 0.8, 3),
    40_000: Schedule(6, 2e-3, 600, 0.2, 0.8, 1),
    80_000: Schedule(8, 2e-3, 600, 0.2, 0.8, 1),
}
_WEIGHTS = {
    50: Weights(0.3, 0.4, 0.35, 0.05, 0.5, 0.25),
    600: Weights(0.6, 0.6, 0.22, 0.35, 0.45, 0.15),
    5_000: Weights(0.7, 0.7, 0.25, 0.5, 0.22, 0.22),
    20_000: Weights(0.8, 0.8, 0.15, 0.75, 0.0, 0.2),
}
# The plain labeller's `least_chance` is about half of its F1, which this tier's exceeds.
_CHANCE_FACTORS = {50: [1.5], 600: [1.1]}
_MOST_CHANCE = 0.45
_WITHOUT_LABELS = Weights(0.5, 0.7, 0.3, 0.7, 0.0, 0.3)
# With no label to calibrate on, these are from Spanish development data, in PropBank's names.
_CALIBRATION = Calibration(
    {"arguments": [0.7, 0.0, 0.0], "predicates": [0.6, -0.7, -0.4], "nothing": [0.6, -0.7, -0.5]}
)


def learn_source(encoder: Encoder, corpus: RoleCorpus, most_words: int, seed: int) -> Network:
    """A network that has learnt the source language's trees and frames."""
    chosen = replace(corpus.select(thinned_sentences(corpus.trees, most_words)), spans=None)
    note(f"Training the network on {len(chosen.trees.head):,} words of the source language")
    return fit_network(encoder, None, chosen, used_labels(corpus.roles), _SOURCE, seed)


def learn_treebank(encoder: Encoder, source: Network, trees: Treebank, seed: int) -> Network:
    """The source network once it has learnt the target language's syntax.

    It also learns its own frames for the gold trees, which are better than those it would find
    without them, and keep it from forgetting the source's roles.
    """
    words = Words(trees.select(thinned_sentences(trees, _TREEBANK_WORDS)))
    note(f"Training the network on {words.count:,} words of the treebank")
    reader = Reader(encoder, source).standardised_on(words)
    corpus = reader.annotated(words)
    return fit_network(encoder, reader.network, corpus, source.labels, _TREEBANK, seed)


@dataclass(frozen=True, eq=False)
class EncoderTrainer:
    """What `best-encoder` has learnt with no target-language label. Call it with each corpus."""

    encoder: Encoder
    start: Network | None  # None: there is no source language
    seed: int
    knows_language: bool = False  # whether `start` has learnt a treebank of the target language
    stated: StatedExamples | None = None

    def __call__(self, target: SupervisedModel) -> EncoderLabeller:
        plain, corpus = target
        gold, labels = Frames.of(corpus), plain.roles.scorer.labels
        epochs, rate, batch_words, *rest = _for_size(_SCHEDULES, len(corpus.arguments))
        schedule = Schedule(round(epochs), rate, round(batch_words), *rest)
        # A parser's trees for its own treebank are far better than new text will get.
        if seen_by_parser(corpus.trees).mean() > 0.5:
            schedule = schedule._replace(tree_share=0.0, syntax_weight=_SOURCE.syntax_weight)
        weights = Weights(*_for_size(_WEIGHTS, len(corpus.arguments)))
        # A network would learn which predicates a partly annotated corpus has skipped.
        if plain.predicates.is_heuristic:
            weights = weights._replace(network_predicates=0.0)
        source = self._source_for(corpus.trees)
        start = None if source is None else source.network
        network = fit_network(self.encoder, start, corpus, labels, schedule, self.seed)
        reader, kernel = Reader(self.encoder, network), None
        if source is not None and weights.kernel_roles:
            kernel = self._kernel(source, gold, target)
        prototypes = SensePrototypes.train(reader, gold, plain.senses.inventory)
        experts = Experts(reader, kernel, prototypes, weights, corpus.spans is not None)
        if plain.least_chance:
            least = plain.least_chance * _for_size(_CHANCE_FACTORS, len(corpus.arguments))[0]
            plain = replace(plain, least_chance=min(least, _MOST_CHANCE))
        return EncoderLabeller.of(plain, experts)

    def unsupervised(self, plain: Labeller, text: Treebank) -> EncoderLabeller:
        """A labeller in the source's scheme, as `plain` is, for the language of some `text`."""
        source = self._source_for(text)
        if source is None:
            raise ValueError("with no labels, there must be a source language")
        plain = replace(plain, calibration=_CALIBRATION)
        return EncoderLabeller.of(plain, Experts(source, None, None, _WITHOUT_LABELS))

    def _source_for(self, text: Treebank) -> Reader | None:
        if self.start is None:
            return None
        source = Reader(self.encoder, self.start)
        if self.knows_language:
            return source
        return source.standardised_on(Words(text.select(thinned_sentences(text, _SAMPLE_WORDS))))

    def _kernel(self, source: Reader, gold: Frames, target: SupervisedModel) -> RoleKernel:
        scorer, views = target.labeller.roles.scorer, views_of(source, gold)
        targets = np.eye(len(scorer.labels), dtype=np.float32)
        targets = targets[target.corpus.roles.recode(scorer.labels)]
        if self.stated is not None and len(self.stated.rows):
            extra, places = views_of(source, self.stated.frames), self.stated.places
            views = {name: np.concatenate([views[name], extra[name][places]]) for name in views}
            targets = np.vstack([targets, self.stated.targets(scorer)[1]])
        return RoleKernel.train(source, views, targets)


def prepare_network(
    encoder: Encoder,
    source: Work[RoleCorpus] | None,
    treebank: Treebank | None,
    labels: int,
    seed: int,
    cache: Cache,
) -> EncoderTrainer:
    """The trainer for a corpus of so many `labels`. What it learns first is kept in the cache."""
    if source is None:
        return EncoderTrainer(encoder, None, seed)
    storage = as_bundle("network", Network.from_bundle)
    is_quick = 0 < labels <= _FEW_LABELS and treebank is None
    most = _QUICK_SOURCE_WORDS if is_quick else _SOURCE_WORDS
    start = cache.keep(storage, Work(learn_source, encoder, source, most, seed))
    if treebank is not None:
        start = cache.keep(storage, Work(learn_treebank, encoder, start, treebank, seed))
    return EncoderTrainer(encoder, start.value, seed, treebank is not None)


def _for_size(table: Mapping[int, Sequence[float]], count: int) -> list[float]:
    columns = np.array(list(table.values())).T
    return [round(float(np.interp(np.log(count), np.log([*table]), one)), 5) for one in columns]
