"""Lines of text as words, and their division into sentences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise.corpus.column import Column
from clausewise.corpus.documents.characters import ZERO_WIDTH
from clausewise.corpus.documents.places import Place, multiword_tokens, word_places
from clausewise.corpus.ragged import row_of
from clausewise.corpus.tokens import MAX_SENTENCE_WORDS, Tokens
from clausewise.errors import ClausewiseError

BREAKS = (set(".!?…。！？"), set(";:；："), set(",，"))


class Segments(NamedTuple):
    """Lines of text as words."""

    lines: Tokens
    misc: Column
    multiword_lines: Tokens  # for each line, its CoNLL-U range lines
    sentence_starts: NDArray[np.int64]  # among all the words

    def places(self, line: int, text: str) -> list[Place]:
        """Where a line's words stand in its text, which need not be cleaned."""
        places = word_places(text, self.lines[line], multiword_tokens(self.multiword_lines[line]))
        if places is None:
            raise ClausewiseError(f"the parser's words are not those of the text {text[:60]!r}")
        return places

    def with_invisible_characters(self, texts: Sequence[str]) -> "Segments":
        """The same tokens, spelt as in these cleaned lines."""
        forms, range_lines = list(self.lines), list(self.multiword_lines)
        for line, text in enumerate(texts):
            if not text.isprintable():
                places = _widened(self.places(line, text), text)
                spelt = [text[start:end] for start, end in places]
                for index, token in enumerate(multiword_tokens(range_lines[line])):
                    words = slice(token.first, token.last + 1)
                    spelt[words] = forms[line][words]
                    written = text[places[token.first][0] : places[token.last][1]]
                    range_lines[line][index] = token._replace(form=written).line()
                forms[line] = spelt
        return self._replace(
            lines=Tokens.from_sentences(forms), multiword_lines=Tokens.from_sentences(range_lines)
        )

    def by_sentence(self) -> "Segments":
        """The same words, with each sentence as a line, and none longer than a file may have."""
        words, lines = self.lines.words, self.lines.offsets
        tokens = multiword_tokens(self.multiword_lines.words.strings())
        ranges = np.array([token[:2] for token in tokens], np.int64).reshape(-1, 2)
        ranges += lines[row_of(self.multiword_lines.offsets), None]
        token_start = np.arange(len(words) + 1)
        for first, last in ranges.tolist():
            token_start[first : last + 1] = first
        # A cut moves back to the start of its token, which the limit leaves room for.
        limit = MAX_SENTENCE_WORDS - int(np.diff(ranges).max(initial=0))
        cuts = cut_long_sentences(np.union1d(lines, self.sentence_starts), words, limit)
        offsets = np.unique(token_start[cuts])
        owners = np.searchsorted(offsets, ranges[:, 0], side="right") - 1
        renumbered = Column.from_strings(
            token._replace(first=first, last=last).line()
            for token, (first, last) in zip(
                tokens, (ranges - offsets[owners, None]).tolist(), strict=True
            )
        )
        range_lines = Tokens(np.searchsorted(ranges[:, 0], offsets), renumbered)
        return Segments(Tokens(offsets, words), self.misc, range_lines, offsets)


def _widened(places: list[Place], text: str) -> list[Place]:
    """An invisible character joins the word before it, or after a space the word that follows."""
    runs = [match.span() for match in ZERO_WIDTH.finditer(text)]
    ends = {at: end for start, end in runs for at in range(start, end)}
    starts = {end: start for start, end in runs if start == 0 or text[start - 1] == " "}
    return [(starts.get(start, start), ends.get(end, end)) for start, end in places]


def cut_long_sentences(
    offsets: NDArray[np.int64], words: Column, longest: int
) -> NDArray[np.int64]:
    """Offsets with long sentences cut at their strongest punctuation."""
    cuts = []
    for sentence in np.flatnonzero(np.diff(offsets) > longest):
        start, stop = offsets[sentence : sentence + 2].tolist()
        while stop - start > longest:
            window = words.strings(start, start + longest)
            places = range(longest, longest // 5, -1)
            breaks = (place for marks in BREAKS for place in places if window[place - 1] in marks)
            start += next(breaks, longest)
            cuts.append(start)
    return np.union1d(offsets, np.array(cuts, np.int64))
