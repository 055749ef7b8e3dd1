import re

import pytest

from clausewise.corpus.bitext import Bitext
from clausewise.corpus.links import Links
from clausewise.corpus.sentence import Sentence
from clausewise.corpus.treebank import Treebank
from clausewise.evaluation.meaning.errors import MeaningCheck
from clausewise.evaluation.meaning.lexicon import Lexicon
from clausewise.report.table import read_tsv


def found(source, reference, output, languages=("de", "en"), lexicon=None):
    side = [source] if isinstance(source, str) else source
    tallies = MeaningCheck(side, [reference], languages, lexicon).errors([output])
    return {kind: tally.wrong[0] for kind, tally in tallies.items() if tally.wrong}


@pytest.mark.parametrize(
    ("source", "reference", "output", "errors"),
    [
        ("Er kommt nicht.", "He is not coming.", "He comes.", {"negation lost": ["not"]}),
        ("Er kommt nicht.", "He is not coming.", "He doesn’t come.", {}),
        ("Er kommt nicht.", "He stays away.", "He comes.", {}),
        ("Er kommt.", "He comes.", "He never comes.", {"negation invented": ["never"]}),
        ("Nr. 4 kommt sicher.", "4 will come.", "No 4 will no doubt come.", {}),
        ("Es sind 1.234,5 t.", "It is 1,234.5 t.", "It is 1 234.5 t.", {}),
        ("Es sind 3 t.", "It is 3 t.", "It is three t.", {}),
        ("Es sind zwölf t.", "It is a dozen t.", "It is 12 t.", {}),
        ("Um 19.15 Uhr.", "At 7.15 p.m.", "At 19:15.", {}),
        (
            "Es sind 12 500 t.",
            "It is 12,500 t.",
            "It is 12 t 500.",
            {"number lost": ["12500"], "number invented": ["12", "500"]},
        ),
        ("Frau Vogel ruft.", "Mrs Vogel calls.", "Mrs bird calls.", {"name lost": ["Vogel"]}),
        ("Die Bank zahlt.", "The bank pays.", "The fund pays.", {}),
    ],
)
def test_worked_examples(source, reference, output, errors):
    assert found(source, reference, output) == errors


def test_a_turkish_suffix_negates_and_a_verbal_noun_does_not():
    lost = {"negation lost": ["not"]}
    assert found("Gelmedi.", "She did not come.", "She came.", ("tr", "en")) == lost
    assert found("Gelmesi zor.", "It is not easy to come.", "Coming is hard.", ("tr", "en")) == {}


def test_an_unknown_source_language_goes_by_the_reference_and_an_unknown_target_is_left_out():
    assert found("Ez.", "It is not.", "It is.", ("eu", "en-GB")) == {"negation lost": ["not"]}
    assert "negation lost" not in MeaningCheck(["No."], ["Ez."], ("en", "eu")).errors(["Bai."])


def tagged(*sentences):
    def one(text):
        forms, tags = zip(*(word.split("/") for word in text.split()), strict=True)
        blank = ["_"] * len(forms)
        return Sentence([*forms], [*forms], [*tags], blank, blank, [-1] * len(forms), blank, blank)

    return Treebank.from_sentences(map(one, sentences))


def test_a_verb_is_lost_only_if_none_of_its_linked_translations_is_there():
    filler = " ".join(f"w{number}/X" for number in range(60))
    source = tagged(*["Kind/NOUN lacht/VERB"] * 4)
    verbs = ["laughs", "laughs", "laughed", "giggles"]
    target = tagged(*(f"child/X {verb}/X {filler} {filler}" for verb in verbs))
    lexicon = Lexicon.of(Bitext(source, target, Links.from_pairs([[(0, 0), (1, 1)]] * 4)))

    def errors(reference, output):
        return found(source.select([0]), reference, output, lexicon=lexicon)

    assert errors("A child laughs.", "A child.") == {"verb lost": ["lacht"]}
    assert errors("A child laughs.", "Laughing.") == {"noun lost": ["Kind"]}
    assert errors("A child laughs.", "A child giggled.") == {}
    assert errors("A child laughs.", "A child lacht.") == {}
    assert errors("A merry child.", "A child.") == {}


def test_the_command_counts_planted_errors(clausewise, demo_data, tmp_path):
    folder = demo_data / "bitext/en-de"
    references = (folder / "test.en.txt").read_text()
    (tmp_path / "broken").write_text(re.sub(r"not\b", "", references))
    result = clausewise(
        *("evaluate", "meaning", folder / "test.de.conllu", folder / "test.en.txt"),
        *(f"right={folder / 'test.en.txt'}", "broken", "--languages", "de", "en"),
        *("--bitext", folder / "train.de.conllu", folder / "train.en.conllu", "-o", "table.tsv"),
        cwd=tmp_path,
    )
    assert result.returncode == 0, result.stderr
    counts = read_tsv(tmp_path / "table.tsv").set_index("system")
    assert not counts.loc["right"].any() and counts["verb lost"]["(out of)"] > 50
    assert counts["negation lost"]["broken"] == counts["negation lost"]["(out of)"] > 5
