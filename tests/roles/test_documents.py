"""Labelling running text: sentences, their origins, and offsets into the input."""

import json
import random
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest

import clausewise as cw
from clausewise.errors import InputError
from clausewise.syntax import loading, parser

PARSER = Path(__file__).parents[1] / "syntax" / "parser-format-1"
SENTENCES = ["Der König sucht den Mann.", "Der Lehrer holt Dr. Berg zum Baum.", "Der Hund malt."]


@pytest.fixture(scope="module")
def model(german_labeller):
    return cw.RoleModel(replace(german_labeller, parser=loading.load_parser(PARSER).to_bundle()))


@pytest.fixture(scope="module")
def folder(tmp_path_factory, model):
    folder = tmp_path_factory.mktemp("documents") / "model"
    model.save(folder)
    return folder


def disguised(sentence, chance):
    """The sentence as it may be typed, with nothing changed that a reader would see."""
    words = []
    for word in sentence.split():
        cut = chance.randrange(len(word) + 1)
        word = word[:cut] + chance.choice(["", "", *"\xad\u200b\u200d\u2060\ufeff"]) + word[cut:]
        words.append(unicodedata.normalize(chance.choice(["NFC", "NFD"]), word))
    return "".join(
        word + chance.choice([" ", " ", "  ", "\t", "\xa0", " \u200b "]) for word in words
    )


def plain(text):
    shown = "".join(char for char in text if unicodedata.category(char) != "Cf")
    return " ".join(unicodedata.normalize("NFC", shown).split())


def parts_of(sentence):
    return [sentence, *sentence.frames, *(a for frame in sentence.frames for a in frame.arguments)]


def analysis(sentence):
    roles = [(a.role, a.start, a.end) for f in sentence.frames for a in f.arguments]
    return [f.sense for f in sentence.frames], roles, [plain(p.text) for p in parts_of(sentence)]


def test_a_worked_example(model):
    text = " Der Ko\u0308nig  sucht den Mann.\tDer Hund holt den Wagen zum Baum."
    first, second = model.label(text, split_sentences=True)
    assert (first.id, first.line, first.char_start, first.char_end) == ("1-1", 1, 1, 28)
    assert (second.id, second.text) == ("1-2", "Der Hund holt den Wagen zum Baum.")
    (frame,) = first.frames
    assert (frame.text, frame.char_start, frame.char_end) == ("sucht", 13, 18)
    assert [one.text for one in frame.arguments] == ["Der Ko\u0308nig", "den Mann"]
    assert second.words[5:7] == ["zu", "dem"]
    assert second.word_offsets[5:8] == [(53, 56), (53, 56), (57, 61)]
    assert [(one.id, one.text) for one in model.label([text, ""])] == [("1", text), ("2", "")]


@pytest.mark.parametrize("split", [False, True])
def test_typing_changes_no_analysis_and_offsets_index_the_line(model, monkeypatch, split):
    monkeypatch.setattr(parser, "CHUNK_WORDS", 100)
    chance = random.Random(1)
    lines = [" ".join(chance.choices(SENTENCES, k=chance.randrange(4))) for _ in range(60)]
    typed = [disguised(line, chance) for line in lines]
    found, expected = (model.label(text, split_sentences=split) for text in (typed, lines))
    assert list(map(analysis, found)) == list(map(analysis, expected))
    assert len(found) == (sum(line.count("Der") for line in lines) if split else 60)
    for sentence in found:
        for part in parts_of(sentence):
            assert typed[sentence.line - 1][part.char_start : part.char_end] == part.text


