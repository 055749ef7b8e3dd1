"""Reading UTF-8 lines, and writing files that are either whole or absent.

Only a line feed ends a line. The path `-` is standard input or output.
"""

import hashlib
import json
import lzma
import os
import sys
import unicodedata
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import IO, Any, NamedTuple, cast
from uuid import uuid4

from isal import igzip_lib
from xopen import xopen

from clausewise.errors import InputError

StrPath = str | os.PathLike[str]

BLOCK_BYTES = 1 << 22
# A small archive can hold a line of any size. The longest sentence allowed is far under a megabyte.
MAX_LINE_BYTES = 1 << 26
_ARCHIVE_ERRORS: Any = (EOFError, OSError, lzma.LZMAError, zlib.error, igzip_lib.IsalError)
_DAMAGED = "the archive is truncated or damaged, at or after this line ({})"


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


class Block(NamedTuple):
    """Whole lines of a file, each ending in a line feed."""

    path: StrPath
    first_line: int
    data: bytes

    @classmethod
    def of_lines(cls, path: StrPath, lines: Iterable[str]) -> "Block":
        return cls(path, 1, "".join(f"{line}\n" for line in lines).encode())

    def lines(self) -> list[str]:
        return composed(self.decode(self.data)).split("\n")[:-1]

    def decode(self, pieces: bytes) -> str:
        """The text of bytes that were copied from this block."""
        try:
            return pieces.decode()
        except UnicodeDecodeError as error:
            if pieces is not self.data:
                return self.decode(self.data)
            cause = f"the text is not UTF-8 (byte 0x{pieces[error.start]:02x}); save it as UTF-8"
            raise self.fault(error.start, cause) from None

    def fault(self, position: int, cause: str) -> InputError:
        return InputError(self.path, self.first_line + self.data.count(b"\n", 0, position), cause)


@contextmanager
def open_input(path: StrPath) -> Iterator[BufferedReader]:
    """The bytes of a plain or compressed file."""
    try:
        with xopen(os.fspath(path), "rb", threads=0) as stream:
            yield cast(BufferedReader, stream)
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(path, None, str(error.strerror).lower()) from None
    except _ARCHIVE_ERRORS as error:
        raise InputError(path, 1, _DAMAGED.format(error)) from None


def read_blocks(path: StrPath) -> Iterator[Block]:
    """A plain or compressed file, a few megabytes at a time."""
    with open_input(path) as stream:
        yield from blocks_of(path, stream)


def blocks_of(path: StrPath, stream: IO[bytes]) -> Iterator[Block]:
    """The blocks of an open file, which errors call `path`."""
    line = 1
    try:
        while data := stream.read(BLOCK_BYTES):
            last_line = data.rfind(b"\n") + 1
            data += stream.readline(last_line + MAX_LINE_BYTES + 1 - len(data))
            block = _cleaned(Block(path, line, data))
            if len(data) - last_line > MAX_LINE_BYTES:
                cause = f"the line is longer than the limit of {MAX_LINE_BYTES >> 20} MiB"
                raise InputError(path, line + data.count(b"\n", 0, last_line), cause)
            yield block
            line += data.count(b"\n")
    except _ARCHIVE_ERRORS as error:
        raise InputError(path, line, _DAMAGED.format(error)) from None


def _cleaned(block: Block) -> Block:
    data = block.data
    if (nul := data.find(b"\0")) >= 0:
        raise block.fault(nul, "a NUL byte: the text is not UTF-8; save it as UTF-8")
    if b"\r" in data:
        if block.first_line == 1 and b"\n" not in data and data.count(b"\r") > 1:
            raise block.fault(0, "lines end in a bare CR; save the file with LF or CRLF")
        data = data.replace(b"\r\n", b"\n")
    if BOM_UTF8[0] in data:
        # Files joined with `cat` carry their byte order marks along.
        data = data.removeprefix(BOM_UTF8).replace(b"\n" + BOM_UTF8, b"\n")
    if data and not data.endswith(b"\n"):
        data = data.removesuffix(b"\r") + b"\n"
    return block._replace(data=data)


def read_lines(path: StrPath) -> list[str]:
    return [line for block in read_blocks(path) for line in block.lines()]


def sha256_of(path: StrPath) -> str:
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def sibling_name(path: Path, purpose: str) -> Path:
    """A fresh hidden name beside `path`, with the same suffix."""
    return path.with_name(f".{purpose}-{uuid4().hex[:8]}-{path.name}")


def flush_to_disk(path: Path) -> None:
    # Windows flushes only a handle that may write.
    with open(path, "r+b") as stream:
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
        return json.loads("\n".join(read_lines(path)))
    except json.JSONDecodeError as error:
        raise InputError(path, error.lineno, f"not valid JSON: {error.msg}") from None


def write_json(path: StrPath, value: Any) -> None:
    write_lines(path, [json.dumps(value, ensure_ascii=False, indent=1)])
