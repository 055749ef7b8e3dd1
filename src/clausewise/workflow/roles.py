"""Inputs and parameters of the role rules."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from clausewise.workflow.paths import RunPaths
from clausewise.workflow.syntax import parser_folder

TABLE_EXPERIMENTS = {
    "table1": ["projection"],
    "table2": ["projection"],
    "table3": ["symmetric"],
    "table4": ["projection", "oracle"],
}
LIST_EXPERIMENTS = {
    "scores": ["projection", "curve", "oracle", "symmetric"],
    "curves": ["projection", "curve"],
}

# A job is told only the settings that it uses, so that changing another does not rerun it.
_METHOD = ["predicate_pairs", "only_fully_aligned", "iterations", "initial_share", "rounds"]
_PAPER_MODEL = [*_METHOD, "projection_weight"]
_SHARED = ["samples", *_METHOD]
_PROJECTING = [*_SHARED, "projection_size", "full_size", "projection_weight"]
SETTINGS = {
    "projection": _PROJECTING,
    "oracle": _PROJECTING,
    "curve": [*_PROJECTING, "curve_sizes"],
    "symmetric": [*_SHARED, "symmetric_size", "symmetric_weight"],
    "annotation": ["samples", "projection_size", "annotation"],
}


def one_of(names: Iterable[str]) -> str:
    """A wildcard constraint, which matches nothing if there are no names."""
    return "|".join(sorted(names)) or "(?!)"


def evaluation_parts(paths: RunPaths, language: str) -> list[str]:
    wanted = ["dev"] if paths.config["roles"]["evaluate_on"] == "dev" else ["test", "ood"]
    return [part for part in wanted if part in paths.role_parts(language)]


def measured_languages(paths: RunPaths) -> list[str]:
    """The languages that get rows in the tables."""
    return [language for language in paths.role_languages if evaluation_parts(paths, language)]


def measurement_files(paths: RunPaths, experiments: Sequence[str]) -> list[str]:
    languages = measured_languages(paths)
    return [
        measurement_file(paths, language, name) for language in languages for name in experiments
    ]


def measurement_file(paths: RunPaths, language: str, experiment: str) -> str:
    return str(paths.results / "roles" / language / f"{experiment}.parquet")


def bitext_inputs(paths: RunPaths, language: str) -> list[str]:
    links = paths.bitext_links(language, paths.config["roles"]["links"])
    return [paths.bitext_trees(language, "en"), paths.bitext_trees(language, language), links]


def corpus_inputs(paths: RunPaths, language: str) -> list[str]:
    parts = ["train", *evaluation_parts(paths, language)]
    return [paths.role_corpus(language, part) for part in parts]


def pair_inputs(paths: RunPaths, language: str) -> list[str]:
    corpora = corpus_inputs(paths, "en") + corpus_inputs(paths, language)
    return corpora + bitext_inputs(paths, language)


def pair_job(paths: RunPaths, language: str, experiment: str) -> str:
    """The JSON that `load_pair` takes; its files are `pair_inputs`."""
    settings = {name: paths.config["roles"][name] for name in SETTINGS[experiment]}
    job = {
        "source": _language(paths, "en"),
        "target": _language(paths, language),
        "bitext": bitext_inputs(paths, language),
        "settings": {**settings, "seed": paths.config["seed"]},
    }
    return json.dumps(job)


def _language(paths: RunPaths, language: str) -> dict[str, Any]:
    parts = evaluation_parts(paths, language)
    evaluation = {part: paths.role_corpus(language, part) for part in parts}
    return {"name": language, "evaluation": evaluation, **_training(paths, language)}


def _training(paths: RunPaths, language: str) -> dict[str, Any]:
    return {"train": paths.role_corpus(language, "train"), "partial": _partial(paths, language)}


def _partial(paths: RunPaths, language: str) -> bool | None:
    """None leaves it to the training corpus."""
    roles = paths.languages[language]["roles"]
    return True if roles["predicates"] == "heuristic" else roles.get("partial")


def parser_inputs(paths: RunPaths, language: str) -> list[str]:
    corpora = paths.languages[language]
    has_parser = "parser" in corpora or paths.raw_texts(language) or corpora["roles"]["reparse"]
    return [parser_folder(paths, language)] if has_parser else []


def model_job(paths: RunPaths, language: str) -> str:
    """The JSON that `clausewise.roles.shipping.train_model` takes."""
    settings = paths.config["roles"]
    job: dict[str, Any] = {
        "target": _training(paths, language),
        "parser": next(iter(parser_inputs(paths, language)), None),
        "settings": {"seed": paths.config["seed"]},
    }
    if language in paths.role_languages:
        used = _PAPER_MODEL if settings["method"] == "paper" else []
        job |= {
            "source": _training(paths, "en"),
            "bitext": bitext_inputs(paths, language),
            "method": settings["method"],
            "settings": {name: settings[name] for name in used} | {"seed": paths.config["seed"]},
        }
    return json.dumps(job)
