"""Written tokens that stand for several words of a tree, as `im` does for `in dem`."""

from collections import Counter

import numpy as np

from clausewise.corpus.sentence import MultiwordToken
from clausewise.corpus.treebank import Treebank
from clausewise.translation.text.tokeniser import UNSPACED
from clausewise.translation.text.words import unspaced


def _multiword_counts(trees: Treebank) -> Counter[tuple[str, tuple[str, ...]]]:
    """How often each token stands for each run of words, all in lower case."""
    words, starts = trees.form.lowered(), trees.offsets.tolist()
    return Counter(
        (
            token.form.lower(),
            tuple(words.strings(starts[n] + token.first, starts[n] + token.last + 1)),
        )
        for n, line in trees.token_lines()
        if (token := MultiwordToken.of_line(line))
    )


def expansions(trees: Treebank) -> dict[str, str]:
    """The words, with spaces between, of each token that the trees mostly split."""
    words = trees.form.lowered()
    whole = dict(zip(words.vocabulary, np.bincount(words.ids).tolist(), strict=False))
    found: dict[str, str] = {}
    for (token, parts), count in _multiword_counts(trees).most_common():
        if count > whole.get(token, 0):
            found.setdefault(token, " ".join(parts))
    return found


def contractions(trees: Treebank) -> dict[str, str]:
    """The token for each two words, with a space between, that are mostly written as one."""
    words = trees.form.lowered()
    counts = _multiword_counts(trees)
    is_word = words.satisfies(lambda word: word.isalpha() and not UNSPACED.match(word))
    for place in np.flatnonzero(unspaced(trees)[:-1] & is_word[:-1] & is_word[1:]).tolist():
        counts[words[place] + words[place + 1], (words[place], words[place + 1])] += 1
    numbers = {word: number for number, word in enumerate(words.vocabulary)}
    bigrams = np.sort(words.ids[:-1] * np.int64(len(numbers)) + words.ids[1:])
    found: dict[str, str] = {}
    for (token, parts), count in counts.most_common():
        if len(parts) == 2:
            key = numbers[parts[0]] * len(numbers) + numbers[parts[1]]
            if 2 * count > np.diff(np.searchsorted(bigrams, [key, key + 1]))[0]:
                found.setdefault(" ".join(parts), token)
    return found
