import json

import pytest

from clausewise.corpus.bitext import read_bitext
from clausewise.corpus.formats.io import read_roles
from clausewise.corpus.sentence import Sentence
from clausewise.corpus.treebank import Treebank
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.labeller.pipeline import train_labeller


@pytest.fixture(scope="session")
def trees_of():
    """Trees from sentences of `form/TAG/head/relation` words; heads count from 1."""

    def sentence(text):
        words = [word.rsplit("/", 3) for word in text.split()]
        forms, tags, heads, relations = ([word[at] for word in words] for at in range(4))
        blank = ["_"] * len(words)
        return Sentence(
            forms=forms,
            lemmas=forms,
            upos=tags,
            xpos=blank,
            feats=blank,
            heads=[int(head) - 1 for head in heads],
            deprels=relations,
            misc=blank,
        )

    return lambda *texts: Treebank.from_sentences(map(sentence, texts))


@pytest.fixture(scope="session")
def german(demo_data):
    return read_roles(demo_data / "roles/de.train.conllu")


@pytest.fixture(scope="session")
def german_dev(demo_data):
    return read_roles(demo_data / "roles/de.dev.conllu")


@pytest.fixture(scope="session")
def german_labeller(german):
    return train_labeller(german)


@pytest.fixture(scope="session")
def english_labeller(demo_data):
    return train_labeller(read_roles(demo_data / "roles/en.train.conllu"))


@pytest.fixture(scope="session")
def bitext_files(demo_data):
    return [
        demo_data / f"bitext/en-de/train.{name}" for name in ("en.conllu", "de.conllu", "links")
    ]


@pytest.fixture(scope="session")
def parallel(bitext_files):
    return ParallelWords.of(read_bitext(*bitext_files))


@pytest.fixture(scope="session")
def truth(demo_data):
    return json.loads((demo_data / "truth.json").read_text(encoding="utf-8"))
