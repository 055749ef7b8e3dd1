"""Which words negate: those that a language's list has, and those that the bitext shows to.

A negation may be a word, an auxiliary or an affix, and aligners often leave it unlinked. So links
are not used. Each word has a probability, from its letters and its features, that its translation
has a negator, and a sentence's has one if any word's has (a noisy OR).
"""

import math
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import evenly_spaced, offsets_of, row_of
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.patterns import Between
from clausewise.runtime.threads import one_thread
from clausewise.store import Bundle
from clausewise.translation.text.words import language_of

# A word with this probability is taken to negate. Translators paraphrase many a negation.
LIKELY = 0.5
# Where so large a share of negations are affixes, a rare form's low probability is mostly the
# model's caution, and a lower one will do.
AFFIXAL_SHARE, LIKELY_AFFIX = 0.25, 0.2
MAX_SENTENCES, MIN_NEGATED = 40_000, 20
COMMON = 30  # a word that negates and is seen so often is a negator of its own
# A target's list that accounts for fewer of the source's negations leaves some to affixes.
MIN_LISTED_SHARE = 0.6
_PRIOR_ODDS, _PENALTY, _ITERATIONS = -7.0, 0.5, 40
_TAGGED = " "  # ends the key of a word whose features say that it negates
_NEGATIVE_FEATURES = ("Polarity=Neg", "PronType=Neg", "Negative=Neg")


class Negators(NamedTuple):
    """The negating words of a language. negators.toml explains the kinds."""

    negators: frozenset[str] = frozenset()
    echoes: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()

    @property
    def either(self) -> frozenset[str]:
        return self.negators | self.echoes

    def are_labels(self, words: Column) -> np.ndarray:
        """A mask of the lower-case words that only look like negators, since a number follows."""
        is_number = words.satisfies(lambda word: word[:1].isdigit())
        follows = np.roll(is_number, -1) | (
            np.roll(words.matches({"."}), -1) & np.roll(is_number, -2)
        )
        return words.matches(self.labels) & follows

    def found_in(self, words: Column) -> np.ndarray:
        return words.matches(self.either) & ~self.are_labels(words)


@cache
def _listed(language: str) -> Negators:
    entry = tomllib.loads(files(__package__).joinpath("negators.toml").read_text("utf-8"))
    return Negators(**{k: frozenset(words.split()) for k, words in entry.get(language, {}).items()})


