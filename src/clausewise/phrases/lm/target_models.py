"""The decoder's models of the target language: n-grams of words, and of word classes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.patterns import below
from clausewise.phrases.lm.kneser_ney import estimate
from clausewise.phrases.lm.language_model import MARKERS, UNKNOWN, LanguageModel
from clausewise.phrases.lm.word_classes import induce_classes
from clausewise.settings.methods import LanguageModelSettings
from clausewise.store import Bundle

KIND = "language-model"
OWN_CLASS_WORDS = 300
INDUCED_CLASSES = 200
CLASS_ORDER = 7


@dataclass(frozen=True, eq=False)
class TargetModels:
    """The language models of lower-case words and of their classes."""

    words: LanguageModel
    classes: LanguageModel
    class_of: np.ndarray  # each word's number in the class model

    def encode(self, words: Sequence[str]) -> np.ndarray:
        """Each word's number in the two models."""
        numbers = self.words.encode(words)
        return np.stack([numbers, self.class_of[numbers]], axis=1)

    def to_bundle(self) -> Bundle:
        parts = {"words": self.words.to_bundle(), "classes": self.classes.to_bundle()}
        return Bundle(arrays={"class_of": self.class_of}, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        words, classes = (LanguageModel.from_bundle(bundle.parts[p]) for p in ("words", "classes"))
        class_of = bundle.array("class_of", np.int32, [words.sizes[0]], below(classes.sizes[0]))
        return cls(words, classes, class_of)


def tagged_text(corpora: Iterable[Treebank]) -> tuple[Tokens, Column]:
    """The words of the trees with their tags: the fine ones, where a corpus has them."""
    texts, tags = [], []
    for trees in corpora:
        texts.append(trees.tokens())
        tags.append(trees.upos if trees.xpos.matches({"_"}).all() else trees.xpos)
    return Tokens.concatenate(texts), Column.concatenate(tags)


def train_target_models(
    text: Tokens,
    tags: Column | None = None,
    order: int = LanguageModelSettings.order,
    prune_from: int | None = None,
    given: LanguageModel | None = None,
    classes: bool = True,
) -> TargetModels:
    """The language models of a text. `given` takes the place of the word model.

    Classes follow the tags, or are induced if there are none. Without `classes` there is only one.
    """
    if not len(text.words):
        raise ClausewiseError("there is no text in the target language to learn from")
    words = given or estimate(text, order, prune_from).coarse()
    vocabulary, ids = text.words.vocabulary, text.words.ids
    counts = np.bincount(ids, minlength=len(vocabulary))
    if not classes:
        names = ["word"] * len(vocabulary)
    elif tags is None:
        names = [f"class {number}" for number in induce_classes(text, INDUCED_CLASSES).tolist()]
    else:
        names = _classes_by_tag(text.words, tags)
    named = Column.from_strings(names)
    class_order = CLASS_ORDER if classes else 1
    model = estimate(Tokens(text.offsets, named.take(ids)), class_order, prune_from=4).coarse()
    # Words that the text lacks behave like the words that it has once.
    rare = np.bincount(named.ids[counts == 1], minlength=1)
    class_of = np.full(MARKERS + len(words.vocabulary), MARKERS + rare.argmax(), np.int32)
    numbers = words.encode(vocabulary)
    class_of[numbers[numbers != UNKNOWN]] = MARKERS + named.ids[numbers != UNKNOWN]
    return TargetModels(words, model, class_of)


def _classes_by_tag(words: Column, tags: Column) -> list[str]:
    """A frequent word is a class of its own, and any other is classed by its usual tag."""
    size = max(len(tags.vocabulary), 1)
    pairs = words.ids * np.int64(size) + tags.ids
    counts = np.bincount(pairs, minlength=len(words.vocabulary) * size).reshape(-1, size)
    names = [f"tag {tags.vocabulary[tag]}" for tag in counts.argmax(axis=1).tolist()]
    for word in np.argsort(-counts.sum(axis=1), kind="stable")[:OWN_CLASS_WORDS].tolist():
        names[word] = f"word {words.vocabulary[word]}"
    return names
