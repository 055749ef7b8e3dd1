"""Scoring translations, and judging them by hand."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from clausewise.corpus.checks.bitext import check_in_step
from clausewise.errors import ClausewiseError, InputError
from clausewise.evaluation.human_sheet import draw_items, read_judges
from clausewise.files import StrPath, read_lines
from clausewise.outputs import check_outputs
from clausewise.progress import note
from clausewise.report.table import Table
from clausewise.report.tables import human
from clausewise.report.tables.bleu import bleu_table
from clausewise.settings.methods import Sheet


def score_translations(
    reference: StrPath, systems: Mapping[str, StrPath], seed: int = Sheet.seed
) -> Table:
    """BLEU and chrF of each named system's file, with significance against the first."""
    return bleu_table(*read_translations(reference, systems), seed)


def write_sheet(
    source: StrPath,
    reference: StrPath,
    systems: Mapping[str, StrPath],
    sheet: StrPath,
    key: StrPath,
    sentences: int = Sheet.human_sentences,
    seed: int = Sheet.seed,
) -> None:
    """Write a blind, shuffled sheet of sentences where two systems differ, and its key."""
    check_outputs([Path(sheet), Path(key)], map(Path, [source, reference, *systems.values()]))
    references, outputs = read_translations(reference, systems)
    sources = read_lines(source)
    check_in_step(reference, references, source, sources)
    items, answers = draw_items(sources, references, outputs, sentences, seed)
    if len(items) < sentences:
        note(f"The systems differ on only {len(items)} sentences.")
    if (written := human.write_sheet(items, answers, Path(sheet), Path(key))) != Path(sheet):
        note(f"{sheet} has been filled in, so the new sheet is {written}. The key reads both.")


def count_judgements(key: StrPath, sheets: Sequence[StrPath]) -> Table:
    """The votes on filled sheets, with the judges' agreement and a sign test."""
    if len({Path(path).resolve() for path in sheets}) < len(sheets):
        raise ClausewiseError("a sheet is named twice")
    return human.judgement_table(*read_judges(Path(key), list(map(Path, sheets))))


def read_translations(
    reference: StrPath, systems: Mapping[str, StrPath]
) -> tuple[list[str], dict[str, list[str]]]:
    """The reference's lines, and each system's, which must be in step with them."""
    references, outputs = read_lines(reference), {}
    if not references:
        raise InputError(reference, None, "has no sentences")
    for system, path in systems.items():
        outputs[system] = read_lines(path)
        check_in_step(reference, references, path, outputs[system])
    return references, outputs
