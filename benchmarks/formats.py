"""Each layout's reader and writer beside CoNLL-U's, in CPU seconds on the same sentences."""

import io
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from timing import print_table, time_call

import clausewise as cw
from clausewise.corpus.roles import SPAN_LAYOUTS, Layout, RoleCorpus
from clausewise.corpus.spans import argument_spans
from clausewise.corpus.tokens import Tokens

CORPUS = Path(__file__).parents[2] / "shared/data/roles/en-all/en.train.conllu.xz"
TARGETS = ("up", "conllu", "conll2009", "conll2012", "jsonl")
OWN = (Layout.PLUS, Layout.FINNISH, Layout.LATVIAN, Layout.PROPBANK, Layout.CONLL2005, Layout.PROPS)


def sentences(path: Path, count: int) -> RoleCorpus:
    """So many sentences, each with an id of its own and its text."""
    given = cw.read(path).columns
    corpus = given.select(np.arange(count) % len(given))
    texts = enumerate(corpus.trees.texts())
    comments = Tokens.from_sentences([f"# sent_id = {n}", f"# text = {text}"] for n, text in texts)
    return replace(corpus, trees=replace(corpus.trees, other_lines=comments))


def write_stand_off(corpus: RoleCorpus, path: Path) -> None:
    cw.Corpus(replace(corpus, spans=argument_spans(corpus), layout=Layout.PLUS)).write(path)
    rows = [line.split("\t") for line in path.read_text().split("\n")[1:]]
    lines = ["\t".join(row[:1] + row[10:]) for row in rows]
    path.write_text("\n".join(["# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS", *lines]))


def jobs(corpus: RoleCorpus, folder: Path) -> Iterator[tuple[str, Path, Callable, Callable | None]]:
    """Each layout's name, its file, and the calls that read and write it."""
    plain, spanned = folder / "plain", replace(corpus, spans=argument_spans(corpus))
    trees = cw.Corpus(RoleCorpus.unlabelled(corpus.trees))
    yield "CoNLL-U, no roles", plain, partial(cw.read, plain), partial(trees.write, plain)
    for to in TARGETS:
        path = folder / f"to-{to}"
        write = partial(cw.Corpus(corpus).write, path, to=to)
        yield f"`--to {to}`", path, partial(cw.read, path), write
    for layout in OWN:
        given = spanned if layout in {*SPAN_LAYOUTS, Layout.PLUS} else corpus
        if layout == Layout.LATVIAN:  # Its file would have a sentence for each predicate.
            given = given.select_predicates(np.unique(given.predicate_offsets)[:-1])
        path = folder / layout
        write = partial(cw.Corpus(replace(given, layout=layout)).write, path)
        yield layout, path, partial(cw.read, path), write
    write_stand_off(corpus, path := folder / "stand-off")
    yield "stand-off, with its treebank", path, partial(cw.read, path, treebank=plain), None


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=CORPUS)
    parser.add_argument("--sentences", type=int, default=20_000)
    parser.add_argument("--repeats", type=int, default=5, help="The fastest counts.")
    options = parser.parse_args()
    corpus = sentences(options.corpus, options.sentences)
    with TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):
        work = list(jobs(corpus, Path(folder)))
        # Taking the layouts in turns spreads a busy moment over all of them.
        seconds = np.array(
            [
                [
                    [time_call(call)[1].cpu if call else np.nan for call in (write, read)]
                    for *_, read, write in work
                ]
                for _ in range(options.repeats)
            ]
        ).min(axis=0)
        sizes = [path.stat().st_size / 1e6 for _, path, *_ in work]
    print_table(
        ["Layout", "MB", "Write, s", "Times CoNLL-U", "Read, s", "Times CoNLL-U"],
        (
            [
                name,
                f"{size:.0f}",
                *(
                    f"{x:.2f}".replace("nan", "")
                    for pair in zip(row, row / seconds[0], strict=True)
                    for x in pair
                ),
            ]
            for (name, *_), size, row in zip(work, sizes, seconds, strict=True)
        ),
    )


if __name__ == "__main__":
    main()
