"""The steps that train, tune, run and package translators.

A bitext is three files: its source, its target and its links.
"""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from clausewise.corpus.bitext import ParallelText, read_bitext, read_parallel_tokens
from clausewise.corpus.formats.io import (
    read_raw_text,
    read_tokens,
    read_treebank,
    write_treebank,
)
from clausewise.corpus.links import Links, read_links, write_links
from clausewise.corpus.sides import Side
from clausewise.files import write_json, write_lines
from clausewise.settings.methods import (
    AepSettings,
    Alignment,
    LanguageModelSettings,
    PhraseTraining,
    Reranking,
    Seeded,
    TuningSettings,
)
from clausewise.settings.translators import TranslatorTraining
from clausewise.store import load_model, save_model

if TYPE_CHECKING:
    from clausewise.translation.translator import Translator


def prepare_pair(
    train: list[Path],
    dev: list[Path],
    links: list[Path],
    flip_links: bool,
    has_test: bool,
    portions: list[Path],
    settings: Seeded,
) -> None:
    """Write the three files of each of `Portions`."""
    from clausewise.progress import note
    from clausewise.translation.portions import portions_of

    def pairs(files: list[Path], given: list[Path]) -> ParallelText[Side]:
        source, target = map(_read_side, files)
        found = read_links(given[0]) if given else Links.none(len(source))
        return ParallelText(source, target, found.flipped() if flip_links else found)

    made = portions_of(
        pairs(train, links), pairs(dev, []) if dev else None, has_test, settings.seed
    )
    note(made.summary())
    files = iter(portions)
    for bitext in made:
        write_treebank(next(files), bitext.source)
        write_treebank(next(files), bitext.target)
        write_links(next(files), bitext.links)


def link_pair(
    train: list[Path], links: Path, given: bool, settings: Alignment, threads: int
) -> None:
    """Link the words of the training pairs, unless the user has `given` links."""
    from clausewise.translation.training import word_links

    if given:
        write_links(links, read_links(train[2]))
    else:
        write_links(links, word_links(*read_parallel_tokens(train[0], train[1]), settings, threads))


def link_unseen(
    train: list[Path], unseen: list[Path], links: Path, settings: Alignment, threads: int
) -> None:
    from clausewise.translation.assembly import unseen_links

    seen, new = (read_parallel_tokens(files[0], files[1]) for files in (train, unseen))
    write_links(links, unseen_links(seen, new, settings, threads))


def train_target(
    target: Path,
    monolingual: list[Path],
    unseen: list[Path],
    models: list[Path],
    classes: bool,
    settings: LanguageModelSettings,
) -> None:
    """Train the language models and the writer, each into the folder of its name."""
    from clausewise.translation import assembly

    texts, held_back = map(_read_side, monolingual), map(read_treebank, unseen)
    parts = assembly.train_target(read_treebank(target), texts, held_back, settings, classes)
    for folder in models:
        save_model(folder, folder.name, parts[folder.name])


def train_phrases(
    bitext: list[Path],
    table: Path,
    version: str,
    settings: PhraseTraining,
    threads: int,
    sample: Path | None = None,
) -> None:
    """Build the phrase table of one version of the source. It favours the `sample`'s domain."""
    from clausewise.phrases.table.phrase_table import KIND
    from clausewise.translation.training import train_phrase_table

    domain = (sample and read_tokens(sample)) or None
    bundle = train_phrase_table(read_bitext(*bitext), version, domain, settings, threads)
    save_model(table, KIND, bundle)


def train_aeps(
    bitext: list[Path],
    monolingual: list[Path],
    unseen: list[Path],
    models: list[Path],
    variants: list[str],
    settings: AepSettings,
) -> None:
    from clausewise.aep.model.predictor import KIND
    from clausewise.translation import assembly

    texts, held_back = map(_read_side, monolingual), map(read_treebank, unseen)
    trained = assembly.train_aeps(read_bitext(*bitext), texts, held_back, variants, settings)
    for folder, bundle in zip(models, trained, strict=True):
        save_model(folder, KIND, bundle)


def train_reranker(
    bitext: list[Path],
    aep_model: Path,
    parts: dict[str, Path],
    tuned: list[Path],
    model: Path,
    settings: Reranking,
) -> None:
    """`parts` and `tuned` are those of the baseline."""
    from clausewise.aep.generation import reranker
    from clausewise.aep.model.predictor import KIND
    from clausewise.translation import assembly

    baseline, aeps = assembly.assemble(parts, tuned), load_model(aep_model, KIND)
    bundle = assembly.train_reranker(baseline, aeps, read_bitext(*bitext), settings.modifier_n_best)
    save_model(model, reranker.KIND, bundle)


def tune_system(
    name: str,
    source: Path,
    target: Path,
    parts: dict[str, Path],
    tuned: list[Path],
    system: Path,
    settings: TuningSettings,
    threads: int,
) -> None:
    from clausewise.translation import assembly

    translator, trees = assembly.assemble(parts, tuned), read_treebank(source)
    result = assembly.tune_system(translator, name, trees, read_tokens(target), settings, threads)
    write_json(system, result.to_json())


def translate_test(
    name: str,
    source: Path,
    parts: dict[str, Path],
    tuned: list[Path],
    glossary: list[Path],
    retraining: list[Path],
    text: Path,
    details: Path,
    settings: TranslatorTraining,
    threads: int,
) -> None:
    from clausewise.library.translation import translate

    translator = _retrained(
        _assembled(parts, tuned, [name], glossary), retraining, settings, threads
    )
    given = source if source.suffix == ".parquet" else read_raw_text(source)
    results = translate(translator, given, name, threads).results
    write_lines(text, (result.translation for result in results))
    write_lines(details, (json.dumps(result.to_json(), ensure_ascii=False) for result in results))


def package_translator(
    names: list[str],
    parts: dict[str, Path],
    tuned: list[Path],
    glossary: list[Path],
    scoring: list[Path],
    retraining: list[Path],
    translator: Path,
    settings: TranslatorTraining,
    threads: int,
) -> None:
    """Save a translator. The log gets its scores on any pairs that were held back for that."""
    from clausewise.translation.assembly import scores_on

    model = _assembled(parts, tuned, names, glossary)
    scores_on(model, read_bitext(*scoring), threads)
    _retrained(model, retraining, settings, threads).save(translator)


def _assembled(
    parts: dict[str, Path], tuned: list[Path], names: list[str], glossary: list[Path]
) -> "Translator":
    from clausewise.translation.assembly import assemble, glossary_part

    return assemble(parts, tuned, names, glossary_part(next(iter(glossary), None)))


def _retrained(
    translator: "Translator", files: list[Path], settings: TranslatorTraining, threads: int
) -> "Translator":
    """`files` are none; or the whole bitext, the target that was tuned on, and monolingual text."""
    from clausewise.translation.assembly import retrained

    if not files:
        return translator
    whole, sample, texts = read_bitext(*files[:3]), read_tokens(files[3]), files[4:]
    return retrained(translator, whole, map(_read_side, texts), sample, settings, threads)


def _read_side(path: Path) -> Side:
    """An imported file. Text is text, whatever its lines look like."""
    return read_treebank(path) if path.suffix == ".parquet" else read_raw_text(path)
