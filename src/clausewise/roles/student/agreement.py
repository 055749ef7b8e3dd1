"""The student beside its teacher on held-back text: how far they agree, and its calibration."""

from typing import NamedTuple, get_args

import numpy as np

from clausewise.evaluation.role_scores import Counts
from clausewise.evaluation.system_scores import SystemScores
from clausewise.evaluation.word_matching import match_words
from clausewise.roles.labeller.calibration import Calibration, Evidence, fit_coefficients
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.student.lessons import Lesson
from clausewise.settings.methods import Given

_FEWEST_ARGUMENTS = 50


class Agreement(NamedTuple):
    """A student's scores against its teacher's labels."""

    taught_words: int
    held_back_words: int
    counts: dict[str, Counts]  # for each title; empty if too little was held back

    def lines(self) -> list[str]:
        lines = [f"The student has learnt from {self.taught_words:,} words."]
        if not self.counts:
            return [*lines, "That is too few to hold enough back and compare it with the teacher."]
        return [
            *lines,
            f"Its F1 against the teacher's labels, on {self.held_back_words:,} held-back words:",
            *(f"  {title:32}{counts.f1:6.1f}" for title, counts in self.counts.items()),
            "This is agreement, not accuracy. For that, score both on a labelled sample.",
        ]


def agreement(student: Labeller, lesson: Lesson) -> dict[str, Counts]:
    taught = lesson.corpus
    if len(taught.arguments) < _FEWEST_ARGUMENTS:
        return {}
    match = match_words(taught.trees, taught.trees)
    roles, arguments, whole = (
        SystemScores.of(taught, student.label(taught, given).corpus, match, False).parts()
        for given in get_args(Given)
    )
    counts = {
        "roles, arguments given": roles["arguments"],
        "senses, predicates given": arguments["senses"],
        "arguments, predicates given": arguments["arguments"],
        "predicates, nothing given": whole["predicates"],
        "arguments, nothing given": whole["arguments"],
    }
    return counts if taught.spans is None else counts | {"spans, nothing given": whole["spans"]}


def calibration(student: Labeller, teacher: Calibration, lesson: Lesson) -> Calibration:
    """Confidence fitted to the teacher's own calibrated confidence in the student's answers.

    No true label is at hand, and mere agreement would make the student too sure.
    """
    frames, coefficients = Frames.of(lesson.corpus), {}
    for given in get_args(Given):
        scores, evidence = student.analyse(frames, given)
        role = lesson.chances_of(scores.frames, scores.best.ids)
        argument = lesson.argument_chances(scores.frames)
        opinion = Evidence(
            np.where(np.isnan(role), evidence.role, role),
            evidence.argument if given == "arguments" else argument,
        )
        coefficients[given] = fit_coefficients(evidence, teacher.confidence(opinion, given))
    return Calibration(coefficients)
