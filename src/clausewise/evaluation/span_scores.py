"""Scoring arguments as spans, as the CoNLL-2005 scorer does."""

from dataclasses import replace

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.spans import argument_spans
from clausewise.evaluation.role_scores import Items, same_roles, single_roles
from clausewise.evaluation.word_matching import WordMatch

CONTINUED = "C-"
VERB = "V"  # the predicate's own words, which are no argument


def span_items(gold: RoleCorpus, system: RoleCorpus, match: WordMatch, known: np.ndarray) -> Items:
    """The arguments of the gold predicates and of the system's `known` ones, placed by span.

    A piece labelled `C-A1` belongs to the last `A1` before it, or else is an `A1` itself. An
    argument is right only if all its pieces are.
    """
    system = system.select_predicates(known)
    starts, ends = argument_spans(system).T
    placed = np.stack([match.starts[starts], match.ends[ends - 1]], axis=1)
    spans = np.concatenate([argument_spans(gold), placed])
    predicates = np.append(gold.predicates, match.words[system.predicates])
    frames = np.append(gold.predicate_of, len(gold.predicates) + system.predicate_of)
    own_starts = np.append(spans[: len(gold.arguments), 0], starts)

    owners, written = single_roles(Column.concatenate([gold.roles, system.roles]))
    roles = written.map(lambda role: role.removeprefix(CONTINUED))
    order = np.lexsort((own_starts[owners], roles.ids, frames[owners]))
    order = order[~roles.matches({VERB})[order]]
    frames, spans, roles = frames[owners[order]], spans[owners[order]], roles.take(order)
    continues = written.satisfies(lambda role: role.startswith(CONTINUED))[order]
    continues &= (np.diff(frames, prepend=-1) == 0) & (np.diff(roles.ids, prepend=-1) == 0)

    size, first = len(match.sentences) + 1, np.flatnonzero(~continues)
    keys = _joined(np.unique(spans[:, 0] * size + spans[:, 1], return_inverse=True)[1], first)
    frames = frames[first]
    keys = keys * size + predicates[frames]
    return Items.of(predicates[frames], keys, roles.take(first), frames >= len(gold.predicates))[0]


def _joined(pieces: np.ndarray, first: np.ndarray) -> np.ndarray:
    """A number for each run of pieces, the same for equal runs. The runs start at `first`."""
    keys, lengths = pieces[first], np.diff(first, append=len(pieces))
    runs: dict[bytes, int] = {}
    for run in np.flatnonzero(lengths > 1):
        members = pieces[first[run] : first[run] + lengths[run]].tobytes()
        keys[run] = len(pieces) + runs.setdefault(members, len(runs))
    return keys


def with_shared_heads(
    gold: RoleCorpus, system: RoleCorpus, match: WordMatch
) -> tuple[RoleCorpus, RoleCorpus]:
    """Both corpora, where a span that came with no head takes one of the other's within it."""
    if gold.guessed_heads:
        gold = _headed(gold, system, match.words)
    if system.guessed_heads:
        partners = np.full(len(match.sentences), len(match.words))
        partners[match.words] = np.arange(len(match.words))
        system = _headed(system, gold, partners)
    return gold, system


def _headed(corpus: RoleCorpus, other: RoleCorpus, words: np.ndarray) -> RoleCorpus:
    """`words` gives the corpus's word for each of the other's, or a higher number than any."""
    size = int(words.max(initial=len(corpus.trees.head))) + 1
    links = words[other.predicates[other.predicate_of]] * size + words[other.arguments]
    order = np.argsort(links, kind="stable")
    ranges = corpus.predicates[corpus.predicate_of, None] * size + argument_spans(corpus)
    first, stop = np.searchsorted(links[order], ranges).T
    offsets = offsets_of(stop - first)
    spans = row_of(offsets)
    within = order[first[spans] + np.arange(len(spans)) - offsets[spans]]
    # Of several heads in one span, one with its role is taken first.
    differs = ~same_roles(corpus.roles.take(spans), other.roles.take(within))
    chosen = within[np.lexsort((differs, spans))][offsets[:-1][stop > first]]
    heads = corpus.arguments.copy()
    heads[stop > first] = links[chosen] % size
    return replace(corpus, arguments=np.where(corpus.headless, heads, corpus.arguments))
