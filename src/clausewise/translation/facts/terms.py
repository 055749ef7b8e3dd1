"""Finding a glossary's terms in a sentence."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import regex

from clausewise.translation.facts.fact import Fact, words_at
from clausewise.translation.reading.line import SourceSentence
from clausewise.translation.text.glossary import Glossary
from clausewise.translation.text.spelling import plain
from clausewise.translation.text.tokeniser import UNSPACED

# The smallest words that any tokeniser makes, so that a term is found however it was cut.
_ATOM = regex.compile(rf"(?:(?!{UNSPACED.pattern})\w)+|\S")
_LONGEST_ENDING = 2


class _Term(NamedTuple):
    text: str
    atoms: list[str]  # in lower case
    translation: str


class _Atom(NamedTuple):
    start: int
    end: int
    lower: str
    lemma: str  # in lower case; empty if it is not known


class Terms:
    """A glossary, by the first word of each term."""

    def __init__(self, glossary: Glossary, dotless: bool) -> None:
        self._dotless = dotless
        self._by_first: dict[str, list[_Term]] = defaultdict(list)
        self.words: set[str] = set()  # the terms that are one word
        for text, translation in glossary.terms.items():
            term = _Term(text, [self._lowered(atom) for atom in _ATOM.findall(text)], translation)
            first = term.atoms[0]
            endings = range(_LONGEST_ENDING + 1 if len(term.atoms) > 1 else 1)
            for key in {first[: len(first) - ending] for ending in endings} - {""}:
                self._by_first[key].append(term)
            self.words.update(term.atoms if len(term.atoms) == 1 else ())

    def _lowered(self, text: str) -> str:
        return plain(text, self._dotless).lower().replace("ß", "ss")

    def find(self, sentence: SourceSentence) -> Iterator[Fact]:
        """Every match: the longest first, and of those the one that is nearest as written."""
        atoms, found = self._atoms(sentence) if self._by_first else [], []
        for index, atom in enumerate(atoms):
            for key in dict.fromkeys([atom.lower, atom.lemma]):
                for term in self._by_first.get(key, ()):
                    own = atoms[index : index + len(term.atoms)]
                    text = sentence.text[atom.start : own[-1].end]
                    span = words_at(sentence, atom.start, own[-1].end)
                    if span and _matches(term, own, text):
                        is_inflected = [atom.lower for atom in own] != term.atoms
                        rank = -len(own), text != term.text, is_inflected, index
                        found.append((rank, Fact(*span, [term.translation.split()], is_spelt=True)))
        return (fact for _, fact in sorted(found, key=lambda entry: entry[0]))

    def _atoms(self, sentence: SourceSentence) -> list[_Atom]:
        words = zip(sentence.words, sentence.tree.lemmas, strict=True)
        # Finnish lemmas show the joints of compounds.
        lemmas = {
            w.end: lemma.replace("#", "").rpartition("-")[2] for w, lemma in words if lemma != "_"
        }
        matches = _ATOM.finditer(sentence.text, sentence.words[0].start, sentence.words[-1].end)
        return [
            _Atom(
                match.start(),
                match.end(),
                self._lowered(match[0]),
                self._lowered(lemmas.get(match.end(), "")),
            )
            for match in matches
        ]


def _matches(term: _Term, atoms: list[_Atom], text: str) -> bool:
    """A term of one word keeps its capitals, so that `IT` is not `it`, nor `Essen` `essen`."""
    if len(atoms) < len(term.atoms):
        return False
    if len(atoms) == 1:
        has_capitals = text[:2].isupper() if term.text.isupper() else not text.islower()
        return term.text.islower() or term.text == text or has_capitals
    # Inside a longer term a word may itself be inflected: `Europäische Union`.
    return all(
        wanted == atom.lower
        or (
            atom.lemma
            and wanted.startswith(atom.lemma)
            and len(wanted) - len(atom.lemma) <= _LONGEST_ENDING
        )
        for wanted, atom in zip(term.atoms, atoms, strict=True)
    )
