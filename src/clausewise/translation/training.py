"""From a parsed bitext to the aligned text of one version of its German."""

from dataclasses import dataclass, replace

import numpy as np

from clausewise.alignment.aligner import ModelName, align
from clausewise.alignment.external import run_fast_align
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.links import Links
from clausewise.corpus.ragged import row_of, select_rows
from clausewise.corpus.tokens import Tokens
from clausewise.errors import ClausewiseError
from clausewise.phrases.table.extraction import AlignedText
from clausewise.progress import note
from clausewise.translation.morphology import Simplifier


@dataclass(frozen=True)
class LinkOrigin:
    """Where a bitext's links came from. Systems compare only if all get theirs the same way."""

    model: ModelName = "hmm"
    fast_align: str | None = None
    users_own: bool = False

    def align(self, english: Tokens, german: Tokens, threads: int) -> Links:
        if self.fast_align:
            return run_fast_align(self.fast_align, english, german, threads).symmetrised()
        return align(english, german, model=self.model, threads=threads)


def training_text(
    bitext: Bitext,
    order: np.ndarray,
    simplifier: Simplifier | None,
    max_words: int,
    origin: LinkOrigin,
    threads: int = 1,
) -> AlignedText:
    """Lower-case pairs, German first like the bitext. Changed German gets links from `origin`."""
    trees, english, links = bitext.source, bitext.target.tokens(), bitext.links
    if simplifier:
        german = simplifier.simplify(trees, order)
    else:
        german = Tokens(trees.offsets, trees.form.take(order))
    if simplifier or (order != np.arange(len(order))).any():
        if origin.users_own:
            links = _carried_links(bitext, order, simplifier)
        else:
            links = origin.align(english, german, threads).flipped()
    lengths = np.stack([trees.lengths, english.lengths])
    kept = (lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= max_words)
    if not kept.any():
        raise ClausewiseError(f"the bitext has no pair with 1 to {max_words} words a side")
    note(f"{kept.sum():,} of {len(kept):,} pairs have 1 to {max_words} words a side")
    source, target = (side.lowered().select(kept) for side in (german, english))
    return AlignedText(
        Tokens(source.offsets, source.words.compacted()),
        Tokens(target.offsets, target.words.compacted()),
        links.select(kept),
    )


def _carried_links(bitext: Bitext, order: np.ndarray, simplifier: Simplifier | None) -> Links:
    """The links after each German word has moved, and has handed them on to each of its pieces."""
    trees, links = bitext.source, bitext.links
    starts = np.arange(len(order) + 1)
    if simplifier:  # With each word as a sentence, the offsets say where its pieces start.
        starts = simplifier.simplify(replace(trees, offsets=starts), order).offsets
    pair = row_of(links.offsets)
    by_link, pieces = select_rows(starts, np.argsort(order)[trees.offsets[pair] + links.source])
    link = row_of(by_link)
    positions = pieces - starts[trees.offsets[pair[link]]]
    return Links.in_order(by_link[links.offsets], positions, links.target[link])
