"""How long an annotator waits, in a project of 100,000 sentences that learns in the background.

A trained labeller plays the annotator, as fast as it can, so the learner is never idle.
"""

import argparse
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from annotation_effort import LABELS, Annotator
from timing import Cost, print_table, time_command, use_cores

import clausewise as cw
from clausewise.annotation.project import Project
from clausewise.corpus.roles import Frame
from clausewise.library.annotation import open_project

SENTENCES = 100_000
REPEATS = 5
REOPEN = """
import sys
from clausewise.library.annotation import open_project
with open_project(sys.argv[1]) as project:
    view = project.next()
    project.skip(view.id, view.revision)
    project.next()
"""


def annotate(project: Project, annotator: Annotator) -> Cost:
    """Annotate a sentence, and give the time from accepting it to having the next."""
    view = annotator.correct(project.next())
    wall, cpu = time.perf_counter(), time.thread_time()
    project.accept(view.id, view.revision)
    project.next()
    return Cost(time.perf_counter() - wall, time.thread_time() - cpu)


def new_model(project: Project, annotator: Annotator) -> Cost:
    """The time from accepting a sentence to a model that has learnt it, in both processes."""
    [learner] = psutil.Process().children()

    def cpu() -> float:
        return sum(learner.cpu_times()[:2]) + time.process_time() - time.thread_time()

    before = -1.0
    while before < (before := cpu()) - 0.02:  # until the learner rests
        time.sleep(3)
    view = annotator.correct(project.next())
    start = Cost(time.perf_counter(), cpu())
    project.accept(view.id, view.revision)
    while project.progress().learning:
        time.sleep(0.02)
    return Cost(time.perf_counter(), cpu()).without(start)


def main(text: Path, model: Path, folder: Path) -> None:
    pool, labeller = cw.read(text)[:SENTENCES], cw.RoleModel.load(model).labeller

    def gold(sentence: int) -> list[Frame]:
        return labeller.label(pool.columns.select([sentence])).corpus.frames(0)

    with open_project(folder, pool) as project:
        for role in labeller.roles.scorer.labels:
            project.define_role(role)
        annotator, waits = Annotator(project, gold), []
        while project.progress().model_labels < LABELS:
            waits.append(annotate(project, annotator))
        models = [new_model(project, annotator) for _ in range(REPEATS)]
    reopened = [time_command(sys.executable, "-c", REOPEN, folder) for _ in range(REPEATS)]
    works = {
        "accept, and get the next sentence": waits,
        f"a new model at {LABELS:,} labels": models,
        "start Python, reopen, and get new guesses": reopened,
    }
    print(f"{len(pool):,} sentences, {len(pool.columns.trees.head):,} words")
    print_table(
        ["seconds to", "median", "95th percentile", "median, CPU", "95th percentile, CPU"],
        (
            [work, *(f"{s:.3f}" for s in np.percentile(costs, [50, 95], axis=0)[:, :2].T.flat)]
            for work, costs in works.items()
        ),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="parsed text")
    parser.add_argument("model", type=Path, help="a labeller of its language")
    use_cores(2)
    with TemporaryDirectory() as temporary:
        main(*vars(parser.parse_args()).values(), Path(temporary, "project"))
