"""A translated sentence, with what explains it."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Phrase:
    source: str
    target: str


@dataclass(frozen=True)
class Result:
    source: str
    translation: str
    system: str
    used_aeps: bool
    phrases: list[Phrase]  # in English order
    clauses: Any = None

    def __str__(self) -> str:
        return self.translation

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def explained(self) -> str:
        """The translation, then indented lines for a person to read."""
        lines = [f"source: {self.source}", "phrases:"]
        lines += [f"  {phrase.source}  ->  {phrase.target}" for phrase in self.phrases]
        return "\n    ".join([self.translation, *lines])
