"""Inputs and parameters of the rules that measure `best`."""

import json
from pathlib import Path

from clausewise.workflow import roles
from clausewise.workflow.paths import RunPaths


def measurement_files(paths: RunPaths) -> list[str]:
    """Both tiers' measurements, or only the first's while the encoder is switched off."""
    tiers = ["best", "best-encoder"] if paths.config["best"]["encoder"]["enabled"] else ["best"]
    return roles.measurement_files(paths, tiers)


def identification_file(paths: RunPaths, language: str) -> str:
    return str(paths.results / "roles" / language / "identification.tsv")


def encoder_job(paths: RunPaths, language: str) -> str:
    job = json.loads(roles.pair_job(paths, language, "curve"))
    settings, largest = job["settings"], paths.config["best"]["encoder"]["largest_size"]
    settings["curve_sizes"] = [size for size in settings["curve_sizes"] if size <= largest]
    return json.dumps(job)


def encoder_files(paths: RunPaths) -> list[str]:
    """The files of an encoder that is given as a folder."""
    folder = Path(paths.config["best"]["encoder"]["name"])
    return sorted(str(file) for file in folder.glob("*") if file.is_file())


def vector_cache(paths: RunPaths) -> str:
    return str(paths.config["best"]["encoder"]["cache"] or paths.results / "cache" / "vectors")


def table_inputs(paths: RunPaths) -> dict[str, list[str]]:
    languages = roles.measured_languages(paths)
    return {
        "table_roles": roles.measurement_files(paths, ["projection"]) + measurement_files(paths),
        "table_role_sizes": roles.measurement_files(paths, ["projection", "curve"])
        + measurement_files(paths),
        "table_identification": [identification_file(paths, language) for language in languages],
        "table_role_ablations": roles.measurement_files(paths, ["best", "best-ablations"]),
    }
