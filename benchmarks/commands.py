"""Time every command and library call on a small and a large input, start-up included."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import CLAUSEWISE, Cost, print_table, time_command, use_cores

# What each is given, then its command, then its library call. Words in braces are files.
WORK = {
    "read": ("cs", None, "read({cs}).words()"),
    "parse": ("raw", "parse {raw} --model {parser}", "parse({raw}, model={parser})"),
    "align": ("cs", "align {en} {cs}", "align({en}, {cs})"),
    "language-model": ("en", "language-model {en}", None),
    "roles train": ("roles", "roles train {roles} -o {new}", "train({roles})"),
    "roles bootstrap": (
        "cs",
        "roles bootstrap {seed} --source {source} --bitext {en} {cs} --no-cache -o {new}",
        "bootstrap({seed}, {source}, ({en}, {cs}), cache=False)",
    ),
    "roles label": ("cs", "roles label {labeller} {cs}", "label({labeller}, {cs})"),
    "roles label --jsonl": ("cs", "roles label {labeller} {cs} --jsonl", None),
    "roles suggest": (
        "cs",
        "roles suggest {labeller} {cs} -n 10",
        "suggest({labeller}, {cs}, 10)",
    ),
    "roles score": ("roles", "roles score {roles} {roles}", "score({roles}, {roles})"),
    "translate": ("de", "translate {translator} {de}", "translate({translator}, {de})"),
    "translate --explain": (
        "de",
        "translate {translator} {de} --explain",
        "explain({translator}, {de}).decisions()",
    ),
    "evaluate bleu": ("text", "evaluate bleu {text} a={text} b={other}", None),
    "evaluate sheet": (
        "text",
        "evaluate sheet {raw} {text} a={text} b={other} -o {new}.csv --key {new}.json",
        None,
    ),
    "evaluate links": ("links", "evaluate links {links} {links}", None),
}
SEED_SENTENCES = 130  # about 600 arguments to bootstrap from
# Each input is the start of one of these.
CORPORA = {
    "en": "bitext/en-cs/train.en.conllu.xz",
    "cs": "bitext/en-cs/train.cs.conllu.xz",
    "roles": "roles/cs.train.conllu.xz",
    "de": "treebanks/de.pud.conllu.xz",
    "raw": "bitext/en-de/train.de.txt.xz",
    "text": "bitext/en-de/train.en.txt.xz",
    "other": "bitext/en-cs/train.en.txt.xz",
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the benchmark corpora")
    parser.add_argument("run", type=Path, help="the results folder of a benchmark run")
    parser.add_argument("parser", type=Path, help="a trained German parser")
    parser.add_argument("--sentences", type=int, nargs=2, default=[20, 20_000])
    parser.add_argument("--only", nargs="+", choices=WORK, default=list(WORK))
    parser.add_argument("--cores", type=int, default=1)
    return parser.parse_args()


def write_inputs(options: argparse.Namespace, sentences: int, folder: Path) -> dict[str, int]:
    """The number of sentences in each file."""
    from clausewise.files import read_blocks

    folder.mkdir()
    counts = {}
    for name, corpus in CORPORA.items():
        end, text = b"\n\n" if ".conllu" in corpus else b"\n", b""
        for block in read_blocks(options.data / corpus):
            if (text := text + block.data).count(end) > sentences:
                break
        kept = text.split(end)[:-1][:sentences]
        (folder / name).write_bytes(end.join([*kept, b""]))
        counts[name] = len(kept)
    time_command(*CLAUSEWISE, "align", folder / "en", folder / "cs", output=folder / "links")
    return counts | {"links": counts["en"]}


def time_both(work: str, files: dict[str, Path]) -> Iterator[Cost | None]:
    _, command, call = WORK[work]
    arguments = [word.format(**files) for word in (command or "").split()]
    yield time_command(*CLAUSEWISE, *arguments) if command else None
    quoted = {name: repr(str(path)) for name, path in files.items()}
    program = f"import clausewise; clausewise.{(call or '').format(**quoted)}"
    yield time_command(sys.executable, "-c", program) if call else None


def measure(options: argparse.Namespace, folder: Path) -> Iterator[list[str]]:
    fixed = {
        "parser": options.parser,
        "labeller": options.run / "models/roles/cs",
        "source": options.run / "models/roles/en",
        "translator": options.run / "models/translator",
        "seed": folder / "seed" / "roles",
    }
    write_inputs(options, SEED_SENTENCES, folder / "seed")
    sizes = []
    for name, sentences in zip(("small", "large"), options.sentences, strict=True):
        counts = write_inputs(options, sentences, folder / name)
        sizes.append(fixed | {file: folder / name / file for file in [*counts, "new"]})
    for work in options.only:
        list(time_both(work, sizes[0]))  # compiles
        small, large = (list(time_both(work, files)) for files in sizes)
        costs = small[0], large[0], small[1], large[1]
        peak = max(cost.megabytes for cost in costs if cost) / 1024
        seconds = [f"{cost.wall:.1f}" if cost else "" for cost in costs]
        yield [f"`{work}`", f"{counts[WORK[work][0]]:,}", *seconds, f"{peak:.1f}"]


def main() -> None:
    options = parse_options()
    use_cores(options.cores)
    header = ["Work", "Large input, sentences", "Command, small", "Large", "Library, small"]
    with TemporaryDirectory() as folder:
        print_table([*header, "Large", "Peak, GB"], measure(options, Path(folder)))


if __name__ == "__main__":
    main()
