"""The facts about German clauses and their parts from which feature templates are built.

Stored models name these atoms: an atom's meaning must not change.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from clausewise.clauses.parts import Role
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.column import Column
from clausewise.corpus.ragged import offsets_of
from clausewise.corpus.sentence import attribute
from clausewise.corpus.treebank import specimen
from clausewise.learning.hashing import ABSENT, FeatureIndex, conjoin

_LENGTH_BINS = [2, 3, 4, 6, 9, 14]


class Atoms:
    """For each name, one 64-bit value for each row.

    They are stored as codes: a corpus has millions of parts, but few distinct values of each atom.
    """

    def __init__(self, rows: int, atoms: Iterable[tuple[str, np.ndarray]]) -> None:
        self._rows = rows
        self._coded: dict[str, tuple[np.ndarray, np.ndarray]] = {}
        for name, values in atoms:
            self[name] = values

    def __setitem__(self, name: str, values: np.ndarray) -> None:
        _, distinct, numbers = FeatureIndex.build(values)
        # ABSENT is numbered -1, and so it goes last.
        distinct = np.append(distinct, ABSENT)
        self._coded[name] = distinct, numbers.astype(np.min_scalar_type(-len(distinct)))

    def __getitem__(self, name: str) -> np.ndarray:
        return self.at(name, slice(None))

    def at(self, name: str, rows: np.ndarray | slice) -> np.ndarray:
        distinct, numbers = self._coded[name]
        return distinct[numbers[rows]]

    def matrix(self, names: Sequence[str], rows: np.ndarray) -> np.ndarray:
        matrix = np.empty((len(rows), len(names)), np.uint64)
        for column, name in enumerate(names):
            matrix[:, column] = self.at(name, rows)
        return matrix

    def conjoined(self, template: str) -> np.ndarray:
        """Each row's hash of the atoms that a template names; 0 if it names none."""
        if not template:
            return np.zeros(self._rows, np.uint64)
        return conjoin({name: self[name] for name in template.split()}, [template])[:, 0]


