"""Reading UTF-8 lines, and writing files that are either whole or absent.

Only a line feed ends a line. The path `-` is standard input or output.
"""

import codecs
import json
import lzma
import os
import sys
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple
from uuid import uuid4

from isal import isal_zlib
from xopen import xopen

from clausewise.errors import InputError

StrPath = str | os.PathLike[str]

BLOCK_BYTES = 1 << 22


class Block(NamedTuple):
    """Whole lines of a file, each ending in a line feed, in composed Unicode (NFC)."""

    text: str
    first_line: int


def read_blocks(path: StrPath) -> Iterator[Block]:
    """A plain or compressed file, a few megabytes at a time."""
    line = 1
    try:
        with xopen(os.fspath(path), "rb", threads=0) as stream:
            while data := stream.read(BLOCK_BYTES) + stream.readline():
                yield Block(_decode(data, path, line), line)
                line += data.count(b"\n")
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(path, None, str(error.strerror).lower()) from None
    except (EOFError, OSError, lzma.LZMAError, zlib.error, isal_zlib.error) as error:
        cause = f"the archive is truncated or damaged, at or after this line ({error})"
        raise InputError(path, line, cause) from None


def _decode(data: bytes, path: StrPath, first_line: int) -> str:
    try:
        text = codecs.decode(data, "utf-8")
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        cause = f"the text is not UTF-8 (byte 0x{data[error.start]:02x}); save it as UTF-8"
        raise InputError(path, line, cause) from None
    if (nul := text.find("\0")) >= 0:
        cause = "a NUL byte: this is not UTF-8 text; save it as UTF-8"
        raise InputError(path, first_line + text.count("\n", 0, nul), cause)
    if first_line == 1 and "\n" not in text and text.count("\r") > 1:
        raise InputError(path, 1, "lines end in a bare CR; save the file with LF or CRLF")
    # Files joined with `cat` carry their byte order marks along.
    text = text.removeprefix("\ufeff").replace("\n\ufeff", "\n")
    if text and not text.endswith("\n"):
        text += "\n"
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n"))


def read_lines(path: StrPath) -> list[str]:
    return [line for block in read_blocks(path) for line in block.text.split("\n")[:-1]]


def sibling_name(path: Path, purpose: str) -> Path:
    """A fresh hidden name beside `path`, with the same suffix."""
    return path.with_name(f".{purpose}-{uuid4().hex[:8]}-{path.name}")


def flush_to_disk(path: Path) -> None:
    with open(path, "rb") as stream:
        os.fsync(stream.fileno())


@contextmanager
def atomic_path(path: StrPath) -> Iterator[Path]:
    """A temporary file that becomes `path` if the block ends without an error."""
    if Path(path).is_dir():
        raise InputError(path, None, "is a folder, but the output is a file")
    if Path(path).exists() and not Path(path).is_file():
        # A device or a pipe must be written to, never replaced.
        yield Path(path)
        return
    final = Path(path).resolve()
    final.parent.mkdir(parents=True, exist_ok=True)
    partial = sibling_name(final, "partial")
    try:
        yield partial
        flush_to_disk(partial)
        partial.replace(final)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def open_output(path: StrPath) -> Iterator[IO[bytes]]:
    """An atomic output, compressed as its suffix says."""
    if str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with atomic_path(path) as partial, xopen(partial, "wb", threads=0) as stream:
        yield stream


def write_lines(path: StrPath, lines: Iterable[str]) -> None:
    with open_output(path) as stream:
        stream.writelines(f"{line}\n".encode() for line in lines)


def read_json(path: StrPath) -> Any:
    try:
        return json.loads("".join(block.text for block in read_blocks(path)))
    except json.JSONDecodeError as error:
        raise InputError(path, error.lineno, f"not valid JSON: {error.msg}") from None


def write_json(path: StrPath, value: Any) -> None:
    write_lines(path, [json.dumps(value, ensure_ascii=False, indent=1)])
