"""From a bitext to the phrase table of one version of its source, and the models behind that."""

import numpy as np

from clausewise.alignment.aligner import align
from clausewise.alignment.external import run_fast_align
from clausewise.clauses.preordering.pieces import Pieces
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
from clausewise.translation.recipes import GUARDED, PREORDERED, RESTRUCTURED, SIMPLIFIED
from clausewise.translation.splitting.training import train_splitter
from clausewise.translation.text import habits

MAX_SPLITTER_PAIRS = 400_000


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
    trees, target, links = bitext.source, bitext.target.tokens(), bitext.links
    kept = _learnable(trees.lengths, target.lengths, settings.max_sentence_words)
    splitter = negation = preorderer = None
    if SIMPLIFIED in version:
        rows = evenly_spaced(len(bitext), MAX_SPLITTER_PAIRS)
        splitter = train_splitter(trees.select(rows), target.select(rows), links.select(rows))
    if GUARDED in version:
        negation = train_negation(trees, target)
    pieces = pieces_of(trees, splitter, negation)
    links = _carried_links(links, pieces)
    order = np.arange(len(pieces.text))
    if len(order) > len(trees.form):
        links = _links_again(pieces.tokens(), target, links, settings, threads)
    if version.startswith(PREORDERED):
        preorderer = train_preorderer(pieces, links, settings.order_passes, settings.seed)
        order = preorderer.permutation(pieces, threads)
    elif version.startswith(RESTRUCTURED):
        order = ClauseTable.build(trees).restructured()
    source = pieces.tokens(order)
    if (order != np.arange(len(order))).any():
        links = _links_again(source, target, _moved_links(links, pieces, order), settings, threads)
    sides = (side.lowered().select(kept) for side in (source, target))
    text = AlignedText(*(Tokens(s.offsets, s.words.compacted()) for s in sides), links.select(kept))
    models = {"splitter": splitter, "negation": negation, "order": preorderer}
    parts = {name: model.to_bundle() for name, model in models.items() if model}
    if negation:
        chosen = order[select_rows(pieces.offsets, kept)[1]]
        parts["content"] = ContentWords.train(text, pieces.tags().take(chosen)).to_bundle()
    return text, parts


def _learnable(source_lengths: np.ndarray, target_lengths: np.ndarray, most: int) -> np.ndarray:
    lengths = np.stack([source_lengths, target_lengths])
    kept = (lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= most)
    if not kept.any():
        raise ClausewiseError(f"the bitext has no pair with 1 to {most} words a side")
    note(f"{kept.sum():,} of {len(kept):,} pairs have 1 to {most} words a side")
    return kept


def _links_again(
    source: Tokens, target: Tokens, carried: Links, settings: PhraseTraining, threads: int
) -> Links:
    """The links of a changed source, made as the original's were. The user's are only carried."""
    if settings.users_links:
        return carried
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


def _moved_links(links: Links, pieces: Pieces, order: np.ndarray) -> Links:
    places = np.argsort(order)[links.source_indices(pieces.offsets)]
    return Links.in_order(
        links.offsets, places - pieces.offsets[row_of(links.offsets)], links.target
    )
