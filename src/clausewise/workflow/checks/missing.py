"""The files, folders and pipelines that a config names, and that are not there."""

import shutil
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from clausewise.errors import ClausewiseError
from clausewise.workflow.config import Fault, locate
from clausewise.workflow.paths import Keys, RunPaths
from clausewise.workflow.translation import alignment_settings


class MissingInputs:
    """A run's inputs that are neither there nor made by it. `files` are its config files."""

    def __init__(self, paths: RunPaths, files: Sequence[Path]) -> None:
        self._paths, self._files = paths, files

    def __contains__(self, name: str) -> bool:
        return any(name == missing for missing, _ in self._faults)

    def errors(self) -> list[ClausewiseError]:
        return [locate(fault, self._files) for _, fault in self._faults]

    @cached_property
    def _faults(self) -> list[tuple[str, Fault]]:
        paths = self._paths
        faults = [
            (file, self._fault(keys, file, "file"))
            for keys, file in paths.named_files()
            if not paths.is_made(file) and not Path(file).exists()
        ]
        for code in paths.parsed_by("model"):
            if not Path(folder := paths.parser_folder(code)).exists():
                keys = ("languages", code, "parser", "path")
                faults.append((folder, self._fault(keys, folder, "folder")))
        program = alignment_settings(paths).fast_align
        if program and not shutil.which(program):
            faults.append(
                (program, Fault(("alignment", "fast_align"), f"{program}: no such program"))
            )
        return [*faults, *self._treebanks(), *self._pipelines()]

    def _fault(self, keys: Keys, path: str, kind: str) -> Fault:
        sources = self._paths.config.sources
        prefixes = [prefix for prefix in sources if path.startswith(self._paths.data_path(prefix))]
        origin = sources[max(prefixes, key=len)] if prefixes else "Check the path and `data_dir`."
        return Fault(keys, f"{path}: no such {kind}. {origin}")

    def _treebanks(self) -> Iterator[tuple[str, Fault]]:
        """The stand-off files whose words are nowhere."""
        from clausewise.corpus.formats.standoff import stand_off_opening  # slow to import

        for keys, file in self._paths.named_files():
            if keys[2:3] != ("roles",) or keys[3] == "treebanks":
                continue
            has_words = file in self._paths.role_treebanks(str(keys[1]), str(keys[3]))
            if not has_words and stand_off_opening(Path(file)):
                cause = "is stand-off annotation; put its treebank beside it, or name that in"
                yield file, Fault(keys, f"{file}: {cause} `roles.treebanks`")

    def _pipelines(self) -> Iterator[tuple[str, Fault]]:
        for code in self._paths.parsed_by("spacy"):
            from clausewise.syntax.loading import load_parser

            try:
                load_parser(pipeline := self._paths.spacy_pipeline(code))
            except ClausewiseError as error:
                key = "name" if self._paths.parsers[code].name else "path"
                yield pipeline, Fault(("languages", code, "parser", key), str(error))
