"""Markup, word links, n-best lists and reordered text."""

import json
import random
import re
from collections import Counter
from xml.etree import ElementTree

import pytest

import clausewise as cw
from clausewise.errors import ClausewiseError

TAG = re.compile(r"<[^<>]+>")


@pytest.mark.parametrize(
    ("german", "english"),
    [
        ('Der <a href="x y">Hund</a> kommt.', 'The <a href="x y">dog</a> comes.'),
        ("<b>Der Hund <i>ist</i> alt</b>.", "<b>The dog <i>is</i> old</b>."),
        ("<li>Hund</li><li>Katze</li>", "<li>Dog</li><li>Cat</li>"),
        ("Der Hund kommt.<br/>Die Katze kommt.", "The dog comes.<br/>The cat comes."),
        ("👩🏿‍🚀 Der Hund kommt 🇫🇮!", "👩🏿‍🚀 The dog comes 🇫🇮!"),
        ("Der Hund <x1/> kommt</b>", "The dog <x1/> comes</b>"),
        ("<b></b> 🙂", "<b></b> 🙂"),
        ("* Der *Hund* sieht **das Haus**.", "* The *dog* sees **the house**."),
        ("## Der [Hund](../Katze.md) kommt", "## The [dog](../Katze.md) comes"),
        (r"Hund\nKatze sieht C:\neu\toll", r"Dog\nCat sees C:\neu\toll"),
    ],
)
def test_tags_and_emoji_keep_their_places(careless, german, english):
    assert cw.translate(careless, [german])[0] == english


def marked_up(rng, depth=0):
    words = [
        "Der Hund",
        "kommt",
        "nie",
        ".",
        "!",
        "und",
        "7",
        "Katze,",
        "<hr/>",
        "🙂",
        "Herr Vogel",
    ]
    parts = []
    for _ in range(rng.randint(0, 4)):
        name = rng.choice("biup")
        is_pair = depth < 3 and rng.random() < 0.4
        parts.append(
            f"<{name}>{marked_up(rng, depth + 1)}</{name}>" if is_pair else rng.choice(words)
        )
    return " ".join(parts)


def shape(element):
    return element.tag, sorted(map(shape, element))


def test_any_markup_keeps_its_nesting(careless):
    rng = random.Random(0)
    lines = [marked_up(rng) for _ in range(400)]
    for line, found in zip(lines, cw.translate(careless, lines, threads=1), strict=True):
        source, target = (ElementTree.fromstring(f"<x>{text}</x>") for text in (line, found))
        assert shape(source) == shape(target), line
        assert [line.count(mark) for mark in "7🙂"] == [found.count(mark) for mark in "7🙂"], line


def test_any_characters_give_a_line_with_sound_links(careless):
    rng = random.Random(1)
    bits = [
        *"ab 1.,-'\"(){}<>/%€:!中İß\xad\u200b\t",
        " Herr ",
        " Uhr",
        " Mio.",
        "<b>",
        "z. B.",
        "👍",
    ]
    lines = ["".join(rng.choices(bits, k=rng.randint(0, 14))) for _ in range(1500)]
    for line, result in zip(lines, cw.translate(careless, lines, links=True).results, strict=True):
        assert result.source == line and "\n" not in result.translation
        assert result.translation.count("1") == line.count("1") or "Uhr" in line, line
        assert all(0 <= i < len(line) and 0 <= j < len(result.translation) for i, j in result.links)


def test_links_count_the_words_between_spaces(careless):
    line = "Herr Vogel sieht <b>das  Haus</b> um halb drei."
    [result] = cw.translate(careless, [line], links=True).results
    source, target = line.split(), result.translation.split()
    pairs = {(source[i], target[j]) for i, j in result.links}
    assert {
        ("Herr", "Mr"),
        ("Vogel", "Vogel"),
        ("Haus</b>", "house</b>"),
        ("halb", "half"),
    } <= pairs
    assert not {("Herr", "Vogel"), ("sieht", "Mr"), ("um", "two.")} & pairs


def test_n_best_lists_are_in_the_format_of_moses(careless, clausewise, tmp_path):
    careless.save(tmp_path / "model")
    lines = ["Hund Xa Katze Xb Xc", "", "Haus ||| Plan"]
    done = clausewise(
        "translate", tmp_path / "model", "-", "--n-best", 3, "--links", stdin="\n".join(lines)
    )
    rows = [line.split(" ||| ") for line in done.stdout.splitlines()]
    assert Counter(row[0] for row in rows) == {"0": 3, "1": 1, "2": 3} and {*map(len, rows)} == {5}
    assert rows[0][1] == cw.translate(careless, lines)[0] and len({row[1] for row in rows[:3]}) == 3
    assert float(rows[0][3]) >= float(rows[1][3]) >= float(rows[2][3])
    weights = careless.system("phrase").weights
    for _, _, features, score, _ in rows:
        total = sum(weights[name] * float(n) for name, n in re.findall(r"(\S+)= (\S+)", features))
        assert total == pytest.approx(float(score), abs=1e-3)
    done = clausewise("translate", tmp_path / "model", "-", "--n-best", 3, "--json", stdin=lines[0])
    records = list(map(json.loads, done.stdout.splitlines()))
    assert [record["translation"] for record in records] == [row[1] for row in rows[:3]]


def test_reordering_keeps_every_word(stored):
    trees = cw.read(stored / "de.conllu").columns.trees
    for system in ("best", "restructured"):
        lines = cw.reorder(stored / "translator", stored / "de.conllu", system)
        assert lines != trees.texts()
        for line, tree in zip(lines, trees, strict=True):
            words = Counter(re.findall(r"\w+", line))
            assert words in (
                Counter(re.findall(r"\w+", text)) for text in (tree.text(), " ".join(tree.forms))
            )


def test_a_system_that_does_not_reorder_is_refused(careless):
    assert careless.default_system == "phrase"
    with pytest.raises(ClausewiseError, match="phrase does not reorder"):
        cw.reorder(careless, ["Der Hund kommt."])
