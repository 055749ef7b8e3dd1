"""Refit the numbers of `best`'s recipe by gradient descent, on the dev sets of a finished run.

The loss is the cross-entropy of dev arguments under models trained on small samples. Its gradient
passes through the ridge regression. The views of each term stay as they are. It needs PyTorch.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from timing import print_table

from clausewise.corpus.bitext import read_bitext
from clausewise.corpus.formats.io import read_roles
from clausewise.corpus.roles import RoleCorpus
from clausewise.evaluation.role_scores import score_roles
from clausewise.progress import track
from clausewise.roles.best.kernel_ridge import GaussianKernels, Term
from clausewise.roles.best.knowledge import Views
from clausewise.roles.best.method import BestTrainer, prepare
from clausewise.roles.best.recipe import BASE, KernelRecipe
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.bootstrap.procedure import Bootstrapping, SupervisedModel
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import train_labeller
from clausewise.roles.sampling import draw_sample

SCALARS = ("noise", "ridge_weight", "linear_weight")
BATCH = 400  # dev arguments in a step


@dataclass(frozen=True)
class Trial:
    """One labelled sample of one language."""

    trainer: BestTrainer
    sample: SupervisedModel
    dev: RoleCorpus

    def accuracy(self, recipe: KernelRecipe) -> float:
        """The accuracy on the whole dev set of the labeller that Clausewise trains by `recipe`."""
        labeller = replace(self.trainer, recipe=recipe).with_roles(self.sample)
        return score_roles(self.dev, labeller.label(self.dev, "arguments").corpus).accuracy


class Objective:
    """A trial's loss as a function of the recipe, on at most `most` dev arguments."""

    def __init__(self, trial: Trial, most: int, random: np.random.Generator) -> None:
        recipe, corpus = trial.trainer.recipe, trial.sample.corpus
        linear_only = replace(recipe, ridge_weight=0.0, linear_weight=1.0, has_prior=False)
        sharpening = linear_only.for_roles(len(set(corpus.roles.strings()))).linear_weight
        linear_only = replace(linear_only, linear_weight=1 / sharpening)
        scorer = replace(trial.trainer, recipe=linear_only).with_roles(trial.sample).roles.scorer
        scorer = replace(scorer, plain=None)
        dev, gold = Frames.of(trial.dev), trial.dev.roles.recode(scorer.labels)
        # No recipe can give a role that the sample lacks.
        self.rows = rows = random.permutation(np.flatnonzero(gold >= 0))[:most]
        self.gold = torch.tensor(gold[rows]).long()
        self.linear = torch.tensor(scorer.log_probabilities(dev)[rows])
        self.plain = torch.tensor(trial.sample.labeller.roles.score(dev).scores[rows])
        self.targets = torch.eye(len(scorer.labels))[corpus.roles.recode(scorer.labels)]
        own, other = (Views(scorer.knowledge, frames) for frames in (Frames.of(corpus), dev))
        prior = trial.trainer.with_roles(trial.sample).roles.scorer.prior
        self.prior = torch.tensor(np.vstack([prior.chances(own), prior.chances(other)[rows]]))
        self.distances = {
            view: distances(view, own[view], other[view][rows]) for view in scorer.kernels.landmarks
        }

    def scores(self, recipe: KernelRecipe, batch: np.ndarray) -> torch.Tensor:
        """`KernelScorer`'s scores, differentiable, when every example is a landmark."""
        size = len(self.targets)
        rows = np.concatenate([np.arange(size), size + batch])
        apart = {view: matrix[rows] for view, matrix in self.distances.items()}
        gram = sum(
            weight * torch.exp(sum(-strength * apart[view] for view, strength in strengths.items()))
            for weight, strengths in recipe.terms
        )
        prior, recipe = self.prior[rows], recipe.for_roles(self.targets.shape[1]).for_size(size)
        rest = self.targets - prior[:size]
        fitted = torch.linalg.solve(gram[:size] + recipe.noise * torch.eye(size), rest)
        scores = (
            recipe.ridge_weight * (prior[size:] + gram[size:] @ fitted)
            + recipe.linear_weight * self.linear[batch]
            + recipe.prior_share(size) * prior[size:].log()
        )
        return scores.lerp(self.plain[batch], recipe.plain_share(size))


def distances(view: str, sample: np.ndarray, dev: np.ndarray) -> torch.Tensor:
    """One view's distances from the sample, and then from the dev arguments, to the sample."""
    both = {view: np.concatenate([sample, dev])}
    kernel = GaussianKernels.with_landmarks([Term(1.0, {view: 1.0})], both, np.arange(len(sample)))
    gram = np.vstack([block for _, block in kernel.in_chunks(both, len(both[view]))])
    return -torch.tensor(gram).clamp(min=1e-30).log()


