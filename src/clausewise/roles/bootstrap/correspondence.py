"""The role correspondence model (sections 2.1 and 3.4): one classifier for each direction."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from clausewise.corpus.column import Column
from clausewise.learning.hashing import conjoin
from clausewise.learning.linear import LinearModel
from clausewise.learning.logistic import Training, train_logistic
from clausewise.roles.bootstrap.pairing import FramePairs

# Figure 3. Each is conjoined with the source role.
TEMPLATES = {
    "FORMPAIR": "source.form target.form",
    "LEMMAPAIR": "source.lemma target.lemma",
    "FORMSRC": "source.form",
    "FORMTGT": "target.form",
    "LEMMASRC": "source.lemma",
    "LEMMATGT": "target.lemma",
    "LABEL": "nothing",
}


def predicate_contexts(pairs: FramePairs) -> np.ndarray:
    """The hashed templates, uint64[frames, 7]. Exclusive or with a role's hash gives features."""
    atoms = {
        f"{side}.{attribute}": frames.words.attribute(attribute)[frames.predicates]
        for side, frames in (("source", pairs.source), ("target", pairs.target))
        for attribute in ("form", "lemma")
    }
    atoms["nothing"] = np.zeros(len(pairs.source.predicates), np.uint64)
    return conjoin(atoms, list(TEMPLATES.values()))


def pair_features(pairs: FramePairs, source_roles: Column) -> np.ndarray:
    """The features of figure 3, as uint64[pairs of arguments, 7]."""
    roles = source_roles.take(pairs.source_rows).hashes()
    return predicate_contexts(pairs)[pairs.frame_of] ^ roles[:, None]


@dataclass(frozen=True)
class CorrespondenceModel:
    """A classifier of an argument's target role, by its source role and the two predicates."""

    labels: list[str]
    model: LinearModel

    @classmethod
    def train(
        cls,
        pairs: FramePairs,
        source_roles: Column,
        target_roles: Column,
        labels: list[str],
        seed: int = 0,
    ) -> "CorrespondenceModel":
        """Learn from a role for every argument of each side; `labels` holds the target's."""
        targets = target_roles.recode(labels)[pairs.target_rows]
        features, training = pair_features(pairs, source_roles), Training(l2=1.0, seed=seed)
        return cls(labels, train_logistic(features, targets, len(labels), training))

    def log_probabilities(self, pairs: FramePairs, source_roles: Column) -> np.ndarray:
        """The distribution of each pair's target role, as float32[pairs, labels]."""
        return self.model.log_probabilities(pair_features(pairs, source_roles))


def role_counts(
    pairs: FramePairs, source_roles: Column, target_roles: Column, kept: np.ndarray | None = None
) -> dict[str, dict[str, int]]:
    """How often each source role met each target role, commonest first, in the `kept` pairs."""
    rows = slice(None) if kept is None else kept
    sources = source_roles.take(pairs.source_rows[rows]).strings()
    targets = target_roles.take(pairs.target_rows[rows]).strings()
    counts: dict[str, dict[str, int]] = {role: {} for role, _ in Counter(sources).most_common()}
    for (source, target), count in Counter(zip(sources, targets, strict=True)).most_common():
        counts[source][target] = count
    return counts
