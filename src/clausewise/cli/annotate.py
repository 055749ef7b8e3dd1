"""`clausewise annotate`."""

import os
import signal
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from clausewise.cli.align import Languages
from clausewise.cli.options import Check, Lang, ParserFolder, Seed, SplitSentences, Threads
from clausewise.cli.roles.corpora import To
from clausewise.cli.roles.training import Cached, Inventory, Treebanks
from clausewise.corpus.formats.suffixes import chosen_layout
from clausewise.errors import ClausewiseError
from clausewise.outputs import check_outputs
from clausewise.settings.methods import Seeded


def annotate(
    project: Annotated[
        Path | None, typer.Argument(help="The project's folder. It is made if it is new.")
    ] = None,
    text: Annotated[
        list[Path] | None, typer.Option(help="Raw text or trees to annotate. Repeatable.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default, 8642 or the next free one.")
    ] = None,
    browser: Annotated[
        bool, typer.Option(help="Open the page in a browser, if run from a desktop's terminal.")
    ] = True,
    demo: Annotated[bool, typer.Option("--demo", help="Try the page, with no files.")] = False,
    model: Annotated[Path | None, typer.Option(help="Start from this labeller's guesses.")] = None,
    corpus: Annotated[
        list[Path] | None, typer.Option(help="Start from this role corpus. Repeatable.")
    ] = None,
    bitext: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE [FILE]", help="Start from the roles that a bitext projects."),
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option(help="The bitext's source corpus or model. By default, English PropBank."),
    ] = None,
    links: Annotated[Path | None, typer.Option(help="The bitext's i-j links.")] = None,
    languages: Languages = None,
    source_parser: Annotated[Path | None, typer.Option(help="The source's parser.")] = None,
    source_lang: Annotated[str | None, typer.Option(help="Or: its language, for Stanza.")] = None,
    frames: Inventory = None,
    parser: ParserFolder = None,
    lang: Lang = None,
    treebank: Treebanks = None,
    split_sentences: SplitSentences = False,
    output: Annotated[
        Path | None, typer.Option("--export", help="Write the accepted sentences here, and stop.")
    ] = None,
    to: To = None,
    save: Annotated[
        Path | None, typer.Option("--save-model", help="Save a labeller in this folder, and stop.")
    ] = None,
    seed: Seed = Seeded.seed,
    threads: Threads = None,
    check: Check = True,
    cache: Cached = True,
) -> None:
    """Annotate roles in the browser, with a model that learns from each correction."""
    from clausewise.annotation.web.server import address, listen, serve
    from clausewise.library.annotation import demo_project, open_project

    if to and not output:
        raise ClausewiseError("--to is the layout for --export FILE")
    check_outputs(filter(None, (output, save)), ())
    if output:
        chosen_layout(output, to)  # a wrong suffix is refused before the work
    background = not (output or save)
    if demo:
        if any((text, model, corpus, bitext, frames, parser, lang, treebank)):
            raise ClausewiseError("--demo brings its own text and model; leave it out to use yours")
        opened = partial(demo_project, project, background=background)
    elif project:
        opened = partial(
            open_project,
            *(project, text or ()),
            model=model,
            corpus=corpus or (),
            bitext=bitext or (),
            source=source,
            links=links,
            languages=languages,
            source_parser=source_parser,
            source_lang=source_lang,
            frames=frames,
            parser=parser,
            lang=lang,
            treebank=treebank or (),
            split_sentences=split_sentences,
            check=check,
            seed=seed,
            threads=threads,
            cache=cache,
            background=background,
        )
    else:
        raise ClausewiseError("name a project's folder, or try `clausewise annotate --demo`")

    if not background:
        with opened() as work:
            warnings = work.export(output, to, overwrite=True) if output else []
            if save:
                work.save_model(save, overwrite=True)
                warnings += work.model_warnings()
        for warning in warnings:
            print(f"warning: {warning}", file=sys.stderr)
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The port comes first, so that a busy one is told before the long work.
    with listen(port) as listener, opened() as work, suppress(KeyboardInterrupt):
        print(address(listener), flush=True)
        print("The page is at that address. Ctrl-C stops the server.", file=sys.stderr)
        # With no desktop, a browser for the terminal would open instead.
        has_desktop = sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ}
        if browser and has_desktop and sys.stdout.isatty() and "SSH_TTY" not in os.environ:
            typer.launch(address(listener))
        serve(work, listener)
