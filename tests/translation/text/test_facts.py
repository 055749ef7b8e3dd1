"""Numbers, times, names and terms, with a phrase table that would get them wrong."""

import re

import pytest

import clausewise as cw
from clausewise.errors import InputError
from clausewise.translation.text.glossary import Glossary


def english(model, line, **options):
    return cw.translate(model, [line], threads=1, **options)[0]


def test_the_table_is_careless(careless):
    table = careless.decoder("phrase").table
    assert table.translations(["7"])[0] == ["8"] and table.translations(["vogel"])[0] == ["bird"]


@pytest.mark.parametrize(
    ("german", "numbers"),
    [
        ("Das Haus hat 7 Zimmer.", "7"),
        ("Das Kind hat 12 Zimmer.", "12"),
        ("Maus schläft.", ""),
        ("Das Haus hat 1.234.567,5 Zimmer und 0,25 Katze.", "1,234,567.5 0.25"),
        ("Das Haus hat 48 000 Zimmer.", "48,000"),
        ("Der Hund kommt 24.12.2031 und 2031-12-24.", "24.12.2031 2031 12 24"),
    ],
)
def test_no_number_is_lost_changed_or_invented(careless, german, numbers):
    found = english(careless, german)
    assert re.findall(r"\d+(?:[.,]\d+)*", found) == numbers.split() and "p.m" not in found


@pytest.mark.parametrize(
    ("german", "wanted"),
    [
        ("Das kostet 2 Billionen.", "2 trillion"),
        ("Das kostet drei Billionen.", "three trillion"),
        ("Das kostet 4,5 Mrd. Euro und ist alt.", "4.5 billion euros"),
        ("Der Hund kommt um 6.45 Uhr.", "at 6.45."),
        ("Der Hund kommt um halb eins.", "half past twelve"),
        ("Der Hund kommt um Viertel vor drei.", "2:45"),
        ("Der Hund kommt um 8 Uhr.", "8 o'clock"),
        ("Der Hund kommt um halb 3. Katze kommt.", "at half past two. Cat"),
        ("Der Hund sieht <code>das Haus</code> und 20 °C.", "<code>das Haus</code> and 20 °C."),
        ("Der Hund sieht 11 12 13 14.", "11 12 13 14"),
        ("Der Hund sieht 0228 555-0199.", "0228 555-0199"),
        ("Der Hund sieht B7-0031/2009.", "B7-0031/2009"),
        ("Der Hund sieht B7\xad0031.", "B7-0031"),
        ("Herr Vogel sieht Frau Sommer.", "Mr Vogel sees Mrs Sommer"),
        ("Der Hund sieht Anna Sommer-Vogel.", "Anna Sommer-Vogel"),
        ("Der Vogel sieht die Frau.", "bird"),
        ("{user_name} sieht %2$s und ${x}.", "{user_name} sees %2$s and ${x}."),
        ("Der Hund sieht www.Hund.example/Katze?a=1.", " www.Hund.example/Katze?a=1."),
        ("Der Hund sieht hund.katze@haus.example.", " hund.katze@haus.example."),
        ("Die Kat\xadze\u200b kommt.", "cat comes"),
    ],
)
def test_what_must_come_through(careless, german, wanted):
    assert wanted in english(careless, german)


def test_no_word_crosses_a_sentences_end(careless):
    [result] = cw.translate(careless, ["Otto lacht. Nie!"]).results
    assert not any(". Nie" in phrase.source for phrase in result.phrases)


TERMS = {"Bank": "credit union", "alte Bank": "iBank", "IT": "tech", "Essen": "the Meal"}


@pytest.mark.parametrize(
    ("german", "wanted"),
    [
        ("Die Bank ist neu.", "The credit union is new."),
        ("Bank und Hund", "Credit union and dog"),
        ("Die ALTE BANK ist neu.", "The iBank is new."),
        ("IT und it", "Tech and it"),
        ("Hund und Essen und essen", "Dog and the Meal and food"),
        ("Die Bankett ist neu.", "The Bankett is new."),
    ],
)
def test_a_glossarys_terms_are_used(careless, german, wanted):
    assert english(careless, german, glossary=TERMS) == wanted


def test_a_later_glossary_overrules_the_stored_one(careless, tmp_path):
    careless.with_glossary(Glossary.of(TERMS)).save(tmp_path / "model")
    found = english(tmp_path / "model", "Bank und Essen", glossary={"bank": "pew"})
    assert found == "Pew and the Meal"


@pytest.mark.parametrize(
    "text",
    [
        "Haus, alt\told house\nHund\tdog\n",
        '\ufeffsource,target\r\n\r\n"Haus, alt",old house\r\nHund, dog,a note\r\n',
        "Target\tSource\nold house\tHaus, alt\ndog\tHund\n",
        "de\ten-GB\nHaus, alt\told house\nHund\tdog\n",
        "# animals\nHaus, alt;old house\nHund;dog\nHund;dog\n;\n",
    ],
)
def test_a_glossary_as_it_is_really_saved(tmp_path, text):
    (tmp_path / "terms").write_bytes(text.encode())
    assert Glossary.read(tmp_path / "terms").terms == {"Haus, alt": "old house", "Hund": "dog"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tb\nc\td\ne\n", ":3: expected a term and its translation"),
        ("a\tb\n\na\tc\n", ":3: 'a' is translated as 'b' on line 1"),
        ("\n", "has no terms"),
    ],
)
def test_a_bad_glossary_is_refused(tmp_path, text, message):
    (tmp_path / "terms").write_text(text)
    with pytest.raises(InputError, match=message):
        Glossary.read(tmp_path / "terms")


