"""The attributes and relatives of each word of a treebank, hashed once and then reused."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.documents.characters import visible_word
from clausewise.corpus.treebank import Treebank
from clausewise.learning.hashing import conjoin, mix
from clausewise.runtime.kernels import kernel

MARKER_RELATIONS = frozenset({"case", "mark"})
AUXILIARY_RELATIONS = frozenset({"aux", "aux:pass", "auxpass", "cop"})
VOICE_RELATIONS = frozenset(
    {"aux:pass", "auxpass", "nsubj:pass", "nsubjpass", "csubj:pass", "obl:agent", "LGS"}
    | {"expl:pass", "expl:pv", "expl:impers"}
)
PUNCTUATION_RELATIONS = frozenset({"punct", "P", "PUNC", "f", "AuxX", "AuxK", "AuxG"})
COMPLEMENT_RELATIONS = frozenset({"obj", "iobj", "ccomp", "xcomp", "cop"})
NOMINAL_RELATIONS = frozenset({"nmod", "obj", "compound"})
SUBJECT_RELATIONS = frozenset(
    {"nsubj", "nsubj:pass", "nsubj:cop", "nsubj:outer", "nsubjpass", "csubj", "csubj:pass"}
    | {"SBJ", "SB", "sb", "Sb", "suj"}
)
PARTICLE_RELATIONS = frozenset({"compound:prt", "prt", "PRT", "SVP", "svp", "expl:pv"})
OBJECT_RELATIONS = frozenset({"obj", "iobj", "dobj", "OBJ"})
# Without a subject of its own, such a clause shares that of its head, or is about its head.
SHARING_RELATIONS = frozenset({"conj", "xcomp", "advcl"})
MODIFYING_RELATIONS = frozenset({"acl", "relcl", "amod"})
VERB_TAGS = frozenset({"VERB", "AUX"})
NOUN_TAGS = frozenset({"NOUN", "PROPN", "PRON"})
CONJUNCTION_TAGS = frozenset({"CCONJ", "SCONJ"})
INTRODUCING_TAGS = frozenset({"ADP", "SCONJ"})
GOVERNED_RELATIONS = frozenset({"pobj", "pcomp", "nk"})  # where a preposition heads its phrase
PRENOMINAL_TAGS = frozenset({"DET", "ADJ", "NUM"})

NO_WORD = -1
_LONGEST_PRENOMINAL_RUN = 4
_LONGEST_CHAIN = 4  # of clauses that share a subject


class Tree(NamedTuple):
    """The shape of every tree, in corpus-wide word indices, for kernels."""

    parent: np.ndarray
    child_offsets: np.ndarray
    children: np.ndarray


class TreePaths(NamedTuple):
    """The paths from some words up to a common ancestor, and down to others."""

    starts: np.ndarray
    ends: np.ndarray
    tops: np.ndarray  # the lowest common ancestor, or NO_WORD
    hashes: np.ndarray  # of one attribute of the words on the way


class Words:
    """A treebank with its hashed attributes and each word's relatives, computed on demand.

    Attributes and relatives have one more entry than there are words, which `NO_WORD` reads.
    """

    def __init__(self, trees: Treebank) -> None:
        self.trees = trees
        self.count = len(trees.head)
        self._attributes: dict[str, np.ndarray] = {}
        self._relatives: dict[str, np.ndarray] = {}

    @cached_property
    def tree(self) -> Tree:
        arrays = self.trees.parent, self.trees.children.offsets, self.trees.children.words
        return Tree(*(np.array(array, np.int64) for array in arrays))

    @cached_property
    def depth(self) -> np.ndarray:
        """Each word's depth: 1 for a root, and 0 for `NO_WORD`, which stands above all roots."""
        depth = np.append(np.ones(self.count, np.int32), np.int32(0))
        ancestor = self.relative("parent")
        while (ancestor != NO_WORD).any():
            depth, ancestor = depth + depth[ancestor], ancestor[ancestor]
        return depth

    @cached_property
    def forms(self) -> Column:
        """Lower-cased forms."""
        return self.trees.form.compacted().map(visible_word).lowered()

    @cached_property
    def lemmas(self) -> Column:
        """Lower-cased lemmas, with the form standing in where a parser gave none."""
        missing = self.trees.lemma.matches({"_"})
        if not missing.any():
            return self.trees.lemma.compacted().map(visible_word).lowered()
        both = Column.concatenate([self.trees.lemma, self.trees.form])
        chosen = both.take(np.arange(self.count) + missing * self.count)
        return chosen.compacted().map(visible_word).lowered()

    @cached_property
    def functions(self) -> Column:
        """Relations without their subtypes."""
        return self.trees.deprel.map(lambda relation: relation.partition(":")[0])

    @cached_property
    def is_content(self) -> np.ndarray:
        """Whether each word is other than punctuation."""
        return ~self.has_relation(PUNCTUATION_RELATIONS)

    def has_relation(self, relations: frozenset[str]) -> np.ndarray:
        return self.trees.deprel.matches(relations)

    def attribute(self, name: str) -> np.ndarray:
        """A hash for each word; `name` is a key of `ATTRIBUTES`."""
        if name not in self._attributes:
            self._attributes[name] = np.append(ATTRIBUTES[name](self), np.uint64(0))
        return self._attributes[name]

    def relative(self, name: str) -> np.ndarray:
        """Another word, or `NO_WORD`, for each word; `name` is a key of `RELATIVES`."""
        if name not in self._relatives:
            self._relatives[name] = np.append(RELATIVES[name](self), NO_WORD).astype(np.int32)
        return self._relatives[name]

    def paths(self, starts: np.ndarray, ends: np.ndarray, attribute: str) -> TreePaths:
        """The path from each start to its end. The top's relation is no part of the path."""
        tops, hashes = np.empty(len(ends), np.int64), np.empty(len(ends), np.uint64)
        paths = TreePaths(np.array(starts, np.int64), np.array(ends, np.int64), tops, hashes)
        _trace(self.tree.parent, self.depth, self.attribute(attribute), attribute == "tag", paths)
        return paths


