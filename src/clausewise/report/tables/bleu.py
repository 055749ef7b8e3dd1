"""`table_bleu`, and the ablations of the default translator."""

import statistics
from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from clausewise.evaluation.bleu import TRIALS, Scored, TranslationScorer, randomisation_p
from clausewise.evaluation.sign_test import bleu_votes
from clausewise.report.cells import Joined
from clausewise.report.names import INGREDIENTS
from clausewise.report.table import Table
from clausewise.translation.recipes import ABLATIONS, AEP_SYSTEMS, CONTROL, SYSTEMS, seed_of
from clausewise.translation.recipes import DEFAULT_SYSTEM as BEST

_DECIMALS = {"p": 4, "sign p": 4, "lead p": 4, "by AEPs (%)": 1}
_SMALLEST_P = 0.0001
SYNTHETIC = "The data is synthetic: these figures say nothing about real text."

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
    tallies = {s: Joined(list(map(int, vote)), " / ") for s, vote in votes.items()}
    frame["better / worse / tied"] = tallies
    frame["sign p"] = {s: max(vote.p, _SMALLEST_P) for s, vote in votes.items()}
    if BEST in scores and baseline != BEST:
        notes += _add_lead_of_best(frame, scores, seed)
    if aep_shares is not None and aep_shares.keys() & AEP_SYSTEMS:
        frame["by AEPs (%)"] = {system: 100 * share for system, share in aep_shares.items()}
        published = {name: list(SYSTEMS[name].published) for name in aep_shares if name in SYSTEMS}
        frame["published"] = {s: Joined(bleu, " vs ") for s, bleu in published.items() if bleu}
        notes += [
            "by AEPs: the share of sentences that AEPs built; phrases alone took the rest.",
            "published: the slides' BLEU for the system and for its own baseline. They used other"
            " test sentences, constituency parsers and 750,000 Europarl pairs, so only the gaps"
            " compare. Their AEPs took 1,335 sentences of 2,000.",
        ]
    bold = {(int(frame["BLEU"].argmax()), "BLEU")}
    notes = [SYNTHETIC] * synthetic + notes
    return Table("Translation quality", frame.reset_index(), notes, bold, _DECIMALS)


class PairOutputs(NamedTuple):
    training_pairs: int
    references: list[str]
    outputs: Outputs


def pairs_table(pairs: Mapping[str, PairOutputs], seed: int, synthetic: bool = False) -> Table:
    """The table of each pair's systems against its first."""
    frames: list[pd.DataFrame] = []
    bold = set()
    for name, (size, references, outputs) in pairs.items():
        scorer = TranslationScorer(references)
        scores = {system: scorer.score(lines) for system, lines in outputs.items()}
        frame = _compare(scores, next(iter(scores)), seed).reset_index()
        bold.add((sum(map(len, frames)) + int(frame["BLEU"].argmax()), "BLEU"))
        frame.insert(0, "pair", name)
        frames.append(frame.assign(**{"training pairs": size, "test pairs": len(references)}))
    notes = [SYNTHETIC] * synthetic + _method_notes(scorer, None, "the pair's first system")
    frame = pd.concat(frames, ignore_index=True)
    return Table("Translation quality by pair", frame, notes, bold, _DECIMALS)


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
    meanings[CONTROL] = "has no learnt order"
    notes.append(
        "".join(f"{system} {meanings[system]}. " for system in scores if system in meanings)
        + f"A {BEST}-seed row is {BEST} tuned again with another seed."
    )
    title = "Ablations of the default translator, best"
    frame = _compare(scores, BEST, seed).reset_index()
    return Table(title, frame, [SYNTHETIC] * synthetic + notes, decimals=_DECIMALS)


def _compare(scores: Mapping[str, Scored], baseline: str, seed: int) -> pd.DataFrame:
    """Each system's scores, and for all but the baseline the gain over it and its p value."""
    base = scores[baseline]
    rows = {system: {"BLEU": own.bleu, "chrF": own.chrf} for system, own in scores.items()}
    for system in scores.keys() - {baseline}:
        p = randomisation_p(base.statistics, scores[system].statistics, seed)
        rows[system] |= {"gain": scores[system].bleu - base.bleu, "p": p}
    return pd.DataFrame(rows.values(), pd.Index(rows, name="system"), ["BLEU", "chrF", "gain", "p"])


def _add_lead_of_best(frame: pd.DataFrame, scores: Mapping[str, Scored], seed: int) -> list[str]:
    against_best = _compare(scores, BEST, seed)
    frame["lead of best"], frame["lead p"] = 0 - against_best["gain"], against_best["p"]
    notes = [f"lead of best: the BLEU of {BEST} less the row's, with the same test as p."]
    if CONTROL in scores:
        notes.append(
            f"{CONTROL} is {BEST} with no learnt order, so clause structure is worth"
            f" {frame['lead of best'][CONTROL]:+.2f} BLEU (p = {frame['lead p'][CONTROL]:.4f})."
        )
    return notes


def _method_notes(scorer: TranslationScorer, sentences: int | None, baseline: str) -> list[str]:
    signatures = "; ".join(f"{name} {text}" for name, text in scorer.signatures().items())
    text = f"{sentences:,} sentences" if sentences else "The test sets"
    return [
        f"{text}, detokenised, ignoring case. {signatures}.",
        f"gain: BLEU over {baseline}. p: paired approximate randomisation on BLEU, two-sided,"
        f" {TRIALS:,} trials.",
    ]
