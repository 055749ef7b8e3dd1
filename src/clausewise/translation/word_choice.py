"""Which of a word's usual translations its context calls for.

A phrase table sees no further than a phrase. This logistic model also reads the words around it,
its head and its dependents, so a preposition can depend on its verb, and a verb on its particle.
The decoder gets, as a hint, how much the context raises each translation's log odds.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from clausewise.clauses.preordering.model import blocks
from clausewise.clauses.preordering.pieces import Pieces, order_within
from clausewise.corpus.bitext import AlignedText
from clausewise.corpus.column import Column
from clausewise.corpus.ragged import offsets_of, row_of, select_rows
from clausewise.corpus.treebank import specimen
from clausewise.learning.hashing import conjoin
from clausewise.learning.logistic import train_log_odds
from clausewise.patterns import are_offsets, is_power_of_two
from clausewise.phrases.inputs import Hint
from clausewise.store import Bundle

FEATURE = "word_choice"
MIN_COUNT, MIN_SHARE = 4, 0.03  # of a translation, for it to be a candidate
MIN_HINT = 0.25
MAX_WORDS = 5_000_000
LEARNING_RATE = 0.06

# `pair` is a piece with a candidate, and `target` the candidate alone, which many pieces share.
# Neighbours are those in the new order. The others are the word's relatives in the tree.
TEMPLATES = [
    "prior",
    "pair",
    "pair before",
    "pair after",
    "pair second_before",
    "pair second_after",
    "pair tag_before tag_after",
    "pair relation feats",
    "pair head",
    "pair grandparent",
    "pair head_feats",
    "pair object",
    "pair particle",
    "pair subject",
    "pair marker",
    "target before",
    "target after",
    "target tag relation feats",
    "target tag head",
    "target tag tag_before tag_after",
    "target tag subject auxiliary",
    "target tag marker determiner",
]
DEPENDENTS = {
    "object": {"obj", "xcomp", "ccomp"},
    "particle": {"compound", "expl"},
    "subject": {"nsubj"},
    "marker": {"case", "mark"},
    "auxiliary": {"aux", "cop"},
    "determiner": {"det"},
}


@dataclass(frozen=True, eq=False)
class WordChoice:
    """The candidates of each common piece, and the weights of their contexts."""

    sources: list[str]
    offsets: np.ndarray  # source s has the candidates offsets[s] to offsets[s + 1]
    targets: list[str]
    priors: np.ndarray  # each candidate's log odds in any context
    templates: list[str]
    weights: np.ndarray

    def hints(self, pieces: Pieces, order: np.ndarray) -> list[list[Hint]]:
        """Each sentence's hints, at the places of its pieces in a corpus-wide order."""
        places, candidates, slots = self._examples(pieces, order)
        values = self.weights[slots].sum(axis=1, dtype=np.float32) - self.priors[candidates]
        kept = np.abs(values) >= MIN_HINT
        rows = row_of(pieces.offsets)[places[kept]]
        columns = rows, places[kept] - pieces.offsets[rows], candidates[kept], values[kept]
        found: list[list[Hint]] = [[] for _ in range(len(pieces))]
        for row, place, candidate, value in zip(*(c.tolist() for c in columns), strict=True):
            found[row].append(Hint(place, self.targets[candidate], value, FEATURE))
        return found

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {source: number for number, source in enumerate(self.sources)}

    @cached_property
    def _target_hashes(self) -> np.ndarray:
        return Column.from_strings(self.targets).hashes()

    def _examples(self, pieces: Pieces, order: np.ndarray) -> tuple[np.ndarray, ...]:
        """For each candidate of each piece: the piece's place, the candidate, and its slots."""
        text = pieces.text.compacted().lowered()
        numbers = np.array([self._numbers.get(word, -1) for word in text.vocabulary], np.int64)
        sources = numbers[text.ids[order]]
        known = np.flatnonzero(sources >= 0)
        starts, candidates = select_rows(self.offsets, sources[known])
        places = known[row_of(starts)]
        atoms = {name: values[places] for name, values in _contexts(pieces, text, order).items()}
        atoms |= {
            "pair": candidates,
            "target": self._target_hashes[candidates],
            "prior": np.rint(4 * self.priors[candidates]).astype(np.int64),
        }
        slots = conjoin(atoms, self.templates) & np.uint64(len(self.weights) - 1)
        return places, candidates, slots.view(np.int64)

    def to_bundle(self) -> Bundle:
        arrays = {name: getattr(self, name) for name in ("offsets", "priors", "weights")}
        strings = {name: getattr(self, name) for name in ("sources", "targets", "templates")}
        return Bundle({}, arrays, strings)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        sources, targets = bundle.strings["sources"], bundle.strings["targets"]
        offsets = bundle.array("offsets", np.int64, [len(sources) + 1])
        bundle.require(are_offsets(offsets, len(targets)), "offsets")
        weights = bundle.array("weights", np.float16, [None])
        bundle.require(is_power_of_two(len(weights)), "weights")
        priors = bundle.array("priors", np.float32, [len(targets)])
        model = cls(sources, offsets, targets, priors, bundle.strings["templates"], weights)
        with bundle.trying("templates"):
            model.hints(Pieces.unsplit(specimen()), np.arange(2))
        return model


