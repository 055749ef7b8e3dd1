"""A translated sentence, with what explains it."""

from dataclasses import asdict, dataclass
from typing import Any

from clausewise.aep.generation.explanation import ClauseRecord, format_explanation

_HINTS = "hints (the best AEPs, which did not build this sentence; the decoder may overrule them):"


@dataclass(frozen=True)
class PhrasePair:
    source: str
    target: str


@dataclass(frozen=True)
class Result:
    source: str
    translation: str
    system: str
    used_aeps: bool  # whether AEPs built the sentence, rather than guiding or leaving it
    fallback: str | None  # why the baseline translated it in an AEP system's place
    phrases: list[PhrasePair]  # in English order
    clauses: list[ClauseRecord]

    def __str__(self) -> str:
        return self.translation

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def explained(self) -> str:
        """The translation, then indented lines for a person to read."""
        clauses = list(format_explanation(self.clauses))
        if clauses and not self.used_aeps:
            clauses = [_HINTS, *(f"  {line}" for line in clauses)]
        lines = [f"source: {self.source}", *clauses]
        lines += [f"fallback: {self.fallback}"] if self.fallback else []
        lines.append("phrases:")
        lines += [f"  {phrase.source}  ->  {phrase.target}" for phrase in self.phrases]
        return "\n    ".join([self.translation, *lines])
