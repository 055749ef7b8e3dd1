"""Checks that a run's folders hold nothing of the user's that the run would replace."""

from itertools import chain, product
from pathlib import Path

from clausewise.demo.folder import CHECKSUMS, check_demo_folder
from clausewise.errors import InputError
from clausewise.workflow.paths import RunPaths

_RESULTS = (
    *("alignments", "corpora", "figures", "models", "roles", "tables", "translations"),
    *("report.html", "results.md"),
)
# Names that are unlikely to be anyone else's.
_SIGNS_OF_A_RUN = (
    f"runs/{'[0-9]' * 8}-{'[0-9]' * 6}.json",
    *(f"logs/{rule}.*.log" for rule in ("import_roles", "import_bitext", "import_text")),
    *(
        "logs/fetch_stanza.*.log",
        "logs/name_spacy.*.log",
        "logs/fetch_encoder.log",
        "logs/demo_data.log",
    ),
    "corpora/summaries/*.*.*.json",
)


def check_folders(paths: RunPaths) -> None:
    """Snakemake deletes a job's outputs before it starts, so a job could not check this itself."""
    results = paths.results
    if paths.config.synthetic:
        # The demo of release 0.2.0 wrote no checksums.
        is_own = paths.data == results / "data" and (results / "logs/demo_data.log").exists()
        if (paths.data / CHECKSUMS).exists() or not is_own:
            check_demo_folder(paths.data)
    places = [results / name for name in _RESULTS]
    parsers = [Path(paths.parser_folder(language)) for language in paths.parsed_by("model")]
    # The run writes in `models/parsers` only the parsers that it trains.
    trained = [Path(paths.parser_folder(code)) for code in paths.parsed_by("trained", "distilled")]
    beside = [folder for folder in parsers if _is_in(folder, [results / "models/parsers"])]
    _refuse_inputs(beside, trained)
    pipelines = [paths.parsers[code].path for code in paths.parsed_by("spacy")]
    parsers += [Path(paths.data_path(path)) for path in pipelines if path]
    _refuse_inputs([*map(Path, paths.user_files()), *(set(parsers) - set(beside))], places)
    if any(any(results.glob(pattern)) for pattern in _SIGNS_OF_A_RUN):
        return
    for place in places:
        if any(
            path.is_file() and not _is_in(path, beside) for path in chain([place], place.rglob("*"))
        ):
            cause = "was not written by a run, and a run would replace it; set `results_dir`"
            raise InputError(place, None, f"{cause} to a folder of its own")


def _refuse_inputs(inputs: list[Path], places: list[Path]) -> None:
    for path, place in product(inputs, places):
        if _is_in(path, [place]):
            cause = f"is an input, but a run replaces what is in {place}; move it elsewhere"
            raise InputError(path, None, cause)


def _is_in(path: Path, folders: list[Path]) -> bool:
    return any(path.resolve().is_relative_to(folder.resolve()) for folder in folders)
