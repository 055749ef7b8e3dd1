"""The report of `roles score`, as text, JSON and frames."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from clausewise.errors import ClausewiseError
from clausewise.evaluation.role_scores import Counts
from clausewise.evaluation.system_scores import CONFUSION_KEYS, SystemScores
from clausewise.settings.scoring import SHOWN_ROLES

if TYPE_CHECKING:
    import pandas as pd  # slow to import, so only where a frame is made

    from clausewise.evaluation.permutation import Difference

_TITLES = {"conll2009": "CoNLL-2009", "unlabelled_arguments": "arguments, unlabelled"}
_IN_SPAN_TITLES = {
    "accuracy": "accuracy, head in span",
    "conll2009": "senses and arguments",
    "arguments": "arguments, head in span",
}
_COLUMNS = ("precision", "recall", "F1", "correct", "gold", "system")
_NAME_WIDTH, _CELL_WIDTH = 24, 10
HEADS_NOTE = (
    "A file has spans but no heads, so any word of a span counts as its head. That is more lenient "
    "than\nCoNLL-2009: report the score of spans."
)


@dataclass(frozen=True, eq=False, repr=False)
class ScoreReport:
    """A system's scores in percent, and its comparison with another. It prints as `roles score`."""

    name: str
    system: SystemScores
    by: str  # whether each role's scores and the confusions go by `heads` or by `spans`
    other: "ScoreReport | None" = None
    differences: dict[str, "Difference"] | None = None

    def scores(self) -> "pd.DataFrame":
        """A row for each score. Gold spans that come from trees give `derived_spans`."""
        parts = self.system.parts()
        return _frame({self._row(name): counts.as_dict() for name, counts in parts.items()})

    def roles(self) -> "pd.DataFrame":
        """A row for each role, the commonest first."""
        roles = self.system.arguments[self.by].by_label()
        return _frame({role: counts.as_dict() for role, counts in roles.items()}).rename_axis(
            "role"
        )

    def confusions(self) -> "pd.DataFrame":
        """A row for each error. A missed argument has no `system`, and a spurious one no `gold`."""
        import pandas as pd

        return pd.DataFrame(self.system.arguments[self.by].confusions(), columns=CONFUSION_KEYS)

    def comparison(self) -> "pd.DataFrame":
        """A row for each score: both systems' F1, the difference, its interval and its p-value."""
        if self.other is None:
            raise ClausewiseError("a comparison needs a second system: pass `other`")
        return _frame({self._row(name): row for name, row in self._compared().items()})

    def as_dict(self) -> dict[str, Any]:
        """What `--json` writes."""
        record = self.system.as_dict(self.by)
        if self.other is not None:
            record |= {"other": self.other.as_dict(), "comparison": self._compared()}
        return record

    def text(self, top: int = SHOWN_ROLES) -> str:
        """The report, with the `top` commonest roles and confusions, or with all if that is 0."""
        own = [*self._summary(), *self._details(top or None)]
        if self.other is None:
            return "\n\n".join(own)
        others = [f"== {self.other.name}", self.other.text(top)]
        return "\n\n".join([f"== {self.name}", *own, *others, *self._test(self.other.name)])

    def __repr__(self) -> str:
        return self.text()

    def _row(self, name: str) -> str:
        return "derived_spans" if name == "spans" and self.system.gold_spans == "derived" else name

    def _title(self, name: str) -> str:
        titles = _TITLES | (_IN_SPAN_TITLES if self.system.heads_in_spans else {})
        return titles.get(name, self._row(name).replace("_", " "))

    def _compared(self) -> dict[str, dict[str, float]]:
        assert self.other is not None and self.differences is not None
        ours, theirs = (
            {"accuracy": one.accuracy} | {name: counts.f1 for name, counts in one.parts().items()}
            for one in (self.system, self.other.system)
        )
        return {
            name: {"system": ours[name], "other": theirs[name], **difference._asdict()}
            for name, difference in self.differences.items()
        }

    def _summary(self) -> list[str]:
        system = self.system
        notes = [HEADS_NOTE] * system.heads_in_spans
        if "spans" not in system.arguments:
            notes.append("Spans are not scored, since a file has neither spans nor trees.")
        elif system.gold_spans == "derived":
            notes.append("The gold corpus states no spans, so they were derived from its trees.")
        if system.words.f1 < 100:
            notes.append("The words differ from the gold words, and were matched by characters.")
        if system.skipped_words:
            notes.append(
                f"Words outside the gold sentences were skipped: {system.skipped_words:,}."
            )
        rows = [_scored(self._title(name), counts) for name, counts in system.parts().items()]
        accuracy = _table([(self._title("accuracy"), f"{system.accuracy:.2f}")])
        return [accuracy, _table([("", *_COLUMNS), *rows]), *["\n".join(notes)] * bool(notes)]

    def _details(self, top: int | None) -> list[str]:
        items = self.system.arguments[self.by]
        roles, confusions = items.by_label(), items.confusions()
        named = list(roles.items())
        rows = [_scored(role, counts) for role, counts in named[:top]]
        if rest := [counts for _, counts in named[len(rows) :]]:
            rows.append(_scored(f"({len(rest):,} more; --top 0)", sum(rest, Counts(0, 0, 0))))
        errors = [
            (f"{gold or '(spurious)'} -> {system or '(missed)'}", str(times))
            for gold, system, times in confusions[:top]
        ]
        tables = [(f"role, by {self.by}", *_COLUMNS), *rows], [("gold -> system", "count"), *errors]
        return [_table(table) for table in tables if len(table) > 1]

    def _test(self, other_name: str) -> list[str]:
        rows: list[tuple[str, ...]] = [("", "system", "other", "diff.", "95% from", "to", "p")]
        for name, row in self._compared().items():
            *scores, p_value = row.values()
            rows.append((self._title(name), *(f"{one:.2f}" for one in scores), f"{p_value:.4f}"))
        return [f"== Paired test of F1 by sentence: {self.name} less {other_name}", _table(rows)]


def _scored(title: str, counts: Counts) -> tuple[str, ...]:
    scores = (f"{score:.2f}" for score in (counts.precision, counts.recall, counts.f1))
    return title, *scores, *map(str, (counts.correct, counts.gold, counts.system))


def _table(rows: Sequence[Sequence[str]]) -> str:
    width = max(_NAME_WIDTH, *(len(row[0]) for row in rows))
    return "\n".join(
        name.ljust(width) + "".join(cell.rjust(_CELL_WIDTH) for cell in cells)
        for name, *cells in rows
    )


def _frame(rows: dict[str, dict[str, float]]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame.from_dict(rows, orient="index")
