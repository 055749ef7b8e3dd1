"""Alignment by a `fast_align` program that the user names."""

import os
import subprocess
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from clausewise.alignment.aligner import check_pairs
from clausewise.alignment.symmetrise import Choices
from clausewise.corpus.checks.links import check_range
from clausewise.corpus.column import Column
from clausewise.corpus.links import Links, read_links
from clausewise.corpus.tokens import Tokens
from clausewise.errors import ClausewiseError, InputError
from clausewise.files import StrPath, write_lines
from clausewise.runtime.threads import thread_map


def run_fast_align(program: StrPath, source: Tokens, target: Tokens, threads: int = 1) -> Choices:
    """The program's choices. Each direction has one thread, because its threaded runs differ."""
    check_pairs(source, target)
    # One empty side would make the program's tension NaN for the whole corpus.
    pairs = np.flatnonzero((source.lengths > 0) & (target.lengths > 0))
    sides = _numbered(source.select(pairs)), _numbered(target.select(pairs))
    with TemporaryDirectory() as folder:
        text = Path(folder, "pairs.txt")
        write_lines(text, (" ".join([*s, "|||", *t]) for s, t in zip(*sides, strict=True)))
        reverse, forward = thread_map(
            lambda flags: _run(program, text, flags, sides), [["-r"], []], threads
        )
    # Pairs that were left out get no links.
    placed = np.searchsorted(pairs, np.arange(len(source) + 1))
    forward, reverse = (replace(each, offsets=each.offsets[placed]) for each in (forward, reverse))
    return choices_from_links(source, target, forward, reverse)


def choices_from_links(source: Tokens, target: Tokens, forward: Links, reverse: Links) -> Choices:
    """The choices that two directions' links show. In `forward`, the target words choose."""
    of_source, of_target = (np.full(len(side.words), -1, np.int32) for side in (source, target))
    of_source[reverse.source_indices(source.offsets)] = reverse.target
    of_target[forward.flipped().source_indices(target.offsets)] = forward.source
    return Choices(np.array(source.offsets), np.array(target.offsets), of_source, of_target)


def _numbered(text: Tokens) -> Tokens:
    """Words as numbers: the program cuts a word at a space, and a line at `|||`."""
    words = text.words.lowered()
    return Tokens(text.offsets, Column(words.ids, [str(n) for n in range(len(words.vocabulary))]))


def _run(program: StrPath, text: Path, flags: list[str], sides: tuple[Tokens, Tokens]) -> Links:
    output = text.with_name(f"links{''.join(flags)}.txt")
    with output.open("wb") as stream:
        try:
            run = subprocess.run(
                [program, "-i", text, "-d", "-o", "-v", *flags],
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=subprocess.PIPE,
                env=os.environ | {"OMP_NUM_THREADS": "1"},
            )
        except OSError as error:
            raise InputError(program, None, f"cannot be run: {error.strerror}") from None
    if run.returncode:
        said = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ClausewiseError(f"{program} failed with status {run.returncode}: {said}")
    try:
        links = read_links(output)
        check_range(output, links, *sides)
    except InputError as error:
        raise ClausewiseError(f"{program} did not write fast_align's output: {error}") from None
    return links
