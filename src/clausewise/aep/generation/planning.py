"""Step 4 of the slides: a sentence as German modifiers joined by the AEPs' English words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import NamedTuple

from clausewise.aep.decisions import Aep, Position
from clausewise.aep.generation.realisation import Tree, leaves, realise
from clausewise.aep.model.predictor import AepModel
from clausewise.clauses.atoms import ClauseAtoms
from clausewise.clauses.parts import ClausePart, GermanClause, Role, find_clauses
from clausewise.clauses.splitting import Kind
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.sentence import Sentence
from clausewise.corpus.treebank import Treebank
from clausewise.phrases.inputs import Input

INDIRECT_RELATIONS = frozenset({"iobj", "obl:arg"})

Protection = Callable[[int, Input, Sequence[int]], Input]
"""Adds rules to an input, given its tree's row and each word's index in the tree, or -1."""


def unprotected(row: int, source: Input, words: Sequence[int]) -> Input:
    return source


class AepReading(NamedTuple):
    """One AEP of a clause: `gaps[i]` is the English before the i-th modifier that it keeps."""

    aep: Aep
    score: float
    tree: Tree
    gaps: list[str]


@dataclass(frozen=True)
class Arrangement:
    """Readings of a clause that keep the same modifiers in the same order, best first.

    Any mixture of their gaps is one of them, so the decoder may fill each gap on its own.
    """

    clause: GermanClause
    modifiers: list[ClausePart]
    may_delete: list[bool]
    order: tuple[int, ...]
    readings: list[AepReading]


class GermanRun(NamedTuple):
    """German words that the phrase-based system translates. Clause and modifier may be -1."""

    start: int
    end: int
    clause: int
    modifier: int


class Gap(NamedTuple):
    """The place of an AEP's own words, with the best score of each wording."""

    clause: int
    number: int
    wordings: dict[str, float]


OPTIONAL_COMMA = Gap(-1, -1, {"": 0.0, ",": 0.0})


@dataclass(frozen=True)
class SentencePlan:
    """A sentence in English order, as pieces, given one arrangement of each clause."""

    sentence: Sentence
    arrangements: list[Arrangement]
    pieces: list[GermanRun | Gap]
    row: int = 0  # of the sentence's tree

    @property
    def score(self) -> float:
        return sum(arrangement.readings[0].score for arrangement in self.arrangements)


class Analysis(NamedTuple):
    """A sentence with the arrangements of each of its clauses, or with why it has none."""

    sentence: Sentence
    choices: list[list[Arrangement]]
    obstacle: str = ""


def plan_sentences(
    model: AepModel, trees: Treebank, aeps: int = 1, plans: int = 1
) -> Iterator[list[SentencePlan]]:
    """Each sentence's best plans, from `aeps` AEPs a clause; none if AEPs cannot translate it."""
    for row, (sentence, choices, obstacle) in enumerate(analyse(model, trees, aeps)):
        yield (
            [] if obstacle else [replace(p, row=row) for p in _best_plans(sentence, choices, plans)]
        )


def analyse(model: AepModel, trees: Treebank, aeps: int = 1) -> Iterator[Analysis]:
    sentences = list(trees)
    found = [find_clauses(sentence) for sentence in sentences]
    table = ClauseTable.build(trees, found)
    predictions = model.predict(ClauseAtoms(table), aeps)
    deletable = predictions.deletable.tolist()
    may_delete = [deletable[start:end] for start, end in pairwise(table.modifier_offsets.tolist())]
    first = 0
    for sentence, clauses in zip(sentences, found, strict=True):
        rows = range(first, first + len(clauses))
        first = rows.stop
        pairs = list(zip(rows, clauses, strict=True))
        rare = [sentence.forms[c.verb] for row, c in pairs if not predictions.knows_verb[row]]
        if not clauses:
            yield Analysis(sentence, [], "the sentence has no clause")
        elif rare:
            yield Analysis(sentence, [], f"the verb {rare[0]!r} was too rare in training")
        elif any(clause.is_embedded for clause in clauses) and not model.settings["larger"]:
            yield Analysis(sentence, [], "one clause is inside another")
        else:
            choices = [
                arrange(sentence, clause, model.aeps(predictions, row), may_delete[row])
                for row, clause in pairs
            ]
            yield Analysis(
                sentence, choices, "" if all(choices) else "no AEP fits one of its clauses"
            )


def arrange(
    sentence: Sentence, clause: GermanClause, aeps: list[tuple[Aep, float]], may_delete: list[bool]
) -> list[Arrangement]:
    """A clause's AEPs, grouped by the order of the modifiers that they keep."""
    modifiers = [part for part in clause.parts if part.role >= Role.SUBJECT]
    indirect = {
        index
        for index, part in enumerate(modifiers)
        if part.end - part.start == 1 and sentence.deprels[part.head] in INDIRECT_RELATIONS
    }
    has_wh_phrase = any(map(_is_wh_phrase, clause.parts))
    by_order: dict[tuple[int, ...], list[AepReading]] = {}
    for aep, score in aeps:
        if has_wh_phrase:
            aep = aep._replace(wh="", spine=aep.spine._replace(complementiser=""))
        tree = realise(aep, indirect)
        order, gaps = [], [""]
        for leaf in leaves(tree):
            if isinstance(leaf, int):
                order.append(leaf)
                gaps.append("")
            else:
                gaps[-1] = f"{gaps[-1]} {leaf}".lstrip()
        by_order.setdefault(tuple(order), []).append(AepReading(aep, score, tree, gaps))
    arrangements = [
        Arrangement(clause, modifiers, may_delete, order, group)
        for order, readings in by_order.items()
        for group in _mixable(readings)
    ]
    return sorted(arrangements, key=lambda arrangement: -arrangement.readings[0].score)


