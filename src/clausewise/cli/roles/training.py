"""`clausewise roles train`, `english` and `bootstrap`."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import clausewise as cw
from clausewise.cli.align import Languages
from clausewise.cli.options import (
    Check,
    Lang,
    NewModel,
    ParserFolder,
    Seed,
    Threads,
)
from clausewise.cli.roles.options import Partial
from clausewise.settings.methods import (
    JointInference,
    MethodWithoutBitext,
    RoleMethod,
    RoleTraining,
    Seeded,
)

Corpora = Annotated[
    list[Path], typer.Argument(help="One or more role corpora, in any supported layout.")
]
Treebanks = Annotated[
    list[Path] | None, typer.Option(help="Or train the fast parser on these trees. Repeatable.")
]
Inventory = Annotated[
    Path | None,
    typer.Option(help="Limit senses and roles to PropBank's XML frames, or to a table of frames."),
]
Encoder = Annotated[
    str | None,
    typer.Option(help="For `best-encoder`: a Hugging Face model or folder, instead of XLM-R."),
]
Method = Annotated[
    MethodWithoutBitext, typer.Option(help="`best-encoder` needs the `encoder` extra.")
]
Cached = Annotated[bool, typer.Option(help="Reuse the slow work of earlier runs, and keep it.")]


class BitextCommand(TyperCommand):
    """A command whose `--bitext` takes one file or two, which Click has no way to say."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        for place in reversed(range(len(args) - 2)):
            option, first, second = args[place : place + 3]
            holds_both = {".tmx", ".zip"} & set(Path(first.lower()).suffixes)
            if option == "--bitext" and not holds_both and not re.match("-.", second):
                args.insert(place + 2, option)
        return super().parse_args(ctx, args)


def train(
    corpus: Corpora,
    output: NewModel,
    method: Method = "best",
    encoder: Encoder = None,
    source: Annotated[
        Path | None,
        typer.Option(help="For `best-encoder`: a corpus to learn first, not English PropBank."),
    ] = None,
    partial: Partial = None,
    parser: ParserFolder = None,
    lang: Lang = None,
    treebank: Treebanks = None,
    frames: Inventory = None,
    seed: Seed = Seeded.seed,
    threads: Threads = None,
    check: Check = True,
    cache: Cached = True,
) -> None:
    """Train a labeller on a corpus alone. A parser parses it again, and is kept in the model."""
    check_target(output)
    model = cw.train(
        *(corpus, partial, seed),
        method=method,
        encoder=encoder,
        source=source,
        parser=parser,
        lang=lang,
        treebank=treebank or (),
        frames=frames,
        threads=threads,
        check=check,
        cache=cache,
    )
    save(model, output)


def english(
    output: NewModel,
    method: Method = "best",
    encoder: Encoder = None,
    parser: ParserFolder = None,
    lang: Lang = None,
    seed: Seed = Seeded.seed,
    threads: Threads = None,
    cache: Cached = True,
) -> None:
    """Build a labeller of raw English text, from PropBank data that is downloaded once."""
    check_target(output)
    model = cw.english_labeller(
        method, encoder=encoder, parser=parser, lang=lang, seed=seed, threads=threads, cache=cache
    )
    save(model, output)


def bootstrap(
    bitext: Annotated[
        list[Path],
        typer.Option(
            metavar="FILE [FILE]",
            help="Two files of raw text or trees, source first. "
            "Or one: two columns, TMX, or a zip from OPUS.",
        ),
    ],
    output: NewModel,
    corpus: Annotated[
        list[Path] | None,
        typer.Argument(help="Your role corpora. With none, the labeller has the source's scheme."),
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option(help="The source language's corpus or model. By default, English PropBank."),
    ] = None,
    languages: Languages = None,
    links: Annotated[
        Path | None, typer.Option(help="i-j links, source first. By default they are computed.")
    ] = None,
    method: Annotated[
        RoleMethod,
        typer.Option(help="`best-encoder` needs the `encoder` extra. `paper` is the 2013 COMB."),
    ] = RoleTraining.method,
    encoder: Encoder = None,
    mapping: Annotated[
        Path | None, typer.Option(help="Known lines of `[LEMMA] SOURCE_ROLE -> TARGET_ROLE...`.")
    ] = None,
    rounds: Annotated[
        int, typer.Option(min=1, help="Rounds of the paper's method.")
    ] = JointInference.rounds,
    partial: Partial = None,
    parser: ParserFolder = None,
    lang: Lang = None,
    treebank: Treebanks = None,
    frames: Inventory = None,
    source_parser: Annotated[
        Path | None, typer.Option(help="By default, one is trained on the source corpus's trees.")
    ] = None,
    source_lang: Annotated[str | None, typer.Option(help="Or: its language, for Stanza.")] = None,
    seed: Seed = Seeded.seed,
    threads: Threads = None,
    check: Check = True,
    cache: Cached = True,
) -> None:
    """Train a labeller on a small corpus, with the help of another language and a bitext."""
    check_target(output)
    model = cw.bootstrap(
        *(corpus or (), source, bitext, links, method, mapping, partial, seed, threads),
        encoder=encoder,
        joint=JointInference(rounds=rounds),
        parser=parser,
        lang=lang,
        source_parser=source_parser,
        source_lang=source_lang,
        treebank=treebank or (),
        frames=frames,
        languages=languages,
        check=check,
        cache=cache,
    )
    save(model, output)


def save(model: "cw.RoleModel", output: Path) -> None:
    model.save(output)
    print(model.summary())


def check_target(output: Path) -> None:
    from clausewise.roles.labeller.pipeline import MODEL_KIND
    from clausewise.store import check_model_target

    check_model_target(output, MODEL_KIND)
