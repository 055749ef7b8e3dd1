from dataclasses import replace

import pytest

import clausewise as cw
from clausewise.corpus.formats.io import read_tokens
from clausewise.errors import InputError
from clausewise.files import write_lines


@pytest.mark.parametrize("model", ["hmm", "diagonal"])
def test_either_language_may_come_first(planted, tmp_path, model):
    cw.align(*map(list, planted(500)[:2]), model=model, save=tmp_path / "m")
    source, target = map(list, planted(60, seed=1)[:2])
    for pairs in (slice(None), slice(1)):
        right = cw.align(source[pairs], target[pairs], aligner=tmp_path / "m")
        swapped = cw.align(target[pairs], source[pairs], aligner=tmp_path / "m")
        assert list(swapped) == [sorted(pair) for pair in right.flipped()] and any(swapped)


def test_a_third_language_is_refused_but_never_a_single_sentence(demo_data, tmp_path):
    english, german = (demo_data / f"bitext/en-de/dev.{side}.conllu" for side in ("en", "de"))
    cw.align(english, german, model="diagonal", save=tmp_path / "m")
    words = read_tokens(german)
    backwards = replace(words, words=words.words.map(lambda word: word[::-1] + "o"))
    write_lines(tmp_path / "third", map(" ".join, backwards))
    with pytest.raises(InputError, match="third: is not in the language"):
        cw.align(english, tmp_path / "third", aligner=tmp_path / "m")
    assert len(cw.align([read_tokens(english)[0]], [backwards[0]], aligner=tmp_path / "m")) == 1


def test_saving_destroys_no_input(tmp_path):
    write_lines(tmp_path / "both", ["das Haus ||| the house"])
    with pytest.raises(InputError, match="also an input"):
        cw.align(tmp_path / "both", save=tmp_path / "both")
