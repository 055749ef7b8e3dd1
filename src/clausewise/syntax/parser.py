"""What every parser does: one tree for each line, or for each sentence of a line."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from clausewise.corpus.column import Column
from clausewise.corpus.documents.characters import clean_line, visible, visible_word
from clausewise.corpus.ragged import row_of
from clausewise.corpus.repeats import SEEN_BY_PARSER, sentence_keys
from clausewise.corpus.scheme import Mismatch, Scheme
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.runtime.threads import one_thread, thread_stream
from clausewise.store import Bundle
from clausewise.syntax.segments import Segments, cut_long_sentences

LATER_SENTENCE = "parataxis"
# Lines are parsed in chunks that depend on the text alone, so that threads cannot change a sum.
CHUNK_WORDS = 15_000
CHARACTERS_PER_WORD = 6
LONGEST_PIECE = 150  # of a sentence: parsing takes cubic time
LONGEST_PASSAGE = CHUNK_WORDS * CHARACTERS_PER_WORD

_EMPTY_NODE = re.compile(r"[0-9]+\.")
# A string may hold several paragraphs, and so may a line that a word processor wrote.
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n|\u2029")

Result = TypeVar("Result")


class Passage(NamedTuple):
    """A stretch of characters in one of some lines."""

    line: int
    start: int
    end: int


class Analysis(NamedTuple):
    """Each word's lemma, tags, head and relation."""

    lemma: Column
    upos: Column
    xpos: Column
    feats: Column
    head: NDArray[np.int32]  # within the sentence, -1 for the root
    deprel: Column


