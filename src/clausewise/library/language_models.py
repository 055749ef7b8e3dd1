"""Estimating a language model."""

from collections.abc import Sequence
from pathlib import Path

from clausewise.files import StrPath
from clausewise.outputs import check_outputs
from clausewise.phrases.lm.arpa_writer import write_arpa
from clausewise.phrases.lm.marked_text import estimate_from_files
from clausewise.settings.methods import LanguageModelSettings


def write_language_model(
    texts: Sequence[StrPath],
    output: StrPath,
    order: int = LanguageModelSettings.order,
    prune_from: int | None = None,
    keep_case: bool = False,
) -> None:
    """Estimate a modified Kneser-Ney model from tokenised text or trees, and write it as ARPA."""
    check_outputs([Path(output)], map(Path, texts))
    write_arpa(output, estimate_from_files(texts, order, prune_from, keep_case))
