"""Predicate identification: a classifier, or a heuristic for partly annotated corpora (3.1)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from clausewise.corpus.roles import RoleCorpus
from clausewise.learning.linear import LinearModel
from clausewise.learning.logistic import Training, train_logistic
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.scorers import (
    YES_OR_NO,
    LinearScorer,
    Scorer,
    log_odds,
    stage_bundle,
    stored_scorer,
)
from clausewise.roles.labeller.words import Words
from clausewise.store import Bundle

_CANDIDATE_RATE = 0.01  # a tag whose words are predicates less often is not considered
_MAIN_SHARE = 0.1  # the share of the predicates that makes a tag a main one
_COMPLETE_RATE = 0.75  # a corpus labels at least this share of some main tag, or it is partial
_HEURISTIC_RATE = 0.35  # of the best main tag's rate
_HEURISTIC_TEMPLATES = ("p.tag", "p.tag p.relation")
_PRIOR_WORDS = 5
_MIXED_RATE = 0.6  # of the same: a tag below it also has words that are no predicates
_LEXICAL_TEMPLATES = (
    *_HEURISTIC_TEMPLATES,
    "p.tag p.lemma",
    "p.tag p.stem",
    "p.tag p.suffix",
    "p.tag p.ending",
    "p.tag p.verbform",
    "p.tag p.childset",
)


@dataclass(frozen=True)
class PredicateFinder:
    """The predicate stage: a scorer of the words that have one of these `tags`."""

    tags: list[str]
    scorer: Scorer

    @property
    def is_heuristic(self) -> bool:
        """Whether it was made for a partly annotated corpus."""
        return (
            isinstance(self.scorer, LinearScorer)
            and self.scorer.templates[:2] == _HEURISTIC_TEMPLATES
        )

    def candidates(self, words: Words) -> Frames:
        return Frames.of_words(words, np.flatnonzero(words.trees.upos.matches(set(self.tags))))

    def find(self, words: Words) -> np.ndarray:
        """The predicates, as sorted corpus-wide word indices."""
        candidates = self.candidates(words)
        return candidates.predicates[log_odds(self.scorer, candidates) > 0]

    def to_bundle(self) -> Bundle:
        return stage_bundle(self.scorer, tags=self.tags)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "PredicateFinder":
        return cls(bundle.value("tags", [str]), stored_scorer(bundle, binary=True))


def is_partly_annotated(corpus: RoleCorpus, stated: bool | None = None) -> bool:
    """What was `stated`, or else whether even the main predicate tag is often left unlabelled."""
    return _predicate_rates(Frames.of(corpus))[1] < _COMPLETE_RATE if stated is None else stated


def train_predicate_finder(
    gold: Frames, partial: bool, templates: Sequence[str], training: Training, lexical: bool = True
) -> PredicateFinder:
    """The predicate stage. If not `lexical`, a partial corpus gets just the paper's heuristic."""
    tags = gold.words.trees.upos
    rates, main_rate = _predicate_rates(gold)
    likely = rates >= _CANDIDATE_RATE * main_rate
    candidates = Frames.of_words(gold.words, np.flatnonzero(likely[tags.ids]))
    labelled = np.isin(candidates.predicates, gold.predicates)
    if not partial:
        scorer = LinearScorer.train_binary(templates, candidates, labelled, training)
    elif lexical:
        is_mixed = (rates < _MIXED_RATE * main_rate)[tags.ids] | tags.matches({"NOUN"})
        mixed = (is_mixed & ~tags.matches({"VERB"}))[candidates.predicates]
        scorer = _lexical_heuristic(candidates, labelled, mixed, main_rate, training)
    else:
        scorer = _heuristic(candidates, labelled, _HEURISTIC_RATE * main_rate)
    return PredicateFinder(sorted(tags.vocabulary[tag] for tag in np.flatnonzero(likely)), scorer)


def _predicate_rates(gold: Frames) -> tuple[np.ndarray, float]:
    """The share of each tag's words that are predicates, and the highest of a main tag."""
    tags = gold.words.trees.upos
    labelled = np.bincount(tags.ids[gold.predicates], minlength=len(tags.vocabulary))
    totals = np.bincount(tags.ids, minlength=len(tags.vocabulary))
    shares, rates = labelled / labelled.sum(), labelled / np.maximum(totals, 1)
    return rates, float(rates[shares >= min(_MAIN_SHARE, shares.max())].max())


def _heuristic(candidates: Frames, labelled: np.ndarray, threshold: float) -> LinearScorer:
    """A scorer that accepts a tag and relation whose words are labelled above a rate.

    It never looks at the word itself, so it cannot learn which lemmas the annotators skipped.
    A rare or new relation backs off to its tag.
    """
    by_tag, by_pair = candidates.features(_HEURISTIC_TEMPLATES).T
    tag_keys, tag_of = np.unique(by_tag, return_inverse=True)
    pair_keys, first, pair_of = np.unique(by_pair, return_index=True, return_inverse=True)
    tag_rates = np.bincount(tag_of, labelled) / np.bincount(tag_of)
    prior = tag_rates[tag_of[first]]
    pair_rates = (np.bincount(pair_of, labelled) + _PRIOR_WORDS * prior) / (
        np.bincount(pair_of) + _PRIOR_WORDS
    )
    yes = np.concatenate([tag_rates, pair_rates - prior, [-threshold]]) / threshold
    weights = np.stack([np.zeros_like(yes), yes], axis=1)
    model = LinearModel.from_weights(np.concatenate([tag_keys, pair_keys]), weights)
    return LinearScorer(_HEURISTIC_TEMPLATES, YES_OR_NO, model)


def _lexical_heuristic(
    candidates: Frames, labelled: np.ndarray, mixed: np.ndarray, rate: float, training: Training
) -> LinearScorer:
    """The heuristic, with a classifier for the `mixed` words, such as nouns.

    Only some nouns are predicates, and their relation does not tell which. A true predicate is
    labelled at about the main tag's `rate`, so the classifier's threshold is scaled by it. Every
    template has the tag, so the two models share no feature and their weights can be joined.
    """
    plain = _heuristic(candidates.keep_arguments(~mixed), labelled[~mixed], _HEURISTIC_RATE * rate)
    features = candidates.keep_arguments(mixed).features(_LEXICAL_TEMPLATES)
    model = train_logistic(features, labelled[mixed], 2, replace(training, l2=1.0, step=None))
    least, weights = _HEURISTIC_RATE * rate, model.weights[:-1].copy()
    bias = model.weights[-1] - plain.model.weights[-1]
    bias[1] -= np.log(least / (1 - least))
    weights[np.isin(model.keys, features[:, 0])] += bias
    keys = np.concatenate([model.keys, plain.model.keys])
    joined = LinearModel.from_weights(keys, np.vstack([weights, plain.model.weights])[:, :2])
    return LinearScorer(_LEXICAL_TEMPLATES, YES_OR_NO, joined)
