import json
import random

import pytest

from clausewise.corpus.bitext import read_parallel_tokens
from clausewise.corpus.formats.io import read_raw_text, read_tokens
from clausewise.corpus.formats.parallel.reading import read_both_sides
from clausewise.corpus.links import read_links, write_links
from clausewise.corpus.tokens import Tokens
from clausewise.errors import InputError
from clausewise.library.bitexts import read_bitext

AWKWARD = {
    "": [],
    "   ": [],
    "a\rb c\u2028d e\x85f g\xa0h": ["a\rb", "c\u2028d", "e\x85f", "g\xa0h"],
    "a\tb  c ": ["a", "b", "c"],
    '# ||| | <s> &amp; _ " NA null': ["#", "|||", "|", "<s>", "&amp;", "_", '"', "NA", "null"],
    "cafe\u0301": ["café"],
}


def save(path, text):
    path.write_bytes(text.encode())
    return path


@pytest.mark.parametrize(("start", "ending", "end"), [("", "\n", "\n"), ("\ufeff", "\r\n", "")])
def test_every_line_counts_and_only_spaces_and_tabs_part_words(tmp_path, start, ending, end):
    path = save(tmp_path / "text", start + ending.join(AWKWARD) + end)
    assert list(read_tokens(path)) == list(AWKWARD.values())
    assert len(read_raw_text(path)) == len(AWKWARD)


def test_unequal_sides_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"b:3: has 3 sentences, but .*a has 2"):
        read_parallel_tokens(save(tmp_path / "a", "x\ny\n"), save(tmp_path / "b", "x\ny\n\n"))


@pytest.mark.parametrize("reader", [read_tokens, read_raw_text])
def test_the_limit_on_sentence_length(tmp_path, reader):
    assert len(reader(save(tmp_path / "text", "a\n" + "word " * 5000))) == 2
    with pytest.raises(InputError, match="text:2: 5,001 words"):
        reader(save(tmp_path / "text", "a\n" + "word " * 5001))


@pytest.mark.parametrize(
    ("text", "first_words"),
    [("a b\tc\n\n\td\ne\t\n", ["a", "b"]), ("a\tb ||| c\n\n||| d\ne ||| \n", ["a", "b"])],
)
def test_both_sides_in_one_file(tmp_path, text, first_words):
    source, target = read_bitext(save(tmp_path / "both", text))
    assert [line.split() for line in source] == [first_words, [], [], ["e"]]
    assert target == ["c", "", "d", ""]


def test_a_line_with_two_separators_is_ambiguous(tmp_path):
    with pytest.raises(InputError, match=r"both:2: expected one .* found 2"):
        read_bitext(save(tmp_path / "both", "a ||| b\na ||| b ||| c\n"))


@pytest.mark.parametrize("name", ["links.txt", "links.parquet", "links.gz"])
def test_links_round_trip(tmp_path, name):
    write_links(tmp_path / name, read_links(save(tmp_path / "given", "1-0  0-11 1-0\r\n\r\n2-2")))
    assert list(read_links(tmp_path / name)) == [[(0, 11), (1, 0)], [], [(2, 2)]]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("0-0\n0-2\n", ":2: link 0-2 is out of range"),
        ("0-0\n0:1\n", ":2: '0:1'"),
        ("\n", "1 lines"),
    ],
)
def test_faulty_links(tmp_path, text, error):
    side = Tokens.from_sentences([["a", "b"], ["a", "b"]])
    with pytest.raises(InputError, match=error):
        read_links(save(tmp_path / "links", text), side, side)


def test_fuzzed_text_and_links_agree_with_a_plain_reading(tmp_path):
    generator = random.Random(0)
    for _ in range(200):
        text = "".join(generator.choices(["0-1", "2", " ", " ", "\n", "\t", "-"], k=9)) + "\n"
        lines = [line.split() for line in text.split("\n")[:-1]]
        path = save(tmp_path / "text", "\n" * 2 + "1-1\n" + text)
        assert list(read_tokens(path))[3:] == lines
        cells = [[word.split("-") for word in line] for line in lines]
        if all(len(cell) == 2 and all(cell) for line in cells for cell in line):
            expected = [sorted({(int(i), int(j)) for i, j in line}) for line in cells]
            assert list(read_links(path))[3:] == expected
        else:
            with pytest.raises(InputError):
                read_links(path)


def test_unusable_pairs_are_dropped_from_both_sides_and_counted(tmp_path, step):
    save(tmp_path / "en", "one\n\n  \nfour\nf i v e\nsix")
    save(tmp_path / "de", "eins\nzwei\n\n\nfünf\nsechs\n")
    files = {"files": {"english": "en", "other": "de"}, "english": "out.en", "other": "out.de"}
    step("corpora.import_bitext", **files, summary="summary", name="x", settings={"max_words": 3})
    assert (tmp_path / "out.en").read_text() == "one\nsix\n"
    assert (tmp_path / "out.de").read_text() == "eins\nsechs\n"
    dropped = json.loads((tmp_path / "summary").read_text())["dropped"]
    assert dropped == {"both sides empty": 1, "one side empty": 2, "over 3 words": 1}


def test_more_distinct_words_than_the_first_table_holds(tmp_path):
    sentences = [[f"w{line}.{word}" for word in range(100)] + ["w0.0"] for line in range(800)]
    tokens = read_tokens(save(tmp_path / "text", "\n".join(map(" ".join, sentences))))
    assert list(tokens) == sentences
    assert len(tokens.words.vocabulary) == 80_000


def test_too_many_ambiguous_lines_are_reported_from_the_first(tmp_path):
    with pytest.raises(InputError, match=r"both:1: expected one tab .* found 2"):
        read_both_sides(save(tmp_path / "both", "a\tb\tc\n" * 300), lenient=True)
