"""`clausewise evaluate`: scores for translations and word links, and human evaluation."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import clausewise as cw
from clausewise.cli.options import STANDARD, Seed
from clausewise.errors import ClausewiseError
from clausewise.outputs import check_outputs
from clausewise.settings.methods import Sheet

if TYPE_CHECKING:
    from clausewise.report.table import Table

Reference = Annotated[Path, typer.Argument(help="Untokenised text, a sentence a line.")]
Systems = Annotated[list[str], typer.Argument(help="Each system's output, as FILE or NAME=FILE.")]
TableFile = Annotated[
    Path, typer.Option("-o", "--output", help="A .tsv file; .md and .tex are written beside it.")
]


def bleu(
    reference: Reference, systems: Systems, output: TableFile = STANDARD, seed: Seed = Sheet.seed
) -> None:
    """BLEU and chrF of each system, with significance against the first."""
    files = _named(systems)
    check_outputs([output], map(Path, files.values()))
    _write(cw.score_translations(reference, files, seed), output)


def meaning(
    source: Annotated[Path, typer.Argument(help="The text that was translated, or its trees.")],
    reference: Reference,
    systems: Systems,
    languages: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="SOURCE TARGET", help="Their codes, to count negations."),
    ] = None,
    bitext: Annotated[
        tuple[Path, Path] | None,
        typer.Option(metavar="SOURCE TARGET", help="Parallel trees, to count verbs and nouns."),
    ] = None,
    output: TableFile = STANDARD,
) -> None:
    """Count the sentences in which each system loses or invents a negation, number or name."""
    files = _named(systems)
    check_outputs([output], map(Path, files.values()))
    _write(cw.count_meaning_errors(source, reference, files, languages, bitext), output)


def sheet(
    source: Annotated[Path, typer.Argument(help="The text that was translated.")],
    reference: Reference,
    systems: Systems,
    output: Annotated[Path, typer.Option("-o", "--output", help="The CSV sheet for the judges.")],
    new_key: Annotated[
        Path, typer.Option("--key", help="Where to note which system is A; keep it from them.")
    ],
    sentences: Annotated[int, typer.Option(min=1)] = Sheet.human_sentences,
    seed: Seed = Sheet.seed,
) -> None:
    """Write a blind, shuffled sheet of sentences where two systems differ."""
    cw.write_sheet(source, reference, _named(systems), output, new_key, sentences, seed)


def judgements(
    key: Annotated[Path, typer.Argument(help="The key that was written with the sheet.")],
    sheets: Annotated[list[Path], typer.Argument(help="Each judge's sheet: CSV, TSV or .xlsx.")],
    output: TableFile = STANDARD,
) -> None:
    """Count filled sheets, with the judges' agreement and a sign test."""
    _write(cw.count_judgements(key, sheets), output)


def links(
    gold: Annotated[Path, typer.Argument(help="Sure links as 1-2, possible ones as 1p2 or 1?2.")],
    system: Path,
    gold_from_one: Annotated[
        bool, typer.Option("--gold-from-one", help="The gold links count words from 1.")
    ] = False,
    system_from_one: Annotated[
        bool, typer.Option("--system-from-one", help="The system's links count words from 1.")
    ] = False,
) -> None:
    """Precision, recall and error rate of i-j links."""
    score = cw.score_link_files(gold, system, gold_from_one, system_from_one)
    for name, value in score._asdict().items():
        print(f"{name}\t{value:.2f}")


def _named(arguments: list[str]) -> dict[str, str]:
    paths = {}
    for argument in arguments:
        is_named = "=" in argument and not Path(argument).exists()
        name, path = argument.split("=", 1) if is_named else (argument, argument)
        if name in paths:
            raise ClausewiseError(f"two systems are called {name!r}")
        paths[name] = path
    return paths


def _write(table: "Table", output: Path) -> None:
    from clausewise.files import write_lines
    from clausewise.progress import note
    from clausewise.report.table import markdown_lines, write_named_table

    if str(output) == "-":
        write_lines(output, markdown_lines(table))
        return
    for path in write_named_table(table, output):
        note(f"{path} was left as it is, since this command did not write it.")
