"""What was learnt from the bitext, and the views that it gives of an argument.

A view is an atom (see `labeller/templates.py`), or a vector named `WHOSE:WHAT`:

- `a:usage`, `p:valency`, `a.introducer:usage` and so on: a word's row in a lexicon;
- `guess:role`: the square roots of a guesser's probabilities;
- `others:role`: the same, summed over the frame's other arguments;
- in a `best-encoder` model of format 1 or 2, those of `encoder/transfer.py`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clausewise.learning.linear import LinearModel
from clausewise.roles.best.encoder.transfer import ModelTransfer
from clausewise.roles.best.lexicon import VectorLexicon
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.scorers import stored_templates
from clausewise.store import Bundle

FEATURES = "features"
"""The name of the view that holds the hashed features of all the templates."""


@dataclass(frozen=True)
class BitextKnowledge:
    """The models behind the views. None of them has seen a target-language label."""

    templates: tuple[str, ...]  # the guessers' features
    guessers: dict[str, LinearModel]
    lexicons: dict[str, VectorLexicon]
    transfer: ModelTransfer | None = None
    source_roles: Sequence[str] = ()  # the role guesser's labels; older models lack them

    def to_bundle(self) -> Bundle:
        guessers = Bundle(parts={name: one.to_bundle() for name, one in self.guessers.items()})
        lexicons = Bundle(parts={name: one.to_bundle() for name, one in self.lexicons.items()})
        parts = {"guessers": guessers, "lexicons": lexicons}
        if self.transfer is not None:
            parts["transfer"] = self.transfer.to_bundle()
        metadata = {"templates": list(self.templates), "source_roles": list(self.source_roles)}
        return Bundle(metadata=metadata, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "BitextKnowledge":
        guessers, lexicons = bundle.parts["guessers"].parts, bundle.parts["lexicons"].parts
        return cls(
            stored_templates(bundle),
            {name: LinearModel.from_bundle(part) for name, part in guessers.items()},
            {name: VectorLexicon.from_bundle(part) for name, part in lexicons.items()},
            ModelTransfer.from_bundle(bundle.parts["transfer"])
            if "transfer" in bundle.parts
            else None,
            bundle.value("source_roles", [str]) if "source_roles" in bundle.metadata else (),
        )


class Views(dict[str, np.ndarray]):
    """The views of some frames' arguments, each computed when it is first asked for."""

    def __init__(self, knowledge: BitextKnowledge, frames: Frames) -> None:
        super().__init__()
        self.knowledge, self.frames = knowledge, frames
        if knowledge.transfer is not None:
            self.update(knowledge.transfer.views(frames))

    def __missing__(self, name: str) -> np.ndarray:
        return self.setdefault(name, self._computed(name))

    def _computed(self, name: str) -> np.ndarray:
        if name == FEATURES:
            return self.frames.features(self.knowledge.templates)
        whose, _, what = name.partition(":")
        if not what:
            return self.frames.atom(name).astype(np.uint64, copy=False)
        if whose == "guess":
            return np.exp(self.knowledge.guessers[what].log_probabilities(self[FEATURES]) / 2)
        if whose == "others":
            return np.sqrt(sum_over_others(self.frames, self[f"guess:{what}"] ** 2).clip(0, 1))
        return self.knowledge.lexicons[what].of(self.frames.words, self.frames.reached(whose))


def sum_over_others(frames: Frames, values: np.ndarray) -> np.ndarray:
    """For each argument, the sum of `values` over the other arguments of its frame."""
    sizes = np.diff(frames.offsets)
    totals = np.add.reduceat(values, frames.offsets[:-1][sizes > 0])
    return np.repeat(totals, sizes[sizes > 0], axis=0) - values
