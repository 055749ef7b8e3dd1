"""Measurements of `best` on the same samples and test sets as the paper's systems."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from clausewise.evaluation.role_scores import score_roles
from clausewise.progress import track
from clausewise.roles.best.encoder.encoder import Encoder
from clausewise.roles.best.method import BestTrainer, prepare
from clausewise.roles.best.recipe import ABLATIONS
from clausewise.roles.experiments.languages import LanguagePair
from clausewise.roles.experiments.measurements import Measurement
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import train_labeller
from clausewise.settings.methods import Given


class Identification(NamedTuple):
    """One labeller's arguments on one test set, in percent, when it must find them itself."""

    target: str
    test: str
    given: str
    system: str
    sample: int
    unlabelled_f1: float
    precision: float
    recall: float
    f1: float


def prepare_pair(pair: LanguagePair, encoder: Encoder | None = None) -> BestTrainer:
    """The pair's trainer. As in `roles bootstrap`, the source model learns its whole corpus."""
    source = train_labeller(pair.source.train, pair.source.partial, pair.settings.seed)
    return prepare(pair.parallel, source, pair.source.train, pair.settings, encoder)


def learning_curve(pair: LanguagePair, trainer: BestTrainer, system: str) -> Iterator[Measurement]:
    """Accuracy at the main size, and at each other size that the corpus allows."""
    design, available = pair.target.design, len(pair.target.train.arguments)
    sizes = {design.projection_size, *(size for size in design.curve_sizes if size <= available)}
    # The largest samples go first, so that an encoder gets their sentences in full batches.
    for size in sorted(sizes, reverse=True):
        yield from _measure(pair, trainer, system, size)


def ablations(pair: LanguagePair, trainer: BestTrainer) -> Iterator[Measurement]:
    for name, recipe in ABLATIONS.items():
        ablated, size = replace(trainer, recipe=recipe), pair.target.design.projection_size
        yield from _measure(pair, ablated, f"best-no-{name}", size)


def _measure(
    pair: LanguagePair, trainer: BestTrainer, system: str, size: int
) -> Iterator[Measurement]:
    for sample in track(pair.samples, f"Training {system} on {size:,} arguments"):
        labeller = trainer.with_roles(pair.target.initial(size, sample))
        condition = pair.condition("projection", size, sample)
        yield from pair.target.measure(labeller, condition, system)


def identification(pair: LanguagePair, trainer: BestTrainer) -> Iterator[Identification]:
    """INIT and `best` with only the predicates given, and with nothing given."""
    tests, partial = pair.target.tests, bool(pair.target.partial)
    frames = {part: Frames.of(corpus) for part, corpus in tests.items()}
    stages: tuple[Given, ...] = ("predicates", "nothing")
    for sample in track(pair.samples, "Labelling with less given"):
        initial = pair.target.initial(pair.target.design.projection_size, sample)
        alone = train_labeller(initial.corpus, pair.target.partial, pair.settings.seed)
        best = trainer(initial._replace(labeller=alone))
        for system, labeller in (("init", initial.labeller), ("best", best)):
            for part, gold in tests.items():
                for given in stages:
                    found = labeller.analyse(frames[part], given)[0].labelled()
                    report = score_roles(gold, found, partial=partial)
                    roles = report.arguments
                    scores = report.unlabelled_arguments.f1, roles.precision, roles.recall, roles.f1
                    yield Identification(pair.target.name, part, given, system, sample, *scores)
