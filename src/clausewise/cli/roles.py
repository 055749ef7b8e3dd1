"""`clausewise roles ...`"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from clausewise.cli import roles_steps

Corpus = Annotated[Path, typer.Argument(help="Trees with roles, in any supported layout.")]
Model = Annotated[Path, typer.Argument(help="A model's folder.")]
NewModel = Annotated[Path, typer.Option("--output", "-o", help="The folder for the model.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="By default, standard output.")]
Given = Annotated[
    Literal["arguments", "predicates", "nothing"],
    typer.Option(help="What to keep of the input's own marks. Its senses and roles never count."),
]
Partial = Annotated[
    bool | None,
    typer.Option(
        "--partial/--complete",
        help="Whether only some predicates are labelled. By default the corpus itself tells.",
    ),
]
ParserFolder = Annotated[
    Path | None, typer.Option(help="A trained parser for raw text. A new model keeps a copy.")
]
Lang = Annotated[str | None, typer.Option(help="Or: the language, to parse with Stanza.")]
Seed = Annotated[int, typer.Option(min=0)]
Threads = Annotated[int | None, typer.Option(min=1, help="By default, all cores.")]
STANDARD = Path("-")


def train(
    corpus: Corpus,
    output: NewModel,
    partial: Partial = None,
    parser: ParserFolder = None,
    lang: Lang = None,
    seed: Seed = 0,
) -> None:
    """Train a labeller on a corpus alone."""
    from clausewise.roles import inputs, methods
    from clausewise.roles.labeller import MODEL_KIND
    from clausewise.roles.summary import training_summary
    from clausewise.store import check_model_target

    check_model_target(output, MODEL_KIND)
    stored_parser = inputs.ParserChoice(parser, lang).to_bundle()
    trained = methods.train(inputs.read_labelled(corpus), partial, seed)
    replace(trained.labeller, parser=stored_parser).save(output)
    print(*training_summary(trained), sep="\n")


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
        Literal["best", "best-encoder", "paper"],
        typer.Option(help="`best-encoder` needs the `encoder` extra. `paper` is the 2013 COMB."),
    ] = "best",
    encoder: Annotated[
        str | None,
        typer.Option(help="For `best-encoder`: a Hugging Face model or folder, instead of XLM-R."),
    ] = None,
    mapping: Annotated[
        Path | None, typer.Option(help="Known lines of `[LEMMA] SOURCE_ROLE -> TARGET_ROLE...`.")
    ] = None,
    rounds: Annotated[int, typer.Option(min=1, help="Rounds of the paper's method.")] = 1,
    partial: Partial = None,
    parser: ParserFolder = None,
    lang: Lang = None,
    source_parser: Annotated[Path | None, typer.Option(help="For a raw source side.")] = None,
    source_lang: Annotated[str | None, typer.Option(help="Or: its language, for Stanza.")] = None,
    seed: Seed = 0,
    threads: Threads = None,
) -> None:
    """Train a labeller on a small corpus, with the help of another language and a bitext."""
    from clausewise.compiled import available_cores
    from clausewise.progress import note
    from clausewise.roles import inputs, methods
    from clausewise.roles.bootstrap import Bootstrapping
    from clausewise.roles.labeller import MODEL_KIND
    from clausewise.roles.summary import training_summary
    from clausewise.store import check_model_target

    check_model_target(output, MODEL_KIND)
    chosen = methods.choose(method, encoder, rounds)
    cores = threads or available_cores()
    labelled, teacher = inputs.read_labelled(corpus), inputs.read_source(source)
    stated = inputs.read_stated_mapping(mapping, teacher, labelled)
    parsers = (
        inputs.ParserChoice(source_parser, source_lang, getattr(teacher, "parser", None)),
        inputs.ParserChoice(parser, lang),
    )
    stored_parser = parsers[1].to_bundle()
    note("Reading the bitext" if links else "Reading and aligning the bitext")
    parallel = inputs.read_parallel(bitext, parsers, links, labelled, cores)
    note("Training and cross-validating")
    settings = Bootstrapping(rounds=rounds, mapping=stated, seed=seed)
    trained = methods.bootstrap(labelled, teacher, parallel, chosen, settings, partial, cores)
    replace(trained.labeller, parser=stored_parser).save(output)
    print(*training_summary(trained), sep="\n")


def label(
    model: Model,
    input: Annotated[Path, typer.Argument(help="Trees, or raw text with a sentence on each line.")],
    given: Given = "nothing",
    output: Output = STANDARD,
    jsonl: Annotated[
        bool,
        typer.Option("--jsonl", help="Write spans and confidence. A .jsonl output implies it."),
    ] = False,
    parser: ParserFolder = None,
    lang: Lang = None,
    threads: Threads = None,
) -> None:
    """Label predicates, senses, arguments and roles, in the layout of the input."""
    from clausewise.compiled import available_cores
    from clausewise.corpus.io import stream_output
    from clausewise.files import write_lines
    from clausewise.roles import inputs
    from clausewise.roles.labeller import Labeller
    from clausewise.roles.spans import sentence_records

    labeller = Labeller.load(model)
    choice = inputs.ParserChoice(parser, lang, labeller.parser)
    cores = threads or available_cores()
    batches = inputs.stream_trees(input, choice, given, cores)
    labellings = labeller.label_batches(batches, given, cores)
    if jsonl or ".jsonl" in output.suffixes:
        records = (record for labelling in labellings for record in sentence_records(labelling))
        write_lines(output, (json.dumps(record, ensure_ascii=False) for record in records))
        return
    with stream_output(output) as write:
        for labelling in labellings:
            write(labelling.corpus)


def score(
    gold: Corpus,
    system: Annotated[Path, typer.Argument(help="The same sentences, labelled by a system.")],
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON.")] = False,
) -> None:
    """Print the accuracy of roles, and CoNLL-2009's precision, recall and F1, in percent."""
    from clausewise.corpus.io import read_roles
    from clausewise.errors import InputError
    from clausewise.evaluation.role_scores import score_roles

    reference = read_roles(gold)
    if not len(reference.predicates):
        raise InputError(gold, None, "has no predicates to score against")
    report = score_roles(reference, read_roles(system), system)
    print(json.dumps(report.as_dict(), indent=1) if as_json else report)


def suggest(
    model: Model,
    pool: Annotated[Path, typer.Argument(help="Unlabelled trees, or raw text.")],
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="How many sentences.")],
    given: Given = "nothing",
    output: Output = STANDARD,
    parser: ParserFolder = None,
    lang: Lang = None,
    threads: Threads = None,
) -> None:
    """Pick the sentences most worth annotating next, and write them labelled, for correction."""
    from clausewise.compiled import available_cores
    from clausewise.corpus.io import write_roles
    from clausewise.corpus.roles import RoleCorpus
    from clausewise.progress import note
    from clausewise.roles import inputs, suggestion
    from clausewise.roles.labeller import Labeller

    labeller = Labeller.load(model)
    choice = inputs.ParserChoice(parser, lang, labeller.parser)
    batches = inputs.stream_trees(pool, choice, given, threads or available_cores())
    chosen = suggestion.suggest(labeller, RoleCorpus.concatenate(list(batches)), count, given)
    if len(chosen) < count:
        note(f"The pool has only {len(chosen):,} different sentences")
    write_roles(output, chosen)


def register(app: typer.Typer, steps: typer.Typer) -> None:
    roles = typer.Typer(help="Train, use and score semantic role labellers.", no_args_is_help=True)
    for command in (train, bootstrap, label, score, suggest):
        roles.command()(command)
    app.add_typer(roles, name="roles")
    roles_steps.register(steps)
