"""New trees from a treebank's parts: phrases change places, and modifiers come and go.

A parser that sees only the treebank learns its accidents, such as that short sentences have no
verb, or that subjects are short. The new sentences are nonsense, but mostly grammatical.
"""

from array import array
from collections import defaultdict
from itertools import chain, pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import offsets_of
from clausewise.corpus.treebank import Treebank

# These are UD's names. In another scheme, phrases only change places within one relation.
OPTIONAL_FUNCTIONS = frozenset(
    {"obl", "advmod", "advcl", "amod", "nmod", "nummod", "compound", "appos", "parataxis"}
    | {"discourse", "vocative"}
)
NEEDED_RELATIONS = frozenset({"nmod:poss", "compound:prt"})
# A noun's phrase can have any of these, if its case and its preposition stay the same.
CORE_FUNCTIONS = frozenset({"nsubj", "obj", "iobj"})
# Dependents that tie a phrase to its place, so that its substitute must have them too.
BINDING_FUNCTIONS = frozenset({"case", "mark", "cc", "nsubj", "csubj", "cop", "aux"})
RELATIVE_CLAUSES = frozenset({"acl:relcl"})
NOUN_TAGS = frozenset({"NOUN", "PROPN"})
CLOSED_TAGS = frozenset(
    {"ADP", "ADV", "AUX", "CCONJ", "CONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ", "SYM", "X"}
)

_SWAP_RATE, _RELATIVE_RATE = 0.4, 0.15
_DEEPEST_CHANGE, _LATEST_CHANGE = 3, 60  # in steps from the root, and in words
_REAL_PASSES = 4  # new sentences stand in for half of the passes after these
_MOST_WORDS = 2_500_000


class Recombined(NamedTuple):
    """Sentences made of a treebank's words."""

    offsets: np.ndarray
    words: np.ndarray  # of the treebank
    places: np.ndarray  # the word whose place each has taken, and whose relation it has
    heads: np.ndarray  # within the sentence; the root is its own head
    forms: Column


def with_recombined(trees: Treebank, training_words: int, seed: int) -> Recombined:
    """Copies of the treebank and then new sentences, for a training of so many words."""
    count = len(trees.head)
    share = max(0, 1 - _REAL_PASSES * count / training_words) / 2
    copies = max(1, round((1 - share) * min(training_words, _MOST_WORDS) / count))
    lengths, new = _new_sentences(trees, round(copies * count * share / (1 - share)), seed)
    own = np.arange(count)
    heads = np.where(trees.head < 0, own - trees.offsets[trees.sentence_of], trees.head)
    words, places, heads = np.hstack([np.tile([own, own, heads], copies), new])
    forms = [trees.form] * copies + [_recased(trees, new[0], offsets_of(lengths)[:-1])]
    offsets = offsets_of(np.append(np.tile(trees.lengths, copies), lengths))
    return Recombined(offsets, words, places, heads, Column.concatenate(forms))


