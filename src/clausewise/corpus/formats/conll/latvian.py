"""Latvian FrameNet: nine CoNLL-U columns, `Y`, the frame, and the roles of that one predicate.

A sentence is repeated for each of its predicates. A sense is read as `lemma.Frame`.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll import conllu
from clausewise.corpus.formats.conll.column_roles import RoleColumns
from clausewise.corpus.formats.conll.grid import Grid, Reading
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.treebank import Treebank

_ROLES = RoleColumns(Layout.LATVIAN, sense_column=10)


def recognises(grid: Grid) -> bool:
    if grid.plus_names or grid.usual_width < 11:
        return False
    return set(grid.column(9).vocabulary) - {"_"} == {"Y"}


def read_trees(grid: Grid, reading: Reading) -> Treebank:
    trees = conllu.read_trees(grid, reading, has_role_columns=True)
    return replace(trees, misc=Column.constant("_", len(trees.head)))


def read_roles(grid: Grid, trees: Treebank) -> RoleCorpus:
    # A sentence that was not annotated has a role column all the same.
    labelled = ~grid.column(10).matches({"_"}) | ~grid.column(11).matches({"_"})
    is_bare = np.bincount(trees.sentence_of, labelled)[trees.sentence_of] == 0
    corpus = _ROLES.read(replace(grid, widths=grid.widths - (is_bare & (grid.widths == 12))), trees)
    names = zip(trees.lemma.take(corpus.predicates).strings(), corpus.senses.strings(), strict=True)
    senses = (frame if "." in frame else f"{lemma}.{frame}" for lemma, frame in names)
    return replace(corpus, senses=Column.from_strings(senses))


def merged(corpus: RoleCorpus, faults: Faults) -> RoleCorpus:
    """The corpus with one sentence for all those that have the same id and the same words."""
    trees, firsts = corpus.trees, dict[tuple[str, bytes], int]()
    ids, forms = trees.comment("sent_id"), trees.form.ids
    words = (forms[start:stop].tobytes() for start, stop in pairwise(trees.offsets.tolist()))
    keys = enumerate(zip(ids, words, strict=True))
    first = np.array([firsts.setdefault(key, sentence) for sentence, key in keys], np.int64)
    sentences = trees.sentence_of[corpus.predicates]
    shifts = trees.offsets[first[sentences]] - trees.offsets[sentences]
    _, kept, copy_of = np.unique(corpus.predicates + shifts, return_index=True, return_inverse=True)

    def labels(frame: int) -> tuple[int, list[int], list[str]]:
        start, stop = corpus.argument_offsets[frame : frame + 2]
        arguments = (corpus.arguments[start:stop] + shifts[frame]).tolist()
        return corpus.senses.ids[frame], arguments, corpus.roles.strings(start, stop)

    repeats = np.flatnonzero(kept[copy_of] != np.arange(len(shifts))).tolist()
    others = corpus.predicates[[f for f in repeats if labels(f) != labels(kept[copy_of[f]])]]
    if trees.line_numbers is not None:
        faults.leave_out(trees.line_numbers[others], "second annotations of a predicate")
    return corpus.select_predicates(kept).moved(shifts[kept]).select(list(firsts.values()))


def write(corpus: RoleCorpus, start: int) -> Iterator[str]:
    counts = np.diff(corpus.predicate_offsets)
    copies = offsets_of(np.maximum(counts, 1))
    trees, sentences = corpus.trees.select(row_of(copies)), row_of(corpus.predicate_offsets)
    homes = copies[sentences] + np.arange(len(sentences)) - corpus.predicate_offsets[sentences]
    lemmas = corpus.trees.lemma.take(corpus.predicates)
    frames = Column.from_strings(map(_frame, lemmas.strings(), corpus.senses.strings()))
    moved = corpus.moved(trees.offsets[homes] - corpus.trees.offsets[sentences])
    sentence_rows = _ROLES.rows(
        replace(moved, trees=trees, senses=frames), conllu.word_rows(trees, conllu.FIELDS[:-1])
    )
    for rows, others, count in zip(
        sentence_rows, trees.other_lines, counts[row_of(copies)], strict=True
    ):
        filled = rows if count else [f"{row}\t_" for row in rows]
        yield conllu.sentence_text(conllu.sentence_lines(filled, others, 12))


def _frame(lemma: str, sense: str) -> str:
    """The frame alone, if reading would put the same sense together again."""
    frame = sense.removeprefix(f"{lemma}.")
    return sense if "." in frame else frame
