"""A tree for other words than the parser's: merged, split, dropped, or cut off as a sentence."""

import itertools
from collections.abc import Sequence

from clausewise.corpus.sentence import NO_SPACE, Sentence
from clausewise.corpus.treebank import NO_HEAD
from clausewise.syntax.parser import LATER_SENTENCE
from clausewise.translation.reading.line import Word

# For a piece of a word, by its relation: the universal tag, and the one of German trees.
_TAGS = {"case": ("ADP", "APPR"), "det": ("DET", "ART"), "punct": ("PUNCT", "$(")}
_SIBLINGS = ("case", "det")  # of a contraction: both depend on the noun


def depths_of(tree: Sentence) -> list[int]:
    depths, words = [0] * len(tree), tree.roots
    for word in words:
        for child in tree.children[word]:
            depths[child] = depths[word] + 1
            words.append(child)
    return depths


def rebuilt(
    given: Sentence, depths: list[int], words: Sequence[Word], forms: list[str]
) -> Sentence:
    """The tree of some words. Each has the analysis of the highest that it was made from."""
    tops = [
        min(word.given, key=lambda at: (depths[at], given.upos[at] == "PUNCT")) for word in words
    ]
    # Of a compound that the parser split, the last part says what kind of word it is.
    tagged = [
        word.given[-1] if "-" in word.form[:-1] and word.form[-1].isalpha() else top
        for word, top in zip(words, tops, strict=True)
    ]
    tree = Sentence(
        forms,
        [_lemma(given, word, form) for word, form in zip(words, forms, strict=True)],
        upos=[given.upos[at] for at in tagged],
        xpos=[given.xpos[at] for at in tagged],
        feats=[given.feats[at] for at in tagged],
        heads=[NO_HEAD] * len(words),
        deprels=[given.deprels[top] for top in tops],
        misc=[NO_SPACE if a.end == b.start else "_" for a, b in itertools.pairwise(words)] + ["_"],
    )
    if NO_HEAD not in given.heads:
        _attach(tree, given, words, tops, depths)
    return tree


def _lemma(given: Sentence, word: Word, form: str) -> str:
    last = word.given[-1]
    if word.relation or not word.form.endswith(given.forms[last]):
        return form
    return word.form.removesuffix(given.forms[last]) + given.lemmas[last]


def _attach(
    tree: Sentence, given: Sentence, words: Sequence[Word], tops: list[int], depths: list[int]
) -> None:
    """Each word goes under its nearest ancestor that is left. The highest of the rest is root."""
    heir = {at: index for index, word in enumerate(words) for at in word.given}
    heir |= {at: index for index, w in enumerate(words) if not w.relation for at in w.given}
    orphans = []
    for index, (word, top) in enumerate(zip(words, tops, strict=True)):
        if word.relation:
            tree.deprels[index] = word.relation
            tree.upos[index], xpos = _TAGS.get(word.relation, (tree.upos[index], tree.xpos[index]))
            tree.xpos[index] = "_" if tree.xpos[index] == "_" else xpos
        if heir[top] != index and word.relation not in _SIBLINGS:
            tree.heads[index] = heir[top]
            continue
        head = given.heads[top]
        while head >= 0 and (head not in heir or depths[tops[heir[head]]] >= depths[top]):
            head = given.heads[head]
        if head >= 0:
            tree.heads[index] = heir[head]
        else:
            orphans.append(index)
    root = min(orphans, key=lambda index: (tree.upos[index] == "PUNCT", depths[tops[index]]))
    for index in orphans:
        tree.heads[index] = root
        tree.deprels[index] = tree.deprels[index].replace("root", LATER_SENTENCE)
    tree.heads[root], tree.deprels[root] = -1, "root"
