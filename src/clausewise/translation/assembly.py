"""The stages of training a translator. The library runs them in turn, and the workflow as jobs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from clausewise.aep.generation import reranker
from clausewise.aep.model.predictor import AepModel
from clausewise.aep.model.training import TrainingData, train_aep_model
from clausewise.aep.variants import of_variant
from clausewise.alignment.aligner import PART_PAIRS, train_aligner
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.links import Links
from clausewise.corpus.ragged import evenly_spaced
from clausewise.corpus.sides import Side
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.files import StrPath, read_json
from clausewise.phrases.decoder.decoder import SearchSettings
from clausewise.phrases.lm import target_models
from clausewise.phrases.lm.arpa import read_arpa
from clausewise.phrases.tuning.expected_bleu import tune
from clausewise.progress import note
from clausewise.settings.methods import (
    AepSettings,
    Alignment,
    LanguageModelSettings,
    TuningSettings,
    select,
)
from clausewise.settings.translators import TranslatorTraining
from clausewise.store import Bundle, load_model
from clausewise.translation.choice import needs_classes
from clausewise.translation.portions import monolingual_words
from clausewise.translation.recipes import BASELINE, recipe_of, seed_of
from clausewise.translation.system import System
from clausewise.translation.text import glossary, writer
from clausewise.translation.text.spelling import written_forms
from clausewise.translation.text.words import has_trees
from clausewise.translation.training import train_phrase_table, word_links
from clausewise.translation.translator import Translator


def unseen_links(
    train: tuple[Tokens, Tokens], unseen: tuple[Tokens, Tokens], settings: Alignment, threads: int
) -> Links:
    """The links of pairs that the aligner has not learnt from. Only the AEP systems need any."""
    source, target = (side.select(evenly_spaced(len(side), PART_PAIRS)) for side in train)
    aligner = train_aligner(target, source, settings.model, threads)
    return aligner.align(unseen[1], unseen[0], threads).symmetrised().flipped()


def linked(bitext: Bitext, settings: TranslatorTraining, threads: int) -> Bitext:
    if settings.users_links:
        return bitext
    sides = bitext.source.tokens(), bitext.target.tokens()
    return replace(bitext, links=word_links(*sides, settings.alignment, threads))


def train_target(
    target: Treebank,
    monolingual: Iterable[Side],
    unseen: Iterable[Treebank],
    settings: LanguageModelSettings,
    classes: bool,
) -> dict[str, Bundle]:
    """The parts that know only the target language: its language models, and how it is written.

    The `unseen` sentences are taken out of the monolingual text.
    """
    given = read_arpa(settings.arpa) if settings.arpa else None
    corpora = [target, *monolingual_words(monolingual, target, unseen)]
    written = writer.Writer.train(corpora).to_bundle()
    text, tags = target_models.tagged_text(corpora)
    known = tags if all(map(has_trees, corpora)) else None
    del target, corpora  # before the n-grams, which need the most memory
    models = target_models.train_target_models(
        text.lowered(), known, settings.order, settings.prune_from, given, classes
    )
    return {target_models.KIND: models.to_bundle(), writer.KIND: written}


def train_tables(
    bitext: Bitext,
    systems: Iterable[str],
    sample: Tokens,
    settings: TranslatorTraining,
    threads: int,
) -> dict[str, Bundle]:
    """The systems' phrase tables, which favour the domain of the target text `sample`."""
    recipes = (recipe_of(name, settings.without) for name in systems)
    versions = {recipe.table: recipe.version for recipe in recipes}
    return {
        name: train_phrase_table(bitext, version, sample or None, settings.of_tables(), threads)
        for name, version in versions.items()
    }


def train_aeps(
    bitext: Bitext,
    monolingual: Iterable[Side],
    unseen: Iterable[Treebank],
    variants: Iterable[str],
    settings: AepSettings,
) -> Iterator[Bundle]:
    """The AEP model of each variant. Together they share much work."""
    parsed = (text for text in monolingual if isinstance(text, Treebank))
    data = TrainingData(bitext, list(monolingual_words(parsed, bitext.target, unseen)))
    return (train_aep_model(data, of_variant(one, settings)).to_bundle() for one in variants)


