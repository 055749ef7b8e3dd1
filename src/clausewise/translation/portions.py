"""A translator's text, as words, parted into what it learns from, is tuned on and is scored on."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from clausewise.corpus.bitext import Bitext, ParallelText
from clausewise.corpus.links import Links
from clausewise.corpus.repeats import sentence_keys
from clausewise.corpus.sides import Side, side_text
from clausewise.corpus.treebank import STRING_COLUMNS, Treebank
from clausewise.translation.text.words import has_trees, translator_words

MOST_TUNED, MOST_SCORED = 1000, 500
# Weights that are tuned on fewer pairs are worse than those that tuning starts from.
FEWEST_TUNED = 50
FEWEST_SCORED = 20
_HELD_SHARE = 0.15  # of the bitext, at most
_NEGLIGIBLE_SHARE = 0.02  # To get less than this back is not worth training again.
_RUN = 25  # Neighbours share names and topics, so they are held back together.
_SCORED_EVERY = 5  # of a dev set's pairs


class Portions(NamedTuple):
    """The bitexts of one translator, source first. All but `train` may be empty."""

    train: Bitext
    tuning: Bitext
    scoring: Bitext  # which nothing is learnt from or tuned on
    whole: Bitext  # `train` with what was held back from it, if that is worth training again

    def summary(self) -> str:
        scored = f" Scoring on {len(self.scoring):,}." * bool(len(self.scoring))
        tuned = (
            f"Tuning on {len(self.tuning):,}" if len(self.tuning) else "That is too few to tune on"
        )
        return f"Learning from {len(self.train):,} pairs. {tuned}.{scored}"


def portions_of(
    train: ParallelText[Side], dev: ParallelText[Side] | None, has_test: bool, seed: int
) -> Portions:
    """Tuning takes `dev`, or else pairs of `train`. So does scoring, unless there is a test set."""
    whole = _in_words(train)
    del train
    nothing = _part(whole, np.arange(0))
    if dev is not None:
        sides = _like(dev.source, whole.source), _like(dev.target, whole.target)
        given = _in_words(ParallelText[Side](*sides, Links.none(len(dev))))
        tuning, scoring = (_part(given, rows) for rows in _parted_dev(given, has_test))
        return Portions(whole, tuning, scoring, nothing)
    keys = _keys(whole)
    held = _held_back(keys, np.random.default_rng(seed))
    tuned = min(MOST_TUNED, len(held) if has_test else 2 * len(held) // 3)
    tuned = tuned if tuned >= FEWEST_TUNED else 0
    held = held[:tuned] if has_test or len(held) < FEWEST_SCORED else held
    kept = np.flatnonzero(~_shares_a_side(keys, held))
    tuning, scoring = (_part(whole, np.sort(rows)) for rows in (held[:tuned], held[tuned:]))
    if len(kept) < (1 - _NEGLIGIBLE_SHARE) * len(whole):
        return Portions(_part(whole, kept), tuning, scoring, whole)
    # A side at a time, so that a large bitext is never in memory twice.
    source, target, links = whole.source, whole.target, whole.links.select(kept)
    del whole
    source = _compacted(source.select(kept))
    return Portions(
        Bitext(source, _compacted(target.select(kept)), links), tuning, scoring, nothing
    )


def monolingual_words(
    texts: Iterable[Side], target: Treebank, unseen: Iterable[Treebank]
) -> Iterator[Treebank]:
    """Each text in words like those of the bitext's `target`, less the `unseen` sentences."""
    keys = np.concatenate([np.zeros(1, np.uint64), *map(sentence_keys, unseen)])
    for text in texts:
        words = translator_words(_like(text, target))
        is_new = ~np.isin(sentence_keys(words), keys)
        yield _compacted(words if is_new.all() else words.select(is_new))


def _in_words(text: ParallelText[Side]) -> Bitext:
    source, target = (_compacted(translator_words(side)) for side in (text.source, text.target))
    return Bitext(source, target, text.links)


def _part(bitext: Bitext, rows: np.ndarray) -> Bitext:
    part = bitext.select(rows)
    return Bitext(_compacted(part.source), _compacted(part.target), part.links)


def _compacted(trees: Treebank) -> Treebank:
    """The trees with no trace of other sentences' words, which a model would take for known."""
    for name in STRING_COLUMNS:
        column = getattr(trees, name)
        if len((used := column.compacted()).vocabulary) < len(column.vocabulary):
            trees = replace(trees, **{name: used})
    return trees


def _like(side: Side, train: Treebank) -> Side:
    """The side as text, if that is how `train` came: a parser's words are not the tokeniser's."""
    return side if has_trees(train) else side_text(side)


def _keys(bitext: Bitext) -> np.ndarray:
    return np.stack([sentence_keys(bitext.source), sentence_keys(bitext.target)])


def _shares_a_side(keys: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return np.isin(keys[0], keys[0, rows]) | np.isin(keys[1], keys[1, rows])


def _parted_dev(dev: Bitext, has_test: bool) -> tuple[np.ndarray, np.ndarray]:
    rows = np.arange(len(dev))
    scored = rows[:: max(_SCORED_EVERY, -(-len(dev) // MOST_SCORED))]
    tuned = rows[~_shares_a_side(_keys(dev), scored)]
    return (rows, rows[:0]) if has_test or len(tuned) < 2 * FEWEST_TUNED else (tuned, scored)


def _held_back(keys: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Runs of pairs in random order, no two with a side in common.

    Formulas are passed over: all their repeats would have to leave the training text with them.
    """
    pairs = keys.shape[1]
    order = np.argsort(
        random.permutation(pairs // _RUN + 1)[np.arange(pairs) // _RUN], kind="stable"
    )
    is_first, repeats = np.ones(pairs, np.bool_), np.zeros(pairs, np.int64)
    for side in keys[:, order]:
        _, first, inverse, counts = np.unique(side, True, True, True)
        is_first &= (first[inverse] == np.arange(pairs)) & (side != 0)
        repeats = np.maximum(repeats, counts[inverse])
    if not is_first.any():
        return order[:0]
    chosen = is_first & (repeats <= 2 * np.median(repeats[is_first]))
    return order[chosen][: min(MOST_TUNED + MOST_SCORED, int(_HELD_SHARE * chosen.sum()))]
