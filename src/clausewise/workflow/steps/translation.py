"""The steps that train, tune, run and package the translation systems. Links are English first."""

import json
from pathlib import Path

from clausewise.corpus.bitext import read_bitext
from clausewise.corpus.formats.io import read_tokens, read_treebank
from clausewise.files import write_json, write_lines
from clausewise.settings.methods import (
    AepSettings,
    LanguageModelSettings,
    OrderTraining,
    PhraseTraining,
    Reranking,
    TuningSettings,
)
from clausewise.store import load_model, save_model


def train_english(
    trees: list[Path], arpa: list[Path], model: Path, caser: Path, settings: LanguageModelSettings
) -> None:
    """Train the language models and the true-caser on English trees, the bitext's first."""
    from clausewise.phrases.lm import target_models
    from clausewise.phrases.lm.arpa import read_arpa
    from clausewise.translation.text import writer
    from clausewise.translation.text.words import translator_words

    given = read_arpa(arpa[0]) if arpa else None
    text, tags = target_models.tagged_text(map(read_treebank, trees))
    models = target_models.train_target_models(
        text.lowered(), tags, settings.order, settings.prune_from, given
    )
    save_model(model, target_models.KIND, models.to_bundle())
    corpora = (translator_words(read_treebank(path)) for path in trees)
    save_model(caser, writer.KIND, writer.Writer.train(corpora).to_bundle())


def train_clause_order(bitext: list[Path], model: Path, settings: OrderTraining) -> None:
    from clausewise.clauses.atoms import ClauseAtoms
    from clausewise.clauses.order import KIND, train_order_model
    from clausewise.clauses.table import ClauseTable

    pairs = read_bitext(*bitext).flipped()
    atoms = ClauseAtoms(ClauseTable.build(pairs.source))
    trained = train_order_model(atoms, pairs.links, settings.order_passes, settings.seed)
    save_model(model, KIND, trained.to_bundle())


def train_phrases(
    bitext: list[Path],
    order_model: list[Path],
    table: Path,
    german: str,
    settings: PhraseTraining,
    threads: int,
    sample: Path | None = None,
) -> None:
    """Build the phrase table of one version of the German. It favours the `sample`'s domain."""
    from clausewise.clauses import order
    from clausewise.phrases.table.phrase_table import KIND
    from clausewise.translation.training import train_phrase_table

    model = next(
        (order.OrderModel.from_bundle(load_model(m, order.KIND)) for m in order_model), None
    )
    domain = read_tokens(sample) if sample else None
    bundle = train_phrase_table(
        read_bitext(*bitext).flipped(), german, model, domain, settings, threads
    )
    save_model(table, KIND, bundle)


def train_aeps(
    bitext: list[Path],
    monolingual: list[Path],
    models: list[Path],
    variants: list[str],
    settings: AepSettings,
) -> None:
    from clausewise.aep.model.predictor import KIND
    from clausewise.aep.model.training import TrainingData, train_aep_model
    from clausewise.aep.variants import of_variant

    data = TrainingData(read_bitext(*bitext).flipped(), list(map(read_treebank, monolingual)))
    for variant, folder in zip(variants, models, strict=True):
        save_model(folder, KIND, train_aep_model(data, of_variant(variant, settings)).to_bundle())


def train_reranker(
    bitext: list[Path], aep_model: Path, baseline: list[Path], model: Path, settings: Reranking
) -> None:
    """`baseline` is the language model, the phrase table and the weights of the system `phrase`."""
    from clausewise.aep.generation import reranker
    from clausewise.aep.model.predictor import KIND, AepModel
    from clausewise.phrases.decoder.decoder import load_decoder

    system = reranker.train_reranker(
        AepModel.from_bundle(load_model(aep_model, KIND)),
        read_bitext(*bitext).flipped(),
        load_decoder(*baseline),
        settings.modifier_n_best,
    )
    save_model(model, reranker.KIND, system.to_bundle())


def tune_system(
    name: str,
    german: Path,
    english: Path,
    parts: dict[str, Path],
    tuned: list[Path],
    system: Path,
    settings: TuningSettings,
    threads: int,
) -> None:
    from clausewise.translation import assembly

    translator, trees = assembly.assemble(parts, tuned), read_treebank(german)
    result = assembly.tune_system(translator, name, trees, read_tokens(english), settings, threads)
    write_json(system, result.to_json())


def translate_test(
    name: str,
    german: Path,
    parts: dict[str, Path],
    tuned: list[Path],
    text: Path,
    details: Path,
    threads: int,
) -> None:
    from clausewise.library.translation import translate
    from clausewise.translation.assembly import assemble

    results = translate(assemble(parts, tuned), german, name, threads).results
    write_lines(text, (result.translation for result in results))
    write_lines(details, (json.dumps(result.to_json(), ensure_ascii=False) for result in results))


def package_translator(parts: dict[str, Path], tuned: list[Path], translator: Path) -> None:
    from clausewise.translation.assembly import assemble

    assemble(parts, tuned).save(translator)
