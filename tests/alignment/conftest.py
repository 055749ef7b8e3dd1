import random

import pytest

from clausewise.corpus.links import Links
from clausewise.corpus.tokens import Tokens


@pytest.fixture(scope="session")
def planted():
    """Enciphered random sentences, with swapped neighbours and a meaningless particle."""

    def make(pairs, seed=0):
        generator = random.Random(seed)
        sources, targets, links = [], [], []
        for _ in range(pairs):
            length = generator.randint(1, 20)
            words = generator.choices(range(200), [1 / (n + 10) for n in range(200)], k=length)
            order = list(range(length))
            for place in range(0, length - 1, 2):
                if generator.random() < 0.3:
                    order[place : place + 2] = place + 1, place
            if generator.random() < 0.5:
                order.insert(generator.randrange(length), None)
            sources.append([f"source{word}" for word in words])
            targets.append(["ja" if i is None else f"target{words[i]}" for i in order])
            links.append(sorted((i, j) for j, i in enumerate(order) if i is not None))
        return (
            Tokens.from_sentences(sources),
            Tokens.from_sentences(targets),
            Links.from_pairs(links),
        )

    return make
