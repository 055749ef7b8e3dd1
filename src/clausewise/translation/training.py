"""From a parsed bitext to the aligned text of one version of its German."""

import numpy as np

from clausewise.alignment.aligner import align
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.tokens import Tokens
from clausewise.errors import ClausewiseError
from clausewise.phrases.extraction import AlignedText
from clausewise.progress import note
from clausewise.translation.morphology import Simplifier


def training_text(
    bitext: Bitext,
    order: np.ndarray,
    simplifier: Simplifier | None,
    max_words: int,
    threads: int = 1,
) -> AlignedText:
    """Lower-case pairs, German first like the bitext. Changed German is aligned afresh."""
    trees, english, links = bitext.source, bitext.target.tokens(), bitext.links
    if simplifier:
        german = simplifier.simplify(trees, order)
    else:
        german = Tokens(trees.offsets, trees.form.take(order))
    if simplifier or (order != np.arange(len(order))).any():
        links = align(english, german, threads=threads).flipped()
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
