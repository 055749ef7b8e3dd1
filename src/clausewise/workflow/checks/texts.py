"""The user's texts, as the config describes them, for the checks to read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from clausewise.corpus.formats.io import stream_side
from clausewise.corpus.formats.slices import take_slice
from clausewise.corpus.repeats import sentence_keys
from clausewise.corpus.sides import Side
from clausewise.workflow.paths import RunPaths
from clausewise.workflow.steps.ingest import read_one_file


@dataclass(frozen=True, eq=False)
class Text:
    """Trees or raw text in one language."""

    file: str
    purpose: str
    wanted: slice = field(default_factory=lambda: slice(None))
    whole: Callable[[], list[str]] | None = None  # reads its side of a file that has both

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
        if self.whole is None:
            return stream_side(self.file)
        lines = self.whole()
        return (lines[start : start + 20_000] for start in range(0, len(lines), 20_000))


class Texts:
    """A run's bitexts. A file with both sides is read once for each part, when first needed."""

    def __init__(self, paths: RunPaths) -> None:
        self._paths = paths
        self.sides = cache(self._sides)

    def for_roles(self, language: str) -> list[Text]:
        """The language's side of each bitext that a labeller learns from."""
        others = [other for other in self._paths.role_languages if language in ("en", other)]
        return [self.sides(other, "train")[language != "en"] for other in others]

    def _sides(self, language: str, part: str) -> tuple[Text, Text]:
        """The sides, in the order of the bitext's codes."""
        settings = self._paths.bitext_reading(language, part)
        files = self._paths.bitext_files(language, part)
        if "both" not in files:
            wanted = slice(settings.start, settings.stop)
            return Text(files["english"], part, wanted), Text(files["other"], part, wanted)
        read = cache(lambda: read_one_file(files["both"], settings))
        return (
            Text(files["both"], f"{part}, {settings.first}", whole=lambda: read().source),
            Text(files["both"], f"{part}, {settings.language}", whole=lambda: read().target),
        )
