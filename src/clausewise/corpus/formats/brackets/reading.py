"""Reading spans in brackets. With no tree, a role stands on the first word of its span."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple, cast
from urllib.parse import unquote

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.brackets.shape import (
    BRACKETS,
    FURTHER_2012,
    NOTHING,
    PARSE,
    UNKNOWN,
    Shape,
    shape_of,
)
from clausewise.corpus.formats.cells import renumbered, split_cells
from clausewise.corpus.formats.conll import conllu
from clausewise.corpus.formats.conll.column_roles import (
    CONTINUATION_MARK,
    PREDICATE_MARK,
    check_predicate_marks,
    read_cells,
)
from clausewise.corpus.formats.conll.grid import Grid, Reading, whole_numbers, whole_sentences
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.ragged import offsets_of, row_of, select_rows
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.tokens import MAX_SENTENCE_WORDS, Tokens, too_long
from clausewise.corpus.treebank import Treebank
from clausewise.files import Block

MASKED_WORD = "[WORD]"
DOCUMENT, PART = "# newdoc id = ", "# part = "
_FLAT_TREE = {"(TOP*", "*", "*)", "(TOP*)"}

_WHOLE_SENTENCES = re.compile(rb"(?s:.*)\n[ \t]*\n")
_OPENING = re.compile(r"\(([^()*]+)")


class SpanRows(NamedTuple):
    """Some whole sentences of a file, and what its columns are."""

    grid: Grid
    shape: Shape


def split(blocks: Iterable[Block], faults: Faults) -> Iterator[SpanRows]:
    blocks = iter(blocks)
    first = next(blocks)
    shape, document = cast(Shape, shape_of(first)), ("", 0)
    for block in whole_sentences(chain([first], blocks), _WHOLE_SENTENCES):
        grid = _grid(block, faults, shape)
        if shape.has_documents:
            grid, document = _with_documents(grid, shape, document)
        yield SpanRows(grid, shape)


def _grid(block: Block, faults: Faults, shape: Shape) -> Grid:
    lines = split_cells(block, at_spaces=True)
    cells, starts, widths = lines.words, lines.offsets[:-1], lines.lengths
    firsts = renumbered(cells.ids[starts], cells.vocabulary)
    is_comment = firsts.satisfies(lambda cell: cell.startswith("#"))
    if not shape.has_documents:  # `#` may be a word
        lasts = renumbered(cells.ids[starts + widths - 1], cells.vocabulary)
        is_comment &= ~lasts.satisfies(lambda cell: cell == NOTHING or BRACKETS.fullmatch(cell))
    is_blank = firsts.matches({""})
    rows = np.flatnonzero(~is_blank & ~is_comment)
    whole = np.array([0, len(rows)])
    grid = Grid(
        faults, block, whole, rows + block.first_line, widths[rows], starts[rows], cells, lines, ()
    )
    if shape.has_documents:  # The words' numbers tell, so stray blank lines change nothing.
        numbers = whole_numbers(grid.column(2))
        grid.refuse(numbers < 0, lambda _: "expected the word's number in column 3")
        opens = (np.diff(numbers, prepend=np.iinfo(np.int32).max) <= 0) & (numbers >= 0)
        opens[:1] = True
    else:
        opens = np.diff(np.cumsum(is_blank)[rows], prepend=-1) > 0
    offsets = np.append(np.flatnonzero(opens), len(rows))
    lengths = np.diff(offsets)[row_of(offsets)]
    grid.refuse(opens & (lengths > MAX_SENTENCE_WORDS), lambda row: too_long(lengths[row]))
    no_lines = Tokens(np.zeros(len(offsets), np.int64), Column.from_strings([]))
    return replace(grid, offsets=offsets, other_lines=no_lines)


def _with_documents(
    grid: Grid, shape: Shape, last: tuple[str, int]
) -> tuple[Grid, tuple[str, int]]:
    """The grid with CoNLL-U's comment where a document or a part starts, and its last one."""
    openings = grid.offsets[:-1]
    parts = whole_numbers(grid.cells_at(openings, 1)) * (shape.layout == Layout.CONLL2012)
    comments = []
    for document in zip(grid.cells_at(openings, 0).strings(), parts.tolist(), strict=True):
        name, part = document
        opening = [DOCUMENT + name, f"{PART}{part}"] if part > 0 else [DOCUMENT + name]
        comments.append([] if document == last else opening)
        last = document
    return replace(grid, other_lines=Tokens.from_sentences(comments)), last


def read_trees(rows: SpanRows, reading: Reading) -> Treebank:
    """Words with their tags, and with no heads."""
    grid, shape = rows
    least, blank = shape.roles + ("COREF" in shape.further), Column.constant("_", len(grid.widths))
    grid.refuse(
        grid.widths < least, lambda row: f"{grid.widths[row]} columns, expected at least {least}"
    )
    further = {}
    for name, at in shape.further.items():
        cells = grid.cells_at(slice(None), grid.widths - 1 if at < 0 else at)
        is_flat = name == PARSE and {*cells.vocabulary} <= {*_FLAT_TREE, NOTHING}
        unstated = FURTHER_2012.get(name)
        further[name] = blank if is_flat else _blanked(cells, unstated)
    words = None if shape.word is None else grid.column(shape.word).map(_unescaped)
    columns = dict.fromkeys(conllu.FIELDS, blank) | {
        "form": words or Column.constant(MASKED_WORD, len(blank)),
        "lemma": _blanked(grid.column(shape.lemma), NOTHING).map(unquote),
        "xpos": blank if shape.tag is None else _blanked(grid.column(shape.tag), NOTHING, UNKNOWN),
    }
    return conllu.trees_of(grid, reading, columns).with_further_columns(further)


