"""The decoder's translation of a line, as text."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from clausewise.phrases.inputs import Translation
from clausewise.translation.facts.fact import Fact
from clausewise.translation.reading.line import Line, SourceSentence
from clausewise.translation.text.lexicon import Lexicon
from clausewise.translation.text.spacing import Written
from clausewise.translation.text.tokeniser import UNSPACED
from clausewise.translation.text.writer import Writer
from clausewise.translation.writing.links import Link, users_links, word_links
from clausewise.translation.writing.marks import with_marks


class Output:
    """The way out of one phrase table."""

    def __init__(self, writer: Writer, lexicon: Lexicon, has_capital_nouns: bool) -> None:
        self._writer, self._lexicon = writer, lexicon
        self._has_capital_nouns = has_capital_nouns

    def text(
        self, line: Line, facts: Sequence[Fact], found: Translation, ends: list[int], linked: bool
    ) -> tuple[str, list[Link] | None]:
        """The text, and if asked its links. The line's sentences have `ends` in the input."""
        # A copy is spelt as the source was, and not plainly.
        own = {
            form: word.form
            for sentence in line.sentences
            for form, word in zip(sentence.tree.forms, sentence.words, strict=True)
            if form != word.form and word.form[0].isalpha()
        }
        words = [own.get(word, word) for word in found.words]
        sizes = [sum(len(s.words) for s in found.segments if s.start < end) for end in ends[:-1]]
        bounds = [0, *sizes, len(words)]
        fixed = {w for fact in facts if fact.is_spelt for each in fact.wordings for w in each}
        verbatim = {place for place, word in enumerate(words) if word in fixed}
        written = self._writer.write(words, self._names(line), verbatim, bounds[1:-1])
        _join_copies(line, words, written)
        if not (line.marks or linked):
            return str(written), None
        links = word_links(line, found, self._lexicon)
        text, places = with_marks(line, written, links, bounds)
        return text, users_links(line, links, text, places) if linked else None

    def _names(self, line: Line) -> dict[str, str]:
        """The source's spellings that say more than that a word is a noun, or opens a sentence."""
        names = {
            word.form.lower(): word.form
            for sentence in line.sentences
            for index, (word, tag) in enumerate(
                zip(sentence.words, sentence.tree.upos, strict=True)
            )
            if tag == "PROPN"
            or (
                tag == "_"
                and not word.form.islower()
                and (not word.form.istitle() or (index and not self._has_capital_nouns))
            )
        }
        ordinary = names and {form for own in line.sentences for form in own.tree.forms}
        return {lower: form for lower, form in names.items() if lower not in ordinary}


def _join_copies(line: Line, words: Sequence[str], written: Written) -> None:
    """Leave no space between copies of words that had none, inside a code or a double name."""
    pairs = {pair for sentence in line.sentences for pair in _unspaced_pairs(sentence)}
    for place, (before, word) in enumerate(pairwise(words) if pairs else (), 1):
        written.joined[place] |= (before.lower(), word.lower()) in pairs


def _unspaced_pairs(sentence: SourceSentence) -> Iterator[tuple[str, str]]:
    """The neighbours that lie between two words of letters or digits, with no space anywhere."""
    run: list[str] = []
    end = -1
    for word in sentence.words:
        if word.start != end:
            run = []
        end = word.end
        if word.form[-1:].isalnum() or word.form[:1].isalnum():
            if run and not UNSPACED.match(word.form):
                yield from pairwise([form.lower() for form in (*run, word.form)])
            run = [word.form]
        elif run:
            run.append(word.form)
