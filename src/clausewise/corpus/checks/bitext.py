"""The checks that two texts are the sides of one bitext."""

import os
import re
from collections.abc import Iterator, Sequence, Sized
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from clausewise.corpus.checks.likeness import Likeness, Text
from clausewise.corpus.ragged import evenly_spaced
from clausewise.corpus.repeats import sentence_keys
from clausewise.corpus.sides import first_lines, line_at, words_of
from clausewise.errors import InputError
from clausewise.files import StrPath

_MAX_SHIFT = 10  # sides that have slid further count as unrelated
_SHIFTS = [shift for shift in range(-_MAX_SHIFT, _MAX_SHIFT + 1) if shift]
_EVIDENCE = 15.0  # log odds, beyond those that trying every starting line would give by chance
# Good corpora have slid stretches of up to 25 pairs, left by their sentence aligners.
_SHORT_STRETCH, _LONG_STRETCH, _NEGLIGIBLE_SHARE = 30, 200, 0.005
_UNRELATED_SHARE = 0.1
_SENTENCE_BYTES = 20  # the lengths of shorter lines, as in a word list, say too little

_SAMPLE = 2000
# Common in English, and in no other language that we know of.
_ENGLISH = re.compile(
    r"\b(?:the|and|that|with|this|you|which|from|they|what|were|would|there|it|she|his)\b", re.I
)


def check_parallel(
    source_path: StrPath,
    source: Sized,
    target_path: StrPath,
    target: Sized,
    lines: np.ndarray | None = None,
) -> None:
    """Refuse sides of unequal length. `lines` are the target's `first_lines`, if it lacks them."""
    if len(source) != len(target):
        cause = (
            f"has {len(target):,} sentences, but {source_path} has {len(source):,}; the two sides "
            "must match line for line, and empty lines count"
        )
        line = line_at(first_lines(target) if lines is None else lines, len(source))
        raise InputError(target_path, line, cause)


def check_bitext(source_name: StrPath, source: Text, target_name: StrPath, target: Text) -> None:
    """Refuse two sides that do not translate each other line for line."""
    check_parallel(source_name, source, target_name, target)
    likeness = Likeness.of(source, target)
    if _same_text(likeness, source, target, _same_file(source_name, target_name)):
        cause = f"has the same text as {source_name}; a bitext needs a text and its translation"
        raise InputError(target_name, None, cause)
    pairs = likeness.new_pairs()
    _refuse_slides(source_name, target_name, target, likeness, pairs)
    if stretch := _unrelated_stretch(likeness, pairs):
        cause = (
            f"from about sentence {stretch.first:,} to {stretch.last:,}, it does not translate "
            f"{source_name}; they are different texts, or in different orders, or have slid by "
            f"over {_MAX_SHIFT} lines"
        )
        raise InputError(target_name, _line(target, stretch), cause)


def check_in_step(
    reference_name: StrPath, reference: list[str], output_name: StrPath, output: list[str]
) -> None:
    """Refuse a system's output that has slid against the reference. It may be perfect or awful."""
    check_parallel(reference_name, reference, output_name, output)
    likeness = Likeness.of(reference, output)
    _refuse_slides(reference_name, output_name, output, likeness, likeness.new_pairs())


def check_english_first(
    english_name: StrPath, english: Text, other_name: StrPath, other: Text
) -> None:
    """Refuse a bitext whose English is on the side that should hold the other language."""
    first, second = (len(_ENGLISH.findall(_sample_text(side))) for side in (english, other))
    if second >= 5 * (first + 1):
        cause = f"should be the English side, but {other_name} is; swap the two"
        raise InputError(english_name, None, cause)


def check_english_side(codes: Sequence[str | None], *sides: tuple[StrPath, Text]) -> None:
    """`check_english_first` for two named sides, if one of their language codes is English."""
    if codes.count("en") == 1:
        place = codes.index("en")
        check_english_first(*sides[place], *sides[1 - place])


def _sample_text(side: Text) -> str:
    chosen = evenly_spaced(len(side), _SAMPLE)
    if isinstance(side, list):
        return " ".join(side[line] for line in chosen.tolist())
    return " ".join(words_of(side).select(chosen).words.strings())


def _same_file(first: StrPath, second: StrPath) -> bool:
    with suppress(OSError):
        return os.path.samefile(first, second)
    return False


