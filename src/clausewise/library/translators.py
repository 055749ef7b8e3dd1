"""Training a translator for any pair of languages, and giving out its parts."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from clausewise.aep.variants import FULL, SLIDES
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.sides import Side, side_text
from clausewise.errors import ClausewiseError
from clausewise.files import StrPath, write_lines
from clausewise.library.corpora import sources_of
from clausewise.library.parallel_texts import Pairs, PairText, TrainingTexts, files_of
from clausewise.library.parsing import ParserChoice
from clausewise.library.texts import Text
from clausewise.outputs import check_outputs
from clausewise.progress import note
from clausewise.runtime.threads import available_cores
from clausewise.settings.methods import Seeded, TranslationSettings, select
from clausewise.settings.translators import TranslatorTraining
from clausewise.store import Bundle, check_model_target
from clausewise.translation import assembly
from clausewise.translation.choice import (
    AEP_LANGUAGES,
    Languages,
    needs_classes,
    why_not,
    with_baseline,
)
from clausewise.translation.portions import Portions, portions_of
from clausewise.translation.recipes import BASELINE, DEFAULT_SYSTEM, recipe_of
from clausewise.translation.system import System
from clausewise.translation.translator import KIND, Translator

_USUAL_BYTES = 300_000_000
_RERANKED = "aep-slides"
_AEP_VARIANTS = {"aep-model": FULL, _RERANKED: SLIDES}


class TrainedTranslator(Translator):
    """A translator that has just been trained."""

    bleu: dict[str, float]
    """Each system's score on pairs that it never saw. It is empty if too few could be spared."""


def train_translator(
    source: Text,
    target: Text | None = None,
    output: StrPath | None = None,
    *,
    dev: PairText | None = None,
    test: PairText | None = None,
    monolingual: Sequence[Text] = (),
    glossary: StrPath | Mapping[str, str] | None = None,
    parser: StrPath | None = None,
    lang: str | None = None,
    languages: Languages | None = None,
    links: StrPath | None = None,
    systems: Sequence[str] = (),
    settings: TranslationSettings | None = None,
    seed: int = Seeded.seed,
    threads: int | None = None,
    check: bool = True,
) -> TrainedTranslator:
    """Train and tune a translator on two texts, or on one file with both, and save it to `output`.

    Without `dev`, it is tuned on pairs that are held back. It is scored on `test`, or else on other
    such pairs. `monolingual` lists more texts in the target language. `parser` or `lang` parses the
    source, and is kept in the translator. The `systems` are by default `best`, and `phrase` too if
    the translator then stays under 300 MB.
    """
    if isinstance(monolingual, str | PathLike) or isinstance(systems, str):
        raise TypeError("give `monolingual` and `systems` as lists")
    bitext = [text for text in (source, target) if text is not None]
    cores = threads or available_cores()
    if output is not None:
        inputs = *files_of(bitext, dev, test), *monolingual, glossary, parser, links
        check_outputs([Path(output)], sources_of(*inputs))
        check_model_target(output, KIND)
    names = with_baseline(systems or [DEFAULT_SYSTEM])
    _check_systems(names, languages, (True, True))
    plan = select(TranslatorTraining, settings, seed=seed, users_links=bool(links), systems=names)
    choice = ParserChoice(parser, lang, None, cores, check)
    choice.require_scheme(Scheme.universal(), "the translator")
    kept = assembly.glossary_part(glossary)
    kept |= {"parser": stored} if (stored := choice.to_bundle()) else {}

    note("Reading the text")
    texts = TrainingTexts.read(bitext, dev, test, monolingual, languages, links, check)
    source_trees, target_trees = texts.train.has_trees()
    _check_systems(names, languages, (source_trees or choice.given, target_trees))
    # The small texts go first, so that a fault in them is found before the long work.
    held = {part: pairs.parsed(choice, source_trees) for part, pairs in texts.held_out.items()}
    portions = portions_of(
        texts.train.parsed(choice, source_trees), held.get("dev"), "test" in held, seed
    )
    more = texts.monolingual
    del texts

    lacks_parser = source_trees and not choice.given
    room = 0 if systems else math.inf if lacks_parser else _USUAL_BYTES - _size(kept)
    translator = _tuned(portions, more, kept, plan, room, cores)
    bleu = assembly.scores_on(translator, portions.scoring, cores)
    sample = portions.tuning.target.tokens()
    final = assembly.retrained(translator, portions.whole, more, sample, plan, cores)
    trained = TrainedTranslator(final.parts, final.systems)
    if scored := held.get("test"):
        bleu = assembly.held_back_bleu(trained, scored.source, side_text(scored.target), cores)
    trained.bleu = bleu
    if lacks_parser:
        note(f"The model has no parser, so raw text needs --parser, or --system {BASELINE}.")
    if output is not None:
        trained.save(output)
    return trained


