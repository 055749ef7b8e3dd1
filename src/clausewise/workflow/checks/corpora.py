"""The checks that compare a run's corpora with each other: leaks, sides and schemes.

They read the user's own files before any job starts. If they were a job, every other would
depend on it, and an edited test line would rerun them all.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

import numpy as np

from clausewise.corpus.checks.bitext import check_english_first
from clausewise.corpus.checks.leaks import find_leak
from clausewise.corpus.column import Column
from clausewise.corpus.formats.io import read_treebank
from clausewise.corpus.ragged import evenly_spaced
from clausewise.corpus.repeats import sentence_keys
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.sides import select_side
from clausewise.corpus.treebank import NO_HEAD, Treebank
from clausewise.errors import ClausewiseError, InputError
from clausewise.files import write_lines
from clausewise.runtime.fingerprint import digest, function_fingerprint
from clausewise.runtime.threads import available_cores, thread_map
from clausewise.syntax.loading import load_parser
from clausewise.workflow.checks.texts import Text, Texts
from clausewise.workflow.paths import RunPaths
from clausewise.workflow.steps.ingest import read_role_part

Faults = Iterator[InputError | None]

_SAMPLE = 2000  # sentences
_LONGEST_SPACED_WORDS = 20  # bytes on average; beyond it, a script has no spaces between words
_REPARSE = "give the language a `parser` in the bitext's scheme, and leave `roles.reparse` on"


def check_corpora(paths: RunPaths) -> None:
    """Name every fault. A check waits for files that are not there, and is passed only once."""
    faults: list[str] = []
    code = function_fingerprint(__name__, "check_corpora")
    for name, (check, files) in _checks(paths).items():
        present = [path for path in map(Path, files) if path.exists()]
        stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in present]
        state = digest([repr([paths.config.languages, stamps]), code])
        passed = paths.results / "cache" / "checked" / name
        if passed.exists() and passed.read_text().strip() == state:
            continue
        found = [str(fault) for fault in check() if fault]
        if not found:
            write_lines(passed, [state])
        faults += found
    if faults:
        raise ClausewiseError("\nerror: ".join(faults))


def _checks(paths: RunPaths) -> dict[str, tuple[Callable[[], Faults], list[str]]]:
    """Each check, with the files that it reads."""
    checks: dict[str, tuple[Callable[[], Faults], list[str]]] = {}
    texts = Texts(paths)
    for language, parts in paths.bitexts.items():
        files = [file for part in parts for file in paths.bitext_files(language, part).values()]
        checks[f"sides.{language}"] = partial(_swapped_sides, paths, texts, language), files
        if language == "de" and paths.translates:
            monolingual = paths.imported_monolingual().values()
            checks["translation"] = (
                partial(_translation_leaks, paths, texts),
                [*files, *monolingual],
            )
    for language in paths.parsed_by("spacy") if paths.translates else ():
        if language in ("en", "de") and paths.raw_texts(language):
            checks[f"spacy.{language}"] = partial(_other_relations, paths, language), []
    for language in paths.roles:
        files = [
            f for part in paths.role_parts(language) for f in paths.role_inputs(language, part)
        ]
        files += [side.file for side in texts.for_roles(language)]
        files += _parser_files(paths, language)
        checks[f"roles.{language}"] = partial(_role_faults, paths, texts, language), files
    return checks


def _swapped_sides(paths: RunPaths, texts: Texts, language: str) -> Faults:
    for part in paths.bitexts[language]:
        english, other = texts.sides(language, part)
        # The import checks one file with both sides.
        if english.whole is None and english.exists() and other.exists():
            try:
                check_english_first(english.file, english.start(), other.file, other.start())
            except InputError as fault:
                yield fault


def _translation_leaks(paths: RunPaths, texts: Texts) -> Faults:
    """Each side is compared by itself, since the language model needs only the English."""
    sides = {part: texts.sides("de", part) for part in paths.bitexts["de"]}
    train, dev = sides["train"], sides["dev"]
    monolingual = [Text(file, "monolingual") for file in paths.imported_monolingual().values()]
    seen = [text for text in (*train, *monolingual, *dev) if text.exists()]
    for text in seen:
        if text.whole:
            text.whole()  # here, or the threads of its two sides would each read the file
    keys = dict(zip(seen, thread_map(Text.keys, seen, available_cores()), strict=True))
    for part, english_sources, german_sources in (
        ("test", [train[0], *monolingual, dev[0]], [train[1], dev[1]]),
        ("dev", [train[0], *monolingual], [train[1]]),
    ):
        if part not in sides:
            continue
        english, german = sides[part]
        compared = {english: english_sources, german: german_sources}
        if reference := paths.bitext_files("de", part).get("reference"):
            lines = paths.bitexts["de"][part]
            compared[Text(reference, part, slice(lines.start, lines.stop))] = english_sources
        faults = (
            find_leak(str(text), text.sentences(), {str(s): keys[s] for s in sources if s in keys})
            for text, sources in compared.items()
            if text.exists()
        )
        # The other side would tell of the same leak again.
        yield next(filter(None, faults), None)


def _other_relations(paths: RunPaths, language: str) -> Faults:
    pipeline = paths.spacy_pipeline(language)
    if found := Scheme.universal().parser_mismatch(load_parser(pipeline).scheme):
        yield found.error(pipeline, "the translator", f"give `{language}` another parser")


def _role_faults(paths: RunPaths, texts: Texts, language: str) -> Faults:
    parts, names = {}, {}
    for part in paths.role_parts(language):
        files = list(map(Path, paths.role_files(language, part)))
        treebanks = {Path(a): Path(b) for a, b in paths.role_treebanks(language, part).items()}
        if all(file.exists() for file in (*files, *treebanks.values())):
            corpus, _ = read_role_part(files, part, paths.roles[language], treebanks)
            parts[part], names[part] = corpus.trees, ", ".join(map(str, files))
            if (corpus.trees.head == NO_HEAD).any() and not paths.reparses(language):
                cause = "has words without heads; give the language a `parser` to parse it"
                yield InputError(names[part], None, cause)
                return
    if not (train := parts.pop("train", None)):
        return
    scheme, seen, owner = Scheme.of(train), sentence_keys(train), f"{names['train']} (train)"
    for part, trees in parts.items():
        yield find_leak(f"{names[part]} ({part})", trees, {owner: seen})
        found = scheme.mismatch(trees)
        if found and (found.of_language or not paths.reparses(language)):
            advice = _advice(found.of_language, "give the language a `parser` to reparse them all")
            yield found.error(names[part], owner, advice)
    yield from _bitext_mismatches(paths, texts, language, names["train"], train)


def _bitext_mismatches(
    paths: RunPaths, texts: Texts, language: str, name: str, train: Treebank
) -> Faults:
    """The role corpus and each bitext side must end with trees of one scheme and language."""
    reparse = paths.reparses(language)
    given = []  # the trees that must be like the parser's
    if paths.parses(language) and not reparse:
        given.append((name, train, "set `roles.reparse: true`, or use a parser of its scheme"))
    for text in filter(Text.exists, texts.for_roles(language)):
        side = text.start()
        if isinstance(side, Treebank):
            found = Scheme.of(side).mismatch(train)
            if found and (found.of_language or not reparse):
                yield found.error(name, text.file, _advice(found.of_language, _REPARSE))
            if reparse:
                advice = "give this side as raw text, or set `roles.reparse: false`"
                given.append((text.file, side, advice))
        elif found := Scheme.of(train).language_mismatch(_words(side)):
            yield found.error(text.file, name, _advice(True, ""))
    if given and all(Path(file).exists() for file in _parser_files(paths, language)):
        # A parser may have learnt from another domain, so its words say nothing.
        parsed = replace(_parser_scheme(paths, language, train), words={})
        for file, trees, advice in given:
            if found := parsed.mismatch(trees):
                yield found.error(file, f"the parser of `{language}`", advice)


def _advice(of_language: bool, otherwise: str) -> str:
    return "check which files the config gives each language" if of_language else otherwise


def _parser_files(paths: RunPaths, language: str) -> list[str]:
    language = paths.parser_owner(language)
    is_given = language in paths.parsed_by("model")
    return [paths.parser_folder(language)] if is_given else paths.given_treebanks(language)


def _parser_scheme(paths: RunPaths, language: str, trees: Treebank) -> Scheme:
    language = paths.parser_owner(language)
    kind, files = paths.parsers[language].kind, _parser_files(paths, language)
    if kind == "model":
        sample = trees.select(np.arange(len(trees))[:_SAMPLE])
        return Scheme.of(load_parser(files[0]).reparse(sample))
    if kind == "spacy":
        return cast(Scheme, load_parser(paths.spacy_pipeline(language)).scheme)
    if kind == "trained":
        return Scheme.of(Treebank.concatenate([read_treebank(file, "gold") for file in files]))
    return Scheme.universal()  # Stanza's, and so that of a parser distilled from it


def _words(lines: list[str]) -> Column:
    """The words of raw text, or none if only a parser can find them."""
    words = " ".join(select_side(lines, evenly_spaced(len(lines), _SAMPLE))).split()
    is_spaced = len("".join(words).encode()) < _LONGEST_SPACED_WORDS * len(words)
    return Column.from_strings(words if is_spaced else [])
