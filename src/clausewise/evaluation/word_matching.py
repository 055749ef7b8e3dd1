"""Matching a system's words with the gold words by their characters, as in CoNLL 2018."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from clausewise.corpus.formats.brackets.reading import MASKED_WORD
from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.corpus.sentence import MultiwordToken
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import StrPath
from clausewise.runtime.kernels import kernel

# The Penn Treebank's spellings. Replacing single characters gives the same text however it is cut
# into tokens, which turning `-LRB-` back into a bracket would not.
_SPELLINGS = str.maketrans(
    {"(": "-LRB-", ")": "-RRB-", "[": "-LSB-", "]": "-RSB-", "{": "-LCB-", "}": "-RCB-"}
    | {"\\": "", "_": "", "–": "--", "—": "--"}
    | dict.fromkeys('"“”„«»', "''")
    | dict.fromkeys("`‘’", "'")
)
_QUOTED_WORDS = 5


class WordMatch(NamedTuple):
    """A system's words in the gold corpus's numbering, in which one with no match comes after."""

    words: np.ndarray  # the number of each of the system's words
    starts: np.ndarray  # where a span starts that opens with that word
    ends: np.ndarray  # where a span ends that closes with it
    sentences: np.ndarray  # the gold sentence of each number; -1 outside the gold text


class _Words(NamedTuple):
    """Words, each with the characters of its whole token."""

    start: np.ndarray
    end: np.ndarray
    in_multiword: np.ndarray
    form: np.ndarray  # a number for its spelling in lower case

    def take(self, words: np.ndarray) -> "_Words":
        return _Words(*(column[words] for column in self))


@dataclass(frozen=True)
class _Text:
    """A corpus's tokens as one string, without white space."""

    name: StrPath
    trees: Treebank
    characters: str
    words: _Words
    sentence_offsets: np.ndarray

    def place(self, character: int) -> tuple[int, int | None, str]:
        """The sentence and the line that hold a character, and the words from there on."""
        trees = self.trees
        word = min(int(np.searchsorted(self.words.end, character, "right")), len(trees.head) - 1)
        if word < 0:
            return 1, None, "nothing"
        line = None if trees.line_numbers is None else int(trees.line_numbers[word])
        sentence = int(trees.sentence_of[word]) + 1
        stop = min(word + _QUOTED_WORDS, trees.offsets[sentence])
        quoted = repr(" ".join(trees.form.strings(word, stop)))
        ended = character >= len(self.characters)
        return sentence, line, "nothing more" if ended else quoted


def match_words(
    gold: Treebank,
    system: Treebank,
    gold_name: StrPath = "the gold corpus",
    system_name: StrPath = "the system's corpus",
    subset: bool = False,
) -> WordMatch:
    """The match of two corpora with the same text. A `subset` has only some of the sentences."""
    count = len(gold.head)
    if system is gold or _same_words(gold, system, system_name):
        words = np.arange(count)
        return WordMatch(words, words, words + 1, gold.sentence_of)

    # CoNLL 2018 removes only white space. Spellings are evened out for texts that it would refuse.
    for spelling in (_without_spaces, _evened):
        vocabulary: dict[str, int] = {}
        wanted = _text(gold_name, gold, spelling, vocabulary)
        found = _text(system_name, system, spelling, vocabulary)
        if same := wanted.characters == found.characters:
            break
    offsets = wanted.sentence_offsets
    openings = offsets[:-1] if same else _find_sentences(wanted, found, subset)
    shift = (openings - offsets[:-1])[gold.sentence_of]
    ours = wanted.words._replace(start=wanted.words.start + shift, end=wanted.words.end + shift)
    theirs = found.words

    sentences = np.searchsorted(openings, theirs.start, "right") - 1
    sentences[theirs.start >= (openings + np.diff(offsets))[sentences]] = -1
    gold_words = np.flatnonzero(ours.end > ours.start)
    system_words = np.flatnonzero((theirs.end > theirs.start) & (sentences >= 0))
    partners = _align(ours.take(gold_words), theirs.take(system_words))
    words = count + 1 + np.arange(len(system.head))
    words[system_words[partners >= 0]] = gold_words[partners[partners >= 0]]
    edges = _span_edges(ours, theirs, words)
    return WordMatch(words, *edges, np.concatenate([gold.sentence_of, [-1], sentences]))


