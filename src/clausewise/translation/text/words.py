"""A side of the training text, raw or parsed, as the translator's words."""

from collections import Counter
from dataclasses import replace

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.documents.characters import clean_line
from clausewise.corpus.ragged import evenly_spaced
from clausewise.corpus.sentence import NO_SPACE
from clausewise.corpus.sides import Side, select_side
from clausewise.corpus.treebank import NO_HEAD, Treebank
from clausewise.syntax.fast.tokeniser.period_training import learn_periods, listed_language
from clausewise.syntax.fast.tokeniser.periods import Periods
from clausewise.translation.text.spelling import (
    DASH,
    has_dotless_i,
    noting_written,
    plain,
    written_forms,
)
from clausewise.translation.text.tokeniser import UNSPACED, tokenise

SAMPLE_LINES = 20_000  # from which abbreviations are learnt


def translator_words(side: Side) -> Treebank:
    """The side with plain spellings. Raw lines are tokenised, and get no analysis.

    Trees keep their words one for one, so any word links still hold.
    """
    trees = side if isinstance(side, Treebank) else tokenise(side, periods_of(side))
    written = trees.form
    dotless = has_dotless_i(written)
    forms = written.map(lambda form: plain(form, dotless))
    if not isinstance(side, Treebank):
        dashes = np.flatnonzero(_dashes(trees))
        forms = forms.changed(dashes, Column.constant(DASH, len(dashes)))
    changed = np.flatnonzero(written.recode(forms.vocabulary) != forms.ids)
    return replace(trees, form=forms, misc=noting_written(trees.misc, written, changed))


def has_trees(trees: Treebank) -> bool:
    return not (trees.head == NO_HEAD).any()


def periods_of(side: Side) -> Periods:
    """The side's abbreviations, and the words that open its sentences."""
    sample = select_side(side, evenly_spaced(len(side), SAMPLE_LINES))
    if isinstance(sample, list):
        return learn_periods(list(map(clean_line, sample)), ())
    sample = replace(sample, form=written_forms(sample))
    return learn_periods(sample.texts(), sample.form.compacted().vocabulary)


def language_of(words: Column) -> str:
    """The language's English name, if it is one that the data files know."""
    lowered = words.lowered()
    counts = zip(lowered.vocabulary, np.bincount(lowered.ids).tolist(), strict=False)
    letters = Counter[str]()
    for word, count in counts:
        # A parser's Chinese words are counted by their characters, as the tokeniser's are.
        for part in word if UNSPACED.match(word) else [word] * word.isalpha():
            letters[part] += count
    return listed_language(letters)


def unspaced(trees: Treebank) -> np.ndarray:
    """Whether no space follows each word."""
    return trees.misc.satisfies(lambda cell: NO_SPACE in cell)


def _dashes(trees: Treebank) -> np.ndarray:
    """Long dashes, and hyphens between spaces. Any other `-` then always joins two words."""
    joined = unspaced(trees)
    is_spaced = ~joined & ~np.roll(joined, 1)
    return trees.form.matches({"—", "--", "―"}) | (trees.form.matches({"-"}) & is_spaced)