@kernel
def _trace(
    parent: np.ndarray, depth: np.ndarray, values: np.ndarray, with_top: bool, paths: TreePaths
) -> None:
    """Find tops and hashes. The deeper end climbs, with `hash = mix(hash, value)`, to the other."""
    for at in range(len(paths.ends)):
        start, end = paths.starts[at], paths.ends[at]
        up, down = np.uint64(1), np.uint64(2)
        while start != end:
            if depth[start] >= depth[end]:
                up, start = mix(up, values[start]), parent[start]
            else:
                down, end = mix(down, values[end]), parent[end]
        paths.tops[at] = start
        paths.hashes[at] = mix(mix(up, values[start] if with_top else np.uint64(0)), down)


def _features_named(*prefixes: str) -> Callable[[Words], np.ndarray]:
    @cache
    def select(features: str) -> str:
        return "|".join(item for item in features.split("|") if item.lower().startswith(prefixes))

    return lambda words: words.trees.feats.map(select).hashes()


def _over_children(
    words: Words, values: Column, wanted: np.ndarray, ordered: bool = False
) -> np.ndarray:
    hashes = np.empty(words.count, np.uint64)
    _hash_children(words.tree, np.where(wanted, values.hashes(), np.uint64(0)), ordered, hashes)
    return hashes


@kernel
def _hash_children(tree: Tree, values: np.ndarray, ordered: bool, hashes: np.ndarray) -> None:
    """Hash the non-zero values of each word's children.

    As a set, `hash += value` for each new value. In order, `hash = mix(hash, value + is_left)`.
    """
    for word in range(len(hashes)):
        state = np.uint64(1)
        first = tree.child_offsets[word]
        for at in range(first, tree.child_offsets[word + 1]):
            child = tree.children[at]
            if values[child] == 0:
                continue
            if ordered:
                state = mix(state, values[child] + np.uint64(child < word))
                continue
            earlier = first
            while values[tree.children[earlier]] != values[child]:
                earlier += 1
            if earlier == at:
                state += values[child]
        hashes[word] = state


