"""Model transfer: a source-language role classifier over an encoder, applied to the target.

It adds the views `guess:transfer`, as for any guesser, and `hidden:transfer`, its hidden layer.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from clausewise.learning.linear import log_softmax
from clausewise.roles.best.encoder.context import VIEWS, contextual_views
from clausewise.roles.best.encoder.encoder import Encoder, StoredEncoder
from clausewise.roles.labeller.frames import Frames
from clausewise.store import Bundle


@dataclass(frozen=True)
class ModelTransfer:
    """A network trained on the source language, with one hidden layer.

    Each language is standardised on its own, which removes much of what sets them apart.
    """

    encoder: Encoder
    scaling: np.ndarray  # float32[2, inputs]: the centre, then the scale
    hidden: np.ndarray  # float32[inputs + 1, units], with the bias last
    output: np.ndarray  # float32[units + 1, source roles]

    def adapted(self, target: Frames) -> "ModelTransfer":
        """The same classifier, standardised for the language of `target`."""
        return replace(self, scaling=scaling_of(inputs_of(contextual_views(self.encoder, target))))

    def views(self, frames: Frames) -> dict[str, np.ndarray]:
        return self._extended(contextual_views(self.encoder, frames))

    def blank_views(self, count: int) -> dict[str, np.ndarray]:
        """Views of the right shapes, for which the encoder need not be loaded."""
        blank = np.zeros((count, self.scaling.shape[1] // len(VIEWS)), np.float32)
        return self._extended(dict.fromkeys(VIEWS, blank))

    def _extended(self, views: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        inputs = (inputs_of(views) - self.scaling[0]) * self.scaling[1]
        hidden = np.maximum(inputs @ self.hidden[:-1] + self.hidden[-1], 0)
        guesses = np.exp(log_softmax(hidden @ self.output[:-1] + self.output[-1]) / 2)
        return views | {"hidden:transfer": hidden, "guess:transfer": guesses}

    def to_bundle(self) -> Bundle:
        arrays = {"scaling": self.scaling, "hidden": self.hidden, "output": self.output}
        return Bundle(metadata=self.encoder.to_metadata(), arrays=arrays)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "ModelTransfer":
        scaling = bundle.array("scaling", np.float32, [2, None])
        hidden = bundle.array("hidden", np.float32, [scaling.shape[1] + 1, None])
        output = bundle.array("output", np.float32, [hidden.shape[1] + 1, None])
        encoder = StoredEncoder(bundle, scaling.shape[1] // len(VIEWS))
        return cls(encoder, scaling, hidden, output)


def inputs_of(views: Mapping[str, np.ndarray]) -> np.ndarray:
    return np.hstack([views[name] for name in VIEWS])


def scaling_of(inputs: np.ndarray) -> np.ndarray:
    return np.stack([inputs.mean(axis=0), 1 / (inputs.std(axis=0) + 0.01)])
