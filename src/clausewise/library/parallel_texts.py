"""The texts that a translator is trained on, read and checked before the long work."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import NamedTuple, Self

from clausewise.corpus.bitext import Bitext, ParallelText, without_last_blanks
from clausewise.corpus.checks.bitext import check_bitext, check_english_side
from clausewise.corpus.checks.leaks import find_leak
from clausewise.corpus.formats.parallel.languages import LanguageChoice
from clausewise.corpus.links import Links, read_links
from clausewise.corpus.ragged import evenly_spaced
from clausewise.corpus.repeats import sentence_keys
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.sides import Side, select_side, side_text
from clausewise.corpus.treebank import Treebank
from clausewise.corpus.usable import usable_pairs
from clausewise.errors import InputError
from clausewise.files import StrPath
from clausewise.library.bitexts import checked_sides
from clausewise.library.parsing import OVERRULE, ParserChoice
from clausewise.library.texts import Text, load, name_of
from clausewise.progress import note
from clausewise.runtime.threads import thread_map
from clausewise.settings.run import Config
from clausewise.translation.choice import Languages
from clausewise.translation.text.words import has_trees, translator_words

PairText = StrPath | Sequence[Text]
"""One file with both sides, or a text for the source and one for the target."""

NamedSide = tuple[StrPath, Side]

_SAMPLE = 2000  # sentences, to tell a language by
_MUCH_CLOSER = 2


@dataclass(frozen=True, eq=False)
class Pairs:
    """A bitext as the user gave it, source first."""

    names: tuple[StrPath, StrPath]
    text: ParallelText[Side]

    @classmethod
    def read(
        cls, given: PairText, languages: Languages | None, links: StrPath | None = None
    ) -> Self:
        texts = files_of(given)
        if len(texts) == 1 and isinstance(path := texts[0], str | PathLike):
            both = checked_sides(path, LanguageChoice(languages, optional=True), lenient=True)
            if both.names_languages and not languages:
                note(f"{path}: translating into English; --languages names another direction")
                both = both.flipped()
            names: tuple[StrPath, StrPath] = f"{path} (source side)", f"{path} (target side)"
            sides: list[Side] = [both.source, both.target]
        elif len(texts) == 2:
            names = name_of(texts[0], "the source"), name_of(texts[1], "the target")
            sides = [*without_last_blanks(*thread_map(_read, texts, 2))]
            check_bitext(names[0], sides[0], names[1], sides[1])
        else:
            raise TypeError("a bitext is one file with both sides, or a text for each side")
        source, target = sides
        if not len(source):
            raise InputError(names[0], None, "has no sentences")
        if links is None:
            source, target = map(_trees_or_text, sides)
            return cls(names, ParallelText(source, target, Links.none(len(source))))
        if not isinstance(source, Treebank) or not isinstance(target, Treebank):
            cause = "links need CoNLL-U on both sides, since tokenising raw text changes its words"
            raise InputError(links, None, cause)
        return cls(names, ParallelText(source, target, read_links(links, source, target)))

    def usable(self) -> Self:
        text, dropped = usable_pairs(self.text, (), Config.max_words)
        if not len(text):
            raise InputError(self.names[0], None, "has no usable sentence pairs")
        if dropped:
            note(
                "Left out: " + "; ".join(f"{cause}, {count:,}" for cause, count in dropped.items())
            )
        return replace(self, text=text)

    def has_trees(self) -> tuple[bool, bool]:
        return isinstance(self.text.source, Treebank), isinstance(self.text.target, Treebank)

    def sides(self) -> list[NamedSide]:
        return [*zip(self.names, (self.text.source, self.text.target), strict=True)]

    def check_languages(
        self, others: Iterable["Pairs"], monolingual: Iterable[NamedSide], codes: Languages | None
    ) -> None:
        """Refuse sides that are swapped, and texts that are not in their side's language."""
        source, target = self.sides()
        check_english_side(codes or (), source, target)
        schemes = [Scheme({}, {}, Scheme.of(_sample(side)).words) for _, side in (source, target)]
        placed = [(place, text) for pairs in others for place, text in enumerate(pairs.sides())]
        for place, (name, side) in placed + [(1, text) for text in monolingual]:
            words = _sample(side).form
            own, opposite = (schemes[at].familiarity(words) for at in (place, 1 - place))
            if opposite > _MUCH_CLOSER * own and schemes[place].language_mismatch(words):
                cause = f"should be in the language of {self.names[place]}, but is in that of"
                raise InputError(name, None, f"{cause} {self.names[1 - place]}; {OVERRULE}")

    def parsed(self, choice: ParserChoice, needs_trees: bool) -> ParallelText[Side]:
        """The pairs, with trees for the source if there is a parser or `needs_trees`."""
        name, source = self.names[0], self.text.source
        if not choice.given and not needs_trees:
            return replace(self.text, source=side_text(source))
        if not choice.given and isinstance(source, Treebank):
            return self.text
        batch = RoleCorpus.unlabelled(source) if isinstance(source, Treebank) else source
        if choice.given and isinstance(source, list):
            note(f"Parsing {len(source):,} sentences of {name}")
        (corpus,) = choice.suited(name, [batch], Scheme.universal(), "the translator")
        return replace(self.text, source=corpus.trees)

    def trees(self) -> Bitext:
        """Both sides, which must be trees in Universal Dependencies."""
        checked = []
        for name, side in self.sides():
            if not isinstance(side, Treebank):
                raise InputError(name, None, "has no trees; `clausewise parse` makes them")
            if found := Scheme.universal().mismatch(side):
                raise found.error(name, "the clause rules", "parse it again")
            checked.append(side)
        return Bitext(checked[0], checked[1], self.text.links)


