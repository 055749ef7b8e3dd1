import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from clausewise.corpus.bitext import AlignedText
from clausewise.corpus.links import Links
from clausewise.corpus.tokens import Tokens
from clausewise.phrases.decoder.options import COUNT_FEATURES, OUTPUT_WORD, collect
from clausewise.phrases.inputs import Input
from clausewise.phrases.lm.kneser_ney import discounts
from clausewise.phrases.table import counting, extraction
from clausewise.phrases.table.extraction import ORIENTATIONS, extract
from clausewise.phrases.table.scoring import FEATURES, TableSettings, build_table
from clausewise.phrases.table.word_scores import domain_scores

ROUNDING = 0.07  # scores are stored in eighths


def aligned(*pairs):
    sources, targets, links = zip(*pairs, strict=True)
    return AlignedText(
        Tokens.from_sentences(map(str.split, sources)),
        Tokens.from_sentences(map(str.split, targets)),
        Links.from_pairs(links),
    )


def consistent_blocks(source, target, links):
    for left, right in combinations(range(len(source) + 1), 2):
        for top, bottom in combinations(range(len(target) + 1), 2):
            inside = [(left <= s < right, top <= t < bottom) for s, t in links]
            if (True, True) in inside and all(a == b for a, b in inside):
                yield left, right, top, bottom


def translations(table, phrase):
    """The features of each translation of a whole phrase."""
    names = [*COUNT_FEATURES, *FEATURES]
    options, given = collect(table, Input(phrase), {name: i for i, name in enumerate(names)})
    rows = zip(options.spans[: len(options.spans) - len(given)], options.features, strict=False)
    return {
        tuple(table.target_vocabulary[w] for w in options.tokens[first:last, OUTPUT_WORD]): dict(
            zip(names, features, strict=True)
        )
        for (start, end, first, last), features in rows
        if end - start == len(phrase)
    }


def test_extraction_and_orientation_match_brute_force(noisy_text):
    expected = []
    for row, (source, target, links) in enumerate(zip(*vars(noisy_text).values(), strict=True)):
        blocks = list(consistent_blocks(source, target, links))
        ends = {(right, bottom) for _, right, _, bottom in blocks} | {(0, 0)}
        swaps = {(left, bottom) for left, _, _, bottom in blocks}
        for left, right, top, bottom in blocks:
            if right - left <= 3 and bottom - top <= 3:
                kind = 0 if (left, top) in ends else 1 if (right, top) in swaps else 2
                starts = noisy_text.source.offsets[row] + left, noisy_text.target.offsets[row] + top
                expected.append((*starts, right - left, bottom - top, kind))
    found = [(*row[:4], min(row[4], 2)) for row in extract(noisy_text, 3).tolist()]
    assert sorted(found) == sorted(expected)


def test_orientations_of_a_worked_example():
    text = aligned(("ich habe ihn gesehen", "i have seen him", [(0, 0), (1, 1), (2, 3), (3, 2)]))
    found = {
        text.source.words[source]: (ORIENTATIONS[before], ORIENTATIONS[after])
        for source, *_, before, after in extract(text, 1).tolist()
    }
    assert found == {
        "ich": ("monotone", "monotone"),
        "habe": ("monotone", "monotone"),  # the block "ihn gesehen" follows it as a whole
        "gesehen": ("jump_right", "swap"),
        "ihn": ("swap", "jump_right"),
    }


def test_phrase_probabilities_match_counting(noisy_text):
    pairs = Counter(
        (tuple(source[left:right]), tuple(target[top:bottom]))
        for source, target, links in zip(*vars(noisy_text).values(), strict=True)
        for left, right, top, bottom in consistent_blocks(source, target, links)
        if right - left <= 3 and bottom - top <= 3
    )
    taken = discounts(np.array([count for (source, _), count in pairs.items() if len(source) == 2]))
    table = build_table(noisy_text, TableSettings(max_length=3, max_translations=1000))
    for phrase in [("a", "b"), ("c", "c"), ("h", "a")]:
        expected = {target: count for (source, target), count in pairs.items() if source == phrase}
        found = translations(table, phrase)
        assert found.keys() == expected.keys() == set(map(tuple, table.translations(phrase)))
        for target, count in expected.items():
            kept = count - taken[min(count, 3)]
            of_target = sum(n for (_, other), n in pairs.items() if other == target)
            scores = [found[target][name] for name in ("phrase_direct", "phrase_inverse")]
            shares = [kept / sum(expected.values()), kept / of_target]
            assert scores == pytest.approx(np.log(shares), abs=ROUNDING)


def test_the_size_of_the_pieces_changes_nothing(noisy_text, monkeypatch):
    def arrays():
        table = build_table(noisy_text, TableSettings(), noisy_text.target.select(range(9)))
        nodes, *packed = table.arrays
        return [nodes, *(part.unpacked() for part in packed)]

    whole = arrays()
    monkeypatch.setattr(extraction, "_PIECE_PAIRS", 7)
    monkeypatch.setattr(counting, "_SLICE", 50)
    assert all(map(np.array_equal, whole, arrays()))


def test_lexical_weights_of_a_worked_example():
    text = aligned(
        ("das haus", "the house", [(0, 0), (1, 1)]),
        ("das haus", "that home", [(0, 0), (1, 1)]),
        ("das buch", "the book", [(0, 0), (1, 1)]),
        ("die frau", "the woman", [(0, 0), (1, 1)]),
    )
    features = translations(build_table(text, TableSettings()), ["das", "haus"])["the", "house"]
    assert features["lexical_direct"] == pytest.approx(math.log(2 / 3 * 1 / 2), abs=ROUNDING)
    assert features["lexical_inverse"] == pytest.approx(math.log(2 / 3 * 1), abs=ROUNDING)


def test_a_rare_pair_may_not_change_a_number():
    link = [(0, 0)]
    text = aligned(("15", "16", link), ("1,5", "1.5", link), *[("12.00", "noon", link)] * 3)
    table = build_table(text, TableSettings())
    assert [table.translates(word) for word in ("15", "1,5", "12.00")] == [False, True, True]


def test_a_corpus_without_links_gives_an_empty_table():
    table = build_table(aligned(("a b", "c", [])), TableSettings())
    assert not table.translates("a")
    assert not any(map(table.translations, (["a"], ["b", "a"], ["x"], [])))


def test_domain_scores_favour_the_words_of_the_sample():
    text = Tokens.from_sentences([["vote", "report"], ["goal", "match"]] * 20)
    scores = domain_scores(text, Tokens.from_sentences([["report", "vote"]] * 20))
    assert scores[0] > 0 > scores[1]
