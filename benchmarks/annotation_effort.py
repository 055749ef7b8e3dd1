"""A simulation of annotation: gold labels play the annotator, through the page's own API.

The goal is the F1 of `roles train` on 1,000 random labels. The table compares the actions that
reach it in a project with those that label the 1,000 on blank sentences. Actions are key presses:

- accepting a sentence, 1;
- adding or removing a predicate, adding or removing an argument, or changing a role, 2;
- a role that is not among the first ten on offer, 4 more, since it is typed;
- moving a role to another word, 3;
- going to another predicate, 1 if it is the next, and otherwise 2.

Held-aside sentences count too. The roles are defined beforehand, and senses and spans are left as
offered, since the F1 is that of roles on heads. Time spent reading is not counted, so the table
also has the labels that were read. The model is at least one sentence behind, as on the page.
"""

import argparse
import shutil
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from timing import print_table

import clausewise as cw
from clausewise.annotation import records
from clausewise.annotation.project import Project
from clausewise.annotation.store import DATABASE
from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.evaluation.role_scores import score_roles
from clausewise.library.annotation import open_project
from clausewise.roles.experiments.simulation import cost_of_reaching
from clausewise.roles.labeller.pipeline import Labeller, train_labeller
from clausewise.roles.sampling import draw_sample, thinned_sentences

LABELS = 1000
TEST_WORDS = 30_000  # of evenly spaced sentences
DIGITS = 10
TYPING = 4
KEYS = {records.MoveHead: 3}
RETRAIN_GROWTH = 1.08  # A project retrains after each sentence, which would take this too long.
SCORE_GROWTH = 1.25


class Annotator:
    """Makes each sentence like the gold one, and counts the keys."""

    def __init__(self, project: Project, gold: Callable[[int], list[Frame]]) -> None:
        self.project, self.gold, self.actions, self.labels = project, gold, 0, 0

    def correct(self, view: records.SentenceView) -> records.SentenceView:
        """The sentence, ready to accept. That key is counted too."""
        self.view, self.active = view, view.frames[0].predicate if view.frames else None
        wanted = {frame.predicate: frame for frame in self.gold(view.id)}
        for word in sorted(wanted.keys() | {frame.predicate for frame in view.frames}):
            if word not in wanted:
                self._edit(records.RemovePredicate(word))
            else:
                self._correct_frame(wanted[word])
        self.actions += 1
        self.labels += sum(len(frame.arguments) for frame in wanted.values())
        return self.view

    def _correct_frame(self, frame: Frame) -> None:
        word, wanted = frame.predicate, dict(frame.arguments)
        if word not in [one.predicate for one in self.view.frames]:
            self._edit(records.AddPredicate(word))
            self.active = word
        [shown] = [one.arguments for one in self.view.frames if one.predicate == word]
        roles = {one.head: one.role for one in shown}
        if roles != wanted:
            self._go_to(word)
        for head in [head for head in roles if head not in wanted]:
            role = roles.pop(head)
            missing = [to for to in wanted if to not in roles and wanted[to] == role]
            if missing:
                self._edit(records.MoveHead(word, head, missing[0]))
                roles[missing[0]] = role
            else:
                self._edit(records.RemoveArgument(word, head))
        for head, role in wanted.items():
            if roles.get(head) != role:
                self.actions += TYPING * (role not in self._on_digits(word, head))
                kind = records.SetRole if head in roles else records.AddArgument
                self._edit(kind(word, head, role))

    def _on_digits(self, predicate: int, head: int) -> list[str]:
        """The page keeps six digits for the commonest roles, and the rest for the likeliest."""
        used = sorted(self.project.roles().roles, key=lambda role: -role.count)
        fixed = [role.name for role in used[:6] if role.count]
        choices = [one.name for one in self.project.role_choices(self.view.id, predicate, head)]
        return list(dict.fromkeys(fixed + choices))[:DIGITS]

    def _go_to(self, predicate: int) -> None:
        order = [frame.predicate for frame in self.view.frames]
        start = order.index(self.active) if self.active in order else 0
        self.actions += min(abs(order.index(predicate) - start), 2)
        self.active = predicate

    def _edit(self, edit: records.Edit) -> None:
        self.view = self.project.edit(self.view.id, self.view.revision, edit)
        self.actions += KEYS.get(type(edit), 2)


