"""What a second core gives whole commands, beside what it gives two separate processes."""

import argparse
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from timing import CLAUSEWISE, print_table, time_call, time_command, use_cores

from clausewise.files import read_lines, write_lines

REPEATS = 3
PARSED_LINES = 20_000


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the benchmark corpora")
    parser.add_argument("translator", type=Path, help="a run's models/translator")
    parser.add_argument("parser", type=Path, help="a trained German parser")
    return parser.parse_args()


def commands(options: argparse.Namespace, folder: Path) -> dict[str, list[object]]:
    def unpacked(name: str, lines: int | None = None) -> Path:
        path = folder / Path(name).name
        write_lines(path, read_lines(options.data / f"bitext/{name}.xz")[:lines])
        return path

    bitext = [unpacked(f"en-es/train.{side}.conllu") for side in ("en", "es")]
    text = unpacked("en-de/train.de.txt", PARSED_LINES)
    translate = ["translate", options.translator, unpacked("en-de/dev.de.conllu"), "--system"]
    return {
        "`align`, the English–Spanish trees": ["align", *bitext],
        f"`parse`, {PARSED_LINES:,} German lines": ["parse", text, "--model", options.parser],
        "`translate --system phrase`, the dev set": [*translate, "phrase"],
        "`translate --system best`, the dev set": [*translate, "best"],
    }


def measure(arguments: list[object]) -> Iterator[str]:
    def seconds(threads: int) -> float:
        return time_command(*CLAUSEWISE, *arguments, "--threads", threads).wall

    # In turns, so that a busy spell slows both. The median passes over any compiling.
    turns = [(seconds(1), seconds(2)) for _ in range(REPEATS)]
    one, two = map(median, zip(*turns, strict=True))
    with ThreadPoolExecutor(2) as pool:
        _, apart = time_call(lambda: list(pool.map(seconds, (1, 1))))
    yield from (f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}x", f"{2 * one / apart.wall:.2f}x")


def main() -> None:
    options = parse_options()
    use_cores(2)
    with TemporaryDirectory() as folder:
        work = commands(options, Path(folder))
        rows = ([name, *measure(arguments)] for name, arguments in work.items())
        print_table(["Command", "One thread, s", "Two, s", "Ratio", "Two processes"], rows)


if __name__ == "__main__":
    main()
