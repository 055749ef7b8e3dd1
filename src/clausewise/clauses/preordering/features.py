"""What the order model reads of each piece: its spelling, and any Universal Dependencies analysis.

No feature names a word or a tag of one language. On unparsed text the tree's atoms are constant.
"""

import numpy as np

from clausewise.clauses.preordering.pieces import Pieces
from clausewise.corpus.column import Column
from clausewise.learning.hashing import conjoin
from clausewise.runtime.kernels import lean_kernel

# `part` tells a word's main piece from its other stems and its endings. `opens` and `closes` are
# the relations of the largest phrases that begin and end at the piece.
TEMPLATES = [
    "piece",
    "part suffix",
    "part last_letters",
    "part prefix",
    "shape from_start",
    "to_end",
    "part upos",
    "part relation",
    "part feats",
    "part upos grammar",
    "part lemma",
    "relation to_head",
    "relation head_upos head_relation",
    "head_piece",
    "upos size",
    "opens",
    "closes",
]
GRAMMAR = ("Case=", "VerbForm=", "PronType=", "Polarity=")


def feature_hashes(pieces: Pieces, templates: list[str]) -> np.ndarray:
    """[pieces, templates]: the hash of each feature."""
    trees, word, parent = pieces.trees, pieces.word, pieces.parent
    text, places = pieces.text.compacted(), np.arange(len(word))
    lowered = text.lowered()
    piece, upos, relation = lowered.hashes(), trees.upos.hashes()[word], trees.deprel.hashes()[word]
    head = np.where(parent < 0, places, parent)
    first, last = phrase_edges(parent)
    lengths = np.diff(pieces.offsets)
    atoms = {
        "piece": piece,
        "part": np.sign(places - pieces.main[word]),
        "suffix": lowered.map(lambda form: form[-3:]).hashes(),
        "last_letters": lowered.map(lambda form: form[-2:]).hashes(),
        "prefix": lowered.map(lambda form: form[:4]).hashes(),
        "shape": trees.form.compacted().map(_shape).hashes()[word],
        "from_start": _rounded(places - np.repeat(pieces.offsets[:-1], lengths)),
        "to_end": _rounded(np.repeat(pieces.offsets[1:], lengths) - places),
        "upos": upos,
        "relation": relation,
        "feats": trees.feats.hashes()[word],
        "grammar": _grammar(trees.feats).hashes()[word],
        "lemma": trees.lemma.compacted().hashes()[word],
        "to_head": _rounded(head - places),
        "head_upos": upos[head],
        "head_relation": relation[head],
        "head_piece": piece[head] * (parent >= 0),
        "size": _rounded(last - first),
        "opens": relation[_largest(first, last - first)] * (first == places),
        "closes": relation[_largest(last, last - first)] * (last == places),
    }
    return conjoin(atoms, templates)


def _shape(form: str) -> str:
    return "A" if form[:1].isupper() else "a" if form[:1].isalpha() else "0" * form[:1].isdigit()


def _grammar(feats: Column) -> Column:
    return feats.map(lambda cell: "|".join(f for f in cell.split("|") if f.startswith(GRAMMAR)))


def _rounded(distances: np.ndarray) -> np.ndarray:
    """0, 1, 2 for 2 and 3, 3 for 4 to 7, and so on, with the sign."""
    return np.sign(distances) * np.frexp(np.abs(distances))[1]


def _largest(edges: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each piece, the head of the largest phrase that has it as its edge."""
    keys = np.arange(len(edges))
    np.maximum.at(keys, edges, sizes * len(edges) + np.arange(len(edges)))
    return keys % max(len(edges), 1)


def phrase_edges(parent: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last piece below each piece, itself included."""
    first, last = np.arange(len(parent)), np.arange(len(parent))
    _widen(parent, first, last)
    return first, last


@lean_kernel
def _widen(parent: np.ndarray, first: np.ndarray, last: np.ndarray) -> None:
    """Stretch the phrase of every ancestor of each piece over it."""
    for piece in range(len(parent)):
        above = parent[piece]
        while above >= 0:
            first[above], last[above] = min(first[above], piece), max(last[above], piece)
            above = parent[above]
