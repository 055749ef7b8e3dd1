"""JSON Lines: a record for each sentence, with its words, its frames, and its tree as CoNLL-U."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from msgspec import Meta, Struct

from clausewise.corpus.column import Column
from clausewise.corpus.documents.characters import clean_line
from clausewise.corpus.documents.labelled import labelled_sentences
from clausewise.corpus.documents.origins import Origin
from clausewise.corpus.documents.places import word_places
from clausewise.corpus.formats.conll import conllu
from clausewise.corpus.formats.conll.column_roles import is_writable
from clausewise.corpus.formats.conll.grid import EMPTY_LINE, Reading, read_grids
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.sentence import NO_SPACE
from clausewise.corpus.spans import argument_spans, on_span_heads
from clausewise.corpus.tokens import MAX_SENTENCE_WORDS
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import Block, composed

_OPENING = re.compile(rb'\s*\{\s*(?:".*)?"(?:words|frames)"\s*:\s*\[')
_SENTENCE_ID = re.compile(r"(?m)^# *sent_id *=.*\n")
_OPENS_SENTENCE = re.compile(rf"(?m)^(?:1\t|{EMPTY_LINE}\n(?!1\t))")
_CELL = re.compile(r"[^\t\n\r\0]*[^\t\n\r\0 ][^\t\n\r\0]*")
# JSON allows these as they are, but many readers take them for the end of a line.
_LINE_ENDS = {"\x85": r"\u0085", "\u2028": r"\u2028", "\u2029": r"\u2029"}
_WordNumber = Annotated[int, Meta(ge=0, le=MAX_SENTENCE_WORDS)]
_UNSTATED = -1
_WORDS = msgspec.json.Decoder(list[str])


class _Argument(Struct, gc=False):
    role: str
    head: _WordNumber | None = None
    start: _WordNumber = _UNSTATED
    end: _WordNumber = _UNSTATED
    confidence: Annotated[float, Meta(ge=0, le=1)] | None = None


class _Frame(Struct, gc=False):
    predicate: _WordNumber
    sense: str
    start: _WordNumber = _UNSTATED
    end: _WordNumber = _UNSTATED
    arguments: tuple[_Argument, ...] = ()


class _Record(Struct, gc=False):
    """What is read of a record. Its other keys follow from these."""

    words: msgspec.Raw  # most only repeat `conllu`, which their bytes show without decoding
    frames: tuple[_Frame, ...] = ()
    id: str | int | None = None
    text: str | None = None
    line: Annotated[int, Meta(ge=0)] | None = None
    char_start: Annotated[int, Meta(ge=0)] = 0
    conllu: str | None = None


@dataclass(frozen=True)
class Records:
    """Some records of a file, and the line of each."""

    faults: Faults
    records: list[_Record]
    lines: np.ndarray
    first_number: int  # of the first record, among those of the file

    def words(self, index: int) -> list[str]:
        try:
            return _WORDS.decode(self.records[index].words)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            cause = f"`words` is not a list of strings: {error}".replace("`$", "`$.words")
            raise InputError(self.faults.path, int(self.lines[index]), cause) from None


def recognises(first: Block) -> bool:
    return _OPENING.match(first.data) is not None


def split(blocks: Iterable[Block], faults: Faults) -> Iterator[Records]:
    decode, done = msgspec.json.Decoder(_Record).decode, 0
    for block in blocks:
        records, lines = [], []
        uncopied, start, number = memoryview(block.data), 0, block.first_line
        while end := block.data.find(b"\n", start) + 1:
            try:
                records.append(decode(uncopied[start:end]))
                lines.append(number)
            except UnicodeDecodeError:
                block.decode(block.data)
            except (msgspec.DecodeError, RecursionError) as error:
                if not block.data[start:end].isspace():
                    faults.refuse(number, f"not a record of `words` and `frames`: {error}")
            start, number = end, number + 1
        yield Records(faults, records, np.array(lines, np.int32), done + 1)
        done += len(records)


class _FaultsOfRows(Faults):
    """Raises a fault in a row of the records' CoNLL-U at the line of its record."""

    def __init__(self, batch: Records, texts: list[str]) -> None:
        super().__init__(batch.faults.path)
        self._lines, self._texts = batch.lines, texts

    def refuse(self, line: int, cause: str) -> None:
        record = np.searchsorted(np.cumsum([text.count("\n") for text in self._texts]), line)
        raise InputError(self.path, int(self._lines[record]), cause)


