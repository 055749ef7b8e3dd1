"""The decoder's words as the target language writes them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.store import Bundle, paired
from clausewise.translation.text.casing import SENTENCE_ENDS, TrueCaser
from clausewise.translation.text.contractions import contractions
from clausewise.translation.text.separators import STORED_SEPARATORS, Separators
from clausewise.translation.text.spacing import CLOSING, Spacing, Written, with_parts
from clausewise.translation.text.spelling import (
    APOSTROPHE,
    QUOTE,
    has_dotless_i,
    plain,
    written_forms,
)
from clausewise.translation.text.words import language_of

KIND = "true-caser"
INVERTED = {"?": "¿", "!": "¡"}


@dataclass(frozen=True, eq=False)
class Writer:
    """A language's capitals, spaces, marks and contractions."""

    caser: TrueCaser
    spacing: Spacing
    contractions: dict[str, str]
    language: str = "English"
    separators: Separators = Separators()  # noqa: RUF009
    inverts: bool = False  # whether a question opens with ¿

    @classmethod
    def train(cls, corpora: Iterable[Treebank]) -> Self:
        """From results of `translator_words`. All teach capitals, and the first all the rest."""
        parts = iter(corpora)
        first = next(parts)
        if not len(first.form):
            raise ClausewiseError("there is no text in the target language to learn from")
        text = Tokens.concatenate([_cased(first), *map(_cased, parts)])
        language = language_of(first.form)
        asked, inverted = (first.form.matches({mark}).sum() for mark in "?¿")
        return cls(
            TrueCaser.train(text, has_dotless_i(first.form)),
            Spacing.train(first),
            contractions(first),
            language,
            Separators.of(first.form, language),
            inverts=bool(2 * inverted > asked),
        )

    def plain(self, words: Sequence[str]) -> str:
        """The text of lower-case words."""
        return str(self.write(words, {}))

    def write(
        self,
        words: Sequence[str],
        names: Mapping[str, str],
        verbatim: Collection[int] = (),
        starts: Iterable[int] = (),
    ) -> Written:
        """`names` has the source's spellings. The words at `verbatim` are spelt already.

        The translations of the source's later sentences begin at `starts`.
        """
        cased = [w if w.isalnum() else plain(w) for w in self.caser.restore(words, names)]
        if cased.count(QUOTE) % 2 and cased.count(APOSTROPHE) % 2:  # Two phrases had two styles.
            cased[_stray_apostrophe(cased)] = QUOTE
        for place in verbatim:
            cased[place] = words[place]
        cased = with_parts(cased)
        self._contract(cased, verbatim)
        joined, pieces = self.spacing.joined(cased), [*map(self.spacing.written, cased)]
        for place in verbatim:
            pieces[place] = words[place]
        for start, end in _sentences(cased, starts):
            said = (
                n for n in range(start, end) if n in verbatim or any(map(str.isalnum, cased[n]))
            )
            first = next(said, None)
            if first is None:
                continue
            if first not in verbatim or pieces[first].replace("-", "").isalpha():
                pieces[first] = self.caser.capitalised(pieces[first])
            if self.inverts:
                _pair_inverted_marks(pieces, first, range(start, end))
        for place, (before, word) in enumerate(pairwise(cased), 1):
            if word == "." and before.endswith(".") and len(before) > 1:
                pieces[place] = ""  # An abbreviation's period ends the sentence too.
        return Written(pieces, joined)

    def _contract(self, words: list[str], verbatim: Collection[int]) -> None:
        for place in range(len(words) - 1) if self.contractions else ():
            token = self.contractions.get(f"{words[place].lower()} {words[place + 1]}")
            if token and place not in verbatim and place + 1 not in verbatim:
                words[place : place + 2] = [token, ""]

    def to_bundle(self) -> Bundle:
        bundle = self.caser.to_bundle()
        habits = {name: getattr(self, name) for name in ("language", "separators", "inverts")}
        bundle.parts["habits"] = Bundle(
            habits, strings=paired(self.contractions, "words", "tokens")
        )
        bundle.parts["spacing"] = self.spacing.to_bundle()
        return bundle

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        caser = TrueCaser.from_bundle(bundle)
        if "habits" not in bundle.parts:  # Formats 1 to 3 wrote only English.
            return cls(
                caser, Spacing(frozenset(bundle.strings["hyphenated"])), {"can not": "cannot"}
            )
        habits = bundle.parts["habits"]
        return cls(
            caser,
            Spacing.from_bundle(bundle.parts["spacing"]),
            habits.mapping("words", "tokens"),
            habits.value("language", str),
            Separators(*habits.value("separators", STORED_SEPARATORS)),
            habits.value("inverts", bool),
        )


def _cased(trees: Treebank) -> Tokens:
    """The words with plain marks, and capitals as they were written."""
    return Tokens(trees.offsets, written_forms(trees).map(lambda w: w if w.isalpha() else plain(w)))


def _sentences(words: list[str], given: Iterable[int]) -> list[tuple[int, int]]:
    """A period after an initial ends no sentence, and nor does a cry inside quotation marks."""
    starts = {0, *(place for place in given if words[place - 1 : place] not in ([","], [";"]))}
    for place in range(1, len(words) - 1):
        before, word, after = words[place - 1 : place + 2]
        if word in SENTENCE_ENDS and after not in SENTENCE_ENDS and after != ",":
            is_initial = len(before) == 1 and before.isalpha()
            if not (is_initial if word == "." else after.endswith(CLOSING)):
                starts.add(place + 1)
    return list(pairwise([*sorted(starts), len(words)]))


def _stray_apostrophe(words: list[str]) -> int:
    """The one that is nearest to a double quotation mark."""
    quotes, singles = ([n for n, w in enumerate(words) if w == m] for m in (QUOTE, APOSTROPHE))
    return min(singles, key=lambda single: abs(single - quotes[0]))


def _pair_inverted_marks(pieces: list[str], first: int, places: range) -> None:
    for mark, inverted in INVERTED.items():
        openings = [place for place in places if pieces[place] == inverted]
        if not any(pieces[place] == mark for place in places):
            for place in openings:
                pieces[place] = ""
        elif not openings:
            pieces[first] = inverted + pieces[first]
