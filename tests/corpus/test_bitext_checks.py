import random

import numpy as np
import pytest

import clausewise as cw
from clausewise.corpus.bitext import read_bitext, read_parallel_text, read_parallel_tokens
from clausewise.corpus.checks.bitext import check_bitext, check_english_first, check_in_step
from clausewise.corpus.formats.io import read_raw_text, read_treebank, write_treebank
from clausewise.corpus.tokens import Tokens
from clausewise.errors import InputError
from clausewise.files import read_lines, write_lines
from clausewise.settings.run import BitextFiles, BitextReading
from clausewise.workflow.steps.ingest import read_bitext_part


def invented(pairs, seed=0, words=(3, 30), chinese=False):
    """Sentences and their word-for-word translations, with some numbers and some words left out."""
    generator = random.Random(seed)
    letters = [chr(0x4E00 + n) for n in range(500)] if chinese else "nopqrstuvwxyz"
    lexicon = [
        (
            "".join(generator.choices("abcdefghijklm", k=generator.randint(2, 8))),
            "".join(
                generator.choices(letters, k=generator.randint(*(1, 2) if chinese else (3, 8)))
            ),
        )
        for _ in range(2000)
    ]
    lexicon += [(str(number), str(number)) for number in range(1900, 2000)]
    sentences = [generator.choices(lexicon, k=generator.randint(*words)) for _ in range(pairs)]
    space = "" if chinese else " "
    return (
        [" ".join(word for word, _ in sentence) for sentence in sentences],
        [space.join(word for _, word in one if generator.random() < 0.95) for one in sentences],
    )


def slid(side, start, stop, shift):
    """Lines `start` to `stop` come `shift` later, and the count stays the same."""
    order = np.arange(len(side))
    order[start:stop] = np.roll(order[start:stop], shift)
    return [side[line] for line in order] if isinstance(side, list) else side.select(order)


def refusal(source, target, check=check_bitext):
    try:
        check("source", source, "target", target)
    except InputError as error:
        return error
    return None


@pytest.mark.parametrize("chinese", [False, True])
@pytest.mark.parametrize(
    ("start", "stop", "shift", "said"),
    [(0, 600, 1, "1 line later"), (200, 300, -1, "1 line earlier"), (450, 600, 7, "7 lines later")],
)
def test_a_slide_is_found_with_its_place_and_direction(chinese, start, stop, shift, said):
    source, target = invented(600, chinese=chinese)
    error = refusal(source, slid(target, start, stop, shift))
    assert error.path == "target" and said in error.cause and abs(error.line - 1 - start) <= 5


def test_numbers_show_a_slide_where_lengths_cannot():
    source, target = ([f"{word} {n}" for n in range(1000, 1200)] for word in ("Page", "Seite"))
    assert refusal(source, target) is None
    assert refusal(source, slid(target, 100, 200, -2)).line in (101, 102, 103)


def test_the_first_of_several_slides_is_named():
    source, target = invented(900)
    error = refusal(source, slid(slid(target, 100, 900, 1), 300, 900, 1))
    assert "1 line later" in error.cause and abs(error.line - 101) <= 5


def test_a_negligible_slide_passes_but_many_add_up():
    source, target = invented(12_000)
    assert refusal(source, slid(target, 500, 545, 1)) is None
    assert refusal(source, slid(slid(target, 500, 545, 1), 9000, 9045, 1))
    assert refusal(source[:300], slid(target[:300], 50, 65, 1)) is None


def test_unrelated_sides_and_parts():
    source, target = invented(400)
    assert "does not translate" in refusal(source, invented(400, seed=1)[1]).cause
    assert abs(refusal(source, slid(target, 200, 400, 60)).line - 201) <= 10


def test_the_same_text_however_it_is_tokenised(tmp_path):
    lines = [f"{line.capitalize()}." for line in invented(5)[0]]
    tokens = Tokens.from_sentences([*line[:-1].lower().split(), "."] for line in lines)
    assert "same text" in refusal(lines, tokens).cause
    write_lines(tmp_path / "tiny", ["ja"])
    (tmp_path / "alias").symlink_to(tmp_path / "tiny")
    with pytest.raises(InputError, match="same text"):
        read_parallel_tokens(tmp_path / "tiny", tmp_path / "alias")