def test_no_character_is_lost_from_any_text(model):
    chance = random.Random(2)
    pieces = [
        *"ae.!? \t\xad\u200b\u200c\u200d\ufeff\u0301\u0323\u2003\x1c\x85\u212b\u0958#",
        "zum ",
    ]
    pieces += [". Der ", "🧑\u200d🌾", "\u1100\u1161", "\u11a8", "می\u200cروم", "\n\n"]
    lines = ["".join(chance.choices(pieces, k=chance.randrange(14))) for _ in range(1500)]
    covered = [""] * len(lines)
    for sentence in model.label(lines, split_sentences=True, check=False):
        line = lines[sentence.line - 1]
        assert line[sentence.char_start : sentence.char_end] == sentence.text
        covered[sentence.line - 1] += sentence.text

    def letters(text):
        return sorted(unicodedata.normalize("NFD", plain(text)).replace(" ", ""))

    assert list(map(letters, covered)) == list(map(letters, lines))


def test_a_blank_line_in_a_string_ends_a_sentence(model):
    found = model.label("Der Hund\n\nDer Mann sucht\nden Baum.", split_sentences=True)
    assert [one.text for one in found] == ["Der Hund", "Der Mann sucht\nden Baum."]


def test_a_whole_document_on_one_line(model, monkeypatch):
    monkeypatch.setattr(parser, "LONGEST_PASSAGE", 7000)
    sentences = random.Random(3).choices(SENTENCES, k=1100)
    found = model.label(" ".join(sentences), split_sentences=True)
    assert [one.text for one in found] == sentences
    assert found[-1].id == "1-1100"
    with pytest.raises(InputError, match="--split-sentences"):
        model.label(" ".join(sentences))


def test_a_sentence_is_never_longer_than_a_file_may_hold(model):
    found = model.label("Hund " + "zum " * 2600, split_sentences=True)
    assert [len(one.words) for one in found] == [4999, 202]


@pytest.mark.parametrize("options", [[], ["--split-sentences"]])
def test_the_command_on_a_file_from_windows(clausewise, folder, tmp_path, options):
    lines = [disguised(" ".join(SENTENCES), random.Random(4)), "", SENTENCES[0] + "\u2028"]
    (tmp_path / "a.txt").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    run = clausewise("roles", "label", folder, tmp_path / "a.txt", "--jsonl", *options)
    records = [json.loads(line) for line in run.stdout.splitlines()]
    assert [one["line"] for one in records] == ([1, 1, 1, 3] if options else [1, 2, 3])
    for record in records:
        arguments = [one for frame in record["frames"] for one in frame["arguments"]]
        for part in (record, *record["frames"], *arguments):
            assert lines[record["line"] - 1][part["char_start"] : part["char_end"]] == part["text"]

    cw.label(folder, tmp_path / "a.txt", split_sentences=bool(options)).write(tmp_path / "a.conllu")
    cw.read(tmp_path / "a.conllu").write(tmp_path / "a.jsonl")
    for frame in (frame for record in records for frame in record["frames"]):
        frame["arguments"] = [one | {"confidence": None} for one in frame["arguments"]]
    assert list(map(json.loads, (tmp_path / "a.jsonl").read_bytes().splitlines())) == records


def test_suggested_sentences_tell_where_they_came_from(model):
    chosen = cw.suggest(model, ["", " ".join(SENTENCES)], 3, split_sentences=True)
    found = {one.id: one.text for one in model.label(chosen)}
    assert found == dict(zip(["2-1", "2-2", "2-3"], SENTENCES, strict=True))


def test_a_model_opens_its_parser_once(folder, monkeypatch):
    model, opened, original = cw.RoleModel.load(folder), [], loading.open_parser
    monkeypatch.setattr(loading, "open_parser", lambda *a: opened.append(a) or original(*a))
    assert [model.label(text)[0].text for text in SENTENCES] == SENTENCES
    assert len(opened) == 1


@pytest.mark.parametrize("bad", [None, "a\ud800", "a\0"])
def test_what_is_not_text_is_refused(model, bad):
    with pytest.raises(InputError) as error:
        model.label([SENTENCES[0], bad])
    assert error.value.line == 2


def test_no_text_gives_no_sentences(model):
    assert model.label([]) == model.label(" \n", split_sentences=True) == []
