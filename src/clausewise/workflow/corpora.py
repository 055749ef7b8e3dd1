"""Command-line options of the steps that bring corpora in."""

import math
import shlex
from pathlib import Path

from clausewise.workflow.config import Config
from clausewise.workflow.paths import RunPaths

_PAIR_MB = 0.0004  # a pair of long lines, or of compressed trees


def role_options(paths: RunPaths, language: str, part: str) -> str:
    roles = paths.languages[language]["roles"]
    options = ["--name", f"{language} roles, {part}", "--part", part, "--syntax", roles["syntax"]]
    options += ["--predicate-tags", roles["predicate_tags"]]
    if roles["words_from_lemmas"]:
        options += ["--words-from-lemmas"]
    if "train_arguments" in roles and part != "ood":
        options += ["--train-arguments", str(roles["train_arguments"])]
    return shlex.join(options)


def bitext_outputs(paths: RunPaths, language: str, part: str) -> dict[str, str]:
    outputs = {
        "english": paths.imported_side(language, "en", part),
        "other": paths.imported_side(language, language, part),
        "summary": paths.summary("bitext", language, part),
    }
    if part != "train":
        outputs["reference_output"] = paths.bitext_text(language, "en", part)
    elif links := paths.user_links(language):
        outputs["links_output"] = links
    return outputs


def bitext_options(paths: RunPaths, language: str, part: str) -> str:
    settings, files = paths.bitexts[language][part], paths.bitext_files(language, part)
    sides = [files.pop(key) for key in ("english", "other", "both") if key in files]
    named = {
        "name": f"en-{language} bitext, {part}",
        **files,
        **bitext_outputs(paths, language, part),
        **{key: settings[key] for key in ("start", "stop") if key in settings},
        "max_words": paths.config["max_words"] if part == "train" else 0,
    }
    options = [f"--{key.replace('_', '-')}={value}" for key, value in named.items()]
    order = "--english-first" if settings["english_first"] else "--no-english-first"
    return shlex.join([*sides, order, *options])


def slice_megabytes(settings: Config) -> float:
    """About how much of a bitext's files its `start` and `stop` make the import hold."""
    start, stop = settings.get("start", 0), settings.get("stop", -1)
    lines = -start if start < 0 else max(stop - start, 0) if stop >= 0 else math.inf
    return lines * _PAIR_MB


def pending_downloads(paths: RunPaths) -> dict[str, list[str]]:
    """The files that are not there yet. The others get no rule, so nothing can refetch them."""
    missing = {
        name: [file for file in paths.downloaded_files(name) if not Path(file).exists()]
        for name in paths.config["downloads"]
    }
    return {name: files for name, files in missing.items() if files}


def download_options(paths: RunPaths, name: str, files: list[str]) -> str:
    download, output = paths.config["downloads"][name], paths.data_path(name)
    options = [download["url"], "--output", output]
    if download["members"]:
        options += [f"--member={Path(file).relative_to(output)}" for file in files]
    if "checksum" in download:
        options += ["--checksum", download["checksum"]]
    return shlex.join(options)


def texts_to_import(paths: RunPaths) -> dict[str, tuple[str, list[str]]]:
    """For each monolingual text and treebank: a rule's name, its output, and the user's files."""
    texts = {
        f"monolingual_{number}": (imported, [file])
        for number, (imported, file) in enumerate(paths.imported_monolingual().items(), 1)
    }
    for language in paths.languages:
        if files := paths.given_treebanks(language):
            texts[f"treebank_{language.replace('-', '_')}"] = paths.treebank_file(language), files
    return texts
