"""The options that several commands share, and the check of a command's outputs."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from clausewise.outputs import check_outputs

STANDARD = Path("-")
Output = Annotated[Path, typer.Option("--output", "-o", help="By default, standard output.")]
NewModel = Annotated[Path, typer.Option("--output", "-o", help="The folder for the model.")]
Threads = Annotated[int | None, typer.Option(min=1, help="By default, all cores.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
ParserFolder = Annotated[
    Path | None, typer.Option(help="Parse with the parser in this folder, or with spacy:PIPELINE.")
]
Lang = Annotated[str | None, typer.Option(help="Or parse with Stanza's models for this language.")]
SplitSentences = Annotated[
    bool, typer.Option("--split-sentences", help="Split each line of raw text into its sentences.")
]
Check = Annotated[
    bool, typer.Option(help="Refuse input in another language or scheme than a model knows.")
]

_OUTPUTS = {"output", "save", "new_key"}


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """The command, with each of its paths taken for an input unless it is one of `_OUTPUTS`."""

    @wraps(command)
    def checked(**arguments: Any) -> None:
        outputs: list[Path] = []
        inputs: list[Path] = []
        for name, value in arguments.items():
            values = value if isinstance(value, list | tuple) else [value]
            (outputs if name in _OUTPUTS else inputs).extend(
                Path(str(path).removeprefix("spacy:")) for path in values if isinstance(path, Path)
            )
        if any(path.is_file() for path in outputs):
            from clausewise.corpus.formats.standoff import treebank_beside  # slow to import

            inputs += [treebank for path in inputs for treebank in treebank_beside(path)]
        check_outputs(outputs, inputs)
        command(**arguments)

    return checked
