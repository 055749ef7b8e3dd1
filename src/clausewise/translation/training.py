"""From a parsed bitext to the models of one version of its German."""

import numpy as np

from clausewise.alignment.aligner import align
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.column import Column
from clausewise.corpus.links import Links
from clausewise.corpus.tokens import Tokens
from clausewise.errors import ClausewiseError
from clausewise.phrases.extraction import AlignedText
from clausewise.progress import note
from clausewise.store import Bundle
from clausewise.translation.morphology import Simplifier

TEXT_KIND = "aligned-text"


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


def text_to_bundle(text: AlignedText) -> Bundle:
    sides = {
        name: Bundle(
            arrays={"offsets": side.offsets, "ids": side.words.ids},
            strings={"vocabulary": side.words.vocabulary},
        )
        for name, side in (("german", text.source), ("english", text.target))
    }
    return Bundle(arrays=vars(text.links), parts=sides)


def text_from_bundle(bundle: Bundle) -> AlignedText:
    german, english = (
        Tokens(side.arrays["offsets"], Column(side.arrays["ids"], side.strings["vocabulary"]))
        for side in (bundle.parts["german"], bundle.parts["english"])
    )
    return AlignedText(german, english, Links(**bundle.arrays))
