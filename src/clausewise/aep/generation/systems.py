"""The AEP translation systems, each a way of turning trees into the decoder's inputs.

A sentence that AEPs cannot translate gets no input, and is left to the phrase-based system.
"""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from clausewise.aep.decisions import NO_PREPOSITION
from clausewise.aep.generation.planning import (
    Gap,
    GermanRun,
    Protection,
    SentencePlan,
    plan_sentences,
    unprotected,
)
from clausewise.aep.generation.reranker import (
    UNTRAINED,
    RerankedModel,
    candidate_lists,
    runs_of,
    wordings,
)
from clausewise.aep.model.predictor import AepModel
from clausewise.corpus.treebank import Treebank
from clausewise.phrases.decoder.decoder import Decoder
from clausewise.phrases.inputs import Demand, Hint, Input, Option

LATTICE_AEPS, LATTICE_PLANS = 48, 6
GAP = "[AEP]"  # stands in the decoder's input for words that an AEP supplies
SENTENCE_ENDS = frozenset(".!?")
LATTICE_WEIGHTS = {
    "aep_order": 3.0,
    "aep_wording": 2.5,
    "aep_words": 1.0,
    "aep_comma": 0.1,
    "aep_deleted": -3.4,
    "aep_preposition": 0.5,
}


def reranked(
    system: RerankedModel, trees: Treebank, decoder: Decoder, protect: Protection = unprotected
) -> list[list[Input]]:
    """The slides' system: the best AEP, and the re-ranker's choice for each modifier."""
    planned = list(plan_sentences(system.model, trees))
    runs = runs_of([plan for plans in planned for plan in plans])
    chosen = map(system.choose, candidate_lists(runs, decoder, system.n_best, protect))
    return [[_fixed_input(plan, chosen) for plan in plans] for plans in planned]


def first_best(
    model: AepModel, trees: Treebank, decoder: Decoder, protect: Protection = unprotected
) -> list[list[Input]]:
    """The best AEP, and the best translation of each modifier on its own."""
    return reranked(RerankedModel(model, UNTRAINED, n_best=1), trees, decoder, protect)


def lattice(
    model: AepModel, trees: Treebank, protect: Protection = unprotected
) -> list[list[Input]]:
    """The finite-state system: the decoder chooses among n-best AEPs and modifier translations."""
    planned = plan_sentences(model, trees, LATTICE_AEPS, LATTICE_PLANS)
    return [
        [protect(plan.row, _lattice_input(plan), origins(plan)) for plan in plans]
        for plans in planned
    ]


def piece_starts(plan: SentencePlan) -> list[int]:
    """Where each piece of a plan starts in its Input, and where the last one ends."""
    sizes = (
        piece.end - piece.start if isinstance(piece, GermanRun) else 1 for piece in plan.pieces
    )
    return list(accumulate(sizes, initial=0))


def origins(plan: SentencePlan) -> list[int]:
    """The word of the tree behind each word of a plan's Input, or -1."""
    return [
        word
        for piece in plan.pieces
        for word in (range(piece.start, piece.end) if isinstance(piece, GermanRun) else [-1])
    ]


def _words(plan: SentencePlan) -> list[str]:
    return [GAP if word < 0 else plan.sentence.forms[word] for word in origins(plan)]


def _preposition_hints(plan: SentencePlan, run: GermanRun, position: int) -> list[Hint]:
    """A hint for the best AEP's choice of the preposition that opens a modifier, if any."""
    arrangement = plan.arrangements[run.clause]
    if run.modifier < 0 or arrangement.modifiers[run.modifier].start != run.start:
        return []
    word = arrangement.readings[0].aep.prepositions[run.modifier]
    return [] if word in ("", NO_PREPOSITION) else [Hint(position, word, 1.0, "aep_preposition")]


def _fixed_input(plan: SentencePlan, translations: Iterator[list[str]]) -> Input:
    starts = piece_starts(plan)
    spans = zip(pairwise(starts), wordings(plan, translations), strict=True)
    options = [Option(start, end, words, forced=True) for (start, end), words in spans]
    return Input(_words(plan), walls=starts[1:-1], options=options, note=plan)


def _lattice_input(plan: SentencePlan) -> Input:
    starts = piece_starts(plan)
    options, hints = [], []
    for piece, start in zip(plan.pieces, starts, strict=False):
        if isinstance(piece, Gap):
            for text, score in piece.wordings.items():
                features = {
                    "aep_wording": score,
                    "aep_words": len(text.split()),
                    "aep_comma": text == ",",
                }
                options.append(Option(start, start + 1, text.split(), features, forced=True))
        else:
            hints += _preposition_hints(plan, piece, start)
    # Neighbours in both languages need no wall, so that a phrase may span them.
    walls = [
        start
        for (before, after), start in zip(pairwise(plan.pieces), starts[1:], strict=False)
        if not (
            isinstance(before, GermanRun)
            and isinstance(after, GermanRun)
            and before.end == after.start
        )
    ]
    deleted = sum(len(a.modifiers) - len(a.order) for a in plan.arrangements)
    features = {"aep_order": plan.score, "aep_deleted": deleted}
    words = _words(plan)
    demands = [Demand(len(words) - 1, SENTENCE_ENDS)] if words[-1] in SENTENCE_ENDS else []
    return Input(words, walls, options, features, hints, note=plan, demands=demands)
