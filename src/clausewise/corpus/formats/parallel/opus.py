"""Zips as OPUS serves them: a text for each language, as `Books.en-fi.en`, or TMX files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from itertools import chain, count, islice
from typing import IO
from zipfile import BadZipFile, ZipFile

from clausewise.corpus.checks.bitext import check_parallel
from clausewise.corpus.formats.parallel.languages import LanguageChoice, Pair
from clausewise.corpus.formats.parallel.tmx import tmx_pairs
from clausewise.errors import InputError
from clausewise.files import Block, StrPath, blocks_of

# Beside the sides, OPUS has README, LICENSE, and `.ids`, `.xml` or `.scores` for the pairs.
_SIDE = re.compile(r"(.+)\.(?!(?:ids|xml|tmx|txt|md|pdf)$)([a-z]{2,3}(?:[_-]\w+)?)")
_BATCH = 20_000


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\3\4", b"PK\5\6"))


def zip_pairs(path: StrPath, stream: IO[bytes], choice: LanguageChoice) -> Iterator[list[Pair]]:
    """Batches of the pairs in a zip, which is not unpacked."""
    try:
        with ZipFile(stream if stream.seekable() else BytesIO(stream.read())) as archive:
            yield from _pairs(path, archive, choice)
    except BadZipFile as error:
        raise InputError(path, None, f"the zip is truncated or damaged ({error})") from None
    except RuntimeError as error:  # a password, or a rare kind of compression
        raise InputError(path, None, f"cannot be unpacked here ({error})") from None


def _pairs(path: StrPath, archive: ZipFile, choice: LanguageChoice) -> Iterator[list[Pair]]:
    # macOS adds a hidden twin of each file.
    names = [name for name in sorted(archive.namelist()) if not re.search(r"(^|/)\._|/$", name)]
    if corpora := _parallel_files(names):
        picks = choice.pick([tuple(sides) for sides in corpora])
        choice.check(path)
        chosen = [
            [list(sides.values())[place] for place in pick]
            for sides, pick in zip(corpora, picks, strict=True)
            if pick
        ]
        if len(chosen) > 1:
            listed = ", ".join(source for source, _ in chosen)
            raise InputError(
                path, None, f"holds several bitexts ({listed}); unpack it, and name two"
            )
        choice.seen.clear()  # its other corpora are no skipped sentences
        yield from _side_by_side(path, archive, *chosen[0])
    elif memories := [name for name in names if name.lower().endswith(".tmx")]:
        for name in memories:
            with archive.open(name) as member:
                yield from tmx_pairs(f"{path}/{name}", member, choice)
        choice.check(path)
    else:
        listed = ", ".join(names[:5]) + ", ..." * (len(names) > 5) or "nothing"
        cause = "has no TMX file, nor two texts such as Books.en-fi.en and Books.en-fi.fi"
        raise InputError(path, None, f"{cause}; it holds {listed}. From OPUS, take Moses or TMX")


def _parallel_files(names: list[str]) -> list[dict[str, str]]:
    """For each corpus, its file in each language."""
    corpora: dict[str, dict[str, str]] = defaultdict(dict)
    for side in filter(None, map(_SIDE.fullmatch, names)):
        corpora[side[1]][side[2]] = side[0]
    return [sides for sides in corpora.values() if len(sides) > 1]


def _side_by_side(path: StrPath, archive: ZipFile, *members: str) -> Iterator[list[Pair]]:
    names = [f"{path}/{member}" for member in members]
    with archive.open(members[0]) as first, archive.open(members[1]) as second:
        sides = [
            chain.from_iterable(map(Block.lines, blocks_of(name, stream)))
            for name, stream in zip(names, (first, second), strict=True)
        ]
        for done in count(0, _BATCH):
            sources, targets = batch = [list(islice(side, _BATCH)) for side in sides]
            if len(sources) != len(targets):
                sizes = [
                    range(done + len(lines) + sum(1 for _ in rest))
                    for lines, rest in zip(batch, sides, strict=True)
                ]
                check_parallel(names[0], sizes[0], names[1], sizes[1])
            if not sources:
                return
            yield list(zip(count(done + 1), sources, targets))
