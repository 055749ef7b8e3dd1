"""The paper's experiments (section 4) on one language pair."""

from collections.abc import Callable, Iterator

import numpy as np

from clausewise.progress import track
from clausewise.roles.bootstrap.joint import JointLabels
from clausewise.roles.bootstrap.procedure import (
    SupervisedModel,
    bootstrap_both_ways,
    bootstrap_one_way,
    retrain,
    train_combined,
)
from clausewise.roles.experiments.languages import LanguagePair
from clausewise.roles.experiments.measurements import Condition, Measurement


def projection(pair: LanguagePair) -> Iterator[Measurement]:
    """Tables 1 and 2: INIT, SELF and JOINT both ways, COMB out of English, and the full models."""
    size = pair.target.design.projection_size
    for direction in (pair, pair.flipped()):
        full = direction.target.full
        condition = direction.condition("projection", len(full.corpus.arguments), 1)
        yield from direction.target.measure(full.labeller, condition, "full")
        for sample in track(pair.samples, f"Projecting into {direction.target.name}"):
            yield from _one_way(direction, size, sample, combine=direction is pair)


def curve(pair: LanguagePair) -> Iterator[Measurement]:
    """Figure 4: projection out of English at the other sizes that the corpus allows."""
    design = pair.target.design
    for size in design.curve_sizes:
        if size != design.projection_size and size <= len(pair.target.train.arguments):
            for sample in track(pair.samples, f"Projecting with {size:,} arguments"):
                yield from _one_way(pair, size, sample, combine=False)


def oracle(pair: LanguagePair) -> Iterator[Measurement]:
    """Table 4: JOINT with a correspondence model learnt from the two full models' labels."""
    size, settings = pair.target.design.projection_size, pair.settings
    for direction in (pair, pair.flipped()):
        source, full = direction.source.full.labeller, direction.target.full.labeller
        for sample in track(pair.samples, f"Projecting into {direction.target.name} by oracle"):
            target = direction.target.initial(size, sample)
            joint = bootstrap_one_way(direction.parallel, source, target, settings, full)
            model = retrain(target.labeller, joint.pairs, joint.target, settings)
            condition, details = direction.condition("projection", size, sample), _details(joint)
            yield from direction.target.measure(model, condition, "oracle", **details)


def symmetric(pair: LanguagePair) -> Iterator[Measurement]:
    """Table 3: joint inference runs once, then each language trains on its side."""
    size, flipped = pair.target.design.symmetric_size, pair.flipped()
    for sample in track(pair.samples, "Bootstrapping symmetrically"):
        source, target = pair.source.initial(size, sample), pair.target.initial(size, sample)
        joint = bootstrap_both_ways(pair.parallel, source, target, pair.settings)
        for way, language, labels in ((pair, target, joint), (flipped, source, joint.flipped())):
            yield from _compare(way, way.condition("symmetric", size, sample), language, labels)


EXPERIMENTS: dict[str, Callable[[LanguagePair], Iterator[Measurement]]] = {
    "projection": projection,
    "curve": curve,
    "oracle": oracle,
    "symmetric": symmetric,
}


def _one_way(pair: LanguagePair, size: int, sample: int, combine: bool) -> Iterator[Measurement]:
    source, target = pair.source.full.labeller, pair.target.initial(size, sample)
    joint = bootstrap_one_way(pair.parallel, source, target, pair.settings)
    condition = pair.condition("projection", size, sample)
    yield from _compare(pair, condition, target, joint)
    if combine:
        model = train_combined(target, joint, pair.settings)
        yield from pair.target.measure(model, condition, "comb")


def _compare(
    pair: LanguagePair, condition: Condition, target: SupervisedModel, joint: JointLabels
) -> Iterator[Measurement]:
    """The measurements of INIT, SELF and JOINT."""
    measure, initial, pairs = pair.target.measure, target.labeller, joint.pairs
    own = initial.roles.score(pairs.target).best
    yield from measure(initial, condition, "init")
    yield from measure(retrain(initial, pairs, own, pair.settings), condition, "self")
    refined = retrain(initial, pairs, joint.target, pair.settings)
    yield from measure(refined, condition, "joint", **_details(joint))


def _details(joint: JointLabels) -> dict[str, float]:
    """The size of the data, and convergence in the frames that have something to agree on."""
    return {
        "converged": 100 * float(joint.converged[np.unique(joint.pairs.frame_of)].mean()),
        "predicate_pairs": len(joint.converged),
        "argument_pairs": len(joint.pairs.target_rows),
    }
