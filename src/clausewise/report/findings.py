"""What a run found, in a few sentences computed from its numbers."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from clausewise.report.names import TRANSLATION_SYSTEMS, language_name
from clausewise.report.run import Run

SIGNIFICANCE = 0.05


class Finding(NamedTuple):
    lead: str
    detail: str


def findings(run: Run) -> list[Finding]:
    found = [] if run.role_scores is None else role_findings(run.role_scores)
    return found + ([] if run.bleu_scores is None else translation_findings(run.bleu_scores))


def _listed(items: Iterable[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def _signed(value: float) -> str:
    return f"{round(value, 1) + 0:+.1f}".replace("-", "−")


def _by_language(values: pd.Series, signed: bool = True) -> str:
    return _listed(
        f"{_signed(value) if signed else f'{value:.1f}%'} in {language_name(str(code))}"
        for code, value in values.dropna().items()
    )


def _span(values: pd.Series) -> str:
    low, high = _signed(values.min()), _signed(values.max())
    return low if low == high else f"{low} to {high}"


def role_findings(scores: pd.DataFrame) -> list[Finding]:
    """In domain, from English, at the sample size on which most systems were compared."""
    rows = scores.query("source == 'en' and setup == 'projection' and test != 'ood'")
    sampled = rows[rows["system"] != "full"]
    if "init" not in set(sampled["system"]):
        return []
    size = int(sampled.groupby("size")["system"].nunique().idxmax())
    rows = rows[(rows["size"] == size) | (rows["system"] == "full")]
    means = rows.pivot_table("accuracy", "target", "system", sort=False)
    found = [_best_labeller(means, size)] if "best" in means else []
    found += [_paper_labeller(means, size)] if "joint" in means else []
    part = "development" if "dev" in set(rows["test"]) else "test"
    method = f"Means of {rows['sample'].nunique()} samples, on the {part} sets."
    return [Finding(lead, f"{detail} {method}") for lead, detail in found]


def _best_labeller(means: pd.DataFrame, size: int) -> Finding:
    gains = means["best"] - means["init"]
    lead = (
        f"With {size:,} labelled arguments and a bitext, the best role labeller scores "
        f"{_span(gains)} points against those labels alone."
    )
    detail = f"The change in accuracy is {_by_language(gains)}."
    detail += f" It reaches {_by_language(means['best'], signed=False)}."
    if "best-encoder" in means:
        accuracies = _by_language(means["best-encoder"], signed=False)
        detail += f" With a pretrained encoder it reaches {accuracies}."
    return Finding(lead, detail)


def _paper_labeller(means: pd.DataFrame, size: int) -> Finding:
    lead = (
        f"The 2013 paper's joint inference scores {_span(means['joint'] - means['self'])} points "
        f"against self-training, and {_span(means['joint'] - means['init'])} against the labels "
        "alone."
    )
    detail = f"Alone, {size:,} labelled arguments give {_by_language(means['init'], signed=False)}."
    if "oracle" in means:
        gains = _by_language(means["oracle"] - means["init"])
        detail += f" An oracle correspondence model changes that by {gains}."
    if "full" in means:
        detail += f" The full labelled set gives {_by_language(means['full'], signed=False)}."
    return Finding(lead, detail)


def _significance(p: float) -> str:
    if pd.isna(p):
        return ""
    shown = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
    return f" ({shown})" if p < SIGNIFICANCE else f" (not significant, {shown})"


def translation_findings(scores: pd.DataFrame) -> list[Finding]:
    bleu = scores["BLEU"].astype(float)
    if "phrase" not in bleu:
        return []
    gains = bleu - bleu["phrase"]

    def against_baseline(system: str) -> str:
        return f"{system} {_signed(gains[system])}{_significance(scores['p'][system])}"

    found = []
    if "best" in bleu:
        lead = (
            f"The best translator scores {bleu['best']:.1f} BLEU, {_signed(gains['best'])} against "
            f"the phrase-based baseline{_significance(scores['p']['best'])}."
        )
        detail = f"The baseline scores {bleu['phrase']:.1f}."
        if "best-no-clauses" in bleu:
            share = _signed(bleu["best"] - bleu["best-no-clauses"])
            detail += f" Clause structure accounts for {share} of the difference."
        detail += "".join(
            f" The outside system {system} scores {bleu[system]:.1f}."
            for system in bleu.index
            if system not in TRANSLATION_SYSTEMS
        )
        found.append(Finding(lead, detail))
    if aep_systems := [system for system in bleu.index if system.startswith("aep")]:
        lead = (
            f"The slides' AEP systems score {_span(gains[aep_systems])} BLEU against the "
            f"phrase-based baseline's {bleu['phrase']:.1f}."
        )
        compared = [*aep_systems, *(["restructured"] if "restructured" in bleu else [])]
        found.append(Finding(lead, f"By system: {_listed(map(against_baseline, compared))}."))
    return found
