from string import ascii_lowercase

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
    return prepare(ParallelWords.of(bitext), source, Bootstrapping())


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


@pytest.fixture(scope="session")
def write_encoder():
    """Writes a random BERT of six small layers, whose pieces are letters."""
    torch = pytest.importorskip("torch", reason="needs the `encoder` extra")
    transformers = pytest.importorskip("transformers", reason="needs the `encoder` extra")

    def write(folder, seed):
        pieces = [
            "[PAD]",
            "[UNK]",
            "[CLS]",
            "[SEP]",
            "[MASK]",
            *ascii_lowercase,
            *(f"##{x}" for x in ascii_lowercase),
        ]
        vocabulary = {piece: number for number, piece in enumerate(pieces)}
        transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
        torch.manual_seed(seed)
        config = transformers.BertConfig(
            vocab_size=len(pieces),
            hidden_size=64,
            num_hidden_layers=6,
            num_attention_heads=1,
            intermediate_size=16,
            max_position_embeddings=128,
            initializer_range=0.1,
        )
        transformers.BertModel(config).save_pretrained(folder)
        return str(folder)

    return write


@pytest.fixture(scope="session")
def name(write_encoder, tmp_path_factory):
    """The folder of a tiny encoder."""
    return write_encoder(tmp_path_factory.mktemp("encoder"), 0)
