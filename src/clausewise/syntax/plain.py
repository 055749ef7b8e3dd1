"""The stand-in for a parser, in a language that has none: words by rule, and flat trees."""

from collections.abc import Sequence

import numpy as np
import regex

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.sentence import NO_SPACE
from clausewise.corpus.tokens import Tokens
from clausewise.store import Bundle
from clausewise.syntax.parser import Analysis, Parser
from clausewise.syntax.segments import Segments

RELATIONS = ("dep", "punct", "root")
# Stored models depend on these words and trees. A script with no spaces is split into characters,
# unless someone has put spaces between its words.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}"
_WORD = r"{0}+(?:(?:['’-]|(?<=\d)[.,:](?=\d)){0}+)*|\.{{2,}}|(?=\S)\X"
_SPACED_WORD = regex.compile(_WORD.format(r"\w"))
_WORD_OR_CHARACTER = regex.compile(_WORD.format(rf"[\w--[{_UNSPACED}]]"), regex.VERSION1)
_RUN = regex.compile(rf"[{_UNSPACED}]+")
_GAP = regex.compile(rf"[{_UNSPACED}] [{_UNSPACED}]")
_LONGEST_MEAN_WORD = 4.5  # in characters; longer runs between spaces are phrases
_SENTENCE_END = regex.compile(
    r"""(?:(?<!\b\p{Lu}\p{Ll}?)[.…]|[!?؟۔।።])["'”’»)\]]*+ (?!\p{Ll})|[。！？][”’」』）]*+ ?"""
)


class PlainParser(Parser):
    """Each word hangs below the first, so a labeller sees only words, their order and distance."""

    def word_places(self, line: str) -> list[tuple[int, int]]:
        """Where each word starts and ends."""
        runs = _RUN.findall(line)
        is_segmented = _GAP.search(line) and len("".join(runs)) <= _LONGEST_MEAN_WORD * len(runs)
        pattern = _SPACED_WORD if is_segmented else _WORD_OR_CHARACTER
        return [word.span() for word in pattern.finditer(line)]

    def segment(self, lines: Sequence[str]) -> Segments:
        forms, joined, starts = [], [], []
        for line in lines:
            words = self.word_places(line)
            ends = {end.end() for end in _SENTENCE_END.finditer(line)}
            forms.append([line[start:end] for start, end in words])
            joined += [line[end : end + 1] not in ("", " ") for _, end in words]
            starts += [start in ends for start, _ in words]
        no_ranges = Tokens(offsets_of([0] * len(lines)), Column.from_strings([]))
        misc = Column(np.array(joined, np.int32), ["_", NO_SPACE])
        return Segments(Tokens.from_sentences(forms), misc, no_ranges, np.flatnonzero(starts))

    def analyse(self, sentences: Tokens) -> Analysis:
        words, offsets = sentences.words, sentences.offsets
        is_first = np.arange(len(words)) == offsets[row_of(offsets)]
        is_mark = ~words.satisfies(lambda word: any(map(str.isalnum, word)))
        tags = Column(is_mark.astype(np.int32), ["X", "PUNCT"])
        relations = Column(np.where(is_first, 2, tags.ids), list(RELATIONS))
        blank = Column.constant("_", len(words))
        return Analysis(words.lowered(), tags, blank, blank, -is_first.astype(np.int32), relations)

    def to_bundle(self) -> Bundle:
        return Bundle({"parser": "plain"})