def _blanked(cells: Column, *unstated: str | None) -> Column:
    return cells.map(lambda cell: "_" if cell in unstated else cell)


def _unescaped(word: str) -> str:
    return word.replace("-LRB-", "(").replace("-RRB-", ")")


def read_roles(rows: SpanRows, trees: Treebank) -> RoleCorpus:
    grid, shape = rows
    corpus = _predicates(grid, shape, trees)
    predicates = corpus.predicates
    found = grid.widths - shape.roles - ("COREF" in shape.further)
    expected = np.diff(corpus.predicate_offsets)[trees.sentence_of]
    is_filler = (expected == 0) & (found == 1) & grid.column(shape.roles).matches({"*"})
    is_faulty = (found != expected) & ~is_filler
    grid.refuse(
        is_faulty,
        lambda row: f"{found[row]} role columns, but the sentence has {expected[row]} predicates",
    )
    frames, words, cells = read_cells(grid, corpus, shape.roles)
    is_sound = np.bincount(trees.sentence_of, is_faulty)[trees.sentence_of[words]] == 0
    used = np.flatnonzero(~cells.matches({"*"}) & is_sound)
    frames, spans, labels = _spans(grid, frames[used], words[used], cells.take(used))

    own = predicates[frames]
    nearest = np.clip(own, spans[:, 0], spans[:, 1] - 1)
    is_mark, is_continued = labels.matches({PREDICATE_MARK}), labels.matches({CONTINUATION_MARK})
    marks = frames[is_mark], nearest[is_mark]
    check_predicate_marks(grid, corpus, marks, frames[is_continued & (nearest == own)])
    is_own = (is_mark | is_continued) & (nearest == own)
    extents = corpus.predicate_extents
    extents[frames[is_own]] = spans[is_own]
    kept = np.flatnonzero(~is_own)
    roles = labels.map(lambda role: CONTINUATION_MARK if role == PREDICATE_MARK else unquote(role))
    return replace(
        corpus,
        argument_offsets=offsets_of(np.bincount(frames[kept], minlength=len(predicates))),
        arguments=spans[kept, 0],
        roles=roles.take(kept).compacted(),
        spans=spans[kept],
        bare_spans=np.ones(len(kept), np.bool_),
        predicate_spans=extents if (np.diff(extents) > 1).any() else None,
    )


def _predicates(grid: Grid, shape: Shape, trees: Treebank) -> RoleCorpus:
    """The predicates with their senses. CoNLL-2012 also gives some other words a lemma."""
    marks = grid.column(cast(int, shape.sense) if shape.has_documents else shape.lemma)
    predicates = np.flatnonzero(~marks.matches({NOTHING, "_"}))
    senses = marks.take(predicates).compacted().map(unquote)
    if shape.sense is not None and shape.layout != Layout.PROPBANK:
        lemmas, framesets = (grid.cells_at(predicates, at) for at in (shape.lemma, shape.sense))
        forms = trees.form.take(predicates)
        senses = Column.from_strings(map(_sense, *map(Column.strings, (lemmas, framesets, forms))))
    return replace(
        RoleCorpus.unlabelled(trees, shape.layout),
        predicates=predicates,
        senses=senses,
        argument_offsets=np.zeros(len(predicates) + 1, np.int64),
    )


def _sense(lemma: str, frameset: str, form: str) -> str:
    name = form if lemma == NOTHING else unquote(lemma)  # Chinese has no lemmas
    return name if frameset in (NOTHING, UNKNOWN) else f"{name}.{unquote(frameset)}"


def _spans(
    grid: Grid, frames: np.ndarray, words: np.ndarray, cells: Column
) -> tuple[np.ndarray, np.ndarray, Column]:
    """The frame, the span and the label of each pair of brackets, in the order that they open."""
    names = cells.vocabulary
    marks = [[*_OPENING.findall(cell), *[""] * cell.count(")")] for cell in names]
    offsets, chosen = select_rows(offsets_of(list(map(len, marks))), cells.ids)
    labels, holders = Column.from_strings(chain(*marks)).take(chosen), row_of(offsets)
    opens, owners = ~labels.matches({""}), frames[holders]
    sums = offsets_of(np.where(opens, 1, -1))
    depths = sums[1:] - sums[np.searchsorted(owners, owners)]
    # At one depth, each opening bracket is followed by the one that closes it.
    order = np.lexsort((depths + ~opens, owners))
    is_pair = opens[order[:-1]] & ~opens[order[1:]] & (np.diff(owners[order]) == 0)
    is_pair &= (depths[order[:-1]] == depths[order[1:]] + 1) & (depths[order[:-1]] > 0)
    first = np.argsort(order[:-1][is_pair])
    starts, ends = order[:-1][is_pair][first], order[1:][is_pair][first]
    is_alone = np.ones(len(opens), np.bool_)
    is_alone[starts] = is_alone[ends] = False
    is_bad = ~cells.satisfies(lambda cell: BRACKETS.fullmatch(cell) or re.match(r"\(.+\)$", cell))
    causes = dict.fromkeys(
        holders[is_alone].tolist(), "has a bracket with no partner in its column"
    )
    causes |= dict.fromkeys(np.flatnonzero(is_bad).tolist(), "is not `(ROLE*`, `*` or `*)`")
    for cell in sorted(causes, key=lambda cell: (not is_bad[cell], words[cell])):
        grid.faults.refuse(int(grid.line_numbers[words[cell]]), f"{cells[cell]!r} {causes[cell]}")
    spans = np.stack([words[holders[starts]], words[holders[ends]] + 1], axis=1)
    return owners[starts], spans, labels.take(starts)
