"""Putting tags and emoji back, beside the translations of the words that they stood beside."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from clausewise.corpus.documents.places import Place
from clausewise.translation.reading.line import Line
from clausewise.translation.text.spacing import Written
from clausewise.translation.text.verbatim import BLOCK_TAG, closers
from clausewise.translation.writing.links import Link

OPENS, CLOSES, ALONE = "opens", "closes", "alone"


class _Placed(NamedTuple):
    gap: int  # the number of target words before it
    order: tuple[int, ...]  # among those of its gap
    mark: int
    kind: str


def with_marks(
    line: Line, written: Written, links: Sequence[Link], bounds: Sequence[int]
) -> tuple[str, list[Place]]:
    """The text, and the place of each piece. `bounds` are the pieces at which sentences meet."""
    gaps = defaultdict(list)
    for placed in sorted(_Placer(line, written, links, bounds).placed()) if line.marks else ():
        gaps[placed.gap].append(placed)
    text, places, is_owed = "", list[Place](), False
    for gap, (piece, joined) in enumerate([*zip(*written, strict=True), ("", True)]):
        is_owed |= not joined
        if gap in gaps:
            text += _gap_text(line, gaps[gap], is_owed, piece)
        elif is_owed and piece:
            text += " "
        is_owed &= not piece and gap not in gaps
        text = text.lstrip() if len(text) < 2 or not places else text
        places.append((len(text), len(text) + len(piece)) if piece or not places else places[-1])
        text += piece
    return text.rstrip(), places[:-1]


def _gap_text(line: Line, marks: list[_Placed], is_spaced: bool, following: str) -> str:
    """A pair hugs its words. Any other mark is spaced as it was in the source."""
    text, before = "", None
    for _, _, mark, kind in marks:
        start, end = line.marks[mark]
        is_neighbour = before and not line.text[line.marks[before[0]][1] : start].strip()
        if (is_neighbour and before and before[0] < mark) or kind == ALONE:
            has_space = line.text[start - 1 : start] == " "
        else:
            has_space = kind == OPENS and is_spaced and (not before or before[1] != OPENS)
        text, before = f"{text}{' ' * has_space}{line.text[start:end]}", (mark, kind)
    if kind == OPENS:
        return text
    if kind == CLOSES:
        return text + " " * is_spaced
    is_parted = " " in text or BLOCK_TAG.match(line.text, start)
    had_space = line.text[end : end + 1] == " " and (is_spaced or following[:1].isalnum())
    return text + " " * bool(had_space or (is_spaced and not is_parted))


class _Placer:
    """The places of one line's marks."""

    def __init__(
        self, line: Line, written: Written, links: Sequence[Link], bounds: Sequence[int]
    ) -> None:
        self._line, self._pieces, self._bounds = line, written.pieces, bounds
        self._words = line.words
        self._starts = [0, *accumulate(len(sentence.words) for sentence in line.sentences)]
        self._targets: list[list[int]] = [[] for _ in self._words]
        for source, target in links:
            self._targets[source].append(target)
        starts = [word.start for word in self._words]
        self._gaps = [bisect_left(starts, start) for start, _ in line.marks]  # in the source
        self._closer = closers(line.text, line.marks)

    def placed(self) -> Iterator[_Placed]:
        waiting = [(range(len(self._gaps)), range(len(self._pieces) + 1), 0)]
        for marks, room, depth in waiting:
            pairs, alone = self._outermost(marks)
            free = set(room[:-1])
            # Short pairs choose first, since a long one can spare a word.
            for opener in sorted(pairs, key=lambda m: self._gaps[self._closer[m]] - self._gaps[m]):
                closer = self._closer[opener]
                if span := self._span(self._gaps[opener], self._gaps[closer], free):
                    free -= set(span)
                    yield _Placed(span.start, (depth, 2, opener), opener, OPENS)
                    yield _Placed(span.stop, (-depth, 0, closer), closer, CLOSES)
                    waiting.append(
                        (range(opener + 1, closer), range(span.start, span.stop + 1), depth + 1)
                    )
                else:
                    alone.append(range(opener, closer + 1))
            for together in alone:
                gap = min(max(self._gap(self._gaps[together[0]]), room[0]), room[-1])
                # It may not fall inside a pair that it was outside of.
                while (
                    gap < room[-1]
                    and gap > room[0]
                    and not free & {gap - 1, gap}
                    and len(together) > 1
                ):
                    gap += 1
                order = (-depth, 1) if gap == room[-1] and depth else (depth, 1)
                yield from (_Placed(gap, (*order, mark), mark, ALONE) for mark in together)

    def _outermost(self, marks: range) -> tuple[list[int], list[range]]:
        pairs, alone, mark = [], [], marks.start
        while mark < marks.stop:
            if mark in self._closer:
                pairs.append(mark)
            else:
                alone.append(range(mark, mark + 1))
            mark = self._closer.get(mark, mark) + 1
        return pairs, alone

    def _span(self, first: int, stop: int, free: set[int]) -> range:
        """The free target words that best stand for some source words."""
        targets = {target for own in self._targets[first:stop] for target in own}
        for start, end, left, right in zip(
            self._starts, self._starts[1:], self._bounds, self._bounds[1:], strict=False
        ):
            if first <= start and end <= stop:
                targets.update(range(left, right))
            elif first <= start < stop and self._is_punctuation(stop, end):
                targets.update(range(left, self._before_punctuation(left, right)))
        if not targets & free:
            return range(0)
        hull = range(min(targets & free), max(targets & free) + 1)
        runs = [list(run) for is_free, run in groupby(hull, free.__contains__) if is_free]
        best = max((sorted(targets.intersection(run)) for run in runs), key=len)
        return range(best[0], best[-1] + 1)

    def _gap(self, gap: int) -> int:
        """The gap in the translation for one in the source."""
        sentence = bisect_left(self._starts, gap)
        if self._starts[sentence] == gap:
            return self._bounds[sentence]
        left, right = self._bounds[sentence - 1 : sentence + 1]
        if self._is_punctuation(gap, self._starts[sentence]):
            return self._before_punctuation(left, right)
        earlier = self._targets[self._starts[sentence - 1] : gap]
        return next((max(own) + 1 for own in reversed(earlier) if own), left)

    def _is_punctuation(self, first: int, stop: int) -> bool:
        return not any(any(map(str.isalnum, word.form)) for word in self._words[first:stop])

    def _before_punctuation(self, left: int, right: int) -> int:
        while right > left and not any(map(str.isalnum, self._pieces[right - 1])):
            right -= 1
        return right