def numbers_of(recipe: KernelRecipe) -> list[float]:
    terms = (number for term in recipe.terms for number in (term.weight, *term.strengths.values()))
    return [*terms, *(getattr(recipe, name) for name in SCALARS)]


def with_numbers(recipe: KernelRecipe, numbers: Sequence[float]) -> KernelRecipe:
    """The inverse of `numbers_of`."""
    rest = iter(numbers)
    terms = tuple(
        Term(next(rest), {view: next(rest) for view in term.strengths}) for term in recipe.terms
    )
    return replace(recipe, terms=terms, **dict(zip(SCALARS, rest, strict=True)))


def neutral(recipe: KernelRecipe) -> KernelRecipe:
    """The same views, with every weight 1 and equal strengths that sum to 1 in each term."""
    terms = tuple(Term(1.0, dict.fromkeys(views, 1 / len(views))) for _, views in recipe.terms)
    return replace(recipe, terms=terms, **dict.fromkeys(SCALARS, 1.0))


def fit(
    start: KernelRecipe, objectives: Sequence[Objective], options: argparse.Namespace
) -> KernelRecipe:
    """Adam on the numbers' logarithms, one trial to a step, at a rate that falls to zero."""
    logarithms = torch.tensor(numbers_of(start)).log().requires_grad_()
    optimiser = torch.optim.Adam([logarithms], lr=options.rate)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, options.steps)
    random = np.random.default_rng(options.seed)
    for step in track(range(options.steps), "Fitting"):
        objective = objectives[step % len(objectives)]
        batch = random.permutation(len(objective.gold))[:BATCH]
        scores = objective.scores(with_numbers(start, logarithms.exp()), batch)
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(scores, objective.gold[batch]).backward()
        optimiser.step()
        schedule.step()
    return with_numbers(start, [float(f"{number:.2g}") for number in logarithms.exp().tolist()])


def trials_of(options: argparse.Namespace) -> Iterator[Trial]:
    def roles(name: str) -> RoleCorpus:
        return read_roles(options.run / f"corpora/roles/{name}.parquet")

    english, seed = roles("en.train"), options.seed
    source = train_labeller(english, seed=seed)
    for language in track(options.languages, "Learning from the bitexts"):
        trees = (f"corpora/bitext/{language}/train.{side}.parquet" for side in ("en", language))
        files = *trees, f"alignments/{language}/train.intersection.parquet"
        parallel = ParallelWords.of(read_bitext(*(options.run / file for file in files)))
        trainer = prepare(parallel, source, Bootstrapping(seed=seed))
        train, dev = roles(f"{language}.train"), roles(f"{language}.dev")
        for number in range(1, options.samples + 1):
            sample = draw_sample(train, options.size, number, seed)
            yield Trial(trainer, SupervisedModel(train_labeller(sample, seed=seed), sample), dev)


def accuracies(trials: Sequence[Trial], recipe: KernelRecipe, samples: int) -> list[str]:
    """Each language's mean accuracy, and the mean of those."""
    means = np.reshape([trial.accuracy(recipe) for trial in trials], (-1, samples)).mean(axis=1)
    return [f"{mean:.1f}" for mean in (*means, means.mean())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="a run's folder, with corpora/ and alignments/")
    parser.add_argument("--languages", nargs="+", default=["es", "cs", "de", "zh"])
    starts = ["shipped", "neutral"]
    parser.add_argument("--start", nargs="+", choices=starts, default=starts)
    parser.add_argument("--size", type=int, default=600, help="labelled arguments in a sample")
    parser.add_argument("--samples", type=int, default=2, help="for each language")
    parser.add_argument("--arguments", type=int, default=2000, help="of a dev set, for each sample")
    parser.add_argument("--steps", type=int, default=240)
    parser.add_argument("--rate", type=float, default=0.1)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.size > BASE.landmarks:
        parser.error(f"--size is at most {BASE.landmarks}, the number of landmarks")
    torch.set_num_threads(1)
    trials, random = list(trials_of(options)), np.random.default_rng(options.seed)
    objectives = [Objective(trial, options.arguments, random) for trial in trials]
    shipped, rows = trials[0].trainer.recipe, []
    for name in options.start:
        start = shipped if name == "shipped" else neutral(shipped)
        fitted = fit(start, objectives, options)
        print(f"From the {name} weights:\n{fitted}\n", flush=True)
        for title, recipe in ((name, start), (f"{name}, refitted", fitted)):
            rows.append([title, *accuracies(trials, recipe, options.samples)])
    print_table(["Weights", *options.languages, "Mean"], rows)


if __name__ == "__main__":
    main()
