"""The translator: tuned systems, the models that they share, and what can be asked of them."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, Self, TypeVar

from clausewise.corpus.scheme import Scheme
from clausewise.corpus.sides import Side
from clausewise.errors import ClausewiseError
from clausewise.files import StrPath
from clausewise.phrases.decoder.decoder import Decoder
from clausewise.phrases.lm.target_models import TargetModels
from clausewise.phrases.table.phrase_table import PhraseTable
from clausewise.runtime.threads import thread_map
from clausewise.store import Bundle, load_model, save_model
from clausewise.translation import sources
from clausewise.translation.facts.protection import Protection
from clausewise.translation.facts.terms import Terms
from clausewise.translation.models import SharedModels
from clausewise.translation.pipeline import Pipeline
from clausewise.translation.reading.line import Line
from clausewise.translation.reading.reader import Parse, Reader
from clausewise.translation.recipes import BASELINE, DEFAULT_SYSTEM, ORIGINAL, SYSTEMS
from clausewise.translation.result import Result
from clausewise.translation.system import STORED_SYSTEM, System
from clausewise.translation.text import glossary, writer
from clausewise.translation.text.glossary import Glossary
from clausewise.translation.text.habits import SourceHabits
from clausewise.translation.text.lexicon import Lexicon
from clausewise.translation.writing.output import Output

if TYPE_CHECKING:
    from clausewise.syntax.parser import Parser

KIND = "translator"
LARGEST_BATCH, SMALLEST_BATCH = 100, 10
_BEST_FIRST = (DEFAULT_SYSTEM, "restructured", BASELINE)

Item = TypeVar("Item")


class Translator:
    """Tuned translation systems, with the models that they share.

    `parts` holds the models that `Recipe.parts` names, and perhaps a "parser" and a "glossary".
    A method's `text` is trees, or raw lines; `parse` then stands in for the stored parser.
    """

    def __init__(self, parts: Mapping[str, Bundle], systems: Mapping[str, System]) -> None:
        self.parts, self.systems = dict(parts), dict(systems)
        self._models = SharedModels(self.parts)
        self._decoders: dict[str, Decoder] = {}
        self._pipelines: dict[str, Pipeline] = {}
        self._habits: dict[str, SourceHabits] = {}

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

    @cached_property
    def glossary(self) -> Glossary:
        stored = self.parts.get(glossary.KIND)
        return Glossary.from_bundle(stored) if stored else Glossary()

    def with_glossary(self, terms: Glossary) -> Self:
        """A translator that has these terms too, and shares this one's open models."""
        other = type(self)(
            self.parts | {glossary.KIND: (self.glossary | terms).to_bundle()}, self.systems
        )
        other._models, other._decoders, other._habits = self._models, self._decoders, self._habits
        return other

    @property
    def default_system(self) -> str:
        """The best system that it has."""
        ranked = (name for name in (*_BEST_FIRST, *SYSTEMS, *self.systems) if name in self.systems)
        return next(ranked, DEFAULT_SYSTEM)

    def system(self, name: str) -> System:
        if name not in self.systems:
            raise ClausewiseError(
                f"the model has no system {name!r}; it has {', '.join(self.systems)}"
            )
        return self.systems[name]

    def habits(self, system: str) -> SourceHabits:
        table = self.system(system).recipe.table
        if table not in self._habits:
            self._habits[table] = SourceHabits.of_table(self.parts[table])
        return self._habits[table]

    def reads_trees(self, system: str) -> bool:
        """Whether a system needs its input parsed. The baseline reads only the words."""
        return system != BASELINE and self.habits(system).is_parsed

    def scheme(self, system: str) -> Scheme:
        """What a system expects of its input."""
        stored = self.parts[self.system(system).recipe.table].parts
        scheme = Scheme.from_bundle(stored["scheme"]) if "scheme" in stored else Scheme.universal()
        return scheme if self.reads_trees(system) else Scheme({}, {}, scheme.words)

    def decoder(self, name: str) -> Decoder:
        if name not in self._decoders:
            system = self.system(name)
            table = self._models.open(PhraseTable, system.recipe.table)
            target = self._models.open(TargetModels, "language-model")
            self._decoders[name] = Decoder(target, table, system.weights, system.search)
        return self._decoders[name]

    def translate(
        self,
        text: Side,
        system: str | None = None,
        threads: int = 1,
        *,
        links: bool = False,
        parse: Parse | None = None,
    ) -> list[Result]:
        """One result for each line or tree."""
        return [
            best for best, *_ in self.n_best(text, 1, system, threads, links=links, parse=parse)
        ]

    def n_best(
        self,
        text: Side,
        n: int,
        system: str | None = None,
        threads: int = 1,
        *,
        links: bool = False,
        parse: Parse | None = None,
    ) -> list[list[Result]]:
        """For each line or tree, up to `n` different translations, the best first."""
        if n < 1:
            raise ClausewiseError(f"an n-best list has at least one entry, not {n}")
        pipeline = self._pipeline(system)
        work = partial(pipeline.translate, n_best=n, links=links)
        return self._each(work, pipeline, text, threads, parse)

    def reorder(
        self, text: Side, system: str | None = None, threads: int = 1, *, parse: Parse | None = None
    ) -> list[str]:
        """Each line or tree, with its words in the order in which a system translates them."""
        pipeline = self._pipeline(system)
        if pipeline.system.recipe.order == ORIGINAL:
            able = [name for name, own in self.systems.items() if own.recipe.order != ORIGINAL]
            advice = f"choose {' or '.join(able)}" if able else f"train one with `{DEFAULT_SYSTEM}`"
            raise ClausewiseError(
                f"the system {pipeline.name} does not reorder its input; {advice}"
            )
        return self._each(pipeline.reorder, pipeline, text, threads, parse)

    def inputs(self, text: Side, name: str) -> sources.Inputs:
        """What the decoder is given for each line or tree; nothing if the system declines it."""
        pipeline = self._pipeline(name)
        return self._each(pipeline.inputs, pipeline, text, 1, None)

    def _each(
        self,
        work: Callable[[list[Line]], list[Item]],
        pipeline: Pipeline,
        text: Side,
        threads: int,
        parse: Parse | None,
    ) -> list[Item]:
        if isinstance(text, str):
            raise TypeError("a translator takes a list of lines, not one string")
        if isinstance(text, list) and not parse:
            parse = self._stored_parse(pipeline.name, threads)
        tokenised = pipeline.reader.tokenised(text, parse)

        def work_on(rows: range) -> list[Item]:
            return work(list(pipeline.reader.lines(tokenised, rows)))

        # Whole batches, so that one thread's Python work overlaps another's compiled search.
        return list(chain.from_iterable(thread_map(work_on, _batches(len(text), threads), threads)))

    def _stored_parse(self, system: str, threads: int) -> Parse | None:
        if "parser" in self.parts and self.habits(system).is_parsed:
            return (
                partial(self.parser.parse, threads=threads)
                if self.parses(system)
                else self.parser.unparsed
            )
        if self.reads_trees(system):
            raise ClausewiseError(f"the system {system} needs trees, and the model has no parser")
        return None

    def parses(self, system: str) -> bool:
        """Whether a parser must analyse raw text: for trees, or for the glossary's lemmas."""
        return self.reads_trees(system) or bool(self.glossary.terms)

    @cached_property
    def parser(self) -> "Parser":
        from clausewise.syntax.loading import open_parser

        return open_parser(None, None, self.parts["parser"])

    def _pipeline(self, name: str | None) -> Pipeline:
        name = name or self.default_system
        system = self.system(name)
        if name not in self._pipelines or self._pipelines[name].system is not system:
            habits, target = self.habits(name), self._models.open(writer.Writer, writer.KIND)
            lexicon = Lexicon(self.decoder(name).table, target.caser)
            terms = Terms(self.glossary, habits.dotless)
            self._pipelines[name] = Pipeline(
                name,
                system,
                self._models,
                self.decoder,
                Reader(habits, lexicon, terms.words),
                Protection(habits, target, lexicon, terms),
                Output(target, lexicon, habits.periods.capitalises_nouns),
                self._pipeline(BASELINE) if system.recipe.aeps else None,
            )
        return self._pipelines[name]


def _batches(sentences: int, threads: int) -> Iterator[range]:
    """The rows of each batch. They shrink towards the end, so that threads finish together."""
    first = 0
    while left := sentences - first:
        size = min(max(left // (2 * threads - 1), SMALLEST_BATCH), LARGEST_BATCH, left)
        yield range(first, first + size)
        first += size