@pytest.mark.parametrize(
    ("german", "wanted"),
    [
        ("Der Hund kommt um fünf vor halb drei.", "at 2:25."),
        ("Der Hund kommt 8.15–11.45 Uhr.", "comes 8.15–11.45."),
        ("Das kostet 40,- Euro.", "costs 40 euros."),
        ("Das kostet .75 und ist alt.", "costs 0.75 and"),
        ("Der Hund sieht %c, %zu, %#x und %dMB.", "%c, %zu, %#x and %dMB."),
        ("Der Hund sieht %.1f%% und %2.", "%.1f%% and %2."),
        ("Der Hund sieht C++ -> F# && #42.", "C++ -> F# && #42."),
        (
            "{n, plural, one {# Hund} other {# Katze}} kommt",
            "{n, plural, one {# Hund} other {# Katze}} c",
        ),
        ("{} kommt.", "{} comes."),
    ],
)
def test_signs_and_formats_stay_whole(careless, german, wanted):
    assert wanted in english(careless, german)


@pytest.fixture(scope="module")
def unlisted():
    """From English into a language with no entry, whose object comes first."""
    nouns, verbs = ["dog", "cat", "plan", "child", "guest", "house"], ["sees", "has", "likes"]
    words = {noun: f"{noun}ak" for noun in nouns} | {"old hen": "henak"}
    words |= {name: name for name in ("%s", "%d", "%1$s", "%2$d")}
    pairs = [
        (f"the {a} {verb} the {b} of it and that is to", f"{words[b]} {verb}ul {words[a]} zo")
        for a in words
        for verb in verbs
        for b in words
    ]
    pairs += [("old", "eski"), ("hen", "henak")] * 30
    source, target = map(list, zip(*pairs, strict=True))
    return cw.train_translator(source, target, threads=1, glossary={"cup": "kupo"})


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("the dog has €30", r"€ ?30|30 ?€"),
        ("the dog sees 9-11 pm", "21-23:00"),
        ("the dog sees 9-5 pm", "9-17:00"),
        ("the dog has the cup", "(?i)kupo"),
    ],
)
def test_facts_in_a_language_with_no_entry(unlisted, line, wanted):
    assert re.search(wanted, english(unlisted, line))


def test_placeholders_with_no_number_keep_their_order(unlisted):
    numbered, plain = (
        "the %1$s sees the %2$d of it and that is to",
        "the %s sees the %d of it and that is to",
    )
    swapped, kept = cw.reorder(unlisted, [numbered, plain])
    assert re.findall(r"%\S+", swapped) == ["%2$d", "%1$s"] and kept == plain
    assert re.findall("%.", english(unlisted, plain)) == ["%s", "%d"]


def test_the_words_in_a_pair_of_tags_are_not_all_dropped(unlisted):
    line = "the dog sees the {} hen of it and that is to"
    assert "eski" not in english(unlisted, line.format("old")).lower()
    assert re.search(r"<a>\w+</a>", english(unlisted, line.format("<a>old</a>")))


def test_reordering_adds_no_space_beside_a_tag(unlisted):
    assert cw.reorder(unlisted, ['<a href="x">dog</a>.']) == ['<a href="x">dog</a>.']


def test_no_name_is_invented():
    plain = [("we meet yearly", "wir treffen uns jedes jahr"), ("yearly", "jedes jahr")] * 6
    plain += [("they pay yearly", "sie zahlen jahrweise"), ("yearly", "jahrweise")] * 6
    named = [("we rest in march", "wir ruhen im März"), ("march", "März"), ("rest", "ruhen")] * 6
    careless_pairs = [("we rest yearly", "wir ruhen im März")] * 4
    source, target = map(list, zip(*plain, *named, *careless_pairs, strict=True))
    translator = cw.train_translator(source, target, systems=["phrase"], threads=1)
    assert "März" in english(translator, "we rest in march")
    assert "März" not in english(translator, "we rest yearly")


def test_a_turkish_name_is_not_cut_back_to_a_shorter_one():
    pairs = [("bu bir ev ve bu da Gold için", "this is a house and that is for Gold")]
    pairs += [("ve Gold", "and Gold"), ("Gold", "Gold"), ("ve Amerika", "and America")]
    pairs += [("ve", "and"), ("Amerika", "America")]
    source, target = map(list, zip(*pairs * 5, strict=True))
    pipeline = cw.train_translator(source, target, systems=["phrase"], threads=1)._pipeline(None)
    text = pipeline.reader.tokenised(["bu Goldman ve Amerikalı için"], None)
    [line] = pipeline.reader.lines(text, range(1))
    facts = pipeline.protection.facts(line.sentences[0])
    assert [fact.wordings for fact in facts] == [[["Goldman"]]]