def train_reranker(translator: Translator, model: Bundle, unseen: Bitext, n_best: int) -> Bundle:
    """The AEP model with a re-ranker of the modifiers that the tuned baseline translates."""
    decoder = translator.decoder(BASELINE)
    return reranker.train_reranker(AepModel.from_bundle(model), unseen, decoder, n_best).to_bundle()


def tune_system(
    translator: Translator,
    name: str,
    trees: Treebank,
    references: Tokens,
    settings: TuningSettings,
    threads: int = 1,
) -> System:
    """The system with weights tuned on evenly spaced sentences, of those that it can take."""
    search = select(SearchSettings, settings.search)
    translator.systems[name] = System.untuned(recipe_of(name, settings.without), search)
    settings = replace(settings, seed=settings.seed + (seed_of(name) or 0))
    usable = np.flatnonzero((trees.lengths > 0) & (references.lengths > 0))
    rows = usable[np.linspace(0, len(usable) - 1, min(settings.sentences, len(usable)), dtype=int)]
    inputs = translator.inputs(trees.select(rows), name) if len(rows) else []
    wanted = [references[row] for row, taken in zip(rows.tolist(), inputs, strict=True) if taken]
    if not wanted:
        note(f"{name} has no sentences to be tuned on, so it keeps its starting weights")
        return translator.system(name)
    inputs = [alternatives for alternatives in inputs if alternatives]
    weights = tune(translator.decoder(name), inputs, wanted, settings, threads)
    return replace(translator.system(name), weights=weights)


def assembled(
    parts: Mapping[str, Bundle], tuned: Mapping[str, System], names: Iterable[str] = ()
) -> Translator:
    """The translator of the tuned systems, and of the named ones with the baseline's weights."""
    systems = dict(tuned)
    for name in names:
        if not (recipe := recipe_of(name)).is_tuned:
            systems[name] = replace(tuned[BASELINE], recipe=recipe)
    return Translator(dict(sorted(parts.items())), dict(sorted(systems.items())))


def assemble(
    folders: Mapping[str, Path],
    tuned: Sequence[Path],
    names: Iterable[str] = (),
    more: Mapping[str, Bundle] | None = None,
) -> Translator:
    """The translator of models in named folders, and of systems stored as `<system>.json`."""
    parts = {name: load_model(folders[name], name.partition("@")[0]) for name in folders}
    systems = {path.stem: System.from_json(read_json(path)) for path in tuned}
    return assembled({**parts, **(more or {})}, systems, names)


def glossary_part(terms: StrPath | Mapping[str, str] | None) -> dict[str, Bundle]:
    return {glossary.KIND: glossary.Glossary.of(terms).to_bundle()} if terms else {}


def held_back_bleu(
    translator: Translator, source: Side, references: Sequence[str], threads: int
) -> dict[str, float]:
    """Each system's BLEU, which the user is told too."""
    from clausewise.evaluation.bleu import TranslationScorer  # sacrebleu is slow to import

    scorer, scores = TranslationScorer(references), {}
    for name in translator.systems:
        results = translator.translate(source, name, threads)
        scores[name] = scorer.score([result.translation for result in results]).bleu
        pairs = f"{len(references):,} pairs that it was neither trained nor tuned on"
        note(f"{name}: BLEU {scores[name]:.1f} on {pairs}")
    return scores


def scores_on(translator: Translator, scoring: Bitext, threads: int) -> dict[str, float]:
    """`held_back_bleu` on one of the `Portions`, unless it is empty."""
    references = replace(scoring.target, form=written_forms(scoring.target)).texts()
    return held_back_bleu(translator, scoring.source, references, threads) if references else {}


def retrained(
    translator: Translator,
    whole: Bitext,
    monolingual: Iterable[Side],
    sample: Tokens,
    settings: TranslatorTraining,
    threads: int,
) -> Translator:
    """The translator with its weights, and models of the `whole` bitext, unless that is empty."""
    if not len(whole):
        return translator
    note(f"Training again on all {len(whole):,} pairs, with the tuned weights")
    parts = train_target(
        whole.target, monolingual, (), settings.language_model, needs_classes(settings)
    )
    bitext = linked(whole, settings, threads)
    parts |= train_tables(bitext, translator.systems, sample, settings, threads)
    return Translator(translator.parts | parts, translator.systems)
