import gzip
import os
import tracemalloc

import pytest

from clausewise import files
from clausewise.errors import InputError
from clausewise.files import MAX_LINE_BYTES, read_lines, write_lines


def test_a_huge_compressed_line_is_refused_before_it_fills_memory(tmp_path):
    megabyte = gzip.compress(b"a" * 2**20)
    (tmp_path / "huge.gz").write_bytes(gzip.compress(b"one\ntwo\n") + megabyte * 2000)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"huge\.gz:3: .*limit of 64 MiB"):
            read_lines(tmp_path / "huge.gz")
        assert tracemalloc.get_traced_memory()[1] < 4 * MAX_LINE_BYTES
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("lines_before", range(9))
def test_the_limit_is_the_same_wherever_a_block_ends(tmp_path, monkeypatch, lines_before):
    monkeypatch.setattr(files, "BLOCK_BYTES", 8)
    monkeypatch.setattr(files, "MAX_LINE_BYTES", 20)
    fitting = [*["x"] * lines_before, "y" * 19, "z"]
    write_lines(tmp_path / "text", fitting)
    assert read_lines(tmp_path / "text") == fitting
    write_lines(tmp_path / "text", [*["x"] * lines_before, "y" * 20, "z"])
    with pytest.raises(InputError, match=f"text:{lines_before + 1}: .*limit"):
        read_lines(tmp_path / "text")


def test_only_a_handle_that_may_write_is_flushed(tmp_path, monkeypatch):
    # As on Windows: writing, even nothing, to a read-only handle is an error.
    written = []
    monkeypatch.setattr(os, "fsync", lambda handle: written.append(os.write(handle, b"")))
    write_lines(tmp_path / "text", ["kept"])
    assert written == [0]
    assert read_lines(tmp_path / "text") == ["kept"]
