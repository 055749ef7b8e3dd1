"""Distillation from end to end: the teacher's lessons, the student, and how near it comes."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from clausewise.cache import Cache, Work, as_bundle
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.progress import note
from clausewise.roles.labeller.arguments import learn_shapes, learn_skipped
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.labeller.scorers import LinearScorer
from clausewise.roles.labeller.senses import SenseChooser
from clausewise.roles.sampling import evenly, thinned_sentences
from clausewise.roles.student.agreement import Agreement, agreement, calibration
from clausewise.roles.student.exercises import Worksheet, common_features
from clausewise.roles.student.fitting import fit_network
from clausewise.roles.student.labeller import STAGES, StudentLabeller
from clausewise.roles.student.lessons import Lesson, teach
from clausewise.roles.student.student import Student, Vocabulary
from clausewise.runtime.threads import one_thread, thread_stream
from clausewise.settings.methods import ParserSettings
from clausewise.syntax.fast.vectors import WordVectors, learn_vectors

_LESSON_WORDS = 20_000
_MOST_HELD_BACK, _HELD_BACK_SHARE, _HELD_BACK_RUN = 15_000, 0.1, 25
_PROBE_WORDS = 2_000
_REPORT_EVERY = 10  # lessons
_PASSES, _TRAINING_WORDS = range(4, 9), 4_000_000  # as many passes as make so many words
_TRAINING_SPEED = 15_000  # words a second
_SHAPES = [(up, down) for up in range(4) for down in range(4) if 0 < up + down <= 4]
_SAMPLE_LESSONS = 10  # to learn where arguments lie


def distil(
    teacher: Labeller,
    trees: Treebank,
    vectors: WordVectors | None,
    seed: int,
    threads: int,
    cache: Cache,
) -> tuple[Labeller, Agreement]:
    """A student of the teacher's labels for the trees, none of which is empty.

    It reads words through the parser's `vectors`, unless the text itself gives more of them.
    """
    is_held = _held_back(trees)
    taught = np.flatnonzero(~is_held)
    words = int(trees.lengths[taught].sum())
    lesson_of = np.cumsum(trees.lengths[taught]) // _LESSON_WORDS
    parts = np.split(taught, np.flatnonzero(np.diff(lesson_of)) + 1)
    parts += [np.flatnonzero(is_held)] if is_held.any() else []
    passes = int(np.clip(_TRAINING_WORDS // words, _PASSES[0], _PASSES[-1]))
    training = _duration(passes * words / _TRAINING_SPEED)
    lessons = _lessons(teacher, [trees.select(part) for part in parts], training, threads, cache)
    held_back = lessons.pop() if is_held.any() else None
    if not any(lesson.is_proposed.any() for lesson in lessons):
        raise ClausewiseError("the teacher finds no argument in the text; give more running text")

    note(f"Training the student on {words:,} words, which takes {training}.")
    student = _train(teacher, lessons, _vectors(trees.tokens(), vectors, seed), passes, seed)
    if held_back is None or not (counts := agreement(student, held_back)):
        return student, Agreement(words, 0, {})
    student = replace(student, calibration=calibration(student, teacher.calibration, held_back))
    return student, Agreement(words, len(held_back.trees.head), counts)


def _held_back(trees: Treebank) -> np.ndarray:
    """Evenly spaced runs of sentences, since one is easier when its neighbours have been learnt."""
    one_in = round(max(1 / _HELD_BACK_SHARE, len(trees.head) / _MOST_HELD_BACK))
    return np.arange(len(trees)) // _HELD_BACK_RUN % one_in == one_in // 2


def _lessons(
    teacher: Labeller, parts: Sequence[Treebank], training: str, threads: int, cache: Cache
) -> list[Lesson]:
    """Each part's lesson is kept in the cache as it is done, so a stopped run loses little."""
    shared = Work.done(teacher)  # which is hashed only once
    works = [
        cache.keep(
            as_bundle("lesson", partial(Lesson.from_bundle, part)), Work(teach, shared, part)
        )
        for part in parts
    ]
    new = sum(len(part.head) for part, work in zip(parts, works, strict=True) if not work.is_kept)
    lessons = []
    with one_thread():
        if new:
            duration = _duration(new * _seconds_a_word(teacher, parts[0]))
            note(f"The teacher labels {new:,} words in {duration}. Training then takes {training}.")
        else:
            note("The teacher's labels are in the cache.")
        for done, lesson in enumerate(thread_stream(lambda work: work.value, works, threads), 1):
            lessons.append(lesson)
            if new and done % _REPORT_EVERY == 0 and done < len(works):
                note(f"The teacher has labelled {done / len(works):.0%} of the text.")
    return lessons


def _seconds_a_word(teacher: Labeller, trees: Treebank) -> float:
    probe = trees.select(thinned_sentences(trees, _PROBE_WORDS))
    teach(teacher, probe.select([0]))  # loading is no part of the speed
    start = time.perf_counter()
    teach(teacher, probe)
    return (time.perf_counter() - start) / len(probe.head)


def _duration(seconds: float) -> str:
    return "a minute or less" if seconds < 90 else f"about {seconds / 60:.0f} minutes"


def _vectors(text: Tokens, given: WordVectors | None, seed: int) -> WordVectors:
    repeated = np.count_nonzero(np.bincount(text.words.lowered().ids) > 1)
    if given is not None and len(given.words) >= repeated:
        return given
    return learn_vectors(text, ParserSettings.vector_size, seed)


def _train(
    teacher: Labeller, lessons: Sequence[Lesson], vectors: WordVectors, passes: int, seed: int
) -> Labeller:
    sample = [lessons[at] for at in evenly(len(lessons), _SAMPLE_LESSONS)]
    outline = _outline(teacher, Frames.of(RoleCorpus.concatenate([one.corpus for one in sample])))
    known = Vocabulary(common_features(lessons, outline), vectors, teacher.roles.scorer.labels)
    sheets = [Worksheet.of(lesson, outline, known) for lesson in lessons]
    student = Student(known, fit_network(sheets, known.shape, passes, seed))
    # A linear finder of predicates is quick already, and no student would match it exactly.
    is_quick = isinstance(teacher.predicates.scorer, LinearScorer)
    stages = [stage for stage in STAGES if stage != "predicates" or not is_quick]
    return StudentLabeller.of(outline, student, stages)


def _outline(teacher: Labeller, taught: Frames) -> Labeller:
    """The teacher's pipeline with its plain senses, and a search that suits what it has found."""
    shapes = sorted({*_SHAPES, *learn_shapes(taught)})
    return Labeller(
        teacher.predicates,
        SenseChooser.from_bundle(teacher.senses.to_bundle()),
        replace(teacher.arguments, shapes=shapes, skipped=learn_skipped(taught, shapes)),
        teacher.roles,
        teacher.scheme,
        teacher.calibration,
        least_chance=teacher.least_chance,
    )
