"""A larger, synthetic bitext grown from a real one, with new words and new phrases in each copy.

In each copy, half of the linked pairs of content words give way to another such pair of the same
parts of speech, drawn by frequency. A rare pair is also respelt, so the vocabulary keeps growing.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from clausewise.corpus.bitext import Bitext, read_bitext
from clausewise.corpus.column import Column
from clausewise.corpus.formats.io import write_treebank
from clausewise.corpus.links import Links, read_links, write_links
from clausewise.corpus.treebank import Treebank

CONTENT_TAGS = ("NOUN", "PROPN", "ADJ", "ADV", "VERB")
RARE = 3


def grow(bitext: Bitext, copies: int, seed: int) -> tuple[Treebank, Treebank]:
    random = np.random.default_rng(seed)
    sides, links = (bitext.source, bitext.target), bitext.links
    pair = np.repeat(np.arange(len(links)), np.diff(links.offsets))
    ends = sides[0].offsets[pair] + links.source, sides[1].offsets[pair] + links.target
    rare = [
        np.bincount(side.form.ids)[side.form.ids[words]] <= RARE
        for side, words in zip(sides, ends, strict=True)
    ]
    groups = [
        np.flatnonzero(
            sides[0].upos.matches({tag})[ends[0]] & sides[1].upos.matches({tag})[ends[1]]
        )
        for tag in CONTENT_TAGS
    ]
    grown: tuple[list[Treebank], ...] = [sides[0]], [sides[1]]
    for copy in range(1, copies):
        chosen = [group[random.random(len(group)) < 0.5] for group in groups]
        donors = [random.choice(g, len(c)) for g, c in zip(groups, chosen, strict=True)]
        old, new = np.concatenate(chosen), np.concatenate(donors)
        prefix = "q" + "".join(chr(ord("a") + int(digit)) for digit in str(copy))
        for side, words, is_rare, parts in zip(sides, ends, rare, grown, strict=True):
            change = words[old], words[new], is_rare[new], prefix
            form, lemma = _substitute(side.form, *change), _substitute(side.lemma, *change)
            parts.append(replace(side, form=form, lemma=lemma))
    return Treebank.concatenate(grown[0]), Treebank.concatenate(grown[1])


def _substitute(
    column: Column, places: np.ndarray, donors: np.ndarray, respelt: np.ndarray, prefix: str
) -> Column:
    both = Column.concatenate([column, column.map(lambda word: prefix + word)])
    picks = np.arange(len(column))
    picks[places] = donors + respelt * len(column)
    return both.take(picks).compacted()


def main(english: str, german: str, links: str, grown: str, copies: str, folder: str) -> None:
    """Write both sides and their links as Parquet, and print their size."""
    sides = grow(read_bitext(english, german, links), int(copies), seed=1)
    for language, side in zip(("en", "de"), sides, strict=True):
        write_treebank(Path(folder, f"{language}.parquet"), side)
    write_links(
        Path(folder, "links.parquet"),
        Links.concatenate([read_links(grown).flipped()] * int(copies)),
    )
    words, distinct = len(sides[1].form), len(sides[1].form.compacted().vocabulary)
    print(f"{len(sides[1]):,} pairs, {words:,} German words, {distinct:,} distinct")


if __name__ == "__main__":
    main(*sys.argv[1:])
