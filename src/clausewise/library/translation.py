"""Translating, explaining translations, and reordering."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, overload

from clausewise.corpus.column import Column
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.sides import Side
from clausewise.corpus.treebank import Treebank
from clausewise.files import StrPath
from clausewise.library.corpora import DRAWN_SENTENCES, more_sentences
from clausewise.library.parsing import OVERRULE, ParserChoice, sample_of
from clausewise.library.texts import Batch, Text, batches_of, name_of
from clausewise.progress import note
from clausewise.runtime.threads import available_cores
from clausewise.translation.reading.reader import Parse
from clausewise.translation.recipes import BASELINE
from clausewise.translation.result import Result
from clausewise.translation.text.glossary import Glossary
from clausewise.translation.text.tokeniser import tokenise
from clausewise.translation.translator import Translator

if TYPE_CHECKING:
    import pandas as pd  # slow to import, so only where a frame is made


@dataclass(frozen=True, eq=False)
class Translations(Sequence[str]):
    """Translations, one for each input sentence, or the n best of one."""

    results: list[Result]

    def __len__(self) -> int:
        return len(self.results)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> "Translations": ...
    def __getitem__(self, index: int | slice) -> "str | Translations":
        if isinstance(index, slice):
            return Translations(self.results[index])
        return self.results[index].translation

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        columns = ["source", "translation", "used_aeps"]
        rows = [[getattr(result, column) for column in columns] for result in self.results]
        return pd.DataFrame(rows, columns=columns)

    def __repr__(self) -> str:
        return f"Translations({list(self)!r})"

    def _repr_html_(self) -> str:
        from clausewise.report.page.drawing import draw_translation, with_style

        drawings = (draw_translation(result.to_json()) for result in self.results[:DRAWN_SENTENCES])
        return with_style("".join(drawings) + more_sentences(len(self)))


@dataclass(frozen=True, eq=False)
class Explanation:
    """How each sentence was translated. Printing it gives the text of `translate --explain`."""

    translations: Translations

    def decisions(self) -> "pd.DataFrame":
        """A row for each decision of each clause's AEP."""
        import pandas as pd

        rows = [
            (sentence, number, clause["german"], decision, value, result.used_aeps)
            for sentence, result in self._numbered()
            for number, clause in enumerate(result.to_json()["clauses"] or [])
            for decision, value in clause["decisions"]
        ]
        columns = ["sentence", "clause", "german", "decision", "value", "used_aeps"]
        return pd.DataFrame(rows, columns=columns)

    def phrases(self) -> "pd.DataFrame":
        """A row for each phrase that the decoder used, in the target's order.

        The columns `german` and `english` are other names for `source` and `target`.
        """
        import pandas as pd

        rows = [
            (sentence, phrase.source, phrase.target)
            for sentence, result in self._numbered()
            for phrase in result.phrases
        ]
        frame = pd.DataFrame(rows, columns=["sentence", "source", "target"])
        return frame.assign(german=frame["source"], english=frame["target"])

    def _numbered(self) -> Iterator[tuple[int, Result]]:
        return enumerate(self.translations.results)

    def __repr__(self) -> str:
        return "\n".join(result.explained() for result in self.translations.results)

    def _repr_html_(self) -> str:
        return self.translations._repr_html_()


def translate(
    model: StrPath | Translator,
    text: Text,
    system: str | None = None,
    threads: int | None = None,
    *,
    parser: StrPath | None = None,
    lang: str | None = None,
    check: bool = True,
    glossary: StrPath | Mapping[str, str] | None = None,
    links: bool = False,
) -> Translations:
    """Translate raw text or trees, by default with the model's best system.

    `parser` or `lang` takes the place of the model's own parser. The terms of `glossary` are added
    to the model's. For many calls, open the model once with `Translator.load`.
    """
    request = Request(model, text, system, threads, parser, lang, check, glossary)
    return Translations([best for best, *_ in request.n_best(1, links)])


def n_best(
    model: StrPath | Translator,
    text: Text,
    n: int,
    system: str | None = None,
    threads: int | None = None,
    *,
    parser: StrPath | None = None,
    lang: str | None = None,
    check: bool = True,
    glossary: StrPath | Mapping[str, str] | None = None,
    links: bool = False,
) -> list[Translations]:
    """Up to `n` different translations of each sentence, the best first. See `translate`."""
    request = Request(model, text, system, threads, parser, lang, check, glossary)
    return list(map(Translations, request.n_best(n, links)))


