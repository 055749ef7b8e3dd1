"""The methods that train a calibrated labeller, with a bitext or without one."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from functools import partial as bind
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, get_args

from clausewise.cache import Cache, Work, as_bundle
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.storage import BITEXT
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.evaluation.role_scores import Counts
from clausewise.progress import note
from clausewise.roles.best.encoder.encoder import DEFAULT_ENCODER, Encoder
from clausewise.roles.best.encoder.vector_cache import CachedEncoder
from clausewise.roles.best.method import BestTrainer, prepare
from clausewise.roles.best.projected import train_projected_labeller
from clausewise.roles.bootstrap.correspondence import role_counts
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.bootstrap.procedure import (
    Bootstrapping,
    SupervisedModel,
    align_frames,
    bootstrap_one_way,
    train_combined,
)
from clausewise.roles.labeller.inventory import FrameInventory
from clausewise.roles.labeller.pipeline import Labeller, train_initial_labeller, train_labeller
from clausewise.roles.labeller.predicates import is_partly_annotated
from clausewise.roles.sampling import thinned_sentences
from clausewise.roles.validation import cross_validate, stands_for_new_text
from clausewise.settings.methods import RoleMethod

if TYPE_CHECKING:
    from clausewise.roles.best.encoder.method import EncoderTrainer

_NO_CACHE = Cache(enabled=False)
_SAMPLE_WORDS = 20_000
_MOST_LABELLED_WORDS = 250_000

Fit = Callable[[SupervisedModel], Labeller]
"""A function that improves a monolingual model, given with its corpus."""


@dataclass(frozen=True, eq=False)
class SourceLanguage:
    """What the source language offers. A part is made, or read from the cache, only if used."""

    labeller: Work[Labeller]
    bitext: Work[Bitext]
    corpus: Work[RoleCorpus] | None = None  # if the labeller came from one
    cache: Cache = _NO_CACHE

    @cached_property
    def sample(self) -> Work[Bitext]:
        """Evenly spaced sentence pairs, enough to show the role mapping."""
        storage = BITEXT._replace(name="bitext sample")
        return self.cache.keep(storage, Work(_sample, self.bitext))

    @property
    def labelled_text(self) -> Work[RoleCorpus]:
        """The corpus, or if there is only a model, its labels for the bitext."""
        return self.corpus or Work(_labelled_side, self.labeller, self.bitext)


def source_labeller(
    corpus: Work[RoleCorpus], partial: bool | None, seed: int, cache: Cache
) -> Work[Labeller]:
    """The labeller of a source language's whole corpus, which is kept in the cache."""
    storage = as_bundle("source labeller", Labeller.from_bundle)
    return cache.keep(storage, Work(_train_source, corpus, partial, seed))


def _train_source(corpus: RoleCorpus, partial: bool | None, seed: int) -> Labeller:
    note(f"Training the source labeller on {len(corpus.arguments):,} arguments")
    return train_labeller(corpus, partial, seed)


def _labelled_side(labeller: Labeller, bitext: Bitext) -> RoleCorpus:
    trees = bitext.source.select(thinned_sentences(bitext.source, _MOST_LABELLED_WORDS))
    return labeller.label(RoleCorpus.unlabelled(trees)).corpus


def _sample(bitext: Bitext) -> Bitext:
    return bitext.select(thinned_sentences(bitext.target, _SAMPLE_WORDS))


class TargetLanguage(NamedTuple):
    """What is known of the target language before its labels are read."""

    labels: int  # the number of labelled arguments
    treebank: Treebank | None = None  # gold trees


Method = Callable[[SourceLanguage, Bootstrapping, TargetLanguage], Fit]
"""The work that needs no target label."""


def _paper(source: SourceLanguage, settings: Bootstrapping, _: TargetLanguage) -> Fit:
    parallel = ParallelWords.of(source.bitext.value)

    def fit(target: SupervisedModel) -> Labeller:
        partial = target.labeller.predicates.is_heuristic
        initial = train_initial_labeller(target.corpus, partial, settings.seed)
        target = target._replace(labeller=initial)
        joint = bootstrap_one_way(parallel, source.labeller.value, target, settings)
        return train_combined(target, joint, settings)

    return fit


def _best(source: SourceLanguage, settings: Bootstrapping, _: TargetLanguage) -> BestTrainer:
    learning = Work(_learn_from_bitext, source.bitext, source.labeller, settings.seed)
    storage = as_bundle("bitext knowledge", BestTrainer.from_bundle)
    trainer = source.cache.keep(storage, learning).value
    if settings.mapping.statements:
        parallel = ParallelWords.of(source.bitext.value)
        trainer = trainer.with_statements(parallel, source.labeller.value, settings.mapping)
    return trainer


def _learn_from_bitext(bitext: Bitext, source: Labeller, seed: int) -> BestTrainer:
    note("Learning from the bitext")
    return prepare(ParallelWords.of(bitext), source, Bootstrapping(seed=seed))


def _best_with_encoder(
    source: SourceLanguage, settings: Bootstrapping, target: TargetLanguage, encoder: Encoder
) -> Fit:
    plain = _best(source, settings, target)
    trainer = with_encoder(encoder, source.labelled_text, target, settings.seed, source.cache)
    trainer = replace(trainer, stated=plain.stated)
    return lambda model: trainer(model._replace(labeller=plain(model)))


