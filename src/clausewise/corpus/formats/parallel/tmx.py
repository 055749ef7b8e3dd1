"""Translation memories in TMX, versions 1.1 to 1.4b, read as a stream."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import IO, NoReturn
from xml.parsers import expat

from clausewise.corpus.formats.parallel.languages import Codes, LanguageChoice, Pair
from clausewise.errors import InputError
from clausewise.files import BLOCK_BYTES, MAX_LINE_BYTES, StrPath, composed

_XML = re.compile(
    rb"[\xef\xbb\xbf\xfe\xff]*\s*(?:<!--.*?-->\s*)*<(?:\?xml|!DOCTYPE tmx|tmx)\s", re.S
)
# These hold the original document's markup, and in `sub` its footnotes and the like.
_NATIVE_CODES = {"bpt", "ept", "it", "ph", "ut"}
# XML has no NUL, so one can stand for a placeholder, such as a line break or a picture.
_PLACEHOLDER_BETWEEN_WORDS = re.compile(r"(?<=[\w.,;:!?])\0+(?=\w)")
_SPACES = re.compile(r"[ \t\r\n]+")


def is_xml(start: bytes) -> bool:
    """Whether a file that starts like this is XML, in UTF-16 or in a superset of ASCII."""
    return bool(_XML.match(start.replace(b"\0", b"")))


def tmx_pairs(path: StrPath, stream: IO[bytes], choice: LanguageChoice) -> Iterator[list[Pair]]:
    """Batches of the translation units that have both languages, without their markup."""
    for units in _Memory(path).batches(stream):
        picks = choice.pick([codes for _, codes, _ in units])
        yield [
            (line, _sentence(segments[pick[0]]), _sentence(segments[pick[1]]))
            for (line, _, segments), pick in zip(units, picks, strict=True)
            if pick
        ]


def _sentence(segment: str) -> str:
    if "  " in segment or not segment.isprintable():
        segment = _PLACEHOLDER_BETWEEN_WORDS.sub(" ", segment).replace("\0", "")
        segment = _SPACES.sub(" ", segment)
    return composed(segment.strip(" "))


_Unit = tuple[int, Codes, list[str]]  # its line, and its languages with their segments


class _Memory:
    """The state of reading one file. Expat opens no other file, such as the DTD."""

    def __init__(self, path: StrPath) -> None:
        self._path, self._parser = path, expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start_root
        self._parser.EndElementHandler = self._end
        self._parser.EntityDeclHandler = self._parser.SkippedEntityHandler = self._refuse_entity
        self._units: list[_Unit] = []
        self._codes: list[str] = []
        self._segments: list[str] = []
        self._pieces: list[str] = []
        self._language = ""
        self._blank_lines = self._line = self._native_depth = 0

    def batches(self, stream: IO[bytes]) -> Iterator[list[_Unit]]:
        data = stream.read(BLOCK_BYTES).removeprefix(BOM_UTF8)
        start = data.lstrip()
        self._blank_lines = data.count(b"\n", 0, len(data) - len(start))
        data, pending = start, 0
        while True:
            try:
                self._parser.Parse(data, not data)
            except expat.ExpatError as error:
                cause = expat.ErrorString(error.code) if data else "the file ends too soon"
                self._refuse(f"not valid XML: {cause}")
            except (LookupError, ValueError) as error:
                self._refuse(f"{error}; save it as UTF-8 or UTF-16")
            pending = 0 if self._units else pending + len(data)
            if pending > MAX_LINE_BYTES:
                self._refuse(f"a unit is longer than the limit of {MAX_LINE_BYTES >> 20} MiB")
            yield self._units
            if not data:
                return
            self._units, data = [], stream.read(BLOCK_BYTES)

    def _start_root(self, name: str, attributes: dict[str, str]) -> None:
        if name != "tmx":
            self._refuse(f"is XML, but not TMX: it starts with <{name}>")
        self._parser.StartElementHandler = self._start

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "seg":
            self._pieces = []
            self._parser.CharacterDataHandler = self._pieces.append
        elif name == "tuv":
            self._language = attributes.get("xml:lang") or attributes.get("lang", "")
        elif name == "tu":
            self._line = self._parser.CurrentLineNumber + self._blank_lines
        elif name in _NATIVE_CODES:
            self._parser.CharacterDataHandler = None
            if name == "ph" and not self._native_depth:
                self._pieces.append("\0")
            self._native_depth += 1

    def _end(self, name: str) -> None:
        if name == "seg":
            self._parser.CharacterDataHandler = None
            segment = "".join(self._pieces)
            if self._language and segment.strip("\0 \t\r\n"):
                self._codes.append(self._language)
                self._segments.append(segment)
        elif name == "tu":
            self._units.append((self._line, tuple(self._codes), self._segments))
            self._codes, self._segments = [], []
        elif name in _NATIVE_CODES:
            self._native_depth -= 1
            if not self._native_depth:
                self._parser.CharacterDataHandler = self._pieces.append

    def _refuse_entity(self, name: str, *_: object) -> None:
        self._refuse(f"the entity `{name}` is not one of XML's five, and TMX allows no other")

    def _refuse(self, cause: str) -> NoReturn:
        raise InputError(self._path, self._parser.CurrentLineNumber + self._blank_lines, cause)
