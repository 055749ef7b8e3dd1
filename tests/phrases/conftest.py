import numpy as np
import pytest

from clausewise.corpus.bitext import AlignedText
from clausewise.corpus.column import Column
from clausewise.corpus.links import Links
from clausewise.corpus.tokens import Tokens
from clausewise.phrases.lm.target_models import train_target_models
from clausewise.phrases.table.scoring import TableSettings, build_table


@pytest.fixture(scope="session")
def noisy_text():
    """Source word k is mostly target word k, with swaps, gaps and stray links."""
    generator = np.random.default_rng(5)
    sources, targets, links = [], [], []
    for _ in range(150):
        words = generator.integers(0, 8, generator.integers(1, 9))
        order = np.argsort(np.arange(len(words)) + generator.normal(0, 0.9, len(words)))
        target, pairs = [], set()
        for position in order.tolist():
            if generator.random() < 0.1:
                target.append("the")
            if generator.random() < 0.9:
                pairs.add((position, len(target)))
                target.append("ABCDEFGHI"[words[position] + (generator.random() < 0.3)].lower() * 2)
        if target and generator.random() < 0.3:
            pairs.add((int(generator.integers(len(words))), int(generator.integers(len(target)))))
        sources.append(["abcdefgh"[word] for word in words])
        targets.append(target or ["the"])
        links.append(sorted(pairs))
    return AlignedText(
        Tokens.from_sentences(sources), Tokens.from_sentences(targets), Links.from_pairs(links)
    )


@pytest.fixture(scope="session")
def small_models(noisy_text):
    tags = Column.constant("X", len(noisy_text.target.words))
    table = build_table(noisy_text, TableSettings(max_length=3, max_translations=2))
    return train_target_models(noisy_text.target, tags, order=3), table
