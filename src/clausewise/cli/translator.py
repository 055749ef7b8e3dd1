"""`clausewise translator train`, `export` and `clauses`."""

from pathlib import Path
from typing import Annotated

import typer

import clausewise as cw
from clausewise.cli.options import STANDARD, Check, NewModel, Output, Seed, Threads
from clausewise.settings.methods import Seeded
from clausewise.translation.recipes import BASELINE, PACKAGED_SYSTEMS

Links = Annotated[
    Path | None, typer.Option(help="Your own i-j links, source first. Both sides must be CoNLL-U.")
]


def train(
    source: Annotated[
        Path,
        typer.Argument(
            help="A sentence on each line, or CoNLL-U; or both sides, as two columns, TMX or a zip."
        ),
    ],
    output: NewModel,
    target: Annotated[Path | None, typer.Argument(help="Its translation, line for line.")] = None,
    dev: Annotated[
        tuple[Path, Path] | None,
        typer.Option(metavar="SOURCE TARGET", help="Tune on these, not on held-back pairs."),
    ] = None,
    test: Annotated[
        tuple[Path, Path] | None,
        typer.Option(metavar="SOURCE TARGET", help="Score on these, not on held-back pairs."),
    ] = None,
    monolingual: Annotated[
        list[Path] | None, typer.Option(help="More text in the target language. Repeatable.")
    ] = None,
    glossary: Annotated[
        Path | None, typer.Option(help="Terms that are always used: source, a tab, target.")
    ] = None,
    parser: Annotated[
        Path | None,
        typer.Option(help="Parse the source with this folder or spacy:PIPELINE, and keep it."),
    ] = None,
    lang: Annotated[
        str | None, typer.Option(help="Or parse it with Stanza's models for this language.")
    ] = None,
    languages: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="SOURCE TARGET",
            help="Their codes. Only TMX, zips and the German-English systems need them.",
        ),
    ] = None,
    links: Links = None,
    system: Annotated[
        list[str] | None,
        typer.Option(
            help=f"{', '.join(PACKAGED_SYSTEMS)}. Repeatable. By default best, and phrase if small."
        ),
    ] = None,
    seed: Seed = Seeded.seed,
    threads: Threads = None,
    check: Check = True,
) -> None:
    """Train and tune a translator on parallel text."""
    cw.train_translator(
        source,
        target,
        output,
        dev=dev,
        test=test,
        monolingual=monolingual or (),
        glossary=glossary,
        parser=parser,
        lang=lang,
        languages=languages,
        links=links,
        systems=system or (),
        seed=seed,
        threads=threads,
        check=check,
    )


def export(
    model: Annotated[Path, typer.Argument(help="A translator.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for Moses's files.")],
    system: Annotated[str, typer.Option(help="The system whose table to write.")] = BASELINE,
) -> None:
    """Write a phrase table in Moses's format, with all else that Moses needs to decode."""
    cw.export_translator(model, output, system)


def clauses(
    source: Annotated[Path, typer.Argument(help="German trees, in CoNLL-U.")],
    target: Annotated[Path, typer.Argument(help="The trees of their English translations.")],
    output: Output = STANDARD,
    links: Links = None,
    threads: Threads = None,
) -> None:
    """Write each German clause with its English clause and its AEP, as JSON Lines."""
    cw.write_clause_pairs(source, target, output, links, threads)
