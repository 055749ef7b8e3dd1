"""Word links between a line and its translation."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

import regex

from clausewise.corpus.documents.places import Place
from clausewise.phrases.inputs import Translation
from clausewise.translation.reading.line import Line
from clausewise.translation.text.lexicon import Lexicon
from clausewise.translation.text.tokeniser import UNSPACED

Link = tuple[int, int]
_OWN_WORD = regex.compile(rf"{UNSPACED.pattern}\p{{M}}*|(?:(?!{UNSPACED.pattern})\S)+")
_LIKELY = 5  # of a word's translations


def word_links(line: Line, found: Translation, lexicon: Lexicon) -> list[Link]:
    """Links from the line's words, as they were cut for the translator, to the decoder's words.

    A phrase with no links of its own links all to all. Those are narrowed down word by word.
    """
    forms = [form for sentence in line.sentences for form in sentence.tree.forms]
    origins, words = found.source.origins, found.words
    unused = sorted(set(range(len(forms))) - set(origins))  # the verbs that an AEP stands for
    by_place = defaultdict(list)
    for at, target in found.links:
        by_place[at].append(target)
    links, first = set[Link](), 0
    for start, end, output in found.segments:
        targets, first = range(first, first + len(output)), first + len(output)
        own = [(origins[at], target) for at in range(start, end) for target in by_place[at]]
        sources = sorted(set(origins[start:end]) - {-1})
        if not sources:
            links.update(_likely(unused, targets, forms, words, lexicon))
        elif len(own) < (end - start) * len(targets) or len(sources) == 1:
            links.update(own)
        else:
            likely = list(_likely(sources, targets, forms, words, lexicon))
            lone_sources = set(sources) - {source for source, _ in likely}
            links.update(likely, product(lone_sources, set(targets) - {t for _, t in likely}))
    return sorted(link for link in links if link[0] >= 0)


def _likely(
    sources: list[int], targets: range, forms: list[str], words: list[str], lexicon: Lexicon
) -> Iterator[Link]:
    """Each target word goes to the source word that has it highest among its translations."""
    ranks: dict[str, tuple[int, int]] = {}
    for source in sources:
        translations = [[forms[source].lower()], *lexicon.translations(forms[source])[:_LIKELY]]
        for rank, translation in enumerate(translations):
            for word in translation:
                entry = rank + _LIKELY * (len(translation) - 1), source
                ranks[word] = min(entry, ranks.get(word, entry))
    return ((ranks[words[t].lower()][1], t) for t in targets if words[t].lower() in ranks)


def own_words(text: str) -> list[Place]:
    """What stands between spaces; in a script without them, each character."""
    return [match.span() for match in _OWN_WORD.finditer(text)]


def users_links(line: Line, links: list[Link], text: str, places: Sequence[Place]) -> list[Link]:
    """The links between the input's own words and those of `text`, its translation.

    `places` are those of the decoder's words in the text.
    """
    sources, targets = line.given or own_words(line.text), own_words(text)
    words, found = line.words, set[Link]()
    for source, target in links:
        word = words[source]
        # The two words of a contraction have one place, but a tree tells them apart.
        is_given = line.given and line.given[word.given[0] :][:1] == [(word.start, word.end)]
        own = word.given if is_given else _overlapping(sources, (word.start, word.end))
        found.update(product(own, _overlapping(targets, places[target])))
    return sorted(found)


def _overlapping(words: Sequence[Place], place: Place) -> range:
    start, end = place
    first = bisect_right(words, start, key=lambda word: word[1])
    return range(first, bisect_left(words, end, key=lambda word: word[0]))
