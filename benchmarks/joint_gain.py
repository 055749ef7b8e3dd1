"""What JOINT's gain depends on: the arguments that it learns from, the scores and the learner.

It reads the corpora and links of a finished run, measures on the dev sets, and needs scikit-learn.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import log_expit
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from timing import print_table

from clausewise.corpus.bitext import read_bitext
from clausewise.corpus.column import Column
from clausewise.corpus.formats.io import read_roles
from clausewise.corpus.roles import RoleCorpus
from clausewise.evaluation.role_scores import same_roles
from clausewise.learning.hashing import FeatureIndex
from clausewise.learning.linear import log_softmax
from clausewise.progress import track
from clausewise.roles.bootstrap.correspondence import CorrespondenceModel, pair_features
from clausewise.roles.bootstrap.pairing import FramePairs, ParallelWords
from clausewise.roles.bootstrap.procedure import Bootstrapping, align_frames, infer_one_way, retrain
from clausewise.roles.labeller.classification import RoleScores
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller, train_initial_labeller
from clausewise.roles.labeller.predicates import is_partly_annotated
from clausewise.roles.labeller.scorers import used_labels
from clausewise.roles.labeller.templates import ROLE
from clausewise.roles.sampling import full_sample, sample_sentences
from clausewise.settings.methods import Design

Row = tuple[str, float, float]  # a comparison's name, its baseline's accuracy, and its system's
DESIGN = Design()
FEWER_PAIRS = 10_000  # Liblinear is too slow for all of them


class Liblinear:
    """The learner of mate-tools, `-s 0 -B 1`: a logistic regression for each role, with C = 1."""

    def __init__(self, features: np.ndarray, roles: Column) -> None:
        self.labels = used_labels(roles)
        self.index, self.keys, _ = FeatureIndex.build(features)
        one = LogisticRegression(solver="liblinear", tol=0.01, random_state=0)
        self.model = OneVsRestClassifier(one).fit(self._matrix(features), roles.recode(self.labels))

    def margins(self, features: np.ndarray, labels: list[str]) -> np.ndarray:
        """A role that it never saw is as unlikely as the least likely one."""
        known = self.model.decision_function(self._matrix(features))
        margins = np.repeat(known.min(axis=1, keepdims=True), len(labels), axis=1)
        margins[:, [labels.index(label) for label in self.labels]] = known
        return margins

    def log_probabilities(self, features: np.ndarray, labels: list[str]) -> np.ndarray:
        """As mate-tools has them: each role's sigmoid, divided by their sum."""
        return log_softmax(log_expit(self.margins(features, labels)))

    def _matrix(self, features: np.ndarray) -> csr_matrix:
        columns = self.index.numbers(features)
        present = columns >= 0
        cells = np.ones(present.sum()), (np.nonzero(present)[0], columns[present])
        return csr_matrix(cells, shape=(len(features), len(self.keys)))