class ClauseAtoms:
    """The atoms of a ClauseTable's `parts` and `clauses`, each computed when first read."""

    def __init__(self, table: ClauseTable) -> None:
        self.table = table
        self._forms = table.trees.form.compacted().lowered()
        self._lemmas = table.trees.lemma.compacted().lowered()

    @cached_property
    def parts(self) -> Atoms:
        table = self.table
        atoms = Atoms(len(table.head), self._own_part_atoms())
        has_previous, has_next = atoms["place"] > 0, atoms["to_end"] > 1
        parents = table.trees.parent[table.head]
        atoms["on_previous"] = (parents == np.roll(table.head, 1)) & has_previous
        atoms["on_next"] = (parents == np.roll(table.head, -1)) & has_next
        atoms["type"] = atoms.conjoined("role relation first_tag")
        for name in ("type", "first", "lemma"):
            atoms[f"previous_{name}"] = np.roll(atoms[name], 1) * has_previous
            atoms[f"next_{name}"] = np.roll(atoms[name], -1) * has_next
        return atoms

    def _own_part_atoms(self) -> Iterator[tuple[str, np.ndarray]]:
        table, trees = self.table, self.table.trees
        head, first, clause = table.head, table.start, table.clause_of
        is_verb_before = offsets_of(trees.upos.matches({"VERB", "AUX"}))
        yield "role", table.role
        yield "word", _at(self._forms, head)
        yield "lemma", _at(self._lemmas, head)
        yield "suffix", _at(self._forms.map(lambda form: form[-3:]), head)
        yield "tag", self._tag(head)
        yield "relation", _at(trees.deprel, head)
        yield "case", _at(trees.feats.map(_features("Case")), head)
        yield "agreement", _at(trees.feats.map(_features("Number", "Person")), head)
        yield "first", _at(self._forms, first)
        yield "first_tag", self._tag(first)
        yield "last_tag", self._tag(table.end - 1)
        yield "length", np.digitize(table.end - first, _LENGTH_BINS)
        yield "has_verb", is_verb_before[table.end] > is_verb_before[first]
        yield "field", (head > table.top_verb[clause]) + 2 * (head > table.verb[clause])
        yield "place", np.minimum(np.arange(len(head)) - table.offsets[clause], 4)
        yield "to_end", np.minimum(table.offsets[clause + 1] - np.arange(len(head)), 4)

    @cached_property
    def clauses(self) -> Atoms:
        atoms = Atoms(len(self.table), self._own_clause_atoms())
        for name in ("kind", "predicate", "auxiliaries"):
            atoms[f"earlier_{name}"] = self._shifted(atoms[name], 1)
        atoms["later_kind"] = self._shifted(atoms["kind"], -1)
        return atoms

    def _own_clause_atoms(self) -> Iterator[tuple[str, np.ndarray]]:
        table, trees, parts = self.table, self.table.trees, self.parts
        role = table.role
        start, end = table.start[table.offsets[:-1]], table.end[table.offsets[1:] - 1]
        relations = trees.deprel.take(table.head)
        is_phrase = role == Role.PHRASE
        is_reflexive = trees.feats.take(table.head).satisfies(lambda feats: "Reflex=Yes" in feats)
        is_prepositional = trees.upos.take(table.start).matches({"ADP"}) & is_phrase
        is_object = is_phrase & relations.matches({"obj", "obl:arg", "iobj"}) & ~is_reflexive
        precedes_verb = is_phrase & (np.roll(role, -1) == Role.VERB) | (parts["to_end"] == 1)
        yield "kind", table.kind
        yield "verb", _at(self._forms, table.verb)
        yield "verb_tag", self._tag(table.verb)
        yield "verb_lemma", _at(self._lemmas, table.verb)
        yield "predicate", self._predicates().hashes()
        yield "top_verb", _at(self._forms, table.top_verb)
        yield "inflection", _at(trees.feats, table.top_verb)
        yield "auxiliaries", self._combined(parts["word"], role == Role.AUXILIARY)
        yield "auxiliary_lemmas", self._combined(parts["lemma"], role == Role.AUXILIARY)
        is_verbal = (role >= Role.AUXILIARY) & (role <= Role.PARTICLE)
        yield "verbs", self._combined(parts["word"], is_verbal)
        yield "second_verb", self._last("lemma", role == Role.SECOND_VERB)
        introduces = role == Role.INTRODUCER
        yield "introducer", self._combined(parts["word"] + 3 * parts["first"], introduces)
        yield "conjunction", self._last("word", role == Role.CONJUNCTION)
        yield "skeleton", self._combined(parts.conjoined("role relation place"), role >= 0)
        yield "whole", self._combined(parts.conjoined("word first length place"), role >= 0)
        yield "negated", self._last("role", role == Role.NEGATION)
        yield "reflexive", self._last("role", is_reflexive)
        yield "subject_word", self._last("word", role == Role.SUBJECT)
        yield "subject_tag", self._last("tag", role == Role.SUBJECT)
        yield "object_lemma", self._last("lemma", is_object)
        yield "object_first", self._last("first", is_object)
        yield "object_case", self._last("case", is_object)
        yield "preposition", self._last("first", is_prepositional)
        yield "complement", self._last("lemma", precedes_verb & is_phrase)
        yield "complement_tag", self._last("type", precedes_verb & is_phrase)
        yield "opening", parts.at("first", table.offsets[:-1])
        yield "opening_type", parts.at("type", table.offsets[:-1])
        yield "word_before", self._neighbour(start - 2)
        yield "mark_before", self._neighbour(start - 1)
        yield "mark_after", self._neighbour(end)

    def _predicates(self) -> Column:
        """Each clause's verb lemma, with its separable particle in front."""
        table = self.table
        lemmas = self._lemmas.take(table.verb).strings()
        for part in np.flatnonzero(table.role == Role.PARTICLE).tolist():
            clause = table.clause_of[part]
            lemmas[clause] = self._forms[table.head[part]] + lemmas[clause]
        return Column.from_strings(lemmas)

    def _tag(self, words: np.ndarray) -> np.ndarray:
        return _at(self.table.trees.xpos, words) + _at(self.table.trees.upos, words)

    def _combined(self, values: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        sums = np.zeros(len(self.table), np.uint64)
        np.add.at(sums, self.table.clause_of[chosen], values[chosen])
        return sums

    def _last(self, atom: str, chosen: np.ndarray) -> np.ndarray:
        last = np.full(len(self.table), -1)
        np.maximum.at(last, self.table.clause_of[chosen], np.flatnonzero(chosen))
        return self.parts.at(atom, last) * (last >= 0)

    def _neighbour(self, words: np.ndarray) -> np.ndarray:
        offsets, sentence = self.table.trees.offsets, self.table.sentence
        inside = (words >= offsets[sentence]) & (words < offsets[sentence + 1])
        return _at(self._forms, words * inside) * inside

    def _shifted(self, values: np.ndarray, by: int) -> np.ndarray:
        other = np.arange(len(values)) - by
        exists = (other >= 0) & (other < len(values))
        exists &= self.table.sentence[other * exists] == self.table.sentence
        return (values[other * exists] + np.uint64(1)) * exists


def specimen_atoms() -> ClauseAtoms:
    """The atoms of a small sentence, on which a stored model's templates are tried."""
    return ClauseAtoms(ClauseTable.build(specimen()))


def _at(column: Column, words: np.ndarray) -> np.ndarray:
    return column.vocabulary_hashes[column.ids[words]]


def _features(*names: str) -> Callable[[str], str]:
    return lambda feats: " ".join(attribute(feats, name) or "" for name in names)
