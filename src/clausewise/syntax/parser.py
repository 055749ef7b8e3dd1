"""What every parser does: exactly one tree for each line, however many sentences it holds."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import row_of
from clausewise.corpus.repeats import SEEN_BY_PARSER, sentence_keys
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.runtime.threads import one_thread, thread_stream
from clausewise.store import Bundle

LATER_SENTENCE = "parataxis"
# Lines are parsed in chunks that depend on the text alone, so that threads cannot change a sum.
CHUNK_WORDS = 15_000
CHARACTERS_PER_WORD = 6
LONGEST_PIECE = 150
BREAKS = (set(".!?…。！？"), set(";:；："), set(",，"))

_EMPTY_NODE = re.compile(r"[0-9]+\.")


class Segments(NamedTuple):
    """Lines of text as words."""

    lines: Tokens
    misc: Column
    multiword_lines: Tokens  # for each line, its CoNLL-U range lines
    sentence_starts: NDArray[np.int64]  # among all the words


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
        return self.segment([clean_line(line) for line in lines]).lines.words

    def parse(self, lines: Sequence[str], threads: int = 1) -> Treebank:
        """One tree for each line. A line without words gives a sentence without words."""
        return Treebank.concatenate(list(self.stream(lines, threads)))

    def stream(self, lines: Sequence[str], threads: int = 1) -> Iterator[Treebank]:
        """The trees of `parse`, a chunk at a time."""
        if isinstance(lines, str):
            raise TypeError("parse takes a list of lines, not one string")
        sizes = np.array([len(line) for line in lines], np.int64) // CHARACTERS_PER_WORD
        return self._in_chunks(lambda a, b: self._parse_chunk(lines[a:b]), sizes, threads)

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
        self, parse_range: Callable[[int, int], Treebank], sizes: NDArray[np.int64], threads: int
    ) -> Iterator[Treebank]:
        chunk_of = np.cumsum(sizes + 1) // CHUNK_WORDS
        starts = np.flatnonzero(np.diff(chunk_of, prepend=-1)).tolist()
        ranges = zip(starts, [*starts[1:], len(sizes)], strict=False)
        with one_thread():
            yield from thread_stream(
                lambda span: parse_range(*span), ranges, threads if self.thread_safe else 1
            )

    def _parse_chunk(self, lines: Sequence[str]) -> Treebank:
        return self._trees(self.segment([clean_line(line) for line in lines]))

    def _trees(self, segments: Segments) -> Treebank:
        offsets, words = segments.lines.offsets, segments.lines.words
        pieces = _cut_long_sentences(np.union1d(offsets, segments.sentence_starts), words)
        analysis = _join_pieces(self.analyse(Tokens(pieces, words)), pieces, offsets)
        return Treebank(
            offsets=offsets,
            form=words,
            deps=Column.constant("_", len(words)),
            misc=segments.misc,
            other_lines=segments.multiword_lines,
            **analysis._asdict(),
        )


def clean_line(line: str) -> str:
    """Composed, with one space wherever there was white space of any kind."""
    return " ".join(unicodedata.normalize("NFC", line.replace("\ufeff", "")).split())


def _cut_long_sentences(offsets: NDArray[np.int64], words: Column) -> NDArray[np.int64]:
    """Offsets with long sentences cut at their strongest punctuation: parsing takes cubic time."""
    cuts = []
    for sentence in np.flatnonzero(np.diff(offsets) > LONGEST_PIECE):
        start, stop = offsets[sentence : sentence + 2].tolist()
        while stop - start > LONGEST_PIECE:
            window = words.strings(start, start + LONGEST_PIECE)
            places = range(LONGEST_PIECE, LONGEST_PIECE // 5, -1)
            breaks = (place for marks in BREAKS for place in places if window[place - 1] in marks)
            start += next(breaks, LONGEST_PIECE)
            cuts.append(start)
    return np.union1d(offsets, np.array(cuts, np.int64))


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
