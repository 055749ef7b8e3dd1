"""`clausewise evaluate`: scores for translations and word links, and human evaluation."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clausewise.errors import ClausewiseError, InputError
from clausewise.outputs import check_outputs

if TYPE_CHECKING:
    from clausewise.report.table import Table

Reference = Annotated[Path, typer.Argument(help="Untokenised English, a sentence a line.")]
Systems = Annotated[list[str], typer.Argument(help="Each system's output, as FILE or NAME=FILE.")]
TableFile = Annotated[
    Path, typer.Option("-o", "--output", help="A .tsv file; .md and .tex are written beside it.")
]


def register(app: typer.Typer, steps: typer.Typer) -> None:
    evaluate = typer.Typer(help="Score translations and word links.", no_args_is_help=True)
    for command in (bleu, sheet, judgements, links):
        evaluate.command()(command)
    app.add_typer(evaluate, name="evaluate")
    steps.command("table-bleu")(table_bleu)
    steps.command("translation-ablations")(translation_ablations)


def bleu(
    reference: Reference, systems: Systems, output: TableFile = Path("-"), seed: int = 1
) -> None:
    """BLEU and chrF of each system, with significance against the first."""
    from clausewise.report.tables.bleu import bleu_table

    check_outputs([output], map(Path, _named(systems).values()))
    _write(bleu_table(*_read_outputs(reference, systems), seed), output)


def sheet(
    source: Annotated[Path, typer.Argument(help="The text that was translated.")],
    reference: Reference,
    systems: Systems,
    output: Annotated[Path, typer.Option("-o", "--output", help="The CSV sheet for the judges.")],
    new_key: Annotated[
        Path, typer.Option("--key", help="Where to note which system is A; keep it from them.")
    ],
    sentences: Annotated[int, typer.Option(min=1)] = 100,
    seed: int = 1,
) -> None:
    """Write a blind, shuffled sheet of sentences where two systems differ."""
    from clausewise.corpus.checks.bitext import check_in_step
    from clausewise.evaluation.human_sheet import draw_items
    from clausewise.files import read_lines
    from clausewise.progress import note
    from clausewise.report.tables.human import write_sheet

    check_outputs([output, new_key], map(Path, _named(systems).values()))
    references, outputs = _read_outputs(reference, systems)
    sources = read_lines(source)
    check_in_step(reference, references, source, sources)
    items, answers = draw_items(sources, references, outputs, sentences, seed)
    if len(items) < sentences:
        note(f"The systems differ on only {len(items)} sentences.")
    if (written := write_sheet(items, answers, output, new_key)) != output:
        note(f"{output} has been filled in, so the new sheet is {written}. The key reads both.")


def judgements(
    key: Annotated[Path, typer.Argument(help="The key that was written with the sheet.")],
    sheets: Annotated[list[Path], typer.Argument(help="Each judge's sheet: CSV, TSV or .xlsx.")],
    output: TableFile = Path("-"),
) -> None:
    """Count filled sheets, with the judges' agreement and a sign test."""
    from clausewise.evaluation.human_sheet import read_judges
    from clausewise.report.tables.human import judgement_table

    if len({path.resolve() for path in sheets}) < len(sheets):
        raise ClausewiseError("a sheet is named twice")
    _write(judgement_table(*read_judges(key, sheets)), output)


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
    from clausewise.evaluation.alignment_error import score_files

    for name, value in score_files(gold, system, gold_from_one, system_from_one)._asdict().items():
        print(f"{name}\t{value:.2f}")


def table_bleu(
    reference: Path,
    systems: list[str],
    output: TableFile,
    details: Annotated[list[str], typer.Option(help="NAME=FILE of our own systems' JSON Lines.")],
    seed: int = 1,
    synthetic: bool = False,
) -> None:
    """Score a run's systems beside the published figures."""
    import json
    from statistics import fmean

    from clausewise.files import read_lines
    from clausewise.report.table import write_table
    from clausewise.report.tables.bleu import bleu_table

    references, outputs = _read_outputs(reference, systems)
    shares = {
        system: fmean(json.loads(line)["used_aeps"] for line in read_lines(path))
        for system, path in _named(details).items()
    }
    write_table(bleu_table(references, outputs, seed, shares, synthetic), output)


def translation_ablations(
    reference: Path, systems: list[str], output: TableFile, seed: int = 1, synthetic: bool = False
) -> None:
    """Score the variants of the best translator."""
    from clausewise.report.table import write_table
    from clausewise.report.tables.bleu import ablation_table

    write_table(ablation_table(*_read_outputs(reference, systems), seed, synthetic), output)


def _named(arguments: list[str]) -> dict[str, str]:
    paths = {}
    for argument in arguments:
        is_named = "=" in argument and not Path(argument).exists()
        name, path = argument.split("=", 1) if is_named else (argument, argument)
        if name in paths:
            raise ClausewiseError(f"two systems are called {name!r}")
        paths[name] = path
    return paths


def _read_outputs(reference: Path, systems: list[str]) -> tuple[list[str], dict[str, list[str]]]:
    from clausewise.corpus.checks.bitext import check_in_step
    from clausewise.files import read_lines

    references, outputs = read_lines(reference), {}
    if not references:
        raise InputError(reference, None, "has no sentences")
    for system, path in _named(systems).items():
        outputs[system] = read_lines(path)
        check_in_step(reference, references, path, outputs[system])
    return references, outputs


def _write(table: "Table", output: Path) -> None:
    from clausewise.files import write_lines
    from clausewise.progress import note
    from clausewise.report.table import markdown_lines, write_named_table

    if str(output) == "-":
        write_lines(output, markdown_lines(table))
        return
    for path in write_named_table(table, output):
        note(f"{path} was left as it is, since this command did not write it.")
