import pytest

from clausewise.corpus.bitext import read_bitext
from clausewise.corpus.formats.io import read_roles
from clausewise.corpus.sentence import Sentence
from clausewise.corpus.treebank import Treebank
from clausewise.roles.best.method import prepare
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.bootstrap.procedure import Bootstrapping, SupervisedModel
from clausewise.roles.labeller.pipeline import train_labeller
from clausewise.roles.sampling import draw_sample


@pytest.fixture(scope="session")
def parsed():
    """Trees from sentences of `form/TAG/head/relation[/features]` words; heads count from 1."""

    def sentence(text):
        cells = [[*word.split("/"), "_"][:5] for word in text.split()]
        forms, tags, heads, relations, feats = ([row[at] for row in cells] for at in range(5))
        blank = ["_"] * len(cells)
        return Sentence(
            forms=forms,
            lemmas=forms,
            upos=tags,
            xpos=blank,
            feats=feats,
            heads=[int(head) - 1 for head in heads],
            deprels=relations,
            misc=blank,
        )

    return lambda *texts: Treebank.from_sentences(map(sentence, texts))


@pytest.fixture(scope="session")
def corpora(demo_data):
    names = ("en.train", "de.train", "de.dev")
    return {name: read_roles(demo_data / f"roles/{name}.conllu") for name in names}


@pytest.fixture(scope="session")
def bitext(demo_data):
    names = ("en.conllu", "de.conllu", "links")
    return read_bitext(*(demo_data / f"bitext/en-de/train.{name}" for name in names))


@pytest.fixture(scope="session")
def source(corpora):
    return train_labeller(corpora["en.train"])


@pytest.fixture(scope="session")
def prepared(bitext, source):
    return prepare(ParallelWords.of(bitext), source, None, Bootstrapping())


@pytest.fixture(scope="session")
def initial(corpora):
    sample = draw_sample(corpora["de.train"], 150, 1, 0)
    return SupervisedModel(train_labeller(sample), sample)


@pytest.fixture(scope="session")
def accuracy(corpora):
    def measure(labeller):
        gold = corpora["de.dev"]
        roles = labeller.label(gold, "arguments").corpus.roles
        return 100 * (roles.recode(gold.roles.vocabulary) == gold.roles.ids).mean()

    return measure
