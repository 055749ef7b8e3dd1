"""The methods that train a calibrated labeller, with a bitext or without one."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial as bind
from typing import get_args

from clausewise.corpus.bitext import Bitext
from clausewise.corpus.roles import RoleCorpus
from clausewise.errors import ClausewiseError
from clausewise.evaluation.role_scores import Counts
from clausewise.roles.best.encoder.encoder import DEFAULT_ENCODER
from clausewise.roles.best.encoder.vector_cache import CachedEncoder
from clausewise.roles.best.method import prepare as prepare_best
from clausewise.roles.bootstrap.correspondence import role_counts
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.bootstrap.procedure import (
    Bootstrapping,
    SupervisedModel,
    align_frames,
    bootstrap_one_way,
    train_combined,
)
from clausewise.roles.labeller.pipeline import Labeller, train_labeller
from clausewise.roles.labeller.predicates import is_partly_annotated
from clausewise.roles.validation import cross_validate, stands_for_new_text
from clausewise.settings.methods import RoleMethod

Fit = Callable[[SupervisedModel], Labeller]
"""A function that improves a monolingual model, given with its corpus."""

Method = Callable[[ParallelWords, Labeller, RoleCorpus | None, Bootstrapping], Fit]
"""The work that needs no target label, from the source model and, if known, its corpus."""


def _paper(
    parallel: ParallelWords, source: Labeller, _: RoleCorpus | None, settings: Bootstrapping
) -> Fit:
    def fit(target: SupervisedModel) -> Labeller:
        joint = bootstrap_one_way(parallel, source, target, settings)
        return train_combined(target, joint, settings)

    return fit


def choose(name: str, encoder: str | None = None, rounds: int = 1) -> Method:
    """The named method. Options that it would ignore are refused."""
    if name not in get_args(RoleMethod):
        raise ClausewiseError(f"no method {name!r}; choose from {', '.join(get_args(RoleMethod))}")
    if encoder is not None and name != "best-encoder":
        raise ClausewiseError("only the method `best-encoder` takes an encoder")
    if rounds != 1 and name != "paper":
        raise ClausewiseError("only the method `paper` has rounds")
    if name == "best-encoder":
        return bind(prepare_best, encoder=CachedEncoder(encoder or DEFAULT_ENCODER))
    return _paper if name == "paper" else prepare_best


@dataclass(frozen=True)
class Trained:
    """A model, and what training found out on the way."""

    labeller: Labeller
    partial: bool  # whether the corpus was taken to label only some of its predicates
    stands_for_new_text: bool  # false if the parser had been trained on nearly all of the corpus
    # The cross-validated scores, for each thing that can be given.
    without_bitext: dict[str, Counts]
    with_bitext: dict[str, Counts] = field(default_factory=dict)
    # In the bitext, how often each source role met each target role.
    mapping: dict[str, dict[str, int]] = field(default_factory=dict)


def train(corpus: RoleCorpus, partial: bool | None = None, seed: int = 0) -> Trained:
    """The monolingual labeller, with confidence calibrated by cross-validation."""
    labeller = train_labeller(corpus, partial, seed)
    partial = is_partly_annotated(corpus, partial)
    fit = bind(train_labeller, partial=partial, seed=seed)
    counts, calibration = cross_validate(fit, corpus, partial, seed)
    labeller = replace(labeller, calibration=calibration)
    return Trained(labeller, partial, stands_for_new_text(corpus), counts)


def bootstrap(
    corpus: RoleCorpus,
    source: RoleCorpus | Labeller,
    bitext: Bitext,
    method: Method,
    settings: Bootstrapping,
    partial: bool | None = None,
    threads: int = 1,
) -> Trained:
    """A labeller for the bitext's target language, from its small `corpus`."""
    alone = train(corpus, partial, settings.seed)
    parallel = ParallelWords.of(bitext)
    if isinstance(source, Labeller):
        teacher, fit = source, method(parallel, source, None, settings)
    else:
        teacher = train_labeller(source, None, settings.seed)
        fit = method(parallel, teacher, source, settings)
    labeller = fit(SupervisedModel(alone.labeller, corpus))

    def refit(rest: RoleCorpus) -> Labeller:
        return fit(SupervisedModel(train_labeller(rest, alone.partial, settings.seed), rest))

    counts, calibration = cross_validate(refit, corpus, alone.partial, settings.seed, threads)
    labeller = replace(labeller, calibration=calibration)
    pairs = align_frames(parallel, teacher, labeller, settings)
    roles = teacher.roles.score(pairs.source).best, labeller.roles.score(pairs.target).best
    return replace(alone, labeller=labeller, with_bitext=counts, mapping=role_counts(pairs, *roles))
