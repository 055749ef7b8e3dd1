"""Writing spans in brackets, with a tab between columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.brackets.reading import DOCUMENT, PART
from clausewise.corpus.formats.brackets.shape import FURTHER_2012, NOTHING, PARSE, UNKNOWN
from clausewise.corpus.formats.conll.column_roles import PREDICATE_MARK, RoleCells
from clausewise.corpus.formats.conll.conllu import sentence_text
from clausewise.corpus.formats.conll.listed_roles import escaped
from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.spans import argument_spans
from clausewise.corpus.treebank import NO_HEAD, Treebank

_SPACE = re.compile(r"\s")
_END = "#end document\n"


def with_flat_spans(corpus: RoleCorpus, lost: Counter[str]) -> RoleCorpus:
    """The corpus with spans that do not overlap within a frame. Each keeps its head.

    A frame's arguments must have different heads, and none may be the predicate.
    """
    count, stated = len(corpus.arguments), argument_spans(corpus)
    frames = np.concatenate([corpus.predicate_of, np.arange(len(corpus.predicates))])
    heads = np.concatenate([corpus.arguments, corpus.predicates])
    # Moving each frame's words beyond those of the last makes all the frames one row.
    shifts = frames * len(corpus.trees.head)
    order = np.argsort(heads + shifts)
    heads = (heads + shifts)[order]
    spans = (np.concatenate([stated, corpus.predicate_extents]) + shifts[:, None])[order]
    starts, ends = spans.T
    is_astray = (heads < starts) | (heads >= ends)
    starts[is_astray], ends[is_astray] = heads[is_astray], heads[is_astray] + 1
    ends[:-1] = np.minimum(ends[:-1], heads[1:])
    starts[1:] = np.maximum(starts[1:], ends[:-1])
    spans = spans[np.argsort(order)] - shifts[:, None]
    if corpus.spans is not None:
        cut = (spans[:count] != stated).any(axis=1)
        lost["the edges of spans that overlap or miss their head"] += int(cut.sum())
    spaced = corpus.trees.form.satisfies(_SPACE.search)
    lost["spaces in words, which become `_`"] += int(spaced.sum())
    return replace(corpus, spans=spans[:count], predicate_spans=spans[count:])


def write(batches: Iterable[RoleCorpus]) -> Iterator[str]:
    """The text of corpora whose spans are flat, all in one of the layouts."""
    name, part, number, closing = "", 0, 0, ""
    for corpus in batches:
        trees, is_2012 = corpus.trees, corpus.layout == Layout.CONLL2012
        rows = list(map("\t".join, zip(*map(Column.strings, _columns(corpus)), strict=True)))
        last = _further(trees, "COREF").strings() if is_2012 else []
        ends = pairwise(trees.offsets.tolist())
        sentences = zip(ends, _role_cells(corpus).by_sentence(), trees.other_lines, strict=True)
        for (start, stop), roles, comments in sentences:
            columns = [rows[start:stop], *roles]
            if is_2012 or corpus.layout == Layout.PROPBANK:
                if (opened := _document(comments)) or not name:
                    (name, part), number = opened or ("document", 0), 0
                    if is_2012:
                        yield f"{closing}#begin document ({name}); part {part:03}\n"
                        closing = _END
                columns.insert(0, [f"{name}\t{part if is_2012 else number}"] * (stop - start))
                columns += [last[start:stop]] * is_2012
                number += 1
            yield sentence_text(list(map("\t".join, zip(*columns, strict=True))))
    yield closing


def _document(comments: list[str]) -> tuple[str, int] | None:
    """The document and the part that a sentence opens, if it does."""
    for comment in comments:
        if comment.startswith(DOCUMENT):
            parts = [line.removeprefix(PART) for line in comments if line.startswith(PART)]
            name = _SPACE.sub("_", comment.removeprefix(DOCUMENT)).lstrip("#<") or "document"
            return name, int(parts[0]) if parts and parts[0].isdecimal() else 0
    return None


def _columns(corpus: RoleCorpus) -> list[Column]:
    """The columns between a row's document and its roles."""
    trees, layout, senses = corpus.trees, corpus.layout, corpus.senses.compacted()
    nothing = Column.constant(NOTHING, len(trees.head))
    is_2012 = layout == Layout.CONLL2012

    def on_predicates(labels: Column, others: Column = nothing) -> Column:
        return others.changed(corpus.predicates, labels)

    stems = senses.map(lambda sense: _split(sense, is_2012)[0])
    framesets = on_predicates(senses.map(lambda sense: _split(sense, is_2012)[1]))
    if layout == Layout.PROPS:
        return [on_predicates(stems)]
    words = trees.form.compacted().map(_word)
    if layout == Layout.CONLL2005:
        further = [cells.map(_word_or_brackets) for cells in trees.plus_cells]
        return [words, *further, framesets, on_predicates(stems)]
    untagged = np.flatnonzero(trees.xpos.matches({"_"}))
    tags = trees.xpos.changed(untagged, trees.upos.take(untagged))
    tags = tags.map(lambda tag: UNKNOWN if tag == "_" else _word(tag))
    places = np.arange(len(trees.head)) - trees.offsets[trees.sentence_of]
    numbers = Column(places, list(map(str, range(places.max(initial=0) + 1))))
    columns = [numbers, words, tags, _parse(trees)]
    lemmas = trees.lemma.compacted().map(lambda lemma: NOTHING if lemma == "_" else _label(lemma))
    if layout == Layout.PROPBANK:
        own = on_predicates(lemmas.take(corpus.predicates))
        return [*columns, own, on_predicates(senses.map(_label))]
    # A parser gives every word a lemma, but the layout has them only for words with a sense.
    read = np.flatnonzero(
        (trees.head == NO_HEAD) | ~trees.further_column("WORDSENSE").matches({"_"})
    )
    lemmas = on_predicates(stems, nothing.changed(read, lemmas.take(read)))
    further = [_further(trees, name) for name in ("WORDSENSE", "SPEAKER", "NE")]
    return [*columns, lemmas, framesets, *further]


