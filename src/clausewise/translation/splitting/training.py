"""Learning stems and endings from a bitext: words are related if they look and translate alike."""

import math
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from clausewise.corpus.bitext import AlignedText
from clausewise.corpus.column import Column
from clausewise.corpus.links import Links
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.translation.splitting.splitter import (
    ADJECTIVE,
    MAX_ENDING,
    MAX_WORD,
    MIN_STEM,
    Endings,
    Splitter,
    are_names,
    folded,
    inner_capitals,
)

WELL_ATTESTED = 40  # a stem seen so often gains nothing by being cut further
MOST_ENDINGS, MIN_ENDING_STEMS = 200, 5
# What cutting off an ending costs: once, for each letter, and for each unit of its log rarity.
ENDING_COST, LETTER_COST, RARITY_COST = 0.5, 0.1, 0.25
SENSE_LETTERS = 4  # target words that begin alike count as one translation
MIN_EVIDENCE = 4  # occurrences, for a word's links to be trusted
MIN_TRUE_COMPOUNDS = 0.08
MIN_COPIED_NAMES = 0.5
SILENT_LIKENESS, UNLIKE, MIN_SILENT_PAIRS = 0.85, 0.3, 10


class _Lexicon:
    """Each folded source word's count, its links to target words, and its likeliest sense."""

    def __init__(self, words: Column, text: AlignedText) -> None:
        source, target = text.linked_positions()
        targets = text.target.words.map(folded)
        counts = np.bincount(words.ids, minlength=len(words.vocabulary)).tolist()
        self.counts = {
            word: count
            for word, count in zip(words.vocabulary, counts, strict=True)
            if count and word.isalpha() and len(word) <= MAX_WORD
        }
        width = len(targets.vocabulary)
        keys, links = np.unique(
            words.ids[source] * np.int64(width) + targets.ids[target], return_counts=True
        )
        # A function word is linked with everything, and says little about any word's sense.
        weights = links / np.bincount(targets.ids[target])[keys % width] ** 0.5
        self.links: dict[str, dict[str, int]] = defaultdict(dict)
        self.senses: dict[str, str] = {}
        for key, count in zip(
            *(a[np.argsort(weights, kind="stable")].tolist() for a in (keys, links)), strict=True
        ):
            word, translation = words.vocabulary[key // width], targets.vocabulary[key % width]
            if word in self.counts and translation[:1].isalpha():
                self.links[word][translation] = count
                self.senses[word] = translation[:SENSE_LETTERS]

    def has_sense(self, word: str, sense: str | None) -> bool:
        return any(target[:SENSE_LETTERS] == sense for target in self.links[word])

    def likeness(self, first: str, second: str) -> float:
        """The cosine of two words' links."""
        one, other = self.links[first], self.links[second]
        product = sum(count * other.get(target, 0) for target, count in one.items())
        return product / (math.hypot(*one.values()) * math.hypot(*other.values()) or 1)


def train_splitter(trees: Treebank, target: Tokens, links: Links) -> Splitter:
    """The splitter of the source of a bitext, whose `trees` may be unparsed."""
    words, text = trees.form.map(folded), AlignedText(trees.tokens(), target, links)
    lexicon = _Lexicon(words, text)
    endings = _endings(lexicon)
    rare = {word for word, count in lexicon.counts.items() if count < MIN_EVIDENCE}
    capitalised = words.take(inner_capitals(trees) & words.matches(rare)).strings()
    copied = sum(lexicon.senses.get(word) == word[:SENSE_LETTERS] for word in capitalised)
    capitals_mark_names = copied > MIN_COPIED_NAMES * len(capitalised)
    named = _mostly(words, are_names(trees, capitals_mark_names))
    stems, senses, names = _stems(lexicon, endings, named)
    splitter = Splitter(stems, endings, True, capitals_mark_names, names=frozenset(names))

    cuts = {word: splitter.analyse(word).stems for word in lexicon.counts.keys() - named}
    near = _senses_nearby(words, text, {word for word in cuts if cuts[word] != (word,)})
    shown = {word: [senses.get(stem) in near[word] for stem in cuts[word]] for word in near}
    compounds = [all(parts) for parts in shown.values() if len(parts) > 1]
    false = {word for word, parts in shown.items() if not any(parts)} - rare
    adjectives = _mostly(words, trees.upos.matches({ADJECTIVE}))
    silent, exceptions = _silent_endings(lexicon, endings, adjectives)
    return replace(
        splitter,
        has_compounds=sum(compounds) > MIN_TRUE_COMPOUNDS * len(compounds),
        whole=frozenset(false),
        adjectives=frozenset(word for word in adjectives if word.endswith(tuple(silent))),
        voiced=frozenset(exceptions),
        silent=frozenset(silent),
    )


def _mostly(words: Column, marked: np.ndarray) -> set[str]:
    """The words that are marked more often than not."""
    votes = np.bincount(words.ids, np.where(marked, 1, -1))
    return {words.vocabulary[word] for word in np.flatnonzero(votes > 0).tolist()}


def _senses_nearby(words: Column, text: AlignedText, wanted: set[str]) -> dict[str, set[str]]:
    """The senses at and around some words' links. An aligner often links only part of a phrase."""
    source, target = text.linked_positions()
    chosen = words.matches(wanted)[source]
    senses = text.target.words.map(lambda word: folded(word)[:SENSE_LETTERS])
    around = np.clip(target[chosen, None] + np.arange(-2, 3), 0, len(senses) - 1)
    width = len(senses.vocabulary)
    near: dict[str, set[str]] = defaultdict(set)
    for key in np.unique(
        words.ids[source[chosen], None] * np.int64(width) + senses.ids[around]
    ).tolist():
        near[words.vocabulary[key // width]].add(senses.vocabulary[key % width])
    return near


def _endings(lexicon: _Lexicon) -> Endings:
    """What most often sets a word apart from the longest shorter one of the same sense."""
    found: Counter[str] = Counter()
    for word, sense in lexicon.senses.items():
        for cut in range(len(word) - 1, max(len(word) - MAX_ENDING, MIN_STEM) - 1, -1):
            if lexicon.senses.get(word[:cut]) == sense:
                found[word[cut:]] += 1
                break
    ranked = sorted(found.items(), key=lambda entry: (-entry[1], entry[0]))[:MOST_ENDINGS]
    least = max(MIN_ENDING_STEMS, ranked[0][1] / 100) if ranked else 0
    return Endings(
        {
            ending: _stored(
                ENDING_COST
                + LETTER_COST * len(ending)
                + RARITY_COST * math.log(ranked[0][1] / count)
            )
            for ending, count in ranked
            if count >= least
        }
    )


def _stems(
    lexicon: _Lexicon, endings: Endings, named: set[str]
) -> tuple[dict[str, float], dict[str, str], set[str]]:
    """The score and the sense of each word, and of each beginning that words of one sense share,
    and those of them that are names.

    score = log(the count of its words of that sense, up to a limit) + log(their share of its words)
    """
    families: dict[str, list[str]] = defaultdict(list)
    for word in lexicon.senses:
        for stem, _ in endings.cuts(word):
            families[stem].append(word)
    scores, senses, names = {}, {}, set()
    for stem, family in sorted(families.items()):
        if len(family) == 1 and stem != family[0]:
            continue
        votes: Counter[str] = Counter()
        for word in family:
            votes[lexicon.senses[word]] += lexicon.counts[word]
        sense = max(votes, key=votes.__getitem__)
        if lexicon.counts.get(stem, 0) >= MIN_EVIDENCE:
            sense = lexicon.senses.get(stem, sense)
        kin = [word for word in family if lexicon.has_sense(word, sense)]
        # Words that all go on with the same letter have a longer stem.
        if stem in lexicon.senses or len({word[len(stem)] for word in kin}) > 1:
            support = sum(lexicon.counts[word] for word in kin)
            purity = support / votes.total()
            score = math.log(min(support, WELL_ATTESTED) * purity)
            scores[stem], senses[stem] = _stored(score), sense
            if 2 * sum(lexicon.counts[word] for word in kin if word in named) > support:
                names.add(stem)
    for word, count in lexicon.counts.items():
        if count >= WELL_ATTESTED:
            scores[word] = _stored(math.log(WELL_ATTESTED))
    return scores, senses, names


def _silent_endings(
    lexicon: _Lexicon, endings: Endings, adjectives: set[str]
) -> tuple[set[str], set[str]]:
    """The endings that leave adjectives' translations alone, and the words in which they do not."""
    trusted = {word for word, count in lexicon.counts.items() if count >= 2 * MIN_EVIDENCE}
    likeness: dict[str, dict[str, float]] = defaultdict(dict)
    for word in trusted & adjectives:
        for cut in range(max(len(word) - MAX_ENDING, MIN_STEM), len(word)):
            if word[:cut] in trusted and word[cut:] in endings.costs:
                likeness[word[cut:]][word] = lexicon.likeness(word, word[:cut])
    silent = {
        ending
        for ending, words in likeness.items()
        if len(words) >= MIN_SILENT_PAIRS and np.median([*words.values()]) >= SILENT_LIKENESS
    }
    unlike = {w for ending in silent for w, value in likeness[ending].items() if value < UNLIKE}
    return silent, unlike


def _stored(value: float) -> float:
    """A value that single precision holds exactly, so that a stored model cuts words alike."""
    return round(value * 256) / 256