def _child_relations(words: Words, relations: frozenset[str]) -> np.ndarray:
    return _over_children(words, words.trees.deprel, words.has_relation(relations))


def _child_lemmas(words: Words, relations: frozenset[str]) -> np.ndarray:
    return _over_children(words, words.lemmas, words.has_relation(relations))


def _preposition(words: Words) -> np.ndarray:
    """The lemma of a word's preposition or subordinator, be that its child or its head."""
    parent = words.tree.parent
    introduces = np.append(words.trees.upos.matches(INTRODUCING_TAGS), False)
    governed = words.has_relation(GOVERNED_RELATIONS) & introduces[parent]
    above = words.attribute("lemma")[parent] + np.uint64(1)  # as `_hash_children` would give
    return np.where(governed, above, words.attribute("marker")[:-1])


def _voice(words: Words) -> np.ndarray:
    marked = _child_relations(words, VOICE_RELATIONS)
    atoms = {"marked": marked, "inflected": _features_named("voi")(words)}
    return conjoin(atoms, ["marked inflected"])[:, 0]


def _outer_child(words: Words, wanted: np.ndarray, last: bool = False) -> np.ndarray:
    children = words.tree.children[wanted[words.tree.children]]
    parents = words.tree.parent[children]
    outer = np.diff(parents, append=-2) != 0 if last else np.diff(parents, prepend=-2) != 0
    relatives = np.full(words.count, NO_WORD)
    relatives[parents[outer]] = children[outer]
    return relatives


def _sibling(words: Words, step: int) -> np.ndarray:
    children = words.tree.children[::step]
    adjacent = np.diff(words.tree.parent[children]) == 0
    relatives = np.full(words.count, NO_WORD)
    relatives[children[:-1][adjacent]] = children[1:][adjacent]
    return relatives


def _neighbour(words: Words, step: int) -> np.ndarray:
    sentence = np.append(words.trees.sentence_of, -1)
    others = np.arange(words.count) + step
    return np.where(sentence[others] == sentence[:-1], others, NO_WORD)


def _introducer(words: Words) -> np.ndarray:
    """A word's preposition or subordinator: by the tree, or by word order where that has none."""
    introduces = np.append(words.trees.upos.matches(INTRODUCING_TAGS), False)
    skipped = np.append(words.trees.upos.matches(PRENOMINAL_TAGS), False)
    previous = words.relative("previous")
    nearest = previous[:-1]
    for _ in range(_LONGEST_PRENOMINAL_RUN):
        nearest = np.where(skipped[nearest], previous[nearest], nearest)
    marker = _outer_child(words, words.has_relation(MARKER_RELATIONS))
    return np.where((marker == NO_WORD) & introduces[nearest], nearest, marker)


def _finite(words: Words) -> np.ndarray:
    """The word that agrees with a predicate's subject: its first auxiliary, or itself."""
    auxiliary = _outer_child(words, words.has_relation(AUXILIARY_RELATIONS))
    return np.where(auxiliary == NO_WORD, np.arange(words.count), auxiliary)


def _adverb(words: Words) -> np.ndarray:
    """The adverb or adposition that follows a word, at once or after a pronoun."""
    tags, following = words.trees.upos, words.relative("next")
    is_pronoun, fits = (np.append(tags.matches(some), False) for some in ({"PRON"}, {"ADV", "ADP"}))
    nearest = following[:-1]
    nearest = np.where(is_pronoun[nearest], following[nearest], nearest)
    return np.where(fits[nearest], nearest, NO_WORD)


def _clause(words: Words) -> np.ndarray:
    """The head of a word's clause: the parent of a copula or auxiliary, or else the word itself."""
    parent = words.tree.parent
    helps = words.has_relation(AUXILIARY_RELATIONS) & (parent != NO_WORD)
    return np.where(helps, parent, np.arange(words.count))


