"""Scores of single words in the aligned corpus, which add up to scores of phrases.

All the links of a word lie inside any consistent phrase pair that contains it. So its share of a
lexical weight is the same in each of them.
"""

from typing import NamedTuple

import numpy as np

from clausewise.corpus.bitext import AlignedText
from clausewise.corpus.column import Column, string_hashes
from clausewise.corpus.ragged import row_of
from clausewise.corpus.tokens import Tokens
from clausewise.phrases.table.extraction import pieces
from clausewise.phrases.table.phrase_table import SCORE_UNIT

# A word that stands on both sides of a pair is taken for a name if it is at most this frequent.
NAME_FREQUENCY = 1e-4
DOMAIN_WORDS = 2000

# Scores are multiples of SCORE_UNIT.
WORD_SCORES = np.dtype(
    [
        ("content", np.uint32),  # a hash of the digits and names, which a translation has to keep
        ("lexical", np.int16),  # log w(word | its linked words), as in Koehn, Och and Marcu (2003)
        ("unlinked", np.uint8),
        ("domain", np.int8),  # of the word's sentence pair
    ]
)


class _Lexicon(NamedTuple):
    """What the whole corpus says of each word of one side."""

    links: np.ndarray
    unlinked: np.ndarray  # w(word | no word)
    digits: np.ndarray
    name: np.ndarray  # its hash if it may be a name, and else 0


def word_scores(text: AlignedText, sample: Tokens | None) -> list[np.ndarray]:
    """The scores of the source's words, and of the target's. `sample` shows the domain."""
    sides = text.source, text.target
    linked_pairs = np.concatenate([_link_keys(piece) for piece, _ in pieces(text)])
    pairs, pair_counts = np.unique(linked_pairs, return_counts=True)
    del linked_pairs
    lexicons = _lexicons(text, pairs, pair_counts)
    scores = [np.zeros(len(side.words), WORD_SCORES) for side in sides]
    for piece, starts in pieces(text):
        words, positions = (piece.source.words, piece.target.words), piece.linked_positions()
        own_pairs, pair = np.unique(_link_keys(piece), return_inverse=True)
        counts = pair_counts[np.searchsorted(pairs, own_pairs)][pair]
        for side, names in enumerate(_shared_names(piece, lexicons)):
            ids, lexicon, other = words[side].ids, lexicons[side], 1 - side
            partners = lexicons[other].links[words[other].ids[positions[other]]]
            links = np.bincount(positions[side], minlength=len(ids))
            mean = np.bincount(positions[side], counts / partners, len(ids)) / np.maximum(links, 1)
            own = scores[side][starts[side] : starts[side] + len(ids)]
            own["lexical"] = np.rint(
                np.log(np.where(links, mean, lexicon.unlinked[ids])) / SCORE_UNIT
            )
            own["unlinked"] = links == 0
            own["content"] = lexicon.digits[ids] + names
    if sample is not None:
        domain = np.clip(np.rint(domain_scores(text.target, sample) / SCORE_UNIT), -127, 127)
        scores[1]["domain"] = np.repeat(domain.astype(np.int8), text.target.lengths)
    return scores


def _link_keys(text: AlignedText) -> np.ndarray:
    """The two words of each link, as one number."""
    source, target = text.linked_positions()
    return text.source.words.ids[source].astype(np.int64) << 32 | text.target.words.ids[target]


def _lexicons(text: AlignedText, pairs: np.ndarray, pair_counts: np.ndarray) -> list[_Lexicon]:
    sides = text.source.words, text.target.words
    counts = [np.bincount(words.ids, minlength=len(words.vocabulary)) for words in sides]
    unlinked = [own.copy() for own in counts]
    for piece, _ in pieces(text):
        for own, side, linked in zip(
            unlinked, (piece.source, piece.target), piece.linked_positions(), strict=True
        ):
            has_link = np.bincount(linked, minlength=len(side.words)) > 0
            own -= np.bincount(side.words.ids[has_link], minlength=len(own))
    spelt = Column.from_strings([*sides[0].vocabulary, *sides[1].vocabulary])
    together = np.bincount(spelt.ids, np.concatenate(counts))[spelt.ids]
    is_rare = together <= NAME_FREQUENCY * sum(map(len, sides))
    may_be_name = is_rare & spelt.satisfies(lambda word: word.isalpha() and len(word) > 2)
    names = np.split(spelt.hashes().astype(np.uint32) * may_be_name, [len(counts[0])])
    return [
        _Lexicon(
            np.bincount(linked, pair_counts, len(words.vocabulary)),
            lonely / max(lonely.sum(), 1),
            _digit_hashes(words.vocabulary),
            name,
        )
        for words, linked, lonely, name in zip(
            sides, np.divmod(pairs, 1 << 32), unlinked, names, strict=True
        )
    ]


def _digit_hashes(vocabulary: list[str]) -> np.ndarray:
    """A hash of each word's digits. Sums are equal however the digits are grouped into words."""
    counts = np.zeros((len(vocabulary), 10), np.uint32)
    for row, word in enumerate(vocabulary):
        if not word.isalpha():
            counts[row] = [word.count(digit) for digit in "0123456789"]
    return counts @ string_hashes("0123456789").astype(np.uint32)


def _shared_names(text: AlignedText, lexicons: list[_Lexicon]) -> list[np.ndarray]:
    """On each side, the hash of every name that the other side of its pair has too, and else 0."""
    sides = text.source, text.target
    names = [lexicon.name[side.words.ids] for side, lexicon in zip(sides, lexicons, strict=True)]
    keys = [(row_of(s.offsets) << 32 | own)[own > 0] for s, own in zip(sides, names, strict=True)]
    for own, own_keys, other_keys in zip(names, keys, keys[::-1], strict=True):
        known = np.append(np.sort(other_keys), -1)
        own[own > 0] *= known[np.searchsorted(known[:-1], own_keys)] == own_keys
    return names


def link_columns(text: AlignedText, max_length: int) -> tuple[np.ndarray, np.ndarray]:
    """Each target word's first link in its sentence, and a bit for each link from there on."""
    source, target = text.links.source, text.linked_positions()[1]
    first = np.zeros(len(text.target.words), np.int32)
    first[target] = source
    np.minimum.at(first, target, source)
    bits, insets = np.zeros_like(first), source - first[target]
    near = insets < max_length  # a word with links further apart is in no phrase
    np.bitwise_or.at(bits, target[near], 1 << insets[near])
    return first, bits


def domain_scores(text: Tokens, sample: Tokens) -> np.ndarray:
    """How much each sentence resembles the sample: the mean log ratio of word frequencies.

    Only frequent words count, so that the score follows the genre and not the sample's topics.
    """
    counts = np.bincount(text.words.ids, minlength=len(text.words.vocabulary))
    sample_ids = sample.words.recode(text.words.vocabulary)
    sample_counts = np.bincount(sample_ids[sample_ids >= 0], minlength=len(counts))
    expected = counts * len(sample_ids) / max(len(text.words), 1)
    ratios = np.log((sample_counts + 1) / (expected + 1))
    ratios[np.argsort(-counts, kind="stable")[DOMAIN_WORDS:]] = 0
    return np.bincount(row_of(text.offsets), ratios[text.words.ids], len(text)) / (text.lengths + 5)
