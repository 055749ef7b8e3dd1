"""What was learnt from the bitext, and the views that it gives of an argument.

A view is an atom (see `atoms.py`), or a vector named `WHOSE:WHAT`:

- `a:usage`, `p:valency`, `a.introducer:usage` and so on: a word's row in a lexicon;
- `guess:role`: the square roots of a guesser's probabilities;
- `others:role`: the same, summed over the frame's other arguments;
- with an encoder, those of `context.py` and `transfer.py`.
"""

from dataclasses import dataclass

import numpy as np

from clausewise.learning.linear import LinearModel
from clausewise.roles.best.atoms import atom, features, sum_over_others
from clausewise.roles.best.encoder.transfer import Transfer
from clausewise.roles.best.vectors import WordVectors, halved_bundle
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.scorers import stored_templates
from clausewise.store import Bundle

FEATURES = "features"
"""Names the hashed features of all the templates."""


@dataclass(frozen=True)
class Knowledge:
    templates: tuple[str, ...]  # the guessers' features
    guessers: dict[str, LinearModel]
    lexicons: dict[str, WordVectors]
    transfer: Transfer | None = None

    def to_bundle(self) -> Bundle:
        guessers = Bundle(parts={name: halved_bundle(one) for name, one in self.guessers.items()})
        lexicons = Bundle(parts={name: one.to_bundle() for name, one in self.lexicons.items()})
        parts = {"guessers": guessers, "lexicons": lexicons}
        if self.transfer is not None:
            parts["transfer"] = self.transfer.to_bundle()
        return Bundle(metadata={"templates": list(self.templates)}, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Knowledge":
        guessers, lexicons = bundle.parts["guessers"].parts, bundle.parts["lexicons"].parts
        return cls(
            stored_templates(bundle, features),
            {name: LinearModel.from_bundle(part) for name, part in guessers.items()},
            {name: WordVectors.from_bundle(part) for name, part in lexicons.items()},
            Transfer.from_bundle(bundle.parts["transfer"]) if "transfer" in bundle.parts else None,
        )


class Views(dict[str, np.ndarray]):
    """The views of some frames' arguments, each computed when it is first asked for."""

    def __init__(self, knowledge: Knowledge, frames: Frames) -> None:
        super().__init__()
        self.knowledge, self.frames = knowledge, frames
        if knowledge.transfer is not None:
            self.update(knowledge.transfer.views(frames))

    def __missing__(self, name: str) -> np.ndarray:
        if name == FEATURES:
            self[name] = features(self.frames, self.knowledge.templates)
        else:
            self[name] = self._vectors(*name.split(":")) if ":" in name else atom(self.frames, name)
        return self[name]

    def _vectors(self, whose: str, what: str) -> np.ndarray:
        if whose == "guess":
            return np.exp(self.knowledge.guessers[what].log_probabilities(self[FEATURES]) / 2)
        if whose == "others":
            return np.sqrt(sum_over_others(self.frames, self[f"guess:{what}"] ** 2).clip(0, 1))
        return self.knowledge.lexicons[what].of(self.frames.words, self._words(whose))

    def _words(self, whose: str) -> np.ndarray:
        frames = self.frames
        start, *steps = whose.split(".")
        words = frames.arguments if start == "a" else frames.predicates[frames.frame_of]
        for relative in steps:
            words = frames.words.relative(relative)[words]
        return words
