import random
from itertools import pairwise

import pytest
from udtools import udeval

from clausewise.corpus.formats.io import read_treebank
from clausewise.errors import InputError
from clausewise.evaluation.word_matching import match_words


@pytest.fixture
def matched(written):
    """Each system word's gold word, or None."""

    def match(gold, system, subset=False):
        paths = written("gold.conllu", gold), written("system.conllu", system)
        wanted, found = map(read_treebank, paths)
        words = match_words(wanted, found, *paths, subset).words.tolist()
        return [word if word < len(wanted.head) else None for word in words]

    return match


def random_tokens(generator, text):
    def pieces(whole, share):
        cuts = [i for i in range(1, len(whole)) if generator.random() < share]
        return [whole[start:end] for start, end in pairwise([0, *cuts, len(whole)])]

    def token(form):
        words = generator.choices(["a", "A", "b", "ab", "c"], k=generator.randint(2, 4))
        return f"{form}={'+'.join(words)}" if generator.random() < 0.25 else form

    return [" ".join(map(token, pieces(sentence, 0.6))) for sentence in pieces(text, 0.1)]


@pytest.mark.parametrize("seed", range(20))
def test_the_conll_2018_scorer_matches_the_same_words(matched, written, seed):
    generator = random.Random(seed)
    text = "".join(generator.choices("abA", k=generator.choice([3, 10, 600])))
    gold, system = random_tokens(generator, text), random_tokens(generator, text)
    words = matched(gold, system)
    # With a word's number as its lemma, the scorer's lemmas agree just where its match is ours.
    paths = written("g", gold, range(9999)), written("s", system, words)
    scores = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in paths))
    assert scores["Words"].correct == scores["Lemmas"].correct == len(words) - words.count(None)


@pytest.mark.parametrize(
    ("gold", "system", "words"),
    [
        (["an e - mail .", "Yes"], ["an e-mail", ". Yes"], [0, None, 4, 5]),
        (["Zum=Zu+dem Haus"], ["Zum=zu+das Haus"], [0, None, 2]),
        (["zum=zu+dem Haus"], ["zum Haus"], [None, 2]),
        (["10~000 m"], ["10000 m"], [0, 1]),
        (["-LRB- `` a '' 1\\/2 -RRB-"], ['( “ a " 1/2 )'], [0, 1, 2, 3, 4, 5]),
        (["\\ / a \\"], ["\\/ a \\"], [None, 2, 3]),
        (["-LRB- a"], ["- LRB - a"], [None, None, None, 1]),
        (["Bär Haustür ."], ["Ba\u0308r \u200b Haus\u00adtür ."], [0, None, 1, 2]),
    ],
)
def test_worked_examples(matched, gold, system, words):
    assert matched(gold, system) == words


@pytest.mark.parametrize(
    ("system", "line", "message"),
    [
        (["a b", "c x e"], 5, r"sentence 2 .* has 'x e' where .*gold.conllu:5 has 'd e'$"),
        (["a b"], 2, r"has nothing more where .*gold.conllu:4 has 'c d e'$"),
        (["a b", "x", "cd e"], 4, "--subset"),
        (["a b", "c d e", "f"], 8, "has nothing more.*--subset"),
    ],
)
def test_other_text_is_refused_where_it_parts(matched, system, line, message):
    with pytest.raises(InputError, match=message) as error:
        matched(["a b", "c d e"], system)
    assert (error.value.path.name, error.value.line) == ("system.conllu", line)


def test_masked_words_match_by_position(matched):
    masked = ["[WORD] [WORD]", "[WORD]"]
    assert matched(masked, ["a b", "c"]) == [0, 1, 2]
    with pytest.raises(InputError, match=r"system.conllu:4: sentence 2 has 2 words, but 1"):
        matched(masked, ["a b", "c d"])


def test_a_subsets_sentence_is_not_taken_for_part_of_another(matched):
    system = ["no thanks to you", "thanks", "so", "go on", "thanks"]
    words = matched(["thanks", "go on"], system, subset=True)
    assert words == [None, None, None, None, 0, None, 1, 2, None]


def test_a_subsets_sentence_must_be_there(matched):
    with pytest.raises(InputError, match=r"gold.conllu:3: sentence 2, which starts 'c d'"):
        matched(["a", "c d"], ["a", "b", "c"], subset=True)