def explain(
    model: StrPath | Translator,
    text: Text,
    system: str | None = None,
    *,
    parser: StrPath | None = None,
    lang: str | None = None,
    check: bool = True,
    glossary: StrPath | Mapping[str, str] | None = None,
) -> Explanation:
    """Translate, and show the phrases used, and the decisions and tree of any AEP."""
    return Explanation(
        translate(model, text, system, parser=parser, lang=lang, check=check, glossary=glossary)
    )


def reorder(
    model: StrPath | Translator,
    text: Text,
    system: str | None = None,
    threads: int | None = None,
    *,
    parser: StrPath | None = None,
    lang: str | None = None,
    check: bool = True,
) -> list[str]:
    """Each sentence in its own language, with its words in the target language's order."""
    return list(Request(model, text, system, threads, parser, lang, check).reordered())


@dataclass(frozen=True)
class Request:
    """A text for a translator. Its methods check the text, and give their results as they come."""

    model: StrPath | Translator
    text: Text
    system: str | None
    threads: int | None
    parser: StrPath | None
    lang: str | None
    check: bool
    glossary: StrPath | Mapping[str, str] | None = None

    def n_best(self, n: int, links: bool) -> Iterator[list[Result]]:
        for side, parse in self._batches():
            yield from self._translator.n_best(
                side, n, self._name, self._cores, links=links, parse=parse
            )

    def reordered(self) -> Iterator[str]:
        for side, parse in self._batches():
            yield from self._translator.reorder(side, self._name, self._cores, parse=parse)

    @cached_property
    def _translator(self) -> Translator:
        terms = None if self.glossary is None else Glossary.of(self.glossary)
        translator = (
            self.model if isinstance(self.model, Translator) else Translator.load(self.model)
        )
        return translator.with_glossary(terms) if terms else translator

    @property
    def _name(self) -> str:
        return self.system or self._translator.default_system

    @property
    def _cores(self) -> int:
        return self.threads or available_cores()

    @cached_property
    def _choice(self) -> ParserChoice:
        translator = self._translator
        if not translator.habits(self._name).is_parsed:
            if self.parser or self.lang:
                note("The translator learnt from raw text, so it uses no parser.")
            return ParserChoice()
        advice = "--parser or --lang" + f", or --system {BASELINE}" * (
            BASELINE in translator.systems
        )
        stored = translator.parts.get("parser")
        choice = ParserChoice(self.parser, self.lang, stored, self._cores, self.check, advice)
        if self.parser is not None:
            choice.require_scheme(Scheme.universal(), "the translator")
        return choice

    def _batches(self) -> Iterator[tuple[Side, Parse | None]]:
        """The text, as trees that suit the system, or as lines with the way to parse them."""
        name, choice = name_of(self.text), self._choice
        scheme, needs_trees = (
            self._translator.scheme(self._name),
            self._translator.reads_trees(self._name),
        )

        def parse(lines: list[str]) -> Treebank:
            if self._translator.parses(self._name):
                return next(choice.suited(name, [lines], scheme)).trees
            return choice.parser.unparsed(lines)

        batches = batches_of(self.text)
        for batch in batches:
            if isinstance(batch, RoleCorpus) and needs_trees:
                for corpus in choice.suited(name, chain([batch], batches), scheme):
                    yield corpus.trees, None
                return
            if self.check and (mismatch := scheme.language_mismatch(self._some_words(batch))):
                raise mismatch.error(name, "the model", OVERRULE)
            if isinstance(batch, RoleCorpus):
                yield batch.trees, None
            else:
                yield batch, parse if needs_trees or choice.given else None

    def _some_words(self, batch: Batch) -> Column:
        """Enough to tell the language by, cut as the model's common words were."""
        habits, sample = self._translator.habits(self._name), sample_of(batch)
        if isinstance(sample, RoleCorpus):
            return sample.trees.form if habits.is_parsed else self._some_words(sample.trees.texts())
        if self._choice.given:
            return self._choice.some_words(sample)
        return tokenise(sample, habits.periods).form
