"""What the report shows of one language pair: the correspondence, confusions and examples."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from clausewise.corpus.column import Column
from clausewise.roles.bootstrap.correspondence import role_counts
from clausewise.roles.bootstrap.pairing import FramePairs, ParallelWords
from clausewise.roles.bootstrap.procedure import align_frames, narrowed, project_in_rounds
from clausewise.roles.experiments.measurements import Measurement
from clausewise.roles.experiments.paper import LanguagePair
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
    pairs = align_frames(parallel, source, target.labeller, pair.settings)
    joint = project_in_rounds(pairs, source.roles.score(pairs.source), target, pair.settings)
    before = target.labeller.roles.score(pairs.target).best
    condition = pair.condition("projection", size, 1)
    return {
        "source": pair.source.name,
        "target": pair.target.name,
        "correspondence": _correspondence(pairs, joint.source, joint.target),
        "confusions": {
            one.system: _confusions(one)
            for one in measurements
            if one.condition == condition and one.test != "ood"
        },
        "examples": [
            _example(parallel, pairs, frame, joint.source, before, joint.target)
            for frame in _changed_frames(pairs, before, joint.target)
        ],
    }


def _confusions(measurement: Measurement) -> list[list[Any]]:
    pairs = zip(measurement.gold.strings(), measurement.predicted.strings(), strict=True)
    return [[*roles, count] for roles, count in Counter(pairs).most_common()]


def _correspondence(pairs: FramePairs, source: Column, target: Column) -> list[dict[str, Any]]:
    sides = (
        frames.words.lemmas.take(frames.predicates[pairs.frame_of]).strings()
        for frames in (pairs.source, pairs.target)
    )
    lemmas = list(zip(*sides, strict=True))
    return [
        {
            "source_predicate": chosen[0],
            "target_predicate": chosen[1],
            "counts": [
                [role, other, count]
                for role, row in role_counts(pairs, source, target, kept).items()
                for other, count in row.items()
            ],
        }
        for chosen, kept in [
            ((None, None), None),
            *(
                (common, np.array([one == common for one in lemmas]))
                for common, _ in Counter(lemmas).most_common(_PREDICATE_PAIRS)
            ),
        ]
    ]


def _changed_frames(pairs: FramePairs, before: Column, after: Column) -> list[int]:
    """The first short frames, each with another predicate, in which a role changed."""
    frames = np.unique(pairs.target.frame_of[before.recode(after.vocabulary) != after.ids])
    for side in (pairs.source, pairs.target):
        trees = side.words.trees
        lengths = trees.lengths[trees.sentence_of[side.predicates[frames]]]
        frames = frames[np.isin(lengths, _EXAMPLE_WORDS)]
    lemmas = pairs.target.words.lemmas.ids[pairs.target.predicates[frames]]
    first = np.sort(np.unique(lemmas, return_index=True)[1])
    return [int(frame) for frame in frames[first[:_EXAMPLES]]]


def _example(
    parallel: ParallelWords,
    pairs: FramePairs,
    frame: int,
    source: Column,
    before: Column,
    after: Column,
) -> dict[str, Any]:
    sentence = parallel.source.trees.sentence_of[pairs.source.predicates[frame]]
    linked = parallel.source.trees.sentence_of[parallel.source_ends] == sentence
    source_ends = parallel.source_ends[linked] - parallel.source.trees.offsets[sentence]
    target_ends = parallel.target_ends[linked] - parallel.target.trees.offsets[sentence]
    return {
        "source": _side(pairs.source, frame, roles=source),
        "target": _side(pairs.target, frame, before=before, after=after),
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