def odd_but_good():
    source, target = invented(3000)
    pairs, generator = list(zip(source, target, strict=True)), random.Random(0)
    yield "nothing", ([], [])
    yield "empty lines", (["", ""], ["", ""])
    yield "a name", (["Berlin"], ["Berlin"])
    yield "a word list", invented(20_000, words=(1, 1))
    yield "a Chinese word list", invented(5000, words=(1, 2), chinese=True)
    yield "one length", invented(5000, words=(8, 8))
    yield "sorted", zip(*sorted(pairs), strict=True)
    yield "sorted by length", zip(*sorted(pairs, key=lambda pair: len(pair[0])), strict=True)
    yield "two pairs in turn", (["a" * 30, "b" * 60] * 500, ["c" * 60, "d" * 30] * 500)
    yield (
        "half is noise",
        (source, [generator.choice([one, generator.choice(target)]) for one in target]),
    )
    yield "an untranslated end", (source, target[:2000] + [""] * 1000)
    yield "a part with its own ratio", (source, target[:2000] + [one * 3 for one in target[2000:]])
    yield "corrections", (source, [one if n % 5 else one[1:] for n, one in enumerate(source)])
    shortened = [one.split()[: generator.randint(3, 12)] for one in source]
    yield "paraphrases", (source, [" ".join(reversed(words)) for words in shortened])


def test_odd_but_good_bitexts_pass():
    errors = {name: refusal(*map(list, sides)) for name, sides in odd_but_good()}
    assert {name: str(error) for name, error in errors.items() if error} == {}


@pytest.mark.parametrize("language", ["de", "es", "fi", "tr", "zh"])
def test_real_bitexts_pass_until_they_are_spoilt(shared_data, language):
    part = "train" if language == "zh" else "dev"
    english, other = (
        read_raw_text(shared_data / f"bitext/en-{language}/{part}.{side}.txt.xz")[:1000]
        for side in ("en", language)
    )
    for check in (check_bitext, check_english_first):
        assert refusal(english, other, check) is None
        assert not any(refusal(english[n : n + 1], other[n : n + 1], check) for n in range(10))
    assert "swap" in refusal(other, english, check_english_first).cause
    assert abs(refusal(english, slid(other, 400, 700, -1)).line - 401) <= 10


def test_english_on_both_sides_is_not_swapped():
    plain, wordy = ["Cats sleep on the mat."] * 50, ["It is the cats that sleep on the mat."] * 50
    assert refusal(plain, wordy, check_english_first) is None


def test_a_system_may_be_perfect_or_awful_but_not_slid(clausewise, tmp_path):
    reference, awful = invented(100)[0], invented(100, seed=1)[0]
    assert not any(refusal(reference, output, check_in_step) for output in (reference, awful))
    write_lines(tmp_path / "reference", reference)
    write_lines(tmp_path / "output", slid(reference, 40, 100, 1))
    result = clausewise("evaluate", "bleu", "reference", "output", cwd=tmp_path)
    assert result.returncode == 1 and "output:41: has slid against reference" in result.stderr


def test_every_reader_checks(demo_data, tmp_path):
    english, german = (demo_data / f"bitext/en-de/dev.{side}.conllu" for side in ("en", "de"))
    spoilt, joined = tmp_path / "slid.conllu", tmp_path / "both"
    write_treebank(spoilt, slid(read_treebank(german), 20, 100, 1))
    sides = (read_treebank(path).tokens() for path in (english, spoilt))
    write_lines(joined, (" ".join([*a, "|||", *b]) for a, b in zip(*sides, strict=True)))
    readers = [
        lambda: read_parallel_tokens(english, spoilt),
        lambda: read_bitext(english, spoilt, "never read"),
        lambda: read_parallel_text(english, spoilt, None),
        lambda: read_bitext_part(BitextFiles(both=str(joined)), BitextReading(), tmp_path, None),
        lambda: cw.align(cw.read(english), cw.read(spoilt)),
        lambda: cw.align(joined),
    ]
    for reader in readers:
        with pytest.raises(InputError, match="1 line later"):
            reader()


def test_an_error_about_trees_names_the_files_line(demo_data, tmp_path):
    english, german = (demo_data / f"bitext/en-de/dev.{side}.conllu" for side in ("en", "de"))
    spoilt = tmp_path / "spoilt.conllu"
    files = BitextFiles(str(english), str(spoilt))
    readers = [
        lambda: read_parallel_tokens(english, spoilt),
        lambda: read_bitext(english, spoilt, "never read"),
        lambda: read_bitext_part(files, BitextReading(), tmp_path, None),
        lambda: read_bitext_part(files, BitextReading(start=10), tmp_path, None),
        lambda: cw.align(cw.read(english), cw.read(spoilt)),
    ]
    trees = read_treebank(german)
    for wrong, sentence, slack in [
        (slid(trees, 40, 100, 1), 40, 3),
        (trees.select([*range(100), 0]), 100, 0),
    ]:
        write_treebank(spoilt, wrong)
        starts = [n for n, line in enumerate(read_lines(spoilt), 1) if line.startswith("1\t")]
        for reader in readers:
            with pytest.raises(InputError) as caught:
                reader()
            assert abs(starts.index(caught.value.line) - sentence) <= slack
