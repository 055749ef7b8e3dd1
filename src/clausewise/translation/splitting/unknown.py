"""Words that training never saw: names to leave whole, and stand-ins for other stems."""

from collections.abc import Callable

import numpy as np

from clausewise.clauses.preordering.pieces import ENDING, Pieces
from clausewise.corpus.treebank import Treebank
from clausewise.translation.splitting.splitter import ENDING_MARKS, Splitter, are_names, folded


def uninflected_names(trees: Treebank, splitter: Splitter) -> np.ndarray:
    """A mask of the new names that have no ending, so that Susanna is not cut to Susan.

    Such a name is its own lemma, or is followed by the rest of a longer name.
    """
    names = are_names(trees, splitter.capitals_mark_names)
    goes_on, mask = np.zeros((2, len(names)), np.bool_)
    goes_on[:-1] = names[1:] & (np.diff(trees.sentence_of) == 0)
    for word in np.flatnonzero(names).tolist():
        form = folded(trees.form[word])
        is_new = form.isalpha() and form not in splitter.stems
        mask[word] = is_new and (goes_on[word] or form == folded(trees.lemma[word]))
    return mask


def known_pieces(
    pieces: Pieces, splitter: Splitter | None, is_known: Callable[[str], bool], whole: np.ndarray
) -> list[str]:
    """The pieces, with a known lemma or relative for each unknown stem that is not a name's.

    What stays unknown will be copied, so it gets back the spelling that it had.
    """
    texts, trees = pieces.text.strings(), pieces.trees
    if not splitter:
        return texts
    names = are_names(trees, splitter.capitals_mark_names)
    unknown = ~pieces.text.compacted().lowered().satisfies(is_known) & ~pieces.endings
    for piece in np.flatnonzero(unknown & ~whole[pieces.word]).tolist():
        word, stem = int(pieces.word[piece]), folded(texts[piece])
        form, is_only_stem = trees.form[word], pieces.main[word] == pieces.starts[word]
        if (
            stem[1:] and stem[0] in ENDING_MARKS and is_known(ENDING + stem[1:])
        ):  # a word of its own, as `'da`
            texts[piece] = ENDING + stem[1:]
        if not stem.isalpha():
            continue
        if is_only_stem:
            is_cut = names[word] or form[len(stem) : len(stem) + 1] in ENDING_MARKS
            texts[piece] = (
                form[: len(stem)] if is_cut and folded(form[: len(stem)]) == stem else form
            )
        if not names[word]:
            lemmas = [folded(trees.lemma[word])] if is_only_stem else []
            texts[piece] = next(filter(is_known, lemmas + splitter.relatives(stem)), texts[piece])
    return texts
