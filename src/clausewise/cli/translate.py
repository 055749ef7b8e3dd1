"""`clausewise translate`, `clausewise reorder` and `clausewise language-model`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import clausewise as cw
from clausewise.cli.options import STANDARD, Check, Lang, Output, ParserFolder, Threads
from clausewise.settings.methods import LanguageModelSettings
from clausewise.translation.recipes import PACKAGED_SYSTEMS

Model = Annotated[Path, typer.Argument(help="A translator's folder.")]
Source = Annotated[
    Path, typer.Argument(metavar="INPUT", help="Raw text with a sentence on each line, or CoNLL-U.")
]
SystemName = Annotated[
    str | None, typer.Option(help=f"{', '.join(PACKAGED_SYSTEMS)}. By default, the model's best.")
]


def translate(
    model: Model,
    source: Source,
    system: SystemName = None,
    glossary: Annotated[
        Path | None, typer.Option(help="A table of terms, each with the translation to use.")
    ] = None,
    n_best: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Write the N best translations, in Moses's format."),
    ] = None,
    links: Annotated[
        bool, typer.Option("--links", help="Add ||| and the word links to each translation.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the phrases used, and any AEP's decisions.")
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
    """Translate text, one line for each line or tree."""
    from clausewise.files import write_lines
    from clausewise.library.translation import Request
    from clausewise.translation.result import Result

    def shown(sentence: int, result: Result) -> str:
        if as_json:
            return json.dumps({"sentence": sentence} | result.to_json(), ensure_ascii=False)
        line = result.n_best_entry(sentence) if n_best else result.with_links()
        return result.explained(line) if explain else line

    request = Request(model, source, system, threads, parser, lang, check, glossary)
    lists = enumerate(request.n_best(n_best or 1, links))
    write_lines(output, (shown(row, result) for row, results in lists for result in results))


def reorder(
    model: Model,
    source: Source,
    system: Annotated[
        str | None, typer.Option(help="best or restructured. By default, the model's best.")
    ] = None,
    output: Output = STANDARD,
    parser: ParserFolder = None,
    lang: Lang = None,
    threads: Threads = None,
    check: Check = True,
) -> None:
    """Write text in its own language, with its words in the target language's order."""
    from clausewise.files import write_lines
    from clausewise.library.translation import Request

    write_lines(output, Request(model, source, system, threads, parser, lang, check).reordered())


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
