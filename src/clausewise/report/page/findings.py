"""What a run found, in a few sentences computed from its numbers."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import pandas as pd

from clausewise.report.cells import SMALLEST_P, PValue, draw
from clausewise.report.names import TIERS, language_name, role_system_name
from clausewise.report.page.run import Run
from clausewise.report.tables.f1 import curve_scores, variants
from clausewise.report.tables.meaning import OUT_OF
from clausewise.translation.recipes import AEP_SYSTEMS, BASELINE, CONTROL, SYSTEMS

SIGNIFICANCE = 0.05


class Conclusion(NamedTuple):
    lead: str
    detail: str


def findings(run: Run) -> list[Conclusion]:
    found = [] if run.f1_scores is None else f1_findings(run.f1_scores)
    found += [] if run.role_scores is None else role_findings(run.role_scores)
    found += [] if run.bleu_scores is None else translation_findings(run.bleu_scores)
    for name, find in (("table_meaning", meaning_findings), ("table_pairs", pair_findings)):
        found += find(run.tables[name].frame) if name in run.tables else []
    return found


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


def f1_findings(scores: pd.DataFrame) -> list[Conclusion]:
    """The findings on argument F1, in domain: at the main size, with more labels, and with none."""
    rows = scores[(scores["test"] != "ood") & scores["system"].isin(TIERS)]
    # Of the samples, only those of the main size are also scored with nothing given.
    size = rows.query("given == 'nothing' and not whole")["size"].max()
    amounts = {
        f"From {size:,} labelled arguments": rows[(rows["size"] == size) & ~rows["whole"]],
        "From the whole corpus": rows[rows["whole"]],
        "With no labels at all": rows[rows["size"] == 0],
    }
    found = [_f1_from(amount, own) for amount, own in amounts.items() if len(own)]
    return [*found, _more_labels(curve_scores(rows))]


def _f1_from(amount: str, rows: pd.DataFrame) -> Conclusion:
    """The F1 of the default tier and of the encoder's, with no frame inventory."""
    plain = rows[~rows["inventory"]]
    means = plain.pivot_table("f1", "language", ["system", "given"], sort=False)
    systems = [tier for tier in ("best", "best-encoder") if tier in means] or ["train"]
    extents, sentences = [], []
    for system in systems:
        own = means[system].dropna()
        ends = own["predicates"].agg(["min", "max"]).map("{:.1f}".format)
        extents.append(f"{' to '.join(ends.unique())} with {system}")
        figures = (
            f"{f1['predicates']:.1f} ({f1['nothing']:.1f}) in {language_name(str(code))}"
            for code, f1 in own.iterrows()
        )
        sentences.append(f"With {system} it is {_listed(figures)}.")
    given = means.xs("predicates", axis="columns", level="given").reindex(columns=TIERS)
    if len(gains := (given["best"] - given["train"]).dropna()):
        sentences.append(f"Against the labels alone, best scores {_span(gains)}.")
    sentences.append("The predicates are given; in brackets, nothing is.")
    return Conclusion(f"{amount}, argument F1 is {', and '.join(extents)}.", " ".join(sentences))


def _more_labels(rows: pd.DataFrame) -> Conclusion:
    """The steps of the learning curves on which the mean F1 falls."""
    steps, falls = 0, []
    for name, own in variants(rows):
        for system, curve in own.groupby("system"):
            means = curve.groupby("size")["f1"].mean()
            steps += len(means) - 1
            falls += [
                f"{system} {_signed(after - before)} in {name} from {fewer:,} to {more:,}"
                for (fewer, before), (more, after) in pairwise(means.items())
                if round(after - before, 1) < 0
            ]
    detail = f"The learning curves take {steps} steps from one number of labels to the next."
    if not falls:
        return Conclusion("No labeller got worse with more labels.", detail)
    lead = "More labels can make a labeller worse."
    return Conclusion(lead, f"{detail} Mean F1 falls on {len(falls)}: {'; '.join(falls)}.")


def role_findings(scores: pd.DataFrame) -> list[Conclusion]:
    """The findings on roles: in domain, from English, at the size with the most systems."""
    rows = scores.query("source == 'en' and setup == 'projection' and test != 'ood'")
    sampled = rows[rows["system"] != "full"]
    if "init" not in set(sampled["system"]):
        return []
    size = int(sampled.groupby("size")["system"].nunique().idxmax())
    rows = rows[(rows["size"] == size) | (rows["system"] == "full")]
    means = rows.pivot_table("accuracy", "target", "system", sort=False)
    found = [_best_labeller(means, size)] if "best" in means else []
    found += [_paper_labeller(means, size)] if "joint" in means else []
    parts = _listed({"dev": "development"}.get(part, part) for part in rows["test"].unique())
    samples = rows[rows["system"] == "init"]["sample"].nunique()
    method = f"Means of {samples} samples" if samples > 1 else "From one sample"
    if (fewer := rows[rows["system"] == "best-encoder"]["sample"].nunique()) not in (0, samples):
        method += f" ({fewer} with the encoder)"
    method += f", on the {parts} sets. The tables say which gaps are significant."
    return [Conclusion(lead, f"{detail} {method}") for lead, detail in found]