def open_encoder(name: str | None = None, vectors: Path | None = None) -> Encoder:
    """The named encoder, or the default one. It keeps its `vectors` in a folder if one is given."""
    return CachedEncoder(name or DEFAULT_ENCODER, vectors)


def encoder_of(method: str, name: str | None, vectors: Path | None = None) -> Encoder | None:
    """The method's encoder, if it has one."""
    if name is not None and method != "best-encoder":
        raise ClausewiseError("only the method `best-encoder` takes an encoder")
    return open_encoder(name, vectors) if method == "best-encoder" else None


def with_encoder(
    encoder: Encoder,
    source: Work[RoleCorpus] | None,
    target: TargetLanguage,
    seed: int,
    cache: Cache = _NO_CACHE,
) -> "EncoderTrainer":
    """The `Fit` of `best-encoder` that needs no bitext. It learns the `source` corpus first."""
    from clausewise.roles.best.encoder.method import prepare_network

    return prepare_network(encoder, source, target.treebank, target.labels, seed, cache)


def choose(
    name: str, encoder: str | None = None, rounds: int = 1, vectors: Path | None = None
) -> Method:
    """The named method. Options that it would ignore are refused."""
    if name not in get_args(RoleMethod):
        raise ClausewiseError(f"no method {name!r}; choose from {', '.join(get_args(RoleMethod))}")
    if rounds != 1 and name != "paper":
        raise ClausewiseError("only the method `paper` has rounds")
    if opened := encoder_of(name, encoder, vectors):
        return bind(_best_with_encoder, encoder=opened)
    return _paper if name == "paper" else _best


@dataclass(frozen=True)
class Trained:
    """A model, and what training found out on the way."""

    labeller: Labeller
    partial: bool = False  # whether the corpus was taken to label only some of its predicates
    stands_for_new_text: bool = True  # unless the parser had been trained on nearly all the corpus
    # The cross-validated scores, for each thing that can be given.
    without_bitext: dict[str, Counts] = field(default_factory=dict)
    with_bitext: dict[str, Counts] = field(default_factory=dict)
    # In a sample of the bitext, how often each source role met each target role.
    mapping: dict[str, dict[str, int]] = field(default_factory=dict)
    has_labels: bool = True  # in the target language


def train(
    corpus: RoleCorpus,
    partial: bool | None = None,
    seed: int = 0,
    threads: int = 1,
    inventory: FrameInventory | None = None,
    fit: Fit | None = None,
) -> Trained:
    """The monolingual labeller, or what `fit` makes of it, calibrated by cross-validation."""
    partial = is_partly_annotated(corpus, partial)

    def labellers(part: RoleCorpus) -> list[Labeller]:
        alone = train_labeller(part, partial, seed)
        made = [alone, fit(SupervisedModel(alone, part))] if fit else [alone]
        return made if inventory is None else [one.with_inventory(inventory) for one in made]

    labeller = labellers(corpus)[-1]
    estimates = cross_validate(labellers, corpus, partial, seed, threads)
    if estimates:
        labeller = replace(labeller, calibration=estimates[-1].calibration)
    alone, improved, *_ = [estimate.counts for estimate in estimates] + [{}, {}]
    return Trained(labeller, partial, stands_for_new_text(corpus), alone, improved)


def bootstrap(
    corpus: RoleCorpus,
    source: SourceLanguage,
    method: Method,
    settings: Bootstrapping,
    partial: bool | None = None,
    threads: int = 1,
    inventory: FrameInventory | None = None,
    treebank: Treebank | None = None,
) -> Trained:
    """A labeller for the bitext's target language, from its small `corpus`."""
    fit = method(source, settings, TargetLanguage(len(corpus.arguments), treebank))
    note("Training and cross-validating")
    trained = train(corpus, partial, settings.seed, threads, inventory, fit)
    return replace(trained, mapping=_mapping(source, trained.labeller.without_encoder(), settings))


def project(
    source: SourceLanguage,
    seed: int,
    encoder: Encoder | None = None,
    treebank: Treebank | None = None,
) -> Trained:
    """A labeller for the bitext's target language in the source's scheme, with no label at all."""
    parallel, teacher = ParallelWords.of(source.bitext.value), source.labeller.value
    note("Learning from the bitext")
    labeller = train_projected_labeller(parallel, teacher, seed)
    if encoder is not None:
        target = TargetLanguage(0, treebank)
        trainer = with_encoder(encoder, source.labelled_text, target, seed, source.cache)
        labeller = trainer.unsupervised(labeller, parallel.target.trees)
    return Trained(labeller, has_labels=False)


def _mapping(
    source: SourceLanguage, labeller: Labeller, settings: Bootstrapping
) -> dict[str, dict[str, int]]:
    teacher = source.labeller.value
    pairs = align_frames(ParallelWords.of(source.sample.value), teacher, labeller, settings)
    roles = teacher.roles.score(pairs.source).best, labeller.roles.score(pairs.target).best
    return role_counts(pairs, *roles)
