"""The methods that train a calibrated labeller, with a bitext or without one."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial as bind

from clausewise.corpus.bitext import Bitext
from clausewise.corpus.roles import RoleCorpus
from clausewise.errors import ClausewiseError
from clausewise.roles.best.encoder.encoder import DEFAULT_ENCODER
from clausewise.roles.best.encoder.vector_cache import CachedEncoder
from clausewise.roles.best.method import prepare as prepare_best
from clausewise.roles.bootstrap.correspondence import role_counts
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.bootstrap.procedure import (
    Bootstrapping,
    Language,
    align_frames,
    bootstrap_one_way,
    train_combined,
)
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller, train_labeller
from clausewise.roles.labeller.predicates import is_partly_annotated
from clausewise.roles.validation import (
    HeldOut,
    calibration_of,
    pooled,
    stands_for_new_text,
    try_on,
    validation_folds,
)
from clausewise.runtime.threads import thread_map

Fit = Callable[[Language], Labeller]
"""A function that improves a monolingual model, given with its corpus."""

Method = Callable[[ParallelWords, Labeller, RoleCorpus | None, Bootstrapping], Fit]
"""The work that needs no target label, from the source model and, if known, its corpus."""


def _paper(
    parallel: ParallelWords, source: Labeller, _: RoleCorpus | None, settings: Bootstrapping
) -> Fit:
    def fit(target: Language) -> Labeller:
        joint = bootstrap_one_way(parallel, source, target, settings)
        return train_combined(target, joint, settings)

    return fit


def best(encoder: str | None = None) -> Method:
    """`best`; or, with the name or folder of a multilingual encoder, `best-encoder`."""
    cached = None if encoder is None else CachedEncoder(encoder)
    return bind(prepare_best, encoder=cached)


METHODS: dict[str, Method] = {
    "best": best(),
    "best-encoder": lambda *arguments: best(DEFAULT_ENCODER)(*arguments),
    "paper": _paper,
}
DEFAULT_METHOD = "best"


def choose(name: str, encoder: str | None = None, rounds: int = 1) -> Method:
    """The named method. Options that it would ignore are refused."""
    if encoder is not None and name != "best-encoder":
        raise ClausewiseError("only the method `best-encoder` takes an encoder")
    if rounds != 1 and name != "paper":
        raise ClausewiseError("only the method `paper` has rounds")
    return best(encoder or DEFAULT_ENCODER) if name == "best-encoder" else METHODS[name]


@dataclass(frozen=True)
class Trained:
    """A model, and what training found out on the way."""

    labeller: Labeller
    partial: bool  # whether the corpus was taken to label only some of its predicates
    stands_for_new_text: bool  # false if the parser had been trained on nearly all of the corpus
    without_bitext: HeldOut
    with_bitext: HeldOut = field(default_factory=dict)
    # In the bitext, how often each source role met each target role.
    mapping: dict[str, dict[str, int]] = field(default_factory=dict)


def train(corpus: RoleCorpus, partial: bool | None = None, seed: int = 0) -> Trained:
    """The monolingual labeller, with confidence calibrated by cross-validation."""
    labeller = train_labeller(corpus, partial, seed)
    partial = is_partly_annotated(Frames.of(corpus)) if partial is None else partial
    held_out = pooled(
        [
            try_on(train_labeller(rest, partial, seed), fold, partial)
            for rest, fold in validation_folds(corpus, seed)
        ]
    )
    return Trained(
        replace(labeller, calibration=calibration_of(held_out)),
        partial,
        stands_for_new_text(corpus),
        held_out,
    )


def bootstrap(
    corpus: RoleCorpus,
    source: RoleCorpus | Labeller,
    bitext: Bitext,
    method: str | Method = DEFAULT_METHOD,
    settings: Bootstrapping = Bootstrapping(),  # noqa: B008
    partial: bool | None = None,
    threads: int = 1,
) -> Trained:
    """A labeller for the bitext's target language, from its small `corpus`."""
    if isinstance(method, str) and method not in METHODS:
        raise ClausewiseError(f"no method {method!r}; choose from {', '.join(METHODS)}")
    alone = train(corpus, partial, settings.seed)
    source_corpus = None if isinstance(source, Labeller) else source
    teacher = (
        source if isinstance(source, Labeller) else train_labeller(source, None, settings.seed)
    )
    parallel = ParallelWords.of(bitext)
    prepare = METHODS[method] if isinstance(method, str) else method
    fit = prepare(parallel, teacher, source_corpus, settings)
    labeller = fit(Language(alone.labeller, corpus))

    def validate(split: tuple[RoleCorpus, RoleCorpus]) -> HeldOut:
        rest, fold = split
        initial = Language(train_labeller(rest, alone.partial, settings.seed), rest)
        return try_on(fit(initial), fold, alone.partial)

    held_out = pooled(thread_map(validate, validation_folds(corpus, settings.seed), threads))
    return replace(
        alone,
        labeller=replace(labeller, calibration=calibration_of(held_out)),
        with_bitext=held_out,
        mapping=_learnt_mapping(parallel, teacher, labeller, settings),
    )


def _learnt_mapping(
    parallel: ParallelWords, source: Labeller, target: Labeller, settings: Bootstrapping
) -> dict[str, dict[str, int]]:
    pairs = align_frames(parallel, source, target, settings)
    source_roles = source.roles.score(pairs.source).best
    return role_counts(pairs, source_roles, target.roles.score(pairs.target).best)
