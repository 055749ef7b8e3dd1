import pytest

from clausewise.aep.model.training import AepSettings, TrainingData, train_aep_model
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.formats.io import read_treebank
from clausewise.corpus.links import Links
from clausewise.corpus.treebank import Treebank


@pytest.fixture(scope="session")
def pairs(tree):
    """A bitext from (German, English, German-first links) triples."""

    def build(*triples):
        german, english, links = zip(*triples, strict=True)
        return Bitext(
            Treebank.from_sentences(map(tree, german)),
            Treebank.from_sentences(map(tree, english)),
            Links.from_pairs([tuple(map(int, k.split("-"))) for k in row.split()] for row in links),
        )

    return build


@pytest.fixture(scope="session")
def demo_training(demo_bitexts, demo_data):
    """The prior's English is not the bitext's, which would tell it the training answers."""
    other_english = read_treebank(demo_data / "english" / "extra.en.conllu")
    return TrainingData(demo_bitexts[0], [other_english])


@pytest.fixture(scope="session")
def demo_model(demo_training):
    return train_aep_model(demo_training, AepSettings())
