"""Raw lines to tokens, words and sentences, as the treebank splits them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import offsets_of
from clausewise.corpus.sentence import NO_SPACE, MultiwordToken
from clausewise.corpus.tokens import Tokens
from clausewise.patterns import below
from clausewise.store import Bundle
from clausewise.syntax.fast.tokeniser.boundaries import (
    LETTER,
    MARGIN,
    SPACE,
    TABLE_SIZES,
    GapClassifier,
    read_views,
)
from clausewise.syntax.fast.tokeniser.multiword import Expander
from clausewise.syntax.fast.tokeniser.periods import ABBREVIATIONS, Period, Periods
from clausewise.syntax.fast.tokeniser.unbroken import addresses, after_emoji, clusters, is_emoji
from clausewise.syntax.segments import Segments

LINE_BREAK = " " * 5  # further than any template reads, so that lines never affect each other
# Final punctuation with its closing marks. The classifier decides whether a sentence ends there.
_SENTENCE_END = re.compile(r"""[.!?…。！？؟।]++(?:["'”’»)\]」』）]|[“‘«](?= ))*+ ?(?=[^ ])""")
_QUESTION_OR_CRY = re.compile(r"\.?[?!]+ ")
# What no sentence starts with: a pause, a closing quote, or the end of the line.
_NO_START = re.compile(r"[“‘«]?(?:[.,;:!?]|$)| ")
# A hyphen or slash inside a word is split off on both sides or on neither.
_LINK = re.compile(r"[-/](?<=\w.)(?=\w)")
# These never belong to a word, whether or not the treebank shows them.
_MARK_BEFORE_WORD = re.compile(r"""[(\[{"“”„«»¿¡](?=\w)""")
_MARK_AFTER_WORD = re.compile(r"""[)\]}"“”«»](?<=\w.)""")


def _places(pattern: re.Pattern[str], text: str) -> NDArray[np.int64]:
    return np.array([match.start() for match in pattern.finditer(text)], np.int64)


def inner_gaps(views: NDArray[np.int64]) -> NDArray[np.int64]:
    """The characters that follow another with no space between."""
    filled = views[LETTER, MARGIN - 1 : -MARGIN] != SPACE
    return np.flatnonzero(filled[1:] & filled[:-1])


def possible_sentence_starts(text: str) -> tuple[list[int], NDArray[np.int64]]:
    """The final punctuation that may end a sentence, and where the next would then start."""
    found = [match for match in _SENTENCE_END.finditer(text) if not text[match.end()].islower()]
    return [match.start() for match in found], np.array([match.end() for match in found], np.int64)


@dataclass(frozen=True)
class Tokeniser:
    """Two classifiers of the gaps between characters, and the words of multiword tokens."""

    token_starts: GapClassifier
    sentence_starts: GapClassifier
    lexicon: NDArray[np.bool_]
    expander: Expander
    periods: Periods | None = None  # which parsers of formats 1 and 2 lack

    def segment(self, lines: Sequence[str]) -> Segments:
        text = LINE_BREAK.join(lines)
        views = read_views(text, self.lexicon)
        periods = list(self.periods.find(text)) if self.periods else []
        starts, stops = self._token_spans(text, views, periods)
        spans = zip(starts.tolist(), stops.tolist(), strict=True)
        tokens = Column.from_strings([text[start:stop] for start, stop in spans])
        line_starts = offsets_of([len(line) + len(LINE_BREAK) for line in lines])
        sentences = self._sentence_starts(text, views, periods)
        return self._expand(
            Tokens(np.searchsorted(starts, line_starts), tokens),
            joined=np.isin(stops, starts, kind="table"),
            sentence_starts=np.flatnonzero(np.isin(starts, sentences, kind="table")),
        )

    def _sentence_starts(
        self, text: str, views: NDArray[np.int64], periods: list[Period]
    ) -> NDArray[np.int64]:
        marks, gaps = possible_sentence_starts(text)
        guesses = self.sentence_starts.log_odds(views, gaps) > 0
        if not self.periods:
            return gaps[guesses]
        known, starts = {period.place: period.ends_sentence for period in periods}, []
        for mark, gap, guess in zip(marks, gaps.tolist(), guesses.tolist(), strict=True):
            start = after_emoji(text, gap)  # which belong to the sentence before them
            first = text[start : start + 1]
            if not _NO_START.match(text, start) and not first.islower():
                is_plain = first.isupper() and _QUESTION_OR_CRY.match(text, mark)
                is_period = mark in known and text[mark + 1] not in "?!"
                if known[mark] if is_period else (guess or is_plain or start > gap):
                    starts.append(start)
        return np.array(starts, np.int64)

    def _token_spans(
        self, text: str, views: NDArray[np.int64], periods: list[Period]
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        gaps = inner_gaps(views)
        odds = np.ones(len(text) + 1, dtype=np.float32)
        odds[gaps] = self.token_starts.log_odds(views, gaps)
        links = _places(_LINK, text)
        odds[links] = odds[links + 1] = odds[links] + odds[links + 1]
        odds[_places(_MARK_BEFORE_WORD, text) + 1] = odds[_places(_MARK_AFTER_WORD, text)] = 1
        for start, place, kind, ends_sentence in periods:
            if ends_sentence and kind not in ABBREVIATIONS:
                odds[place] = 1
            elif self.periods and self.periods.keeps(kind):
                odds[start + 1 : place + (not ends_sentence)] = -1
        for start, stop in addresses(text):
            odds[start], odds[start + 1 : stop] = 1, -1
            if not _LINK.match(text, stop):
                odds[stop] = 1
        for start, stop in clusters(text):
            odds[start + 1 : stop] = -1
            if is_emoji(text[start:stop]):
                odds[start] = odds[stop] = 1
        continues = odds <= 0
        filled = views[LETTER, MARGIN:-MARGIN] != SPACE
        return np.flatnonzero(filled & ~continues[:-1]), np.flatnonzero(filled & ~continues[1:]) + 1

    def _expand(
        self, lines: Tokens, joined: NDArray[np.bool_], sentence_starts: NDArray[np.int64]
    ) -> Segments:
        """Replace each token by its words. `joined` marks the tokens with no space after them."""
        tokens = lines.words
        words = Tokens.from_sentences(map(self.expander.words, tokens.vocabulary)).select(
            tokens.ids
        )
        first_words, sizes = words.offsets, words.lengths
        offsets = first_words[lines.offsets]
        misc = Column(np.repeat(joined & (sizes == 1), sizes).astype(np.int32), ["_", NO_SPACE])
        multiword = np.flatnonzero(sizes > 1)
        line_starts = offsets[np.searchsorted(lines.offsets, multiword, side="right") - 1]
        places = first_words[multiword] - line_starts
        range_lines = Column.from_strings(
            MultiwordToken(first, last, tokens[token], NO_SPACE if joined[token] else "_").line()
            for token, first, last in np.c_[
                multiword, places, places + sizes[multiword] - 1
            ].tolist()
        )
        return Segments(
            Tokens(offsets, words.words),
            misc,
            Tokens(np.searchsorted(multiword, lines.offsets), range_lines),
            first_words[sentence_starts],
        )

    def to_bundle(self) -> Bundle:
        return Bundle(
            metadata={"lexicon_size": len(self.lexicon)},
            arrays={"lexicon": np.flatnonzero(self.lexicon).astype(np.int32)},
            parts={
                "tokens": self.token_starts.to_bundle(),
                "sentences": self.sentence_starts.to_bundle(),
                "expander": self.expander.to_bundle(),
                **({"periods": self.periods.to_bundle()} if self.periods else {}),
            },
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Tokeniser":
        lexicon = np.zeros(bundle.value("lexicon_size", TABLE_SIZES), dtype=bool)
        lexicon[bundle.array("lexicon", np.int32, [None], below(len(lexicon)))] = True
        return cls(
            GapClassifier.from_bundle(bundle.parts["tokens"]),
            GapClassifier.from_bundle(bundle.parts["sentences"]),
            lexicon,
            Expander.from_bundle(bundle.parts["expander"]),
            Periods.from_bundle(bundle.parts["periods"]) if "periods" in bundle.parts else None,
        )