def read_trees(batch: Records, reading: Reading) -> Treebank:
    """The trees in the records' `conllu`. A record without one has words with no heads."""
    texts = [_conllu_of(batch, index) for index in range(len(batch.records))]
    faults = _FaultsOfRows(batch, texts)
    # A comment after the last sentence shows that it is whole, so that all come as one grid.
    grids = read_grids([Block(faults.path, 1, "".join([*texts, "#\n"]).encode())], faults, ())
    trees = conllu.read_trees(next(grids), reading)
    _check_words(batch, texts, list(trees.tokens()))
    return replace(trees, line_numbers=np.repeat(batch.lines, trees.lengths))


def _conllu_of(batch: Records, index: int) -> str:
    record = batch.records[index]
    if record.conllu is not None and record.conllu.startswith(f"# sent_id = {record.id}\n"):
        return f"{record.conllu}\n\n"
    number = str(batch.first_number + index)
    name = number if record.id is None else clean_line(str(record.id))
    comment = f"# sent_id = {name}\n"
    if record.conllu is None:
        words = batch.words(index)
        for word in (word for word in words if not _CELL.fullmatch(word)):
            cause = f"the word {word!r} is blank, or has a tab or a line break"
            raise InputError(batch.faults.path, int(batch.lines[index]), cause)
        return "\n".join(_unparsed_lines(record, words, name)) + "\n\n"
    if record.id is None or comment in record.conllu:
        return f"{record.conllu}\n\n"
    rest, replaced = _SENTENCE_ID.subn("", record.conllu)
    return f"{comment if replaced or name != number else ''}{rest}\n\n"


def _unparsed_lines(record: _Record, words: list[str], name: str) -> list[str]:
    """The record's words as rows, with the spacing of its text if that has them all."""
    comments = [] if record.id is None else [f"# sent_id = {name}"]
    misc = ["_"] * len(words)
    if record.text is not None:
        places = word_places(record.text, words, [])
        if places is not None:
            comments = Origin(name, record.text, record.line, record.char_start).comments()
            for word, (_, end) in enumerate(places):
                misc[word] = NO_SPACE if record.text[end : end + 1].strip() else "_"
    rows = [
        f"{number}\t{word}\t_\t_\t_\t_\t_\t_\t_\t{spacing}"
        for number, (word, spacing) in enumerate(zip(words, misc, strict=True), 1)
    ]
    return comments + (rows or [EMPTY_LINE])


def _check_words(batch: Records, texts: list[str], sentences: list[list[str]]) -> None:
    """Refuse a record whose `words` are not those of its sentence in `conllu`."""
    stated = [record.words for record in batch.records]
    if msgspec.json.encode(stated) == msgspec.json.encode(sentences):
        return
    given = list(map(batch.words, range(len(stated))))
    if given == sentences:  # Another program wrote the same in its own way.
        return

    def plain(words: list[str]) -> list[str]:
        return [composed(word).strip() for word in words]

    found = chain(map(plain, sentences), [None])
    for words, text, line, forms in zip(given, texts, batch.lines, found, strict=False):
        if plain(words) != forms or len(_OPENS_SENTENCE.findall(text)) != 1:
            cause = "`words` differs from the words in `conllu`; mend one, or take `conllu` out"
            raise InputError(batch.faults.path, int(line), cause)


class _Marks(NamedTuple):
    """The predicates or the arguments of some records. Words count within their sentences."""

    sentences: np.ndarray
    words: np.ndarray
    spans: np.ndarray
    labels: Column

    @classmethod
    def of(
        cls,
        sentences: np.ndarray,
        words: list[int],
        items: list[_Frame] | list[_Argument],
        labels: list[str],
    ) -> "_Marks":
        edges = [item.start for item in items], [item.end for item in items]
        tidy = Column.from_strings(labels).map(lambda label: composed(label).strip())
        return cls(sentences, np.array(words, np.int64), np.array(edges, np.int64).T, tidy)

    @property
    def has_span(self) -> np.ndarray:
        return (self.spans != _UNSTATED).any(axis=1)

    def are_good(self, batch: Records, trees: Treebank, word: str, label: str) -> np.ndarray:
        """Report the faulty ones. `word` and `label` are the keys that the causes name."""
        lengths, (starts, ends) = trees.lengths[self.sentences], self.spans.T
        is_span = (starts >= 0) & (starts <= self.words) & (self.words < ends) & (ends <= lengths)
        is_label = self.labels.satisfies(lambda x: is_writable(x) or (x, label) == ("_", "sense"))
        size = "the sentence has {} words, which count from 0"
        causes = {
            f"an argument has neither `{word}` nor `start`": self.words == _UNSTATED,
            f"a `{word}` is too high: {size}": self.words >= lengths,
            f"a span needs `start` <= `{word}` < `end`, and {size}": self.has_span & ~is_span,
            f"a `{label}` is blank, or has a tab or a line break": ~is_label,
        }
        for cause, faulty in causes.items():
            for sentence in self.sentences[faulty].tolist():
                batch.faults.refuse(
                    int(batch.lines[sentence]), cause.format(trees.lengths[sentence])
                )
        return ~np.any(list(causes.values()), axis=0)


