"""The tables of what a run dropped from its data, and of what it cost."""

import platform
import re
from pathlib import Path

import pandas as pd

from clausewise.report.page.run import Record, Run
from clausewise.report.table import Table
from clausewise.runtime.threads import available_cores


def account_tables(run: Run) -> dict[str, Table]:
    tables = {"dropped": dropped_table(run.summaries())} if run.summary_files else {}
    found = sorted(run.benchmark_folder.glob("*.tsv")) if run.benchmark_folder else []
    # A page cannot know its own time.
    if files := [path for path in found if path.stem not in ("report", "results_page")]:
        tables["cost"] = cost_table(files)
    return tables


def dropped_table(summaries: list[Record]) -> Table:
    rows = [
        {
            **{key: summary[key] for key in ("corpus", "unit", "read", "kept")},
            "dropped": summary["read"] - summary["kept"],
            "why": "; ".join(f"{cause}: {count:,}" for cause, count in summary["dropped"].items()),
        }
        for summary in summaries
    ]
    note = "A pair is dropped from both sides at once. Dev and test bitexts keep every line."
    return Table("What was dropped from the data", pd.DataFrame(rows), [note])


def _machine() -> str:
    details = Path("/proc/cpuinfo")
    models = re.findall(r"model name\s*: (.*)", details.read_text()) if details.exists() else []
    processor = models[0] if models else platform.machine()
    return f"{platform.system()} with {available_cores()} cores ({processor})"


def cost_table(benchmark_files: list[Path]) -> Table:
    """Each rule's time and memory, from Snakemake's benchmark files (RULE.WILDCARDS.tsv)."""
    jobs = pd.concat(
        pd.read_csv(path, sep="\t", na_values=["-"], usecols=["s", "cpu_time", "max_rss"])
        .astype(float)
        .assign(step=path.name.partition(".")[0])
        for path in benchmark_files
    )
    columns = {
        "jobs": ("s", "size"),
        "wall time (s)": ("s", "sum"),
        "CPU time (s)": ("cpu_time", lambda seconds: seconds.sum(min_count=1)),
        "peak memory (MB)": ("max_rss", "max"),
    }
    steps = jobs.groupby("step").agg(**columns).sort_values("wall time (s)", ascending=False)
    total = jobs.assign(step="all steps").groupby("step").agg(**columns)
    frame = pd.concat([total, steps]).reset_index()
    notes = [
        "Times are summed over the latest run of each job in this results folder, apart from the "
        "jobs that write the report and the results page. Jobs overlap, so the whole run takes "
        "less than the sum. Memory is the resident size of the largest job.",
        "Snakemake samples CPU time and memory at intervals of up to 30 seconds, so it misses the "
        "end of each job: both are lower bounds.",
        f"This page was written on {_machine()}.",
    ]
    bold = {(0, column) for column in frame.columns}
    return Table("Time and memory", frame, notes, bold, decimals=0)
