"""Checks that a run's folders hold nothing of the user's that the run would replace."""

from pathlib import Path

from clausewise.demo.folder import CHECKSUMS, check_demo_folder
from clausewise.errors import InputError
from clausewise.workflow.paths import RunPaths

_RESULTS = (
    *("alignments", "corpora", "figures", "models", "roles", "tables", "translations"),
    *("report.html", "results.md"),
)
_SIGNS_OF_A_RUN = (
    "runs/2*.json",
    "logs/import_*.log",
    "logs/fetch_*.log",
    "logs/demo_data.log",
    "corpora/summaries",
)


def check_folders(paths: RunPaths) -> None:
    """Snakemake deletes a job's outputs before it starts, so a job could not check this itself."""
    results = paths.results
    if paths.config["synthetic"]:
        is_own = paths.data == results / "data" and _holds_a_run(results)
        if (paths.data / CHECKSUMS).exists() or not is_own:
            check_demo_folder(paths.data)
    for place in (results / name for name in _RESULTS):
        # A job that has just been submitted has empty folders for its outputs.
        is_filled = place.is_file() or any(path.is_file() for path in place.rglob("*"))
        if is_filled and not _holds_a_run(results):
            cause = "was not written by a run, and a run would replace it; set `results_dir`"
            raise InputError(place, None, f"{cause} to a folder of its own")
        for file in paths.user_files():
            if Path(file).resolve().is_relative_to(place.resolve()):
                cause = f"is an input, but a run replaces what is in {place}; move it elsewhere"
                raise InputError(file, None, cause)


def _holds_a_run(results: Path) -> bool:
    return any(any(results.glob(pattern)) for pattern in _SIGNS_OF_A_RUN)
