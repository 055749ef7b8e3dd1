import random
from pathlib import Path

import pytest

from clausewise.corpus.sentence import MultiwordToken, Sentence
from clausewise.corpus.treebank import Treebank

NOUNS = ["Hund", "Mann", "Baum", "Tisch", "Freund", "Berg", "König", "Wagen", "Lehrer", "Garten"]
STEMS = ["such", "hol", "mal", "lieb", "kauf", "frag", "zeig", "hör"]


def toy_sentence(chance):
    """German of the form `Der Hund sucht (Dr. Berg | den Mann) (zum Baum).`"""
    stem, subject, target, goal = chance.choice(STEMS), *chance.sample(NOUNS, 3)
    rows = [
        ("Der", "der", "DET", "Case=Nom", 1, "det"),
        (subject, subject, "NOUN", "Case=Nom", 2, "nsubj"),
        (stem + "t", stem + "en", "VERB", "Tense=Pres", -1, "root"),
        ("Dr.", "Dr.", "NOUN", "Case=Acc", 4, "compound")
        if chance.random() < 0.3
        else ("den", "der", "DET", "Case=Acc", 4, "det"),
        (target, target, "NOUN", "Case=Acc", 2, "obj"),
    ]
    multiword = []
    if chance.random() < 0.5:
        multiword.append(MultiwordToken(5, 6, "zum"))
        rows += [
            ("zu", "zu", "ADP", "_", 7, "case"),
            ("dem", "der", "DET", "Case=Dat", 7, "det"),
            (goal, goal, "NOUN", "Case=Dat", 2, "obl"),
        ]
    rows.append((".", ".", "PUNCT", "_", 2, "punct"))
    forms, lemmas, upos, feats, heads, deprels = map(list, zip(*rows, strict=True))
    misc = ["_"] * (len(rows) - 2) + ["SpaceAfter=No", "_"]
    xpos = [tag[:2] for tag in upos]
    return Sentence(forms, lemmas, upos, xpos, feats, heads, deprels, misc, multiword)


@pytest.fixture(scope="session")
def toy_trees():
    def make(count, seed):
        chance = random.Random(seed)
        return Treebank.from_sentences(toy_sentence(chance) for _ in range(count))

    return make


@pytest.fixture(scope="session")
def toy_settings():
    pytest.importorskip("torch", reason="needs the train-parser extra")
    from clausewise.settings.methods import ParserSettings

    sizes = {"spelling_size": 12, "vector_size": 8, "hidden_size": 16, "projection_size": 16}
    return ParserSettings(**sizes, max_passes=12, batch_words=150, learning_rate=0.02, dropout=0.1)


@pytest.fixture(scope="session")
def stored_parser():
    """A parser trained on `toy_trees(300, 1)` with `toy_settings`, as format 1 stores it."""
    return Path(__file__).with_name("parser-format-1")


@pytest.fixture(scope="session")
def awkward_lines():
    return [
        "Der Hund sucht den Mann.",
        "",
        "   ",
        "Der\tHund\u00a0sucht  den\rMann\u2028zum\u0085Baum.",
        "Der Ko\u0308nig holt den Wagen.",
        "# Der Hund ||| sucht | <s> &amp; den Mann",
        '_ " NA null',
        "Der Hund sucht den Mann. Der Lehrer malt Dr. Berg.",
        "Hund",
        "İİİ 😀 漢字 " + "x" * 1200,
        " ".join(["Der Hund sucht den Mann"] * 400),
        "",
    ]


@pytest.fixture(scope="session")
def toy_roles(toy_trees):
    """Toy sentences whose subject, object and goal are the verb's A0, A1 and DIR."""
    from clausewise.corpus.roles import Frame, RoleCorpus
    from clausewise.library.corpora import Corpus

    trees, roles = toy_trees(80, 5), {"nsubj": "A0", "obj": "A1", "obl": "DIR"}

    def frame(tree):
        arguments = [(word, roles[name]) for word, name in enumerate(tree.deprels) if name in roles]
        return Frame(2, f"{tree.lemmas[2]}.01", arguments)

    return Corpus(RoleCorpus.from_frames(trees, [[frame(tree)] for tree in trees]))