def _subject(words: Words) -> np.ndarray:
    """A word's subject: its own, or the one that control, coordination or modification implies."""
    parent = words.tree.parent
    own = _outer_child(words, words.has_relation(SUBJECT_RELATIONS))
    objects = np.append(_outer_child(words, words.has_relation(OBJECT_RELATIONS)), NO_WORD)
    controller = np.where(words.functions.matches({"xcomp"}), objects[parent], NO_WORD)
    implied = np.where(words.functions.matches(MODIFYING_RELATIONS), parent, controller)
    subject = np.append(np.where(own == NO_WORD, implied, own), NO_WORD)
    shares = words.functions.matches(SHARING_RELATIONS) | words.has_relation(AUXILIARY_RELATIONS)
    heirs = np.flatnonzero(shares & (subject[:-1] == NO_WORD))
    for _ in range(_LONGEST_CHAIN):
        subject[heirs] = subject[parent[heirs]]
    return subject[:-1]


def _reflexives(words: Words) -> np.ndarray:
    reflexive = words.trees.feats.satisfies(lambda features: "Reflex=Yes" in features)
    expletive = words.trees.deprel.satisfies(lambda relation: relation.startswith("expl"))
    return _over_children(words, words.lemmas, reflexive | expletive)


def _shape(form: str) -> str:
    if not form.isalpha() and any(character.isdigit() for character in form):
        return "year" if form.isdigit() and len(form) == 4 else "number"
    return "capital" if form[:1].isupper() else "word" if form[:1].isalpha() else "symbol"


# Stored models name these, so an entry's meaning never changes: add a new one instead.
ATTRIBUTES: dict[str, Callable[[Words], np.ndarray]] = {
    "form": lambda words: words.forms.hashes(),
    "suffix": lambda words: words.forms.map(lambda form: form[-3:]).hashes(),
    "lemma": lambda words: words.lemmas.hashes(),
    "tag": lambda words: words.trees.upos.hashes(),
    "xtag": lambda words: words.trees.xpos.hashes(),
    "morphology": lambda words: words.trees.feats.hashes(),
    "case": _features_named("cas", "nom", "acc", "dat"),
    "verbform": _features_named("verbform", "mood"),
    "relation": lambda words: words.trees.deprel.hashes(),
    "childset": lambda words: _over_children(words, words.trees.deprel, words.is_content),
    "childsequence": lambda words: _over_children(
        words, words.trees.deprel, words.is_content, True
    ),
    "marker": lambda words: _child_lemmas(words, MARKER_RELATIONS),
    "auxiliaries": lambda words: _child_lemmas(words, AUXILIARY_RELATIONS),
    "voice": _voice,
    "shape": lambda words: words.trees.form.compacted().map(visible_word).map(_shape).hashes(),
    "stem": lambda words: words.forms.map(lambda form: form[:5]).hashes(),
    "ending": lambda words: words.forms.map(lambda form: form[-2:]).hashes(),
    "number": _features_named("num"),
    "prontype": _features_named("prontype"),
    "reflexives": _reflexives,
    "determiners": lambda words: _child_lemmas(words, frozenset({"det"})),
    "complements": lambda words: _child_relations(words, COMPLEMENT_RELATIONS),
    "preposition": _preposition,
    "function": lambda words: words.functions.hashes(),
    "cores": lambda words: _child_relations(words, SUBJECT_RELATIONS | OBJECT_RELATIONS),
}

RELATIVES: dict[str, Callable[[Words], np.ndarray]] = {
    "parent": lambda words: words.tree.parent,
    "first": lambda words: _outer_child(words, words.is_content),
    "last": lambda words: _outer_child(words, words.is_content, last=True),
    "left": lambda words: _sibling(words, -1),
    "right": lambda words: _sibling(words, 1),
    "previous": lambda words: _neighbour(words, -1),
    "next": lambda words: _neighbour(words, 1),
    "introducer": _introducer,
    "finite": _finite,
    "noun": lambda words: _outer_child(words, words.has_relation(NOMINAL_RELATIONS)),
    "particle": lambda words: _outer_child(words, words.has_relation(PARTICLE_RELATIONS)),
    "adverb": _adverb,
    "clause": _clause,
    "subject": _subject,
}
