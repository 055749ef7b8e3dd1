"""Trees and roles as CoNLL text, in any layout."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.conll import plus
from clausewise.corpus.formats.conll.misc_roles import MISC_ATTRIBUTES, misc_with_roles
from clausewise.corpus.formats.layout import EMPTY_LINE, SENSE_COLUMN, STAND_IN, Layout
from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.corpus.treebank import NO_HEAD, Treebank

_BATCH_SENTENCES = 2000


def format_conll(corpus: RoleCorpus, layout: Layout, is_first: bool = True) -> Iterator[str]:
    """The text of each sentence, with its closing blank line."""
    names = corpus.trees.plus_names
    if layout == Layout.CONLLU and len(corpus.predicates):
        layout = Layout.UP_ENGLISH
    if layout == Layout.PLUS or (names and layout in SENSE_COLUMN):
        layout, names = Layout.PLUS, tuple(dict.fromkeys((*names, plus.SENSE, plus.HEADS)))
    if names and is_first:
        yield " ".join([plus.COLUMNS_COMMENT, *plus.STANDARD_COLUMNS, *names]) + "\n"
    for start in range(0, len(corpus), _BATCH_SENTENCES):
        batch = corpus.select(np.arange(start, min(start + _BATCH_SENTENCES, len(corpus))))
        trees = _with_misc_roles(batch, layout) if layout in MISC_ATTRIBUTES else batch.trees
        all_rows = _tree_rows(trees, layout)
        for index, (first, stop) in enumerate(pairwise(trees.offsets.tolist())):
            rows, other_lines = all_rows[first:stop], trees.other_lines[index]
            if layout in SENSE_COLUMN:
                rows = _with_role_columns(rows, batch.frames(index), layout)
            elif names:
                cells = trees.plus_cells
                extra = ["_"] * len(rows) if cells is None else cells.strings(first, stop)
                if layout == Layout.PLUS:
                    extra = plus.with_roles(names, extra, batch.frames(index))
                rows = list(map("\t".join, zip(rows, extra, strict=True)))
            if layout == Layout.CONLL2009:
                lines = rows or [EMPTY_LINE]
            else:
                width = 10 + len(names) + (layout == Layout.UP_ENGLISH)
                lines = _with_other_lines(rows, other_lines) if rows else _empty(other_lines, width)
            if layout in SENSE_COLUMN and lines[0].startswith(plus.COLUMNS_COMMENT):
                del lines[0]  # it named ten columns
            yield "\n".join(lines) + "\n\n"


def _empty(comments: list[str], width: int) -> list[str]:
    """A sentence with no words. Its text must be that of its stand-in."""
    kept = ["# text = _" if line == "# text =" else line for line in comments]
    return [*kept, EMPTY_LINE, STAND_IN + "\t_" * (width - 10)]


def _with_misc_roles(corpus: RoleCorpus, layout: Layout) -> Treebank:
    cells = (
        cell
        for index, sentence in enumerate(corpus.trees)
        for cell in misc_with_roles(sentence, corpus.frames(index), layout)
    )
    return replace(corpus.trees, misc=Column.from_strings(cells))


def _tree_rows(trees: Treebank, layout: Layout) -> list[str]:
    numbers = np.arange(len(trees.head)) - trees.offsets[trees.sentence_of] + 1
    heads = ["_" if head == NO_HEAD else str(head + 1) for head in trees.head.tolist()]
    form, lemma, upos, feats, deprel = (
        column.strings()
        for column in (trees.form, trees.lemma, trees.upos, trees.feats, trees.deprel)
    )
    if layout != Layout.CONLL2009:
        columns = [form, lemma, upos, trees.xpos.strings(), feats, heads, deprel]
        if layout != Layout.UP_FLAGGED:
            columns += [trees.deps.strings(), trees.misc.strings()]
    elif trees.conll2009_cells is not None:
        columns = [trees.conll2009_cells.strings()]
    else:
        columns = [form, lemma, lemma, upos, upos, feats, feats, heads, heads, deprel, deprel]
    return list(map("\t".join, zip(map(str, numbers.tolist()), *columns, strict=True)))


def _with_role_columns(rows: list[str], frames: list[Frame], layout: Layout) -> list[str]:
    flags, senses = ["_"] * len(rows), ["_"] * len(rows)
    columns = [senses] if layout == Layout.UP_ENGLISH else [flags, senses]
    for frame in frames:
        flags[frame.predicate], senses[frame.predicate] = "Y", frame.sense
        roles = ["_"] * len(rows)
        if layout == Layout.UP_ENGLISH:
            roles[frame.predicate] = "V"
        for word, role in frame.arguments:
            roles[word] = role
        columns.append(roles)
    return list(map("\t".join, zip(rows, *columns, strict=True)))


def _with_other_lines(rows: list[str], other_lines: list[str]) -> list[str]:
    comments = [line for line in other_lines if line.startswith("#")]
    if len(comments) == len(other_lines):
        return comments + rows
    width = rows[0].count("\t") + 1
    before_word = defaultdict(list)
    for line in other_lines:
        if not line.startswith("#"):
            identifier, *cells = line.split("\t")
            first, is_range, _ = identifier.partition("-")
            place = int(first) - 1 if is_range else int(float(identifier))
            before_word[place].append("\t".join([identifier, *cells, *"_" * width][:width]))
    lines = comments
    for place, row in enumerate(rows):
        lines += [*before_word[place], row]
    return lines + before_word[len(rows)]
