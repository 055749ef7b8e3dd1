"""Word vectors from counts of contexts. A rare word leans on its stem and its ending."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from clausewise.learning.hashing import FeatureIndex
from clausewise.learning.linear import LinearModel
from clausewise.roles.best.lexicon import VectorLexicon, unit_rows
from clausewise.roles.labeller.frames import Frames, conjunction
from clausewise.roles.labeller.words import Words

# Each key of a word, and the weight of its row in the word's vector.
KEYS = {"p.lemma": 1.0, "p.stem": 0.25, "p.suffix p.tag p.shape": 0.1}
_STEP = 1 / 64
_HALF_TRUST = 4  # a key seen this often has half its weight
_FEWEST_OCCURRENCES = 2
_FEWEST_IN_CONTEXT = 5
_FACTORISED_LEMMAS = 8000  # the commonest; other keys are folded into their space


class Contexts(NamedTuple):
    """Sightings of words in context: occurrence `occurrences[i]` had the context `hashes[i]`."""

    occurrences: np.ndarray
    hashes: np.ndarray


class _Cooccurrences(NamedTuple):
    keys: np.ndarray
    frequencies: np.ndarray
    contexts: sparse.csr_array  # float32[keys, contexts]


def factorised_vectors(
    words: Words, chosen: np.ndarray, contexts: Iterable[Contexts], dimensions: int, seed: int
) -> VectorLexicon:
    """The truncated SVD of how strongly each lemma of the `chosen` words goes with each context."""
    counts = _count(words, chosen, contexts)
    lemmas = counts[0]
    background = (lemmas.contexts.sum(axis=0) + 1e-9) ** 0.75
    associations = [_positive_pmi(one.contexts, background / background.sum()) for one in counts]
    common = np.argsort(-lemmas.frequencies, kind="stable")[:_FACTORISED_LEMMAS]
    weights = np.minimum(lemmas.frequencies[common], 300).astype(np.float32) ** 0.35
    basis = _basis(sparse.diags_array(weights) @ associations[0][common], dimensions, seed)
    rows = [unit_rows(matrix @ basis) for matrix in associations]
    centre = 0.8 * _mean(rows[0][common], weights)
    return _table(counts, [unit_rows(one - centre) for one in rows], normalised=True)


def profile_vectors(
    words: Words, chosen: np.ndarray, contexts: Iterable[Contexts]
) -> VectorLexicon:
    """The square root of each key's distribution over a few common contexts."""
    counts = _count(words, chosen, contexts)
    rows = [unit_rows(np.sqrt(one.contexts.toarray())) for one in counts]
    centre = _mean(rows[0], np.minimum(counts[0].frequencies, 50))
    return _table(counts, [one - centre for one in rows], normalised=False)


def averaged_vectors(
    words: Words, chosen: np.ndarray, partners: np.ndarray, vectors: np.ndarray
) -> VectorLexicon:
    """The mean of `vectors[partners[i]]` over each key's occurrences `i`."""
    seen = _tally(np.arange(len(chosen)), partners, len(chosen), len(vectors))
    counts = _by_key(words, chosen, seen)
    rows = [unit_rows(one.contexts.sqrt() @ vectors) for one in counts]
    return _table(counts, rows, normalised=True)


def _tally(rows: np.ndarray, columns: np.ndarray, height: int, width: int) -> sparse.csr_array:
    cells = rows.astype(np.int32), columns.astype(np.int32)
    return sparse.csr_array((np.ones(len(rows), np.float32), cells), shape=(height, width))


def _count(words: Words, chosen: np.ndarray, contexts: Iterable[Contexts]) -> list[_Cooccurrences]:
    # One context that nothing has keeps the matrix from being empty.
    blocks = [sparse.csr_array((len(chosen), 1), dtype=np.float32)]
    for occurrences, hashes in contexts:
        _, _, ids = FeatureIndex.build(conjunction(hashes))
        common = np.bincount(ids) >= _FEWEST_IN_CONTEXT
        kept, columns = common[ids], np.cumsum(common)[ids] - 1
        blocks.append(_tally(occurrences[kept], columns[kept], len(chosen), int(common.sum())))
    return _by_key(words, chosen, sparse.hstack(blocks, format="csr"))


def _by_key(words: Words, chosen: np.ndarray, seen: sparse.csr_array) -> list[_Cooccurrences]:
    """Sum the rows of `seen`, one for each occurrence, by each kind of key."""
    keyed = Frames.of_words(words, chosen).features(list(KEYS))
    _, types, type_of = FeatureIndex.build(conjunction(*keyed.T))
    by_type = _tally(type_of, np.arange(len(chosen)), len(types), len(chosen)) @ seen
    frequency, example = np.bincount(type_of), np.zeros(len(types), np.int64)
    example[type_of] = np.arange(len(chosen))
    # Stems and endings serve rare words, so common ones count less in them.
    damped = sparse.diags_array((frequency**-0.5).astype(np.float32)) @ by_type
    counts = []
    for kind in range(len(KEYS)):
        _, keys, key_of = FeatureIndex.build(keyed[example, kind])
        frequencies = np.bincount(key_of, frequency)
        kept = np.flatnonzero(frequencies >= _FEWEST_OCCURRENCES)
        members = _tally(key_of, np.arange(len(types)), len(keys), len(types))[kept]
        counts.append(
            _Cooccurrences(keys[kept], frequencies[kept], members @ (damped if kind else by_type))
        )
    return counts


def _positive_pmi(counts: sparse.csr_array, background: np.ndarray) -> sparse.csr_array:
    """A smooth positive PMI that discounts single sightings, in rows of length one."""
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    ratios = counts.data / counts.sum(axis=1)[rows] / background[counts.indices]
    values = np.log1p(ratios / 2) * np.minimum(1, 0.4 + 0.2 * counts.data)
    values /= np.sqrt(np.bincount(rows, values**2))[rows]
    return sparse.csr_array(
        (values.astype(np.float32), counts.indices, counts.indptr), counts.shape
    )


def _basis(matrix: sparse.csr_array, dimensions: int, seed: int) -> np.ndarray:
    """Scaled singular vectors, float32[contexts, dimensions]; zeros beyond the matrix's rank."""
    basis = np.zeros((matrix.shape[1], dimensions), np.float32)
    if matrix.nnz:
        rank = min(dimensions, *matrix.shape)
        _, strengths, directions = randomized_svd(matrix, rank, n_iter=2, random_state=seed % 2**32)
        basis[:, :rank] = directions.T / np.maximum(strengths, 1e-3) ** 0.25
    return basis


def _mean(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return weights @ rows / max(weights.sum(), 1)


def _table(
    counts: Sequence[_Cooccurrences], rows: Sequence[np.ndarray], normalised: bool
) -> VectorLexicon:
    trusted = [
        vectors * (weight * one.frequencies / (one.frequencies + _HALF_TRUST))[:, None]
        for one, vectors, weight in zip(counts, rows, KEYS.values(), strict=True)
    ]
    no_bias = np.zeros((1, rows[0].shape[1]))
    keys = np.concatenate([one.keys for one in counts])
    table = LinearModel.from_weights(keys, np.vstack([*trusted, no_bias]))
    return VectorLexicon(tuple(KEYS), table.rounded(_STEP), normalised)
