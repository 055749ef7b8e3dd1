"""What the rules that bring corpora in need to know about a run."""

import math

from clausewise.settings.run import BitextLines
from clausewise.workflow.paths import RunPaths

_PAIR_MB = 0.0004  # a pair of long lines, or of compressed trees


def bitext_outputs(paths: RunPaths, language: str, part: str) -> dict[str, str]:
    first, other = paths.codes(language)
    outputs = {
        "english": paths.imported_side(language, first, part),
        "other": paths.imported_side(language, other, part),
        "summary": paths.summary("bitext", language, part),
    }
    if part != "train":
        outputs["reference"] = paths.bitext_text(language, first, part)
    elif links := paths.user_links(language):
        outputs["links"] = links
    return outputs


def slice_megabytes(settings: BitextLines) -> float:
    """About how much of a bitext's files its `start` and `stop` make the import hold."""
    start, stop = settings.start or 0, -1 if settings.stop is None else settings.stop
    lines = -start if start < 0 else max(stop - start, 0) if stop >= 0 else math.inf
    return lines * _PAIR_MB


def texts_to_import(paths: RunPaths) -> dict[str, tuple[str, list[str]]]:
    """For each monolingual text and treebank: a rule's name, its output, and the user's files."""
    texts = {}
    for language in paths.parsers:
        name = language.replace("-", "_")
        for number, (imported, file) in enumerate(paths.imported_monolingual(language).items(), 1):
            texts[f"monolingual_{name}_{number}"] = imported, [file]
        if files := paths.given_treebanks(language):
            texts[f"treebank_{name}"] = paths.treebank_file(language), files
    return texts
