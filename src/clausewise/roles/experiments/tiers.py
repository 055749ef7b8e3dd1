"""The labellers that users train, measured at every size of corpus, on the paper's samples."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast, get_args

from clausewise.corpus.roles import RoleCorpus
from clausewise.evaluation.system_scores import SystemScores
from clausewise.evaluation.word_matching import match_words
from clausewise.progress import note
from clausewise.roles import methods
from clausewise.roles.best.method import BestTrainer
from clausewise.roles.best.recipe import ABLATIONS
from clausewise.roles.bootstrap.procedure import SupervisedModel
from clausewise.roles.experiments.languages import Resources
from clausewise.roles.experiments.measurements import Condition, Measurement
from clausewise.roles.labeller.inventory import FrameInventory
from clausewise.roles.labeller.pipeline import Labeller, train_labeller
from clausewise.roles.sampling import draw_sample
from clausewise.settings.methods import Given, Labels, TierExperiment


class Trial(NamedTuple):
    """A labeller and what it was trained on."""

    language: str
    system: str
    size: int  # labelled arguments
    whole: bool  # whether those are all that the corpus has
    sample: int
    inventory: bool = False


class ArgumentScores(NamedTuple):
    """A labeller's arguments on one test set, in percent."""

    test: str
    given: Given
    partial: bool  # the test set labels only some predicates, and no others are judged
    unlabelled_f1: float
    precision: float
    recall: float
    f1: float
    span_f1: float | None  # if the test set states its spans


SCORE_COLUMNS = [*Trial._fields, *ArgumentScores._fields]


class Preparation(NamedTuple):
    """What a tier has learnt before it sees a label."""

    fit: methods.Fit | None = None  # None: it has nothing to add to `roles train`
    without_labels: Labeller | None = None


@dataclass(frozen=True, eq=False)
class Tier:
    """One method's labellers for one language. Only the commands' cross-validation is left out."""

    language: Resources
    prepared: Preparation
    settings: TierExperiment

    def measure(
        self, inventory: FrameInventory | None = None
    ) -> tuple[list[tuple[Any, ...]], list[Measurement]]:
        """Rows of `SCORE_COLUMNS`, and the predictions for the tables beside the paper's."""
        rows: list[tuple[Any, ...]] = []
        measurements: list[Measurement] = []
        paper_sizes = self.settings.paper_sizes if self.settings.beside_paper else ()
        for trial, labeller in self._trials():
            rows += [(*trial, *scores) for scores in self._scores(trial, labeller)]
            if inventory and trial.size and trial.system != "init":
                limited = self._scores(trial, labeller.with_inventory(inventory))
                rows += [(*trial._replace(inventory=True), *scores) for scores in limited]
            if trial.system == self.settings.tier and trial.size in paper_sizes and not trial.whole:
                measurements += self._predictions(trial, labeller)
        return rows, measurements

    def ablations(self) -> Iterator[Measurement]:
        """The roles of `best` at the main size, with each ingredient left out in turn."""
        size = self.settings.projection_size
        for sample in range(1, self.settings.samples + 1):
            alone = self._alone(draw_sample(self.language.train, size, sample, self.settings.seed))
            for name, recipe in ABLATIONS.items():
                ablated = replace(cast(BestTrainer, self.prepared.fit), recipe=recipe).with_roles(
                    alone
                )
                trial = Trial(self.language.name, f"best-no-{name}", size, False, sample)
                yield from self._predictions(trial, ablated)

    def _trials(self) -> Iterator[tuple[Trial, Labeller]]:
        train, settings = self.language.train, self.settings
        for labels, sample in settings.trials(len(train.arguments)):
            note(f"Measuring {settings.tier} with {labels} labels, sample {sample}")
            size = len(train.arguments) if labels == "all" else labels
            for system, labeller in self._labellers(labels, sample):
                yield Trial(self.language.name, system, size, labels == "all", sample), labeller

    def _labellers(self, labels: Labels, sample: int) -> Iterator[tuple[str, Labeller]]:
        settings, train = self.settings, self.language.train
        if labels == 0:
            yield settings.tier, cast(Labeller, self.prepared.without_labels)
            return
        corpus = train if labels == "all" else draw_sample(train, labels, sample, settings.seed)
        alone = self._alone(corpus)
        if settings.tier == "best":
            if settings.beside_paper and labels == settings.projection_size:
                yield "init", self.language.initial(labels, sample).labeller
            yield "train", alone.labeller
        if self.prepared.fit:
            yield settings.tier, self.prepared.fit(alone)

    def _alone(self, corpus: RoleCorpus) -> SupervisedModel:
        labeller = train_labeller(corpus, self.language.partial, self.settings.seed)
        return SupervisedModel(labeller, corpus)

    def _scores(self, trial: Trial, labeller: Labeller) -> Iterator[ArgumentScores]:
        """A point that is only on the learning curve is scored in domain, with predicates given."""
        in_full = trial.whole or trial.size in (0, self.settings.projection_size)
        for test, gold in self.language.tests.items():
            for given in get_args(Given)[1:]:
                if in_full or (test != "ood" and given == "predicates"):
                    yield score_arguments(labeller, gold, test, given, bool(self.language.partial))

    def _predictions(self, trial: Trial, labeller: Labeller) -> Iterator[Measurement]:
        condition = Condition("en", trial.language, "projection", trial.size, trial.sample)
        for test, gold in self.language.tests.items():
            roles = labeller.label(gold, "arguments").corpus.roles
            sentences = gold.trees.sentence_of[gold.arguments]
            yield Measurement(condition, trial.system, test, gold.roles, roles, sentences)


def score_arguments(
    labeller: Labeller, gold: RoleCorpus, test: str, given: Given, partial: bool
) -> ArgumentScores:
    """What `roles label` and then `roles score` would give."""
    found = labeller.label(gold, given).corpus
    parts = SystemScores.of(gold, found, match_words(gold.trees, found.trees), partial).parts()
    roles, spans = parts["arguments"], None if gold.spans is None else parts["spans"].f1
    figures = parts["unlabelled_arguments"].f1, roles.precision, roles.recall, roles.f1
    return ArgumentScores(test, given, partial, *figures, spans)