def blank_actions(sample: RoleCorpus) -> int:
    """The same keys with no model, if the ten commonest roles are on the digits from the start."""
    counts = sorted(Counter(sample.roles.strings()).values(), reverse=True)
    edits = len(sample.predicates) + len(sample.arguments)
    return len(sample) + 2 * edits + TYPING * sum(counts[DIGITS:])


def f1_of(labeller: Labeller, test: RoleCorpus) -> float:
    return score_roles(test, labeller.label(test).corpus).arguments.f1


def simulate(
    folder: Path, gold: RoleCorpus, test: RoleCorpus, goal: float, first_score: float
) -> tuple[float, float]:
    """The actions and the labels with which the saved model first reaches the goal."""
    curve: list[tuple[int, int, float]] = []
    with open_project(folder, background=False) as project:
        defined = {role.name for role in project.roles().roles}
        for role in sorted({*gold.roles.strings()} - defined):
            project.define_role(role)
        annotator, view, taught = Annotator(project, gold.frames), project.next(), 0
        while view and not (curve and curve[-1][2] >= goal):
            project.accept(view.id, annotator.correct(view).revision)
            view = project.next()
            if annotator.labels > RETRAIN_GROWTH * taught:
                project.learn()
                taught = annotator.labels
            if annotator.actions > (SCORE_GROWTH * curve[-1][0] if curve else first_score):
                saved = Labeller.load(project.save_model(folder.with_name("model"), overwrite=True))
                curve.append((annotator.actions, annotator.labels, f1_of(saved, test)))
    actions, labels, scores = zip(*curve, strict=True)
    return cost_of_reaching(goal, actions, scores), cost_of_reaching(goal, labels, scores)


def rows(options: argparse.Namespace, scratch: Path) -> Iterator[list[object]]:
    for language in options.languages:
        corpora = options.run / "corpora"
        is_raw = (corpora / "reparsed" / f"{language}.train.parquet").exists()
        gold, test = (
            cw.read(corpora / ("reparsed" if is_raw else "roles") / f"{language}.{part}.parquet")
            for part in ("train", options.part)
        )
        test = test[thinned_sentences(test.columns.trees, TEST_WORDS)]
        pool, text = gold.columns, cw.Corpus(RoleCorpus.unlabelled(gold.columns.trees))
        samples = [draw_sample(pool, LABELS, number, 1) for number in range(1, 6)]
        goal = np.mean([f1_of(train_labeller(one), test.columns) for one in samples])
        blank = np.mean(list(map(blank_actions, samples)))
        sides = [
            corpora / "parsed" / side / f"en-{language}.train.parquet"
            if is_raw
            else corpora / "bitext" / language / f"train.{side}.parquet"
            for side in ("en", language)
        ]
        links = options.run / "alignments" / language / "train.intersection.parquet"
        bitext = {"bitext": sides, "links": links, "source": options.run / "models/roles/en"}
        for start in options.starts:
            first, costs = scratch / f"{language}-{start}", []
            given = bitext if start == "bitext" else {}
            open_project(first, text, background=False, **given).close()
            for seed in range(1, options.samples + 1):
                folder = reseeded(first, seed)
                costs.append(
                    simulate(folder, pool, test.columns, goal, blank / (16 if given else 3))
                )
            actions, labels = np.mean(costs, axis=0)
            shares = ", ".join(f"{cost / blank:.0%}" for cost, _ in costs)
            figures = f"{goal:.1f}", f"{blank:,.0f}", f"{actions:,.0f}", f"{actions / blank:.0%}"
            yield [language, start, *figures, shares, f"{labels:,.0f}"]


def reseeded(project: Path, seed: int) -> Path:
    """A copy of a new project that draws other sentences, without learning its bitext again."""
    copy = shutil.copytree(project, f"{project}-{seed}", ignore=shutil.ignore_patterns("latest"))
    with closing(sqlite3.connect(Path(copy, DATABASE))) as database, database:
        database.execute("UPDATE project SET seed = ?", (seed,))
    return Path(copy)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the results folder of a benchmark run")
    parser.add_argument("--languages", nargs="+", default=["es", "cs", "fi"])
    parser.add_argument("--starts", nargs="+", default=["bitext", "nothing"])
    parser.add_argument("--part", choices=["dev", "test"], default="dev")
    parser.add_argument("--samples", type=int, default=2)
    header = ["language", "start", "F1 to reach", "actions, blank", "actions, simulated", "share"]
    with TemporaryDirectory() as temporary:
        found = rows(parser.parse_args(), Path(temporary))
        print_table([*header, "each sample", "labels read"], found)
