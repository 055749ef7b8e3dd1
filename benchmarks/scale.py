"""Time the training steps on a run's German bitext, and on synthetic text grown from it."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import CLAUSEWISE, print_table, time_command, use_cores

# Each is the arguments of `clausewise step`, with files in the folder of one size.
ALIGNMENT = {
    "train the aligner": "train-aligner {en} {de} {aligner} --threads {cores}",
    "link words": "link-words {en} {de} {intersection} {links} --aligner {aligner}"
    " --threads {cores}",
}
LATER_STEPS = {
    "language-model": "train-english {en} --model {language_model} --caser {caser} --prune-from 4",
    "phrases": "train-phrases {en} {de} {links} {table} --threads {cores}",
    "clause-order": "train-clause-order {en} {de} {links} {order}",
    "learnt-phrases": "train-phrases {en} {de} {links} {table} --threads {cores}"
    " --version learnt-simplified --order-model {order}",
    "aeps": "train-aeps {en} {de} {links} --model full={aeps}",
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
    for name, command in (ALIGNMENT | {step: LATER_STEPS[step] for step in options.steps}).items():
        arguments = [word.format(cores=options.cores, **files) for word in command.split()]
        cost = time_command(*CLAUSEWISE, "step", *arguments)
        yield [size, name, f"{cost.wall:.0f}", f"{cost.cpu:.0f}", f"{cost.megabytes / 1024:.1f}"]


def main() -> None:
    options = parse_options()
    use_cores(options.cores)
    with TemporaryDirectory() as folder:
        rows = (row for times in options.times for row in measure(options, times, Path(folder)))
        print_table(["Text", "Step", "Wall, s", "CPU, s", "Peak, GB"], rows)


if __name__ == "__main__":
    main()
