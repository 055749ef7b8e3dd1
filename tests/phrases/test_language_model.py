import math
import random
import re
from collections import Counter
from functools import cache

import numpy as np
import pytest

from clausewise.corpus.column import Column
from clausewise.corpus.tokens import Tokens
from clausewise.errors import InputError
from clausewise.phrases.lm.arpa import read_arpa
from clausewise.phrases.lm.arpa_writer import write_arpa
from clausewise.phrases.lm.kneser_ney import FALLBACK_DISCOUNTS, discounts, estimate
from clausewise.phrases.lm.language_model import BEGIN, UNKNOWN, LanguageModel
from clausewise.phrases.lm.marked_text import estimate_from_files
from clausewise.phrases.lm.target_models import train_target_models


def zipf_text(sentences, seed):
    generator = np.random.default_rng(seed)
    return [
        [f"w{rank}" for rank in generator.zipf(1.6, generator.integers(0, 12)) % 300]
        for _ in range(sentences)
    ]


def textbook_model(sentences, order, unseen=1):
    """Modified Kneser-Ney straight from its definition."""
    raw = Counter(
        tuple(padded[start : start + length])
        for padded in (["<s>", *sentence, "</s>"] for sentence in sentences)
        for length in range(1, order + 1)
        for start in range(len(padded) - length + 1)
    )
    left = Counter(ngram[1:] for ngram in raw)
    counts = {g: raw[g] if len(g) == order or g[0] == "<s>" else left[g] for g in raw}
    del counts[("<s>",)]
    vocabulary = sum(len(ngram) == 1 for ngram in counts) + unseen

    @cache
    def amounts(length):
        n = Counter(count for ngram, count in counts.items() if len(ngram) == length)
        y = n[1] / (n[1] + 2 * n[2])
        return [0] + [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]

    @cache
    def followers(history):
        return {ngram[-1]: count for ngram, count in counts.items() if ngram[:-1] == history}

    def probability(history, word):
        lower = probability(history[1:], word) if history else 1 / vocabulary
        seen, taken = followers(history), amounts(len(history) + 1)
        if not seen:
            return lower
        freed = sum(taken[min(count, 3)] for count in seen.values())
        own = seen.get(word, 0)
        return (own - taken[min(own, 3)] + freed * lower) / sum(seen.values())

    return probability


def test_estimates_match_the_definition():
    training = zipf_text(1500, seed=1)
    model, truth = estimate(Tokens.from_sentences(training), 4), textbook_model(training, 4)
    for sentence in [*zipf_text(12, seed=2), *training[:5], ["unseen", "w1"]]:
        padded = ["<s>", *sentence, "</s>"]
        expected = sum(
            math.log10(truth(tuple(padded[max(at - 3, 0) : at]), padded[at]))
            for at in range(1, len(padded))
        )
        assert model.log10_probability(sentence) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("prune_from", [None, 2, 4])
def test_every_context_sums_to_one(prune_from):
    training = zipf_text(300, seed=3)
    model = estimate(Tokens.from_sentences(training), 5, prune_from)
    for sentence in training[:10]:
        state, prefix = BEGIN, 0.0
        for word in sentence:
            score, state = model.step(state, word)
            prefix += score
        ending = 10 ** (model.log10_probability(sentence) - prefix)
        rest = sum(10 ** model.step(state, word)[0] for word in [*model.vocabulary, "unseen"])
        assert ending + rest == pytest.approx(1, abs=1e-4)


def test_discounts_fall_back_on_a_tiny_corpus():
    assert (discounts(np.array([1, 1, 5])) == FALLBACK_DISCOUNTS).all()


@pytest.mark.parametrize("prune_from", [None, 3])
def test_kenlm_agrees_on_our_arpa_file(tmp_path, prune_from):
    kenlm = pytest.importorskip("kenlm")
    model = estimate(Tokens.from_sentences(zipf_text(800, seed=4)), 5, prune_from)
    write_arpa(tmp_path / "model.arpa", model)
    theirs = kenlm.Model(str(tmp_path / "model.arpa"))
    for sentence in [*zipf_text(50, seed=5), ["unseen"]]:
        expected = theirs.score(" ".join(sentence))
        assert model.log10_probability(sentence) == pytest.approx(expected, abs=1e-3)


def test_arpa_round_trip_keeps_awkward_words(tmp_path):
    awkward = [["<s>", "a b", "<unk>", "|||", "<escaped>%20", "\\data\\", "no\u00a0break"]]
    model = estimate(Tokens.from_sentences(zipf_text(100, seed=6) + awkward), 3)
    write_arpa(tmp_path / "model.arpa.gz", model)
    again = read_arpa(tmp_path / "model.arpa.gz")
    assert again.vocabulary == model.vocabulary
    assert np.array_equal(again.nodes, model.nodes)


