"""What the page offers for a sentence: guesses with their doubts, and ranked roles and senses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import structs

from clausewise.annotation.contents import for_model
from clausewise.annotation.frames import labels_of
from clausewise.annotation.records import Choice, Frame, Labels
from clausewise.annotation.role_table import RoleTable
from clausewise.corpus.column import Column
from clausewise.corpus.treebank import Treebank
from clausewise.roles.labeller.calibration import Evidence
from clausewise.roles.labeller.classification import RoleScores
from clausewise.roles.labeller.frames import Frames, sense_suffix
from clausewise.roles.labeller.inventory_files import Roleset
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.labeller.scorers import log_odds
from clausewise.roles.labeller.words import Words
from clausewise.settings.methods import Given

# A guess is doubtful below these chances.
_SURE_ARGUMENT = 0.6
_SURE_PREDICATE = 0.75
_SURE_SENSE = 0.6


def worth_showing(labeller: Labeller, frames: Frames, given: Given) -> tuple[RoleScores, Evidence]:
    """The guesses that save more edits than they cause.

    To add an argument, to remove one and to change its role cost the same. So a guess pays if it is
    more often wholly right than no argument at all.
    """
    scores, evidence = replace(labeller, least_chance=None).analyse(frames, given)
    kept = evidence.argument * evidence.role > 1 - evidence.argument
    return scores.keep_arguments(kept), Evidence(evidence.role[kept], evidence.argument[kept])


def guess(labeller: Labeller, trees: Treebank, predicate: int | None = None) -> list[Labels]:
    """Each sentence's likely frames; or the frame of just this word."""
    words = Words(for_model(trees))
    given: Given = "nothing" if predicate is None else "predicates"
    chosen = np.array([] if predicate is None else [predicate], np.int64)
    scores, evidence = worth_showing(labeller, Frames.of_words(words, chosen), given)
    corpus = replace(labeller.labelled(scores), trees=trees)
    confidences = iter(labeller.calibration.confidence(evidence, "nothing").tolist())
    odds = log_odds(labeller.predicates.scorer, Frames.of_words(words, corpus.predicates))
    is_doubtful = (odds < np.log(_SURE_PREDICATE / (1 - _SURE_PREDICATE))) & (predicate is None)
    options = labeller.senses.options(words, corpus.predicates)
    sense_chances = np.exp(np.maximum.reduceat(options.scores, options.offsets[:-1]))
    doubts = zip(is_doubtful.tolist(), (sense_chances < _SURE_SENSE).tolist(), strict=True)

    def marked(frame: Frame) -> Frame:
        arguments = tuple(
            structs.replace(one, confidence=round(chance, 3), doubtful=chance < _SURE_ARGUMENT)
            for one, chance in zip(frame.arguments, confidences, strict=False)
        )
        return Frame(frame.predicate, frame.sense, arguments, *next(doubts))

    return [tuple(map(marked, frames)) for frames in labels_of(corpus)]


class Usage:
    """How often each role and sense has been accepted. It is kept up sentence by sentence."""

    def __init__(self) -> None:
        self.roles: Counter[str] = Counter()  # by key
        self.senses: dict[str, Counter[str]] = defaultdict(Counter)  # by lemma
        self.suffixes: Counter[str] = Counter()
        self._counted: dict[int, Labels] = {}

    def update(self, pool: Treebank, labels: Iterable[tuple[int, Labels | None]]) -> None:
        for sentence, frames in labels:
            if (new := frames or ()) is not (old := self._counted.get(sentence, ())):
                self._counted[sentence] = new
                for frame, step in [*((one, -1) for one in old), *((one, 1) for one in new)]:
                    lemma = _lemma(pool, pool.offsets[sentence] + frame.predicate)
                    self.senses[lemma][frame.sense] += step
                    self.suffixes[sense_suffix(frame.sense)] += step
                    for argument in frame.arguments:
                        self.roles[argument.role] += step

    def role_counts(self, table: RoleTable) -> Counter[str]:
        """The counts by name."""
        counts: Counter[str] = Counter()
        for key, count in (+self.roles).items():
            counts[table.names[key]] += count
        return counts


