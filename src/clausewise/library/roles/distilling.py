"""Distilling a labeller: choosing the text that it teaches from, and checking that text."""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from clausewise.cache import Cache
from clausewise.corpus.repeats import sentence_keys
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError, InputError
from clausewise.files import StrPath
from clausewise.library.corpora import Corpus, sources_of
from clausewise.library.documents import Lines, document_batches
from clausewise.library.parsing import ParserChoice
from clausewise.library.roles.model import RoleModel, opened_model
from clausewise.library.texts import Batch, Text, name_of
from clausewise.progress import note
from clausewise.runtime.extras import require_extra
from clausewise.runtime.threads import available_cores
from clausewise.settings.methods import Distilling, Seeded
from clausewise.syntax.fast.parser import TrainedParser
from clausewise.syntax.parser import LONGEST_PIECE

ENOUGH_WORDS = 200_000
_LONGEST_WORD = 12  # in characters, on average: it gives a size to text that has no spaces


class _Part(NamedTuple):
    """Some sentences of one of the texts."""

    text: int
    sentences: Batch
    keys: np.ndarray
    sizes: np.ndarray  # in words; a low estimate for raw lines

    @classmethod
    def of(cls, text: int, sentences: Batch) -> "_Part":
        if isinstance(sentences, RoleCorpus):
            trees = sentences.trees
            keys = sentence_keys(trees) * (trees.lengths <= LONGEST_PIECE)
            return cls(text, RoleCorpus.unlabelled(trees), keys, trees.lengths)
        sizes = [max(len(line.split()), len(line) // _LONGEST_WORD) for line in sentences]
        return cls(text, sentences, sentence_keys(sentences), np.array(sizes, np.int64))

    def keep(self, kept: np.ndarray) -> "_Part":
        old = self.sentences
        sentences = old.select(kept) if isinstance(old, RoleCorpus) else list(compress(old, kept))
        return _Part(self.text, sentences, self.keys[kept], self.sizes[kept])


def distil(
    model: StrPath | RoleModel,
    text: Text | Sequence[StrPath | Corpus],
    words: int = Distilling.words,
    seed: int = Seeded.seed,
    *,
    parser: StrPath | None = None,
    lang: str | None = None,
    threads: int | None = None,
    check: bool = True,
    cache: bool = True,
) -> RoleModel:
    """A fast labeller that needs no PyTorch, trained on the model's labels for some text.

    `text` is a file or a corpus, raw or parsed, a list of those, or a list of raw lines. Up to so
    many `words` of it are used. The model's parser, or the one that is named, parses them all,
    and is kept in the student.
    """
    require_extra("torch", "train-parser", "Training a student")
    from clausewise.roles.student import method

    if words < 1:
        raise ClausewiseError(f"`words` must be positive, not {words}")
    opened, texts, cores = opened_model(model), _listed(text), threads or available_cores()
    teacher, choice = opened.labeller, opened.parser_choice(parser, lang, cores, check)
    choice.require_scheme(teacher.scheme, "the model")
    trees = _trees(texts, words, choice, teacher.scheme)
    if (count := len(trees.head)) < ENOUGH_WORDS:
        advice = "Raise --words" if count >= words else "Any text in its language helps"
        note(
            f"{count:,} words are too few for a student to come near its teacher. "
            f"It needs {ENOUGH_WORDS:,} or more. {advice}."
        )
    own = choice.parser if choice.given else None
    vectors = own.analyser.vectors if isinstance(own, TrainedParser) else None
    student, agreement = method.distil(teacher, trees, vectors, seed, cores, Cache(cache))
    student = replace(student, parser=choice.to_bundle())
    return RoleModel(student, sources=sources_of(model, *texts), agreement=agreement)


def _trees(texts: Sequence[Text], words: int, choice: ParserChoice, scheme: Scheme) -> Treebank:
    """The sample's trees. Any parser makes new ones, since the student must learn its errors."""
    parsed = []
    for name, sample in _samples(texts, words):
        fresh = choice.parse(name, sample) if choice.given else sample
        parsed += [_Part.of(0, corpus) for corpus in choice.suited(name, [fresh], scheme)]
    chosen = [part.sentences for part in _thinned(parsed, words)]
    if not chosen:
        cause = f"has no sentence with a letter or digit and at most {LONGEST_PIECE} words"
        raise InputError(name_of(texts[0]), None, cause)
    return Treebank.concatenate([one.trees for one in chosen if isinstance(one, RoleCorpus)])


def _listed(text: Any) -> list[Text]:
    """The texts. Strings in a list are raw lines, unless the first names a file."""
    if isinstance(text, str | os.PathLike | Corpus):
        return [text]
    items = list(text)
    are_lines = not items or (isinstance(items[0], str) and not os.path.isfile(items[0]))
    return [items] if are_lines else items


def _samples(texts: Sequence[Text], words: int) -> list[tuple[StrPath, Batch]]:
    """Each text's name, and its share of a sample of them all. No more is ever held in memory."""
    parts: list[_Part] = []
    for number, text in enumerate(texts):
        has_words = False
        for batch in document_batches(text, split_sentences=True):
            parts.append(_Part.of(number, batch))
            has_words |= bool(parts[-1].sizes.any())
            if sum(part.sizes.sum() for part in parts) > 2 * words:
                parts = _thinned(parts, words)
        if not has_words:
            raise InputError(name_of(text), None, "has no text")
    parts = _thinned(parts, words)
    samples: list[tuple[StrPath, Batch]] = []
    for number, text in enumerate(texts):
        name, own = name_of(text), [part.sentences for part in parts if part.text == number]
        if corpora := [one for one in own if isinstance(one, RoleCorpus)]:
            samples.append((name, RoleCorpus.concatenate(corpora)))
        if lines := [line for one in own if isinstance(one, list) for line in one]:
            samples.append((name, Lines(name, 1, lines, split=True)))
    return samples


def _thinned(parts: Sequence[_Part], words: int) -> list[_Part]:
    """The different sentences with the lowest hashes, which make a fair sample of so many words.

    A sentence whose key is 0, as it is with no letter or digit, is left out.
    """
    if not parts:
        return []
    keys, firsts = np.unique(np.concatenate([part.keys for part in parts]), return_index=True)
    sizes, firsts = np.concatenate([part.sizes for part in parts]), firsts[keys != 0]
    kept = np.zeros(len(sizes), np.bool_)
    kept[firsts[np.cumsum(sizes[firsts]) - sizes[firsts] < words]] = True
    masks = np.split(kept, np.cumsum([len(part.keys) for part in parts])[:-1])
    return [part.keep(mask) for part, mask in zip(parts, masks, strict=True) if mask.any()]
