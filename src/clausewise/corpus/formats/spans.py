"""Arguments as spans of words, and labelled sentences as JSON records."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

import numpy as np

from clausewise.corpus.roles import RoleCorpus
from clausewise.runtime.kernels import kernel

# A copula hangs below its predicate nominal, whose dependents of these kinds are the clause's.
COPULA_RELATIONS = frozenset({"cop", "aux"})
CLAUSE_RELATIONS = frozenset(
    {"nsubj", "csubj", "expl", "aux", "cop", "mark", "cc", "advcl", "parataxis", "discourse"}
)
EDGE_PUNCTUATION = frozenset(",.;:!?-–—，。、；：！？")


def argument_spans(corpus: RoleCorpus) -> np.ndarray:
    """int64[arguments, 2]: each argument's first word and the word after its last, corpus-wide.

    A span is the unbroken run of its head's descendants, without the branch that leads to the
    predicate, the predicate's other arguments, and punctuation at its edges.
    """
    trees = corpus.trees
    relations = trees.deprel.map(lambda relation: relation.partition(":")[0])
    sentence = trees.sentence_of[corpus.predicates]
    frames = np.stack(
        [
            corpus.predicates,
            corpus.argument_offsets[:-1],
            corpus.argument_offsets[1:],
            trees.offsets[sentence],
            trees.offsets[sentence + 1],
            relations.matches(COPULA_RELATIONS)[corpus.predicates],
        ],
        axis=1,
    )
    flags = np.stack([relations.matches(CLAUSE_RELATIONS), trees.form.matches(EDGE_PUNCTUATION)])
    spans = np.stack([corpus.arguments, corpus.arguments + 1], axis=1)
    _widen(np.array(trees.parent, np.int64), frames, flags, np.full(len(trees.head), -1), spans)
    return spans


@kernel
def _widen(
    parent: np.ndarray, frames: np.ndarray, flags: np.ndarray, taken: np.ndarray, spans: np.ndarray
) -> None:
    """Grow each one-word span. `taken[word] == frame` marks the words that stop a span."""
    of_clause, punctuation = flags[0], flags[1]
    for frame in range(len(frames)):
        predicate, first, last, opening, closing, is_copula = frames[frame]
        word = predicate
        while word >= 0:
            taken[word], word = frame, parent[word]
        for argument in range(first, last):
            taken[spans[argument, 0]] = frame
        for argument in range(first, last):
            head = spans[argument, 0]
            heads_clause = is_copula and parent[predicate] == head
            for side in range(2):
                step, edge = 2 * side - 1, head
                while opening <= edge + step < closing:
                    word = edge + step
                    while word >= 0 and taken[word] != frame:
                        if heads_clause and parent[word] == head and of_clause[word]:
                            break
                        word = head if min(head, edge) <= word <= max(head, edge) else parent[word]
                    if word != head:
                        break
                    edge += step
                while edge != head and punctuation[edge]:
                    edge -= step
                spans[argument, side] = edge + side


def sentence_records(corpus: RoleCorpus, confidence: np.ndarray | None) -> Iterator[dict[str, Any]]:
    """One JSON-ready record for each sentence. Words count from 0, and `end` is exclusive."""
    offsets = corpus.trees.offsets.tolist()
    chances = repeat(None) if confidence is None else (round(c, 4) for c in confidence.tolist())
    spans = zip(argument_spans(corpus).tolist(), chances, strict=False)
    for sentence in range(len(corpus)):
        opening = offsets[sentence]
        words = corpus.trees.form.strings(opening, offsets[sentence + 1])
        frames = []
        for frame in corpus.frames(sentence):
            arguments = [
                {
                    "head": head,
                    "role": role,
                    "start": start - opening,
                    "end": end - opening,
                    "text": " ".join(words[start - opening : end - opening]),
                    "confidence": chance,
                }
                for (head, role), ((start, end), chance) in zip(
                    frame.arguments, spans, strict=False
                )
            ]
            frames.append(
                {"predicate": frame.predicate, "sense": frame.sense, "arguments": arguments}
            )
        yield {"words": words, "frames": frames}
