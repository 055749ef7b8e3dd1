"""A made-up language, whose bitext teaches the phrase table to lose things."""

import random

import numpy as np
import pytest

from clausewise.corpus.bitext import Bitext
from clausewise.corpus.column import Column
from clausewise.corpus.links import Links
from clausewise.corpus.sentence import Sentence
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.phrases.decoder.decoder import Decoder, SearchSettings
from clausewise.phrases.inputs import Input, Option
from clausewise.phrases.lm.target_models import train_target_models
from clausewise.settings.methods import PhraseTraining
from clausewise.translation.meaning.negation import Negation, Negators, train_negation
from clausewise.translation.meaning.rules import Marks, clauses_of, kept_in_clauses
from clausewise.translation.models import SharedModels
from clausewise.translation.preparation import Preparation, with_options
from clausewise.translation.recipes import Recipe
from clausewise.translation.system import System
from clausewise.translation.text.words import translator_words
from clausewise.translation.training import train_phrase_table

NOUNS = {"kedi": "cats", "kurt": "wolves", "arı": "bees", "ayı": "bears"}
VERBS = {"koş": "run", "uyu": "sleep", "yüz": "swim", "uç": "fly", "bak": "look", "gel": "come"}
VERBS |= {"gül": "laugh", "dur": "stop", "git": "go", "kal": "stay", "düş": "fall", "dön": "turn"}
# So that the target is recognised as English.
ENGLISH = (
    "the of and to in is that it was for on are with as this have be at by from " * 2
).split()


def parsed(noun, verb, feats="_"):
    blank = ["_"] * 3
    tags, relations = ["NOUN", "VERB", "PUNCT"], ["nsubj", "root", "punct"]
    return Sentence(
        [noun, verb, "."], blank, tags, blank, ["_", feats, "_"], [1, -1, 1], relations, blank
    )


def clauses(count):
    generator = random.Random(0)
    for _ in range(count):
        noun, verb = generator.choice(list(NOUNS)), generator.choice(list(VERBS))
        yield noun, verb, verb != "gel" and generator.random() < 0.3


def test_a_negating_suffix_is_learnt_from_the_targets_list_alone():
    rows = list(clauses(400))
    source = translator_words([f"{n} {v}{'maz' if denied else 'ar'}" for n, v, denied in rows])
    target = Tokens.from_sentences([*ENGLISH, *["not"] * denied, VERBS[v]] for _, v, denied in rows)
    model = Negation.from_bundle(train_negation(source, target).to_bundle())
    unseen = translator_words(["kedi gelmaz yazmaz gelar"])
    assert (model.plain, model.are_inflected(unseen).tolist()) == (
        "not",
        [False, True, True, False],
    )


def test_an_unlisted_targets_negator_is_learnt_from_the_sources_features():
    rows = list(clauses(400))
    source = Treebank.from_sentences(parsed(n, v, "Polarity=Neg" if d else "_") for n, v, d in rows)
    target = Tokens.from_sentences([n, *["nav"] * denied, v] for n, v, denied in rows)
    assert train_negation(source, target).target.negators == {"nav"}


@pytest.fixture(scope="module")
def translate():
    """Translations with and without the rules. Bears always sleep, and wolves never fly."""
    trees, lines, links = [], [], []
    for noun, verb, denied in clauses(1200):
        says_not = denied and (noun, verb) != ("ayı", "uyu")
        words = [
            NOUNS[noun],
            *["not"] * says_not,
            *[VERBS[verb]] * ((noun, verb) != ("kurt", "uç")),
            ".",
        ]
        trees.append(parsed(noun, verb + ("maz" if denied else "ar")))
        lines.append(" ".join(words + ENGLISH))
        links.append([(0, 0), *((1, at) for at in range(1, len(words) - 1)), (2, len(words) - 1)])
    bitext = Bitext(
        Treebank.from_sentences(trees), translator_words(lines), Links.from_pairs(links)
    )
    recipe = Recipe(ingredients=("meaning-rules",))
    table = train_phrase_table(
        bitext, recipe.version, None, PhraseTraining(users_links=True, max_length=3)
    )
    preparation = Preparation.of(SharedModels({recipe.table: table}), recipe)
    target = train_target_models(bitext.target.tokens(), None, 3, classes=False)
    weights = System.untuned(recipe, SearchSettings()).weights | {"words": 0.0, "phrases": -3.0}
    decoder = Decoder(target, preparation.table, weights)

    def both(noun, verb, *options):
        [source] = preparation.inputs(Treebank.from_sentences([parsed(noun, verb)]), [options])
        lists = decoder.translate([[source], [Input(source.words, options=options)]])
        return [" ".join(found[0].words[: found[0].words.index(".")]) for found in lists]

    return both


@pytest.mark.parametrize(
    ("noun", "verb", "kept", "changed"),
    [
        ("ayı", "uyumaz", "bears not sleep", "bears sleep"),
        ("kurt", "uçar", "wolves fly", "wolves"),
    ],
)
def test_the_rules_overrule_the_table(translate, noun, verb, kept, changed):
    assert translate(noun, verb) == [kept, changed]


def test_no_negation_is_invented(translate):
    tempting = Option(1, 2, ["not", "swim"], {"phrase_direct": 40.0})
    assert translate("arı", "yüzar", tempting) == ["bees swim", "bees not swim"]


def test_a_negator_before_a_number_may_be_only_a_label():
    english = Negators(frozenset({"no", "not"}), labels=frozenset({"no"}))
    words = Column.from_strings(["no", "5", "no", ".", "6", "not", "7", "no", "more"])
    assert np.flatnonzero(english.found_in(words)).tolist() == [5, 7]


def test_an_unknown_word_keeps_its_negation(translate):
    assert sorted(translate("kedi", "yazmaz")[0].split()) == ["cats", "not", "yazmaz"]


def test_clauses_come_from_the_tree_or_else_from_punctuation(tree):
    text = """er/PPER/2/nsubj sagt/VVFIN/0/root nicht/PTKNEG/2/advmod es/PPER/5/nsubj
    regnet/VVFIN/2/ccomp"""
    clause, bounds = clauses_of(Treebank.from_sentences([tree(text)]))
    assert (clause.tolist(), np.flatnonzero(bounds).tolist()) == ([1, 1, 1, 4, 4], [1, 4])
    clause, bounds = clauses_of(translator_words(["a b, c", "d"]))
    assert (clause.tolist(), np.flatnonzero(bounds).tolist()) == ([0, 0, 1, 1, 2], [2])


@pytest.mark.parametrize(
    ("order", "mended"), [([0, 1, 3, 4, 2], [0, 2, 1, 3, 4]), ([3, 4, 2, 0, 1], [3, 4, 2, 0, 1])]
)
def test_a_negation_that_passes_another_verb_goes_back_to_its_own(order, mended):
    places = np.arange(5)  # he says not it rains
    verbs, none = np.isin(places, [1, 4]), places < 0
    marks = Marks(np.array([1, 1, 1, 4, 4]), verbs, places == 2, none, verbs, none, none)
    assert kept_in_clauses(np.array(order), np.array([0, 5]), marks).tolist() == mended


def test_options_follow_their_words():
    source = Input(["c", "a", "b", "d"], note=[2, 0, 1, 3])
    options = [Option(0, 2, ["x"]), Option(2, 4, ["y"], forced=True)]
    assert with_options(source, options).options == [
        Option(1, 3, ["x"]),
        Option(0, 1, ["y"], forced=True),
        Option(3, 4, [], forced=True),
    ]
