"""From a parsed bitext to the phrase table of one version of its German."""

from dataclasses import replace

import numpy as np

from clausewise.alignment.aligner import align
from clausewise.alignment.external import run_fast_align
from clausewise.clauses.order import OrderModel
from clausewise.corpus.bitext import AlignedText, Bitext
from clausewise.corpus.links import Links
from clausewise.corpus.ragged import row_of, select_rows
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.tokens import Tokens
from clausewise.errors import ClausewiseError
from clausewise.phrases.table.scoring import build_table
from clausewise.progress import note
from clausewise.settings.methods import PhraseTraining
from clausewise.store import Bundle
from clausewise.translation.morphology import Simplifier
from clausewise.translation.orders import word_order
from clausewise.translation.recipes import SIMPLIFIED


def train_phrase_table(
    bitext: Bitext,
    version: str,
    order_model: OrderModel | None,
    sample: Tokens | None,
    settings: PhraseTraining,
    threads: int = 1,
) -> Bundle:
    """The table of one `version` of the German, which is first, favouring `sample`'s domain."""
    simplifier = Simplifier.train(bitext.source) if version.endswith(SIMPLIFIED) else None
    order = word_order(bitext.source, version.removesuffix(SIMPLIFIED), order_model)
    text = training_text(bitext, order, simplifier, settings, threads)
    parts = {"scheme": Scheme.of(bitext.source).to_bundle()}
    del bitext, order  # before the table, which needs the most memory
    bundle = build_table(text, settings, sample and sample.lowered()).to_bundle()
    bundle.parts |= parts | ({"simplifier": simplifier.to_bundle()} if simplifier else {})
    return bundle


def training_text(
    bitext: Bitext,
    order: np.ndarray,
    simplifier: Simplifier | None,
    settings: PhraseTraining,
    threads: int = 1,
) -> AlignedText:
    """Lower-case pairs, German first. Changed German gets its links as the original did."""
    max_words = settings.max_sentence_words
    trees, english, links = bitext.source, bitext.target.tokens(), bitext.links
    if simplifier:
        german = simplifier.simplify(trees, order)
    else:
        german = Tokens(trees.offsets, trees.form.take(order))
    if simplifier or (order != np.arange(len(order))).any():
        if settings.users_links:
            links = _carried_links(bitext, order, simplifier)
        elif program := settings.fast_align:
            links = run_fast_align(program, english, german, threads).symmetrised().flipped()
        else:
            links = align(english, german, model=settings.model, threads=threads).flipped()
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
