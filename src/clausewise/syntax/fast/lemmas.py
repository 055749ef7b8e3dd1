"""Lemmas from a dictionary, and for new words from the rewrite most common with their ending."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from clausewise.corpus.treebank import Treebank
from clausewise.store import Bundle, paired

LONGEST_ENDING = 6
REWRITES_KEPT = 3
ANY_FEATS = "*"
_REWRITES = re.compile(r"(?:[klt]\|[0-9]{1,9}\|[^\t]*+(?:\t(?!\Z)|\Z))+")


@dataclass(frozen=True)
class Lemmatiser:
    """A dictionary of lemmas, and the rewrites that guess the others.

    Keys join upos, feats and a form or an ending with tabs, which no CoNLL-U field holds.
    A rewrite is `case|letters cut|letters added`. Case is `l` (lower), `t` (title) or `k` (keep).
    """

    dictionary: dict[str, str]
    rewrites: dict[str, str]  # the likeliest first, joined with tabs

    @cached_property
    def _lemmas(self) -> frozenset[str]:
        return frozenset(self.dictionary.values())

    def lemma(self, form: str, upos: str, feats: str, attested: Container[str]) -> str:
        """A word's lemma. A guess among the `attested` lower-case words is preferred."""
        for spelling in (form, form.lower()):
            for tag in (feats, ANY_FEATS):
                if lemma := self.dictionary.get(f"{upos}\t{tag}\t{spelling}"):
                    return lemma
        guesses = self._guesses(form, upos, feats)
        likeliest = next(guesses, form)
        if likeliest == form:
            return form
        for guess in chain([likeliest], guesses):
            if guess in self._lemmas or (guess != form and guess.lower() in attested):
                return guess
        return likeliest

    def _guesses(self, form: str, upos: str, feats: str) -> Iterator[str]:
        for tag in (feats, ANY_FEATS):
            keys = [key for key in _ending_keys(form, upos, tag) if key in self.rewrites]
            for key in keys[:3]:
                yield from (_apply(rewrite, form) for rewrite in self.rewrites[key].split("\t"))
            if keys:
                return

    def to_bundle(self) -> Bundle:
        known = paired(self.dictionary, "words", "lemmas")
        return Bundle(strings=known | paired(self.rewrites, "endings", "rewrites"))

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Lemmatiser":
        rewrites = bundle.mapping("endings", "rewrites")
        bundle.require(all(map(_REWRITES.fullmatch, set(rewrites.values()))), "rewrites")
        return cls(bundle.mapping("words", "lemmas"), rewrites)


def learn_lemmatiser(trees: Treebank) -> Lemmatiser:
    columns = (trees.form, trees.upos, trees.feats, trees.lemma)
    entries = Counter(zip(*(column.strings() for column in columns), strict=True))
    lemmas: defaultdict[str, Counter[str]] = defaultdict(Counter)
    rewrites: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (form, upos, feats, lemma), count in entries.items():
        if lemma == "_" or not form:
            continue
        rewrite, cut = _rewrite(form, lemma)
        for tag in (feats, ANY_FEATS):
            lemmas[f"{upos}\t{tag}\t{form}"][lemma] += count
            if cut < len(form):
                for key in _ending_keys(form, upos, tag, shortest=cut):
                    rewrites[key][rewrite] += 1
    return Lemmatiser(
        _without_repeats({key: seen.most_common(1)[0][0] for key, seen in lemmas.items()}),
        {
            key: "\t".join(rewrite for rewrite, _ in seen.most_common(REWRITES_KEPT))
            for key, seen in rewrites.items()
            if seen.total() > 1
        },
    )


def _without_repeats(dictionary: dict[str, str]) -> dict[str, str]:
    """The entries, less those that say no more than the form's entry for any features."""

    def general(key: str) -> str:
        upos, _, form = key.split("\t", 2)
        return f"{upos}\t{ANY_FEATS}\t{form}"

    return {
        key: lemma
        for key, lemma in dictionary.items()
        if key == general(key) or lemma != dictionary[general(key)]
    }


def _ending_keys(form: str, upos: str, feats: str, shortest: int = 0) -> list[str]:
    """The keys of a word's endings, longest first. Words with a capital have their own."""
    word = form.lower()
    start = f"{upos}\t{feats}\t{'X' if form[:1].isupper() else 'x'}"
    lengths = range(min(LONGEST_ENDING, len(word) - 1), shortest - 1, -1)
    return [start + word[len(word) - length :] for length in lengths]


def _recase(form: str, case: str) -> str:
    return {"k": form, "l": form.lower(), "t": form.capitalize()}[case]


def _rewrite(form: str, lemma: str) -> tuple[str, int]:
    """The rewrite that keeps most of the form, and how many letters it cuts."""
    cases = "lk" if lemma.islower() else "kt"
    kept = {case: _shared_start(_recase(form, case), lemma) for case in cases}
    case = max(cases, key=kept.__getitem__)
    cut = len(_recase(form, case)) - kept[case]
    return f"{case}|{cut}|{lemma[kept[case] :]}", cut


def _apply(rewrite: str, form: str) -> str:
    case, cut, added = rewrite.split("|", 2)
    stem = _recase(form, case)
    return stem[: len(stem) - int(cut)] + added or form


def _shared_start(first: str, second: str) -> int:
    size = min(len(first), len(second))
    return next((at for at in range(size) if first[at] != second[at]), size)
