import random

from clausewise.corpus.formats.io import read_treebank
from clausewise.corpus.repeats import sentence_keys


def test_keys_are_equal_exactly_when_the_letters_are():
    generator = random.Random(0)
    lines = ["".join(generator.choices("abB1 .ß", k=generator.randrange(7))) for _ in range(500)]
    letters = ["".join(filter(str.isalnum, line.casefold())) for line in lines]
    keys = sentence_keys(lines).tolist()
    assert len(set(keys)) == len(set(letters)) == len(set(zip(keys, letters, strict=True)))
    assert sentence_keys([]).tolist() == [] and sentence_keys(["..."]).tolist() == [0]


def test_trees_have_the_key_of_their_text(demo_data):
    trees = read_treebank(demo_data / "bitext/en-de/dev.de.conllu")
    assert any(sentence.multiword for sentence in trees)
    lines = (demo_data / "bitext/en-de/dev.de.txt").read_text().splitlines()
    assert sentence_keys(trees).tolist() == sentence_keys(lines).tolist()
