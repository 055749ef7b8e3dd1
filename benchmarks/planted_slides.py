"""How often a slide planted in each real bitext is found, and how near its first line."""

import argparse
import time
from pathlib import Path

import numpy as np

from clausewise.corpus.checks.bitext import check_bitext
from clausewise.corpus.formats.io import read_raw_text
from clausewise.errors import InputError

PAIRS, TRIALS = 1000, 50


def line_errors(english, other, stretch, generator):
    """For each slide that is found with the right shift, how many lines the error is off."""
    for _ in range(TRIALS):
        first, start = generator.integers([len(english) - PAIRS, PAIRS - stretch]).tolist()
        shift = int(generator.choice([-3, -2, -1, 1, 2, 3]))
        order = np.arange(first, first + PAIRS)
        order[start : start + stretch] = np.roll(order[start : start + stretch], shift)
        try:
            check_bitext("en", english[first : first + PAIRS], "other", [other[i] for i in order])
        except InputError as error:
            if f"come {abs(shift)} " in error.cause and ("later" in error.cause) == (shift > 0):
                yield abs(error.line - 1 - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    generator = np.random.default_rng(1)
    for folder in sorted(parser.parse_args().data.glob("bitext/en-*")):
        sides = [read_raw_text(folder / f"train.{code}.txt.xz") for code in folder.name.split("-")]
        started = time.process_time()
        check_bitext("en", sides[0], "other", sides[1])
        row = [folder.name, f"{len(sides[0]):,}", f"{time.process_time() - started:.1f}"]
        for stretch in (50, 500):
            errors = list(line_errors(*sides, stretch, generator))
            row += [str(len(errors)), f"{np.median(errors):.0f} / {max(errors)}"]
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
