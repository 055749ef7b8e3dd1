"""Scoring translations, and judging them by hand."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from clausewise.corpus.bitext import Bitext
from clausewise.corpus.checks.bitext import check_bitext, check_in_step
from clausewise.corpus.formats.io import read_side, read_treebank
from clausewise.corpus.sides import side_text
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError, InputError
from clausewise.evaluation.human_sheet import draw_items, read_judges
from clausewise.evaluation.meaning.errors import MeaningCheck
from clausewise.evaluation.meaning.lexicon import Lexicon
from clausewise.files import StrPath, read_lines
from clausewise.outputs import check_outputs
from clausewise.progress import note
from clausewise.report.table import Table
from clausewise.report.tables import human
from clausewise.report.tables.bleu import bleu_table
from clausewise.report.tables.meaning import meaning_table
from clausewise.runtime.threads import available_cores
from clausewise.settings.methods import Sheet


def score_translations(
    reference: StrPath, systems: Mapping[str, StrPath], seed: int = Sheet.seed
) -> Table:
    """BLEU and chrF of each named system's file, with significance against the first."""
    return bleu_table(*read_translations(reference, systems), seed)


def count_meaning_errors(
    source: StrPath,
    reference: StrPath,
    systems: Mapping[str, StrPath],
    languages: tuple[str, str] | None = None,
    bitext: tuple[StrPath, StrPath] | None = None,
) -> Table:
    """How often each named system's file loses or invents a negation, number, name, verb or noun.

    Negation needs the codes of the `languages`. Verbs and nouns need trees for the `source`, and a
    `bitext` of trees, source first, from which their translations are learnt.
    """
    references, outputs = read_translations(reference, systems)
    given, lexicon = read_side(source), None
    check_in_step(reference, references, source, side_text(given))
    if bitext:
        from clausewise.alignment.aligner import align

        if not isinstance(given, Treebank):
            raise InputError(source, None, "is raw text, but verbs and nouns are found in trees")
        first, second = map(read_treebank, bitext)
        check_bitext(bitext[0], first, bitext[1], second)
        links = align(second.tokens(), first.tokens(), threads=available_cores())
        lexicon = Lexicon.of(Bitext(first, second, links.flipped()))
    check = MeaningCheck(given, references, languages or (None, None), lexicon)
    return meaning_table({"": {name: check.errors(lines) for name, lines in outputs.items()}})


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