def _same_words(gold: Treebank, system: Treebank, system_name: StrPath) -> bool:
    """Whether the words match by position. That is all that masked words can do."""
    if [MASKED_WORD] not in (gold.form.vocabulary, system.form.vocabulary):
        return np.array_equal(system.form.recode(gold.form.vocabulary), gold.form.ids)
    # Span files have no place for empty sentences.
    filled = np.flatnonzero(system.lengths)
    lengths = zip_longest(gold.lengths[gold.lengths > 0], system.lengths[filled], fillvalue=0)
    for number, (wanted, found) in enumerate(lengths):
        if wanted != found:
            cause = (
                f"sentence {number + 1:,} has {found:,} words, but {wanted:,} in the gold corpus; "
                "a file with masked words, or none, can only be matched by position"
            )
            line = system.first_line(system.sentence_of == filled[number]) if found else None
            raise InputError(system_name, line, cause)
    return True


def _without_spaces(form: str) -> str:
    return "".join(form.split())


def _evened(form: str) -> str:
    """A form in one spelling, without white space or invisible characters."""
    if not form.isascii():
        decomposed = unicodedata.normalize("NFKD", form)
        form = "".join(one for one in decomposed if unicodedata.category(one) != "Cf")
    return _without_spaces(form.translate(_SPELLINGS))


def _text(
    name: StrPath, trees: Treebank, spelling: Callable[[str], str], vocabulary: dict[str, int]
) -> _Text:
    """`vocabulary` numbers the lower-cased forms, and grows."""
    forms = trees.form.map(spelling)
    numbers = [vocabulary.setdefault(form.lower(), len(vocabulary)) for form in forms.vocabulary]
    written, opens = forms.strings(), np.ones(len(forms), np.bool_)
    in_multiword, lines = ~opens, trees.other_lines
    tokens = [MultiwordToken.of_line(line) for line in lines.words.vocabulary]
    openings = trees.offsets[row_of(lines.offsets)]
    for opening, line in zip(openings.tolist(), lines.words.ids.tolist(), strict=True):
        if token := tokens[line]:
            first, stop = opening + token.first, opening + token.last + 1
            written[first:stop] = [spelling(token.form)] + [""] * (stop - first - 1)
            in_multiword[first:stop], opens[first + 1 : stop] = True, False
    offsets = offsets_of(list(map(len, written)))
    first_words = np.flatnonzero(opens)[np.cumsum(opens) - 1]
    words = _Words(
        offsets[first_words], offsets[1:], in_multiword, np.array(numbers, np.int32)[forms.ids]
    )
    return _Text(name, trees, "".join(written), words, offsets[trees.offsets])


def _find_sentences(gold: _Text, system: _Text, subset: bool) -> np.ndarray:
    """Where each gold sentence starts in the system's longer text."""
    offsets, text = gold.sentence_offsets.tolist(), system.characters
    sentences = [gold.characters[start:end] for start, end in pairwise(offsets)]
    earliest = 0
    for number, sentence in enumerate(sentences):
        if (start := text.find(sentence, earliest)) < 0:
            raise _absent(gold, system, number) if subset else _parting(gold, system)
        earliest = start + len(sentence)
    if not subset:
        advice = ". It has all the gold sentences, and more; `--subset` scores only those"
        raise _parting(gold, system, advice)

    # Each sentence must end early enough for the later ones to fit.
    limits = [len(text)]
    for sentence in sentences[:0:-1]:
        limits.append(text.rfind(sentence, 0, limits[-1]))
    # A short sentence may also occur inside one that was left out, so boundaries decide.
    boundary = np.zeros(len(text) + 1, np.int64)
    boundary[system.words.end], boundary[system.sentence_offsets] = 1, 2
    starts, earliest = [], 0
    for sentence, limit in zip(sentences, reversed(limits), strict=True):
        best, best_fit, start = 0, -1, earliest - 1
        while best_fit < 4 and (start := text.find(sentence, start + 1, limit)) >= 0:
            if (fit := boundary[start] + boundary[start + len(sentence)]) > best_fit:
                best, best_fit = start, fit
        starts.append(best)
        earliest = best + len(sentence)
    return np.array(starts, np.int64)


