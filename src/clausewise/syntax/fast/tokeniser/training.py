"""Learning to tokenise, by writing the treebank out as text and recovering its tokens."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise.corpus.documents.characters import clean_line, visible
from clausewise.corpus.sentence import Sentence
from clausewise.corpus.treebank import Treebank
from clausewise.syntax.fast.tokeniser.boundaries import (
    KIND,
    LETTER,
    RUN_AFTER,
    RUN_BEFORE,
    WORD_ENDS,
    WORD_SPANS,
    WORD_STARTS,
    GapClassifier,
    Template,
    build_lexicon,
    ngrams,
    read_views,
)
from clausewise.syntax.fast.tokeniser.multiword import learn_expander
from clausewise.syntax.fast.tokeniser.period_training import learn_periods
from clausewise.syntax.fast.tokeniser.periods import ABBREVIATIONS, Periods
from clausewise.syntax.fast.tokeniser.tokeniser import (
    LINE_BREAK,
    Tokeniser,
    inner_gaps,
    possible_sentence_starts,
)

TOKEN_TEMPLATES: list[Template] = [
    *ngrams(LETTER, longest=3, reach=2),
    *ngrams(KIND, longest=4, reach=3),
    [(LETTER, 0), (LETTER, 1), (LETTER, 2), (KIND, 3)],
    [(LETTER, -3), (LETTER, -2), (LETTER, -1), (KIND, 0)],
    [(LETTER, -1), (KIND, 0)],
    [(KIND, -1), (LETTER, 0)],
    [(RUN_BEFORE, 0), (LETTER, 0)],
    [(RUN_BEFORE, 0), (RUN_AFTER, 0)],
    [(KIND, -1), (RUN_AFTER, 0)],
    [(WORD_ENDS, 0), (KIND, 0)],
    [(WORD_STARTS, 0), (KIND, -1)],
    [(WORD_SPANS, 0), (KIND, 0)],
    [(WORD_ENDS, 0), (WORD_STARTS, 0), (WORD_SPANS, 0), (KIND, 0)],
]
SENTENCE_TEMPLATES: list[Template] = [
    *ngrams(KIND, longest=4, reach=4),
    [(KIND, -5), (KIND, -4), (KIND, -3), (KIND, -2)],
    [(LETTER, -2), (LETTER, -1), (KIND, 0)],
    [(RUN_BEFORE, -1)],
    [(RUN_AFTER, 0)],
]
MAX_SENTENCES = 25_000
SHARE_RUN_TOGETHER = 0.6
FEWEST_PERIODS = 20  # that show a treebank's habit

_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0e7f\u2e80-\u9fff\uff00-\uffef]")
_CLOSING = re.compile(r"[.,;:!?%)\]”»…]+|n't|'[a-z]+")
_OPENING = re.compile(r"[(\[„«¿¡$]")


class WrittenToken(NamedTuple):
    form: str
    words: tuple[str, ...]
    joined: bool  # to the next token


def learn_tokeniser(trees: Treebank, seed: int, lines: Sequence[str] = ()) -> Tokeniser:
    """A tokeniser like the treebank's. Raw `lines` show it more of the abbreviations."""
    random = np.random.default_rng(seed)
    sentences = [written_tokens(trees[i]) for i in random.permutation(len(trees))[:MAX_SENTENCES]]
    sentences = [sentence for sentence in sentences if sentence]
    counts = Counter((token.form, token.words) for sentence in sentences for token in sentence)
    text, token_starts, sentence_starts = _running_text(sentences, random)
    # Words seen once stay out of the lexicon in training, where they play the unknown words.
    views = read_views(text, build_lexicon([form for (form, _), n in counts.items() if n > 1]))
    gaps, (_, candidates) = inner_gaps(views), possible_sentence_starts(text)
    written = ["".join(_pieces(sentence)).rstrip() for sentence in sentences]
    cleaned = [visible(clean_line(line)) for line in lines]
    periods = learn_periods([*written, *cleaned], (form for form, _ in counts))
    return Tokeniser(
        GapClassifier.learn(TOKEN_TEMPLATES, views, gaps, np.isin(gaps, token_starts), seed),
        GapClassifier.learn(
            SENTENCE_TEMPLATES, views, candidates, np.isin(candidates, sentence_starts), seed
        ),
        build_lexicon([form for form, _ in counts]),
        learn_expander(counts),
        _as_in_treebank(periods, text, token_starts),
    )


def _as_in_treebank(periods: Periods, text: str, token_starts: NDArray[np.int64]) -> Periods:
    """A period stays in its word, unless the treebank nearly always makes it a token."""
    inner = [
        period
        for period in periods.find(text)
        if not period.ends_sentence and "." not in text[period.start : period.place]
    ]
    is_ordinal = np.array([period.kind not in ABBREVIATIONS for period in inner], np.bool_)
    is_token = np.isin([period.place for period in inner], token_starts)
    abbreviations, ordinals = (
        bool(is_token[kind].sum() < max(FEWEST_PERIODS, 0.9 * kind.sum()))
        for kind in (~is_ordinal, is_ordinal)
    )
    return replace(periods, joins_abbreviations=abbreviations, joins_ordinals=ordinals)


def written_tokens(sentence: Sentence) -> list[WrittenToken]:
    """A sentence's tokens. Where it records no spacing, as in CoNLL-2009, that is guessed."""
    tokens = [
        WrittenToken(form, tuple(sentence.forms[words.start : words.stop]), joined)
        for written, words, joined in sentence.written_tokens()
        if (form := visible(clean_line(written)))
    ]
    return tokens if any(token.joined for token in tokens) else _with_usual_spacing(tokens)


def _with_usual_spacing(tokens: list[WrittenToken]) -> list[WrittenToken]:
    spaced, in_quotes = [], False
    for token, following in pairwise([*tokens, *tokens[-1:]]):
        in_quotes ^= token.form == '"'
        joined = (
            _OPENING.fullmatch(token.form)
            or _CLOSING.fullmatch(following.form)
            or _UNSPACED_SCRIPT.search(token.form[-1] + following.form[0])
            or (in_quotes and '"' in (token.form, following.form))
        )
        spaced.append(token._replace(joined=bool(joined)))
    return spaced


def _pieces(tokens: list[WrittenToken]) -> list[str]:
    return [token.form if token.joined else token.form + " " for token in tokens]


def _running_text(
    sentences: list[list[WrittenToken]], random: np.random.Generator
) -> tuple[str, NDArray[np.int64], NDArray[np.int64]]:
    """Lines of one or more sentences, and the characters at which tokens and sentences start."""
    pieces: list[str] = []
    firsts = []
    for sentence in sentences:
        firsts.append(len(pieces))
        pieces += _pieces(sentence[:-1])
        last = sentence[-1].form
        space = "" if _UNSPACED_SCRIPT.match(last[-1]) else " "
        runs_on = not last[-1].isalnum() and random.random() < SHARE_RUN_TOGETHER
        pieces.append(last + (space if runs_on else LINE_BREAK))
    starts = np.cumsum([0, *map(len, pieces)])
    return "".join(pieces), starts, starts[firsts]
