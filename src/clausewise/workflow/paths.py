"""Where a run finds its corpora, and where it keeps what it makes of them."""

import os
from collections.abc import Container, Iterable, Iterator
from dataclasses import fields
from functools import cache
from itertools import product
from pathlib import Path

from clausewise.library.english import PROPBANK
from clausewise.settings.methods import select
from clausewise.settings.run import (
    ENGLISH,
    BitextFiles,
    BitextReading,
    Config,
    LanguageCorpora,
    ParserSource,
    RoleCorpora,
    RoleParts,
)
from clausewise.translation.choice import is_aep_pair
from clausewise.workflow.pairs import pairs_of

_STANZA = ParserSource("stanza")
_PAIR_FILES = ("source", "target", "both", "reference")

Keys = tuple[str | int, ...]
"""The way to a setting in the config."""


@cache
def _is_raw(path: Path) -> bool:
    if any(suffix.startswith((".conll", ".parquet")) for suffix in path.suffixes):
        return False
    from clausewise.corpus.formats.io import holds_trees

    return not (path.is_file() and holds_trees(path))


def is_text(imported: str) -> bool:
    """Whether a file that the run has imported is raw text, and not trees."""
    return imported.endswith(".txt")


@cache
def _beside(file: str) -> str | None:
    """The treebank that a stand-off file names, if it is there."""
    from clausewise.corpus.formats.standoff import treebank_beside

    return next(map(str, treebank_beside(Path(file))), None)


