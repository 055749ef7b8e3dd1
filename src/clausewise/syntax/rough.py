"""A rough parser, learnt in seconds from some trees, for a few more sentences like them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.ragged import offsets_of, row_of, select_rows
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.learning.hashing import conjoin
from clausewise.learning.linear import LinearModel
from clausewise.learning.logistic import Training, train_logistic
from clausewise.store import Bundle
from clausewise.syntax.fast.eisner import best_trees
from clausewise.syntax.parser import Analysis
from clausewise.syntax.plain import PlainParser

# `d` is a word, and `h` a possible head. A sign stands for the word before or after.
_TAGGING = (
    *("d.form", "d.suffix", "d.ending", "d.shape d-.shape", "d-.form", "d+.form"),
    *("d-.ending", "d+.ending", "d.form d-.form", "d.form d+.form", "d.ending d-.form"),
)
_ARCS = (
    *("h.tag d.tag distance", "h.form d.tag side", "h.tag d.form distance", "h.form d.form side"),
    *("h.tag d.tag h+.tag d-.tag side", "h.tag d.tag h-.tag d+.tag side"),
    *("h.tag d.tag h-.tag d-.tag side", "h.tag d.tag h+.tag d+.tag side"),
    *("h.tag d.tag side verbs nouns", "h.tag d.tag side marks markers verbs"),
    *("h.ending d.ending h.tag d.tag side", "h.tag d.tag d-.form side", "h.tag d.tag h-.form side"),
)
_BETWEEN = {
    "verbs": {"VERB", "AUX"},
    "nouns": {"NOUN", "PROPN", "PRON"},
    "markers": {"ADP", "SCONJ", "CCONJ"},
    "marks": {"PUNCT"},
}
_DISTANCES = [-10, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 11]
_MOST_WORDS = 25_000
_LONGEST_SENTENCE = 40
_LONGEST_WORD = 8  # in tokens, where a script has no spaces
_TRAINING = Training(epochs=3, l2=0.3)


@dataclass(frozen=True)
class RoughParser(PlainParser):
    """Linear models of tags, arcs and relations. Lemmas and features come from a lexicon."""

    tags: list[str]
    relations: list[str]
    tagger: LinearModel
    attacher: LinearModel
    labeller: LinearModel
    forms: frozenset[str]
    lexicon: dict[tuple[str, str], tuple[str, str, str]]  # by tag, and form or `-ending`

    @classmethod
    def train(cls, treebank: Treebank) -> "RoughParser":
        order = np.argsort(treebank.lengths > _LONGEST_SENTENCE, kind="stable")
        trees = treebank.select(order[offsets_of(treebank.lengths[order])[:-1] < _MOST_WORDS])
        tags, relations = trees.upos.compacted(), trees.deprel.compacted()
        words, own = trees.tokens(), np.arange(len(trees.head))
        parents = np.where(trees.parent < 0, own, trees.parent)
        dependents, heads = _pairs(words)
        arcs, is_arc = (
            _features(_ARCS, words, tags, dependents, heads),
            parents[dependents] == heads,
        )
        tagging = _features(_TAGGING, words, tags, own, own)
        return cls(
            tags.vocabulary,
            relations.vocabulary,
            train_logistic(tagging, tags.ids, len(tags.vocabulary), _TRAINING),
            train_logistic(arcs, is_arc, 2, _TRAINING),
            train_logistic(arcs[is_arc], relations.ids, len(relations.vocabulary), _TRAINING),
            frozenset(treebank.form.vocabulary),
            _lexicon(trees),
        )

    def word_places(self, line: str) -> list[tuple[int, int]]:
        """The plain words, joined again where the trees have them as one."""
        places, words = super().word_places(line), []
        while places:
            start = places[0][0]
            known = (
                n for n, (_, end) in enumerate(places[:_LONGEST_WORD]) if self._has(line[start:end])
            )
            last = max(known, default=0)
            words.append((start, places[last][1]))
            del places[: last + 1]
        return words

    def _has(self, word: str) -> bool:
        return " " not in word and word in self.forms

    def analyse(self, sentences: Tokens) -> Analysis:
        own, forms = np.arange(len(sentences.words)), sentences.words.lowered().strings()
        scores = self.tagger.scores(_features(_TAGGING, sentences, sentences.words, own, own))
        tags = Column(scores.argmax(axis=1).astype(np.int32), self.tags)
        odds = np.diff(self.attacher.scores(_features(_ARCS, sentences, tags, *_pairs(sentences))))
        found = [np.zeros(0, np.int32)]
        for size, stop in zip(sentences.lengths, np.cumsum(sentences.lengths**2), strict=True):
            square = odds[stop - size**2 : stop].reshape(1, size, size)
            found.append(best_trees(square, np.array([size]))[0])
        heads = np.concatenate(found)
        parents = heads + sentences.offsets[row_of(sentences.offsets)]
        scores = self.labeller.scores(_features(_ARCS, sentences, tags, own, parents))
        relations = Column(scores.argmax(axis=1).astype(np.int32), self.relations)
        cells = [
            self.lexicon.get((tag, form))
            or (form, *self.lexicon.get((tag, f"-{form[-2:]}"), "___")[1:])
            for tag, form in zip(tags.strings(), forms, strict=True)
        ]
        lemmas, xpos, feats = (Column.from_strings(row[at] for row in cells) for at in range(3))
        heads[parents == own] = -1
        return Analysis(lemmas, tags, xpos, feats, heads, relations)

    def to_bundle(self) -> Bundle:
        raise TypeError("a rough parser is not good enough to store")


def _pairs(sentences: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Each word with each of its sentence. A root is its own head."""
    offsets, heads = select_rows(sentences.offsets, row_of(sentences.offsets))
    return row_of(offsets), heads


