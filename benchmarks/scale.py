"""Time the training steps on a run's German bitext, and on synthetic text grown from it."""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import CLAUSEWISE, print_table, time_command, use_cores

# Each is a step of the workflow and its arguments. `@name` is a file in the folder of one size.
SIDES = {"english": "@en", "other": "@de"}
BITEXT = {"bitext": ["@en", "@de", "@links"]}
PHRASES = BITEXT | {"table": "@table"}
ALIGNMENT = {
    "train the aligner": ("alignment.train_aligner", SIDES | {"aligner": "@aligner"}),
    "link words": (
        "alignment.link_words",
        SIDES | {"aligner": ["@aligner"], "intersection": "@intersection", "grown": "@links"},
    ),
}
LATER_STEPS = {
    "language-model": (
        "translation.train_english",
        {"trees": ["@en"], "arpa": [], "model": "@language_model", "caser": "@caser"},
    ),
    "phrases": ("translation.train_phrases", PHRASES | {"german": "original", "order_model": []}),
    "clause-order": ("translation.train_clause_order", BITEXT | {"model": "@order"}),
    "learnt-phrases": (
        "translation.train_phrases",
        PHRASES | {"german": "learnt-simplified", "order_model": ["@order"]},
    ),
    "aeps": (
        "translation.train_aeps",
        BITEXT | {"monolingual": [], "models": ["@aeps"], "variants": ["full"]},
    ),
}
PARQUET = ("en", "de", "intersection", "links")
MODELS = ("aligner", "language_model", "caser", "table", "order", "aeps")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the results folder of a run with German links")
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10], help="the sizes")
    parser.add_argument("--steps", nargs="*", choices=LATER_STEPS, default=list(LATER_STEPS))
    parser.add_argument("--cores", type=int, default=1)
    return parser.parse_args()


def measure(options: argparse.Namespace, times: int, folder: Path) -> Iterator[list[str]]:
    trees = [options.run / f"corpora/bitext/de/train.{side}.parquet" for side in ("en", "de")]
    links = options.run / "alignments/de/train.intersection.parquet"
    # In a process of its own, since a child's peak memory would start from ours.
    generator = Path(__file__).with_name("grown_text.py")
    time_command(sys.executable, generator, *trees, links, times, folder, output=folder / "size")
    size = (folder / "size").read_text().strip()
    files = {name: folder / f"{name}.parquet" for name in PARQUET}
    files |= {name: folder / name for name in MODELS}
    steps = ALIGNMENT | {name: LATER_STEPS[name] for name in options.steps}
    for name, (step, given) in steps.items():
        text = json.dumps(given | {"settings": {}})
        arguments = re.sub(r'"@(\w+)"', lambda file: json.dumps(str(files[file[1]])), text)
        cost = time_command(*CLAUSEWISE, "step", step, arguments, "--threads", options.cores)
        yield [size, name, f"{cost.wall:.0f}", f"{cost.cpu:.0f}", f"{cost.megabytes / 1024:.1f}"]


def main() -> None:
    options = parse_options()
    use_cores(options.cores)
    with TemporaryDirectory() as folder:
        rows = (row for times in options.times for row in measure(options, times, Path(folder)))
        print_table(["Text", "Step", "Wall, s", "CPU, s", "Peak, GB"], rows)


if __name__ == "__main__":
    main()
