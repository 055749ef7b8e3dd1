"""Learners that compare with the labelled examples, which suits a few of them: roles and senses."""

from dataclasses import dataclass, replace

import numpy as np

from clausewise.corpus.ragged import row_of
from clausewise.roles.best.encoder.inference import Reader
from clausewise.roles.best.encoder.inputs import EncodedText
from clausewise.roles.best.encoder.network import Network
from clausewise.roles.best.encoder.transfer import introducers_of
from clausewise.roles.best.kernel_ridge import Examples, GaussianKernels, Term, fit_ridge
from clausewise.roles.best.knowledge import sum_over_others
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.senses import SenseOptions
from clausewise.roles.labeller.words import Words
from clausewise.roles.sampling import evenly
from clausewise.runtime.threads import one_thread
from clausewise.store import Bundle

_TERMS = (
    # the source role
    Term(1.05, {"guess:source": 0.13}),
    # the argument in its context
    Term(
        1.05,
        {"guess:source": 0.3, "hidden:source": 0.2, "introducer:encoder": 0.25, "p:encoder": 0.11},
    ),
    # the whole frame, for predicates that mean much the same
    Term(0.85, {"others:source": 0.28, "p:encoder": 0.15}),
    Term(0.4, {"guess:source": 0.38, "others:source": 0.1, "p:encoder": 0.3, "p.lemma": 0.4}),
    # the argument's own words
    Term(0.2, {"a:encoder": 0.3, "a.case": 0.09, "a.introducer.lemma": 0.1}),
    # its form alone, for a language that the encoder knows little of
    Term(0.3, {"a.relation": 0.5, "a.case": 0.3, "a.introducer.lemma": 0.5, "p.voice": 0.2}),
)
_ATOMS = {name for term in _TERMS for name in term.strengths if ":" not in name}
_NOISE = 0.05
_LANDMARKS = 1500
_SHARPNESS = 11  # turns the regression's values into log-odds
_SENSE_SHARPNESS = 20


def views_of(source: Reader, frames: Frames) -> dict[str, np.ndarray]:
    """What the kernels compare: the source network's opinion, the words' vectors, and atoms."""
    states, scores = source.roles(frames)
    text = EncodedText.around(source.encoder, frames.words, frames.arguments)
    return {
        "hidden:source": states,
        "guess:source": np.exp(scores / 2),
        "others:source": np.sqrt(sum_over_others(frames, np.exp(scores)).clip(0, 1)),
        "a:encoder": text.vectors(frames.arguments),
        "p:encoder": text.vectors(frames.governors),
        "introducer:encoder": text.vectors(introducers_of(frames)),
    } | {name: frames.atom(name) for name in _ATOMS}


@dataclass(frozen=True)
class RoleKernel:
    """Kernel ridge regression of the roles, on a network that has seen none of them."""

    source: Reader
    kernels: GaussianKernels
    coefficients: np.ndarray  # float32[landmarks, labels]

    @classmethod
    def train(cls, source: Reader, examples: Examples, targets: np.ndarray) -> "RoleKernel":
        kernels = GaussianKernels.with_landmarks(_TERMS, examples, evenly(len(targets), _LANDMARKS))
        with one_thread():
            return cls(source, kernels, _SHARPNESS * fit_ridge(kernels, examples, targets, _NOISE))

    def scores(self, frames: Frames) -> np.ndarray:
        scores = [np.empty((0, self.coefficients.shape[1]), np.float32)]
        for chunk in frames.in_chunks():
            if count := len(chunk.arguments):
                blocks = self.kernels.in_chunks(views_of(self.source, chunk), count)
                with one_thread():
                    scores += [block @ self.coefficients for _, block in blocks]
        return np.concatenate(scores)

    def to_bundle(self) -> Bundle:
        parts = {"source": self.source.network.to_bundle(), "similarity": self.kernels.to_bundle()}
        return Bundle(arrays={"coefficients": self.coefficients}, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle, tuned: Reader) -> "RoleKernel":
        source = Network.from_bundle(bundle.parts["source"])
        bundle.require(source.scaling.shape == tuned.network.scaling.shape, "source")
        kernels = GaussianKernels.from_bundle(bundle.parts["similarity"])
        widths = {
            "hidden:source": (source.role_output.in_features,),
            **dict.fromkeys(("guess:source", "others:source"), (len(source.labels),)),
            **{f"{one}:encoder": source.scaling.shape[1:] for one in ("a", "p", "introducer")},
            **dict.fromkeys(_ATOMS, ()),
        }
        for name, stored in kernels.landmarks.items():
            bundle.require(stored.shape[1:] == widths.get(name), f"similarity {name}")
        shape = [len(kernels), len(tuned.network.labels)]
        coefficients = bundle.array("coefficients", np.float32, shape)
        return cls(replace(tuned, network=source), kernels, coefficients)


@dataclass(frozen=True)
class SensePrototypes:
    """The mean direction of each sense's labelled predicates, for the senses that have rivals."""

    reader: Reader
    senses: list[str]
    directions: np.ndarray  # float16[senses, dimensions], of length 1

    @classmethod
    def train(
        cls, reader: Reader, gold: Frames, inventory: dict[str, list[str]]
    ) -> "SensePrototypes":
        senses = sorted({sense for rivals in inventory.values() if rivals[1:] for sense in rivals})
        numbers = gold.senses.recode(senses)
        totals = np.zeros((len(senses), reader.network.scaling.shape[1]), np.float32)
        if senses:
            directions = _directions(reader, gold.words, gold.predicates[numbers >= 0])
            np.add.at(totals, numbers[numbers >= 0], directions)
        return cls(reader, senses, _unit(totals).astype(np.float16))

    def revised(self, words: Words, predicates: np.ndarray, options: SenseOptions) -> SenseOptions:
        """The options, with the chance of those that have prototypes shared out anew."""
        numbers, owners = options.senses.recode(self.senses), row_of(options.offsets)
        known = np.flatnonzero(numbers >= 0)
        if not len(known):
            return options
        having, firsts, owner = np.unique(owners[known], return_index=True, return_inverse=True)
        directions = _directions(self.reader, words, predicates[having])
        cosines = np.einsum("nd,nd->n", directions[owner], self.directions[numbers[known]])
        scores = options.scores.copy()
        new = scores[known] + _SENSE_SHARPNESS * cosines
        before, after = (np.logaddexp.reduceat(one, firsts) for one in (scores[known], new))
        scores[known] = new + (before - after)[owner]
        return options._replace(scores=scores)

    def to_bundle(self) -> Bundle:
        return Bundle(arrays={"directions": self.directions}, strings={"senses": self.senses})

    @classmethod
    def from_bundle(cls, bundle: Bundle, reader: Reader) -> "SensePrototypes":
        senses = bundle.strings["senses"]
        shape = [len(senses), reader.network.scaling.shape[1]]
        return cls(reader, senses, bundle.array("directions", np.float16, shape))


def _directions(reader: Reader, words: Words, chosen: np.ndarray) -> np.ndarray:
    centre, scale = reader.network.scaling.cpu().numpy()
    vectors = EncodedText.around(reader.encoder, words, chosen).vectors(chosen)
    return _unit((vectors - centre) * scale)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
