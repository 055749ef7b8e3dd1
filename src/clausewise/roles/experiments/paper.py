"""The paper's experiments (section 4) on one language pair."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.roles import RoleCorpus
from clausewise.progress import track
from clausewise.roles.bootstrap.joint import JointLabels
from clausewise.roles.bootstrap.pairing import FramePairs, ParallelWords
from clausewise.roles.bootstrap.procedure import (
    Bootstrapping,
    Language,
    align_frames,
    project_in_rounds,
    reconcile_in_rounds,
    retrain,
)
from clausewise.roles.experiments.evaluator import Evaluator
from clausewise.roles.experiments.measurements import Condition, Measurement
from clausewise.roles.labeller.pipeline import Labeller, train_labeller
from clausewise.roles.sampling import draw_sample, full_sample


@dataclass(frozen=True)
class Design:
    """How much labelled data each experiment has, in arguments."""

    samples: int = 5
    projection_size: int = 600
    symmetric_size: int = 1400
    full_size: int = 20_000
    curve_sizes: Sequence[int] = (200, 1400, 5000)


@dataclass(frozen=True, eq=False)
class Resources:
    """One language's labelled data."""

    name: str
    train: RoleCorpus
    evaluator: Evaluator
    partial: bool | None  # None: let each sample tell
    design: Design
    seed: int

    def initial(self, size: int, sample: int) -> Language:
        """INIT and its training set. Samples count from 1."""
        return self._trained(draw_sample(self.train, size, sample, self.seed))

    @cached_property
    def full(self) -> Language:
        return self._trained(full_sample(self.train, self.design.full_size, self.seed))

    def _trained(self, corpus: RoleCorpus) -> Language:
        return Language(train_labeller(corpus, self.partial, self.seed), corpus)


@dataclass(frozen=True, eq=False)
class LanguagePair:
    source: Resources
    target: Resources
    parallel: ParallelWords
    settings: Bootstrapping

    def flipped(self) -> "LanguagePair":
        return LanguagePair(self.target, self.source, self.parallel.flipped(), self.settings)

    @property
    def samples(self) -> range:
        return range(1, self.target.design.samples + 1)

    def condition(self, setup: str, size: int, sample: int) -> Condition:
        return Condition(self.source.name, self.target.name, setup, size, sample)


def projection(pair: LanguagePair) -> Iterator[Measurement]:
    """Tables 1 and 2: INIT, SELF and JOINT both ways, COMB out of English, and the full models."""
    size = pair.target.design.projection_size
    for direction in (pair, pair.flipped()):
        full = direction.target.full
        condition = direction.condition("projection", len(full.corpus.arguments), 1)
        yield from direction.target.evaluator.measure(full.labeller, condition, "full")
        for sample in track(pair.samples, f"Projecting into {direction.target.name}"):
            yield from _project(direction, size, sample, combine=direction is pair)


def curve(pair: LanguagePair) -> Iterator[Measurement]:
    """Figure 4: projection out of English at the other sizes that the corpus allows."""
    design = pair.target.design
    for size in design.curve_sizes:
        if size != design.projection_size and size <= len(pair.target.train.arguments):
            for sample in track(pair.samples, f"Projecting with {size:,} arguments"):
                yield from _project(pair, size, sample, combine=False)


def oracle(pair: LanguagePair) -> Iterator[Measurement]:
    """Table 4: JOINT with a correspondence model learnt from the two full models' labels."""
    size, settings = pair.target.design.projection_size, pair.settings
    for direction in (pair, pair.flipped()):
        source, full = direction.source.full.labeller, direction.target.full.labeller
        for sample in track(pair.samples, f"Projecting into {direction.target.name} by oracle"):
            target = direction.target.initial(size, sample)
            pairs = align_frames(direction.parallel, source, target.labeller, settings)
            informed = full.roles.score(full.with_senses(pairs.target)).best
            scores = source.roles.score(pairs.source)
            joint = project_in_rounds(pairs, scores, target, settings, informed)
            model = retrain(target.labeller, pairs, joint.target, settings)
            condition = direction.condition("projection", size, sample)
            details = _details(pairs, joint)
            yield from direction.target.evaluator.measure(model, condition, "oracle", **details)


def symmetric(pair: LanguagePair) -> Iterator[Measurement]:
    """Table 3: joint inference runs once, then each language trains on its side."""
    size = pair.target.design.symmetric_size
    for sample in track(pair.samples, "Bootstrapping symmetrically"):
        source, target = pair.source.initial(size, sample), pair.target.initial(size, sample)
        pairs = align_frames(pair.parallel, source.labeller, target.labeller, pair.settings)
        joint = reconcile_in_rounds(pairs, source, target, pair.settings)
        for direction, language, paired, roles in (
            (pair, target, pairs, joint.target),
            (pair.flipped(), source, pairs.flipped(), joint.source),
        ):
            condition = direction.condition("symmetric", size, sample)
            details = _details(pairs, joint)
            yield from _compare(direction, condition, language.labeller, paired, roles, details)


EXPERIMENTS: dict[str, Callable[[LanguagePair], Iterator[Measurement]]] = {
    "projection": projection,
    "curve": curve,
    "oracle": oracle,
    "symmetric": symmetric,
}


def _project(pair: LanguagePair, size: int, sample: int, combine: bool) -> Iterator[Measurement]:
    source, target = pair.source.full.labeller, pair.target.initial(size, sample)
    pairs = align_frames(pair.parallel, source, target.labeller, pair.settings)
    joint = project_in_rounds(pairs, source.roles.score(pairs.source), target, pair.settings)
    condition, details = pair.condition("projection", size, sample), _details(pairs, joint)
    yield from _compare(pair, condition, target.labeller, pairs, joint.target, details)
    if combine:
        model = retrain(target.labeller, pairs, joint.target, pair.settings, target.corpus)
        yield from pair.target.evaluator.measure(model, condition, "comb")


def _compare(
    pair: LanguagePair,
    condition: Condition,
    initial: Labeller,
    pairs: FramePairs,
    refined: Column,
    details: dict[str, float],
) -> Iterator[Measurement]:
    """INIT, SELF, and JOINT trained on the `refined` roles."""
    measure, settings = pair.target.evaluator.measure, pair.settings
    own = initial.roles.score(pairs.target).best
    yield from measure(initial, condition, "init")
    yield from measure(retrain(initial, pairs, own, settings), condition, "self")
    yield from measure(retrain(initial, pairs, refined, settings), condition, "joint", **details)


def _details(pairs: FramePairs, joint: JointLabels) -> dict[str, float]:
    """Convergence counts only the frames with something to agree on."""
    return {
        "converged": 100 * float(joint.converged[np.unique(pairs.frame_of)].mean()),
        "predicate_pairs": len(joint.converged),
        "argument_pairs": len(pairs.target_rows),
    }
