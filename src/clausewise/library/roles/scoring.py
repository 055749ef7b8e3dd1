"""Scoring role labellers."""

from dataclasses import replace
from typing import TYPE_CHECKING, get_args

from clausewise.corpus.roles import RoleCorpus
from clausewise.errors import ClausewiseError, InputError
from clausewise.evaluation.system_scores import SystemScores
from clausewise.evaluation.word_matching import match_words
from clausewise.files import StrPath
from clausewise.library.corpora import Corpus, read
from clausewise.library.texts import name_of
from clausewise.progress import note
from clausewise.report.role_report import HEADS_NOTE, ScoreReport
from clausewise.settings.scoring import ScoredBy

if TYPE_CHECKING:
    import pandas as pd  # slow to import, so only where a frame is made


def score(
    gold: StrPath | Corpus, system: StrPath | Corpus, partial: bool = False, *, subset: bool = False
) -> "pd.DataFrame":
    """Precision, recall and F1 in percent. The paper's `accuracy` is in the `arguments` row.

    `partial`: the gold corpus labels only some predicates, so the system's others do not count.
    `subset`: the gold corpus has only some of the system's sentences, and the rest do not count.
    """
    report = score_report(gold, system, partial, subset=subset)
    if report.system.heads_in_spans:
        note(HEADS_NOTE)
    frame = report.scores()[["precision", "recall", "f1"]].copy()
    frame.loc["arguments", "accuracy"] = report.system.accuracy
    return frame


def score_report(
    gold: StrPath | Corpus,
    system: StrPath | Corpus,
    partial: bool = False,
    *,
    other: StrPath | Corpus | None = None,
    subset: bool = False,
    by: ScoredBy | None = None,
    seed: int = 1,
) -> ScoreReport:
    """The scores of `score` with their counts, each role's scores, and the confusions.

    `other`: a second system, for a paired test.
    `by`: what tells an argument in each role's scores. It is `heads`, unless a file has none.
    """
    if by not in (None, *get_args(ScoredBy)):
        raise ClausewiseError(f"`by` must be 'heads' or 'spans', not {by!r}")
    wanted, gold_name = _columns(gold), name_of(gold, "the gold corpus")
    if not len(wanted.predicates):
        raise InputError(gold_name, None, "has no predicates to score against")

    def report(labelled: StrPath | Corpus, otherwise: str) -> ScoreReport:
        found, name = _columns(labelled), name_of(labelled, otherwise)
        match = match_words(wanted.trees, found.trees, gold_name, name, subset)
        scores = SystemScores.of(wanted, found, match, partial)
        can_span = "spans" in scores.arguments
        if by == "spans" and not can_span:
            lacking = name if scores.gold_spans else gold_name
            raise InputError(lacking, None, "has neither spans nor trees to score spans by")
        usual = "spans" if scores.heads_in_spans and can_span else "heads"
        return ScoreReport(str(name), scores, by or usual)

    first = report(system, "the system's corpus")
    if other is None:
        return first
    second = report(other, "the other system's corpus")
    return replace(first, other=second, differences=first.system.compared_with(second.system, seed))


def _columns(corpus: StrPath | Corpus) -> RoleCorpus:
    return (corpus if isinstance(corpus, Corpus) else read(corpus)).columns
