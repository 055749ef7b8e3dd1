"""Weight tuning: decode, pool the n-best lists, maximise expected BLEU, and repeat.

The objective is the corpus BLEU of the statistics expected under the model (Smith and Eisner
2006). It is smooth, so L-BFGS finds the same weights from nearby starts, unlike line search.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clausewise.corpus.ragged import offsets_of
from clausewise.phrases.decoder.candidates import Candidates, weighted
from clausewise.phrases.decoder.decoder import Decoder, named_features
from clausewise.phrases.decoder.options import LANGUAGE_MODELS
from clausewise.phrases.inputs import VIOLATIONS, Input
from clausewise.phrases.tuning.bleu_statistics import (
    MATCHES,
    ORDER,
    REFERENCE_LENGTH,
    TOTALS,
    log_bleu,
    statistics,
)
from clausewise.progress import note
from clausewise.settings.methods import TuningSettings

# The posterior is exp(SHARPNESS * score), with the language models' weights summing to 1.
SHARPNESS = 3.0
# The cost of moving away from the last round's weights, in squared standard deviations of score.
# It falls from round to round, as the pool shows more of what distant weights would do, and it is
# higher for a dev set too small to trust.
FIRST_CAUTION, LEAST_CAUTION, AMPLE_SENTENCES = 0.004, 0.0004, 500
START_NOISE = 0.1
# From this round on, tuning ends unless BLEU has grown by this factor.
LEAST_ROUNDS, LEAST_GAIN = 4, 1.005


class Pool(NamedTuple):
    """Candidates of all sentences, one row each."""

    offsets: np.ndarray
    features: np.ndarray
    statistics: np.ndarray

    def spread(self, values: np.ndarray) -> np.ndarray:
        return np.repeat(values, np.diff(self.offsets), axis=0)

    def below_best(self, scores: np.ndarray) -> np.ndarray:
        return scores - self.spread(np.maximum.reduceat(scores, self.offsets[:-1]))

    def log_bleu(self, scores: np.ndarray) -> float:
        """The log BLEU of each sentence's best-scoring candidate."""
        best = np.flatnonzero(self.below_best(scores) == 0)
        first = best[np.searchsorted(best, self.offsets[:-1])]
        return float(log_bleu(self.statistics[first].sum(axis=0)))


def tune(
    decoder: Decoder,
    sentences: Sequence[Sequence[Input]],
    references: Sequence[Sequence[str]],
    settings: TuningSettings,
    threads: int = 1,
) -> dict[str, float]:
    """Tune the decoder's weights, and one for each feature that the inputs name."""
    names = decoder.feature_names(sentences)
    wanted = (decoder.weights.keys() | named_features(sentences)) - {VIOLATIONS}
    is_violation = np.array(names) == VIOLATIONS
    columns = [column for column, name in enumerate(names) if name in wanted]
    names = [names[column] for column in columns]
    weights = np.array([decoder.weights.get(name, 0.0) for name in names])
    weights *= np.exp(np.random.default_rng(settings.seed).normal(0, START_NOISE, len(names)))
    numbered = [np.array([decoder.table.word_number(w) for w in r], np.int32) for r in references]

    def measure(index: int, candidates: Candidates) -> np.ndarray:
        rows = statistics(candidates.outputs, numbered[index])
        rows = np.hstack([candidates.features[:, columns], rows], dtype=np.float32)
        # No tuned weight can make up for another broken rule.
        broken = candidates.features[:, is_violation].sum(axis=1)
        return rows[broken == broken.min()]

    seen: list[dict[bytes, None]] = [{} for _ in sentences]
    best_bleu = 0.0
    for round_number in range(1, settings.rounds + 1):
        current = decoder.reweighted(dict(zip(names, weights.tolist(), strict=True)))
        lists = current.decode(sentences, settings.n_best, measure, threads)
        for known, rows in zip(seen, lists, strict=True):
            known.update(dict.fromkeys(row.tobytes() for row in rows))
        bleu = np.exp(log_bleu(np.array([rows[0, len(names) :] for rows in lists], float).sum(0)))
        pool = _as_pool(seen, len(names))
        note(f"round {round_number}: BLEU {100 * bleu:.2f}, {len(pool.features):,} candidates")
        caution = max(FIRST_CAUTION / round_number**1.5, LEAST_CAUTION)
        weights = optimise(pool, weights, names, caution * max(1, AMPLE_SENTENCES / len(sentences)))
        if round_number >= LEAST_ROUNDS and bleu < LEAST_GAIN * best_bleu:
            break
        best_bleu = max(best_bleu, bleu)
    return dict(zip(names, weights.round(6).tolist(), strict=True))


