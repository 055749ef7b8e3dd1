import numpy as np
import pytest
from sacrebleu import BLEU

from clausewise.corpus.ragged import offsets_of
from clausewise.phrases.decoder.candidates import Outputs
from clausewise.phrases.decoder.decoder import Decoder, SearchSettings
from clausewise.phrases.inputs import Input
from clausewise.phrases.tuning.bleu_statistics import statistics
from clausewise.phrases.tuning.expected_bleu import Pool, TuningSettings, expected_log_bleu, tune


def outputs(sequences):
    return Outputs(
        offsets_of([len(s) for s in sequences]), np.concatenate(sequences, dtype=np.int32)
    )


def random_sequences(count, seed):
    generator = np.random.default_rng(seed)
    return [generator.integers(0, 3, generator.integers(0, 15)) for _ in range(count)]


def test_statistics_match_sacrebleu():
    sequences, reference = random_sequences(40, seed=0), np.array([0, 1, 1, 2, 0, 1, 1, 0, 2])
    rows = statistics(outputs(sequences), reference.astype(np.int32))
    for words, row in zip(sequences, rows, strict=True):
        theirs = BLEU().corpus_score([" ".join(map(str, words))], [[" ".join(map(str, reference))]])
        assert row.tolist() == [*theirs.counts, *theirs.totals, theirs.ref_len]


def test_gradient_matches_finite_differences():
    generator = np.random.default_rng(1)
    rows = statistics(outputs(random_sequences(30, 2)), np.arange(9, dtype=np.int32) % 3)
    pool = Pool(np.array([0, 10, 11, 30]), generator.normal(size=(30, 3)), rows)
    weights = generator.normal(size=3)
    value, gradient = expected_log_bleu(pool, weights)
    slopes = [
        (expected_log_bleu(pool, weights + 1e-6 * step)[0] - value) / 1e-6 for step in np.eye(3)
    ]
    assert gradient == pytest.approx(slopes, abs=1e-4)


def test_tuning_recovers_planted_preferences(small_models, noisy_text):
    planted = {"language_model": 1.0, "distortion": 2.0, "words": 3.0, "phrase_direct": 2.0}
    teacher = Decoder(*small_models, planted, SearchSettings(30))
    sources = list(noisy_text.source)
    references = [found[0].words for found in teacher.translate([[Input(s)] for s in sources])]
    sentences = [[Input(s), Input(s[::-1], features={"backwards": 1})] for s in sources]
    start = teacher.reweighted(planted | {"distortion": 0.1, "words": 1.0, "phrase_direct": 0.2})

    def agreement(decoder):
        pairs = zip(decoder.translate(sentences), references, strict=True)
        return np.mean([found[0].words == reference for found, reference in pairs])

    weights = tune(start, sentences, references, TuningSettings(rounds=5, n_best=30))
    assert weights.keys() == {*planted, "backwards"}
    assert agreement(start) < 0.5 < 0.85 < agreement(start.reweighted(weights))
    assert weights == tune(
        start, sentences, references, TuningSettings(rounds=5, n_best=30), threads=2
    )
