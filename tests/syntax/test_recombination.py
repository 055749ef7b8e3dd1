import pytest

from clausewise.corpus.sentence import Sentence
from clausewise.corpus.treebank import Treebank
from clausewise.syntax.fast.recombination import with_recombined

TREES = [
    "Owls/NOUN/Plur/2/nsubj hunt/VERB/Plur/0/root mice/NOUN/Plur/2/obj that/PRON/_/5/nsubj"
    " squeak/VERB/Plur/3/acl:relcl",
    "Cats/NOUN/Plur/2/nsubj sleep/VERB/Plur/0/root in/ADP/_/4/case barns/NOUN/Plur/2/obl",
    "Rain/NOUN/Sing/2/nsubj falls/VERB/Sing/0/root",
]


@pytest.fixture(scope="module")
def trees():
    def sentence(text):
        forms, tags, feats, heads, relations = zip(
            *(word.split("/") for word in text.split()), strict=True
        )
        lemmas, blank = [form.lower() for form in forms], ["_"] * len(forms)
        heads = [int(head) - 1 for head in heads]
        return Sentence(forms, lemmas, tags, blank, feats, heads, relations, blank)

    return Treebank.from_sentences(map(sentence, TREES))


def sentences_of(trees, words, seed=0):
    """Each sentence's text, with each word's head and relation."""
    text = with_recombined(trees, words, seed)
    relations = trees.deprel.take(text.places)
    return [
        (
            " ".join(text.forms.strings(start, stop)),
            tuple(
                zip(text.heads[start:stop].tolist(), relations.strings(start, stop), strict=True)
            ),
        )
        for start, stop in zip(text.offsets, text.offsets[1:], strict=False)
    ]


def test_the_new_sentences_are_those_of_the_treebanks_grammar(trees):
    plurals = ["owls", "cats", "owls that squeak", "cats that squeak", "mice that squeak"]
    ends = ["sleep", "sleep in barns", *(f"hunt {prey}" for prey in plurals)]
    wanted = {f"{subject} {end}".capitalize() for subject in plurals for end in ends}
    assert {text for text, _ in sentences_of(trees, 200_000)} == wanted | {"Rain falls"}


def test_a_moved_phrase_keeps_its_tree_and_takes_the_relation_of_its_place(trees):
    found = {tree for text, tree in sentences_of(trees, 50_000) if text == "Mice that squeak sleep"}
    assert found == {((3, "nsubj"), (2, "nsubj"), (0, "acl:relcl"), (3, "root"))}


def test_a_short_training_has_only_real_sentences(trees):
    assert {text for text, _ in sentences_of(trees, 4 * len(trees.head))} == set(trees.texts())


def test_the_seed_fixes_the_sentences(trees):
    assert sentences_of(trees, 500) == sentences_of(trees, 500) != sentences_of(trees, 500, seed=1)
