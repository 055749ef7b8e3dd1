"""A translated line, with what explains it."""

from dataclasses import asdict, dataclass, field
from typing import Any

from clausewise.aep.generation.explanation import ClauseRecord, format_explanation


@dataclass(frozen=True)
class PhrasePair:
    source: str
    target: str


@dataclass(frozen=True)
class Result:
    source: str
    translation: str
    system: str
    used_aeps: bool  # whether AEPs built any of it
    fallback: str | None  # why the baseline translated a sentence in an AEP system's place
    phrases: list[PhrasePair]  # in the target's order
    clauses: list[ClauseRecord]  # those that AEPs built
    read_as: str = ""  # the decoder's input: the source as the system cut and ordered it
    score: float = 0.0
    features: dict[str, float] = field(default_factory=dict)  # whose weighted sum is the score
    links: list[tuple[int, int]] | None = None  # from source words to target words, if asked for

    def __str__(self) -> str:
        return self.translation

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def with_links(self) -> str:
        """The translation, and after ` ||| ` its links if they were asked for."""
        return self.translation + self._link_field()

    def n_best_entry(self, sentence: int) -> str:
        """A line of an n-best list in Moses's format."""
        features = " ".join(f"{name}= {value:.6g}" for name, value in self.features.items())
        text = self.translation.replace("|||", "&#124;" * 3)
        return f"{sentence} ||| {text} ||| {features} ||| {self.score:.6g}{self._link_field()}"

    def _link_field(self) -> str:
        return "" if self.links is None else " ||| " + " ".join(f"{i}-{j}" for i, j in self.links)

    def explained(self, heading: str | None = None) -> str:
        """The translation or another heading, then indented lines for a person to read."""
        lines = [f"source: {self.source}"]
        lines += [f"read as: {self.read_as}"] if not self.clauses else []
        lines += format_explanation(self.clauses)
        lines += [f"fallback: {self.fallback}"] if self.fallback else []
        lines.append("phrases:")
        lines += [f"  {phrase.source}  ->  {phrase.target}" for phrase in self.phrases]
        return "\n    ".join([heading or self.translation, *lines])