def train_word_choice(
    pieces: Pieces, order: np.ndarray, text: AlignedText, seed: int
) -> WordChoice:
    """The model of some pieces, which are the source of a lower-case `text` when in `order`."""
    words, other = text.source.words, text.target.words
    width = np.int64(len(other.vocabulary))
    outputs = _outputs(text)
    keys, counts = np.unique(
        words.ids[outputs // width] * width + outputs % width, return_counts=True
    )
    totals = np.bincount(words.ids)[keys // width]
    kept = (counts >= MIN_COUNT) & (counts >= MIN_SHARE * totals)
    (sources, targets), counts, totals = np.divmod(keys[kept], width), counts[kept], totals[kept]
    distinct, sizes = np.unique(sources, return_counts=True)
    size = 1 << int(np.clip((4 * len(words)).bit_length(), 12, 23))
    model = WordChoice(
        Column(distinct, words.vocabulary).strings(),
        offsets_of(sizes),
        Column(targets, other.vocabulary).strings(),
        np.log((counts + 0.5) / (totals - counts + 0.5)).astype(np.float32),
        TEMPLATES,
        np.zeros(size, np.float16),
    )
    random = np.random.default_rng(seed)
    shuffled = random.permutation(len(pieces))[: MAX_WORDS * len(pieces) // max(len(words), 1)]

    def examples(block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows = shuffled[block]
        chosen = select_rows(pieces.offsets, rows)[1]
        own = order_within(order, pieces.offsets, rows)
        places, candidates, slots = model._examples(pieces.select(rows), own)
        wanted = chosen[places] * width + targets[candidates]
        found = outputs[np.minimum(np.searchsorted(outputs, wanted), len(outputs) - 1)]
        return slots, found == wanted

    batches = list(blocks(len(shuffled)))
    weights = train_log_odds(map(examples, batches), len(batches), size, LEARNING_RATE)
    return replace(model, weights=weights.astype(np.float16))


def _outputs(text: AlignedText) -> np.ndarray:
    """Sorted keys of a place in the source and a target word that it gives.

    A word gives those that it is linked to, and an unlinked word just before one of them.
    """
    source, target = text.linked_positions()
    is_free = np.ones(len(text.target.words), np.bool_)
    is_free[target] = False
    inserts = (text.links.target > 0) & is_free[target - 1]
    places = np.concatenate([source, source[inserts]]).astype(np.int64)
    words = text.target.words.ids[np.concatenate([target, target[inserts] - 1])]
    return np.unique(places * len(text.target.words.vocabulary) + words)


def _contexts(pieces: Pieces, text: Column, order: np.ndarray) -> dict[str, np.ndarray]:
    """The atoms of each piece, in the order given. 0 stands for none."""
    trees, sentence = pieces.trees, row_of(pieces.offsets)
    forms, word = text.hashes(), pieces.word[order]
    tags = pieces.tags().hashes()[order]

    def neighbour(values: np.ndarray, step: int) -> np.ndarray:
        places = np.arange(len(values)) + step
        inside = np.clip(places, 0, max(len(values) - 1, 0))
        return values[inside] * ((inside == places) & (sentence[inside] == sentence))

    stems, feats = np.append(forms[pieces.main], np.uint64(0)), trees.feats.hashes()
    parent = np.append(trees.parent, -1)
    atoms = {
        "before": neighbour(forms[order], -1),
        "after": neighbour(forms[order], 1),
        "second_before": neighbour(forms[order], -2),
        "second_after": neighbour(forms[order], 2),
        "tag": tags,
        "tag_before": neighbour(tags, -1),
        "tag_after": neighbour(tags, 1),
        "relation": trees.deprel.hashes()[word],
        "feats": feats[word],
        "head": stems[np.where(pieces.endings[order], word, parent[word])],
        "grandparent": stems[parent[np.where(pieces.endings[order], word, parent[word])]],
        "head_feats": np.append(feats, np.uint64(0))[parent[word]],
    }
    relations = trees.deprel.map(lambda relation: relation.partition(":")[0])
    for name, kinds in DEPENDENTS.items():
        dependents, found = np.flatnonzero(relations.matches(kinds)), np.full(len(parent), -1)
        np.maximum.at(found, parent[dependents], dependents)
        atoms[name] = stems[found[word]]
    return atoms
