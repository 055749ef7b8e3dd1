"""The methods that train a calibrated labeller, with a bitext or without one."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial as bind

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
    Language,
    align_frames,
    bootstrap_one_way,
    train_combined,
)
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller, train_labeller
from clausewise.roles.labeller.predicates import is_partly_annotated
from clausewise.roles.validation import cross_validate, stands_for_new_text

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
    # The cross-validated scores, for each thing that can be given.
    without_bitext: dict[str, Counts]
    with_bitext: dict[str, Counts] = field(default_factory=dict)
    # In the bitext, how often each source role met each target role.
    mapping: dict[str, dict[str, int]] = field(default_factory=dict)


def train(corpus: RoleCorpus, partial: bool | None = None, seed: int = 0) -> Trained:
    """The monolingual labeller, with confidence calibrated by cross-validation."""
    labeller = train_labeller(corpus, partial, seed)
    partial = is_partly_annotated(Frames.of(corpus)) if partial is None else partial
    fit = bind(train_labeller, partial=partial, seed=seed)
    counts, calibration = cross_validate(fit, corpus, partial, seed)
    labeller = replace(labeller, calibration=calibration)
    return Trained(labeller, partial, stands_for_new_text(corpus), counts)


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

    def refit(rest: RoleCorpus) -> Labeller:
        return fit(Language(train_labeller(rest, alone.partial, settings.seed), rest))

    counts, calibration = cross_validate(refit, corpus, alone.partial, settings.seed, threads)
    labeller = replace(labeller, calibration=calibration)
    pairs = align_frames(parallel, teacher, labeller, settings)
    roles = teacher.roles.score(pairs.source).best, labeller.roles.score(pairs.target).best
    return replace(alone, labeller=labeller, with_bitext=counts, mapping=role_counts(pairs, *roles))
