"""The checks that word links were made for the words of a bitext."""

import unicodedata
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from clausewise.corpus.ragged import evenly_spaced, row_of
from clausewise.corpus.tokens import Tokens
from clausewise.errors import InputError
from clausewise.files import StrPath

if TYPE_CHECKING:
    from clausewise.corpus.links import Links

_SAMPLE = 3000  # pairs
_UNEVEN_SHARE, _ASTRAY_SHARE = 0.1, 0.15
_FROM_ONE = "its links count words from 1, but they must count from 0"
_FLIPPED = "its links are the wrong way round, with the second side's word first"
_OTHER_WORDS = "its links were made for another tokenisation, or another text"


def check_range(path: StrPath, links: "Links", source: Tokens, target: Tokens) -> None:
    """Refuse links to words that are not there, and say what went wrong if that is plain."""
    if len(links) != len(source):
        cause = f"{len(links):,} lines of links, but {len(source):,} sentence pairs"
        raise InputError(path, min(len(links), len(source)) + 1, cause)
    for link in np.flatnonzero(_outside(links, source, target)).tolist():
        line = int(row_of(links.offsets)[link])
        cause = (
            f"link {links.source[link]}-{links.target[link]} is out of range: the sentences have "
            f"{source.lengths[line]} and {target.lengths[line]} words, counted from 0"
        )
        fault = next(iter(_other_readings(links, source, target)), _OTHER_WORDS)
        raise InputError(path, line + 1, f"{cause}; it seems that {fault}")


def check_fit(path: StrPath, links: "Links", source: Tokens, target: Tokens) -> None:
    """Refuse links that are in range, but join the wrong words."""
    linked = np.flatnonzero(np.diff(links.offsets))
    pairs = linked[evenly_spaced(len(linked), _SAMPLE)]
    words, given = _PairedWords.of(source.select(pairs), target.select(pairs)), links.select(pairs)
    for fault, reading in _other_readings(links, source, target).items():
        if _exceeds(words.fit(reading.select(pairs)), words.fit(given)):
            raise InputError(path, None, f"{fault}: read so, they fit the words much better")
    if found := words.drift(given):
        pair, sign = found
        raise InputError(path, int(pairs[pair]) + 1, f"{_OTHER_WORDS}: {sign}")


def _outside(links: "Links", source: Tokens, target: Tokens) -> np.ndarray:
    pair = row_of(links.offsets)
    beyond = (links.source >= source.lengths[pair]) | (links.target >= target.lengths[pair])
    return beyond | (links.source < 0) | (links.target < 0)


def _other_readings(links: "Links", source: Tokens, target: Tokens) -> dict[str, "Links"]:
    """The usual mistakes that the links could have, each with the links put right."""
    readings = {
        _FROM_ONE: links.counted_from_zero(),
        _FLIPPED: links.flipped(),
        f"{_FLIPPED}, and {_FROM_ONE}": links.counted_from_zero().flipped(),
    }
    return {
        fault: one for fault, one in readings.items() if not _outside(one, source, target).any()
    }


def _spelling(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold().replace("。", ".")


@dataclass(frozen=True, eq=False)
class _PairedWords:
    """Sentence pairs as one array of words, the source's first, with one vocabulary."""

    text: Tokens
    pairs: int

    @classmethod
    def of(cls, source: Tokens, target: Tokens) -> "_PairedWords":
        sides = [replace(side, words=side.words.compacted()) for side in (source, target)]
        both = Tokens.concatenate(sides)
        return cls(replace(both, words=both.words.map(_spelling)), len(source))

    def ends(self, links: "Links") -> np.ndarray:
        """The two words of each link, with shape (2, links)."""
        starts = self.text.offsets[:-1].reshape(2, -1)
        return starts[:, row_of(links.offsets)] + [links.source, links.target]

    def fit(self, links: "Links") -> int:
        """How many links join equal words, or two words that an earlier link has joined."""
        ends = self.ends(links)
        first, second = self.text.words.ids[ends].astype(np.int64)
        equal = first == second
        # Links of content words alone would repeat more if moved to the articles and commas.
        if 4 * len(first) < len(self.text.words):
            return int(np.sum(equal & self.text.words.satisfies(str.isalnum)[ends[0]]))
        return len(first) - len(np.unique((first << 32 | second)[~equal]))

    def drift(self, links: "Links") -> tuple[int, str] | None:
        """A pair that shows that the links count other words than these, and how it shows.

        Each word that was not split when the links were made moves all later links to the left.
        Punctuation shows this best, since even a poor aligner links it well.
        """
        words, ends = self.text.words, self.ends(links)
        is_linked = np.bincount(ends.ravel(), minlength=len(words)) > 0
        finals = self.text.offsets[1:].reshape(2, -1) - 1
        is_stop = words.matches(set(".?!"))[finals].all(axis=0)
        finals_linked = is_linked[finals].sum(axis=0)
        # If one side was counted otherwise, only the other side's full stop is linked.
        uneven = np.flatnonzero(is_stop & (finals_linked == 1))
        if _exceeds(len(uneven), _UNEVEN_SHARE * is_stop.sum()):
            sign = f"in {len(uneven) / is_stop.sum():.0%} of pairs, as here, the mark that ends"
            return int(uneven[0]), f"{sign} one sentence is linked to a word within the other"
        # If both were, no full stop is linked, and the commas get the links of their neighbours.
        if not _exceeds(np.sum(is_stop & (finals_linked == 0)), 0.5 * is_stop.sum()):
            return None
        is_mark = ~words.satisfies(lambda word: any(map(str.isalnum, word)))
        is_mark[finals] = False
        astray = is_mark[ends] & ~is_mark[ends[::-1]]
        marks = [side.sum() for side in np.split(is_mark, [self.text.offsets[self.pairs]])]
        if all(map(_exceeds, astray.sum(axis=1), _ASTRAY_SHARE * np.array(marks))):
            sign = "they stop short of the sentences' ends, and link punctuation to words, as here"
            return int(row_of(links.offsets)[astray.any(axis=0).argmax()]), sign
        return None


def _exceeds(count: int, usual: float) -> bool:
    """Whether a count is higher than usual by more than chance."""
    return bool(count - usual > 2 * np.sqrt(count))
