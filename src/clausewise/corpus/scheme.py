"""A corpus's tags, relations and common words, and whether other text is in the same scheme."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import asdict, dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from clausewise.corpus.column import Column
from clausewise.corpus.treebank import NO_HEAD, Treebank
from clausewise.errors import InputError
from clausewise.files import StrPath
from clausewise.patterns import Between, at_least
from clausewise.store import Bundle

UD_TAGS = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "CONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"}
    | {"PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"}
)
# The relations that only one version of Universal Dependencies has, and then those of both.
UD_VERSIONS = {
    "v1": frozenset({"dobj", "nsubjpass", "csubjpass", "auxpass", "neg", "name", "mwe", "remnant"}),
    "v2": frozenset({"obj", "obl", "fixed", "flat", "orphan", "clf"}),
}
UD_RELATIONS = frozenset(
    {"acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "compound", "conj"}
    | {"cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "goeswith", "iobj", "list"}
    | {"mark", "nmod", "nsubj", "nummod", "parataxis", "punct", "reparandum", "root", "vocative"}
    | {"xcomp"}
)
NO_TREES = "its words have no heads"
_ANY_RELATION = UD_RELATIONS.union(*UD_VERSIONS.values())
_MOST_UNKNOWN = {"tag": 0.25, "relation": 0.15}  # of the words
_COMMON_WORDS = 500
# Text of the same language has over this fraction of the common words that the corpus has.
_LEAST_FAMILIAR = 0.3
# A narrow corpus repeats its common words more than any other text of its language would.
_HIGHEST_COVERAGE = 0.5
_FEWEST_DIFFERENT_WORDS = 30
_CLEAR_STOP_WORDS = 0.15  # spaCy's lists hold from a fifth to over a half of their languages' text


class Mismatch(NamedTuple):
    """How some text departs from a scheme. Parsing it again mends all but its language."""

    cause: str
    line: int | None = None
    of_language: bool = False

    def error(self, path: StrPath, owner: str, advice: str) -> InputError:
        """The error for a file. `owner` says whose scheme it is, as in "the model"."""
        suit = "" if self.cause == NO_TREES else f"does not suit {owner}: "
        return InputError(path, self.line, f"{suit}{self.cause}; {advice}")


@dataclass(frozen=True)
class Scheme:
    """What some trees were like. A part that is empty is not known, and so not checked."""

    tags: dict[str, int]
    relations: dict[str, int]  # without subtypes
    words: dict[str, float]  # the commonest, in lower case, and their likely share of new text

    @classmethod
    def of(cls, trees: Treebank) -> "Scheme":
        words = _word_counts(trees.form)
        common, total = words.most_common(_COMMON_WORDS), words.total()
        return cls(
            dict(_counts(trees.upos)),
            dict(_counts(trees.deprel.map(_main_type))),
            {word: round((count - 1) / total, 6) for word, count in common if count > 1},
        )

    @classmethod
    def of_ranked_words(cls, words: Iterable[str]) -> "Scheme":
        """A language, from its words in order of frequency. Their shares follow Zipf's law."""
        common = islice(filter(str.isalpha, words), _COMMON_WORDS)
        return cls({}, {}, {word: 0.06 / rank for rank, word in enumerate(common, 1)})

    @classmethod
    def universal(cls) -> "Scheme":
        """Universal Dependencies v2, in any language."""
        relations = UD_RELATIONS | UD_VERSIONS["v2"]
        return cls(dict.fromkeys(UD_TAGS, 2), dict.fromkeys(relations, 2), {})

    def mismatch(self, trees: Treebank) -> Mismatch | None:
        if found := self.language_mismatch(trees.form):
            return found
        if (headless := trees.head == NO_HEAD).any():
            return Mismatch(NO_TREES, trees.first_line(headless))
        relations = trees.deprel.map(_main_type)
        return (
            _unknown_labels(trees, "tag", trees.upos, self.tags, UD_TAGS)
            or _unknown_labels(trees, "relation", relations, self.relations, _ANY_RELATION)
            or _other_version(trees, relations, self.relations)
        )

    def parser_mismatch(self, parser: "Scheme | None") -> Mismatch | None:
        """The mismatch, if a parser's relations are of another family than these."""
        if not (parser and parser.relations and self.relations):
            return None
        versions = _version(parser.relations), _version(self.relations)
        ours, theirs = (_is_universal(one.relations, _ANY_RELATION) for one in (self, parser))
        if ours and theirs and {*versions} == {*UD_VERSIONS}:
            return Mismatch("its trees are in Universal Dependencies {}, not {}".format(*versions))
        lacking = Counter({r: n for r, n in self.relations.items() if r not in parser.relations})
        # A parser from a small treebank lacks some relations of its own scheme too.
        if lacking.total() <= (0.5 if ours == theirs else 0.01) * sum(self.relations.values()):
            return None
        known = self.relations.keys() | (_ANY_RELATION if ours else set())
        foreign = [relation for relation in parser.relations if relation not in known]
        if not foreign:
            return None
        wanted = "Universal Dependencies" if ours else "its training"
        cause = (
            f"it gives relations such as {', '.join(foreign[:4])}, and not those of {wanted}, "
            f"such as {', '.join(sorted(lacking, key=lambda name: (-lacking[name], name))[:4])}"
        )
        return Mismatch(cause)

    def familiarity(self, forms: Column) -> float:
        """The share of these words that are the scheme's common ones."""
        return self._common_share(_word_counts(forms))

    def _common_share(self, counts: Counter[str]) -> float:
        # A word counts only up to a few times its usual rate: Finnish text has `the` in titles.
        total = max(counts.total(), 1)
        found = (min(counts[word], 1 + 3 * share * total) for word, share in self.words.items())
        return sum(found) / total

    def language_mismatch(self, forms: Column) -> Mismatch | None:
        """The mismatch, if the words are of another language. Less is asked of fewer words."""
        counts = _word_counts(forms) if self.words else Counter[str]()
        different = len(counts)
        if different < _FEWEST_DIFFERENT_WORDS:
            return None
        found, usual = self._common_share(counts), sum(self.words.values())
        least = _LEAST_FAMILIAR * min(usual, _HIGHEST_COVERAGE)
        if found >= least - 2 * (least / different) ** 0.5:
            return None
        examples = ", ".join(list(self.words)[:4])
        cause = (
            f"it seems to be in another language, since the words that are common there "
            f"({examples}, ...) are {found:.0%} of its words, not {usual:.0%}"
        )
        return Mismatch(cause, of_language=True)

    def to_bundle(self) -> Bundle:
        return Bundle(asdict(self))

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Scheme":
        tags, relations = (bundle.value(name, {str: at_least(1)}) for name in ("tags", "relations"))
        return cls(tags, relations, bundle.value("words", {str: Between(0, 1)}))


