"""Reading a bitext from one file."""

from clausewise.corpus.formats.parallel.languages import LanguageChoice
from clausewise.corpus.formats.parallel.reading import BothSides, read_both_sides
from clausewise.files import StrPath
from clausewise.progress import note


def read_bitext(
    path: StrPath, languages: tuple[str, str] | None = None, *, target: str | None = None
) -> tuple[list[str], list[str]]:
    """The source and target sentences of a file with two columns, a TMX file, or an OPUS zip.

    Columns come in their own order. The other files give English and their other language, or
    `target` among several, unless `languages` names the source and the target.
    """
    sides = checked_sides(path, LanguageChoice(languages, target), lenient=True)
    return sides.source, sides.target


def checked_sides(path: StrPath, choice: LanguageChoice, lenient: bool = False) -> BothSides:
    """Both sides of a file, once the user has been told what was left out."""
    sides = read_both_sides(path, choice, lenient=lenient)
    sides.check()
    if sides.skipped:
        note(f"{path}: left out the units that lack one of the two languages: {sides.skipped:,}")
    if sides.ambiguous:
        count, first = len(sides.ambiguous), sides.lines[sides.ambiguous[0]]
        note(f"{path}:{first}: left out the lines without exactly two sides, from here: {count:,}")
    return sides