class RunPaths:
    """A run's files.

    A bitext with English goes by its other language, and a pair's own by `Pair.bitext`. A `side` is
    one of its two `codes`.
    """

    def __init__(self, config: Config) -> None:
        self.config, self.pairs = config, pairs_of(config)
        named = [ENGLISH, *(code for pair in self.pairs.values() for code in pair.languages)]
        self._languages = {ENGLISH: LanguageCorpora()} | config.languages
        self._languages |= {c: LanguageCorpora() for c in named if c not in self._languages}
        languages = self._languages.items()
        self.results = Path(os.path.expanduser(config.results_dir or f"results/{config.name}"))
        own_data = self.results / "data" if config.synthetic else "."
        self.data = Path(os.path.expanduser(config.data_dir or own_data))
        self.bitexts = {code: own.bitext.parts for code, own in languages if own.bitext}
        self._own = {pair.bitext: pair for pair in self.pairs.values() if pair.settings.train}
        self.all_bitexts = self.bitexts | {key: p.own_parts() for key, p in self._own.items()}
        self.roles = {code: own.roles for code, own in languages if own.roles}
        self.parsers = {code: own.parser or _STANZA for code, own in languages}
        self.propbank = str(PROPBANK.path.absolute())
        if "en" not in config.languages or config.target != "all":
            self._complete_english()
        # The languages that are bootstrapped from English.
        self.role_languages = [c for c in self.roles if c in self.bitexts and "en" in self.roles]

    def _complete_english(self) -> None:
        """Take the roles and the parser that English needs and lacks from its public PropBank."""
        if "en" not in self.roles and self.roles.keys() & self.bitexts:
            self.roles = {"en": RoleCorpora(train=self.propbank), **self.roles}
        for_roles = "en" in self.roles and (self.raw_texts("en") or self.reparses("en"))
        for_aeps = any(
            is_aep_pair(pair.languages) and (pair.settings.systems or "test" in parts)
            for pair in self.pairs.values()
            for parts in [self.all_bitexts[pair.bitext]]
        )
        if not self.names_parser("en") and (for_roles or for_aeps):
            self.parsers["en"] = ParserSource("trained", (self.propbank,))

    def result(self, name: str) -> str:
        return str(self.results / name)

    def data_path(self, path: str) -> str:
        return str(self.data / os.path.expanduser(path))

    def role_parts(self, language: str) -> list[str]:
        roles = self.roles[language]
        derived = ("dev", "test") if roles.train_arguments else ()
        return [p for p in ("train", "dev", "test", "ood") if getattr(roles, p) or p in derived]

    def role_files(self, language: str, part: str) -> list[str]:
        roles = self.roles[language]
        return list(map(self.data_path, roles.files(part) or roles.files("train")))

    def role_treebanks(self, language: str, part: str) -> dict[str, str]:
        """For each of a part's files that has no words of its own, the treebank that has them."""
        named = self.roles[language].treebanks.items()
        given = {self.data_path(file): self.data_path(treebank) for file, treebank in named}
        found = {file: given.get(file) or _beside(file) for file in self.role_files(language, part)}
        return {file: treebank for file, treebank in found.items() if treebank}

    def role_inputs(self, language: str, part: str) -> list[str]:
        return [*self.role_files(language, part), *self.role_treebanks(language, part).values()]

    def given_roles(self, language: str, part: str) -> str:
        return self.result(f"corpora/roles/{language}.{part}.parquet")

    def reparsed_roles(self, language: str, part: str) -> str:
        return self.result(f"corpora/reparsed/{language}.{part}.parquet")

    def role_corpus(self, language: str, part: str) -> str:
        return (self.reparsed_roles if self.reparses(language) else self.given_roles)(
            language, part
        )

    def reparses(self, language: str) -> bool:
        """Whether the language's role corpus is parsed again."""
        if (roles := self.roles.get(language)) is None or roles.reparse is not None:
            return bool(roles and roles.reparse)
        # Who asks for a corpus's gold columns does not want them parsed away.
        return self.parses(language) and roles.syntax != "gold"

    def parses(self, language: str) -> bool:
        """Whether the config gives the language a parser, or a training bitext needs one."""
        sides = (self.imported_side(other, language, "train") for other in self._with(language))
        return self.names_parser(language) or any(map(is_text, sides))

    def names_parser(self, language: str) -> bool:
        return bool(self._languages[language].parser)

    def codes(self, bitext: str) -> tuple[str, str]:
        """A bitext's languages, in the order in which it is read: English or the target first."""
        return self._own[bitext].languages[::-1] if bitext in self._own else (ENGLISH, bitext)

    def title(self, bitext: str) -> str:
        return self._own[bitext].name if bitext in self._own else f"{ENGLISH}-{bitext}"

    def _with(self, language: str) -> list[str]:
        return [other for other in self.bitexts if language in ("en", other)]

    def raw_text(self, language: str, name: str) -> str:
        return self.result(f"corpora/raw/{language}/{name}.txt")

    def parsed_text(self, language: str, name: str) -> str:
        return self.result(f"corpora/parsed/{language}/{name}.parquet")

    def raw_texts(
        self, language: str, parts: Container[str] = ("train", "dev", "test")
    ) -> list[str]:
        imported = [
            self.imported_side(other, language, part)
            for other in self._with(language)
            for part in self.bitexts[other]
            if part in parts
        ]
        imported += self.imported_monolingual(language)
        return list(filter(is_text, imported))

    def parser_texts(self, language: str) -> list[str]:
        """The text that a parser may learn from, which is never dev or test text."""
        own = [bitext for bitext in self._own if language in self.codes(bitext)]
        others = [self.bitext_text(one, language, "train") for one in self._with(language) or own]
        return self.raw_texts(language, ["train"]) or others

    def trees(self, imported: str) -> str:
        path = Path(imported)
        return self.parsed_text(path.parent.name, path.stem) if path.suffix == ".txt" else imported

    def bitext_files(self, language: str, part: str) -> dict[str, str]:
        given = self.all_bitexts[language][part]
        files = {f.name: getattr(given, f.name) for f in fields(BitextFiles)}
        return {key: self.data_path(file) for key, file in files.items() if file}

    def bitext_reading(self, language: str, part: str) -> BitextReading:
        (first, other), given = self.codes(language), self.all_bitexts[language][part]
        most = self.config.max_words if part == "train" else None
        return select(BitextReading, given, max_words=most, language=other, first=first)

    def imported_side(self, language: str, side: str, part: str) -> str:
        files = self.bitext_files(language, part)
        key = "english" if side == self.codes(language)[0] else "other"
        if "both" in files or _is_raw(Path(files[key])):
            name = language if language in self._own else self.title(language)
            return self.raw_text(side, f"{name}.{part}")
        return self.result(f"corpora/bitext/{language}/{part}.{side}.parquet")

    def bitext_trees(self, language: str, side: str, part: str = "train") -> str:
        return self.trees(self.imported_side(language, side, part))

    def bitext_text(self, language: str, side: str, part: str) -> str:
        if side == self.codes(language)[0] and part != "train":
            return self.result(f"corpora/references/{language}/{part}.{side}.txt")
        imported = self.imported_side(language, side, part)
        of_trees = self.result(f"corpora/text/{language}/{part}.{side}.txt")
        return imported if is_text(imported) else of_trees

    def bitext_links(self, language: str, method: str, part: str = "train") -> str:
        return self.result(f"alignments/{language}/{part}.{method}.parquet")

    def aligned(self, language: str, method: str, part: str = "train") -> tuple[str, str, str]:
        """A bitext's English trees, its other trees, and their links."""
        english, other = (self.bitext_trees(language, side, part) for side in ("en", language))
        return english, other, self.bitext_links(language, method, part)

    def user_links(self, language: str) -> str | None:
        given = self.all_bitexts[language]["train"].links
        return self.result(f"corpora/bitext/{language}/train.links.parquet") if given else None

    def imported_monolingual(self, language: str) -> dict[str, str]:
        """The user's file for each imported one."""
        imported, files = {}, self._languages[language].monolingual
        for number, file in enumerate(map(self.data_path, files), 1):
            as_trees = self.result(f"corpora/monolingual/{language}.{number}.parquet")
            as_text = self.raw_text(language, f"monolingual-{number}")
            imported[as_text if _is_raw(Path(file)) else as_trees] = file
        return imported

    def given_treebanks(self, language: str) -> list[str]:
        return list(map(self.data_path, self.parsers[language].treebanks))

    def treebank_file(self, language: str) -> str:
        return self.result(f"corpora/treebanks/{language}.parquet")

    def parser_owner(self, language: str) -> str:
        """The language itself, or the one whose parser it shares."""
        parser = self.parsers[language]
        return parser.name if parser.kind == "shared" else language

    def parser_folder(self, language: str) -> str:
        language = self.parser_owner(language)
        if (parser := self.parsers[language]).kind == "model":
            return self.data_path(parser.path)
        folder = parser.kind if parser.kind in ("stanza", "spacy") else "parsers"
        return self.result(f"models/{folder}/{language}")

    def kept_parser(self, language: str) -> list[str]:
        """The parser that a language's models keep, if it has one."""
        has_parser = self.parses(language) or self.raw_texts(language) or self.reparses(language)
        return [self.parser_folder(language)] if has_parser else []

    def spacy_pipeline(self, language: str) -> str:
        """The language's pipeline, as `open_parser` takes it."""
        parser = self.parsers[language]
        return f"spacy:{parser.name or self.data_path(parser.path)}"

    def parsed_by(self, *kinds: str) -> list[str]:
        return [code for code, parser in self.parsers.items() if parser.kind in kinds]

    def summary(self, kind: str, language: str, part: str) -> str:
        return self.result(f"corpora/summaries/{kind}.{language}.{part}.json")

    def summaries(self, on_request: bool = False) -> list[str]:
        """Of all corpora; of the pairs that are built on request, only if asked."""
        wanted = [b for b, pair in self._own.items() if on_request or not pair.settings.on_request]
        names = [*self.bitexts, *wanted]
        bitexts = [("bitext", name, part) for name in names for part in self.all_bitexts[name]]
        roles = [("roles", code, part) for code in self.roles for part in self.role_parts(code)]
        return [self.summary(*corpus) for corpus in bitexts + roles]

    def table_files(self, name: str) -> list[str]:
        return [self.result(f"tables/{name}.{kind}") for kind in ("tsv", "md", "tex", "json")]

    def downloaded_files(self, name: str) -> list[str]:
        members = self.config.downloads[name].members
        return [self.data_path(f"{name}/{member}") for member in members] or [self.data_path(name)]

    def user_files(self) -> Iterator[str]:
        return (file for _, file in self.named_files())

    def named_files(self) -> Iterator[tuple[Keys, str]]:
        """Each input file, with the setting that names it."""

        def listed(keys: Keys, files: str | tuple[str, ...] | None) -> Iterator[tuple[Keys, str]]:
            if isinstance(files, str):
                yield keys, self.data_path(files)
            else:
                yield from (((*keys, at), self.data_path(f)) for at, f in enumerate(files or ()))

        for code, roles in self.roles.items():
            for part in fields(RoleParts):
                yield from listed(
                    ("languages", code, "roles", part.name), getattr(roles, part.name)
                )
            for file, treebank in roles.treebanks.items():
                yield from listed(("languages", code, "roles", "treebanks", file), treebank)
        for code, parts in self.bitexts.items():
            for name in parts:
                for key, file in self.bitext_files(code, name).items():
                    yield ("languages", code, "bitext", name, key), file
        for code, parser in self.parsers.items():
            yield from listed(("languages", code, "parser", "treebanks"), parser.treebanks)
        for code, own in self._languages.items():
            yield from listed(("languages", code, "monolingual"), own.monolingual)
        for name, pair in self.config.translators.items():
            yield from listed(("translators", name, "glossary"), pair.glossary)
            for (portion, given), key in product(pair.parts.items(), _PAIR_FILES):
                yield from listed(("translators", name, portion, key), getattr(given, key))
        for name, file in self.config.evaluation.outside.items():
            yield from listed(("evaluation", "outside", name), file)
        arpa = self.config.translation.language_model.arpa
        yield from listed(("translation", "language_model", "arpa"), arpa or None)

    def stamps(self, files: Iterable[str]) -> list[tuple[int, int]]:
        """Sizes and times. Snakemake alone would miss a corpus replaced by an older file."""
        given = [Path(file) for file in files if not self.is_made(file)]
        return [(file.stat().st_size, file.stat().st_mtime_ns) for file in given if file.exists()]

    def is_made(self, file: str) -> bool:
        """Whether the run itself generates or downloads this input."""
        downloads = map(self.downloaded_files, self.config.downloads)
        return (
            self.config.synthetic
            or file == self.propbank
            or any(file in files for files in downloads)
        )
