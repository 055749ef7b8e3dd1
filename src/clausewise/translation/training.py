"""From a bitext to the phrase table of one version of its source, and the models behind that."""

import numpy as np

from clausewise.alignment.aligner import align
from clausewise.alignment.external import run_fast_align
from clausewise.clauses.preordering.model import Preorderer
from clausewise.clauses.preordering.pieces import Pieces, order_within
from clausewise.clauses.preordering.training import train_preorderer
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.bitext import AlignedText, Bitext
from clausewise.corpus.links import Links
from clausewise.corpus.ragged import evenly_spaced, row_of, select_rows
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.tokens import Tokens
from clausewise.errors import ClausewiseError
from clausewise.phrases.table.scoring import build_table
from clausewise.progress import note
from clausewise.settings.methods import PhraseTraining
from clausewise.store import Bundle
from clausewise.translation.meaning.content import ContentWords
from clausewise.translation.meaning.negation import train_negation
from clausewise.translation.preparation import pieces_of
from clausewise.translation.recipes import GUARDED, ORIGINAL, PREORDERED, RESTRUCTURED, SIMPLIFIED
from clausewise.translation.splitting.training import train_splitter
from clausewise.translation.text import habits
from clausewise.translation.word_choice import train_word_choice

MAX_SAMPLE = 400_000  # pairs, for the models that know single words


def train_phrase_table(
    bitext: Bitext, version: str, sample: Tokens | None, settings: PhraseTraining, threads: int = 1
) -> Bundle:
    """The table of one `version` of the source, favouring `sample`'s domain.

    Either side may be unparsed. The models that made the version are stored inside the table.
    """
    text, parts = training_text(bitext, version, settings, threads)
    parts["scheme"] = Scheme.of(bitext.source).to_bundle()
    parts[habits.PART] = habits.SourceHabits.train(bitext.source).to_bundle()
    del bitext  # before the table, which needs the most memory
    bundle = build_table(text, settings, sample and sample.lowered()).to_bundle()
    bundle.parts |= parts
    return bundle


def training_text(
    bitext: Bitext, version: str, settings: PhraseTraining, threads: int = 1
) -> tuple[AlignedText, dict[str, Bundle]]:
    """Lower-case pairs with one version of the source, and the models that made it."""
    trees, target = bitext.source, bitext.target.tokens()
    kept = _learnable(trees.lengths, target.lengths, settings.max_sentence_words)
    if version == ORIGINAL:
        return _lowered(AlignedText(trees.tokens(), target, bitext.links).select(kept)), {}
    splitter = negation = None
    if SIMPLIFIED in version:
        rows = evenly_spaced(len(bitext), MAX_SAMPLE)
        splitter = train_splitter(
            trees.select(rows), target.select(rows), bitext.links.select(rows)
        )
    if GUARDED in version:
        negation = train_negation(trees, target)
    pieces = pieces_of(trees, splitter, negation)
    order, links, preorderer = _ordered(pieces, target, bitext.links, version, settings, threads)
    whole = AlignedText(pieces.tokens(order), target, _moved(links, pieces, np.argsort(order)))
    models = {"splitter": splitter, "negation": negation, "order": preorderer}
    parts = {name: model.to_bundle() for name, model in models.items() if model}
    if version != RESTRUCTURED:
        rows = np.flatnonzero(kept)[evenly_spaced(kept.sum(), MAX_SAMPLE)]
        sample, order = pieces.select(rows), order_within(order, pieces.offsets, rows)
        text = _lowered(whole.select(rows))
        parts["content"] = ContentWords.train(text, sample.tags().take(order)).to_bundle()
        parts["choice"] = train_word_choice(sample, order, text, settings.seed).to_bundle()
    return _lowered(whole.select(kept)), parts


def _ordered(
    pieces: Pieces,
    target: Tokens,
    links: Links,
    version: str,
    settings: PhraseTraining,
    threads: int,
) -> tuple[np.ndarray, Links, Preorderer | None]:
    """The version's order of the pieces, their links, and the order model if it has one.

    The user's `links` of the words are carried along. Others are made again in the new order.
    """
    links, order, model = _carried_links(links, pieces), np.arange(len(pieces.text)), None
    is_learnt = version.startswith(PREORDERED)
    for _ in ("draft", "final") if is_learnt else ("final",):
        if is_learnt:
            model = train_preorderer(pieces, links, settings.order_passes, settings.seed, model)
            order = model.permutation(pieces, threads)
        elif version == RESTRUCTURED:
            order = ClauseTable.build(pieces.trees).restructured()
        if not settings.users_links:
            links = _moved(_aligned(pieces.tokens(order), target, settings, threads), pieces, order)
    return order, links, model


def _lowered(text: AlignedText) -> AlignedText:
    source, target = (
        Tokens(side.offsets, side.words.lowered().compacted())
        for side in (text.source, text.target)
    )
    return AlignedText(source, target, text.links)


def _learnable(source_lengths: np.ndarray, target_lengths: np.ndarray, most: int) -> np.ndarray:
    lengths = np.stack([source_lengths, target_lengths])
    kept = (lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= most)
    if not kept.any():
        raise ClausewiseError(f"the bitext has no pair with 1 to {most} words a side")
    note(f"{kept.sum():,} of {len(kept):,} pairs have 1 to {most} words a side")
    return kept


def _aligned(source: Tokens, target: Tokens, settings: PhraseTraining, threads: int) -> Links:
    if program := settings.fast_align:
        return run_fast_align(program, target, source, threads).symmetrised().flipped()
    return align(target, source, model=settings.model, threads=threads).flipped()


def _carried_links(links: Links, pieces: Pieces) -> Links:
    """The links after each word has handed them on to each of its pieces."""
    if len(pieces.text) == len(pieces.trees.form):
        return links
    by_link, linked = select_rows(pieces.starts, links.source_indices(pieces.trees.offsets))
    link = row_of(by_link)
    positions = linked - pieces.offsets[row_of(links.offsets)[link]]
    return Links.in_order(by_link[links.offsets], positions, links.target[link])


def _moved(links: Links, pieces: Pieces, places: np.ndarray) -> Links:
    """The links, once each piece `i` of the corpus stands at `places[i]`."""
    moved = places[links.source_indices(pieces.offsets)] - pieces.offsets[row_of(links.offsets)]
    return Links.in_order(links.offsets, moved, links.target)