@dataclass(frozen=True, eq=False)
class Negation:
    """What negates in the two languages of a bitext."""

    source: Negators
    target: Negators
    plain: str  # the target's commonest negator, or "" if none is known
    weights: dict[str, float]  # of the cues of a source word
    likely: float = LIKELY

    def probabilities(self, trees: Treebank) -> np.ndarray:
        """For each word, the probability that it brings a negator into the translation."""
        keys = _keys(trees.form.compacted().lowered(), _are_tagged(trees))
        return np.fromiter(map(self._remembered, keys.vocabulary), float)[keys.ids]

    @cached_property
    def _remembered(self) -> Callable[[str], float]:
        return lru_cache(maxsize=1 << 16)(partial(_probability, self.weights))

    def are_inflected(self, trees: Treebank) -> np.ndarray:
        """A mask of the words that negate by an affix."""
        are_negators = trees.form.compacted().lowered().matches(self.source.either)
        return (self.probabilities(trees) >= self.likely) & ~are_negators

    def to_bundle(self) -> Bundle:
        sides = {"source": self.source, "target": self.target}
        lists = {f"{s}_{k}": sorted(w) for s in sides for k, w in sides[s]._asdict().items()}
        weights = np.array(list(self.weights.values()), np.float64)
        return Bundle(
            {"plain": self.plain, "likely": self.likely},
            {"weights": weights},
            {"cues": [*self.weights], **lists},
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        source, target = (
            Negators(*(frozenset(bundle.strings[f"{side}_{kind}"]) for kind in Negators._fields))
            for side in ("source", "target")
        )
        cues = bundle.strings["cues"]
        weights = bundle.array("weights", np.float64, [len(cues)]).tolist()
        likely = bundle.value("likely", Between(0, 1)) if "likely" in bundle.metadata else LIKELY
        return cls(
            source,
            target,
            bundle.value("plain", str),
            dict(zip(cues, weights, strict=True)),
            likely,
        )


def train_negation(trees: Treebank, translations: Tokens) -> Negation:
    """The negation of a bitext, starting from whichever side has a list or negative features."""
    sample = evenly_spaced(len(trees), MAX_SENTENCES)
    trees, translations = trees.select(sample), translations.select(sample)
    words, other = trees.form.compacted().lowered(), translations.words.compacted().lowered()
    source, target = _listed(language_of(words)), _listed(language_of(other))
    tagged = _are_tagged(trees)

    known = _any_in_sentence(trees.offsets, source.found_in(words) | tagged)
    negated = _any_in_sentence(translations.offsets, target.found_in(other))
    if (negated & known).sum() < MIN_LISTED_SHARE * known.sum():
        weights = _fit(Tokens(translations.offsets, other), known)
        learnt = {word for word in other.vocabulary if _probability(weights, word) >= LIKELY}
        target = target._replace(negators=target.negators | learnt - target.echoes)
        negated = _any_in_sentence(translations.offsets, target.found_in(other))

    counts = np.bincount(other.ids[other.matches(set(filter(str.isalpha, target.negators)))])
    plain = other.vocabulary[counts.argmax()] if len(counts) else ""
    model = Negation(
        source, target, plain, _fit(Tokens(trees.offsets, _keys(words, tagged)), negated)
    )
    inflected = model.are_inflected(trees)
    counts = np.bincount(words.ids[inflected])
    common = {words.vocabulary[word] for word in np.flatnonzero(counts >= COMMON).tolist()}
    affixed = _any_in_sentence(trees.offsets, inflected & ~words.matches(common))
    return replace(
        model,
        source=source._replace(negators=source.negators | common),
        likely=LIKELY_AFFIX if affixed.sum() > AFFIXAL_SHARE * negated.sum() else LIKELY,
    )


def _are_tagged(trees: Treebank) -> np.ndarray:
    return trees.feats.satisfies(lambda cell: any(name in cell for name in _NEGATIVE_FEATURES))


def _keys(words: Column, tagged: np.ndarray) -> Column:
    places = np.flatnonzero(tagged)
    return words.changed(places, words.take(places).compacted().map(lambda word: word + _TAGGED))


def _any_in_sentence(offsets: np.ndarray, marked: np.ndarray) -> np.ndarray:
    return np.diff(offsets_of(marked)[offsets]) > 0


def _cues(key: str) -> list[str]:
    """A word, its runs of three to five letters, and whether it is tagged as negative."""
    text = f"<{key.removesuffix(_TAGGED)}>"
    runs = [text[at : at + size] for size in (3, 4, 5) for at in range(len(text) - size + 1)]
    return [f"={text}", *runs, *["=tagged"] * key.endswith(_TAGGED)]


def _probability(weights: dict[str, float], key: str) -> float:
    odds = _PRIOR_ODDS + sum(weights.get(cue, 0.0) for cue in _cues(key))
    return (1 + math.tanh(odds / 2)) / 2


def _fit(text: Tokens, negated: np.ndarray) -> dict[str, float]:
    """The weights of the cues under which just the `negated` sentences are likeliest to be so."""
    from scipy.optimize import minimize
    from scipy.sparse import csr_array
    from scipy.special import expit

    if negated.sum() < MIN_NEGATED:
        return {}
    cues = Tokens.from_sentences(map(_cues, text.words.vocabulary))
    shape = len(cues), len(cues.words.vocabulary)
    of_words = csr_array((np.ones(len(cues.words)), cues.words.ids, cues.offsets), shape)
    # Only a cue that several negated sentences have can earn a weight.
    sentence_of = row_of(text.offsets)
    seen = of_words.T @ np.bincount(text.words.ids, negated[sentence_of], shape[0])
    kept = np.flatnonzero(seen >= 3)
    of_words = of_words[:, kept]
    shape = len(text), len(cues)
    of_sentences = csr_array((np.ones(len(text.words)), text.words.ids, text.offsets), shape)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = of_words @ weights + _PRIOR_ODDS
        # The rate is -log P(no word negates), with a little for what no word accounts for.
        rates = of_sentences @ np.logaddexp(0, odds) + 0.005
        found = -np.expm1(-rates)
        slopes = np.where(negated, 1 - 1 / found, 1.0)
        value = np.where(negated, -np.log(found), rates).sum() + _PENALTY * (weights**2).sum() / 2
        return value, of_words.T @ (expit(odds) * (of_sentences.T @ slopes)) + _PENALTY * weights

    with one_thread():
        options = {"maxiter": _ITERATIONS}
        fitted = minimize(loss, np.zeros(len(kept)), jac=True, method="L-BFGS-B", options=options).x
    pairs = zip(kept.tolist(), fitted.round(2).tolist(), strict=True)
    return {cues.words.vocabulary[cue]: weight for cue, weight in pairs if weight}
