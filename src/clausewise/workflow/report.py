"""The files that a run's report and results page read or wait for."""

import json
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.workflow.paths import RunPaths

_EXPLAINED_SYSTEMS = ("aep", "best")
# The other sources are for the report's drawings and explorer.
_RESULTS_PAGE_SOURCES = ("table_files", "role_score_file", "translation_files", "summary_files")


def requested_tables(paths: RunPaths, optional: list[str]) -> list[str]:
    requested: list[str] = paths.config["report"]["extra_tables"]
    for name in requested:
        if name not in optional:
            choices = ", ".join(optional) or "none"
            raise ClausewiseError(f"report.extra_tables: no table `{name}`; this run has {choices}")
    return requested


def built_tables(paths: RunPaths, optional: list[str], targets: Collection[str]) -> list[str]:
    """The optional tables that exist, or that the targets of this call of Snakemake will build."""
    asked = {Path(target).stem for target in targets}
    return [
        name
        for name in optional
        if name in asked
        or ("ablations" in asked and "ablations" in name)
        or Path(paths.table_files(name)[0]).exists()
    ]


def awaited(targets: Iterable[str]) -> list[str]:
    """A file for each job that must end before a page can give the run's cost.

    The sheet for human evaluation and its key are a job's outputs only while they are absent.
    """
    return [str(file) for file in targets if Path(file).name not in ("sheet.csv", "key.json")]


def report_sources(
    paths: RunPaths, tables: Iterable[str], role_details: list[str], inputs: Mapping[str, Any]
) -> dict[str, Any]:
    """The file fields of `clausewise.report.page.run.Run`."""
    sources = {
        "table_files": [paths.table_files(name)[-1] for name in dict.fromkeys(tables)],
        "role_score_file": inputs.get("role_scores"),
        "role_detail_files": role_details,
        "summary_files": paths.summaries(),
    }
    if "translations" in inputs:
        sources |= {
            "source_file": paths.bitext_text("de", "de", "test"),
            "reference_file": paths.bitext_text("de", "en", "test"),
            "translation_files": inputs["translations"],
            "explanation_files": [
                Path(file).with_suffix(".jsonl")
                for system, file in inputs["translations"].items()
                if system in _EXPLAINED_SYSTEMS
            ],
        }
    return {field: files for field, files in sources.items() if files}


def results_page_sources(
    paths: RunPaths, tables: Iterable[str], inputs: Mapping[str, Any]
) -> dict[str, Any]:
    sources = report_sources(paths, tables, [], inputs)
    return {field: sources[field] for field in _RESULTS_PAGE_SOURCES if field in sources}


def input_files(sources: Mapping[str, Any]) -> list[str]:
    found: list[str] = []
    for files in sources.values():
        listed = list(files.values()) if isinstance(files, dict) else files
        found += map(str, listed if isinstance(listed, list) else [listed])
    return found


def manifest(paths: RunPaths, sources: Mapping[str, Any]) -> str:
    run = {key: paths.config[key] for key in ("name", "synthetic")}
    run["data_notes"] = paths.config["report"]["data_notes"]
    benchmarks = {"benchmark_folder": paths.results / "benchmarks"}
    return json.dumps({**run, **sources, **benchmarks}, default=str, ensure_ascii=False)
