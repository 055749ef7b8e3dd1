"""Text for a language model, in which `<unk>`, `<s>` and `</s>` mean what they do in ARPA."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from clausewise.corpus.formats.io import holds_trees, read_tokens
from clausewise.corpus.formats.parquet import is_parquet
from clausewise.corpus.ragged import offsets_of
from clausewise.corpus.tokens import Tokens
from clausewise.errors import InputError
from clausewise.files import StrPath, read_blocks
from clausewise.phrases.lm.arpa_writer import MARKER_NAMES, UNKNOWN_NAMES
from clausewise.phrases.lm.kneser_ney import estimate_ngrams
from clausewise.phrases.lm.language_model import BEGIN, END, MARKERS, UNKNOWN, LanguageModel

_OPENING, _CLOSING = MARKER_NAMES[BEGIN], MARKER_NAMES[END]


def estimate_from_files(
    paths: Sequence[StrPath], order: int, prune_from: int | None, keep_case: bool
) -> LanguageModel:
    """The model of text files. `<unk>` is the unknown word; `<s>` and `</s>` may frame a line."""
    text = Tokens.concatenate([_unmarked_sentences(path, keep_case) for path in paths])
    if not len(text.words):
        raise InputError(paths[0], None, "has no words to learn from")
    words = [word for word in text.words.vocabulary if word not in UNKNOWN_NAMES]
    numbers = text.words.recode(words, missing=UNKNOWN - MARKERS)
    offsets = np.unique(text.offsets)  # A blank line is no sentence.
    levels = estimate_ngrams(numbers, offsets, len(words), order, prune_from)
    return LanguageModel.from_ngrams(words, levels)


def _unmarked_sentences(path: StrPath, keep_case: bool) -> Tokens:
    written = read_tokens(path)
    text = written if keep_case else written.lowered()
    if {_OPENING, _CLOSING}.isdisjoint(text.words.vocabulary):
        return text
    opens, closes = text.words.matches({_OPENING}), text.words.matches({_CLOSING})
    is_edge = np.zeros(len(text.words) + 1, bool)
    is_edge[text.offsets] = True
    for word in np.flatnonzero(opens & ~is_edge[:-1] | closes & ~is_edge[1:]).tolist():
        raise _misplaced(path, written, word)
    kept = ~(opens | closes)
    return Tokens(offsets_of(kept)[text.offsets], text.words.take(kept).compacted())


def _misplaced(path: StrPath, text: Tokens, word: int) -> InputError:
    marker, sentence = text.words[word], int(np.searchsorted(text.offsets, word, side="right"))
    cause = f"{marker} stands inside sentence {sentence}, but in ARPA it marks a sentence's edge"
    cause += "; give each sentence a line of its own, or spell the word differently"
    if is_parquet(path) or not Path(path).is_file():
        return InputError(path, None, cause)
    if not holds_trees(path):
        return InputError(path, sentence, cause)
    rows = (
        number
        for block in read_blocks(path)
        for number, line in enumerate(block.lines(), block.first_line)
        if line.split(None, 2)[1:2] == [marker] and line.split()[0].isdecimal()
    )
    earlier = int(np.count_nonzero(text.words.ids[:word] == text.words.ids[word]))
    return InputError(path, next(islice(rows, earlier, None), None), cause)
