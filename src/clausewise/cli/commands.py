"""The table of the users' commands."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from clausewise.cli import align, annotate, evaluation, parse, translate, translator, workflow
from clausewise.cli.options import guarded
from clausewise.cli.roles import corpora, distilling, labelling, scoring, training
from clausewise.version import VERSION

_COMMANDS: list[Callable[..., None]] = [
    *(workflow.init, workflow.demo, parse.parse, align.align, annotate.annotate),
    *(translate.translate, translate.reorder, translate.language_model),
]
_GROUPS: dict[tuple[str, str], list[Callable[..., None]]] = {
    ("parser", "Train and score the fast parser."): [parse.train, parse.teach, parse.score],
    ("roles", "Check and convert corpora, and train, use and score semantic role labellers."): [
        *(corpora.check, corpora.convert, training.train, training.english, training.bootstrap),
        *(distilling.distil, labelling.label, scoring.score, labelling.suggest),
    ],
    ("translator", "Train a translator for any pair of languages, and give out its parts."): [
        *(translator.train, translator.export, translator.clauses)
    ],
    ("evaluate", "Score translations and word links."): [
        *(evaluation.bleu, evaluation.meaning, evaluation.sheet, evaluation.judgements),
        evaluation.links,
    ],
}
_CLASSES: dict[Callable[..., None], Any] = dict.fromkeys(
    (training.bootstrap, annotate.annotate), training.BitextCommand
)

app = typer.Typer(
    help="Learn clause structure across languages from parsed, word-aligned parallel text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(VERSION)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


_PASSES_ON = {"allow_extra_args": True, "ignore_unknown_options": True}
app.command(context_settings=_PASSES_ON | {"allow_interspersed_args": False})(workflow.run)
for _command in _COMMANDS:
    app.command(cls=_CLASSES.get(_command))(guarded(_command))
for (_name, _help), _commands in _GROUPS.items():
    app.add_typer(_group := typer.Typer(help=_help, no_args_is_help=True), name=_name)
    for _command in _commands:
        _group.command(cls=_CLASSES.get(_command))(guarded(_command))
