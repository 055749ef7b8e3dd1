"""A tokeniser for any language, which needs no treebank.

It parts words from marks, and at hyphens and apostrophes. In scripts that are written without
spaces each character is a word, and the phrase table finds the longer units.
"""

from collections.abc import Sequence

import numpy as np
import regex

from clausewise.corpus.column import Column
from clausewise.corpus.documents.characters import clean_line, visible
from clausewise.corpus.sentence import NO_SPACE
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.syntax.fast.tokeniser.periods import ABBREVIATIONS, Periods
from clausewise.translation.text.verbatim import blanked, mark_spans, verbatim_spans

_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
UNSPACED = regex.compile(rf"[{_SCRIPTS}]")
# Stands for a period that belongs to its word. No text that can be read holds it.
_OWN_PERIOD = "\0"
_IN_WORD = rf"[[\w\p{{N}}\0]--[{_SCRIPTS}]]"
# French, Italian and Catalan words that keep the apostrophe. Elsewhere the ending takes it.
_ELIDED = r"[cdjlmnst]|(?:jus|lors|puis|quoi|quel)?qu|(?:de|a|ne|su|da|que)ll|un|quest|senz|anch"
_WORD = regex.compile(
    rf"""(?<!{_IN_WORD})(?i:{_ELIDED})['’](?=(?i:[aeiouyhàâéèêîïôœùú]))
    | \p{{L}}+n['’]t(?!\w)
    | (?: (?<={_IN_WORD}|[%)"”])(?:['’](?=\p{{L}})|:(?=\p{{Ll}})) | (?<=^\(?)[-−+](?=\d) )?
        {_IN_WORD}++ (?: (?: (?<=\d)[.,:/'’](?=\d) | (?<=\p{{Lu}})&(?=\p{{Lu}}) ) {_IN_WORD}++ )*+
        (?:-(?=,?$))?
    | [\p{{Katakana}}ー]++ | \.{{2,}} | -{{2,}} | —+ | …+ | \X""",
    regex.VERBOSE | regex.V1,
)


def tokenise(lines: Sequence[str], periods: Periods) -> Treebank:
    """The words of each line, with no analysis, and without tags, emoji or invisible characters."""
    runs = Tokens.from_sentences(_runs(line, periods) for line in lines)
    words = Tokens.from_sentences(map(split_run, runs.words.vocabulary)).select(runs.words.ids)
    is_joined = np.ones(len(words.words), np.int32)
    is_joined[words.offsets[1:] - 1] = 0
    tokens = Tokens(words.offsets[runs.offsets], words.words)
    return Treebank.unparsed(tokens, Column(is_joined, ["_", NO_SPACE]))


def _runs(line: str, periods: Periods) -> list[str]:
    """What stands between spaces, with the periods of abbreviations and ordinals marked."""
    text = visible(clean_line(blanked(line, mark_spans(line))))
    if text.find(".", 0, -1) < 0:
        return text.split()
    pieces, done = [], 0
    for start, place, kind, ends_sentence in periods.find(text):
        if kind in ABBREVIATIONS or not ends_sentence:
            end = place + (not ends_sentence)
            pieces += [text[done:start], text[start:end].replace(".", _OWN_PERIOD)]
            done = end
    return "".join([*pieces, text[done:]]).split()


def split_run(run: str) -> list[str]:
    """The words of a run of characters with no space."""
    if run.isalpha() and run.isascii():
        return [run]
    words, done, written = [], 0, run.replace(_OWN_PERIOD, ".")
    for start, end in verbatim_spans(written):
        words += [*_WORD.findall(run, done, start), written[start:end]]
        done = end
    return [word.replace(_OWN_PERIOD, ".") for word in words + _WORD.findall(run, done)]