def _parting(gold: _Text, system: _Text, advice: str = "") -> InputError:
    """The error that shows where two texts first differ."""
    pairs = enumerate(zip_longest(gold.characters, system.characters))
    character = next(i for i, (ours, theirs) in pairs if ours != theirs)
    _, gold_line, wanted = gold.place(character)
    sentence, line, found = system.place(character)
    place = gold.name if gold_line is None else f"{gold.name}:{gold_line}"
    cause = f"sentence {sentence:,} does not have the same words as the gold text: it has {found}"
    return InputError(system.name, line, f"{cause} where {place} has {wanted}{advice}")


def _absent(gold: _Text, system: _Text, number: int) -> InputError:
    _, line, words = gold.place(gold.sentence_offsets[number])
    cause = f"sentence {number + 1:,}, which starts {words}, is not in {system.name}"
    return InputError(gold.name, line, cause + ", or is out of order there")


def _span_edges(gold: _Words, system: _Words, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`WordMatch.starts` and `ends`. A word with no match may still share a token's edge."""
    matched = words < len(gold.start)
    first = np.searchsorted(gold.start, system.start)
    opens = np.isin(system.start, gold.start) & (np.diff(system.start, prepend=-1) > 0)
    stop = np.searchsorted(gold.end, system.end, "right")
    closes = np.isin(system.end, gold.end) & (np.diff(system.end, append=-1) != 0)
    return np.where(opens & ~matched, first, words), np.where(closes & ~matched, stop, words + 1)


@kernel
def _align(gold: _Words, system: _Words) -> np.ndarray:
    """Each system word's gold word, or -1.

    Words match if they cover the same characters. A multiword token opens a stretch, which runs on
    until no such token crosses its end, and whose words are matched by their forms.
    """
    partners = np.full(len(system.start), -1)
    ours = theirs = 0
    while ours < len(gold.start) and theirs < len(system.start):
        lead = system.start[theirs] - gold.start[ours]
        if not (gold.in_multiword[ours] or system.in_multiword[theirs]):
            if lead == 0 and gold.end[ours] == system.end[theirs]:
                partners[theirs] = ours
                theirs += 1
            ours, theirs = ours + (lead >= 0), theirs + (lead < 0)
            continue
        end = gold.end[ours] if gold.in_multiword[ours] else system.end[theirs]
        # A plain word that began before the token is no part of its stretch.
        ours += lead > 0 and not gold.in_multiword[ours]
        theirs += lead < 0 and not system.in_multiword[theirs]
        our_stop, their_stop = ours, theirs
        while _is_within(gold, our_stop, end) or _is_within(system, their_stop, end):
            if their_stop == len(system.start) or (
                our_stop < len(gold.start) and gold.start[our_stop] <= system.start[their_stop]
            ):
                end = max(end, gold.end[our_stop] * gold.in_multiword[our_stop])
                our_stop += 1
            else:
                end = max(end, system.end[their_stop] * system.in_multiword[their_stop])
                their_stop += 1
        forms = gold.form[ours:our_stop], system.form[theirs:their_stop]
        _match_forms(*forms, ours, partners[theirs:their_stop])
        ours, theirs = our_stop, their_stop
    return partners


@kernel
def _is_within(words: _Words, word: int, end: int) -> bool:
    if word == len(words.start):
        return False
    return words.start[word] < end if words.in_multiword[word] else words.end[word] <= end


@kernel
def _match_forms(gold: np.ndarray, system: np.ndarray, first: int, partners: np.ndarray) -> None:
    """Fill in `partners` along a longest common subsequence. The gold words count from `first`.

    `longest[i, j]` is its length for the gold forms from `i` on and the system's from `j` on.
    """
    longest = np.zeros((len(gold) + 1, len(system) + 1), np.int32)
    for i in range(len(gold) - 1, -1, -1):
        for j in range(len(system) - 1, -1, -1):
            paired = longest[i + 1, j + 1] + (gold[i] == system[j])
            longest[i, j] = max(paired, longest[i + 1, j], longest[i, j + 1])
    i = j = 0
    while i < len(gold) and j < len(system):
        if gold[i] == system[j]:
            partners[j] = first + i
            i, j = i + 1, j + 1
        elif longest[i + 1, j] == longest[i, j]:
            i += 1
        else:
            j += 1
