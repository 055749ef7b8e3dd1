"""`clausewise translate`, and the workflow's steps that tune, run and package the systems."""

import json
from pathlib import Path
from typing import Annotated

import typer

from clausewise.cli.parse import Check

Parts = Annotated[list[str], typer.Option("--part", help="NAME=FOLDER of a model.")]
Systems = Annotated[
    list[Path] | None, typer.Option("--tuned", help="A tuned system, as SYSTEM.json.")
]


def register(app: typer.Typer, steps: typer.Typer) -> None:
    app.command()(translate)
    steps.command("tune")(tune)
    steps.command("translate-test")(translate_test)
    steps.command("package-translator")(package)


def translate(
    model: Annotated[Path, typer.Argument(help="A translator, such as models/translator.")],
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="German: CoNLL-U, or a sentence on each line.")
    ],
    system: Annotated[
        str,
        typer.Option(help="phrase, restructured, aep, aep-first-best, aep-lattice, or best."),
    ] = "best",
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Show each clause's decisions and tree, and the phrases."),
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Write JSON Lines, with all that --explain shows.")
    ] = False,
    output: Annotated[Path, typer.Option("-o", "--output")] = Path("-"),
    parser: Annotated[Path | None, typer.Option(help="Parse raw text with this parser.")] = None,
    lang: Annotated[str | None, typer.Option(help="Parse raw text with Stanza's model.")] = None,
    threads: Annotated[int | None, typer.Option(min=1, help="[default: all cores]")] = None,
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


def tune(
    system: str,
    german: Path,
    english: Path,
    output: Path,
    parts: Parts,
    tuned: Systems = None,
    without: Annotated[list[str] | None, typer.Option(help="An ingredient to leave out.")] = None,
    sentences: Annotated[int, typer.Option(min=1)] = 2000,
    rounds: int = 4,
    n_best: int = 100,
    pop_limit: int = 200,
    distortion_limit: int = 6,
    seed: int = 0,
    threads: int = 1,
) -> None:
    """Tune a system's weights on a dev set."""
    from clausewise.corpus.bitext import check_parallel
    from clausewise.corpus.formats.io import read_tokens, read_treebank
    from clausewise.files import write_json
    from clausewise.phrases.decoder.decoder import SearchSettings
    from clausewise.phrases.tuning.expected_bleu import TuningSettings
    from clausewise.translation.assembly import assemble, tune_system
    from clausewise.translation.recipes import recipe_of, seed_of
    from clausewise.translation.system import System

    trees, references = read_treebank(german), read_tokens(english)
    check_parallel(german, trees, english, references)
    search = SearchSettings(pop_limit, distortion_limit=distortion_limit)
    translator = assemble(parts, tuned or [])
    translator.systems[system] = System.untuned(recipe_of(system, without or []), search)
    settings = TuningSettings(rounds, n_best, seed + (seed_of(system) or 0))
    result = tune_system(translator, system, trees, references, sentences, settings, threads)
    write_json(output, result.to_json())


def translate_test(
    system: str,
    german: Path,
    text: Path,
    details: Path,
    parts: Parts,
    tuned: Systems = None,
    threads: int = 1,
) -> None:
    """Translate trees with one system, into text and into JSON Lines."""
    from clausewise.corpus.formats.io import read_treebank
    from clausewise.files import write_lines
    from clausewise.translation.assembly import assemble

    results = assemble(parts, tuned or []).translate(read_treebank(german), system, threads)
    write_lines(text, (result.translation for result in results))
    write_lines(details, (json.dumps(result.to_json(), ensure_ascii=False) for result in results))


def package(folder: Path, parts: Parts, tuned: Systems = None) -> None:
    """Gather the models and the tuned systems into one translator."""
    from clausewise.translation.assembly import assemble

    assemble(parts, tuned or []).save(folder)