def test_arpa_files_of_many_blocks_round_trip(tmp_path, monkeypatch):
    model = estimate(Tokens.from_sentences([*zipf_text(300, seed=7), ["ü" * 2000000]]), 4, 3)
    write_arpa(tmp_path / "model.arpa", model)
    monkeypatch.setattr("clausewise.files.BLOCK_BYTES", 500)
    again = read_arpa(tmp_path / "model.arpa")
    assert again.vocabulary == model.vocabulary
    assert np.array_equal(again.nodes, model.nodes)


ARPA = """
\\data\\
ngram 1=4
ngram 2=2
ngram 3=1

\\1-grams:
-1.0 b -0.5
-99 <s> -0.25
-0.5 a -0.125
-2.0 </s>

\\2-grams:
-0.3 <s> a -0.7
-0.2 b a

\\3-grams:
-0.1 <s> a b

\\end\\
"""


@pytest.mark.parametrize(
    "encode", [str.encode, lambda t: t.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_reads_a_pruned_unsorted_file(tmp_path, encode):
    (tmp_path / "lm").write_bytes(encode(ARPA))
    model = read_arpa(tmp_path / "lm")
    # "a b" is missing, so "<s> a b" backs off straight to "b".
    assert model.log10_probability(["a", "b", "a"]) == pytest.approx(-0.3 - 0.1 - 0.2 - 0.125 - 2)
    assert model.log10_probability(["a", "a"]) == pytest.approx(-0.3 - 0.7 - 0.625 - 2.125)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "", "not an ARPA file"),
        ("-0.2 b a", "-0.2 b c", ":15.*not a unigram"),
        ("-0.2 b a", "x b a", ":15.*log probability"),
        ("-0.2 b a", "nan b a", ":15.*log probability"),
        ("-0.2 b a", "-0.2 <s> a", ":15.*twice"),
        ("<s> a b", "a a b", ":18.*missing"),
        ("-0.2 b a", "-0_2 b a", ":15.*log probability"),
        ("ngram 2=2", "ngram 7=2", ":4.*ngram 2="),
        pytest.param("ngram 1=4", "ngram 1=" + "9" * 5000, ":3.*a count", id="endless count"),
        ("ngram 2=2", "ngram 2=1", "counts are wrong"),
        ("\\end\\", "", "cut short"),
        ("-0.1 <s> a b\n\n\\end\\\n", "", ":17.*cut short"),
    ],
)
def test_a_malformed_file_names_line_and_cause(tmp_path, old, new, message):
    (tmp_path / "lm").write_text(ARPA.replace(old, new))
    with pytest.raises(InputError, match=message):
        read_arpa(tmp_path / "lm")


def arpa_scorer(text):
    """Back-off as the format defines it, for a file that is well formed."""
    ngrams, order = {}, 0
    for line in text.partition("\\end\\")[0].split("\n"):
        cells = line.split()
        if len(cells) == 1 and line.strip().endswith("-grams:"):
            order += 1
        elif order and cells:
            numbers = [max(float(cell), -99) for cell in (cells[0], *cells[order + 1 :], "0")]
            ngrams[tuple(cells[1 : order + 1])] = numbers[:2]

    def score(ngram):
        if ngram in ngrams or len(ngram) == 1:
            return ngrams.get(ngram, [-99])[0]
        return ngrams.get(ngram[:-1], [0, 0])[1] + score(ngram[1:])

    def sentence_score(words):
        padded = ("<s>", *(word if (word,) in ngrams else "<unk>" for word in words), "</s>")
        ends = range(2, len(padded) + 1)
        return sum(score(padded[max(end - order, 0) : end]) for end in ends)

    return sentence_score


