"""Translating German into English, and explaining it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, overload

from clausewise.corpus.scheme import Scheme
from clausewise.files import StrPath
from clausewise.library.corpora import DRAWN_SENTENCES, Text, batches_of, more_sentences, name_of
from clausewise.library.parsing import ParserChoice
from clausewise.runtime.threads import available_cores
from clausewise.translation.recipes import DEFAULT_SYSTEM
from clausewise.translation.result import Result
from clausewise.translation.translator import Translator

if TYPE_CHECKING:
    import pandas as pd  # slow to import, so only where a frame is made


@dataclass(frozen=True, eq=False)
class Translations(Sequence[str]):
    """The English of each input sentence."""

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
        """A row for each decision of each clause's AEP. Unless `used_aeps`, it was only a hint."""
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
        """A row for each phrase that the decoder used, in English order."""
        import pandas as pd

        rows = [
            (sentence, phrase.source, phrase.target)
            for sentence, result in self._numbered()
            for phrase in result.phrases
        ]
        return pd.DataFrame(rows, columns=["sentence", "german", "english"])

    def _numbered(self) -> Iterator[tuple[int, Result]]:
        return enumerate(self.translations.results)

    def __repr__(self) -> str:
        return "\n".join(result.explained() for result in self.translations.results)

    def _repr_html_(self) -> str:
        return self.translations._repr_html_()


def translate(
    model: StrPath | Translator,
    text: Text,
    system: str = DEFAULT_SYSTEM,
    threads: int | None = None,
    *,
    parser: StrPath | None = None,
    lang: str | None = None,
    check: bool = True,
) -> Translations:
    """Translate German trees, or raw text through `parser`, `lang` or the model's own parser.

    For many calls, open the model once with `Translator.load`.
    """
    return Translations(
        list(translate_sentences(model, text, system, threads, parser, lang, check))
    )


def translate_sentences(
    model: StrPath | Translator,
    text: Text,
    system: str,
    threads: int | None,
    parser: StrPath | None,
    lang: str | None,
    check: bool,
    explain: bool = True,
) -> Iterator[Result]:
    """The results of `translate`, one by one."""
    translator = model if isinstance(model, Translator) else Translator.load(model)
    scheme, cores = translator.scheme(system), threads or available_cores()
    choice = ParserChoice(parser, lang, translator.parts.get("parser"), cores, check)
    if parser is not None:  # even the baseline needs UD's words, with `im` as `in dem`
        choice.require_scheme(Scheme.universal(), "the translator")
    for batch in choice.suited(name_of(text), batches_of(text), scheme):
        yield from translator.translate(batch.trees, system, cores, explain)


def explain(
    model: StrPath | Translator,
    text: Text,
    system: str = DEFAULT_SYSTEM,
    *,
    parser: StrPath | None = None,
    lang: str | None = None,
    check: bool = True,
) -> Explanation:
    """Translate, and show each clause's decisions and English tree, and the phrases used."""
    return Explanation(translate(model, text, system, parser=parser, lang=lang, check=check))