class Parser(ABC):
    """A tokeniser, tagger and dependency parser for one language."""

    thread_safe = True
    scheme: Scheme | None = None  # of its treebank, where that is known
    seen: NDArray[np.uint64] = np.zeros(0, np.uint64)  # the keys of its training sentences

    @abstractmethod
    def segment(self, lines: Sequence[str]) -> Segments:
        """Split lines whose only white space is single spaces between words."""

    @abstractmethod
    def analyse(self, sentences: Tokens) -> Analysis:
        """Parse sentences of 1 to LONGEST_PIECE words, giving each one root."""

    @abstractmethod
    def to_bundle(self) -> Bundle:
        """The parser as `loading.parser_from_bundle` reads it."""

    def words(self, lines: Sequence[str]) -> Column:
        return self._segments(lines).lines.words

    def unparsed(self, lines: Sequence[str]) -> Treebank:
        """The words of `parse`, with no analysis."""
        segments = self._segments(lines)
        trees = Treebank.unparsed(segments.lines, segments.misc)
        return replace(trees, other_lines=segments.multiword_lines)

    def language_mismatch(self, words: Column) -> Mismatch | None:
        """The mismatch, if the parser can tell that these words are not of its language."""
        return self.scheme.language_mismatch(words) if self.scheme else None

    def parse(self, lines: Sequence[str], threads: int = 1) -> Treebank:
        """One tree for each line. A line without words gives a sentence without words."""
        return Treebank.concatenate(list(self.stream(lines, threads)))

    def stream(self, lines: Sequence[str], threads: int = 1) -> Iterator[Treebank]:
        """The trees of `parse`, a chunk at a time."""
        if isinstance(lines, str):
            raise TypeError("parse takes a list of lines, not one string")
        sizes = np.array([len(line) for line in lines], np.int64) // CHARACTERS_PER_WORD
        return self._in_chunks(lambda a, b: self._trees(self._segments(lines[a:b])), sizes, threads)

    def stream_sentences(
        self, lines: Sequence[str], threads: int = 1
    ) -> Iterator[tuple[Treebank, list[Passage]]]:
        """A tree for each sentence of the lines, and where it stands, a chunk at a time."""
        passages = [
            Passage(number, start, end)
            for number, line in enumerate(lines)
            for start, end in self._passages(line)
        ]

        def parse_chunk(start: int, stop: int) -> tuple[Treebank, list[Passage]]:
            chunk = passages[start:stop]
            segments, places = self._sentences([lines[n][a:b] for n, a, b in chunk])
            found = [
                Passage(chunk[n].line, chunk[n].start + a, chunk[n].start + b) for n, a, b in places
            ]
            return self._trees(segments), found

        sizes = np.array([end - start for _, start, end in passages], np.int64)
        return self._in_chunks(parse_chunk, sizes // CHARACTERS_PER_WORD, threads)

    def reparse(self, trees: Treebank, threads: int = 1) -> Treebank:
        """New tags, lemmas and trees for the same words. Those it was trained on get a comment."""
        seen = np.isin(sentence_keys(trees), self.seen)

        def reparse_chunk(start: int, stop: int) -> Treebank:
            chunk = trees.select(np.arange(start, stop))
            # Empty nodes belong to the enhanced graph of the old analysis.
            other_lines = Tokens.from_sentences(
                [line for line in lines if not _EMPTY_NODE.match(line) and line != SEEN_BY_PARSER]
                + [SEEN_BY_PARSER] * is_seen
                for lines, is_seen in zip(chunk.other_lines, seen[start:stop].tolist(), strict=True)
            )
            parsed = self._trees(Segments(chunk.tokens(), chunk.misc, other_lines, chunk.offsets))
            kept = {
                name: getattr(chunk, name) for name in ("plus_names", "plus_cells", "line_numbers")
            }
            return replace(parsed, **kept)

        return Treebank.concatenate(list(self._in_chunks(reparse_chunk, trees.lengths, threads)))

    def _in_chunks(
        self, parse_range: Callable[[int, int], Result], sizes: NDArray[np.int64], threads: int
    ) -> Iterator[Result]:
        chunk_of = np.cumsum(sizes + 1) // CHUNK_WORDS
        starts = np.flatnonzero(np.diff(chunk_of, prepend=-1)).tolist()
        ranges = zip(starts, [*starts[1:], len(sizes)], strict=False)
        with one_thread():
            yield from thread_stream(
                lambda span: parse_range(*span), ranges, threads if self.thread_safe else 1
            )

    def _segments(self, lines: Sequence[str]) -> Segments:
        """Any lines as words. Invisible characters stay in their words, but decide nothing."""
        cleaned = [clean_line(line) for line in lines]
        shown = [visible(line) for line in cleaned]
        segments = self.segment(shown)
        return segments if shown == cleaned else segments.with_invisible_characters(cleaned)

    def _sentences(self, lines: Sequence[str]) -> tuple[Segments, list[Passage]]:
        segments = self._segments(lines)
        places = [place for n, line in enumerate(lines) for place in segments.places(n, line)]
        sentences = segments.by_sentence()
        offsets = sentences.lines.offsets
        owners = row_of(segments.lines.offsets)[offsets[:-1]]
        return sentences, [
            Passage(line, places[first][0], places[stop - 1][1])
            for line, first, stop in np.c_[owners, offsets[:-1], offsets[1:]].tolist()
        ]

    def _passages(self, line: str) -> Iterator[tuple[int, int]]:
        """A line's paragraphs. A long one is cut between sentences, which bounds the memory."""
        start = 0
        for end in [*(match.end() for match in _PARAGRAPH_BREAK.finditer(line)), len(line)]:
            while end - start > LONGEST_PASSAGE:
                window = line[start : start + LONGEST_PASSAGE]
                _, sentences = self._sentences([window])
                # The last sentence is cut short, so its start is less sure than the one before.
                cut = sentences[-2].start if len(sentences) > 2 else window.rfind(" ") + 1
                cut = cut or LONGEST_PASSAGE
                yield start, start + cut
                start += cut
            yield start, end
            start = end

    def _trees(self, segments: Segments) -> Treebank:
        offsets, words = segments.lines.offsets, segments.lines.words
        pieces = cut_long_sentences(
            np.union1d(offsets, segments.sentence_starts), words, LONGEST_PIECE
        )
        sentences = Tokens(pieces, words.map(visible_word))
        analysis = _join_pieces(self.analyse(sentences), pieces, offsets)
        # Whatever reads a column walks its vocabulary, which for one sentence is most of the work.
        columns: dict[str, Any] = {
            name: cells.compacted() if isinstance(cells, Column) else cells
            for name, cells in analysis._asdict().items()
        }
        return Treebank(
            offsets=offsets,
            form=words,
            deps=Column.constant("_", len(words)),
            misc=segments.misc,
            other_lines=segments.multiword_lines,
            **columns,
        )


def _join_pieces(
    analysis: Analysis, pieces: NDArray[np.int64], lines: NDArray[np.int64]
) -> Analysis:
    """Attach the root of each later piece of a line to the root of its first."""
    line_of = row_of(lines)
    parents = analysis.head + pieces[row_of(pieces)]
    roots = np.flatnonzero(analysis.head < 0)
    main_roots = roots[np.searchsorted(roots, lines[line_of[roots]])]
    parents[roots] = main_roots
    heads = (parents - lines[line_of]).astype(np.int32)
    heads[main_roots] = -1
    later = roots[roots != main_roots]
    labels = Column.concatenate([analysis.deprel, Column.constant(LATER_SENTENCE, 1)])
    labels.ids[later] = labels.ids[-1]
    return analysis._replace(head=heads, deprel=Column(labels.ids[:-1], labels.vocabulary))