def test_fuzzed_files_are_refused_or_read_as_the_format_says(tmp_path):
    generator = random.Random(0)
    pieces = ["\t", "\n", "\n\n", " ", "0", "1", "7", "-", ".", "=", "a", "é", "9" * 5000, ""]
    pieces += [" <unk>", " <s>", " </s>", "e99", "-inf", "nan", "_", "\\", "ngram 4=0\n", "-1 a\n"]
    outcomes = set()
    for _ in range(800):
        text = ARPA
        for _ in range(generator.randint(1, 3)):
            at = generator.randrange(len(text))
            text = text[:at] + generator.choice(pieces) + text[at + generator.choice([0, 1, 4]) :]
        (tmp_path / "lm").write_text(text)
        try:
            model = read_arpa(tmp_path / "lm")
        except InputError as error:
            assert "not an ARPA file" in error.cause or 1 <= error.line <= text.count("\n") + 1
            outcomes.add("refused")
            continue
        write_arpa(tmp_path / "out", LanguageModel.from_bundle(model.to_bundle()))
        again, truth = read_arpa(tmp_path / "out"), arpa_scorer(text)
        for words in ([], ["a", "b", "a", "a"], ["b", "new", "b"]):
            assert model.log10_probability(words) == pytest.approx(truth(words), abs=1e-4), text
            assert again.log10_probability(words) == model.log10_probability(words)
        outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_the_unknown_word_may_be_in_capitals(tmp_path):
    kenlm = pytest.importorskip("kenlm")
    write_arpa(tmp_path / "lm", estimate(Tokens.from_sentences(zipf_text(100, seed=8)), 3))
    text = re.sub(r"\bw2\b", "<UNK>", (tmp_path / "lm").read_text()).replace("<unk>", "spare")
    (tmp_path / "lm").write_text(text)
    ours, theirs = read_arpa(tmp_path / "lm"), kenlm.Model(str(tmp_path / "lm"))
    for sentence in zipf_text(20, seed=9):
        expected = theirs.score(" ".join(sentence))
        assert ours.log10_probability(sentence) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("keep_case", [False, True])
def test_markers_in_the_text_mean_what_they_do_in_arpa(tmp_path, keep_case):
    kenlm = pytest.importorskip("kenlm")
    training = [*filter(None, zipf_text(1500, seed=1)), ["no\u00a0break"]]
    lines = [" ".join(sentence) for sentence in training]
    lines[::2] = [f"<s> {line} </s>" for line in lines[::2]]
    text = re.sub(r"\bw2\b", "<unk>", "\n".join(lines)).replace("<unk>", "<UNK>", 9)
    (tmp_path / "text").write_text(text)
    write_arpa(tmp_path / "lm", estimate_from_files([tmp_path / "text"], 3, None, keep_case))
    assert "<escaped>" not in (tmp_path / "lm").read_text()
    # Any new word takes the place of w2. So no share is kept for another unseen word.
    theirs, truth = kenlm.Model(str(tmp_path / "lm")), textbook_model(training, 3, unseen=0)
    for sentence in training[-20:]:
        padded = ["<s>", *sentence, "</s>"]
        expected = sum(
            math.log10(truth(tuple(padded[max(at - 2, 0) : at]), padded[at]))
            for at in range(1, len(padded))
        )
        asked = re.sub(r"\bw2\b", "novel", " ".join(sentence))
        assert theirs.score(asked) == pytest.approx(expected, abs=1e-3)


def conllu_of(*sentences):
    row = "{0}\t{1}\t{1}\tX\t_\t_\t{2}\tdep\t_\t_\n"
    return "".join(
        "".join(row.format(at + 1, word, at) for at, word in enumerate(words.split())) + "\n"
        for words in sentences
    )


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("<s> a </s>\n\nb </s> <s> c\n", "text:3: </s>"),
        ("a\nb <S>\n", "text:2: <S>"),
        (conllu_of("<s> a", "b <s> c"), "text:5: <s>"),
    ],
)
def test_a_marker_inside_a_sentence_is_refused(tmp_path, text, place):
    (tmp_path / "text").write_text(text)
    with pytest.raises(InputError, match=place):
        estimate_from_files([tmp_path / "text"], 3, None, keep_case=False)


def test_command_writes_a_readable_model(clausewise, tmp_path):
    done = clausewise("language-model", "-", "--order", "2", stdin="The cat\nthe dog\n")
    (tmp_path / "lm").write_text(done.stdout)
    assert read_arpa(tmp_path / "lm").vocabulary == ["the", "cat", "dog"]


def test_blank_lines_change_no_model(clausewise):
    clean, stray = (
        clausewise("language-model", "-", "--order", "2", stdin=text).stdout
        for text in ("The cat\nthe dog\n", "\nThe cat\n \nthe dog\n\n")
    )
    assert "ngram 2=5\n" in clean
    assert stray == clean


def test_a_given_model_keeps_its_own_vocabulary(tmp_path):
    (tmp_path / "lm").write_text(ARPA)
    text, tags = Tokens.from_sentences([["c", "a", "a"]]), Column.constant("X", 3)
    english = train_target_models(text, tags, given=read_arpa(tmp_path / "lm"))
    words, classes = english.encode(["a", "c"]).T.tolist()
    assert words == [english.words.numbers["a"], UNKNOWN]
    assert classes[0] == english.classes.numbers["word a"]
