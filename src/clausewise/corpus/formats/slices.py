"""Slices of large files, read in the memory that the slice itself needs."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from uuid import uuid4

import numpy as np

from clausewise.corpus.checks.bitext import check_parallel
from clausewise.corpus.formats.io import stream_side, write_side
from clausewise.corpus.sides import Side, first_lines, join_sides, line_at, select_side
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import Block, read_blocks


class FileSlice(NamedTuple):
    """Some sentences of a file, and where all of its sentences are."""

    sentences: Side
    lines: np.ndarray  # on which each of the file's sentences starts


def take_slice(batches: Iterable[Side], wanted: slice) -> FileSlice:
    """The wanted sentences, in one pass that holds only the batches that they may be in."""
    held: deque[tuple[int, Side]] = deque()
    lines = [np.zeros(0, np.int32)]
    count, start, stop = 0, wanted.start or 0, wanted.stop
    for batch in batches:
        if stop is None or stop < 0 or count < stop:
            held.append((count, batch))
        lines.append(first_lines(batch, count))
        count += len(batch)
        while held and held[0][0] + len(held[0][1]) <= (start if start >= 0 else count + start):
            held.popleft()
    start, stop, _ = wanted.indices(count)
    parts = [
        select_side(batch, np.arange(max(start - first, 0), min(stop - first, len(batch))))
        for first, batch in held
    ]
    return FileSlice(join_sides(parts), np.concatenate(lines))


@contextmanager
def sliced_files(
    sides: Sequence[Path], others: Sequence[Path], wanted: slice, folder: Path
) -> Iterator[dict[Path, Path]]:
    """For each of some parallel files, a file with only its slice, for a while in `folder`.

    `sides` may hold trees, and `others` hold lines. An error names the original and its line.
    """
    if wanted == slice(None):
        yield {path: path for path in (*sides, *others)}
        return
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".partial-") as temporary:
        copies: dict[Path, Path] = {}
        lines: dict[Path, np.ndarray] = {}
        for path in (*sides, *others):
            batches = stream_side(path) if path in sides else map(Block.lines, read_blocks(path))
            part = take_slice(batches, wanted)
            suffix = "parquet" if isinstance(part.sentences, Treebank) else "txt"
            copies[path], lines[path] = Path(temporary, f"{uuid4().hex}.{suffix}"), part.lines
            first = next(iter(copies))
            check_parallel(first, lines[first], path, part.lines, part.lines)
            write_side(copies[path], part.sentences)
            del part
        try:
            yield copies
        except InputError as error:
            name, cause = str(error.path), error.cause
            for path, copy in copies.items():
                name, cause = (text.replace(str(copy), str(path)) for text in (name, cause))
            if skipped := wanted.indices(len(lines[first]))[0]:
                cause += f" (the slice's sentence 1 is the file's {skipped + 1:,})"
            line = error.line and line_at(
                lines.get(Path(name), lines[first]), skipped + error.line - 1
            )
            raise InputError(name, line, cause) from None
