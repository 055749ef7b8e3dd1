"""Slices of large files, read in the memory that the slice itself needs."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, cast

import numpy as np

from clausewise.corpus.checks.bitext import check_parallel
from clausewise.corpus.formats.conll.reader import read_conll
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.formats.io import read_treebank, sniff, write_treebank
from clausewise.corpus.formats.parquet import is_parquet
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import Block, StrPath, read_blocks, write_lines

Side = Treebank | list[str]
"""Trees or raw lines."""


class Slice(NamedTuple):
    sentences: Side
    whole: range  # the numbers of all the file's sentences


def stream_side(path: StrPath) -> Iterator[Side]:
    """Trees or lines, a few megabytes at a time."""
    if is_parquet(path):
        return iter([read_treebank(path)])
    has_rows, blocks = sniff(path)
    if has_rows:
        return (batch.trees for batch in read_conll(blocks, Faults(path), roles=False))
    return map(Block.lines, blocks)


def stream_lines(path: StrPath) -> Iterator[Side]:
    return map(Block.lines, read_blocks(path))


def take_slice(batches: Iterable[Side], wanted: slice) -> Slice:
    """One pass, which holds only the batches that may yet turn out to be wanted."""
    held: deque[tuple[int, Side]] = deque()
    count, start, stop = 0, wanted.start or 0, wanted.stop
    for batch in batches:
        if stop is None or stop < 0 or count < stop:
            held.append((count, batch))
        count += len(batch)
        while held and held[0][0] + len(held[0][1]) <= (start if start >= 0 else count + start):
            held.popleft()
    start, stop, _ = wanted.indices(count)
    parts = [
        select_side(batch, np.arange(max(start - first, 0), min(stop - first, len(batch))))
        for first, batch in held
    ]
    if parts and isinstance(parts[0], Treebank):
        return Slice(Treebank.concatenate(cast(list[Treebank], parts)), range(count))
    return Slice(list(chain.from_iterable(cast(list[list[str]], parts))), range(count))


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
        wholes: list[range] = []
        for path in (*sides, *others):
            part = take_slice((stream_side if path in sides else stream_lines)(path), wanted)
            suffix = "parquet" if isinstance(part.sentences, Treebank) else "txt"
            copies[path] = Path(temporary, f"{len(wholes)}.{suffix}")
            wholes.append(part.whole)
            check_parallel(next(iter(copies)), wholes[0], path, part.whole)
            write_side(copies[path], part.sentences)
            del part
        try:
            yield copies
        except InputError as error:
            name, cause = str(error.path), error.cause
            for path, copy in copies.items():
                name, cause = (text.replace(str(copy), str(path)) for text in (name, cause))
            if skipped := wholes[0][wanted].start:
                cause += f" (the slice's sentence 1 is the file's {skipped + 1:,})"
            raise InputError(name, error.line and error.line + skipped, cause) from None


def write_side(path: Path, side: Side) -> None:
    if isinstance(side, Treebank):
        write_treebank(path, side)
    else:
        write_lines(path, side)


def side_text(side: Side) -> list[str]:
    return [sentence.text() for sentence in side] if isinstance(side, Treebank) else side


def select_side(side: Side, sentences: np.ndarray) -> Side:
    if isinstance(side, Treebank):
        return side.select(sentences)
    return [side[index] for index in sentences.tolist()]
