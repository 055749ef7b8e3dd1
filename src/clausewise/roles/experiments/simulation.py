"""Annotation simulated on a labelled corpus: suggested sentences against random ones."""

from collections.abc import Iterator, Sequence

import numpy as np

from clausewise.progress import track
from clausewise.roles.experiments.languages import Resources
from clausewise.roles.experiments.measurements import Condition, Measurement
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import train_labeller
from clausewise.roles.sampling import arguments_by_sentence, sample_sentences
from clausewise.roles.suggestion import choose_sentences
from clausewise.settings.methods import Annotation


def simulate(language: Resources, annotation: Annotation) -> Iterator[Measurement]:
    """Measurements of the labeller after each round. Suggestion sees only the pool's trees."""
    for sample in track(range(1, language.design.samples + 1), "Simulating annotation"):
        for system in ("random", "suggested"):
            yield from _annotate(language, annotation, sample, system)


def _annotate(
    language: Resources, annotation: Annotation, sample: int, system: str
) -> Iterator[Measurement]:
    corpus, seed, start = language.train, language.seed, language.design.projection_size
    costs = arguments_by_sentence(corpus)
    labelled = sample_sentences(corpus, start, sample, seed)
    random = np.random.default_rng([seed, sample, 1])
    for done in range(annotation.rounds + 1):
        labeller = train_labeller(corpus.select(labelled), language.partial, seed)
        condition = Condition(language.name, language.name, "annotation", done, sample)
        spent = {
            "labels": int(costs[labelled].sum()),
            "words": corpus.trees.lengths[labelled].sum(),
        }
        yield from language.measure(labeller, condition, system, **spent)
        pool = np.setdiff1d(np.arange(len(corpus)), labelled)
        if done == annotation.rounds or not len(pool):
            return
        if system == "random":
            ranked = random.permutation(pool)
        else:
            trees = Frames.of(corpus.select(pool))
            ranked = pool[choose_sentences(labeller, trees, annotation.batch, "nothing")]
        wanted = start + (done + 1) * annotation.batch - spent["labels"]
        labelled = np.union1d(
            labelled, ranked[: np.searchsorted(np.cumsum(costs[ranked]), wanted) + 1]
        )


def cost_of_reaching(accuracy: float, costs: Sequence[float], curve: Sequence[float]) -> float:
    """Where a learning curve first reaches `accuracy`, by interpolation; NaN if it never does."""
    for point, reached in enumerate(curve):
        if reached >= accuracy:
            between = slice(max(point - 1, 0), point + 1)
            return float(np.interp(accuracy, curve[between], costs[between]))
    return float("nan")
