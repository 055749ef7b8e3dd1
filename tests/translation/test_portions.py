"""What is held back from a bitext is new to the training text, and little is lost."""

import numpy as np
import pytest

from clausewise.corpus.bitext import ParallelText
from clausewise.corpus.links import Links
from clausewise.translation.portions import monolingual_words, portions_of


def bitext(numbers, targets=None):
    source = [f"Satz Nummer {number}." for number in numbers]
    target = [f"Sentence number {number}." for number in (numbers if targets is None else targets)]
    return ParallelText(source, target, Links.none(len(source)))


def numbers(side):
    return [int(sentence.forms[2].rstrip(".")) for sentence in side]


@pytest.mark.parametrize("seed", range(3))
def test_no_side_of_a_held_back_pair_is_anywhere_else(seed):
    random = np.random.default_rng(seed)
    text = bitext(*random.integers(6000, size=(2, 4000)).tolist())
    portions = portions_of(text, None, False, seed)
    assert len(portions.tuning) > len(portions.scoring) > 50
    for side in ("source", "target"):
        train, tuning, scoring = (numbers(getattr(part, side)) for part in portions[:3])
        assert len({*tuning, *scoring}) == len(tuning) + len(scoring)
        assert not {*train} & {*tuning, *scoring}
    assert numbers(portions.whole.source) == numbers(portions_of(text, text, True, 0).train.source)


def test_a_doubled_bitext_still_has_pairs_to_spare():
    portions = portions_of(bitext([*range(1000)] * 2), None, False, 1)
    assert [len(part) for part in portions] == [1700, 100, 50, 2000]


def test_the_training_words_keep_no_trace_of_the_rest():
    portions = portions_of(bitext(range(1000)), None, False, 1)
    held = {str(number) for number in numbers(portions.scoring.target)}
    assert not held & {word.rstrip(".") for word in portions.train.target.form.vocabulary}


@pytest.mark.parametrize(("pairs", "sizes"), [(100, [100, 0, 0, 0]), (200, [170, 0, 30, 200])])
def test_a_tiny_bitext_is_not_tuned_on(pairs, sizes):
    assert [len(part) for part in portions_of(bitext(range(pairs)), None, False, 1)] == sizes


def test_a_large_bitext_is_not_trained_twice():
    sizes = [len(part) for part in portions_of(bitext(range(80_000)), None, False, 1)]
    assert sizes == [78_500, 1000, 500, 0]


@pytest.mark.parametrize(("has_test", "sizes"), [(False, [160, 40]), (True, [200, 0])])
def test_part_of_a_dev_set_is_for_scoring_unless_there_is_a_test_set(has_test, sizes):
    portions = portions_of(bitext(range(10)), bitext(range(100, 300)), has_test, 1)
    assert [len(part) for part in portions] == [10, *sizes, 0]


def test_monolingual_text_loses_the_held_back_sentences():
    text = bitext(range(1000))
    portions = portions_of(text, None, False, 1)
    unseen = portions.tuning.target, portions.scoring.target
    (words,) = monolingual_words([text.target], portions.train.target, unseen)
    assert numbers(words) == numbers(portions.train.target)
