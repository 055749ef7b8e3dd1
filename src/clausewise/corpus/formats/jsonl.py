"""JSON Lines: a record for each sentence, with its words, its frames, and its tree as CoNLL-U."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from clausewise.corpus.column import Column
from clausewise.corpus.documents.characters import clean_line
from clausewise.corpus.documents.labelled import labelled_sentences
from clausewise.corpus.documents.origins import Origin
from clausewise.corpus.documents.places import word_places
from clausewise.corpus.formats.conll import conllu
from clausewise.corpus.formats.conll.grid import EMPTY_LINE, Reading, read_grids
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.sentence import NO_SPACE
from clausewise.corpus.spans import argument_spans
from clausewise.corpus.tokens import MAX_SENTENCE_WORDS
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import Block, composed

_OPENING = re.compile(rb'\s*\{\s*(?:".*)?"(?:words|frames)"\s*:\s*\[')
_SENTENCE_ID = re.compile(r"(?m)^# *sent_id *=.*\n")
_CELL = re.compile(r"[^\t\n\r\0]*[^\t\n\r\0 ][^\t\n\r\0]*")
# JSON allows these as they are, but many readers take them for the end of a line.
_LINE_ENDS = {"\x85": r"\u0085", "\u2028": r"\u2028", "\u2029": r"\u2029"}
_WordNumber = Annotated[int, Meta(ge=0, le=MAX_SENTENCE_WORDS)]
_UNSTATED = -1
_BAD_LABEL = "is blank or `_`, or has a tab or a line break"


class _Argument(Struct, gc=False):
    head: _WordNumber
    role: str
    start: _WordNumber = _UNSTATED
    end: _WordNumber = _UNSTATED
    confidence: Annotated[float, Meta(ge=0, le=1)] | None = None


class _Frame(Struct, gc=False):
    predicate: _WordNumber
    sense: str
    arguments: tuple[_Argument, ...] = ()


class _Record(Struct, gc=False):
    """What is read of a record. Its other keys follow from these."""

    words: tuple[str, ...]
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


def recognises(first: Block) -> bool:
    return _OPENING.match(first.data) is not None


def split(blocks: Iterable[Block], faults: Faults) -> Iterator[Records]:
    decode, done = msgspec.json.Decoder(_Record).decode, 0
    for block in blocks:
        records, lines = [], []
        for number, line in enumerate(block.data.split(b"\n"), block.first_line):
            try:
                if line and not line.isspace():
                    records.append(decode(line))
                    lines.append(number)
            except UnicodeDecodeError:
                block.decode(block.data)
            except (msgspec.DecodeError, RecursionError) as error:
                faults.refuse(number, f"not a record of `words` and `frames`: {error}")
        yield Records(faults, records, np.array(lines, np.int32), done + 1)
        done += len(records)


class _FaultsOfRows(Faults):
    """Reports a fault in a row of the records' CoNLL-U at the line of its record."""

    def __init__(self, batch: Records, texts: list[str]) -> None:
        super().__init__(batch.faults.path)
        self._batch, self._texts = batch, texts

    @cached_property
    def _ends(self) -> np.ndarray:
        return np.cumsum([text.count("\n") for text in self._texts])

    def record_of(self, rows: np.ndarray | int) -> np.ndarray:
        return np.searchsorted(self._ends, rows)

    def refuse(self, line: int, cause: str) -> None:
        raise InputError(self.path, int(self._batch.lines[self.record_of(line)]), cause)


def read_trees(batch: Records, reading: Reading) -> Treebank:
    """The trees in the records' `conllu`. A record without one has words with no heads."""
    texts = [_conllu_of(batch, index) for index in range(len(batch.records))]
    faults = _FaultsOfRows(batch, texts)
    grids = read_grids([Block(faults.path, 1, "".join(texts).encode())], faults, ())
    trees = Treebank.concatenate([conllu.read_trees(grid, reading) for grid in grids])
    words = [record.words for record in batch.records]
    if trees.lengths.tolist() != list(map(len, words)) or trees.form.strings() != [*chain(*words)]:
        _check_words(batch, trees)
    return replace(trees, line_numbers=np.repeat(batch.lines, trees.lengths))


def _conllu_of(batch: Records, index: int) -> str:
    record = batch.records[index]
    number = str(batch.first_number + index)
    name = number if record.id is None else clean_line(str(record.id))
    comment = f"# sent_id = {name}\n"
    if record.conllu is None:
        for word in (word for word in record.words if not _CELL.fullmatch(word)):
            cause = f"the word {word!r} is blank, or has a tab or a line break"
            raise InputError(batch.faults.path, int(batch.lines[index]), cause)
        return "\n".join(_unparsed_lines(record, name)) + "\n\n"
    if record.id is None or comment in record.conllu:
        return f"{record.conllu}\n\n"
    rest, replaced = _SENTENCE_ID.subn("", record.conllu)
    return f"{comment if replaced or name != number else ''}{rest}\n\n"