class TrainingTexts(NamedTuple):
    """All the texts of one translator."""

    train: Pairs
    held_out: dict[str, Pairs]  # `dev` and `test`, if given
    monolingual: list[Side]

    @classmethod
    def read(
        cls,
        train: PairText,
        dev: PairText | None,
        test: PairText | None,
        monolingual: Sequence[Text],
        languages: Languages | None,
        links: StrPath | None,
        check_languages: bool,
    ) -> "TrainingTexts":
        pairs, given = Pairs.read(train, languages, links).usable(), {"dev": dev, "test": test}
        held = {name: Pairs.read(text, languages) for name, text in given.items() if text}
        more = [(name_of(t, "the monolingual text"), _trees_or_text(_read(t))) for t in monolingual]
        _check_unseen(pairs, held, more)
        if check_languages:
            pairs.check_languages(held.values(), more, languages)
        return cls(pairs, held, [side for _, side in more])


def _check_unseen(
    train: Pairs, held: Mapping[str, Pairs], monolingual: Iterable[NamedSide]
) -> None:
    """Refuse held-out text that is also in the training text, or in other held-out text."""
    if not held:
        return
    seen = [{str(name): sentence_keys(side)} for name, side in train.sides()]
    seen[1] |= {str(name): sentence_keys(side) for name, side in monolingual}
    for part, pairs in held.items():
        for (name, side), keys in zip(pairs.sides(), seen, strict=True):
            if fault := find_leak(f"{name} ({part})", side, keys):
                raise fault
            keys[f"{name} ({part})"] = sentence_keys(side)


def files_of(*bitexts: PairText | None) -> list[Text]:
    """The texts that some bitexts are given as."""
    listed = (
        [one] if isinstance(one, str | PathLike) else one for one in bitexts if one is not None
    )
    return [text for texts in listed for text in texts]


def _read(text: Text) -> Side:
    batch = load(text)
    return batch if isinstance(batch, list) else batch.trees


def _trees_or_text(side: Side) -> Side:
    """Words with no heads are tokenised again, as the translator's input will be."""
    return side if isinstance(side, list) or has_trees(side) else side.texts()


def _sample(side: Side) -> Treebank:
    return translator_words(select_side(side, evenly_spaced(len(side), _SAMPLE)))
