"""The facts about German clauses and their parts from which feature templates are built.

Stored models name these atoms: an atom's meaning must not change.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from clausewise.aep.clauses import Role
from clausewise.aep.table import ClauseTable
from clausewise.corpus.column import Column
from clausewise.corpus.ragged import offsets_of
from clausewise.corpus.sentence import attribute
from clausewise.learning.hashing import conjoin

Atoms = dict[str, np.ndarray]
_LENGTH_BINS = [2, 3, 4, 6, 9, 14]


class ClauseAtoms:
    """`parts` has one value for each part of the table, and `clauses` one for each clause."""

    def __init__(self, table: ClauseTable) -> None:
        self.table = table
        self._forms = table.trees.form.compacted().lowered()
        self._lemmas = table.trees.lemma.compacted().lowered()

    @cached_property
    def parts(self) -> Atoms:
        table, trees = self.table, self.table.trees
        head, first, last = table.head, table.start, table.end - 1
        clause = table.clause_of
        is_verb_before = offsets_of(trees.upos.matches({"VERB", "AUX"}))
        atoms = {
            "role": table.role,
            "word": _at(self._forms, head),
            "lemma": _at(self._lemmas, head),
            "suffix": _at(self._forms.map(lambda form: form[-3:]), head),
            "tag": self._tag(head),
            "relation": _at(trees.deprel, head),
            "case": _at(trees.feats.map(_features("Case")), head),
            "agreement": _at(trees.feats.map(_features("Number", "Person")), head),
            "first": _at(self._forms, first),
            "first_tag": self._tag(first),
            "last": _at(self._forms, last),
            "last_tag": self._tag(last),
            "length": np.digitize(table.end - first, _LENGTH_BINS),
            "has_verb": is_verb_before[table.end] > is_verb_before[first],
            "field": (head > table.top_verb[clause]) + 2 * (head > table.verb[clause]),
            "place": np.minimum(np.arange(len(head)) - table.offsets[clause], 4),
            "to_end": np.minimum(table.offsets[clause + 1] - np.arange(len(head)), 4),
            "on_previous": trees.parent[head] == np.roll(head, 1),
            "on_next": trees.parent[head] == np.roll(head, -1),
        }
        atoms["on_previous"] &= atoms["place"] > 0
        atoms["on_next"] &= atoms["to_end"] > 1
        atoms["type"] = conjoin(atoms, ["role relation first_tag"])[:, 0]
        for name in ("type", "first", "lemma"):
            atoms[f"previous_{name}"] = np.roll(atoms[name], 1) * (atoms["place"] > 0)
            atoms[f"next_{name}"] = np.roll(atoms[name], -1) * (atoms["to_end"] > 1)
        return {name: values.astype(np.uint64) for name, values in atoms.items()}

    @cached_property
    def clauses(self) -> Atoms:
        table, trees, parts = self.table, self.table.trees, self.parts
        role = table.role
        start, end = table.start[table.offsets[:-1]], table.end[table.offsets[1:] - 1]
        relations = trees.deprel.take(table.head)
        is_phrase = role == Role.PHRASE
        is_reflexive = trees.feats.take(table.head).satisfies(lambda feats: "Reflex=Yes" in feats)
        is_prepositional = trees.upos.take(table.start).matches({"ADP"}) & is_phrase
        is_object = is_phrase & relations.matches({"obj", "obl:arg", "iobj"}) & ~is_reflexive
        precedes_verb = is_phrase & (np.roll(role, -1) == Role.VERB) | (parts["to_end"] == 1)
        atoms = {
            "kind": table.kind,
            "verb": _at(self._forms, table.verb),
            "verb_tag": self._tag(table.verb),
            "verb_lemma": _at(self._lemmas, table.verb),
            "predicate": self.predicates.hashes(),
            "top_verb": _at(self._forms, table.top_verb),
            "inflection": _at(trees.feats, table.top_verb),
            "auxiliaries": self._combined(parts["word"], role == Role.AUXILIARY),
            "auxiliary_lemmas": self._combined(parts["lemma"], role == Role.AUXILIARY),
            "verbs": self._combined(
                parts["word"], (role >= Role.AUXILIARY) & (role <= Role.PARTICLE)
            ),
            "second_verb": self._last(parts["lemma"], role == Role.SECOND_VERB),
            "introducer": self._combined(
                parts["word"] + 3 * parts["first"], role == Role.INTRODUCER
            ),
            "conjunction": self._last(parts["word"], role == Role.CONJUNCTION),
            "skeleton": self._combined(conjoin(parts, ["role relation place"])[:, 0], role >= 0),
            "whole": self._combined(conjoin(parts, ["word first length place"])[:, 0], role >= 0),
            "negated": self._last(parts["role"], role == Role.NEGATION),
            "reflexive": self._last(parts["role"], is_reflexive),
            "subject_word": self._last(parts["word"], role == Role.SUBJECT),
            "subject_first": self._last(parts["first"], role == Role.SUBJECT),
            "subject_suffix": self._last(parts["suffix"], role == Role.SUBJECT),
            "subject_tag": self._last(parts["tag"], role == Role.SUBJECT),
            "object_lemma": self._last(parts["lemma"], is_object),
            "object_first": self._last(parts["first"], is_object),
            "object_case": self._last(parts["case"], is_object),
            "preposition": self._last(parts["first"], is_prepositional),
            "complement": self._last(parts["lemma"], precedes_verb & is_phrase),
            "complement_tag": self._last(parts["type"], precedes_verb & is_phrase),
            "opening": parts["first"][table.offsets[:-1]],
            "opening_type": parts["type"][table.offsets[:-1]],
            "word_before": self._neighbour(start - 2),
            "mark_before": self._neighbour(start - 1),
            "mark_after": self._neighbour(end),
            "word_after": self._neighbour(end + 1),
        }
        for name in ("kind", "predicate", "auxiliaries"):
            atoms[f"earlier_{name}"] = self._shifted(atoms[name], 1)
        atoms["later_kind"] = self._shifted(atoms["kind"], -1)
        return {name: values.astype(np.uint64) for name, values in atoms.items()}

    @cached_property
    def predicates(self) -> Column:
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

    def _last(self, values: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        last = np.full(len(self.table), -1)
        np.maximum.at(last, self.table.clause_of[chosen], np.flatnonzero(chosen))
        return values[last] * (last >= 0)

    def _neighbour(self, words: np.ndarray) -> np.ndarray:
        offsets, sentence = self.table.trees.offsets, self.table.sentence
        inside = (words >= offsets[sentence]) & (words < offsets[sentence + 1])
        return _at(self._forms, words * inside) * inside

    def _shifted(self, values: np.ndarray, by: int) -> np.ndarray:
        other = np.arange(len(values)) - by
        exists = (other >= 0) & (other < len(values))
        exists &= self.table.sentence[other * exists] == self.table.sentence
        return (values[other * exists].astype(np.uint64) + np.uint64(1)) * exists


def _at(column: Column, words: np.ndarray) -> np.ndarray:
    return column.vocabulary_hashes[column.ids[words]]


def _features(*names: str) -> Callable[[str], str]:
    return lambda feats: " ".join(attribute(feats, name) or "" for name in names)
