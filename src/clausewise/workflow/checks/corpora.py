"""The checks that compare a run's corpora with each other: leaks, sides and schemes.

They read the user's own files before any job starts. If they were a job, every other would
depend on it, and an edited test line would rerun them all.
"""

import os
from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

import numpy as np

from clausewise.corpus.checks.bitext import check_english_side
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
from clausewise.translation.text.glossary import Glossary
from clausewise.workflow.checks.texts import Text, Texts
from clausewise.workflow.pairs import Pair
from clausewise.workflow.paths import RunPaths
from clausewise.workflow.steps.ingest import read_role_part
from clausewise.workflow.translation import TranslationJobs

Faults = Iterator[InputError | None]

_SAMPLE = 2000  # sentences
_LONGEST_SPACED_WORDS = 20  # bytes on average; beyond it, a script has no spaces between words
_REPARSE = "give the language a `parser` in the bitext's scheme, and leave `roles.reparse` on"


def check_corpora(paths: RunPaths, requested: Container[str] = ()) -> None:
    """Name every fault. A check waits for files that are not there, and is passed only once.

    Of the pairs that are built on request, only the `requested` ones are checked.
    """
    faults: list[str] = []
    code = function_fingerprint(__name__, "check_corpora")
    for name, (check, files) in _checks(paths, requested).items():
        present = [path for path in map(Path, files) if path.exists()]
        stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in present]
        state = digest([repr([paths.config.languages, paths.config.translators, stamps]), code])
        passed = paths.results / "cache" / "checked" / name
        if passed.exists() and passed.read_text().strip() == state:
            continue
        found = [str(fault) for fault in check() if fault]
        if not found:
            write_lines(passed, [state])
        faults += found
    if faults:
        raise ClausewiseError("\nerror: ".join(faults))


def _checks(
    paths: RunPaths, requested: Container[str]
) -> dict[str, tuple[Callable[[], Faults], list[str]]]:
    """Each check, with the files that it reads."""
    checks: dict[str, tuple[Callable[[], Faults], list[str]]] = {}
    texts = Texts(paths)
    jobs = TranslationJobs(paths)
    built = [one for name, one in jobs.pairs.items() if one in jobs.by_default or name in requested]
    for bitext in dict.fromkeys([*paths.bitexts, *(one.pair.bitext for one in built)]):
        check = partial(_swapped_sides, paths, texts, bitext)
        checks[f"sides.{bitext}"] = check, _bitext_files(paths, bitext)
    for one in built:
        files = [*_bitext_files(paths, one.pair.bitext), *_monolingual_files(paths, one.pair)]
        checks[f"translation.{one.name}"] = (
            partial(_translation_leaks, paths, texts, one.pair),
            files,
        )
        checks[f"glossary.{one.name}"] = partial(_glossary_faults, one.glossary()), one.glossary()
        parsed = [one.pair.source] * one.parses_source + [one.pair.target] * one.has_aeps
        for language in set(parsed) & set(paths.parsed_by("spacy")):
            checks[f"spacy.{language}"] = partial(_other_relations, paths, language), []
    for language in paths.roles:
        files = [
            f for part in paths.role_parts(language) for f in paths.role_inputs(language, part)
        ]
        files += [side.file for side in texts.for_roles(language)]
        files += _parser_files(paths, language)
        checks[f"roles.{language}"] = partial(_role_faults, paths, texts, language), files
    return checks


def _bitext_files(paths: RunPaths, bitext: str) -> list[str]:
    parts = paths.all_bitexts[bitext]
    return [file for part in parts for file in paths.bitext_files(bitext, part).values()]


def _monolingual_files(paths: RunPaths, pair: Pair) -> list[str]:
    return [*paths.imported_monolingual(pair.target).values()] if pair.settings.monolingual else []


def _swapped_sides(paths: RunPaths, texts: Texts, bitext: str) -> Faults:
    for part in paths.all_bitexts[bitext]:
        sides = texts.sides(bitext, part)
        # The import checks one file with both sides.
        if all(side.whole is None and side.exists() for side in sides):
            try:
                check_english_side(paths.codes(bitext), *((s.file, s.start()) for s in sides))
            except InputError as fault:
                yield fault


def _translation_leaks(paths: RunPaths, texts: Texts, pair: Pair) -> Faults:
    """Each side is compared by itself, since the language model needs only the target."""
    parts, codes = paths.all_bitexts[pair.bitext], paths.codes(pair.bitext)
    sides = {part: dict(zip(codes, texts.sides(pair.bitext, part), strict=True)) for part in parts}
    held_out = [part for part in parts if part != "train"]
    seen = {code: [text] for code, text in sides["train"].items()}
    seen[pair.target] += [Text(file, "monolingual") for file in _monolingual_files(paths, pair)]
    keys: dict[Text, np.ndarray] = {}
    for part in held_out:
        new = [text for own in seen.values() for text in own if text not in keys and text.exists()]
        for text in new:
            if text.whole:
                text.whole()  # here, or the threads of its two sides would each read the file
        keys |= zip(new, thread_map(Text.keys, new, available_cores()), strict=True)
        compared = {text: seen[code] for code, text in sides[part].items()}
        if reference := paths.bitext_files(pair.bitext, part).get("reference"):
            lines = slice(parts[part].start, parts[part].stop)
            compared[Text(reference, part, lines)] = seen[codes[0]]
        faults = (
            find_leak(str(text), text.sentences(), {str(s): keys[s] for s in sources if s in keys})
            for text, sources in compared.items()
            if text.exists()
        )
        # The other side would tell of the same leak again.
        yield next(filter(None, faults), None)
        for code, text in sides[part].items():
            seen[code].append(text)


def _glossary_faults(files: list[str]) -> Faults:
    for file in filter(os.path.exists, files):
        try:
            Glossary.read(file)
        except InputError as fault:
            yield fault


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
