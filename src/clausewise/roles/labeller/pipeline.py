"""The labeller (section 3.3): a pipeline of predicates, senses, arguments and roles."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.scheme import UD_TAGS, Scheme
from clausewise.errors import ClausewiseError
from clausewise.files import StrPath
from clausewise.learning.linear import FINE_STEP
from clausewise.learning.logistic import Training
from clausewise.patterns import NUMBER, Between
from clausewise.roles.labeller import extended_templates as extended
from clausewise.roles.labeller import templates as paper
from clausewise.roles.labeller.arguments import ArgumentFinder, train_argument_finder
from clausewise.roles.labeller.calibration import Calibration, Evidence
from clausewise.roles.labeller.classification import (
    RoleClassifier,
    RoleScores,
    learn_least_chance,
    train_role_classifier,
)
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.inventory import FrameInventory
from clausewise.roles.labeller.predicates import (
    PredicateFinder,
    is_partly_annotated,
    train_predicate_finder,
)
from clausewise.roles.labeller.senses import SenseChooser, learn_phrasal_names, train_sense_chooser
from clausewise.roles.labeller.words import Words
from clausewise.runtime.threads import one_thread, thread_stream
from clausewise.settings.methods import Given
from clausewise.store import Bundle, load_model, save_model

MODEL_KIND = "role labeller"


class RoleLabelling(NamedTuple):
    corpus: RoleCorpus
    confidence: np.ndarray  # for each argument, the chance that it is one and has this role


@dataclass(frozen=True)
class Labeller:
    """A semantic role labeller. Each stage can be swapped with `dataclasses.replace`."""

    predicates: PredicateFinder
    senses: SenseChooser
    arguments: ArgumentFinder
    roles: RoleClassifier
    scheme: Scheme  # of the trees that it was trained on
    calibration: Calibration = field(default_factory=Calibration)
    parser: Bundle | None = None  # a stored parser, with which the model also takes raw text
    # An argument is proposed if it and its role are right with this chance. None is the paper's
    # pipeline, which proposes arguments before it looks at their roles.
    least_chance: float | None = None

    def with_inventory(self, inventory: FrameInventory) -> Self:
        """The same model, with only the senses and roles that the inventory allows."""
        return replace(self, senses=replace(self.senses, frames=inventory))

    def without_encoder(self) -> "Labeller":
        """The model, or of a `best-encoder` model, the part that is quick enough for a bitext."""
        return self

    def with_senses(self, frames: Frames) -> Frames:
        """The same predicates and arguments, with this model's senses."""
        return replace(frames, senses=self.senses.choose(frames.words, frames.predicates))

    def identify(self, words: Words, predicates: np.ndarray) -> tuple[Frames, np.ndarray]:
        """The given predicates with their senses and arguments, and each argument's log-odds."""
        return self.arguments.find(self.with_senses(Frames.of_words(words, predicates)))

    def classify(self, frames: Frames) -> RoleScores:
        """The scores of the roles. With a frame inventory, the arguments also revise the senses."""
        scores, inventory = self.roles.score(frames), self.senses.frames
        if inventory is None:
            return scores
        options = self.senses.options(frames.words, frames.predicates)
        revised = replace(frames, senses=inventory.fitting_senses(options, scores))
        return inventory.limit(replace(scores, frames=revised))

    def analyse(self, frames: Frames, given: Given) -> tuple[RoleScores, Evidence]:
        """Run the stages that `given` leaves open. Any senses in `frames` are ignored."""
        if given == "arguments":
            scores = self.classify(self.with_senses(frames))
            return scores, Evidence.of(scores, None)
        words = frames.words
        predicates = frames.predicates if given == "predicates" else self.predicates.find(words)
        least = self.least_chance or 0.5
        sensed = self.with_senses(Frames.of_words(words, predicates))
        found, odds = self.arguments.find(sensed, np.log(least / (1 - least)))
        scores = self.classify(found)
        if self.least_chance:
            kept = scores.worth_proposing(odds, self.least_chance)
            scores, odds = scores.keep_arguments(kept), odds[kept]
        return scores, Evidence.of(scores, odds)

    def labelled(self, scores: RoleScores) -> RoleCorpus:
        """The frames with their best roles, and with their spans if the model has learnt any."""
        return scores.labelled()

    def label(self, corpus: RoleCorpus, given: Given = "nothing") -> RoleLabelling:
        scores, evidence = self.analyse(Frames.of(corpus), given)
        layout = Layout.UP_ENGLISH if corpus.layout == Layout.CONLLU else corpus.layout
        labelled = replace(self.labelled(scores), layout=layout)
        if given != "nothing":
            labelled = replace(labelled, predicate_spans=corpus.predicate_spans)
        if given == "arguments" and corpus.spans is not None:
            labelled = replace(labelled, spans=corpus.spans)
        return RoleLabelling(labelled, self.calibration.confidence(evidence, given))

    def label_batches(
        self, batches: Iterable[RoleCorpus], given: Given, threads: int
    ) -> Iterator[RoleLabelling]:
        # Set once beforehand: setting it while another thread loads a library can deadlock.
        with one_thread():
            yield from thread_stream(lambda batch: self.label(batch, given), batches, threads)

    def to_bundle(self) -> Bundle:
        stages = {
            "predicates": self.predicates.to_bundle(),
            "senses": self.senses.to_bundle(),
            "arguments": self.arguments.to_bundle(),
            "roles": self.roles.to_bundle(),
            "scheme": self.scheme.to_bundle(),
        }
        if self.parser is not None:
            stages["parser"] = self.parser
        bundle = Bundle(metadata={"calibration": self.calibration.coefficients}, parts=stages)
        if self.least_chance:
            bundle.metadata["least_chance"] = self.least_chance
        return bundle

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Labeller":
        predicates = PredicateFinder.from_bundle(bundle.parts["predicates"])
        if "scheme" in bundle.parts:
            scheme = Scheme.from_bundle(bundle.parts["scheme"])
        else:  # Format 1 knows only its predicates' tags, which may show that all are universal.
            tags = Scheme.universal().tags if {*predicates.tags} <= UD_TAGS else {}
            scheme = Scheme(tags, {}, {})
        is_joint = "least_chance" in bundle.metadata
        labeller = cls(
            predicates,
            SenseChooser.from_bundle(bundle.parts["senses"]),
            ArgumentFinder.from_bundle(bundle.parts["arguments"]),
            RoleClassifier.from_bundle(bundle.parts["roles"]),
            scheme,
            Calibration(bundle.value("calibration", {str: (NUMBER, NUMBER, NUMBER)})),
            bundle.parts.get("parser"),
            bundle.value("least_chance", Between(0.01, 0.5)) if is_joint else None,
        )
        if "student" in bundle.parts:
            from clausewise.roles.student.labeller import StudentLabeller

            return StudentLabeller.stored(labeller, bundle.parts["student"])
        if "experts" not in bundle.parts:
            return labeller
        from clausewise.roles.best.encoder.encoder import require_encoder

        require_encoder()  # before PyTorch is imported
        from clausewise.roles.best.encoder.labeller import EncoderLabeller

        return EncoderLabeller.stored(labeller, bundle.parts["experts"])

    def save(self, folder: StrPath) -> None:
        save_model(folder, MODEL_KIND, self.to_bundle())

    @classmethod
    def load(cls, folder: StrPath) -> "Labeller":
        return cls.from_bundle(load_model(folder, MODEL_KIND))


