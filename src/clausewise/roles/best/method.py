"""The `best` method from end to end."""

from dataclasses import dataclass, replace

import numpy as np

from clausewise.corpus.roles import RoleCorpus
from clausewise.learning.linear import LinearModel
from clausewise.roles.best import recipe as recipes
from clausewise.roles.best import templates
from clausewise.roles.best.bitext import stacking
from clausewise.roles.best.bitext.annotation_projection import project_frames
from clausewise.roles.best.bitext.statements import StatedExamples
from clausewise.roles.best.classifier import KernelScorer
from clausewise.roles.best.identification import stacked_argument_finder, stacked_predicate_finder
from clausewise.roles.best.knowledge import BitextKnowledge, Views
from clausewise.roles.best.projected import learn_argument_finder
from clausewise.roles.bootstrap.mapping import StatedMapping
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.bootstrap.procedure import Bootstrapping, SupervisedModel
from clausewise.roles.labeller.arguments import ArgumentFinder
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.labeller.scorers import LinearScorer, used_labels
from clausewise.runtime.threads import one_thread
from clausewise.store import Bundle


@dataclass(frozen=True, eq=False)
class BestTrainer:
    """What `best` has learnt with no target-language label. Call it with each small corpus."""

    knowledge: BitextKnowledge
    predicate_guesser: LinearModel
    argument_guesser: LinearModel
    projected_finder: ArgumentFinder | None  # an older annotation project has none
    seed: int
    recipe: recipes.KernelRecipe = recipes.BASE
    stated: StatedExamples | None = None

    def __call__(self, target: SupervisedModel) -> Labeller:
        initial, gold, seed = target.labeller, Frames.of(target.corpus), self.seed
        predicates = stacked_predicate_finder(
            initial.predicates, self.predicate_guesser, gold, seed
        )
        arguments = stacked_argument_finder(
            initial.arguments, self.argument_guesser, self.projected_finder, gold, seed
        )
        return replace(self.with_roles(target), predicates=predicates, arguments=arguments)

    def to_bundle(self) -> Bundle:
        """What `prepare` learnt, to be kept for the next corpus."""
        parts = {
            "knowledge": self.knowledge.to_bundle(),
            "predicates": self.predicate_guesser.to_bundle(),
            "arguments": self.argument_guesser.to_bundle(),
        }
        if self.projected_finder is not None:
            parts["projected"] = self.projected_finder.to_bundle()
        return Bundle(metadata={"seed": self.seed}, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "BestTrainer":
        return cls(
            BitextKnowledge.from_bundle(bundle.parts["knowledge"]),
            LinearModel.from_bundle(bundle.parts["predicates"]),
            LinearModel.from_bundle(bundle.parts["arguments"]),
            ArgumentFinder.from_bundle(bundle.parts["projected"])
            if "projected" in bundle.parts
            else None,
            bundle.value("seed", int),
        )

    def with_statements(
        self, parallel: ParallelWords, source: Labeller, mapping: StatedMapping
    ) -> "BestTrainer":
        """The trainer that also learns from what the user has stated of the mapping."""
        with one_thread():
            projection = project_frames(parallel, source)
        return replace(self, stated=StatedExamples.find(projection, mapping))

    def with_roles(self, target: SupervisedModel) -> Labeller:
        """The initial labeller with only its role classifier replaced."""
        with one_thread():
            scorer = self._scorer(target.corpus)
        if isinstance(plain := target.labeller.roles.scorer, LinearScorer):
            share = self.recipe.plain_share(len(target.corpus.arguments))
            scorer = replace(scorer, plain=plain, plain_share=share)
        return replace(target.labeller, roles=replace(target.labeller.roles, scorer=scorer))

    def _scorer(self, corpus: RoleCorpus) -> KernelScorer:
        labels = used_labels(corpus.roles)
        targets = np.eye(len(labels), dtype=np.float32)[corpus.roles.recode(labels)]
        knowledge, gold = self.knowledge, Frames.of(corpus)
        views = Views(knowledge, gold)
        scorer = KernelScorer.train(knowledge, views, targets, labels, self.recipe, self.seed)
        if self.stated is None or not len(self.stated.rows):
            return scorer
        labels, stated_targets = self.stated.targets(scorer)
        extra, places = Views(knowledge, self.stated.frames), self.stated.places
        both = {name: np.concatenate([views[name], extra[name][places]]) for name in views}
        targets = np.pad(targets, [(0, 0), (0, len(labels) - targets.shape[1])])
        targets = np.vstack([targets, stated_targets])
        return KernelScorer.train(knowledge, both, targets, labels, self.recipe, self.seed)


def prepare(parallel: ParallelWords, source: Labeller, settings: Bootstrapping) -> BestTrainer:
    """A trainer that has learnt from the bitext."""
    # SciPy and scikit-learn are slow to import, and `roles train` does without them.
    from clausewise.roles.best.bitext.lexicons import learn_lexicons

    seed = settings.seed
    with one_thread():
        projection = project_frames(parallel, source)
        guessers = {
            "role": stacking.learn_role_guesser(projection, seed),
            "syntax": stacking.learn_syntax_guesser(projection, seed),
        }
        lexicons = learn_lexicons(projection, seed)
    return BestTrainer(
        BitextKnowledge(templates.ROLE, guessers, lexicons, source_roles=projection.roles),
        stacking.learn_predicate_guesser(projection, seed),
        stacking.learn_argument_guesser(projection, seed),
        learn_argument_finder(projection, source, seed),
        seed,
    )
