"""The labeller of `best-encoder`: each stage of a plain labeller, mixed with the encoder's."""

from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from clausewise.corpus.roles import RoleCorpus
from clausewise.learning.linear import log_softmax
from clausewise.patterns import Between
from clausewise.roles.best.encoder.encoder import StoredEncoder
from clausewise.roles.best.encoder.exemplars import RoleKernel, SensePrototypes
from clausewise.roles.best.encoder.fitting import SHAPES
from clausewise.roles.best.encoder.inference import Reader
from clausewise.roles.best.encoder.network import Network
from clausewise.roles.labeller.arguments import are_arguments
from clausewise.roles.labeller.classification import RoleScores
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.labeller.scorers import YES_OR_NO, log_odds
from clausewise.roles.labeller.senses import SenseChooser, SenseOptions
from clausewise.roles.labeller.words import Words
from clausewise.store import Bundle


class Weights(NamedTuple):
    """What each learner's log-odds count for."""

    network_predicates: float  # the plain labeller has the rest
    network_arguments: float
    plain_arguments: float
    network_roles: float
    kernel_roles: float
    plain_roles: float


@dataclass(frozen=True)
class Experts:
    """All that the encoder adds to a plain labeller."""

    reader: Reader
    kernel: RoleKernel | None
    prototypes: SensePrototypes | None
    weights: Weights
    knows_spans: bool = False

    def to_bundle(self) -> Bundle:
        parts = {"network": self.reader.network, "kernel": self.kernel, "senses": self.prototypes}
        stored = {name: part.to_bundle() for name, part in parts.items() if part is not None}
        stored["encoder"] = Bundle(self.reader.encoder.to_metadata())
        return Bundle({"weights": list(self.weights), "spans": self.knows_spans}, parts=stored)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Experts":
        parts, network = bundle.parts, Network.from_bundle(bundle.parts["network"])
        reader = Reader(StoredEncoder(parts["encoder"], network.scaling.shape[1]), network)
        return cls(
            reader,
            RoleKernel.from_bundle(parts["kernel"], reader) if "kernel" in parts else None,
            SensePrototypes.from_bundle(parts["senses"], reader) if "senses" in parts else None,
            Weights(*bundle.value("weights", (Between(0, 2),) * len(Weights._fields))),
            bundle.value("spans", bool),
        )


@dataclass(frozen=True)
class _Mixture:
    """A scorer that mixes one of a plain labeller's with the experts. It is stored with them."""

    kind: ClassVar[str] = "mixture"
    plain: Labeller
    experts: Experts

    @property
    def labels(self) -> list[str]:
        return YES_OR_NO

    def to_bundle(self) -> Bundle:
        raise TypeError("only an EncoderLabeller can store this scorer")


class _Predicates(_Mixture):
    def log_probabilities(self, frames: Frames) -> np.ndarray:
        share = self.experts.weights.network_predicates
        own = self.experts.reader.predicate_odds(frames)
        return _yes_or_no(
            share * own + (1 - share) * log_odds(self.plain.predicates.scorer, frames)
        )


class _Arguments(_Mixture):
    def log_probabilities(self, frames: Frames) -> np.ndarray:
        weights, finder = self.experts.weights, self.plain.arguments
        own = self.experts.reader.argument_odds(frames)
        # Where the plain labeller does not search, the network speaks for it.
        near, other = are_arguments(frames, finder.candidates(frames)), own.copy()
        other[near] = log_odds(finder.scorer, frames.keep_arguments(near))
        return _yes_or_no(weights.network_arguments * own + weights.plain_arguments * other)


class _Roles(_Mixture):
    @property
    def labels(self) -> list[str]:
        return self.plain.roles.scorer.labels

    def log_probabilities(self, frames: Frames) -> np.ndarray:
        reader, weights = self.experts.reader, self.experts.weights
        own = RoleScores(frames, reader.network.labels, reader.roles(frames)[1], frozenset())
        own = own.extended(self.labels)
        scores = weights.network_roles * own.scores[:, list(map(own.labels.index, self.labels))]
        scores += weights.plain_roles * self.plain.roles.scorer.log_probabilities(frames)
        if self.experts.kernel is not None:
            scores += weights.kernel_roles * self.experts.kernel.scores(frames)
        return log_softmax(np.ascontiguousarray(scores))


def _yes_or_no(odds: np.ndarray) -> np.ndarray:
    return -np.logaddexp(0, np.stack([odds, -odds], axis=1))


@dataclass(frozen=True, kw_only=True)
class _Senses(SenseChooser):
    prototypes: SensePrototypes

    def options(self, words: Words, predicates: np.ndarray) -> SenseOptions:
        return self.prototypes.revised(words, predicates, super().options(words, predicates))


@dataclass(frozen=True, kw_only=True)
class EncoderLabeller(Labeller):
    """A labeller whose stages mix those of a `plain` one with the `experts`."""

    plain: Labeller
    experts: Experts

    @classmethod
    def of(cls, plain: Labeller, experts: Experts) -> "EncoderLabeller":
        stages = _fields_of(plain)
        if experts.weights.network_predicates:
            stages["predicates"] = replace(plain.predicates, scorer=_Predicates(plain, experts))
        if experts.prototypes is not None:
            stages["senses"] = _Senses(**_fields_of(plain.senses), prototypes=experts.prototypes)
        stages["arguments"] = replace(
            plain.arguments,
            shapes=sorted({*SHAPES, *plain.arguments.shapes}),
            scorer=_Arguments(plain, experts),
            skipped=[],
        )
        stages["roles"] = replace(plain.roles, scorer=_Roles(plain, experts))
        return cls(**stages, plain=plain, experts=experts)

    @classmethod
    def stored(cls, plain: Labeller, bundle: Bundle) -> "EncoderLabeller":
        experts = Experts.from_bundle(bundle)
        labels = experts.reader.network.labels
        bundle.require(experts.kernel is None or labels == plain.roles.scorer.labels, "labels")
        return cls.of(plain, experts)

    def without_encoder(self) -> Labeller:
        return self.plain

    def labelled(self, scores: RoleScores) -> RoleCorpus:
        corpus = scores.labelled()
        if not self.experts.knows_spans:
            return corpus
        return replace(corpus, spans=self.experts.reader.spans(corpus, scores.frames))

    def to_bundle(self) -> Bundle:
        mixed = {name: getattr(self.plain, name) for name in ("predicates", "arguments", "roles")}
        bundle = Labeller.to_bundle(replace(self, **mixed))
        bundle.parts["experts"] = self.experts.to_bundle()
        return bundle


def _fields_of(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}
