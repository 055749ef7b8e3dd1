"""Tokens that stand for several words: German `zum`, Spanish `del` and `tirarlos`."""

import itertools
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from clausewise.store import Bundle, paired
from clausewise.syntax.fast.tokeniser.unbroken import may_cut

LONGEST_ENDING = 10
KEEP_ACCENT, DROP_ACCENT = "keep", "drop"
UNSPLIT = ""


@dataclass(frozen=True)
class Expander:
    """The words that tokens stand for. Keys are in lower case, and values are joined with tabs.

    `tokens` gives the words of a known token. `endings` gives, for any other, what happens to the
    stem's accent and then the clitics. Both hold UNSPLIT where a shorter ending would mislead.
    """

    tokens: dict[str, str]
    endings: dict[str, str]

    def words(self, token: str) -> list[str]:
        known = self.tokens.get(_key(token))
        if known is None:
            return self._by_ending(token)
        if known == UNSPLIT:
            return [token]
        words = known.split("\t")
        if "".join(words) == _key(token):
            return _cut(token, [len(word) for word in words])
        if token.isupper():
            return [word.upper() for word in words]
        return [words[0].capitalize(), *words[1:]] if token[0].isupper() else words

    def _by_ending(self, token: str) -> list[str]:
        for ending in _endings(token) if self.endings else ():
            rule = self.endings.get(ending)
            if rule == UNSPLIT:
                break
            if rule is not None:
                accent, *clitics = rule.split("\t")
                sizes = [len(clitic) for clitic in clitics]
                stem, *rest = _cut(token, [len(token) - sum(sizes), *sizes])
                if not may_cut(token, len(stem)):
                    break
                return [_unaccented(stem) if accent == DROP_ACCENT else stem, *rest]
        return [token]

    def to_bundle(self) -> Bundle:
        known = paired(self.tokens, "tokens", "words")
        return Bundle(strings=known | paired(self.endings, "endings", "rules"))

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Expander":
        return cls(bundle.mapping("tokens", "words"), bundle.mapping("endings", "rules"))


def learn_expander(counts: Mapping[tuple[str, tuple[str, ...]], int]) -> Expander:
    """An expander, from how often each token stood for each sequence of words."""
    readings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (token, words), count in counts.items():
        key = _key(token)
        parts = [_key(word) for word in words]
        readings[key]["\t".join(parts) if len(parts) > 1 else UNSPLIT] += count
        rule = _clitic_rule(key, parts)
        for ending in _endings(token):
            covered = rule != UNSPLIT and len(ending) >= len("".join(parts[1:]))
            votes[ending][rule if covered else UNSPLIT] += 1
    endings = _decisive_endings(votes)
    guesser = Expander({}, endings)
    tokens = {token: seen.most_common(1)[0][0] for token, seen in readings.items()}
    needed = {t: words for t, words in tokens.items() if words or len(guesser.words(t)) > 1}
    return Expander(needed, endings)


def _decisive_endings(votes: Mapping[str, Counter[str]]) -> dict[str, str]:
    """The endings that nearly always split in one way, and their longer exceptions."""
    rules = {}
    for ending, seen in votes.items():
        rule, count = seen.most_common(1)[0]
        if rule != UNSPLIT and count >= max(2, 0.8 * seen.total()):
            rules[ending] = rule
    exceptions = {
        ending: UNSPLIT
        for ending, seen in votes.items()
        if seen[UNSPLIT] == seen.total() and ending[1:] in rules
    }
    return rules | exceptions


def _key(token: str) -> str:
    """The token in lower case and at its own length, which `İ`.lower() would change."""
    return token.replace("İ", "I").lower().replace("’", "'")


def _endings(token: str) -> list[str]:
    """A token's endings, longest first, and never all of it."""
    key = _key(token)
    return [key[-length:] for length in range(min(LONGEST_ENDING, len(token) - 1), 0, -1)]


def _clitic_rule(token: str, words: list[str]) -> str:
    clitics = "".join(words[1:])
    if not clitics or not token.endswith(clitics):
        return UNSPLIT
    stem = token[: -len(clitics)]
    if words[0] == stem:
        return "\t".join([KEEP_ACCENT, *words[1:]])
    return "\t".join([DROP_ACCENT, *words[1:]]) if words[0] == _unaccented(stem) else UNSPLIT


def _unaccented(word: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", word).replace("\u0301", ""))


def _cut(token: str, sizes: list[int]) -> list[str]:
    ends = list(itertools.accumulate(sizes))
    return [token[end - size : end] for end, size in zip(ends, sizes, strict=True)]
