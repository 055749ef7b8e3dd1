"""Time Clausewise beside each peer that is installed or named, on the same input and cores."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import Comparison, Cost, print_table, use_cores

PARTS = ("align", "parse", "moses", "translate", "learn", "read", "start")
HEADER = ["Work", "Peer", "Ours, s", "Peer, s", "Ratio", "Quality, ours / peer"]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the benchmark corpora")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--cores", type=int, default=1)
    parser.add_argument("--clock", choices=("wall", "cpu"), default="wall")
    parser.add_argument("--fast-align", default="fast_align", metavar="PROGRAM")
    parser.add_argument("--eflomal", default="eflomal-align", metavar="PROGRAM")
    parser.add_argument("--moses", type=Path, metavar="FOLDER", help="with bin/ and scripts/")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="keep trained parsers and Moses's systems here"
    )
    parser.add_argument(
        "--directions",
        nargs="+",
        default=["de-en"],
        help="for Moses; the first is the translator's",
    )
    parser.add_argument("--pairs", type=int, default=30_000, help="how many to align")
    parser.add_argument("--gold", choices=("dev", "test"), default="test", help="what to score on")
    parser.add_argument("--arguments", type=int, default=150_000, help="how many to learn from")
    parser.add_argument("--translator", type=Path, help="a run's models/translator")
    parser.add_argument("--labeller", type=Path, help="a run's models/roles/de")
    options = parser.parse_args()
    if options.clock == "cpu" and options.cores > 1:
        parser.error("on several cores only the wall clock compares")
    return options


def row(comparison: Comparison, clock: str) -> list[str]:
    def seconds(cost: Cost) -> float:
        return float(getattr(cost, clock))

    work, peer, ours, theirs, quality = comparison
    versus = ["", ""]
    if theirs:
        versus = [f"{seconds(theirs):.2f}", f"{seconds(theirs) / seconds(ours):.1f}x"]
    return [work, peer, f"{seconds(ours):.2f}", *versus, quality]


def main() -> None:
    options = parse_options()
    use_cores(options.cores)
    # Imported only now: NumPy counts the cores as it loads.
    from against_aligners import compare_aligners
    from against_libraries import compare_learners, compare_readers
    from against_moses import compare_training, compare_translators
    from against_spacy import compare_parsers
    from start_up import time_start_up

    measures = (
        compare_aligners,
        compare_parsers,
        compare_training,
        compare_translators,
        compare_learners,
        compare_readers,
        time_start_up,
    )
    with TemporaryDirectory() as folder:
        options.keep = (options.keep or Path(folder)).resolve()
        options.keep.mkdir(parents=True, exist_ok=True)
        comparisons = (
            comparison
            for part, measure in zip(PARTS, measures, strict=True)
            if part in options.only
            for comparison in measure(options, Path(folder))
        )
        print_table(HEADER, (row(comparison, options.clock) for comparison in comparisons))


if __name__ == "__main__":
    main()
