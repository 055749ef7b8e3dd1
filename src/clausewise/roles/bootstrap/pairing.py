"""Aligned predicates and arguments of a bitext (sections 3.1 and 3.2)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clausewise.corpus.bitext import Bitext
from clausewise.corpus.column import Column
from clausewise.corpus.ragged import row_of, select_rows
from clausewise.errors import ClausewiseError
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.words import NO_WORD, Words
from clausewise.runtime.kernels import kernel

# Prepositions, subordinators and auxiliaries: in Universal Dependencies, then in CoNLL-2009's
# English, German, Spanish, Czech and Chinese.
FUNCTION_TAGS = frozenset(
    {"ADP", "SCONJ", "AUX"}
    | {"IN", "TO", "MD"}
    | {"APPR", "APPRART", "APPO", "KOUS", "VAFIN", "VAINF", "VMFIN", "VMINF"}
    | {"s", "R", "P", "LC"}
)
# An auxiliary that has no tag of its own is known by the verb that depends on it.
VERB_CHAIN_RELATIONS = frozenset({"VC"})


@dataclass(frozen=True, eq=False)
class ParallelWords:
    """Both sides of a bitext, and its links as corpus-wide word indices."""

    source: Words
    target: Words
    source_ends: np.ndarray
    target_ends: np.ndarray

    @classmethod
    def of(cls, bitext: Bitext) -> "ParallelWords":
        return cls(Words(bitext.source), Words(bitext.target), *bitext.linked_positions())

    def flipped(self) -> "ParallelWords":
        return ParallelWords(self.target, self.source, self.target_ends, self.source_ends)

    def select(self, sentences: np.ndarray) -> "ParallelWords":
        """The given sentence pairs, which are in ascending order."""
        source, source_ends = _select(self.source, sentences, self.source_ends)
        target, target_ends = _select(self.target, sentences, self.target_ends)
        return ParallelWords(source, target, source_ends, target_ends)

    @cached_property
    def _argument_links(self) -> tuple[np.ndarray, np.ndarray]:
        """The links as sorted `source * target.count + target`, and the detours of each."""
        source = np.stack([self.source_ends, _function_heads(self.source)[self.source_ends]])
        target = np.stack([self.target_ends, _function_heads(self.target)[self.target_ends]])
        ways = [(0, 0), (0, 1), (1, 0), (1, 1)]
        usable = [(source[s] >= 0) & (target[t] >= 0) for s, t in ways]
        cells = [
            source[s, kept] * self.target.count + target[t, kept]
            for (s, t), kept in zip(ways, usable, strict=True)
        ]
        detours = np.repeat([s + t for s, t in ways], [len(part) for part in cells])
        keys, first = np.unique(np.concatenate(cells), return_index=True)
        return keys, detours[first]

    def detours(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """How many function words the link between two words passes; -1 if there is no link."""
        keys, detours = self._argument_links
        wanted = source * self.target.count + target
        at = np.searchsorted(keys, wanted)
        return np.where(np.append(keys, -1)[at] == wanted, np.append(detours, -1)[at], -1)


def _select(words: Words, sentences: np.ndarray, ends: np.ndarray) -> tuple[Words, np.ndarray]:
    """The sentences' words, and the new places of the link ends that lie among them."""
    _, kept = select_rows(words.trees.offsets, sentences)
    places = np.full(words.count, NO_WORD)
    places[kept] = np.arange(len(kept))
    moved = places[ends]
    return Words(words.trees.select(sentences)), moved[moved != NO_WORD]


def _function_heads(words: Words) -> np.ndarray:
    """Each word's parent if that is a preposition or an auxiliary, else -1."""
    parent = words.tree.parent
    is_function = np.append(words.trees.upos.matches(FUNCTION_TAGS), False)
    is_function[parent[words.has_relation(VERB_CHAIN_RELATIONS)]] = True
    return np.where(is_function[parent], parent, -1)


