"""JSON Lines, read and written."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest

import clausewise as cw
from clausewise import files
from clausewise.corpus.formats.io import read_roles, write_roles
from clausewise.corpus.roles import Frame, Layout, RoleCorpus
from clausewise.corpus.sentence import MultiwordToken, Sentence
from clausewise.corpus.treebank import NO_HEAD, Treebank
from clausewise.errors import InputError
from clausewise.library.texts import load

WORDS = ["a", "Öl", '"', "\\", "#", "_", "1", "10 000", "🙂", "漢", "null", "a\u2028b"]
OLD = {
    "words": ["Der", "Rat", "tagt", "."],
    "frames": [
        {
            "predicate": 2,
            "sense": "tagen.01",
            "arguments": [
                {"head": 1, "role": "A0", "start": 0, "end": 2, "text": "x", "confidence": 0.93}
            ],
        }
    ],
}


def saved(tmp_path, *records):
    lines = (one if isinstance(one, str) else json.dumps(one) for one in records)
    (tmp_path / "in.jsonl").write_text("\n".join(lines), encoding="utf-8")
    return tmp_path / "in.jsonl"


def written(corpus, path):
    corpus.write(path)
    return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))


def random_corpus(seed):
    chance, sentences, frames = random.Random(seed), [], []
    for number in range(60):
        size = chance.randrange(9)
        cells = [chance.choices(WORDS, k=size) for _ in range(6)]
        heads = [chance.randrange(-1, word) for word in range(size)]
        misc = chance.choices(["_", "SpaceAfter=No", "Gloss=x"], k=size)
        tokens = [MultiwordToken(1, 2, "im")] if size > 2 and chance.random() < 0.3 else []
        comments = chance.sample(["# newpar", f"# sent_id = s{number}", "# text = other"], 2)
        sentences.append(Sentence(*cells[:5], heads, cells[5], misc, tokens, comments))

        def some(size=size):
            return sorted(chance.sample(range(size), chance.randint(0, min(size, 3))))

        frames.append([Frame(p, f"é.{p}", [(a, f"A{a}") for a in some()]) for p in some()])
    corpus = RoleCorpus.from_frames(Treebank.from_sentences(sentences), frames, Layout.JSONL)

    def spans(words):
        offsets, sentence = corpus.trees.offsets, corpus.trees.sentence_of[words]
        ends = zip(offsets[sentence], words, offsets[sentence + 1], strict=True)
        return np.array([(chance.randint(a, w), chance.randint(w + 1, b)) for a, w, b in ends])

    confidence = np.array(chance.choices([0, 0.1234, 1, np.nan], k=len(corpus.arguments)))
    stated = {"spans": spans(corpus.arguments), "predicate_spans": spans(corpus.predicates)}
    return replace(corpus, confidence=confidence, **stated)


@pytest.mark.parametrize("seed", range(10))
def test_a_round_trip_keeps_trees_roles_spans_and_confidence(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(files, "BLOCK_BYTES", 3000 if seed % 2 else files.BLOCK_BYTES)
    corpus = random_corpus(seed)
    write_roles(tmp_path / "a.jsonl", corpus)
    read = read_roles(tmp_path / "a.jsonl")
    assert list(read.trees) == list(corpus.trees)
    assert list(map(read.frames, range(60))) == list(map(corpus.frames, range(60)))
    for name in ("spans", "predicate_spans", "confidence"):
        np.testing.assert_array_equal(getattr(read, name), getattr(corpus, name))
    for record in written(cw.Corpus(read), tmp_path / "b.jsonl"):
        for part in (part for frame in record["frames"] for part in (frame, *frame["arguments"])):
            assert part["text"] == record["text"][part["char_start"] : part["char_end"]] != ""
    assert (tmp_path / "a.jsonl").read_bytes() == (tmp_path / "b.jsonl").read_bytes()


def test_records_with_only_words_and_frames(tmp_path):
    corpus = cw.read(saved(tmp_path, OLD, "", {"words": [], "frames": []}, OLD)).columns
    assert corpus.trees.lengths.tolist() == [4, 0, 4]
    assert set(corpus.trees.head) == {NO_HEAD}
    assert corpus.frames(2) == [Frame(2, "tagen.01", [(1, "A0")])]
    assert (corpus.spans.tolist(), corpus.confidence.tolist()) == ([[0, 2], [4, 6]], [0.93, 0.93])


def test_a_record_without_a_tree_keeps_its_origin_and_headless_spans(tmp_path):
    origin = {"id": "x", "line": 7, "text": "Der\tRat tagt.", "char_start": 10}
    frame = {"predicate": 2, "sense": "_", "arguments": [{"role": "A0", "start": 0, "end": 2}]}
    corpus = cw.read(saved(tmp_path, OLD | origin | {"frames": [frame]}))
    assert corpus.columns.trees[0].text() == "Der Rat tagt."
    (record,) = written(corpus, tmp_path / "out.jsonl")
    assert record.items() >= origin.items()
    (argument,) = record["frames"][0]["arguments"]
    assert (argument["head"], argument["text"], argument["char_end"]) == (None, "Der\tRat", 17)


@pytest.mark.parametrize(
    ("comment", "text", "places"),
    [
        ("# text = Dámelo  del sur", "Dámelo  del sur", "Dá|me|lo|del|del|sur"),
        ("# text = Something else", "Dámelo del sur", "Dá|me|lo|del|del|sur"),
        ("# note", "Dámelo del sur", "Dá|me|lo|del|del|sur"),
    ],
)
def test_offsets_of_parsed_input(comment, text, places):
    forms, blank = ["Da", "me", "lo", "de", "el", "sur"], ["_"] * 6
    tokens = [MultiwordToken(0, 2, "Dámelo"), MultiwordToken(3, 4, "del")]
    tree = Sentence(forms, *[blank] * 4, [-1] * 6, blank, blank, tokens, [comment])
    (sentence,) = cw.Corpus(RoleCorpus.unlabelled(Treebank.from_sentences([tree]))).sentences()
    assert (sentence.id, sentence.line, sentence.text) == ("1", None, text)
    assert "|".join(text[start:end] for start, end in sentence.word_offsets) == places


def with_argument(**changes):
    (frame,) = OLD["frames"]
    return OLD | {"frames": [frame | {"arguments": [frame["arguments"][0] | changes]}]}


ROW = "1\tJa\tja\tINTJ\t_\t_\t{}\troot\t_\t_"
BAD = [
    ('{"words": ["a"', "truncated"),
    ("[1]", "Expected `object`"),
    ({"frames": []}, "`words`"),
    ({"words": [1]}, r"words\[0\]"),
    ({"words": ["a\tb"]}, "has a tab"),
    ({"words": [""]}, "blank"),
    ({"words": ["a"] * 5001}, "over the limit"),
    (OLD | {"frames": [{"predicate": 4, "sense": "x"}]}, "`predicate` is too high"),
    (OLD | {"frames": OLD["frames"] * 2}, "same `predicate`"),
    (OLD | {"frames": [{"predicate": 2, "sense": "x", "arguments": [{"role": "A"}]}]}, "neither"),
    (with_argument(head=-1), "head"),
    (with_argument(head=4), "`head` is too high"),
    (with_argument(end=1), "a span needs"),
    (with_argument(end=5), "a span needs"),
    (with_argument(role=" "), "`role` is blank"),
    ({"words": ["Ja"], "conllu": ROW.format(9)}, "out of range"),
    ({"words": ["Nein"], "conllu": ROW.format(0)}, "differs"),
    ({"words": ["Ja"], "conllu": ""}, "differs"),
    ({"words": ["Ja"], "conllu": f"{ROW}\n\n{ROW}".format(0, 0)}, "differs"),
]


@pytest.mark.parametrize(("record", "cause"), BAD, ids=[cause for _, cause in BAD])
def test_a_bad_record_is_named_by_its_line(tmp_path, record, cause):
    path = saved(tmp_path, OLD, "", record, OLD)
    with pytest.raises(InputError, match=cause) as error:
        cw.read(path)
    assert error.value.line == 3
    assert cw.check(path).has_errors


def test_the_english_gold_spans(shared_data):
    folder = shared_data / "roles" / "en-all"
    spans, heads = (cw.read(folder / f"en.dev.{end}.xz") for end in ("spans.jsonl", "conllu"))
    first = spans[0].sentences()[0].frames[0]
    assert str(first) == "come.03 [ARG2: From the AP] [ARG1: this story]"
    assert spans.columns.senses.strings() == heads.columns.senses.strings()


@pytest.mark.parametrize(("listed", "indent"), [(True, None), (True, 1), (False, 1)])
def test_json_that_is_not_in_lines_is_neither_text_nor_a_corpus(tmp_path, listed, indent):
    record = {"words": ["Ann", "left"], "frames": []}
    (path := tmp_path / "a.json").write_text(
        json.dumps([record] if listed else record, indent=indent)
    )
    for read in (cw.read, load):
        with pytest.raises(cw.InputError, match="is JSON, but not JSON Lines"):
            read(path)