def train_labeller(corpus: RoleCorpus, partial: bool | None = None, seed: int = 0) -> Labeller:
    """The monolingual model of `roles train`.

    `partial` says that only some predicates are labelled; by default the corpus itself tells.
    """
    gold, training = _gold(corpus), Training(step=FINE_STEP, most_epochs=10, seed=seed)
    partial = is_partly_annotated(corpus, partial)
    cautious = replace(training, l2=1.0, rate=0.15, most_epochs=8)
    return Labeller(
        train_predicate_finder(gold, partial, extended.PREDICATE, training),
        train_sense_chooser(gold, extended.SENSE, training, learn_phrasal_names(gold)),
        train_argument_finder(gold, extended.IDENTIFICATION, cautious),
        train_role_classifier(gold, corpus.roles, extended.ROLE, training),
        Scheme.of(corpus.trees),
        least_chance=learn_least_chance(gold, corpus.roles),
    )


def train_initial_labeller(
    corpus: RoleCorpus, partial: bool | None = None, seed: int = 0
) -> Labeller:
    """The paper's monolingual model, INIT."""
    gold, training = _gold(corpus), Training(seed=seed)
    partial = is_partly_annotated(corpus, partial)
    return Labeller(
        train_predicate_finder(gold, partial, paper.PREDICATE, training, lexical=False),
        train_sense_chooser(gold, paper.SENSE, training),
        train_argument_finder(gold, paper.IDENTIFICATION, training, selective=False),
        train_role_classifier(gold, corpus.roles, paper.ROLE, training),
        Scheme.of(corpus.trees),
    )


def _gold(corpus: RoleCorpus) -> Frames:
    if not len(corpus.arguments):
        raise ClausewiseError("the corpus has no labelled arguments to learn from")
    return Frames.of(corpus)
