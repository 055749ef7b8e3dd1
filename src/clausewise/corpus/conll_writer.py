"""Trees and roles as CoNLL text, in any layout."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.layout import EMPTY_LINE, Layout
from clausewise.corpus.misc_roles import MISC_ATTRIBUTES, misc_with_roles
from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.corpus.treebank import Treebank

_BATCH_SENTENCES = 2000


def format_conll(corpus: RoleCorpus, layout: Layout) -> Iterator[str]:
    """The text of each sentence, with its closing blank line."""
    for start in range(0, len(corpus), _BATCH_SENTENCES):
        batch = corpus.select(np.arange(start, min(start + _BATCH_SENTENCES, len(corpus))))
        trees = _with_misc_roles(batch, layout) if layout in MISC_ATTRIBUTES else batch.trees
        all_rows = _tree_rows(trees, layout)
        for index, (first, stop) in enumerate(zip(trees.offsets, trees.offsets[1:], strict=False)):
            rows = all_rows[first:stop]
            if layout != Layout.CONLLU and layout not in MISC_ATTRIBUTES:
                rows = _with_role_columns(rows, batch.frames(index), layout)
            other_lines = [] if layout == Layout.CONLL2009 else trees.other_lines[index]
            yield "\n".join(_with_other_lines(rows, other_lines)) + "\n\n"


def _with_misc_roles(corpus: RoleCorpus, layout: Layout) -> Treebank:
    cells = (
        cell
        for index, sentence in enumerate(corpus.trees)
        for cell in misc_with_roles(sentence, corpus.frames(index), layout)
    )
    return replace(corpus.trees, misc=Column.from_strings(cells))


def _tree_rows(trees: Treebank, layout: Layout) -> list[str]:
    numbers = np.arange(len(trees.head)) - trees.offsets[trees.sentence_of] + 1
    heads = list(map(str, (trees.head + 1).tolist()))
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
        return comments + (rows or [EMPTY_LINE])
    padding = "\t_" * (rows[0].count("\t") - 9) if rows else ""
    before_word = defaultdict(list)
    for line in other_lines:
        if not line.startswith("#"):
            identifier = line.partition("\t")[0]
            first, is_range, _ = identifier.partition("-")
            place = int(first) - 1 if is_range else int(float(identifier))
            before_word[place].append(line + padding)
    lines = comments
    for place, row in enumerate(rows):
        lines += [*before_word[place], row]
    return lines + before_word[len(rows)]
