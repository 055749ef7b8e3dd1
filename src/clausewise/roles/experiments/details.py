"""What the report shows of one language pair: the correspondence, confusions and examples."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from clausewise.corpus.column import Column
from clausewise.roles.bootstrap.correspondence import role_counts
from clausewise.roles.bootstrap.joint import JointLabels
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.bootstrap.procedure import bootstrap_one_way, narrowed
from clausewise.roles.experiments.languages import LanguagePair
from clausewise.roles.experiments.measurements import Measurement
from clausewise.roles.labeller.frames import Frames

_PREDICATE_PAIRS = 8
_EXAMPLES = 6
_EXAMPLE_WORDS = range(6, 17)


def describe_pair(pair: LanguagePair, measurements: Iterable[Measurement]) -> dict[str, Any]:
    """The projection setup on the first sample, as JSON."""
    size = pair.target.design.projection_size
    source, target = pair.source.full.labeller, pair.target.initial(size, 1)
    # The examples show links, so they need the very sentences that the frames point into.
    parallel = narrowed(pair.parallel, source, target.labeller, pair.settings.predicate_pairs)
    joint = bootstrap_one_way(parallel, source, target, pair.settings)
    before = target.labeller.roles.score(joint.pairs.target).best
    condition = pair.condition("projection", size, 1)
    return {
        "source": pair.source.name,
        "target": pair.target.name,
        "correspondence": _correspondence(joint),
        "confusions": {
            one.system: _confusions(one)
            for one in measurements
            if one.condition == condition and one.test != "ood"
        },
        "examples": [_example(parallel, joint, before, at) for at in _changed(joint, before)],
    }


def _confusions(measurement: Measurement) -> list[list[Any]]:
    pairs = zip(measurement.gold.strings(), measurement.predicted.strings(), strict=True)
    return [[*roles, count] for roles, count in Counter(pairs).most_common()]


def _correspondence(joint: JointLabels) -> list[dict[str, Any]]:
    """The counts of role pairs: in all, and then for each of the commonest pairs of predicates."""
    sides = (pairs.source_lemmas.strings() for pairs in (joint.pairs, joint.pairs.flipped()))
    lemmas = list(zip(*sides, strict=True))

    def entry(source: str | None, target: str | None, kept: np.ndarray | None) -> dict[str, Any]:
        counts = role_counts(joint.pairs, joint.source, joint.target, kept)
        cells = [[role, *cell] for role, row in counts.items() for cell in row.items()]
        return {"source_predicate": source, "target_predicate": target, "counts": cells}

    return [entry(None, None, None)] + [
        entry(source, target, np.array([one == (source, target) for one in lemmas]))
        for (source, target), _ in Counter(lemmas).most_common(_PREDICATE_PAIRS)
    ]


def _changed(joint: JointLabels, before: Column) -> list[int]:
    """The first short frames, each with another predicate, in which a role changed."""
    pairs, after = joint.pairs, joint.target
    frames = np.unique(pairs.target.frame_of[before.recode(after.vocabulary) != after.ids])
    for side in (pairs.source, pairs.target):
        trees = side.words.trees
        lengths = trees.lengths[trees.sentence_of[side.predicates[frames]]]
        frames = frames[np.isin(lengths, _EXAMPLE_WORDS)]
    lemmas = pairs.target.words.lemmas.ids[pairs.target.predicates[frames]]
    first = np.sort(np.unique(lemmas, return_index=True)[1])
    return frames[first[:_EXAMPLES]].tolist()


def _example(
    parallel: ParallelWords, joint: JointLabels, before: Column, frame: int
) -> dict[str, Any]:
    sentence = parallel.source.trees.sentence_of[joint.pairs.source.predicates[frame]]
    linked = parallel.source.trees.sentence_of[parallel.source_ends] == sentence
    source_ends = parallel.source_ends[linked] - parallel.source.trees.offsets[sentence]
    target_ends = parallel.target_ends[linked] - parallel.target.trees.offsets[sentence]
    return {
        "source": _side(joint.pairs.source, frame, roles=joint.source),
        "target": _side(joint.pairs.target, frame, before=before, after=joint.target),
        "links": np.stack([source_ends, target_ends], axis=1).tolist(),
    }


def _side(frames: Frames, frame: int, **labellings: Column) -> dict[str, Any]:
    trees, predicate = frames.words.trees, int(frames.predicates[frame])
    start, stop = trees.offsets[trees.sentence_of[predicate] :][:2].tolist()
    rows = range(frames.offsets[frame], frames.offsets[frame + 1])
    return {"words": trees.form.strings(start, stop), "predicate": predicate - start} | {
        name: [[int(frames.arguments[row]) - start, roles[row]] for row in rows]
        for name, roles in labellings.items()
    }
