"""The fast parser, once trained. It runs on NumPy and Numba alone."""

from collections.abc import Sequence
from dataclasses import dataclass

from clausewise.corpus.tokens import Tokens
from clausewise.store import Bundle
from clausewise.syntax.analyser import Analyser
from clausewise.syntax.base import Analysis, Parser, Segments
from clausewise.syntax.tokeniser import Tokeniser


@dataclass(frozen=True)
class TrainedParser(Parser):
    tokeniser: Tokeniser
    analyser: Analyser

    def segment(self, lines: Sequence[str]) -> Segments:
        return self.tokeniser.segment(lines)

    def analyse(self, sentences: Tokens) -> Analysis:
        return self.analyser.analyse(sentences)

    def to_bundle(self) -> Bundle:
        parts = {"tokeniser": self.tokeniser.to_bundle(), "analyser": self.analyser.to_bundle()}
        return Bundle({"parser": "trained"}, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "TrainedParser":
        return cls(
            Tokeniser.from_bundle(bundle.parts["tokeniser"]),
            Analyser.from_bundle(bundle.parts["analyser"]),
        )