def _best_labeller(means: pd.DataFrame, size: int) -> Conclusion:
    gains = means["best"] - means["init"]
    lead = (
        f"With {size:,} labelled arguments and a bitext, the default role labeller (best) "
        f"scores {_span(gains)} points of accuracy on given arguments against the paper's INIT."
    )
    detail = f"The change in accuracy is {_by_language(gains)}."
    detail += f" It reaches {_by_language(means['best'], signed=False)}."
    if "best-encoder" in means:
        accuracies = _by_language(means["best-encoder"], signed=False)
        detail += f" With a pretrained encoder it reaches {accuracies}."
    # ORACLE and FULL draw on more labels than the sample.
    rivals = means.drop(columns=["oracle", "full"], errors="ignore")
    leaders = rivals.idxmax(axis="columns")[rivals.max(axis="columns") > rivals["best"]]
    if len(leaders):
        places = (
            f"{role_system_name(str(system))} in {_listed(map(language_name, group.index))}"
            for system, group in leaders.groupby(leaders, sort=False)
        )
        detail += f" Others score higher from the same labels, led by {', and by '.join(places)}."
    return Conclusion(lead, detail)


def _paper_labeller(means: pd.DataFrame, size: int) -> Conclusion:
    lead = (
        f"The 2013 paper's joint inference scores {_span(means['joint'] - means['self'])} points "
        f"against self-training, and {_span(means['joint'] - means['init'])} against the labels "
        "alone."
    )
    detail = f"Alone, {size:,} labelled arguments give {_by_language(means['init'], signed=False)}."
    if "oracle" in means:
        gains = _by_language(means["oracle"] - means["init"])
        detail += f" Against that, joint inference with an oracle correspondence scores {gains}."
    if "full" in means:
        detail += f" The full labelled set gives {_by_language(means['full'], signed=False)}."
    return Conclusion(lead, detail)


def _significance(p: float) -> str:
    if pd.isna(p):
        return ""
    shown = f"p < {SMALLEST_P}" if p < SMALLEST_P else f"p = {draw(PValue(p))}"
    return f" ({shown})" if p < SIGNIFICANCE else f" (not significant, {shown})"


def translation_findings(scores: pd.DataFrame) -> list[Conclusion]:
    if BASELINE not in scores.index:
        return []
    found = [_best_translator(scores)] if "best" in scores.index else []
    aep_systems = [system for system in scores.index if system in AEP_SYSTEMS]
    return found + ([_slides_translators(scores, aep_systems)] if aep_systems else [])


def meaning_findings(errors: pd.DataFrame) -> list[Conclusion]:
    counts = errors.set_index("system")
    kinds = [kind for kind in counts if kind.endswith(" lost") and counts[kind][OUT_OF]]
    if "best" not in counts.index or not kinds:
        return []

    def losses(system: str) -> str:
        return _listed(
            f"a {kind.split()[0]} in {counts[kind][system]:,} of {counts[kind][OUT_OF]:,}"
            for kind in kinds
        )

    lead = f"Of the test sentences that have one, best loses {losses('best')}."
    is_compared = BASELINE in counts.index
    return [Conclusion(lead, f"The baseline loses {losses(BASELINE)}." if is_compared else "")]


def pair_findings(scores: pd.DataFrame) -> list[Conclusion]:
    compared = scores["pair"].isin(
        scores.drop_duplicates("pair").query("system == @BASELINE")["pair"]
    )
    best = scores[compared & (scores["system"] == "best")]
    if best.empty:
        return []
    gains = (f"{row.pair} {_signed(row.gain)}{_significance(row.p)}" for row in best.itertuples())
    lead = f"Across the pairs, best scores {_span(best['gain'])} BLEU against the baseline."
    return [Conclusion(lead, f"By pair: {_listed(gains)}.")]


def _best_translator(scores: pd.DataFrame) -> Conclusion:
    bleu = scores["BLEU"]

    def lead_over(system: str) -> str:
        return _signed(bleu["best"] - bleu[system]) + _significance(scores["lead p"][system])

    lead = (
        f"The default translator (best) scores {bleu['best']:.1f} BLEU, "
        f"{_signed(bleu['best'] - bleu[BASELINE])} against the phrase-based baseline"
        f"{_significance(scores['p']['best'])}."
    )
    detail = f"The baseline scores {bleu[BASELINE]:.1f}."
    if bleu.max() > bleu["best"]:
        lead += f" The highest score is that of {bleu.idxmax()}, {bleu.max():.1f}."
    if CONTROL in bleu:
        detail += " Against itself without clause structure, best scores "
        detail += f"{lead_over(CONTROL)}."
    for system in bleu.index:
        if system not in SYSTEMS:
            detail += f" Against {system}, at {bleu[system]:.1f}, best scores {lead_over(system)}."
    return Conclusion(lead, detail)


def _slides_translators(scores: pd.DataFrame, aep_systems: list[str]) -> Conclusion:
    gains = scores["BLEU"] - scores["BLEU"][BASELINE]
    lead = (
        f"The tree-to-tree (AEP) systems score {_span(gains[aep_systems])} BLEU against the "
        "phrase-based baseline."
    )
    gaps = {name: _signed(gains[name]) + _significance(scores["p"][name]) for name in gains.index}
    detail = f"By system: {_listed(f'{name} {gaps[name]}' for name in aep_systems)}."
    if "restructured" in gaps:
        detail += f" Reordering the German by rule, with no AEPs, scores {gaps['restructured']}."
    return Conclusion(lead, detail)
