"""Learning abbreviations, and the words that open sentences, from text with no annotation."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from clausewise.syntax.fast.tokeniser.periods import (
    ABBREVIATIONS,
    CLOSING,
    COMMON,
    END,
    INNER,
    LONGEST_GUESS,
    LOWER,
    NAME,
    NUMBER,
    NUMBERING,
    OPENER,
    PERIOD,
    SIGN,
    SMALL_NUMBER,
    WORD,
    Periods,
    kind_of_next,
)

LONGEST_ABBREVIATION = 7
MOST_WORDS = 30_000  # whose capitals are remembered
FUNCTION_WORDS = 100  # the commonest words, which need less proof that they open sentences
BY_CHANCE = 0.002  # at most, that an ordinary word's periods are so often inside a sentence
COMMON_WORDS_SHARE = 0.05  # of a text, at least, for its language to be a listed one

_WORD = re.compile(r"(?<![\w.'’-])[^\W\d_]++(?![.\w])")
_INNER_WORD = re.compile(r"(?<=[\w,] )[^\W\d_]++")
_FIRST_WORD = re.compile(r"(?:^|[?!] |\w{8}\. )[\"'“„«»¿¡]?([^\W\d_]++)(?!\.)")


def learn_periods(lines: Sequence[str], tokens: Iterable[str]) -> Periods:
    """From cleaned lines, and the treebank's tokens. A line may be a sentence or a paragraph."""
    bare, inner, first = (
        Counter(word for line in lines for word in pattern.findall(line))
        for pattern in (_WORD, _INNER_WORD, _FIRST_WORD)
    )
    capitals = _capitals(inner, first)
    after: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    numbers: Counter[str | None] = Counter()
    for match in (match for line in lines for match in PERIOD.finditer(line)):
        stem, following = match["stem"], kind_of_next(match["next"], capitals)
        if following in (None, SIGN):
            continue
        if not stem[0].isdigit():
            after[stem][following] += 1
        elif SMALL_NUMBER.fullmatch(stem) and match.string[match.start() - 1] == " ":
            numbers[following] += 1
    listed = listed_periods(listed_language(bare))
    stems = {word: WORD for word in bare if len(word) <= LONGEST_GUESS}
    stems |= _abbreviations(after, bare, {token[:-1] for token in tokens if token.endswith(".")})
    ordinals = numbers[LOWER] + numbers[NAME]
    return Periods(
        stems | listed.stems,
        capitals,
        has_ordinals=listed.has_ordinals or ordinals >= max(2, numbers.total() / 2),
        capitalises_nouns=_capitalises_nouns(inner),
    )


def _capitalises_nouns(inner: Counter[str]) -> bool:
    """German capitalises over a quarter of the words inside its sentences; names are far fewer."""
    return sum(count for word, count in inner.items() if word.istitle()) > 0.2 * inner.total()


def _capitals(inner: Counter[str], first: Counter[str]) -> dict[str, str]:
    """The words whose capital is more likely due to a new sentence than to a name."""
    capitals = {}
    words = Counter[str]()
    for word, count in (inner + first).items():
        words[word.lower()] += count
    for rank, (word, _) in enumerate(words.most_common(MOST_WORDS)):
        capital = word.capitalize()
        if capital == word or not inner[word]:
            continue
        opens = first[capital] + inner[word] / 20 > 2 * inner[capital] + (rank >= FUNCTION_WORDS)
        if opens and len(word) > 1:
            capitals[word] = OPENER
        elif inner[word] > inner[capital]:
            capitals[word] = COMMON
    return capitals


def _abbreviations(
    after: dict[str, Counter[str | None]], bare: Counter[str], in_treebank: set[str]
) -> dict[str, str]:
    """The stems whose periods stand inside a sentence, judging by what follows them."""
    usual = Counter[str | None]()
    for seen in after.values():
        usual.update({kind: count / seen.total() for kind, count in seen.items()})
    stems = {}
    for stem, seen in after.items():
        if not 1 < len(stem) <= LONGEST_ABBREVIATION or stem.isupper():
            continue
        total, sure = seen.total(), seen[LOWER] + seen[NUMBER]
        chances = (
            ((1 + sum(usual[kind] for kind in kinds)) / (2 + usual.total()))
            ** sum(seen[kind] for kind in kinds)
            for kinds in ([LOWER, NUMBER], [LOWER, NUMBER, NAME])
        )
        needs_period = total >= 4 * bare[stem]
        is_inside = sure + seen[NAME] >= 0.75 * total or (needs_period and sure >= 0.25 * total)
        is_shown = stem in in_treebank and (needs_period or is_inside)
        if not (is_shown or (is_inside and min(chances) < BY_CHANCE)):
            continue
        if not needs_period and seen[NUMBER] > total / 2:
            stems[stem] = NUMBERING
        elif needs_period or is_shown or (len(stem) <= LONGEST_GUESS and 2 * total > bare[stem]):
            stems[stem] = CLOSING if seen[END] + seen[OPENER] > max(1, total / 4) else INNER
    return stems


@cache
def _listed_languages() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath("abbreviations.toml").read_text("utf-8"))


def listed_language(words: Counter[str]) -> str:
    """The entry of abbreviations.toml whose common words the text has most of, if it has many."""
    total = words.total() or 1

    def share(language: str) -> float:
        # A word counts only so far, since languages have some in common.
        common = _listed_languages()[language]["common"].split()
        return sum(min(words[word] / total, 0.012) for word in common)

    best = max(_listed_languages(), key=share)
    return best if share(best) >= COMMON_WORDS_SHARE else ""


def listed_periods(language: str) -> Periods:
    """What abbreviations.toml alone knows of a language's periods."""
    listed = _listed_languages().get(language, {})
    stems = {stem: kind for kind in ABBREVIATIONS for stem in listed.get(kind, "").split()}
    return Periods(stems, {}, listed.get("ordinals", False), capitalises_nouns=False)
