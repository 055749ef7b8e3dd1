"""The translator: the models that the systems share, and the way from trees to English text."""

from collections.abc import Mapping
from functools import cached_property
from typing import Self

from clausewise.aep.order import OrderModel
from clausewise.corpus.sentence import Sentence
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.files import StrPath
from clausewise.phrases.decoder import Decoder
from clausewise.phrases.english import English
from clausewise.phrases.inputs import Input, Translation
from clausewise.phrases.table import PhraseTable
from clausewise.store import Bundle, load_model, save_model
from clausewise.translation.casing import TrueCaser
from clausewise.translation.morphology import NAME, Simplifier, kind_of, known_relative
from clausewise.translation.orders import word_order
from clausewise.translation.recipes import BASELINE, DEFAULT_SYSTEM, LEARNT, Recipe
from clausewise.translation.result import Phrase, Result
from clausewise.translation.rewriting import rewrite
from clausewise.translation.system import System
from clausewise.translation.typography import capitalise, detokenise, english_form

KIND = "translator"


class Translator:
    """`parts` holds the models that `Recipe.parts` names, and perhaps a German "parser"."""

    def __init__(self, parts: Mapping[str, Bundle], systems: Mapping[str, System]) -> None:
        self.parts, self.systems = dict(parts), dict(systems)
        self._decoders: dict[str, Decoder] = {}
        self._simplifiers: dict[str, Simplifier] = {}

    @classmethod
    def load(cls, folder: StrPath) -> Self:
        bundle = load_model(folder, KIND)
        systems = bundle.metadata["systems"]
        return cls(bundle.parts, {name: System.from_json(systems[name]) for name in systems})

    def save(self, folder: StrPath) -> None:
        systems = {name: system.to_json() for name, system in self.systems.items()}
        save_model(folder, KIND, Bundle(metadata={"systems": systems}, parts=self.parts))

    def system(self, name: str) -> System:
        if name not in self.systems:
            raise ClausewiseError(
                f"the model has no system {name!r}; it has {', '.join(self.systems)}"
            )
        return self.systems[name]

    def translate(
        self, trees: Treebank, system: str = DEFAULT_SYSTEM, threads: int = 1
    ) -> list[Result]:
        """One result for each tree. The baseline takes the sentences that AEPs cannot."""
        sentences = list(trees)
        inputs = self.inputs(trees, system, threads)
        taken = [row for row, alternatives in enumerate(inputs) if alternatives]
        lists = self.decoder(system).translate([inputs[row] for row in taken], threads=threads)
        best = {row: found[0] for row, found in zip(taken, lists, strict=True)}
        if left := [row for row, alternatives in enumerate(inputs) if not alternatives]:
            inputs = self.inputs(trees.select(left), BASELINE)
            lists = self.decoder(BASELINE).translate(inputs, threads=threads)
            best |= {row: found[0] for row, found in zip(left, lists, strict=True)}
        return [self._result(sentence, best[row], system) for row, sentence in enumerate(sentences)]

    def decoder(self, name: str) -> Decoder:
        if name not in self._decoders:
            system = self.system(name)
            table = PhraseTable.from_bundle(self.parts[f"phrase-table@{system.recipe.german}"])
            self._decoders[name] = Decoder(self._english, table, system.weights, system.search)
        return self._decoders[name]

    def inputs(self, trees: Treebank, name: str, threads: int = 1) -> list[list[Input]]:
        """What the decoder is given for each tree: nothing, if the system cannot take it."""
        recipe = self.system(name).recipe
        model = (
            OrderModel.from_bundle(self.parts["clause-order"]) if recipe.order == LEARNT else None
        )
        ordered = Tokens(trees.offsets, trees.form.take(word_order(trees, recipe.order, model)))
        inputs = [[Input(words)] for words in ordered]
        if "morphology" not in recipe and "unknown-words" not in recipe:
            return inputs
        table = self.decoder(name).table
        for sentence, alternatives in zip(trees, inputs, strict=True):
            pieces = self._pieces(sentence, recipe, table)
            alternatives[:] = [rewrite(source, pieces) for source in alternatives]
        return inputs

    def _pieces(
        self, sentence: Sentence, recipe: Recipe, table: PhraseTable
    ) -> dict[str, list[str]]:
        """The words that stand for each form of the sentence."""
        simplifier = self._simplifier(recipe) if "morphology" in recipe else None
        pieces = {}
        for form, lemma, upos, xpos in zip(
            sentence.forms, sentence.lemmas, sentence.upos, sentence.xpos, strict=True
        ):
            kind = kind_of(upos, xpos)
            words = simplifier.pieces(form, kind) if simplifier else [form]
            if "unknown-words" in recipe and kind != NAME:
                lemma = lemma if len(words) == 1 else ""
                words = [known_relative(word, lemma, table.translates) for word in words]
            # What cannot be translated is copied as it was written.
            pieces[form] = (
                words if any(table.translates(word.lower()) for word in words) else [form]
            )
        return pieces

    def _simplifier(self, recipe: Recipe) -> Simplifier:
        if recipe.german not in self._simplifiers:
            stored = self.parts[f"phrase-table@{recipe.german}"].parts["simplifier"]
            self._simplifiers[recipe.german] = Simplifier.from_bundle(stored)
        return self._simplifiers[recipe.german]

    @cached_property
    def _english(self) -> English:
        return English.from_bundle(self.parts["language-model"])

    @cached_property
    def _caser(self) -> TrueCaser:
        return TrueCaser.from_bundle(self.parts["true-caser"])

    def _result(self, sentence: Sentence, best: Translation, system: str) -> Result:
        words: list[str] = []
        phrases = []
        for start, end, target in best.segments:
            german = tuple(best.source.words[start:end])
            words += [english_form(target[0])] if target == german and end == start + 1 else target
            phrases.append(Phrase(" ".join(german), " ".join(target)))
        tagged = zip(sentence.forms, sentence.upos, strict=True)
        names = {form.lower(): form for form, upos in tagged if upos == "PROPN"}
        text = detokenise(capitalise(self._caser.restore(words, names)))
        return Result(sentence.text(), text, system, False, phrases)
