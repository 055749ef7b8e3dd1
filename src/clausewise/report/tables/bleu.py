"""`table_bleu`, and the ablations of the default translator."""

import statistics
from collections.abc import Mapping
from typing import Any

import pandas as pd

from clausewise.evaluation.bleu import TRIALS, Scored, TranslationScorer, randomisation_p
from clausewise.evaluation.sign_test import bleu_votes
from clausewise.report.cells import Joined
from clausewise.report.names import INGREDIENTS
from clausewise.report.table import Table
from clausewise.translation.recipes import ABLATIONS, CONTROL, SYSTEMS, seed_of
from clausewise.translation.recipes import DEFAULT_SYSTEM as BEST

_DECIMALS = {"p": 4, "sign p": 4, "lead p": 4, "by AEPs (%)": 1}
_SMALLEST_P = 0.0001
_SYNTHETIC = "The data is synthetic: these figures say nothing about real text."

Outputs = Mapping[str, list[str]]


def bleu_table(
    references: list[str],
    outputs: Outputs,
    seed: int,
    aep_shares: Mapping[str, float] | None = None,
    synthetic: bool = False,
) -> Table:
    """The table of each system's BLEU against the first's.

    With `aep_shares`, the systems are a run's, and stand beside the published figures.
    """
    scorer = TranslationScorer(references)
    scores = {system: scorer.score(lines) for system, lines in outputs.items()}
    baseline = next(iter(scores))
    frame = _compare(scores, baseline, seed)
    notes = [
        *_method_notes(scorer, len(references), baseline),
        "The sign test counts the sentences that raise, lower or keep the corpus BLEU of"
        f" {baseline} when only that sentence is swapped in. A p under {_SMALLEST_P} is shown as"
        f" {_SMALLEST_P}.",
    ]
    votes = {
        system: bleu_votes(scores[baseline].statistics, scored.statistics)
        for system, scored in scores.items()
        if system != baseline
    }
    _add(
        frame,
        "better / worse / tied",
        {s: Joined(list(map(int, v)), " / ") for s, v in votes.items()},
    )
    _add(frame, "sign p", {s: max(vote.p, _SMALLEST_P) for s, vote in votes.items()})
    if BEST in scores and baseline != BEST:
        notes += _add_lead_of_best(frame, scores, seed)
    if aep_shares is not None:
        _add(frame, "by AEPs (%)", {system: 100 * share for system, share in aep_shares.items()})
        published = {name: list(SYSTEMS[name].published) for name in aep_shares if name in SYSTEMS}
        _add(frame, "published", {s: Joined(bleu, " vs ") for s, bleu in published.items() if bleu})
        notes += [
            "by AEPs: the share of sentences that AEPs built; phrases alone took the rest. In"
            f" {BEST}, AEPs build no sentence: at most they favour some phrases.",
            "published: the slides' BLEU for the system and for its own baseline. They used other"
            " test sentences, constituency parsers and 750,000 Europarl pairs, so only the gaps"
            " compare. Their AEPs took 1,335 sentences of 2,000.",
        ]
    bold = {(int(frame["BLEU"].argmax()), "BLEU")}
    return Table("Translation quality", frame, [_SYNTHETIC] * synthetic + notes, bold, _DECIMALS)


def ablation_table(
    references: list[str], outputs: Outputs, seed: int, synthetic: bool = False
) -> Table:
    """The table of each variant against `best`, with the spread of `best` over tuning seeds."""
    scorer = TranslationScorer(references)
    scores = {system: scorer.score(lines) for system, lines in outputs.items()}
    notes = _method_notes(scorer, len(references), BEST)
    reseeded = [scored.bleu for system, scored in scores.items() if seed_of(system) is not None]
    if len(reseeded) > 1:
        notes.insert(
            0,
            f"Over {len(reseeded)} tuning seeds, {BEST} scores {statistics.mean(reseeded):.2f}"
            f" ± {statistics.stdev(reseeded):.2f} BLEU (mean and standard deviation), from"
            f" {min(reseeded):.2f} to {max(reseeded):.2f}. The p values do not count this noise.",
        )
    meanings = {system: f"lacks {INGREDIENTS[name]}" for system, name in ABLATIONS.items()}
    meanings[CONTROL] = "has no clause order and no AEPs"
    notes.append(
        "".join(f"{system} {meanings[system]}. " for system in scores if system in meanings)
        + f"A {BEST}-seed row is {BEST} tuned again with another seed."
    )
    title = "Ablations of the default translator, best"
    frame = _compare(scores, BEST, seed)
    return Table(title, frame, [_SYNTHETIC] * synthetic + notes, decimals=_DECIMALS)


def _compare(scores: Mapping[str, Scored], baseline: str, seed: int) -> pd.DataFrame:
    frame = pd.DataFrame(
        [(system, scored.bleu, scored.chrf) for system, scored in scores.items()],
        columns=["system", "BLEU", "chrF"],
    )
    gains, chances = _gaps(scores, baseline, seed)
    _add(frame, "gain", gains)
    _add(frame, "p", chances)
    return frame


def _gaps(
    scores: Mapping[str, Scored], baseline: str, seed: int
) -> tuple[dict[str, float], dict[str, float]]:
    """How far each other system is over the baseline, and the p value of that."""
    base = scores[baseline]
    others = {system: scored for system, scored in scores.items() if system != baseline}
    return (
        {system: scored.bleu - base.bleu for system, scored in others.items()},
        {s: randomisation_p(base.statistics, o.statistics, seed) for s, o in others.items()},
    )


def _add_lead_of_best(frame: pd.DataFrame, scores: Mapping[str, Scored], seed: int) -> list[str]:
    gains, chances = _gaps(scores, BEST, seed)
    _add(frame, "lead of best", {system: 0 - gain for system, gain in gains.items()})
    _add(frame, "lead p", chances)
    notes = [f"lead of best: the BLEU of {BEST} less the row's, with the same test as p."]
    if CONTROL in scores:
        notes.append(
            f"{CONTROL} is {BEST} with no clause order and no AEPs, so clause structure is worth"
            f" {0 - gains[CONTROL]:+.2f} BLEU (p = {chances[CONTROL]:.4f})."
        )
    return notes


def _add(frame: pd.DataFrame, column: str, values: Mapping[str, Any]) -> None:
    frame[column] = [values.get(system) for system in frame["system"]]


def _method_notes(scorer: TranslationScorer, sentences: int, baseline: str) -> list[str]:
    signatures = "; ".join(f"{name} {text}" for name, text in scorer.signatures().items())
    return [
        f"{sentences:,} sentences, detokenised, ignoring case. {signatures}.",
        f"gain: BLEU over {baseline}. p: paired approximate randomisation on BLEU, two-sided,"
        f" {TRIALS:,} trials.",
    ]
