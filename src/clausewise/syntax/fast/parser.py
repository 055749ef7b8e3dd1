"""The fast parser, once trained. It runs on NumPy and Numba alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from clausewise.corpus.scheme import Scheme
from clausewise.corpus.tokens import Tokens
from clausewise.store import Bundle
from clausewise.syntax.fast.analyser import Analyser
from clausewise.syntax.fast.tokeniser.tokeniser import Tokeniser
from clausewise.syntax.parser import Analysis, Parser, Segments


@dataclass(frozen=True)
class TrainedParser(Parser):
    tokeniser: Tokeniser
    analyser: Analyser
    scheme: Scheme | None = None
    seen: np.ndarray = field(default_factory=lambda: Parser.seen)

    def segment(self, lines: Sequence[str]) -> Segments:
        return self.tokeniser.segment(lines)

    def analyse(self, sentences: Tokens) -> Analysis:
        return self.analyser.analyse(sentences)

    def to_bundle(self) -> Bundle:
        parts = {"tokeniser": self.tokeniser.to_bundle(), "analyser": self.analyser.to_bundle()}
        if self.scheme:
            parts["scheme"] = self.scheme.to_bundle()
        return Bundle({"parser": "trained"}, {"seen": self.seen}, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "TrainedParser":
        analyser = Analyser.from_bundle(bundle.parts["analyser"])
        if "scheme" in bundle.parts:
            scheme = Scheme.from_bundle(bundle.parts["scheme"])
        else:
            scheme = Scheme.of_ranked_words(analyser.vectors.words)
        tokeniser = Tokeniser.from_bundle(bundle.parts["tokeniser"])
        seen = bundle.array("seen", np.uint64, [None]) if "seen" in bundle.arrays else Parser.seen
        return cls(tokeniser, analyser, scheme, seen)
