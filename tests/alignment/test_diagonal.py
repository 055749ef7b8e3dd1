import random
from collections import defaultdict

import numpy as np
import pytest
from scipy.special import digamma

from clausewise.alignment.diagonal import train_diagonal
from clausewise.alignment.vocabulary import Vocabulary
from clausewise.corpus.tokens import Tokens


def encoded(text):
    return Vocabulary.learn(text, 1, 5).encode(text)


def textbook_posteriors(source, target, table):
    """For each target word, the posterior of the empty word and then of each source word."""
    for j, f in enumerate(target, 1):
        places = np.arange(1, len(source) + 1) / len(source)
        prior = np.exp(-4 * np.abs(places - j / len(target)))
        scores = [table[e, f] for e in [None, *source]] * np.r_[0.08, 0.92 * prior / prior.sum()]
        yield f, scores / scores.sum()


def test_links_equal_those_of_the_equations_sentence_by_sentence(planted):
    source, target, _ = planted(60)
    table = defaultdict(lambda: 1.0)
    for _ in range(4):
        counts, totals = defaultdict(lambda: 0.01), defaultdict(float)
        for s, t in zip(source, target, strict=True):
            for f, posterior in textbook_posteriors(s, t, table):
                for e, share in zip([None, *s], posterior, strict=True):
                    counts[e, f] += share
        for (e, _), count in counts.items():
            totals[e] += count
        table = {(e, f): np.exp(digamma(c) - digamma(totals[e])) for (e, f), c in counts.items()}
    posteriors = [
        posterior
        for s, t in zip(source, target, strict=True)
        for _, posterior in textbook_posteriors(s, t, table)
    ]
    sides = encoded(source), encoded(target)
    links = train_diagonal(*sides, 1, fit_tension=False).best_links(*sides, 1)
    chosen = [posterior[link + 1] for posterior, link in zip(posteriors, links, strict=True)]
    assert chosen == pytest.approx([posterior.max() for posterior in posteriors], rel=1e-3)


def test_tension_rises_for_monotone_text_and_falls_for_shuffled(planted):
    source, target, _ = planted(800)
    generator = random.Random(0)
    shuffled = Tokens.from_sentences(generator.sample(words, len(words)) for words in target)
    assert train_diagonal(encoded(source), encoded(target), 1).prior.tension > 8
    assert train_diagonal(encoded(source), encoded(shuffled), 1).prior.tension < 2
