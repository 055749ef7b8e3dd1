"""Arguments as spans of words."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.treebank import NO_HEAD, Treebank
from clausewise.runtime.kernels import kernel

# A copula hangs below its predicate nominal, whose dependents of these kinds are the clause's.
COPULA_RELATIONS = frozenset({"cop", "aux"})
CLAUSE_RELATIONS = frozenset(
    {"nsubj", "csubj", "expl", "aux", "cop", "mark", "cc", "advcl", "parataxis", "discourse"}
)
# In spaCy's English and German trees, a preposition or an auxiliary heads its phrase. These are
# the relations of the content word below it, and the tags that such a head has.
BELOW_FUNCTION_WORD = frozenset({"pobj", "pcomp", "nk", "oc", "pd", "attr", "acomp"})
FUNCTION_TAGS = frozenset({"ADP", "SCONJ", "AUX"})
EDGE_PUNCTUATION = frozenset(",.;:!?-–—，。、；：！？")


class _SpanWords(NamedTuple):
    """What decides whether a word joins a span."""

    parent: np.ndarray
    of_clause: np.ndarray  # it has one of CLAUSE_RELATIONS
    is_copula: np.ndarray
    is_punctuation: np.ndarray
    below_function_word: np.ndarray


class _SpanFrames(NamedTuple):
    """Each frame's predicate, its arguments' offsets, and its sentence's first word and end."""

    predicates: np.ndarray
    offsets: np.ndarray
    openings: np.ndarray
    closings: np.ndarray


def argument_spans(corpus: RoleCorpus) -> np.ndarray:
    """Each argument's first word and the word after its last, as corpus-wide int64[arguments, 2].

    Unless the corpus states it, a span is the unbroken run of its head's descendants, without the
    branch that leads to the predicate, its other arguments, and punctuation at the edges. Where
    a preposition or an auxiliary heads the argument's phrase, its descendants are taken.
    """
    if corpus.spans is not None:
        return corpus.spans
    trees = corpus.trees
    relations = trees.deprel.map(lambda relation: relation.partition(":")[0])
    words = _SpanWords(
        np.array(trees.parent, np.int64),
        of_clause=relations.matches(CLAUSE_RELATIONS),
        is_copula=relations.matches(COPULA_RELATIONS),
        is_punctuation=trees.form.matches(EDGE_PUNCTUATION),
        below_function_word=relations.matches(BELOW_FUNCTION_WORD)
        & np.append(trees.upos.matches(FUNCTION_TAGS), False)[trees.parent],
    )
    sentence = trees.sentence_of[corpus.predicates]
    bounds = trees.offsets[sentence], trees.offsets[sentence + 1]
    frames = _SpanFrames(corpus.predicates.copy(), corpus.argument_offsets.copy(), *bounds)
    spans = np.stack([corpus.arguments, corpus.arguments + 1], axis=1)
    _widen(words, frames, np.full(len(trees.head), -1), spans)
    return spans


@kernel
def _widen(words: _SpanWords, frames: _SpanFrames, taken: np.ndarray, spans: np.ndarray) -> None:
    """Grow each one-word span by its next word, while that word's ancestors lead into the span.

    `taken[word] == frame` marks the words that stop a span.
    """
    parent = words.parent
    for frame, predicate in enumerate(frames.predicates):
        first, last = frames.offsets[frame], frames.offsets[frame + 1]
        opening, closing = frames.openings[frame], frames.closings[frame]
        word = predicate
        while word >= 0:
            taken[word], word = frame, parent[word]
        for argument in range(first, last):
            taken[spans[argument, 0]] = frame
        for argument in range(first, last):
            head = spans[argument, 0]
            heads_clause = words.is_copula[predicate] and parent[predicate] == head
            top = head
            while words.below_function_word[top] and taken[parent[top]] != frame:
                taken[top], top = -1, parent[top]
                taken[top] = frame
            for side in range(2):
                step, edge = 2 * side - 1, head
                while opening <= edge + step < closing:
                    word = edge + step
                    while word >= 0 and taken[word] != frame:
                        if heads_clause and parent[word] == head and words.of_clause[word]:
                            break
                        word = top if min(head, edge) <= word <= max(head, edge) else parent[word]
                    if word != top:
                        break
                    edge += step
                while edge != head and words.is_punctuation[edge]:
                    edge -= step
                spans[argument, side] = edge + side


def on_span_heads(corpus: RoleCorpus, trees: Treebank) -> RoleCorpus:
    """The corpus with each role that has only a span moved to that span's head in `trees`.

    A parser may split a span into several subtrees. The head is then the root of the largest that
    is not punctuation, and of equals the one that depends on the predicate, or else the last.
    """
    if corpus.spans is None or not (wanted := corpus.headless).any():
        return corpus
    has_tree = trees.head[corpus.arguments] != NO_HEAD
    chosen = np.flatnonzero(wanted & has_tree)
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
    return replace(corpus, arguments=arguments, bare_spans=wanted & ~has_tree)
