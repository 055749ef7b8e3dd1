"""The translator: the models that the systems share, and the way from trees to English text."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Self

import numpy as np

from clausewise.aep.generation.explanation import explain as explain_aeps
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.sentence import Sentence
from clausewise.corpus.sides import Side
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.files import StrPath
from clausewise.phrases.decoder.decoder import Decoder
from clausewise.phrases.inputs import Translation
from clausewise.phrases.lm.target_models import TargetModels
from clausewise.phrases.table.phrase_table import PhraseTable
from clausewise.runtime.threads import thread_map
from clausewise.store import Bundle, load_model, save_model
from clausewise.translation import sources
from clausewise.translation.detokeniser import english_form, join_copies
from clausewise.translation.models import SharedModels
from clausewise.translation.recipes import BASELINE, DEFAULT_SYSTEM
from clausewise.translation.result import PhrasePair, Result
from clausewise.translation.system import STORED_SYSTEM, System
from clausewise.translation.text.words import translator_words
from clausewise.translation.text.writer import Writer

KIND = "translator"
LARGEST_BATCH, SMALLEST_BATCH = 100, 10


class Translator:
    """Tuned translation systems, with the models that they share.

    `parts` holds the models that `Recipe.parts` names, and perhaps a German "parser".
    """

    def __init__(self, parts: Mapping[str, Bundle], systems: Mapping[str, System]) -> None:
        self.parts, self.systems = dict(parts), dict(systems)
        self._models = SharedModels(self.parts)
        self._decoders: dict[str, Decoder] = {}

    @classmethod
    def load(cls, folder: StrPath) -> Self:
        bundle = load_model(folder, KIND)
        stored = bundle.value("systems", {str: STORED_SYSTEM})
        with bundle.trying("systems"):
            systems = {name: System.from_json(system) for name, system in stored.items()}
        for system in systems.values():
            for part in system.recipe.parts():
                bundle.require(part in bundle.parts, part, "is missing")
        return cls(bundle.parts, systems)

    def save(self, folder: StrPath) -> None:
        systems = {name: system.to_json() for name, system in self.systems.items()}
        save_model(folder, KIND, Bundle(metadata={"systems": systems}, parts=self.parts))

    @property
    def default_system(self) -> str:
        return DEFAULT_SYSTEM if DEFAULT_SYSTEM in self.systems else BASELINE

    def system(self, name: str) -> System:
        if name not in self.systems:
            raise ClausewiseError(
                f"the model has no system {name!r}; it has {', '.join(self.systems)}"
            )
        return self.systems[name]

    def scheme(self, system: str) -> Scheme:
        """What a system expects of its input. The baseline reads only the words."""
        stored = self.parts[self.system(system).recipe.table].parts
        scheme = Scheme.from_bundle(stored["scheme"]) if "scheme" in stored else Scheme.universal()
        return Scheme({}, {}, scheme.words) if system == BASELINE else scheme

    def translate(
        self, text: Side, system: str | None = None, threads: int = 1, explain: bool = True
    ) -> list[Result]:
        """One result for each tree. The baseline takes the sentences that AEPs cannot.

        Without `explain`, results lack the AEPs that guided `best`, which take time to draw up.
        """
        system = system or self.default_system
        trees = text if isinstance(text, Treebank) else translator_words(text)
        self.decoder(system)

        def translate_batch(rows: range) -> list[Result]:
            return self._translate(trees.select(np.array(rows)), system, explain)

        # Whole batches, so that one thread's Python work overlaps another's compiled search.
        batches = thread_map(translate_batch, _batches(len(trees), threads), threads)
        return list(chain.from_iterable(batches))

    def _translate(self, trees: Treebank, system: str, explain: bool) -> list[Result]:
        recipe = self.system(system).recipe
        best = self._best(trees, system)
        clauses = {row: explain_aeps(best[row]) for row in best} if recipe.aeps else {}
        left = [row for row in range(len(trees)) if row not in best]
        rescued = self._best(trees.select(left), BASELINE).values() if left else []
        translations = best | dict(zip(left, rescued, strict=True))
        return [
            Result(
                sentence.text(),
                self._written(sentence, translations[row]),
                system,
                used_aeps=recipe.aeps is not None and row in best,
                fallback=None if row in best else "AEPs found no clauses that they could translate",
                phrases=_phrases(translations[row]),
                clauses=clauses.get(row, []),
            )
            for row, sentence in enumerate(trees)
        ]

    def _best(self, trees: Treebank, system: str) -> dict[int, Translation]:
        """The best translation of each sentence that the system can take, by row."""
        taken = {row: own for row, own in enumerate(self.inputs(trees, system)) if own}
        lists = self.decoder(system).translate(list(taken.values()))
        return {row: found[0] for row, found in zip(taken, lists, strict=True)}

    def decoder(self, name: str) -> Decoder:
        if name not in self._decoders:
            system = self.system(name)
            table = self._models.open(PhraseTable, system.recipe.table)
            target = self._models.open(TargetModels, "language-model")
            self._decoders[name] = Decoder(target, table, system.weights, system.search)
        return self._decoders[name]

    def inputs(self, text: Side, name: str) -> sources.Inputs:
        """What the decoder is given for each tree: nothing, if the system cannot take it."""
        trees = text if isinstance(text, Treebank) else translator_words(text)
        return sources.inputs(self._models, trees, self.system(name), self.decoder)

    def _written(self, sentence: Sentence, best: Translation) -> str:
        words: list[str] = []
        for start, end, target in best.segments:
            german = best.source.words[start:end]
            words += [english_form(word) if word in german else word for word in target]
        tagged = zip(sentence.forms, sentence.upos, strict=True)
        names = {form.lower(): form for form, upos in tagged if upos == "PROPN"}
        written = self._models.open(Writer, "true-caser").write(words, names)
        return join_copies(str(written), sentence)


def _batches(sentences: int, threads: int) -> Iterator[range]:
    """The rows of each batch. They shrink towards the end, so that threads finish together."""
    first = 0
    while left := sentences - first:
        size = min(max(left // (2 * threads - 1), SMALLEST_BATCH), LARGEST_BATCH, left)
        yield range(first, first + size)
        first += size


def _phrases(best: Translation) -> list[PhrasePair]:
    german = best.source.words
    return [PhrasePair(" ".join(german[i:j]), " ".join(words)) for i, j, words in best.segments]
