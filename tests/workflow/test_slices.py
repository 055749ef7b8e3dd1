import itertools
import json
import tracemalloc

import pytest

from clausewise.corpus.formats.io import read_treebank, stream_side
from clausewise.corpus.formats.slices import take_slice
from clausewise.corpus.links import read_links
from clausewise.errors import InputError
from clausewise.files import read_lines, write_lines
from clausewise.settings.run import BitextFiles, BitextReading
from clausewise.workflow.steps.corpora import import_bitext


def test_a_streamed_slice_is_pythons_slice():
    lines, ends = [str(number) for number in range(11)], [None, *range(-13, 14)]
    for size, start, stop in itertools.product((1, 3, 20), ends, ends):
        batches = (lines[first : first + size] for first in range(0, 11, size))
        found = take_slice(batches, slice(start, stop))
        assert found.sentences == lines[start:stop] and found.lines.tolist() == [*range(1, 12)]


@pytest.mark.parametrize("wanted", [slice(10), slice(-10, None), slice(-30, -20), slice(700, 710)])
def test_a_slice_holds_little_of_its_file(tmp_path, monkeypatch, wanted):
    monkeypatch.setattr("clausewise.files.BLOCK_BYTES", 10_000)
    write_lines(tmp_path / "text", (f"line {number}" + " word" * 20 for number in range(50_000)))
    tracemalloc.start()
    assert len(take_slice(stream_side(tmp_path / "text"), wanted).sentences) == 10
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "text").stat().st_size / 5


def imported(folder, files, suffix, links=None, reference=None, **settings):
    english, other = folder / f"en.{suffix}", folder / f"de.{suffix}"
    sides = files if len(files) == 2 else [None, None]
    given = BitextFiles(*sides, None if sides[0] else files[0], links, reference)
    outputs = links and folder / "links", reference and folder / "reference"
    summary = folder / "summary.json"
    import_bitext(given, english, other, summary, "name", BitextReading(**settings), *outputs)
    return english, other


def test_trees_links_and_reference_are_sliced_alike(demo_data, tmp_path, monkeypatch):
    monkeypatch.setattr("clausewise.files.BLOCK_BYTES", 50_000)
    given = demo_data / "bitext/en-de"
    files = [given / "train.en.conllu", given / "train.de.conllu"]
    options = {"links": given / "train.links", "reference": given / "train.en.txt"}
    sides = imported(tmp_path, files, "parquet", start=-300, stop=-20, **options)
    for file, side in zip(files, sides, strict=True):
        assert list(read_treebank(side)) == list(read_treebank(file))[-300:-20]
    assert list(read_links(tmp_path / "links")) == list(read_links(options["links"]))[-300:-20]
    assert read_lines(tmp_path / "reference") == read_lines(options["reference"])[-300:-20]
    assert json.loads((tmp_path / "summary.json").read_text())["read"] == 280
    assert not list(tmp_path.glob(".*"))


def test_a_fault_in_a_slice_names_the_files_own_line(tmp_path):
    write_lines(tmp_path / "both", ["a\tb"] * 8 + ["no tab", "a\tb"])
    with pytest.raises(InputError, match=r"/both:9: expected one tab"):
        imported(tmp_path, [tmp_path / "both"], "txt", start=-4)


def test_sides_must_match_beyond_the_slice(tmp_path):
    write_lines(tmp_path / "a", "abcde")
    write_lines(tmp_path / "b", "uvwxyz")
    with pytest.raises(InputError, match=r"/b:6: has 6 sentences, but .*/a has 5"):
        imported(tmp_path, [tmp_path / "a", tmp_path / "b"], "txt", start=-2)


def test_swapped_columns_are_refused(demo_data, tmp_path):
    sides = (read_lines(demo_data / f"bitext/en-de/dev.{side}.txt") for side in ("de", "en"))
    write_lines(tmp_path / "both", map("\t".join, zip(*sides, strict=True)))
    with pytest.raises(InputError, match=r"both, first column.*should be the English side"):
        imported(tmp_path, [tmp_path / "both"], "txt")
    english, _ = imported(tmp_path, [tmp_path / "both"], "txt", english_first=False)
    assert read_lines(english) == read_lines(demo_data / "bitext/en-de/dev.en.txt")
