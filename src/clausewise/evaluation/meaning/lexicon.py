"""What each source verb and noun is translated as, by the links of a bitext."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from clausewise.corpus.bitext import Bitext

TAGS = ("VERB", "NOUN")
_STEM_LETTERS = 5
_USUAL_SHARE, _USUAL_COUNT = 0.05, 2
# Links to the commonest words are mostly wrong, unless they are among a lemma's usual ones.
_COMMON_STEMS = 60


def stems(text: str) -> list[str]:
    return [word[:_STEM_LETTERS] for word in re.findall(r"\w+", text.lower())]


class Translations(NamedTuple):
    """The target stems of one lemma."""

    usual: set[str]
    possible: set[str]


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The translations of each (tag, lower-case lemma) that a bitext's source has."""

    entries: dict[tuple[str, str], Translations]

    @classmethod
    def of(cls, bitext: Bitext) -> Self:
        trees, (sources, targets) = bitext.source, bitext.linked_positions()
        # A word with several links has mostly guessed ones.
        is_sure = (np.bincount(sources)[sources] == 1) & (np.bincount(targets)[targets] == 1)
        sources, targets = sources[is_sure], targets[is_sure]
        lemmas = trees.lemma.lowered()
        words = bitext.target.form.map(lambda form: "".join(stems(form)[:1]))
        size = len(words.vocabulary)
        entries: dict[tuple[str, str], Translations] = {}
        common = set(np.argsort(-np.bincount(words.ids), kind="stable")[:_COMMON_STEMS].tolist())
        for tag in TAGS:
            linked = trees.upos.matches({tag})[sources] & ~words.matches({""})[targets]
            own = lemmas.ids[sources[linked]].astype(np.int64)
            pairs, counts = np.unique(own * size + words.ids[targets[linked]], return_counts=True)
            least = np.maximum(_USUAL_COUNT, _USUAL_SHARE * np.bincount(own)[pairs // size])
            for pair, is_usual in zip(pairs.tolist(), (counts >= least).tolist(), strict=True):
                lemma, stem = divmod(pair, size)
                key = tag, lemmas.vocabulary[lemma]
                found = entries.setdefault(key, Translations(set(), set()))
                if is_usual and stem not in common:
                    found.usual.add(words.vocabulary[stem])
                if is_usual or stem not in common:
                    found.possible.add(words.vocabulary[stem])
        return cls(entries)
