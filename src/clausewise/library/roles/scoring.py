"""Scoring role labellers."""

from typing import TYPE_CHECKING

from clausewise.corpus.formats.io import read_roles
from clausewise.errors import InputError
from clausewise.evaluation.role_scores import RoleReport, score_roles
from clausewise.files import StrPath
from clausewise.library.corpora import Corpus, name_of

if TYPE_CHECKING:
    import pandas as pd  # slow to import, so only where a frame is made


def score(
    gold: StrPath | Corpus, system: StrPath | Corpus, partial: bool = False
) -> "pd.DataFrame":
    """Precision, recall and F1 in percent. The paper's `accuracy` is in the `arguments` row.

    `partial`: the gold corpus labels only some predicates, so the system's others do not count.
    """
    import pandas as pd

    report = score_report(gold, system, partial)
    rows = {name: [one.precision, one.recall, one.f1] for name, one in report.parts().items()}
    frame = pd.DataFrame.from_dict(rows, orient="index", columns=["precision", "recall", "f1"])
    frame.loc["arguments", "accuracy"] = report.accuracy
    return frame


def score_report(gold: StrPath | Corpus, system: StrPath | Corpus, partial: bool) -> RoleReport:
    """The scores of `score`, with their counts."""
    wanted, found = (
        corpus.columns if isinstance(corpus, Corpus) else read_roles(corpus, unparsed=True)
        for corpus in (gold, system)
    )
    if not len(wanted.predicates):
        raise InputError(
            name_of(gold, "the gold corpus"), None, "has no predicates to score against"
        )
    return score_roles(wanted, found, name_of(system, "the system's corpus"), partial=partial)
