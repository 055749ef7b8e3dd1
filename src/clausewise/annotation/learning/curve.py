"""The learning curve on the held-aside sentences, and whether more labels still pay."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from clausewise.annotation.records import CurvePoint, Verdict
from clausewise.corpus.roles import RoleCorpus
from clausewise.evaluation.role_scores import score_roles

_RESAMPLES = 1000
_FEWEST_SENTENCES = 3  # for a curve
_FEWEST_TEST_LABELS = 50  # for a verdict
_FIRST_SIZE = 25
_NEXT_LABELS = 500
_WORTHWHILE_GAIN = 1.0  # in points of F1, from those labels


class Curve(Struct, frozen=True):
    points: tuple[CurvePoint, ...] = ()
    verdict: Verdict = "too early"
    advice: str = "It is too early to tell what more labels will bring."


def earlier_sizes(labels: int) -> list[int]:
    """The numbers of labels at which earlier models are scored."""
    doublings = (_FIRST_SIZE << step for step in range(labels.bit_length()))
    return [0, *(size for size in doublings if size < labels)]


def sentence_counts(gold: RoleCorpus, guessed: RoleCorpus) -> np.ndarray:
    """Each sentence's correct, gold and guessed arguments."""
    items = score_roles(gold, guessed).items["arguments"]
    return items.counts_by(gold.trees.sentence_of[items.predicates], len(gold))


def learning_curve(counts: Mapping[int, np.ndarray], imported: int, seed: int) -> Curve:
    """The curve, from the `sentence_counts` of models with so many labels beyond the `imported`.

    Every model is scored on the same sentences, and intervals come from resampling those. F1 grows
    about as the logarithm of the labels, which is how the last gain is carried forward.
    """
    sizes = sorted(counts)
    if not sizes or len(counts[sizes[0]]) < _FEWEST_SENTENCES:
        return Curve()
    sentences = len(counts[sizes[0]])
    draws = np.random.default_rng(seed).multinomial(
        sentences, np.full(sentences, 1 / sentences), _RESAMPLES
    )
    scores = {size: float(_f1(counts[size].sum(axis=0))) for size in sizes}
    resampled = {size: _f1(draws @ counts[size]) for size in sizes}
    points = tuple(
        CurvePoint(
            imported + size, round(scores[size], 1), *_interval(resampled[size], counts[size])
        )
        for size in sizes
    )
    now = sizes[-1]
    then = max((size for size in sizes if size <= now / 2), default=0)
    test_labels = counts[now][:, 1].sum()
    if not then or test_labels < _FEWEST_TEST_LABELS:
        return Curve(points)
    scale = np.log1p(_NEXT_LABELS / now) / np.log(now / then)
    low, high = scale * np.percentile(resampled[now] - resampled[then], [10, 90])
    gain = max(scale * (scores[now] - scores[then]), 0)
    ahead = f"Another {_NEXT_LABELS} labels"
    # Two models may agree on a few test labels by luck, so the bound allows for one more.
    if now >= _NEXT_LABELS and high + scale * 100 / test_labels < _WORTHWHILE_GAIN:
        advice = f"More labels have stopped paying. {ahead} should add under one point of F1."
        return Curve(points, "stopped paying", advice)
    if low > 0 and gain >= _WORTHWHILE_GAIN:
        gain = min(gain, 100 - scores[now])
        advice = f"More labels still pay. {ahead} may add about {gain:.1f} points of F1."
        return Curve(points, "paying", advice)
    return Curve(points, advice="Too few sentences are held aside yet to tell if labels still pay.")


def _f1(counts: np.ndarray) -> np.ndarray:
    correct, gold, guessed = counts.T
    return 200 * correct / np.maximum(gold + guessed, 1)


def _interval(resampled: np.ndarray, counts: np.ndarray) -> tuple[float, float]:
    """The resampled interval, but no narrower than Wilson's: a few sentences may all agree."""
    share, labels = _f1(counts.sum(axis=0)) / 100, max(int(counts[:, 1].sum()), 1)
    pull = 1.96**2 / labels
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) * np.array([-1, 1])
    wilson = 100 * (share + pull / 2 + reach) / (1 + pull)
    ends = np.clip([*np.percentile(resampled, [2.5, 97.5]), *wilson], 0, 100)
    return round(float(ends.min()), 1), round(float(ends.max()), 1)
