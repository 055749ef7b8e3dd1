"""Which of an aligner's two languages a text is in.

A vocabulary lists its classes by falling frequency, so every stored aligner can tell.
"""

import numpy as np

from clausewise.alignment.vocabulary import Vocabulary
from clausewise.corpus.ragged import evenly_spaced
from clausewise.corpus.tokens import Tokens
from clausewise.errors import InputError
from clausewise.files import StrPath

_SAMPLE = 500  # sentences
# The 300 commonest classes cover over 25% of text in their language, and under 12% in most others.
_COMMON, _COMMON_SHARE = 300, 0.12
_KNOWN_SHARE = 0.92  # a list of terms has few common words, but few unknown ones too
_FEWEST_SENTENCES, _FEWEST_WORDS, _SENTENCE_WORDS = 5, 80, 4


def is_swapped(
    vocabularies: tuple[Vocabulary, Vocabulary],
    sides: tuple[Tokens, Tokens],
    names: tuple[StrPath, StrPath],
) -> bool:
    """Whether the first side is in the second language. A side in some third one is refused."""
    samples = [_sample(side) for side in sides]
    ranks = [[_ranks(vocabulary, side) for vocabulary in vocabularies] for side in samples]
    # By Zipf's law, a word's probability is about the inverse of its rank.
    rarest = 2 * max(map(len, vocabularies))
    costs = np.array([[np.log(np.minimum(one, rarest)).sum() for one in row] for row in ranks])
    words = sum(len(row[0]) for row in ranks)
    # The margin for each word keeps an aligner of one language, or two close ones, as it is.
    swapped = bool(costs.trace() - np.fliplr(costs).trace() > 2 + 0.3 * words)
    for side, (name, sample) in enumerate(zip(names, samples, strict=True)):
        language = side ^ swapped
        if _is_foreign(ranks[side][language], len(sample), len(vocabularies[language])):
            wanted = [word for word in vocabularies[language].words if word.isalpha()][:4]
            hint = f", whose commonest words are {', '.join(wanted)}" if wanted else ""
            cause = f"is not in the language that the aligner needs here{hint}; train another"
            raise InputError(name, None, cause)
    return swapped


def _sample(text: Tokens) -> Tokens:
    chosen = text.select(evenly_spaced(len(text), _SAMPLE))
    return Tokens(chosen.offsets, chosen.words.compacted())


def _ranks(vocabulary: Vocabulary, text: Tokens) -> np.ndarray:
    """The rank of each word that has only letters, from 1; infinity for an unknown one."""
    classes = vocabulary.encode(text).ids[text.words.satisfies(str.isalpha)]
    return np.where(classes < len(vocabulary) - 1, classes + 1, np.inf)


def _is_foreign(ranks: np.ndarray, sentences: int, classes: int) -> bool:
    enough = max(_FEWEST_WORDS, _SENTENCE_WORDS * sentences)
    if classes < _COMMON or sentences < _FEWEST_SENTENCES or len(ranks) < enough:
        return False
    least = _COMMON_SHARE * len(ranks)
    has_few_common = np.sum(ranks <= _COMMON) < least - 2 * np.sqrt(least)
    return bool(has_few_common and np.mean(ranks < np.inf) < _KNOWN_SHARE)
