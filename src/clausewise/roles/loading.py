"""A language pair's corpora and settings, from the description that the workflow passes."""

from dataclasses import fields
from typing import Any, TypeVar

from clausewise.corpus.bitext import read_bitext
from clausewise.corpus.io import read_roles
from clausewise.roles.bootstrap import Bootstrapping
from clausewise.roles.evaluator import Evaluator
from clausewise.roles.experiments import Design, LanguagePair, Resources
from clausewise.roles.pairing import ParallelWords

Settings = TypeVar("Settings", Design, Bootstrapping)


def load_pair(job: dict[str, Any]) -> LanguagePair:
    """`job` is what `clausewise.workflow.roles.pair_job` wrote."""
    parallel = ParallelWords.of(read_bitext(*job["bitext"]))
    source, target = (load_resources(job[side], job["settings"]) for side in ("source", "target"))
    return LanguagePair(source, target, parallel, settings_of(Bootstrapping, job["settings"]))


def load_resources(language: dict[str, Any], settings: dict[str, Any]) -> Resources:
    return Resources(
        language["name"],
        read_roles(language["train"]),
        Evaluator({part: read_roles(path) for part, path in language["evaluation"].items()}),
        language["partial"],
        settings_of(Design, settings),
        settings["seed"],
    )


def settings_of(kind: type[Settings], settings: dict[str, Any]) -> Settings:
    return kind(**{one.name: settings[one.name] for one in fields(kind) if one.name in settings})
