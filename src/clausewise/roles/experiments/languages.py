"""The data and settings of an experiment: one language's corpora, and a pair with its bitext."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from clausewise.corpus.bitext import read_bitext
from clausewise.corpus.formats.io import read_roles
from clausewise.corpus.roles import RoleCorpus
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.bootstrap.procedure import Bootstrapping, SupervisedModel
from clausewise.roles.experiments.measurements import Condition, Measurement
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller, train_initial_labeller
from clausewise.roles.labeller.predicates import is_partly_annotated
from clausewise.roles.sampling import draw_sample, full_sample
from clausewise.settings.methods import Design, RoleExperiment, select
from clausewise.settings.run import LanguageFiles, PairFiles


@dataclass(eq=False)
class Resources:
    """One language's labelled data."""

    name: str
    train: RoleCorpus
    tests: dict[str, RoleCorpus]
    partial: bool | None  # None: let each sample tell
    design: Design
    seed: int

    def __post_init__(self) -> None:
        self._frames = {part: Frames.of(corpus) for part, corpus in self.tests.items()}
        self._senses_of: object = None

    def initial(self, size: int, sample: int) -> SupervisedModel:
        """INIT and its training set. Samples count from 1."""
        return self._trained(draw_sample(self.train, size, sample, self.seed))

    @cached_property
    def full(self) -> SupervisedModel:
        return self._trained(full_sample(self.train, self.design.full_size, self.seed))

    def measure(
        self, labeller: Labeller, condition: Condition, system: str, **details: float
    ) -> Iterator[Measurement]:
        """A labeller's roles in each test set, given the arguments but not the senses."""
        # Systems that share a sense model share their features too.
        if labeller.senses is not self._senses_of:
            self._senses_of = labeller.senses
            self._frames = {part: labeller.with_senses(old) for part, old in self._frames.items()}
        for part, frames in self._frames.items():
            gold, roles = self.tests[part], labeller.roles.score(frames).best
            sentences = gold.trees.sentence_of[gold.arguments]
            yield Measurement(condition, system, part, gold.roles, roles, sentences, details)

    def _trained(self, corpus: RoleCorpus) -> SupervisedModel:
        return SupervisedModel(train_initial_labeller(corpus, self.partial, self.seed), corpus)


@dataclass(frozen=True, eq=False)
class LanguagePair:
    """Two languages and their bitext. The experiments measure the `target`."""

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


def load_pair(files: PairFiles, settings: RoleExperiment) -> LanguagePair:
    parallel = ParallelWords.of(read_bitext(*files.bitext))
    source, target = (load_resources(side, settings) for side in (files.source, files.target))
    return LanguagePair(source, target, parallel, select(Bootstrapping, settings))


def load_resources(files: LanguageFiles, settings: RoleExperiment) -> Resources:
    train, partial = load_training(files)
    tests = {part: read_roles(path) for part, path in files.evaluation.items()}
    return Resources(files.name, train, tests, partial, settings, settings.seed)


def load_training(files: LanguageFiles) -> tuple[RoleCorpus, bool]:
    """The training corpus, and whether only some of its predicates are labelled."""
    train = read_roles(files.train)
    return train, is_partly_annotated(train, files.partial)
