"""`clausewise roles ...`"""

import json
from pathlib import Path
from typing import Annotated

import typer

import clausewise as cw
from clausewise.cli.options import (
    STANDARD,
    Check,
    Lang,
    NewModel,
    Output,
    ParserFolder,
    Seed,
    Threads,
)
from clausewise.settings.methods import Given, JointInference, RoleMethod, RoleTraining, Seeded

Corpus = Annotated[Path, typer.Argument(help="Trees with roles, in any supported layout.")]
Model = Annotated[Path, typer.Argument(help="A model's folder.")]
Kept = Annotated[
    Given,
    typer.Option(help="What to keep of the input's own marks. Its senses and roles never count."),
]
Partial = Annotated[
    bool | None,
    typer.Option(
        "--partial/--complete",
        help="Whether only some predicates are labelled. By default the corpus itself tells.",
    ),
]


def train(
    corpus: Corpus,
    output: NewModel,
    partial: Partial = None,
    parser: ParserFolder = None,
    lang: Lang = None,
    seed: Seed = Seeded.seed,
    threads: Threads = None,
    check: Check = True,
) -> None:
    """Train a labeller on a corpus alone. A parser parses it again, and is kept in the model."""
    _check_target(output)
    model = cw.train(corpus, partial, seed, parser=parser, lang=lang, threads=threads, check=check)
    model.save(output)
    print(model.summary())


def bootstrap(
    corpus: Corpus,
    source: Annotated[Path, typer.Option(help="The source language's corpus, or its model.")],
    bitext: Annotated[
        tuple[Path, Path], typer.Option(metavar="SOURCE TARGET", help="Trees, or raw text.")
    ],
    output: NewModel,
    links: Annotated[
        Path | None, typer.Option(help="i-j links, source first. By default they are computed.")
    ] = None,
    method: Annotated[
        RoleMethod,
        typer.Option(help="`best-encoder` needs the `encoder` extra. `paper` is the 2013 COMB."),
    ] = RoleTraining.method,
    encoder: Annotated[
        str | None,
        typer.Option(help="For `best-encoder`: a Hugging Face model or folder, instead of XLM-R."),
    ] = None,
    mapping: Annotated[
        Path | None, typer.Option(help="Known lines of `[LEMMA] SOURCE_ROLE -> TARGET_ROLE...`.")
    ] = None,
    rounds: Annotated[
        int, typer.Option(min=1, help="Rounds of the paper's method.")
    ] = JointInference.rounds,
    partial: Partial = None,
    parser: ParserFolder = None,
    lang: Lang = None,
    source_parser: Annotated[Path | None, typer.Option(help="For a raw source side.")] = None,
    source_lang: Annotated[str | None, typer.Option(help="Or: its language, for Stanza.")] = None,
    seed: Seed = Seeded.seed,
    threads: Threads = None,
    check: Check = True,
) -> None:
    """Train a labeller on a small corpus, with the help of another language and a bitext."""
    _check_target(output)
    model = cw.bootstrap(
        *(corpus, source, bitext, links, method, mapping, partial, seed, threads),
        encoder=encoder,
        joint=JointInference(rounds=rounds),
        parser=parser,
        lang=lang,
        source_parser=source_parser,
        source_lang=source_lang,
        check=check,
    )
    model.save(output)
    print(model.summary())


def _check_target(output: Path) -> None:
    from clausewise.roles.labeller.pipeline import MODEL_KIND
    from clausewise.store import check_model_target

    check_model_target(output, MODEL_KIND)


def check(corpus: Corpus) -> None:
    """List a corpus's faults and likely typing errors by line, and count its roles."""
    report = cw.check(corpus)
    print(report)
    raise typer.Exit(int(report.has_errors))


def label(
    model: Model,
    input: Annotated[Path, typer.Argument(help="Trees, or raw text with a sentence on each line.")],
    given: Kept = "nothing",
    output: Output = STANDARD,
    jsonl: Annotated[
        bool,
        typer.Option("--jsonl", help="Write spans and confidence. A .jsonl output implies it."),
    ] = False,
    parser: ParserFolder = None,
    lang: Lang = None,
    threads: Threads = None,
    check: Check = True,
) -> None:
    """Label predicates, senses, arguments and roles, in the layout of the input."""
    from clausewise.library.corpora import write_batches
    from clausewise.library.roles import label_batches

    write_batches(output, label_batches(model, input, given, threads, parser, lang, check), jsonl)


def score(
    gold: Corpus,
    system: Annotated[Path, typer.Argument(help="The same sentences, labelled by a system.")],
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON.")] = False,
    partial: Annotated[
        bool, typer.Option("--partial", help="Score only the predicates that GOLD labels.")
    ] = False,
) -> None:
    """Print the accuracy of roles, and CoNLL-2009's precision, recall and F1, in percent."""
    from clausewise.library.roles import score_report

    report = score_report(gold, system, partial)
    print(json.dumps(report.as_dict(), indent=1) if as_json else report)


def suggest(
    model: Model,
    pool: Annotated[Path, typer.Argument(help="Unlabelled trees, or raw text.")],
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="How many sentences.")],
    given: Kept = "nothing",
    output: Output = STANDARD,
    parser: ParserFolder = None,
    lang: Lang = None,
    threads: Threads = None,
    check: Check = True,
) -> None:
    """Pick the sentences most worth annotating next, and write them labelled, for correction."""
    chosen = cw.suggest(
        model, pool, count, given, parser=parser, lang=lang, threads=threads, check=check
    )
    chosen.write(output)
