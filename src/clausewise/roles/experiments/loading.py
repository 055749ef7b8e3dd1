"""A language pair's corpora and settings, from the description that the workflow passes."""

from dataclasses import fields
from typing import Any, TypeVar

from clausewise.corpus.bitext import read_bitext
from clausewise.corpus.formats.io import read_roles
from clausewise.corpus.roles import RoleCorpus
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.bootstrap.procedure import Bootstrapping
from clausewise.roles.experiments.evaluator import Evaluator
from clausewise.roles.experiments.paper import Design, LanguagePair, Resources
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.predicates import is_partly_annotated

Settings = TypeVar("Settings", Design, Bootstrapping)


def load_pair(job: dict[str, Any]) -> LanguagePair:
    """`job` is what `clausewise.workflow.roles.pair_job` wrote."""
    parallel = ParallelWords.of(read_bitext(*job["bitext"]))
    source, target = (load_resources(job[side], job["settings"]) for side in ("source", "target"))
    return LanguagePair(source, target, parallel, settings_of(Bootstrapping, job["settings"]))


def load_resources(language: dict[str, Any], settings: dict[str, Any]) -> Resources:
    train, partial = load_training(language)
    return Resources(
        language["name"],
        train,
        Evaluator({part: read_roles(path) for part, path in language["evaluation"].items()}),
        partial,
        settings_of(Design, settings),
        settings["seed"],
    )


def load_training(language: dict[str, Any]) -> tuple[RoleCorpus, bool]:
    """The training corpus, and whether only some of its predicates are labelled."""
    train, partial = read_roles(language["train"]), language["partial"]
    return train, is_partly_annotated(Frames.of(train)) if partial is None else partial


def settings_of(kind: type[Settings], settings: dict[str, Any]) -> Settings:
    return kind(**{one.name: settings[one.name] for one in fields(kind) if one.name in settings})
