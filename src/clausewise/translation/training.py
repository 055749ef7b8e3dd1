"""From a bitext to the phrase table of one version of its source, and the models behind that."""

from typing import NamedTuple, Self

import numpy as np

from clausewise.alignment.aligner import align
from clausewise.alignment.external import run_fast_align
from clausewise.clauses.preordering.model import Preorderer
from clausewise.clauses.preordering.pieces import Pieces, order_within
from clausewise.clauses.preordering.training import train_preorderer
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.bitext import AlignedText, Bitext
from clausewise.corpus.links import Links
from clausewise.corpus.ragged import row_of, select_rows
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.phrases.table.scoring import build_table
from clausewise.progress import note
from clausewise.settings.methods import Alignment, PhraseTraining
from clausewise.store import Bundle
from clausewise.translation.meaning.content import ContentWords
from clausewise.translation.meaning.negation import train_negation
from clausewise.translation.preparation import pieces_of
from clausewise.translation.recipes import GUARDED, ORIGINAL, PREORDERED, RESTRUCTURED, SIMPLIFIED
from clausewise.translation.splitting.training import train_splitter
from clausewise.translation.text import habits
from clausewise.translation.word_choice import train_word_choice

# A longer bitext is dealt into shares, to bound memory. All but the table learn from the first.
SHARE_PAIRS = 400_000


class Share(NamedTuple):
    """Some pairs: the source's trees, the target's words, and their links."""

    trees: Treebank
    target: Tokens
    links: Links

    @classmethod
    def of(cls, bitext: Bitext) -> Self:
        return cls(bitext.source, bitext.target.tokens(), bitext.links)

    def dealt(self) -> list["Share"]:
        """Its pairs, dealt in turn into as few shares as will do."""
        size, count = len(self.trees), 1 + len(self.trees) // SHARE_PAIRS
        return [
            Share(self.trees.select(rows), self.target.select(rows), self.links.select(rows))
            for rows in (np.arange(first, size, count) for first in range(count))
        ]


def train_phrase_table(
    bitext: Bitext, version: str, sample: Tokens | None, settings: PhraseTraining, threads: int = 1
) -> Bundle:
    """The table of one `version` of the source, favouring `sample`'s domain.

    Either side may be unparsed. The models that made the version are stored inside the table.
    """
    # The trees are freed as soon as they can be, since the table needs the most memory.
    whole = Share.of(bitext)
    del bitext
    shares = whole.dealt()
    del whole
    parts = {
        "scheme": Scheme.of(shares[0].trees).to_bundle(),
        habits.PART: habits.SourceHabits.train(shares[0].trees).to_bundle(),
    }
    text, models = training_text(shares, version, settings, threads)
    bundle = build_table(text, settings, sample and sample.lowered()).to_bundle()
    bundle.parts |= models | parts
    return bundle


def training_text(
    shares: list[Share], version: str, settings: PhraseTraining, threads: int = 1
) -> tuple[AlignedText, dict[str, Bundle]]:
    """Lower-case pairs with one version of the source, and the models that made it.

    It empties `shares`.
    """
    kept = _learnable(shares, settings.max_sentence_words)
    splitter = train_splitter(*shares[0]) if SIMPLIFIED in version else None
    negation = train_negation(shares[0].trees, shares[0].target) if GUARDED in version else None
    texts, parts, preorderer = [], {}, None
    for number, rows in enumerate(kept):
        trees, target, links = shares.pop(0)
        if version == ORIGINAL:
            texts.append(_lowered(AlignedText(trees.tokens(), target, links).select(rows)))
            continue
        pieces = pieces_of(trees, splitter, negation)
        links = _carried_links(links, pieces)
        if version.startswith(PREORDERED) and not preorderer:
            preorderer = _learnt_order(pieces, target, links, settings, threads)
        order = _order(pieces, version, preorderer, threads)
        links = _links_in(order, pieces, target, links, settings, threads)
        texts.append(_lowered(AlignedText(pieces.tokens(order), target, links).select(rows)))
        if version != RESTRUCTURED and not number:
            sample, order = pieces.select(rows), order_within(order, pieces.offsets, rows)
            parts["content"] = ContentWords.train(texts[0], sample.tags().take(order)).to_bundle()
            parts["choice"] = train_word_choice(sample, order, texts[0], settings.seed).to_bundle()
    models = {"splitter": splitter, "negation": negation, "order": preorderer}
    whole = AlignedText(
        Tokens.concatenate([text.source for text in texts]),
        Tokens.concatenate([text.target for text in texts]),
        Links.concatenate([text.links for text in texts]),
    )
    return whole, {name: model.to_bundle() for name, model in models.items() if model} | parts


def _learnt_order(
    pieces: Pieces, target: Tokens, links: Links, settings: PhraseTraining, threads: int
) -> Preorderer:
    """A draft of the order model, trained further on the links of the text in the draft's order."""
    draft = train_preorderer(pieces, links, settings.order_passes, settings.seed)
    order = draft.permutation(pieces, threads)
    links = _moved(_links_in(order, pieces, target, links, settings, threads), pieces, order)
    return train_preorderer(pieces, links, settings.order_passes, settings.seed, draft)


def _order(pieces: Pieces, version: str, preorderer: Preorderer | None, threads: int) -> np.ndarray:
    if preorderer:
        return preorderer.permutation(pieces, threads)
    if version == RESTRUCTURED:
        return ClauseTable.build(pieces.trees).restructured()
    return np.arange(len(pieces.text))


def _links_in(
    order: np.ndarray,
    pieces: Pieces,
    target: Tokens,
    links: Links,
    settings: PhraseTraining,
    threads: int,
) -> Links:
    """The links of the pieces in an order. The user's are carried along, and others made again."""
    if settings.users_links:
        return _moved(links, pieces, np.argsort(order))
    return word_links(pieces.tokens(order), target, settings, threads)


def _lowered(text: AlignedText) -> AlignedText:
    source, target = (
        Tokens(side.offsets, side.words.lowered().compacted())
        for side in (text.source, text.target)
    )
    return AlignedText(source, target, text.links)


def _learnable(shares: list[Share], most: int) -> list[np.ndarray]:
    """The rows of each share whose sides are neither empty nor too long."""
    lengths = [np.stack([share.trees.lengths, share.target.lengths]) for share in shares]
    kept = [np.flatnonzero((own.min(axis=0) > 0) & (own.max(axis=0) <= most)) for own in lengths]
    if not (count := sum(map(len, kept))):
        raise ClausewiseError(f"the bitext has no pair with 1 to {most} words a side")
    total = sum(len(share.trees) for share in shares)
    note(f"{count:,} of {total:,} pairs have 1 to {most} words a side")
    return kept


def word_links(source: Tokens, target: Tokens, settings: Alignment, threads: int) -> Links:
    """The links of a training bitext, source first."""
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
