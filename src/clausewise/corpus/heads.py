"""The heads of spans."""

from dataclasses import replace

import numpy as np

from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.treebank import NO_HEAD, Treebank


def on_span_heads(corpus: RoleCorpus, trees: Treebank) -> RoleCorpus:
    """The corpus with each role that has only a span moved to that span's head in `trees`.

    A parser may split a span into several subtrees. The head is then the root of the largest that
    is not punctuation, and of equals the one that depends on the predicate, or else the last.
    """
    if corpus.spans is None or not (wanted := corpus.headless).any():
        return corpus
    chosen = np.flatnonzero(wanted & (trees.head[corpus.arguments] != NO_HEAD))
    starts, ends = corpus.spans[chosen].T
    offsets = offsets_of(ends - starts)
    span, places = row_of(offsets), np.arange(offsets[-1])
    words = places + (starts - offsets[:-1])[span]
    parents = trees.parent[words]
    is_inside = (starts[span] <= parents) & (parents < ends[span])
    roots = np.where(is_inside, places + parents - words, places)
    for _ in range(int((ends - starts).max(initial=0)).bit_length()):
        roots = roots[roots]
    is_word = trees.form.satisfies(lambda form: any(map(str.isalnum, form)))[words]
    sizes = np.bincount(roots, is_word, len(roots))
    is_dependent = parents == corpus.predicates[corpus.predicate_of[chosen]][span]
    order = np.lexsort((is_dependent, sizes, ~is_inside, span))
    arguments = corpus.arguments.copy()
    arguments[chosen] = words[order[offsets[1:] - 1]]
    return replace(corpus, arguments=arguments)