def _as_pool(seen: list[dict[bytes, None]], features: int) -> Pool:
    rows = np.frombuffer(b"".join(row for known in seen for row in known), np.float32)
    rows = rows.reshape(-1, features + REFERENCE_LENGTH + 1)
    offsets = offsets_of([len(known) for known in seen])
    # Column by column in memory, as the sums of the objective read them.
    return Pool(offsets, *(np.asfortranarray(part, float) for part in np.hsplit(rows, [features])))


def optimise(pool: Pool, start: np.ndarray, names: list[str], caution: float) -> np.ndarray:
    """Better weights for the pool, not far from `start`."""
    from scipy.optimize import minimize

    start = _normalised(start, names)
    centred = np.asfortranarray(pool.features - pool.spread(pool.features[pool.offsets[:-1]]))
    # The floor keeps a feature that hardly varies from getting a huge weight.
    deviations = np.sqrt((centred**2).mean(axis=0)) + 0.1
    pool = pool._replace(features=centred)

    def objective(step: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = expected_log_bleu(pool, SHARPNESS * (start + step / deviations))
        loss = caution * float((step**2).sum()) - value
        return 100 * loss, 100 * (2 * caution * step - SHARPNESS * gradient / deviations)

    options = {"maxiter": 30, "ftol": 1e-6}
    step = minimize(objective, np.zeros(len(start)), jac=True, method="L-BFGS-B", options=options).x
    return _fit_length(pool, _normalised(start + step / deviations, names), names)


def expected_log_bleu(pool: Pool, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """The objective and its gradient. The corner of the brevity penalty is rounded off."""
    starts = pool.offsets[:-1]
    posterior = np.exp(pool.below_best(np.einsum("ij,j->i", pool.features, weights)))
    posterior /= pool.spread(np.add.reduceat(posterior, starts))
    sums = np.einsum("ij,i->j", pool.statistics, posterior) + 0.1
    length, softness = sums[ORDER], 0.005
    excess = (sums[REFERENCE_LENGTH] / length - 1) / softness
    penalty = np.logaddexp(0, excess)
    value = np.log(sums[MATCHES] / sums[TOTALS]).mean() - softness * penalty

    slopes = np.concatenate([1 / sums[MATCHES], -1 / sums[TOTALS], [0]]) / ORDER
    slopes[ORDER] += np.exp(excess - penalty) * sums[REFERENCE_LENGTH] / length**2
    gains = np.einsum("ij,j->i", pool.statistics, slopes)
    gains -= pool.spread(np.add.reduceat(posterior * gains, starts))
    return float(value), np.einsum("ij,i->j", pool.features, posterior * gains)


def _normalised(weights: np.ndarray, names: list[str]) -> np.ndarray:
    total = sum(abs(w) for w, name in zip(weights, names, strict=True) if name in LANGUAGE_MODELS)
    return weights / (total or 1.0)


def _fit_length(pool: Pool, weights: np.ndarray, names: list[str]) -> np.ndarray:
    """The weights with that of `words` refitted: best candidates differ in length from expected."""
    column = names.index("words")
    scores, lengths = weighted(pool.features, weights), pool.features[:, column]
    shifts = np.linspace(-0.3, 0.3, 25)
    values = [pool.log_bleu(scores + shift * lengths) - 0.01 * abs(shift) for shift in shifts]
    weights[column] += shifts[np.argmax(values)]
    return weights
