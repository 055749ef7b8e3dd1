"""`clausewise translate` and `clausewise language-model`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import clausewise as cw
from clausewise.cli.options import STANDARD, Check, Lang, Output, ParserFolder, Threads
from clausewise.settings.methods import LanguageModelSettings
from clausewise.translation.recipes import DEFAULT_SYSTEM, PACKAGED_SYSTEMS


def translate(
    model: Annotated[Path, typer.Argument(help="A translator, such as models/translator.")],
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="German: CoNLL-U, or a sentence on each line.")
    ],
    system: Annotated[str, typer.Option(help=", ".join(PACKAGED_SYSTEMS))] = DEFAULT_SYSTEM,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Show each clause's decisions and tree, and the phrases."),
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Write JSON Lines, with all that --explain shows.")
    ] = False,
    output: Output = STANDARD,
    parser: ParserFolder = None,
    lang: Lang = None,
    threads: Threads = None,
    check: Check = True,
) -> None:
    """Translate German into English, one line for each sentence."""
    from clausewise.files import write_lines
    from clausewise.library.translation import translate_sentences

    shown = explain or as_json
    results = translate_sentences(model, source, system, threads, parser, lang, check, shown)
    if as_json:
        write_lines(output, (json.dumps(r.to_json(), ensure_ascii=False) for r in results))
    else:
        write_lines(output, (r.explained() if explain else r.translation for r in results))


def language_model(
    texts: Annotated[list[Path], typer.Argument(help="Tokenised text or CoNLL-U.")],
    output: Output = STANDARD,
    order: Annotated[
        int, typer.Option(min=1, max=10, help="The longest n-gram.")
    ] = LanguageModelSettings.order,
    prune_from: Annotated[
        int | None, typer.Option(min=2, help="Drop n-grams of this length or more that occur once.")
    ] = None,
    keep_case: Annotated[bool, typer.Option("--keep-case", help="Do not lower the case.")] = False,
) -> None:
    """Estimate a modified Kneser-Ney language model, and write it in the ARPA format."""
    cw.write_language_model(texts, output, order, prune_from, keep_case)