def _lemma(trees: Treebank, word: int) -> str:
    return (trees.form[word] if trees.lemma[word] == "_" else trees.lemma[word]).lower()


class Rolesets:
    """A frame inventory, by sense and by lemma. A phrasal verb is also under its verb."""

    def __init__(self, rolesets: Sequence[Roleset]) -> None:
        self.listed, self.of_sense = rolesets, {one.sense: one for one in rolesets}
        self.of_lemma: dict[str, list[str]] = defaultdict(list)
        units = [(unit, one.sense) for one in rolesets for unit in one.lemmas]
        for unit, sense in sorted(units, key=lambda pair: "_" in pair[0]):
            self.of_lemma[unit.partition("_")[0]].append(sense)


@dataclass(frozen=True)
class Adviser:
    """The offers for one sentence. With no `labeller`, they go by frequency and the inventory."""

    tree: Treebank
    labeller: Labeller | None
    roles: RoleTable
    rolesets: Rolesets
    usage: Usage

    @cached_property
    def _words(self) -> Words:
        return Words(for_model(self.tree))

    def frames(self) -> Labels:
        return guess(self.labeller, self.tree)[0] if self.labeller else ()

    def frame(self, predicate: int) -> Frame:
        if self.labeller:
            return guess(self.labeller, self.tree, predicate)[0][0]
        return Frame(predicate, self.sense_choices(predicate)[0].name)

    def role_choices(self, frame: Frame, head: int) -> list[Choice]:
        chances: dict[str | None, float] = defaultdict(float)
        if self.labeller:
            words = np.array([head, *(one.head for one in frame.arguments if one.head != head)])
            predicates, senses = np.array([frame.predicate]), Column.constant(frame.sense, 1)
            frames = Frames(self._words, predicates, senses, np.array([0, len(words)]), words)
            scores = self.labeller.roles.score(frames)
            if inventory := self.labeller.senses.frames:
                scores = inventory.limit(scores)
            for key, chance in zip(scores.labels, np.exp(scores.scores[0]).tolist(), strict=True):
                chances[self.roles.names.get(key)] += chance
        roleset = self.rolesets.of_sense.get(frame.sense)
        own = {self.roles.names.get(key): text for key, text in _roles_of(roleset).items()}
        counts = self.usage.role_counts(self.roles)
        names = sorted(
            self.roles.by_name,
            key=lambda name: (-round(chances[name], 4), name not in own, -counts[name]),
        )
        return [
            Choice(
                name,
                own.get(name) or self.roles.by_name[name].description,
                round(chances[name], 3) if self.labeller else None,
            )
            for name in names
        ]

    def sense_choices(self, predicate: int) -> list[Choice]:
        lemma, chances = _lemma(self.tree, predicate), {}
        if self.labeller:
            options = self.labeller.senses.options(self._words, np.array([predicate]))
            for at in np.argsort(-options.scores, kind="stable").tolist():
                chances[options.senses[at]] = round(float(np.exp(options.scores[at])), 3)
        used = [sense for sense, _ in (+self.usage.senses[lemma]).most_common()]
        senses = list(dict.fromkeys([*chances, *used, *self.rolesets.of_lemma[lemma]]))
        [(suffix, _)] = (+self.usage.suffixes).most_common(1) or [(".01", 0)]
        senses = senses or [lemma + suffix]
        if not self.rolesets.of_lemma[lemma] and (unused := _next_sense(senses)):
            senses.append(unused)
        described = self.rolesets.of_sense
        return [
            Choice(one, described[one].description if one in described else "", chances.get(one))
            for one in senses
        ]


def _roles_of(roleset: Roleset | None) -> dict[str, str]:
    return roleset.roles or {} if roleset else {}


def _next_sense(senses: list[str]) -> str | None:
    """The first sense's name with the lowest number that is free, if senses are numbered."""
    stem, _, number = senses[0].rpartition(".")
    if not (stem and number.isascii() and number.isdigit()):
        return None
    numbered = (f"{stem}.{count:0{len(number)}}" for count in range(1, len(senses) + 2))
    return next(sense for sense in numbered if sense not in senses)
