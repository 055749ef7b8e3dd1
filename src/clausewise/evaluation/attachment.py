"""Scores of a parser against gold trees, as in the CoNLL 2018 shared task."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.sentence import Sentence
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError


def attachment_scores(gold: Treebank, system: Treebank) -> dict[str, float]:
    """Each score in percent of all words, punctuation included. LAS ignores relation subtypes."""
    if not np.array_equal(gold.offsets, system.offsets) or not _same(gold.form, system.form).all():
        raise ClausewiseError("the gold and the system trees must have the same words")
    if not len(gold.head):
        raise ClausewiseError("there are no words to score")
    attached = gold.head == system.head
    correct = {
        "LAS": attached & _same(gold.deprel.map(_main_type), system.deprel.map(_main_type)),
        "UAS": attached,
        "UPOS": _same(gold.upos, system.upos),
        "XPOS": _same(gold.xpos, system.xpos),
        "features": _same(gold.feats, system.feats),
        "lemmas": _same(gold.lemma, system.lemma) | gold.lemma.matches({"_"}),
    }
    return {name: 100 * float(right.mean()) for name, right in correct.items()}


def segmentation_f1(gold: Treebank, system: Treebank) -> float:
    """F1, in percent, of the words found in the same text. A word is known by its token's span."""
    counts: Counter[str] = Counter()
    for expected, found in zip(gold, system, strict=True):
        counts["right"] += len(set(_placed_words(expected)) & set(_placed_words(found)))
        counts["all"] += len(expected) + len(found)
    return 200 * counts["right"] / max(1, counts["all"])


def _placed_words(sentence: Sentence) -> Iterator[tuple[int, int, str]]:
    ranges = {token.first: token for token in sentence.multiword}
    word = start = 0
    while word < len(sentence):
        _, last, form, _ = ranges.get(word, (word, word, sentence.forms[word], "_"))
        for part, text in enumerate(sentence.forms[word : last + 1]):
            yield start, part, text.lower()
        word, start = last + 1, start + len("".join(form.split()))


def _same(first: Column, second: Column) -> np.ndarray:
    return first.ids == second.recode(first.vocabulary)


def _main_type(relation: str) -> str:
    return relation.partition(":")[0]