def _unparsed_lines(record: _Record, name: str) -> list[str]:
    """The record's words as rows, with the spacing of its text if that has them all."""
    comments = [] if record.id is None else [f"# sent_id = {name}"]
    misc = ["_"] * len(record.words)
    if record.text is not None:
        places = word_places(record.text, list(record.words), [])
        if places is not None:
            comments = Origin(name, record.text, record.line, record.char_start).comments()
            for word, (_, end) in enumerate(places):
                misc[word] = NO_SPACE if record.text[end : end + 1].strip() else "_"
    rows = [
        f"{number}\t{word}\t_\t_\t_\t_\t_\t_\t_\t{spacing}"
        for number, (word, spacing) in enumerate(zip(record.words, misc, strict=True), 1)
    ]
    return comments + (rows or [EMPTY_LINE])


def _check_words(batch: Records, trees: Treebank) -> None:
    def plain(words: Iterable[str]) -> list[str]:
        return [composed(word).strip() for word in words]

    sentences = chain(map(plain, trees.tokens()), [None])
    for index, (record, forms) in enumerate(zip(batch.records, sentences, strict=False)):
        is_last = index == len(batch.records) - 1
        if plain(record.words) != forms or (is_last and len(trees) > index + 1):
            cause = "`words` differs from the words in `conllu`; mend one, or take `conllu` out"
            raise InputError(batch.faults.path, int(batch.lines[index]), cause)


def read_roles(batch: Records, trees: Treebank) -> RoleCorpus:
    """The records' frames, in the order of their words. Spans that are left out follow the tree."""
    frames = [frame for record in batch.records for frame in record.frames]
    arguments = [argument for frame in frames for argument in frame.arguments]
    sentence_of = row_of(offsets_of([len(record.frames) for record in batch.records]))
    frame_of = row_of(offsets_of([len(frame.arguments) for frame in frames]))
    predicates = np.array([frame.predicate for frame in frames], np.int64)
    heads = np.array([argument.head for argument in arguments], np.int64)
    starts = np.array([argument.start for argument in arguments], np.int64)
    ends = np.array([argument.end for argument in arguments], np.int64)
    senses = Column.from_strings([frame.sense for frame in frames]).map(_label)
    roles = Column.from_strings([argument.role for argument in arguments]).map(_label)

    def refuse(faulty: np.ndarray, sentences: np.ndarray, cause: str) -> np.ndarray:
        for sentence in sentences[faulty].tolist():
            size = f"the sentence has {trees.lengths[sentence]} words, which count from 0"
            batch.faults.refuse(int(batch.lines[sentence]), cause.format(size))
        return faulty

    owners, is_stated = sentence_of[frame_of], (starts != _UNSTATED) | (ends != _UNSTATED)
    lengths, openings = trees.lengths, trees.offsets[sentence_of]
    is_span = (starts >= 0) & (starts <= heads) & (heads < ends) & (ends <= lengths[owners])
    is_first = np.zeros(len(frames), np.bool_)
    is_first[np.unique(np.c_[sentence_of, predicates] @ [1 << 20, 1], return_index=True)[1]] = True
    bad_frames = (
        refuse(predicates >= lengths[sentence_of], sentence_of, "a `predicate` is too high: {}")
        | refuse(~is_first, sentence_of, "two frames have the same `predicate`")
        | refuse(senses.matches({""}), sentence_of, f"a `sense` {_BAD_LABEL}")
    )
    bad_arguments = (
        refuse(heads >= lengths[owners], owners, "a `head` is too high: {}")
        | refuse(is_stated & ~is_span, owners, "a span must have `start` <= `head` < `end`: {}")
        | refuse(roles.matches({""}), owners, f"a `role` {_BAD_LABEL}")
        | bad_frames[frame_of]
    )
    predicates += openings
    kept_frames = np.flatnonzero(~bad_frames)[np.argsort(predicates[~bad_frames])]
    order = np.lexsort((heads, predicates[frame_of]))
    kept = order[~bad_arguments[order]]
    shifts = openings[frame_of[kept]]
    corpus = RoleCorpus(
        trees,
        predicates[kept_frames],
        senses.take(kept_frames),
        offsets_of(np.bincount(frame_of[kept], minlength=len(frames))[kept_frames]),
        heads[kept] + shifts,
        roles.take(kept),
    )
    spans = np.c_[starts, ends][kept] + shifts[:, None]
    if not is_stated.all():
        spans = np.where(is_stated[kept, None], spans, argument_spans(corpus))
    return replace(corpus, spans=spans if is_stated.any() else None)


def _label(text: str) -> str:
    """A sense or a role, or nothing if a column could not hold it."""
    return composed(text).strip() if _CELL.fullmatch(text) and text.strip() != "_" else ""


def write(
    corpus: RoleCorpus, confidence: np.ndarray | None = None, first_number: int = 1
) -> Iterator[str]:
    """A line for each sentence. Those that have no id are numbered from `first_number`."""
    trees, encode = corpus.trees, msgspec.json.Encoder().encode
    sentences = labelled_sentences(corpus, confidence, first_number)
    rows = conllu.word_rows(trees, conllu.FIELDS)
    for sentence, words, others in zip(sentences, rows, trees.other_lines, strict=True):
        record = msgspec.structs.asdict(sentence)
        record["conllu"] = "\n".join(conllu.sentence_lines(words, others, 10))
        line = encode(record).decode()
        for end, escaped in () if line.isascii() else _LINE_ENDS.items():
            line = line.replace(end, escaped)
        yield line + "\n"
