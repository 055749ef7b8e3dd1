"""Both sides of a bitext from one file, whose content tells its format."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import cast

from clausewise.corpus.checks.bitext import check_bitext
from clausewise.corpus.formats.parallel.columns import split_columns
from clausewise.corpus.formats.parallel.languages import LanguageChoice, Pair
from clausewise.corpus.formats.parallel.opus import is_zip, zip_pairs
from clausewise.corpus.formats.parallel.tmx import is_xml, tmx_pairs
from clausewise.corpus.formats.slices import take_slice
from clausewise.corpus.formats.spreadsheets import unquoted_sentences
from clausewise.errors import InputError
from clausewise.files import StrPath, blocks_of, open_input


@dataclass(frozen=True, eq=False)
class BothSides:
    """The raw sentence pairs of one file, or of a slice of it."""

    path: StrPath = field(compare=False)  # A cache must not hash a pipe by opening it again.
    source: list[str]
    target: list[str]
    lines: Sequence[int]  # on which each pair starts
    total: int  # pairs in the whole file
    before: int  # pairs before the slice
    names_languages: bool = False  # or else the sides are in the order of the file's columns
    ambiguous: Sequence[int] = ()  # pairs read as empty, since their line could not be parted
    skipped: int = 0  # units of a translation memory that lack one of the two languages

    def flipped(self) -> "BothSides":
        return replace(self, source=self.target, target=self.source)

    def check(self) -> None:
        """Refuse sides that do not translate each other line for line."""
        with self.locating_faults():
            check_bitext("its other side", self.source, self.path, self.target)

    @contextmanager
    def locating_faults(self) -> Iterator[None]:
        """Turns the number of a pair in an error into its line in the file."""
        try:
            yield
        except InputError as error:
            line = error.line and self.lines[error.line - 1]
            where = f" (the slice's sentence 1 is the file's {self.before + 1:,})"
            raise InputError(error.path, line, error.cause + where * bool(self.before)) from None


def read_both_sides(
    path: StrPath,
    choice: LanguageChoice | None = None,
    wanted: slice = slice(None),
    lenient: bool = False,
) -> BothSides:
    """The `wanted` pairs of two columns, TMX or a zip. `lenient` is as in `split_columns`."""
    choice = choice or LanguageChoice()
    with open_input(path) as stream:
        start = stream.peek(1 << 12)
        if is_zip(start):
            return _gathered(path, zip_pairs(path, stream, choice), choice, wanted)
        if is_xml(start):
            sides = _gathered(path, tmx_pairs(path, stream, choice), choice, wanted)
            choice.check(path)
            return sides
        if choice.named and not choice.optional:
            raise InputError(path, None, "does not name its languages, so none can be chosen")
        blocks = (unquoted_sentences(block).lines() for block in blocks_of(path, stream))
        rows, all_lines = take_slice(blocks, wanted)
    lines = range(1, len(all_lines) + 1)[wanted]
    source, target, ambiguous = split_columns(path, cast(list[str], rows), lines, lenient)
    return BothSides(
        path, source, target, lines, len(all_lines), lines.start - 1, ambiguous=ambiguous
    )


def _gathered(
    path: StrPath, batches: Iterator[list[Pair]], choice: LanguageChoice, wanted: slice
) -> BothSides:
    # A slice is taken of any lists alike.
    taken = take_slice(cast(Iterator[list[str]], batches), wanted)
    pairs = cast(list[Pair], taken.sentences)
    source, target = [pair[1] for pair in pairs], [pair[2] for pair in pairs]
    lines = [pair[0] for pair in pairs]
    place = len(taken.lines), wanted.indices(len(taken.lines))[0]
    return BothSides(path, source, target, lines, *place, True, skipped=choice.skipped)
