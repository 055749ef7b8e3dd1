"""The user's texts, as the config describes them, for the checks to read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from clausewise.corpus.bitext import read_joined_lines
from clausewise.corpus.formats.io import stream_side
from clausewise.corpus.formats.slices import take_slice
from clausewise.corpus.repeats import sentence_keys
from clausewise.corpus.sides import Side
from clausewise.workflow.paths import RunPaths


@dataclass(frozen=True, eq=False)
class Text:
    """Trees or raw text in one language."""

    file: str
    purpose: str
    wanted: slice = field(default_factory=lambda: slice(None))
    column: int | None = None  # in a file with both sides

    def __str__(self) -> str:
        return f"{self.file} ({self.purpose})"

    def exists(self) -> bool:
        return Path(self.file).exists()

    def sentences(self) -> Side:
        return take_slice(self._batches(), self.wanted).sentences

    def start(self) -> Side:
        """The file's first few megabytes."""
        return next(self._batches(), [])

    def keys(self) -> np.ndarray:
        keys = map(sentence_keys, self._batches())
        return np.concatenate([np.zeros(0, np.uint64), *keys])[self.wanted]

    def _batches(self) -> Iterator[Side]:
        if self.column is None:
            return stream_side(self.file)
        lines = read_joined_lines(self.file, [])[self.column]
        return (lines[start : start + 20_000] for start in range(0, len(lines), 20_000))


def bitext_sides(paths: RunPaths, language: str, part: str) -> tuple[Text, Text]:
    """English, and the other side."""
    settings, files = paths.bitexts[language][part], paths.bitext_files(language, part)
    wanted = slice(settings.start, settings.stop)
    if "both" in files:
        english = int(not settings.english_first)
        return (
            Text(files["both"], f"{part}, en", wanted, english),
            Text(files["both"], f"{part}, {language}", wanted, 1 - english),
        )
    return Text(files["english"], part, wanted), Text(files["other"], part, wanted)
