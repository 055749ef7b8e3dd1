"""Time the training steps on a run's German bitext, and on synthetic text grown from it."""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import CLAUSEWISE, print_table, time_command, use_cores

from clausewise.translation.recipes import recipe_of

# Each is a step of the workflow and its arguments. `@name` is a file in the folder of one size.
BITEXT = {"bitext": ["@de", "@en", "@links"]}
PHRASES = BITEXT | {"table": "@table"}
NO_MORE_TEXT: dict[str, list[str]] = {"monolingual": [], "unseen": []}
STEPS = {
    "links": (
        "link_pair",
        {"train": ["@de", "@en"], "links": "@links", "given": False},
    ),
    "language-models": (
        "train_target",
        NO_MORE_TEXT | {"target": "@en", "models": ["@language-model"], "classes": True},
    ),
    "phrase": ("train_phrases", PHRASES | {"version": recipe_of("phrase").version}),
    "best": ("train_phrases", PHRASES | {"version": recipe_of("best").version}),
    "aeps": ("train_aeps", BITEXT | NO_MORE_TEXT | {"models": ["@aeps"], "variants": ["full"]}),
}
PARQUET = ("en", "de", "links")
MODELS = ("language-model", "table", "aeps")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the results folder of a run with German links")
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10], help="the sizes")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=list(STEPS))
    parser.add_argument("--cores", type=int, default=1)
    return parser.parse_args()


def measure(options: argparse.Namespace, times: int, folder: Path) -> Iterator[list[str]]:
    trees = [options.run / f"corpora/bitext/de/train.{side}.parquet" for side in ("en", "de")]
    kinds = "intersection", "grow-diag-final-and"
    links = [options.run / f"alignments/de/train.{kind}.parquet" for kind in kinds]
    # In a process of its own, since a child's peak memory would start from ours.
    generator = Path(__file__).with_name("grown_text.py")
    time_command(sys.executable, generator, *trees, *links, times, folder, output=folder / "size")
    size = (folder / "size").read_text().strip()
    files = {name: folder / f"{name}.parquet" for name in PARQUET}
    files |= {name: folder / name for name in MODELS}
    for name in options.steps:
        step, given = STEPS[name]
        text = json.dumps(given | {"settings": {}})
        arguments = re.sub(r'"@([\w-]+)"', lambda file: json.dumps(str(files[file[1]])), text)
        cost = time_command(
            *CLAUSEWISE, "step", f"translation.{step}", arguments, "--threads", options.cores
        )
        yield [size, name, f"{cost.wall:.0f}", f"{cost.cpu:.0f}", f"{cost.megabytes / 1024:.1f}"]


def main() -> None:
    options = parse_options()
    use_cores(options.cores)
    with TemporaryDirectory() as folder:
        rows = (row for times in options.times for row in measure(options, times, Path(folder)))
        print_table(["Text", "Step", "Wall, s", "CPU, s", "Peak, GB"], rows)


if __name__ == "__main__":
    main()
