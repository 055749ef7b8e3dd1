"""Training a translator for any pair of languages, and giving out its parts."""

import json
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from clausewise.aep.variants import FULL, SLIDES
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.sides import Side, side_text
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.files import StrPath, write_lines
from clausewise.library.corpora import Text, name_of, sources_of
from clausewise.library.parallel_texts import Pairs, PairText, check_unseen, files_of, read_side
from clausewise.library.parsing import ParserChoice
from clausewise.outputs import check_outputs
from clausewise.progress import note
from clausewise.runtime.threads import available_cores
from clausewise.settings.methods import Seeded, TranslationSettings, select
from clausewise.settings.translators import TranslatorTraining
from clausewise.store import Bundle, check_model_target
from clausewise.translation import assembly
from clausewise.translation.choice import (
    AEP_LANGUAGES,
    USUAL_SYSTEMS,
    Languages,
    needs_classes,
    why_not,
    with_baseline,
)
from clausewise.translation.portions import Portions, monolingual_words, portions_of
from clausewise.translation.recipes import BASELINE, recipe_of
from clausewise.translation.translator import KIND, Translator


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
    glossary: StrPath | None = None,
    parser: StrPath | None = None,
    lang: str | None = None,
    languages: Languages | None = None,
    links: StrPath | None = None,
    systems: Sequence[str] = USUAL_SYSTEMS,
    settings: TranslationSettings | None = None,
    seed: int = Seeded.seed,
    threads: int | None = None,
    check: bool = True,
) -> TrainedTranslator:
    """Train and tune a translator on two texts, or on one file with both, and save it to `output`.

    Without `dev`, it is tuned on pairs that are held back. It is scored on `test`, or else on other
    such pairs. `monolingual` lists more texts in the target language. `parser` or `lang` parses the
    source, and is kept in the translator.
    """
    if isinstance(monolingual, str | PathLike) or isinstance(systems, str):
        raise TypeError("give `monolingual` and `systems` as lists")
    bitext, cores = source if target is None else (source, target), threads or available_cores()
    if output is not None:
        inputs = *files_of(bitext, dev, test), *monolingual, glossary, parser, links
        check_outputs([Path(output)], sources_of(*inputs))
        check_model_target(output, KIND)
    names = with_baseline(systems or USUAL_SYSTEMS)
    _check_systems(names, languages, (True, True))
    plan = select(TranslatorTraining, settings, seed=seed, users_links=bool(links), systems=names)
    extra = assembly.glossary_part(glossary)
    choice = ParserChoice(parser, lang, None, cores, check)
    choice.require_scheme(Scheme.universal(), "the translator")

    note("Reading the text")
    train = Pairs.read(bitext, languages, links).usable()
    held = {"dev": dev, "test": test}
    given = {part: Pairs.read(text, languages) for part, text in held.items() if text is not None}
    texts = [read_side(text) for text in monolingual]
    more = [
        (name_of(text, "the monolingual text"), side)
        for text, side in zip(monolingual, texts, strict=True)
    ]
    check_unseen(train, given, more)
    if check:
        train.check_languages(given.values(), more, languages)
    has_trees = [isinstance(side, Treebank) for side in (train.text.source, train.text.target)]
    _check_systems(names, languages, (has_trees[0] or choice.given, has_trees[1]))

    # The small texts go first, so that a fault in them is found before the long work.
    parsed = {part: pairs.parsed(choice, has_trees[0]) for part, pairs in given.items()}
    portions = portions_of(
        train.parsed(choice, has_trees[0]), parsed.get("dev"), test is not None, seed
    )
    del train
    extra |= {"parser": kept} if (kept := choice.to_bundle()) else {}
    tuned = _tuned(portions, texts, plan, cores)
    translator = assembly.assembled(tuned.parts | extra, tuned.systems, names)
    bleu = assembly.scores_on(translator, portions.scoring, cores)
    sample = portions.tuning.target.tokens()
    final = assembly.retrained(translator, portions.whole, texts, sample, plan, cores)
    trained = TrainedTranslator(final.parts, final.systems)
    if "test" in parsed:
        references = side_text(given["test"].text.target)
        bleu = assembly.held_back_bleu(trained, parsed["test"].source, references, cores)
    trained.bleu = bleu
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
    portions: Portions, texts: Sequence[Side], settings: TranslatorTraining, threads: int
) -> Translator:
    train, tuning = portions.train, portions.tuning
    note(portions.summary())
    unseen = tuning.target, portions.scoring.target
    note("Training the language models")
    parts = assembly.train_target(
        train.target,
        monolingual_words(texts, train.target, unseen),
        settings.language_model,
        needs_classes(settings),
    )
    note("Aligning the words")
    train = assembly.linked(train, settings, threads)
    note("Building the phrase tables")
    references = tuning.target.tokens()
    parts |= assembly.train_tables(train, settings.systems, references, settings, threads)
    needed = {part for name in settings.systems for part in recipe_of(name).parts()}
    variants = [
        one for part, one in (("aep-model", FULL), ("aep-slides", SLIDES)) if part in needed
    ]
    aeps: dict[str, Bundle] = {}
    if variants:
        note("Training the AEP models")
        monolingual = monolingual_words(texts, train.target, unseen)
        trained = assembly.train_aeps(train, monolingual, variants, settings.of_aeps())
        aeps = dict(zip(variants, trained, strict=True))
    translator = Translator(parts | ({"aep-model": aeps[FULL]} if FULL in aeps else {}), {})
    for name in settings.systems:
        if recipe_of(name).is_tuned:
            note(f"Tuning {name}")
            translator = Translator(translator.parts, translator.systems)
            translator.systems[name] = assembly.tune_system(
                translator, name, tuning.source, references, settings.of_tuning(), threads
            )
    translator = Translator(translator.parts, translator.systems)
    if SLIDES in aeps:
        sides = [(one.source.tokens(), one.target.tokens()) for one in (train, tuning)]
        links = assembly.unseen_links(sides[0], sides[1], settings.alignment, threads)
        translator.parts["aep-slides"] = assembly.train_reranker(
            translator, aeps[SLIDES], replace(tuning, links=links), settings.aep.modifier_n_best
        )
    return translator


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
