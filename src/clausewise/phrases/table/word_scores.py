"""Scores of single words in the aligned corpus, which add up to scores of phrases.

All the links of a word lie inside any consistent phrase pair that contains it. So its share of a
lexical weight is the same in each of them, and a phrase's weight is a difference of running sums.
"""

from typing import NamedTuple

import numpy as np

from clausewise.corpus.bitext import AlignedText
from clausewise.corpus.column import Column, string_hashes
from clausewise.corpus.ragged import row_of
from clausewise.corpus.tokens import Tokens

# A word that stands on both sides of a pair is taken for a name if it is at most this frequent.
NAME_FREQUENCY = 1e-4
DOMAIN_WORDS = 2000


class SideSums(NamedTuple):
    """Running sums over one side of the corpus."""

    lexical: np.ndarray  # log w(word | its linked words), as in Koehn, Och and Marcu (2003)
    unlinked: np.ndarray
    content: np.ndarray  # a hash of the digits and names, which a translation has to keep


def side_sums(text: AlignedText) -> tuple[SideSums, SideSums]:
    source, target = text.linked_positions()
    source_names, target_names = _shared_names(text.source, text.target)
    return (
        _sums(text.source.words, source, text.target.words.ids[target], source_names),
        _sums(text.target.words, target, text.source.words.ids[source], target_names),
    )


def _running(values: np.ndarray) -> np.ndarray:
    return np.concatenate([np.zeros(1, values.dtype), np.cumsum(values, dtype=values.dtype)])


def _sums(words: Column, linked: np.ndarray, partners: np.ndarray, names: np.ndarray) -> SideSums:
    size = len(words.vocabulary)
    _, pair, pair_counts = np.unique(
        partners * np.int64(size) + words.ids[linked], return_inverse=True, return_counts=True
    )
    link_probabilities = pair_counts[pair] / np.bincount(partners)[partners]
    links = np.bincount(linked, minlength=len(words))
    unlinked = links == 0
    probabilities = np.bincount(linked, link_probabilities, len(words)) / np.maximum(links, 1)
    lonely = words.ids[unlinked]
    probabilities[unlinked] = np.bincount(lonely)[lonely] / max(len(lonely), 1)
    return SideSums(
        _running(np.log(probabilities)),
        _running(unlinked.astype(np.int32)),
        _running(_digit_hashes(words.vocabulary)[words.ids] + words.hashes() * names),
    )


def _digit_hashes(vocabulary: list[str]) -> np.ndarray:
    """A hash of each word's digits. Sums are equal however the digits are grouped into words."""
    counts = np.zeros((len(vocabulary), 10), np.uint64)
    for row, word in enumerate(vocabulary):
        if not word.isalpha():
            counts[row] = [word.count(digit) for digit in "0123456789"]
    return counts @ string_hashes("0123456789")


def _shared_names(source: Tokens, target: Tokens) -> tuple[np.ndarray, np.ndarray]:
    both = Column.concatenate([source.words, target.words])
    rare = np.bincount(both.ids)[both.ids] <= NAME_FREQUENCY * len(both)
    positions = np.flatnonzero(rare & both.satisfies(lambda word: word.isalpha() and len(word) > 2))
    sentences = np.concatenate([row_of(source.offsets), row_of(target.offsets)])
    keys = sentences[positions].astype(np.int64) * len(both.vocabulary) + both.ids[positions]
    in_source = positions < len(source.words)
    names = np.zeros(len(both), bool)
    names[positions[in_source]] = np.isin(keys[in_source], keys[~in_source])
    names[positions[~in_source]] = np.isin(keys[~in_source], keys[in_source])
    return names[: len(source.words)], names[len(source.words) :]


def bilingual_words(text: AlignedText) -> np.ndarray:
    """Each target word joined with its linked source words (Niehues et al. 2011), numbered."""
    source, target = text.linked_positions()
    keys = text.target.words.hashes() * np.uint64(0x9E3779B97F4A7C15)
    np.add.at(keys, target, text.source.words.hashes()[source])
    return np.unique(keys, return_inverse=True)[1].astype(np.int32)


def link_columns(text: AlignedText, max_length: int) -> tuple[np.ndarray, np.ndarray]:
    """Each target word's first link in its sentence, and a bit for each link from there on."""
    target = text.linked_positions()[1]
    first = np.zeros(len(text.target.words), np.int32)
    source = text.links.source.astype(np.int32)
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
    return np.diff(_running(ratios[text.words.ids])[text.offsets]) / (text.lengths + 5)