@dataclass(frozen=True, eq=False)
class FramePairs:
    """Aligned frames: frame i of `source` goes with frame i of `target`.

    So does the argument in row `source_rows[k]` with that in `target_rows[k]`, in frame order.
    """

    source: Frames
    target: Frames
    source_rows: np.ndarray
    target_rows: np.ndarray

    @cached_property
    def frame_of(self) -> np.ndarray:
        """The frame of each pair of arguments."""
        return self.target.frame_of[self.target_rows]

    def flipped(self) -> "FramePairs":
        return FramePairs(self.target, self.source, self.target_rows, self.source_rows)

    @cached_property
    def source_lemmas(self) -> Column:
        """The lemma of each pair's source predicate."""
        return self.source.words.lemmas.take(self.source.predicates[self.frame_of])

    def checked(self) -> "FramePairs":
        """The same pairs, unless there are none to learn from."""
        if not len(self.target_rows):
            raise ClausewiseError(
                "the bitext has no aligned predicates with aligned arguments; check that its source"
                " side comes first, and that it is parsed in the same scheme as the role corpora"
            )
        return self


def pair_predicates(
    parallel: ParallelWords, source: np.ndarray, target: np.ndarray, limit: int, strict: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Up to `limit` one-to-one pairs of linked predicates, in the order of the bitext.

    If `strict`, they come only from sentences whose predicates are all aligned, as in the paper.
    Otherwise those sentences come first, then those with the smallest share left unaligned.
    """
    left, right, unaligned = link_predicates(parallel, source, target)
    order = np.argsort(unaligned, kind="stable")
    chosen = np.sort((order[unaligned[order] == 0] if strict else order)[:limit])
    return left[chosen], right[chosen]


def link_predicates(
    parallel: ParallelWords, source: np.ndarray, target: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """All one-to-one pairs, and the share of predicates left unaligned in each one's sentences."""
    linked = np.isin(parallel.source_ends, source) & np.isin(parallel.target_ends, target)
    left, right = parallel.source_ends[linked], parallel.target_ends[linked]
    kept = _one_to_one(left, right, np.arange(len(left)))
    left, right = left[kept], right[kept]
    sentence = parallel.source.trees.sentence_of[left]
    found = _by_sentence(parallel.source, source) + _by_sentence(parallel.target, target)
    return left, right, 1 - 2 * _by_sentence(parallel.source, left)[sentence] / found[sentence]


def pair_arguments(parallel: ParallelWords, source: Frames, target: Frames) -> FramePairs:
    """Pair the arguments of frames that are aligned in order; direct links win."""
    offsets, source_rows = select_rows(source.offsets, target.frame_of)
    target_rows = row_of(offsets)
    detours = parallel.detours(source.arguments[source_rows], target.arguments[target_rows])
    linked = detours >= 0
    source_rows, target_rows = source_rows[linked], target_rows[linked]
    kept = _one_to_one(source_rows, target_rows, np.argsort(detours[linked], kind="stable"))
    return FramePairs(source, target, source_rows[kept], target_rows[kept])


def _by_sentence(words: Words, chosen: np.ndarray) -> np.ndarray:
    return np.bincount(words.trees.sentence_of[chosen], minlength=len(words.trees))


def _one_to_one(left: np.ndarray, right: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Which pairs survive when each, in `order`, claims both its ends."""
    kept = np.zeros(len(left), bool)
    taken = np.zeros((max(left.max(initial=0), right.max(initial=0)) + 1, 2), bool)
    _claim(left, right, order, taken, kept)
    return kept


@kernel
def _claim(
    left: np.ndarray, right: np.ndarray, order: np.ndarray, taken: np.ndarray, kept: np.ndarray
) -> None:
    """Greedy matching: keep each pair in turn if neither of its ends is taken, and take both."""
    for pair in order:
        if not taken[left[pair], 0] and not taken[right[pair], 1]:
            kept[pair] = taken[left[pair], 0] = taken[right[pair], 1] = True
