import numpy as np
import pytest

from clausewise.errors import InputError
from clausewise.phrases.packing import pack, rounded, stored_table
from clausewise.store import Bundle


@pytest.mark.parametrize("rows", [0, 1, 128, 1000])
def test_any_table_comes_back_whatever_its_pieces(rows):
    generator = np.random.default_rng(rows)
    columns = [
        generator.integers(-(2**31), 2**31, rows),
        generator.choice([-(2**31), 2**31 - 1], rows),
        generator.integers(-9, 9, rows) * 64 + 5,
        np.arange(rows),
        np.full(rows, -7),
    ]
    table = np.column_stack(columns).astype(np.int32)
    stored = Bundle(parts={"table": pack(np.array_split(table, 3), 5).to_bundle()})
    assert np.array_equal(stored_table(stored, "table", 5).unpacked(), table)
    assert np.array_equal(stored_table(stored, "table", 5).unpacked(100, 300), table[100:300])


def test_rounded_scores_take_only_the_bits_that_are_left():
    scores = np.random.default_rng(0).integers(-1000, 0, (12_800, 1))
    coarse = rounded(scores, 4)
    assert np.abs(coarse - scores).max() == 8
    assert pack([coarse], 1).words.nbytes == pytest.approx(len(scores) * 6 / 8, rel=0.01)


def test_widths_that_lead_outside_the_words_are_refused():
    part = pack([np.arange(200).reshape(-1, 1)], 1).to_bundle()
    part.arrays["widths"] = part.arrays["widths"] + 1
    with pytest.raises(InputError, match="words has the wrong shape"):
        stored_table(Bundle(parts={"table": part}), "table", 1)