def _mixable(readings: list[AepReading]) -> Iterator[list[AepReading]]:
    """Groups that hold every mixture of their gaps. Each grows from the best reading left over."""
    best = {tuple(reading.gaps): reading for reading in reversed(readings)}
    left = list(dict.fromkeys(tuple(reading.gaps) for reading in readings))
    while left:
        choices = [{text} for text in left[0]]
        for gaps in left[1:]:
            wider = [texts | {text} for texts, text in zip(choices, gaps, strict=True)]
            if all(mixture in best for mixture in product(*wider)):
                choices = wider
        group = set(product(*choices))
        yield sorted(map(best.__getitem__, sorted(group)), key=lambda reading: -reading.score)
        left = [gaps for gaps in left if gaps not in group]


def _is_wh_phrase(part: ClausePart) -> bool:
    """Whether a part is an introducer that no AEP could spell, such as "dessen Bericht"."""
    return part.role is Role.INTRODUCER and part.head < part.end - 1


def _best_plans(
    sentence: Sentence, choices: list[list[Arrangement]], count: int
) -> list[SentencePlan]:
    """The best arrangement of every clause, then the least costly changes of one clause."""
    best = [arrangements[0] for arrangements in choices]
    changes = [(at, other) for at, arrangements in enumerate(choices) for other in arrangements[1:]]
    changes.sort(key=lambda change: -change[1].readings[0].score)
    variants = [[*best[:at], other, *best[at + 1 :]] for at, other in changes[: count - 1]]
    return [lay_out(sentence, arrangements) for arrangements in [best, *variants]]


def lay_out(sentence: Sentence, arrangements: list[Arrangement]) -> SentencePlan:
    """The plan of these arrangements, which list an embedded clause before its holder."""
    finished: dict[int, tuple[int, list[GermanRun | Gap]]] = {}

    def expand(run: GermanRun) -> list[GermanRun | Gap]:
        pieces: list[GermanRun | Gap] = []
        start = run.start
        for inner in sorted(at for at in finished if run.start <= at < run.end):
            pieces += [run._replace(start=start, end=inner)] * (start < inner)
            start, inner_pieces = finished.pop(inner)
            pieces += inner_pieces
        return pieces + [run._replace(start=start)] * (start < run.end)

    for index, arrangement in enumerate(arrangements):
        clause = arrangement.clause
        pieces: list[GermanRun | Gap] = [
            GermanRun(part.start, part.end, index, -1)
            for part in clause.parts
            if part.role is Role.CONJUNCTION or _is_wh_phrase(part)
        ]
        for number, modifier in enumerate([*arrangement.order, None]):
            wordings: dict[str, float] = {}
            for reading in arrangement.readings:
                wordings.setdefault(
                    reading.gaps[number], reading.score - arrangement.readings[0].score
                )
            pieces += [Gap(index, number, wordings)] * any(wordings)
            if modifier is not None:
                part = arrangement.modifiers[modifier]
                pieces += expand(GermanRun(part.start, part.end, index, modifier))
        finished[clause.start] = clause.end, pieces
    pieces = expand(GermanRun(0, len(sentence), -1, -1))
    commas = _grammatical_commas(sentence, [arrangement.clause for arrangement in arrangements])
    return SentencePlan(
        sentence, arrangements, [cut for p in pieces for cut in _cut_commas(p, commas)]
    )


def _grammatical_commas(sentence: Sentence, clauses: list[GermanClause]) -> set[int]:
    """The commas that German must put around a dependent clause, and English need not."""
    places = [clause.start - 1 for clause in clauses if clause.kind is not Kind.MAIN]
    places += [clause.end for clause in clauses if clause.is_embedded]
    return {at for at in places if 0 <= at < len(sentence) and sentence.forms[at] == ","}


def _cut_commas(piece: GermanRun | Gap, commas: set[int]) -> list[GermanRun | Gap]:
    if isinstance(piece, Gap):
        return [piece]
    opens = piece.start in commas
    closes = piece.end - 1 in commas and piece.start + opens < piece.end
    run = piece._replace(start=piece.start + opens, end=piece.end - closes)
    comma: list[GermanRun | Gap] = [OPTIONAL_COMMA]
    return [*comma * opens, *[run] * (run.start < run.end), *comma * closes]


def slot_of(plan: SentencePlan, run: GermanRun) -> str:
    """What the best AEP makes of a run: the subject, the object, or a modifier at some position."""
    if run.modifier < 0:
        return "outside"
    aep = plan.arrangements[run.clause].readings[0].aep
    position = aep.positions[run.modifier]
    if position is Position.NULL:
        return "subject" if aep.subject == run.modifier else "object"
    return str(position)