def _new_sentences(trees: Treebank, words: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The lengths of sentences with about so many words, and their words, places and heads."""
    lengths, cells = [], array("q")
    if words:
        grammar = _Grammar(trees, Random(seed))
        while len(cells) < 3 * words:
            rows = grammar.sentence()
            cells.extend(chain.from_iterable(rows))
            lengths.append(len(rows))
    return np.array(lengths, np.int64), np.asarray(cells).reshape(-1, 3).T


class _Grammar:
    """For each word of a treebank, its dependents, and the changes that its phrase allows."""

    def __init__(self, trees: Treebank, random: Random) -> None:
        functions = trees.deprel.map(lambda relation: relation.partition(":")[0])
        children = trees.children.words.tolist()
        self._children = [children[a:b] for a, b in pairwise(trees.children.offsets.tolist())]
        self._roots, self._random = np.flatnonzero(trees.head < 0).tolist(), random
        optional = functions.matches(OPTIONAL_FUNCTIONS) & ~trees.deprel.matches(NEEDED_RELATIONS)
        self._is_optional = optional.tolist()
        is_core = functions.matches(CORE_FUNCTIONS) & trees.upos.matches(NOUN_TAGS)
        self._substitutes = _substitutes(trees, functions, is_core)
        self._relatives = _relatives(trees, is_core)

    def sentence(self) -> list[list[int]]:
        """A row for each word: itself, its place, and its head's position."""
        rows: list[list[int]] = []
        root = self._random.choice(self._roots)
        position = self._grow(root, root, 0, self._random.random(), rows)
        rows[position][2] = position
        return rows

    def _grow(self, word: int, place: int, depth: int, cut: float, rows: list[list[int]]) -> int:
        """Add a word's phrase to `rows`, less a share `cut` of modifiers. Gives its position."""
        draw, choose = self._random.random, self._random.choice
        changes = depth < _DEEPEST_CHANGE and len(rows) < _LATEST_CHANGE
        parts, positions = sorted([word, *self._children[word]]), []
        if changes and (relatives := self._relatives[word]) and draw() < _RELATIVE_RATE:
            clause, follows = choose(relatives)
            parts.insert(len(parts) * follows, clause)
        for part in parts:
            if part == word:
                own = len(rows)
                rows.append([word, place, -1])
            elif not (self._is_optional[part] and draw() < cut):
                taken = choose(self._substitutes[part]) if changes and draw() < _SWAP_RATE else part
                positions.append(self._grow(taken, part, depth + 1, cut, rows))
        for position in positions:
            rows[position][2] = own
        return own


def _substitutes(trees: Treebank, functions: Column, is_core: np.ndarray) -> list[list[int]]:
    """For each word, those with the same tags, the same kind of place and the same ties."""
    words, tags = np.arange(len(trees.head)), trees.upos.ids
    place = np.where(is_core, -1, [trees.deprel.ids, tags[trees.parent], words < trees.parent])
    bound = np.flatnonzero(functions.matches(BINDING_FUNCTIONS) & (trees.head >= 0))
    ties = np.zeros(len(words), np.uint64)
    np.add.at(ties, trees.parent[bound], functions.hashes()[bound])
    fixed = np.where(trees.upos.matches(CLOSED_TAGS), trees.form.ids, -1)
    columns = tags, trees.feats.ids, ties, fixed, *place
    classes: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
    substitutes = [classes[key] for key in zip(*(one.tolist() for one in columns), strict=True)]
    for word, members in enumerate(substitutes):
        members.append(word)
    return substitutes


def _relatives(trees: Treebank, is_core: np.ndarray) -> list[list[tuple[int, bool]] | None]:
    """For each core noun with none, the relative clauses of like nouns, and if they follow."""
    tags = list(zip(trees.upos.ids.tolist(), trees.feats.ids.tolist(), strict=True))
    clauses: defaultdict[tuple[int, int], list[tuple[int, bool]]] = defaultdict(list)
    is_open = is_core.tolist()
    for clause in np.flatnonzero(trees.deprel.matches(RELATIVE_CLAUSES)).tolist():
        noun = int(trees.parent[clause])
        clauses[tags[noun]].append((clause, clause > noun))
        is_open[noun] = False
    return [clauses.get(tag) if fits else None for tag, fits in zip(tags, is_open, strict=True)]


def _recased(trees: Treebank, words: np.ndarray, firsts: np.ndarray) -> Column:
    """The words' forms, with the capital that starts a sentence moved to the new start."""
    count, forms = len(trees.head), trees.form
    was_first = np.isin(np.arange(count), trees.offsets)
    was_raised = was_first & trees.lemma.satisfies(str.islower) & forms.satisfies(str.istitle)
    raised = forms.map(lambda form: form[:1].upper() + form[1:])
    spelling = was_raised[words].astype(np.int64)
    spelling[firsts] = np.where(was_first[words[firsts]], 0, 2)
    return Column.concatenate([forms, forms.lowered(), raised]).take(words + count * spelling)