def _further(trees: Treebank, name: str) -> Column:
    cells = trees.further_column(name)
    return cells.map(lambda cell: FURTHER_2012[name] if cell == "_" else _word_or_brackets(cell))


def _parse(trees: Treebank) -> Column:
    """The file's own constituents, or else one for the whole sentence, as readers need a tree."""
    has_own = np.diff(offsets_of(~trees.further_column(PARSE).matches({"_"}))[trees.offsets]) > 0
    kinds = np.zeros(len(trees.head), np.int32)
    kinds[trees.offsets[:-1]] += 1
    kinds[trees.offsets[1:] - 1] += 2
    flat = np.flatnonzero(~has_own[trees.sentence_of])
    return _further(trees, PARSE).changed(flat, Column(kinds[flat], ["*", "(TOP*", "*)", "(TOP*)"]))


def _split(sense: str, is_2012: bool) -> tuple[str, str]:
    """A sense's lemma and its frameset. CoNLL-2012 marks a predicate by the frameset."""
    lemma, _, frameset = sense.rpartition(".")
    is_frameset = frameset not in ("", UNKNOWN) if is_2012 else frameset.isdecimal()
    if lemma and is_frameset and (is_2012 or frameset.isascii()):
        return _label(lemma), _label(frameset)
    return _label(sense), UNKNOWN if is_2012 else NOTHING


def _role_cells(corpus: RoleCorpus) -> RoleCells:
    cells = RoleCells(corpus, "*")
    roles = corpus.roles.compacted().map(lambda role: escaped(role, r"[%()*\s]|^V$"))
    marks = Column.constant(PREDICATE_MARK, len(corpus.predicates))
    for frames, spans, labels in (
        (row_of(corpus.argument_offsets), argument_spans(corpus), roles),
        (np.arange(len(marks)), corpus.predicate_extents, marks),
    ):
        is_short = spans[:, 1] - spans[:, 0] == 1
        openings = [f"({label}*{end}" for label in labels.vocabulary for end in ("", ")")]
        cells.put(frames, spans[:, 1] - 1, "*)")
        cells.put(frames, spans[:, 0], Column(2 * labels.ids + is_short, openings).strings())
    return cells


def _label(label: str) -> str:
    return escaped(label, r"[%*\s]|^[-_#]$")


def _word_or_brackets(cell: str) -> str:
    return _SPACE.sub("_", cell)


def _word(word: str) -> str:
    """The word as the Penn Treebank writes it, since readers put it into a bracketed tree."""
    return _word_or_brackets(word).replace("(", "-LRB-").replace(")", "-RRB-")
