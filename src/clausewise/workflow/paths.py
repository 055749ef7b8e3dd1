"""Where a run finds its corpora, and where it keeps what it makes of them."""

import os
from collections.abc import Container, Iterable, Iterator
from functools import cache
from pathlib import Path

from clausewise.errors import InputError
from clausewise.workflow.config import Config

_BITEXT_FILES = ("english", "other", "both", "links", "reference")


@cache
def _is_raw(path: Path) -> bool:
    if any(suffix.startswith((".conll", ".parquet")) for suffix in path.suffixes):
        return False
    from clausewise.corpus.formats.io import holds_trees

    return not (path.is_file() and holds_trees(path))


class RunPaths:
    """A bitext goes by its language other than English; `side` is that language or `en`."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.languages: Config = config["languages"]
        self.results, self.data = Path(config["results_dir"]), Path(config["data_dir"])
        self.bitexts: Config = {
            language: corpora["bitext"]
            for language, corpora in self.languages.items()
            if "bitext" in corpora
        }
        self.labelled = [code for code, corpora in self.languages.items() if "roles" in corpora]
        self.role_languages = [
            code for code in self.labelled if code in self.bitexts and "en" in self.labelled
        ]
        self.translates = "test" in self.bitexts.get("de", {})
        for language, corpora in self.languages.items():
            if roles := corpora.get("roles"):
                # Who asks for a corpus's gold columns does not want them parsed away.
                roles.setdefault("reparse", self.parses(language) and roles["syntax"] != "gold")

    def _result(self, name: str) -> str:
        return str(self.results / name)

    def data_path(self, path: str) -> str:
        return str(self.data / os.path.expanduser(path))

    def role_parts(self, language: str) -> list[str]:
        roles = self.languages[language]["roles"]
        derived = ("dev", "test") if "train_arguments" in roles else ()
        return [part for part in ("train", "dev", "test", "ood") if part in (*roles, *derived)]

    def role_files(self, language: str, part: str) -> list[str]:
        roles = self.languages[language]["roles"]
        files = roles.get(part, roles["train"])
        return [self.data_path(file) for file in ([files] if isinstance(files, str) else files)]

    def given_roles(self, language: str, part: str) -> str:
        return self._result(f"corpora/roles/{language}.{part}.parquet")

    def reparsed_roles(self, language: str, part: str) -> str:
        return self._result(f"corpora/reparsed/{language}.{part}.parquet")

    def role_corpus(self, language: str, part: str) -> str:
        reparse = self.languages[language]["roles"]["reparse"]
        return (self.reparsed_roles if reparse else self.given_roles)(language, part)

    def raw_text(self, language: str, name: str) -> str:
        return self._result(f"corpora/raw/{language}/{name}.txt")

    def parsed_text(self, language: str, name: str) -> str:
        return self._result(f"corpora/parsed/{language}/{name}.parquet")

    def parses(self, language: str) -> bool:
        """Whether the config gives the language a parser, or a training bitext needs one."""
        sides = (self.imported_side(other, language, "train") for other in self._with(language))
        return "parser" in self.languages[language] or any(side.endswith(".txt") for side in sides)

    def _with(self, language: str) -> list[str]:
        return [other for other in self.bitexts if language in ("en", other)]

    def raw_texts(
        self, language: str, parts: Container[str] = ("train", "dev", "test")
    ) -> list[str]:
        imported = [
            self.imported_side(other, language, part)
            for other in self._with(language)
            for part in self.bitexts[other]
            if part in parts
        ]
        imported += list(self.imported_monolingual()) if language == "en" else []
        return [path for path in imported if path.endswith(".txt")]

    def parser_texts(self, language: str) -> list[str]:
        """The text that a parser may learn from, which is never dev or test text."""
        of_trees = [self.bitext_text(other, language, "train") for other in self._with(language)]
        return self.raw_texts(language, ["train"]) or of_trees

    def _trees(self, imported: str) -> str:
        path = Path(imported)
        return self.parsed_text(path.parent.name, path.stem) if path.suffix == ".txt" else imported

    def bitext_files(self, language: str, part: str) -> dict[str, str]:
        files = self.bitexts[language][part]
        return {key: self.data_path(files[key]) for key in _BITEXT_FILES if key in files}

    def imported_side(self, language: str, side: str, part: str) -> str:
        files = self.bitext_files(language, part)
        if "both" in files or _is_raw(Path(files["english" if side == "en" else "other"])):
            return self.raw_text(side, f"en-{language}.{part}")
        return self._result(f"corpora/bitext/{language}/{part}.{side}.parquet")

    def bitext_trees(self, language: str, side: str, part: str = "train") -> str:
        return self._trees(self.imported_side(language, side, part))

    def bitext_text(self, language: str, side: str, part: str) -> str:
        folder = "references" if side == "en" and part != "train" else "text"
        return self._result(f"corpora/{folder}/{language}/{part}.{side}.txt")

    def bitext_links(self, language: str, method: str, part: str = "train") -> str:
        return self._result(f"alignments/{language}/{part}.{method}.parquet")

    def user_links(self, language: str) -> str | None:
        given = "links" in self.bitexts[language]["train"]
        return self._result(f"corpora/bitext/{language}/train.links.parquet") if given else None

    def imported_monolingual(self) -> dict[str, str]:
        """The user's file for each imported one."""
        imported = {}
        for number, file in enumerate(map(self.data_path, self.languages["en"]["monolingual"]), 1):
            as_trees = self._result(f"corpora/monolingual/{number}.parquet")
            as_text = self.raw_text("en", f"monolingual-{number}")
            imported[as_text if _is_raw(Path(file)) else as_trees] = file
        return imported

    def monolingual(self) -> list[str]:
        return list(map(self._trees, self.imported_monolingual()))

    def given_treebanks(self, language: str) -> list[str]:
        parser = self.languages[language].get("parser", {})
        return list(map(self.data_path, parser.get("treebanks", [])))

    def treebank_file(self, language: str) -> str:
        return self._result(f"corpora/treebanks/{language}.parquet")

    def parser_model(self, language: str) -> str | None:
        parser = self.languages[language].get("parser", {"kind": "stanza"})
        if parser["kind"] == "model":
            return self.data_path(parser["path"])
        return None if parser["kind"] == "stanza" else self._result(f"models/parsers/{language}")

    def trained_parsers(self) -> list[str]:
        """The languages whose parser the run trains."""
        return self._parsed_by("trained", "distilled")

    def given_parsers(self) -> dict[str, str]:
        """The folder of each language's own parser."""
        return {
            language: self.data_path(self.languages[language]["parser"]["path"])
            for language in self._parsed_by("model")
        }

    def _parsed_by(self, *kinds: str) -> list[str]:
        parsers = {code: corpora.get("parser", {}) for code, corpora in self.languages.items()}
        return [code for code, parser in parsers.items() if parser.get("kind") in kinds]

    def summary(self, kind: str, language: str, part: str) -> str:
        return self._result(f"corpora/summaries/{kind}.{language}.{part}.json")

    def summaries(self) -> list[str]:
        return [
            self.summary("bitext", language, part)
            for language, parts in self.bitexts.items()
            for part in parts
        ] + [
            self.summary("roles", language, part)
            for language in self.labelled
            for part in self.role_parts(language)
        ]

    def table_files(self, name: str) -> list[str]:
        return [self._result(f"tables/{name}.{kind}") for kind in ("tsv", "md", "tex", "json")]

    def downloaded_files(self, name: str) -> list[str]:
        members = self.config["downloads"][name]["members"]
        return [self.data_path(f"{name}/{member}") for member in members] or [self.data_path(name)]

    def user_files(self) -> Iterator[str]:
        for language in self.labelled:
            for part in self.role_parts(language):
                yield from self.role_files(language, part)
        for language, parts in self.bitexts.items():
            for part in parts:
                yield from self.bitext_files(language, part).values()
        for language in self.languages:
            yield from self.given_treebanks(language)
        yield from self.imported_monolingual().values()
        yield from map(self.data_path, self.config["evaluation"]["outside"].values())
        if arpa := self.config["translation"]["language_model"]["arpa"]:
            yield self.data_path(arpa)

    def missing_files(self) -> dict[str, InputError]:
        """An error for each corpus that is neither there nor made by the workflow."""
        return {
            file: InputError(file, None, f"no such file. {self._origin(file)}")
            for file in self.user_files()
            if not self._is_made(file) and not Path(file).exists()
        }

    def stamps(self, files: Iterable[str]) -> list[tuple[int, int]]:
        """Sizes and times. Snakemake alone would miss a corpus replaced by an older file."""
        given = [Path(file) for file in files if not self._is_made(file)]
        return [(file.stat().st_size, file.stat().st_mtime_ns) for file in given if file.exists()]

    def _is_made(self, file: str) -> bool:
        downloads = map(self.downloaded_files, self.config["downloads"])
        return self.config["synthetic"] or any(file in files for files in downloads)

    def _origin(self, file: str) -> str:
        sources = self.config["sources"]
        prefixes = [prefix for prefix in sources if file.startswith(self.data_path(prefix))]
        return sources[max(prefixes, key=len)] if prefixes else "Check the path and `data_dir`."