def read_roles(batch: Records, trees: Treebank) -> RoleCorpus:
    """The records' frames, in the order of their words. Spans that are left out follow the tree."""
    frames = [frame for record in batch.records for frame in record.frames]
    listed = [argument for frame in frames for argument in frame.arguments]
    sentence_of = row_of(offsets_of([len(record.frames) for record in batch.records]))
    frame_of = row_of(offsets_of([len(frame.arguments) for frame in frames]))
    predicates = _Marks.of(
        sentence_of, [one.predicate for one in frames], frames, [one.sense for one in frames]
    )
    heads = [_UNSTATED if one.head is None else one.head for one in listed]
    arguments = _Marks.of(sentence_of[frame_of], heads, listed, [one.role for one in listed])
    is_bare = arguments.words == _UNSTATED
    arguments.words[is_bare] = arguments.spans[is_bare, 0]

    openings = trees.offsets[sentence_of]
    words = predicates.words + openings
    good = np.flatnonzero(predicates.are_good(batch, trees, "predicate", "sense"))
    kept_frames = good[np.unique(words[good], return_index=True)[1]]
    for line in batch.lines[sentence_of[np.setdiff1d(good, kept_frames)]].tolist():
        batch.faults.refuse(line, "two frames have the same `predicate`")
    is_kept = arguments.are_good(batch, trees, "head", "role") & np.isin(frame_of, kept_frames)
    order = np.argsort(words[frame_of] * (MAX_SENTENCE_WORDS + 2) + arguments.words, kind="stable")
    kept = order[is_kept[order]]
    shifts = openings[frame_of[kept]]
    confidence = np.array([one.confidence for one in listed], float)[kept]
    corpus = RoleCorpus(
        trees,
        words[kept_frames],
        predicates.labels.take(kept_frames),
        offsets_of(np.bincount(frame_of[kept], minlength=len(frames))[kept_frames]),
        arguments.words[kept] + shifts,
        arguments.labels.take(kept),
        Layout.JSONL,
        confidence=None if np.isnan(confidence).all() else confidence,
    )
    if (is_long := np.diff(predicates.spans[kept_frames]) > 1).any():
        stated = (predicates.spans + openings[:, None])[kept_frames]
        corpus = replace(
            corpus, predicate_spans=np.where(is_long, stated, corpus.predicate_extents)
        )
    spans, has_span = arguments.spans[kept] + shifts[:, None], arguments.has_span[kept]
    if has_span.any() and not has_span.all():
        spans = np.where(has_span[:, None], spans, argument_spans(corpus))
    bare = is_bare[kept]
    if has_span.any():
        corpus = replace(corpus, spans=spans, bare_spans=bare if bare.any() else None)
    return on_span_heads(corpus, trees)


def write(corpus: RoleCorpus, start: int) -> Iterator[str]:
    """A line for each sentence. `start` sentences went before, for those that have no id."""
    trees, encode = corpus.trees, msgspec.json.Encoder().encode
    sentences = labelled_sentences(corpus, start + 1)
    rows = conllu.word_rows(trees, conllu.FIELDS)
    for sentence, words, others in zip(sentences, rows, trees.other_lines, strict=True):
        record = msgspec.structs.asdict(sentence)
        del record["word_offsets"]  # they would make the file a tenth longer
        record["conllu"] = "\n".join(conllu.sentence_lines(words, others, 10))
        line = encode(record).decode()
        for end, escaped in () if line.isascii() else _LINE_ENDS.items():
            line = line.replace(end, escaped)
        yield line + "\n"