def _check_systems(
    names: Sequence[str], languages: Languages | None, trees: tuple[bool, bool]
) -> None:
    for name in names:
        if cause := why_not(name, languages, trees):
            is_unnamed = languages is None and not why_not(name, AEP_LANGUAGES, trees)
            raise ClausewiseError(cause + "; name the languages with --languages" * is_unnamed)


def _tuned(
    portions: Portions,
    texts: Sequence[Side],
    kept: dict[str, Bundle],
    settings: TranslatorTraining,
    room: float,
    threads: int,
) -> Translator:
    """The systems of the `settings`, and the baseline too if all will fit in `room` bytes."""
    train, tuning, names = portions.train, portions.tuning, settings.systems
    references = tuning.target.tokens()
    unseen = tuning.target, portions.scoring.target
    note(portions.summary())
    note("Training the language models")
    classes = needs_classes(settings)
    parts = assembly.train_target(train.target, texts, unseen, settings.language_model, classes)
    note("Aligning the words")
    train = assembly.linked(train, settings, threads)
    note("Building the phrase tables")
    tables = assembly.train_tables(train, names, references, settings, threads)
    if _size(parts) + 2 * _size(tables) <= room:
        tables |= assembly.train_tables(train, [BASELINE], references, settings, threads)
        names = (BASELINE, *names)
    parts |= tables
    needed = {part for name in names for part in recipe_of(name).parts()}
    if variants := {part: one for part, one in _AEP_VARIANTS.items() if part in needed}:
        note("Training the AEP models")
        trained = assembly.train_aeps(train, texts, unseen, variants.values(), settings.of_aeps())
        parts |= zip(variants, trained, strict=True)
    tuned: dict[str, System] = {}
    for name in (name for name in names if recipe_of(name).is_tuned):
        note(f"Tuning {name}")
        tuned[name] = assembly.tune_system(
            Translator(parts, tuned), name, tuning.source, references, settings.of_tuning(), threads
        )
    if _RERANKED in parts:
        seen, new = ((one.source.tokens(), one.target.tokens()) for one in (train, tuning))
        links = assembly.unseen_links(seen, new, settings.alignment, threads)
        parts[_RERANKED] = assembly.train_reranker(
            Translator(parts, tuned),
            parts[_RERANKED],
            replace(tuning, links=links),
            settings.aep.modifier_n_best,
        )
    return assembly.assembled(parts | kept, tuned, names)


def _size(parts: Mapping[str, Bundle]) -> int:
    """About how many bytes they take on disk."""
    return sum(
        sum(array.nbytes for array in part.arrays.values())
        + sum(len(string) + 4 for strings in part.strings.values() for string in strings)
        + _size(part.parts)
        for part in parts.values()
    )


def export_translator(model: StrPath | Translator, output: StrPath, system: str = BASELINE) -> None:
    """Write a system's tables, language model and weights into a folder, for Moses."""
    from clausewise.phrases.moses import export_moses

    check_outputs([Path(output)], sources_of(model))
    translator = model if isinstance(model, Translator) else Translator.load(model)
    export_moses(translator.decoder(system), output)


def write_clause_pairs(
    source: Text,
    target: Text,
    output: StrPath,
    links: StrPath | None = None,
    threads: int | None = None,
) -> None:
    """Write each German clause of two treebanks, with its English and its AEP, as JSON Lines."""
    from clausewise.aep.extraction.export import clause_pairs

    check_outputs([Path(output)], sources_of(source, target, links))
    pairs = Pairs.read((source, target), AEP_LANGUAGES, links)
    pairs.check_languages((), (), AEP_LANGUAGES)
    bitext = pairs.trees()
    settings = TranslatorTraining(users_links=bool(links))
    records = clause_pairs(assembly.linked(bitext, settings, threads or available_cores()))
    write_lines(output, (json.dumps(record, ensure_ascii=False) for record in records))
