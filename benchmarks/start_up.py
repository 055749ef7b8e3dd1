"""How long the shortest commands take, with their kernels already compiled."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from timing import CLAUSEWISE, Comparison, time_command

from clausewise.corpus.formats.io import read_treebank, write_treebank
from clausewise.progress import note

REPEATS = 3


def time_start_up(options: Namespace, folder: Path) -> Iterator[Comparison]:
    commands: dict[str, list[object]] = {"`--help`": ["--help"]}
    sentence = folder / "sentence.conllu"
    write_treebank(
        sentence, read_treebank(options.data / "bitext/en-de/dev.de.conllu.xz").select([0])
    )
    for command, model in (("translate", options.translator), ("roles label", options.labeller)):
        if model:
            commands[f"one parsed sentence through `{command}`"] = [
                *command.split(),
                model,
                sentence,
            ]
        else:
            note(f"skipped {command}: name a model with --translator or --labeller")
    for work, arguments in commands.items():
        time_command(*CLAUSEWISE, *arguments)
        costs = sorted(time_command(*CLAUSEWISE, *arguments) for _ in range(REPEATS))
        yield Comparison(work, "", costs[REPEATS // 2])