def stop_word_mismatch(
    forms: Column, own: Collection[str], others: Callable[[], Mapping[str, Collection[str]]]
) -> Mismatch | None:
    """The mismatch, if the words are far more often another language's stop words than `own`.

    Such lists differ so much in length that few hits alone say nothing.
    """
    counts = _word_counts(forms)

    def share(words: Collection[str]) -> float:
        return sum(counts[word] for word in words) / counts.total()

    if not own or len(counts) < _FEWEST_DIFFERENT_WORDS or share(own) >= _CLEAR_STOP_WORDS:
        return None
    most, language = max((share(words), code) for code, words in others().items())
    if most < max(_CLEAR_STOP_WORDS, 3 * share(own)):
        return None
    cause = (
        f"it seems to be in another language, since {most:.0%} of its words are stop words of "
        f"`{language}`, and only {share(own):.0%} are the parser's"
    )
    return Mismatch(cause, of_language=True)


def _unknown_labels(
    trees: Treebank, kind: str, labels: Column, seen: dict[str, int], universal: frozenset[str]
) -> Mismatch | None:
    total = sum(seen.values())
    # A small corpus in Universal Dependencies shows only some of that scheme's labels.
    is_universal = _is_universal(seen, universal)
    unknown = ~labels.matches(seen.keys() | (universal if is_universal else set()))
    names = [name for name, _ in _counts(labels.take(unknown)).most_common()]
    # By Good and Turing, labels that were seen once tell how often a new one will come.
    novelty = sum(count == 1 for count in seen.values()) / max(total, 1)
    expected = (_MOST_UNKNOWN[kind] + 2 * novelty) * len(labels)
    is_wholly_foreign = unknown.all() and (names == ["_"] or len(names) >= 3 - is_universal)
    if not seen or (unknown.sum() <= expected + 2 * expected**0.5 + 1 and not is_wholly_foreign):
        return None
    cause = (
        f"{unknown.mean():.0%} of its words have a {kind} that is unknown there "
        f"({', '.join(names[:4])}), where the usual ones are "
        + ", ".join(sorted(seen, key=lambda label: (-seen[label], label))[:4])
    )
    return Mismatch(cause, trees.first_line(unknown))


def _is_universal(seen: dict[str, int], universal: frozenset[str]) -> bool:
    return sum(seen.get(label, 0) for label in universal) > 0.9 * sum(seen.values())


def _other_version(trees: Treebank, relations: Column, seen: dict[str, int]) -> Mismatch | None:
    ours, theirs = _version(seen), _version(_counts(relations))
    if ours is None or theirs in (None, ours):
        return None
    telling = relations.matches(UD_VERSIONS[theirs] - seen.keys())
    if not telling.any():
        return None
    cause = (
        f"its trees are in Universal Dependencies {theirs} (they have the relation "
        f"{relations[int(telling.argmax())]}), not {ours}"
    )
    return Mismatch(cause, trees.first_line(telling))


def _version(relations: dict[str, int]) -> str | None:
    """The version of Universal Dependencies that nearly all the telling relations are from."""
    votes = {name: sum(relations.get(one, 0) for one in own) for name, own in UD_VERSIONS.items()}
    return next((name for name in votes if votes[name] > 0.9 * sum(votes.values())), None)


def _main_type(relation: str) -> str:
    return relation.partition(":")[0]


def _counts(column: Column) -> Counter[str]:
    counts = np.bincount(column.ids, minlength=len(column.vocabulary)).tolist()
    return +Counter(dict(zip(column.vocabulary, counts, strict=True)))


def _word_counts(forms: Column) -> Counter[str]:
    """Counts of the words of letters. Numbers and punctuation tell nothing of a language."""
    counts: Counter[str] = Counter()
    for form, count in _counts(forms).items():
        if form.isalpha():
            counts[form.lower()] += count
    return counts
