"""Corpora moved from one layout to another, and what the other cannot hold."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.formats.brackets.reading import DOCUMENT, PART
from clausewise.corpus.formats.brackets.shape import FURTHER_2012
from clausewise.corpus.formats.brackets.writing import with_flat_spans
from clausewise.corpus.formats.conll import conll2009, latvian
from clausewise.corpus.formats.conll.column_roles import is_writable
from clausewise.corpus.formats.conll.misc_roles import without_misc_roles
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.ragged import offsets_of
from clausewise.corpus.roles import SPAN_LAYOUTS, Layout, RoleCorpus
from clausewise.corpus.spans import argument_spans
from clausewise.corpus.treebank import NO_HEAD, Treebank

_ROLE_COLUMNS = {Layout.UP_ENGLISH, Layout.UP_FLAGGED, Layout.CONLL2009, Layout.LATVIAN}
_WITH_PREDICATE_SPANS = {*SPAN_LAYOUTS, Layout.MISC, Layout.JSONL}
_WITH_SPANS = {*_WITH_PREDICATE_SPANS, Layout.PLUS}
_ONLY_WORD_ROWS = {*SPAN_LAYOUTS, Layout.CONLL2009}
_GUESSED = ", so each role is on its first word unless --parser or --lang finds the head"
_TREELESS = "roles without a span, so each gets its one word unless --parser or --lang finds more"


def joined(parts: Sequence[RoleCorpus]) -> RoleCorpus:
    """One corpus of several. If their layouts differ, it has one that holds them all."""
    layouts = {part.layout for part in parts}
    has_spans = any(part.spans is not None for part in parts)
    if has_spans:
        parts = [replace(part, spans=argument_spans(part)) for part in parts]
    if len(layouts - {Layout.CONLLU}) > 1 or (len(layouts) > 1 and layouts & _ONLY_WORD_ROWS):
        layout = Layout.MISC if has_spans else Layout.UP_ENGLISH
        parts = [replace(without_misc_roles(part), layout=layout) for part in parts]
    corpus = RoleCorpus.concatenate(parts)
    if len(parts) > 1 and layouts == {Layout.LATVIAN}:  # It is published as a file for each verb.
        corpus = latvian.merged(corpus, faults := Faults("the joined files"))
        faults.tell_omissions()
    return corpus


def converted(corpus: RoleCorpus, layout: Layout, lost: Counter[str]) -> RoleCorpus:
    """The corpus in a layout that was asked for. What its trees lose there is counted."""
    if corpus.layout != layout:
        corpus = without_misc_roles(corpus)
    trees = corpus.trees
    if layout == Layout.CONLL2009:
        trees = conll2009.with_gold_columns(trees)
    elif trees.conll2009_cells:
        lost["CoNLL-2009's other analysis of a word"] += conll2009.unused(trees)
    if layout != Layout.PLUS:
        held = [
            name for name in trees.plus_names if layout == Layout.CONLL2012 and name in FURTHER_2012
        ]
        for name in (name for name in trees.plus_names if name not in held):
            lost[f"{name} cells"] += _filled(trees.further_column(name))
        trees = trees.with_further_columns({name: trees.further_column(name) for name in held})
    if corpus.layout == Layout.JSONL != layout and corpus.confidence is not None:
        lost["confidences"] += len(corpus.arguments)
    if layout == Layout.PROPS:
        lost["words, with their tags, trees and senses"] += len(trees.head)
    elif layout in _ONLY_WORD_ROWS:
        _count_tree_losses(trees, layout, lost)
    senses = corpus.senses
    if layout in (Layout.UP_ENGLISH, Layout.CONLL2009):  # where only a sense marks a predicate
        for names in (trees.lemma, trees.form, Column.constant("?", len(trees.head))):
            blank = np.flatnonzero(~senses.satisfies(is_writable))
            senses = senses.changed(blank, names.take(corpus.predicates[blank]))
    if layout in {*SPAN_LAYOUTS, Layout.JSONL} and corpus.spans is None:
        lost[_TREELESS] += int((trees.head[corpus.arguments] == NO_HEAD).sum())
    if layout not in _WITH_SPANS:
        _count_span_losses(corpus, lost)
        corpus = replace(corpus, spans=None, bare_spans=None)
    elif layout == Layout.PLUS and corpus.guessed_heads:
        lost[f"spans without heads{_GUESSED}"] += int(corpus.headless.sum())
    return replace(corpus, trees=trees, senses=senses, layout=layout)


def fitted(corpus: RoleCorpus, lost: Counter[str]) -> RoleCorpus:
    """The corpus without the roles that its own layout cannot hold, which are counted."""
    layout = corpus.layout
    if layout not in _WITH_SPANS and corpus.confidence is None:  # A model's are not the user's.
        _count_span_losses(corpus, lost)
    if layout not in _WITH_PREDICATE_SPANS and corpus.predicate_spans is not None:
        extra = np.diff(corpus.predicate_spans) > 1
        lost["the other words of multi-word predicates"] += int(extra.sum())
    if layout in _ONLY_WORD_ROWS and (empty := corpus.trees.lengths == 0).any():
        lost["empty sentences"] += int(empty.sum())
        corpus = corpus.select(~empty)
    if layout not in _ROLE_COLUMNS | SPAN_LAYOUTS:
        return corpus
    kept = np.zeros(len(corpus.arguments), np.bool_)
    cells = corpus.predicate_of * len(corpus.trees.head) + corpus.arguments
    kept[np.unique(cells, return_index=True)[1]] = True
    lost["roles on a word that has another under the same predicate"] += int((~kept).sum())
    if layout in SPAN_LAYOUTS:
        unfit = kept & (corpus.arguments == corpus.predicates[corpus.predicate_of])
        lost["roles on their own predicate"] += int(unfit.sum())
    else:
        unfit = kept & ~corpus.roles.satisfies(lambda role: role != "V" and is_writable(role))
        lost["roles whose name is `V` or a dash, or has a tab"] += int(unfit.sum())
    corpus = corpus.select_arguments(kept & ~unfit)
    return with_flat_spans(corpus, lost) if layout in SPAN_LAYOUTS else corpus


def _count_span_losses(corpus: RoleCorpus, lost: Counter[str]) -> None:
    if corpus.spans is not None:
        what = f"spans{_GUESSED}" if corpus.guessed_heads else "spans"
        lost[what] += int((np.diff(corpus.spans) > 1).sum())


def _count_tree_losses(trees: Treebank, layout: Layout, lost: Counter[str]) -> None:
    lines = trees.other_lines.words
    is_comment = lines.satisfies(lambda line: line.startswith("#"))
    lost["multiword tokens and empty nodes"] += int((~is_comment).sum())
    if layout in SPAN_LAYOUTS:
        is_comment &= ~lines.satisfies(lambda line: line.startswith((DOCUMENT, PART)))
    lost["comments"] += int(is_comment.sum())
    both = trees.upos.recode(trees.xpos.vocabulary) != trees.xpos.ids
    both &= ~trees.upos.matches({"_"}) & ~trees.xpos.matches({"_"})
    lost[f"{'UPOS' if layout in SPAN_LAYOUTS else 'XPOS'} cells"] += int(both.sum())
    for name in ("deps", "misc", *["feats"] * (layout in SPAN_LAYOUTS)):
        lost[f"{name.upper()} cells"] += _filled(getattr(trees, name))
    if layout in SPAN_LAYOUTS:
        parsed = np.diff(offsets_of(trees.head != NO_HEAD)[trees.offsets]) > 0
        lost["trees with their lemmas"] += int(parsed.sum())


def _filled(cells: Column) -> int:
    return int((~cells.matches({"_"})).sum())