def _same_text(likeness: Likeness, source: Text, target: Text, same_file: bool) -> bool:
    """Whether all but a few lines are the same, however they are tokenised or cased."""
    sizes = likeness.source.sizes
    if not sizes.any() or np.mean(sizes == likeness.target.sizes) < 0.3:
        return False
    first, second = sentence_keys(source), sentence_keys(target)
    worded = (first != 0) | (second != 0)
    # A few names or numbers may well be their own translations.
    is_telling = same_file or sizes[worded].sum() >= 2 * _SENTENCE_BYTES
    return bool(is_telling and (first != second).sum() <= worded.sum() // 100)


class _Stretch(NamedTuple):
    first: int  # sentences, from 1
    last: int
    size: int  # its pairs, without repeats
    shift: int = 0

    @classmethod
    def of(cls, pairs: np.ndarray, shift: int = 0) -> "_Stretch":
        return cls(int(pairs[0]) + 1, int(pairs[-1]) + 1, len(pairs), shift)


def _line(side: Text, stretch: _Stretch) -> int:
    return line_at(first_lines(side), stretch.first - 1)


def _refuse_slides(
    source_name: StrPath, target_name: StrPath, target: Text, likeness: Likeness, pairs: np.ndarray
) -> None:
    slides = sorted(_slides(likeness, pairs))
    sizes = [slide.size for slide in slides]
    if sum(sizes) <= _NEGLIGIBLE_SHARE * len(pairs) and max(sizes, default=0) < _LONG_STRETCH:
        return
    slide, count = slides[0], abs(slides[0].shift)
    lines = "1 line" if count == 1 else f"{count} lines"
    way, here, there = (
        ("later", "gained", "lost") if slide.shift > 0 else ("earlier", "lost", "gained")
    )
    cause = (
        f"has slid against {source_name}: from about sentence {slide.first:,} to {slide.last:,}, "
        f"its sentences come {lines} {way}; where that begins, this side has {here} {lines} or "
        f"the other has {there} as many"
    )
    raise InputError(target_name, _line(target, slide), cause)


def _slides(likeness: Likeness, pairs: np.ndarray) -> Iterator[_Stretch]:
    """The stretches that one shift fits much better than no shift, and better than any other."""
    if not len(pairs):
        return
    scores = np.array([likeness.scores(shift)[pairs] for shift in _SHIFTS])
    # A shift must be good, not just less bad. The margin keeps noise from adding up.
    to_beat = np.maximum(likeness.scores(0)[pairs], -1) + 0.4
    for row, shift in enumerate(_SHIFTS):
        for run in _runs(scores[row] - to_beat):
            totals = scores[:, run].sum(axis=1, dtype=np.float64)
            # In text that repeats a pattern, several shifts fit alike.
            is_clear = np.sum(totals > totals[row] - _EVIDENCE) == 1
            if is_clear and run.stop - run.start >= min(_SHORT_STRETCH, len(pairs) / 3):
                yield _Stretch.of(pairs[run], shift)


def _unrelated_stretch(likeness: Likeness, pairs: np.ndarray) -> _Stretch | None:
    """A large part whose pairs fit badly, and no better than sentences that lie further apart."""
    if len(pairs) < _SHORT_STRETCH:
        return None
    scores, apart = (likeness.scores(shift) for shift in (0, _MAX_SHIFT + 1))
    source, target = likeness.lengths
    for run in _runs(-scores[pairs] - 0.5):
        found = pairs[run]
        size = min(np.median(side.sizes[found]) for side in (likeness.source, likeness.target))
        if (
            len(found) < max(_SHORT_STRETCH, _UNRELATED_SHARE * len(pairs))
            or size < _SENTENCE_BYTES
        ):
            continue
        noise = 1 / np.sqrt(len(found))
        # Unlike the scores, this holds for a part whose lengths have a ratio of their own.
        covariance = np.cov(np.diff(source[found]), np.diff(target[found]))
        in_step = covariance[0, 1] > (0.25 + noise) * np.sqrt(covariance.diagonal().prod())
        if not in_step and np.mean(scores[found] - apart[found]) < 0.4 + 2 * noise:
            return _Stretch.of(found)
    return None


def _runs(gains: np.ndarray) -> Iterator[slice]:
    """The stretches over which the gains add up to firm evidence, by Page's cumulative sum."""
    totals = np.append(0, np.cumsum(gains, dtype=np.float64))
    rises = totals - np.minimum.accumulate(totals)
    bounds = np.append(np.flatnonzero(rises == 0), len(rises))
    firm = np.maximum.reduceat(rises, bounds[:-1]) >= _EVIDENCE + np.log(len(gains))
    for start, stop in zip(bounds[:-1][firm].tolist(), bounds[1:][firm].tolist(), strict=True):
        yield slice(start, start + int(rises[start:stop].argmax()))