def _features(
    templates: Sequence[str], words: Tokens, tags: Column, dependents: np.ndarray, heads: np.ndarray
) -> np.ndarray:
    forms, sentence = words.words.compacted(), np.append(row_of(words.offsets), -1)
    columns = {
        "tag": tags,
        "form": forms.lowered(),
        "suffix": forms.map(lambda form: form[-3:]),
        "ending": forms.map(lambda form: form[-2:]),
        "shape": forms.map(lambda form: f"{form[:1].isupper()} {form[:1].isalpha()}"),
    }
    atoms = {"side": np.sign(heads - dependents) + 1}
    atoms["distance"] = np.digitize(heads - dependents, _DISTANCES)
    for name in {name for template in templates for name in template.split()} - atoms.keys():
        if name in _BETWEEN:
            before = offsets_of(tags.matches(_BETWEEN[name]))
            ends = np.maximum(heads, dependents), np.minimum(heads, dependents) + 1
            atoms[name] = (before[ends[0]] - before[ends[1]]).clip(0, 2)
        else:
            whose, attribute = name.split(".")
            start = heads if whose[0] == "h" else dependents
            word = start + {"": 0, "-": -1, "+": 1}[whose[1:]]
            values = np.append(columns[attribute].hashes(), np.uint64(0))
            atoms[name] = values[np.where(sentence[word] == sentence[start], word, -1)]
    return conjoin(atoms, templates)


def _lexicon(trees: Treebank) -> dict[tuple[str, str], tuple[str, str, str]]:
    """The commonest lemma, XPOS and features of each form and ending with each tag."""
    counts: dict[tuple[str, str], Counter[tuple[str, str, str]]] = defaultdict(Counter)
    columns = trees.upos, trees.form.compacted().lowered(), trees.lemma, trees.xpos, trees.feats
    for tag, form, lemma, xpos, feats in zip(*(one.strings() for one in columns), strict=True):
        counts[tag, form][lemma, xpos, feats] += 1
        counts[tag, f"-{form[-2:]}"]["_", xpos, feats] += 1
    return {key: found.most_common(1)[0][0] for key, found in counts.items()}