@dataclass(frozen=True)
class Trial:
    """One sample of one language. All comparisons share its predicates, senses and arguments."""

    parallel: ParallelWords
    source: Labeller
    full: Labeller
    initial: Labeller
    sample: RoleCorpus
    rest: RoleCorpus  # of the training corpus
    dev: Frames
    truth: Column
    settings: Bootstrapping

    def rows(self) -> Iterator[Row]:
        pairs = self._pairs()
        yield from self._joint_gains(pairs)
        yield from self._learners(self._pairs(predicate_pairs=FEWER_PAIRS))
        yield from self._retraining_losses(pairs)

    def _joint_gains(self, pairs: FramePairs) -> Iterator[Row]:
        source, own = self.source.roles.score(pairs.source), self.initial.roles.score(pairs.target)
        informed = self.full.roles.score(self.full.with_senses(pairs.target)).best
        joint = infer_one_way(pairs, source, own, self.settings).target
        oracle = infer_one_way(pairs, source, own, self.settings, informed).target
        count = len(own.scores)
        every = replace(pairs, target_rows=np.arange(count))
        drawn = replace(pairs, target_rows=self._draw(count, len(pairs.target_rows)))
        for name, kept in (("aligned", pairs), ("all", every), ("random", drawn)):
            baseline = self._retrained(kept, own.best)
            yield f"JOINT over SELF, {name} arguments", baseline, self._retrained(kept, joint)
            if kept is not drawn:
                yield f"Oracle over SELF, {name} arguments", baseline, self._retrained(kept, oracle)
        yield "The paper's sentence filter", *self._gain(self._pairs(only_fully_aligned=True))
        own = replace(own, scores=np.exp(own.scores))
        projected = np.exp(self._correspondence(pairs, own))
        yield "Probabilities as scores", *self._gain(pairs, own, projected)
        full = self._accuracy(self.full.roles.score(self.full.with_senses(self.dev)))
        yield "The bitext as FULL labels it, over FULL", full, self._retrained(pairs, informed)

    def _learners(self, pairs: FramePairs) -> Iterator[Row]:
        yield "Fewer pairs", *self._gain(pairs)
        initial = Liblinear(Frames.of(self.sample).features(ROLE), self.sample.roles)
        own, features = self._scores(initial, pairs.target), pairs.target.features(ROLE)
        yield "Fewer pairs, Liblinear for INIT", *self._gain(pairs, own)
        contexts = pair_features(pairs, self.source.roles.score(pairs.source).best)
        forward = Liblinear(contexts, own.best.take(pairs.target_rows))
        projected = forward.log_probabilities(contexts, own.labels)
        yield "... and for the correspondence", *self._gain(pairs, own, projected)
        raw = replace(own, scores=initial.margins(features, own.labels))
        margins = forward.margins(contexts, own.labels)
        yield "... with margins as scores", *self._gain(pairs, raw, margins)
        baseline, joint = (
            Liblinear(features[pairs.target_rows], roles.take(pairs.target_rows))
            for roles in (own.best, self._joint(pairs, own, projected))
        )
        yield "Fewer pairs, Liblinear throughout", self._peer(baseline), self._peer(joint)
        yield "Liblinear's INIT over ours", self._initial_accuracy(), self._peer(initial)

    def _retraining_losses(self, pairs: FramePairs) -> Iterator[Row]:
        """SELF on equally many arguments of the bitext, and of the labelled corpus's own text."""
        given = self.initial.with_senses(Frames.of(self.rest))
        found, _ = self.initial.identify(given.words, self.initial.predicates.find(given.words))
        texts = {"the bitext": pairs.target, "corpus text": found, "true arguments": given}
        size = min(len(frames.arguments) for frames in texts.values())
        for name, frames in texts.items():
            rows = self._draw(len(frames.arguments), size)
            kept, roles = FramePairs(frames, frames, rows, rows), self.initial.roles.score(frames)
            accuracy = self._retrained(kept, roles.best)
            yield f"SELF over INIT, on {name}", self._initial_accuracy(), accuracy

    def _pairs(self, **changes: int) -> FramePairs:
        settings = replace(self.settings, **changes)
        return align_frames(self.parallel, self.source, self.initial, settings)

    def _draw(self, count: int, size: int) -> np.ndarray:
        return np.random.default_rng(self.settings.seed).permutation(count)[:size]

    def _correspondence(self, pairs: FramePairs, own: RoleScores) -> np.ndarray:
        source = self.source.roles.score(pairs.source).best
        model = CorrespondenceModel.train(pairs, source, own.best, own.labels, self.settings.seed)
        return model.log_probabilities(pairs, source)

    def _joint(self, pairs: FramePairs, own: RoleScores, projected: np.ndarray) -> Column:
        """The optimum that dual decomposition converges to, for scores on any scale."""
        scores = own.scores.copy()
        scores[pairs.target_rows] += self.settings.projection_weight * projected
        return replace(own, scores=scores).best

    def _gain(
        self, pairs: FramePairs, own: RoleScores | None = None, projected: np.ndarray | None = None
    ) -> tuple[float, float]:
        """The accuracies of SELF and JOINT; by default, from our learner's scores."""
        own = own or self.initial.roles.score(pairs.target)
        projected = self._correspondence(pairs, own) if projected is None else projected
        joint = self._joint(pairs, own, projected)
        return self._retrained(pairs, own.best), self._retrained(pairs, joint)

    def _scores(self, model: Liblinear, frames: Frames) -> RoleScores:
        scores = model.log_probabilities(frames.features(ROLE), model.labels)
        return RoleScores(frames, model.labels, scores, self.initial.roles.unique_roles)

    def _retrained(self, pairs: FramePairs, roles: Column) -> float:
        model = retrain(self.initial, pairs, roles, self.settings)
        return self._accuracy(model.roles.score(self.dev))

    def _peer(self, model: Liblinear) -> float:
        return self._accuracy(self._scores(model, self.dev))

    def _initial_accuracy(self) -> float:
        return self._accuracy(self.initial.roles.score(self.dev))

    def _accuracy(self, scores: RoleScores) -> float:
        return 100 * float(same_roles(self.truth, scores.best).mean())


def trials(run: Path, language: str, samples: int, seed: int) -> Iterator[Trial]:
    english, train, dev = (
        read_roles(run / f"corpora/roles/{name}.parquet")
        for name in ("en.train", f"{language}.train", f"{language}.dev")
    )
    trees = (run / f"corpora/bitext/{language}/train.{side}.parquet" for side in ("en", language))
    links = run / f"alignments/{language}/train.intersection.parquet"
    parallel = ParallelWords.of(read_bitext(*trees, links))
    partial, settings = is_partly_annotated(train), Bootstrapping(seed=seed)
    source = train_initial_labeller(full_sample(english, DESIGN.full_size, seed), None, seed)
    full = train_initial_labeller(full_sample(train, DESIGN.full_size, seed), partial, seed)
    for number in track(range(1, samples + 1), f"Samples of {language}"):
        chosen = sample_sentences(train, DESIGN.projection_size, number, seed)
        sample = train.select(chosen)
        rest = train.select(np.setdiff1d(np.arange(len(train.trees)), chosen))
        initial = train_initial_labeller(sample, partial, seed)
        frames = initial.with_senses(Frames.of(dev))
        yield Trial(parallel, source, full, initial, sample, rest, frames, dev.roles, settings)


def cell(accuracies: list[tuple[float, float]]) -> str:
    """The system's mean accuracy, and the mean and standard deviation of its gain."""
    baseline, system = np.array(accuracies).T
    gains = system - baseline
    return f"{system.mean():.1f} ({gains.mean():+.1f} ± {gains.std(ddof=1):.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the folder of a run's results")
    parser.add_argument("--languages", nargs="+", default=["es", "cs", "de", "zh"])
    parser.add_argument("--samples", type=int, default=DESIGN.samples)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    table: dict[str, dict[str, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    for language in options.languages:
        for trial in trials(options.run, language, options.samples, options.seed):
            for name, baseline, system in trial.rows():
                table[name][language].append((baseline, system))
    rows = ([name, *map(cell, by_language.values())] for name, by_language in table.items())
    print_table(["Comparison", *options.languages], rows)


if __name__ == "__main__":
    main()
