"""Language model, tables and decoding beside Moses, for any pair, on the same words and links."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from moses_system import POP_LIMIT, MosesSystem, read_words, write_words
from sacrebleu import BLEU
from timing import CLAUSEWISE, Comparison, Cost, time_call, time_command

from clausewise.alignment.aligner import align
from clausewise.corpus.bitext import AlignedText
from clausewise.corpus.formats.io import read_tokens, read_treebank, write_treebank
from clausewise.corpus.links import read_links, write_links
from clausewise.corpus.tokens import Tokens
from clausewise.evaluation.bleu import TranslationScorer
from clausewise.files import read_lines, write_lines
from clausewise.phrases.decoder.decoder import Decoder
from clausewise.phrases.inputs import Input
from clausewise.phrases.lm.target_models import train_target_models
from clausewise.phrases.table.scoring import build_table
from clausewise.phrases.tuning.expected_bleu import tune
from clausewise.progress import note
from clausewise.settings.methods import LanguageModelSettings, TableSettings, TuningSettings
from clausewise.translation.system import BASE_WEIGHTS
from clausewise.translation.text import writer
from clausewise.translation.text.words import translator_words
from clausewise.translation.translator import Translator

MAX_WORDS = 80
TUNING_SENTENCES = 1000
POP_LIMITS = (POP_LIMIT, 100)
# The one direction that the benchmark gives more target text, and whose trees give the words.
PARSED, MONOLINGUAL = "de-en", "english/europarl.en.conllu.xz"


def compare_training(options: Namespace, folder: Path) -> Iterator[Comparison]:
    """Each direction's models. Both systems are then tuned, and scored on their own words."""
    if not options.moses:
        note("skipped the comparison with Moses: name its folder with --moses")
        return
    for direction in options.directions:
        moses, training = _trained_moses(options, direction)
        decoder, tables = _trained_decoder(moses.folder, options.cores)
        if training:
            ours = _time_language_model(moses.folder / "monolingual.e", folder)
            yield Comparison(f"{direction}: a 5-gram model, as ARPA", "lmplz", ours, training[0])
            yield Comparison(f"{direction}: phrase tables", "Moses", tables, training[1])
        yield _compare_output(decoder, moses, direction, options)


def compare_translators(options: Namespace, folder: Path) -> Iterator[Comparison]:
    """Moses is spared the time to filter and load its tables. Our times are whole commands."""
    if not (options.moses and options.translator):
        note("skipped translation: name Moses with --moses, and our model with --translator")
        return
    direction, translator = options.directions[0], Translator.load(options.translator)
    moses, output = _trained_moses(options, direction)[0], folder / "output"
    warm, source, references = _write_source(options, direction, folder)
    scorer, peers = TranslationScorer(references), {}
    written = writer.Writer.from_bundle(translator.parts[writer.KIND]).plain
    for limit in POP_LIMITS:
        sentences, cost = moses.translate(moses.folder / f"{options.gold}.f", limit)
        peers[f"Moses2, pop limit {limit}"] = cost, scorer.score([*map(written, sentences)]).bleu
    for system in sorted(translator.systems.keys() & {"phrase", "best"}, reverse=True):
        command = [*CLAUSEWISE, "translate", options.translator, "--system", system]
        time_command(*command, warm)
        ours = time_command(*command, source, output=output)
        bleu = scorer.score(read_lines(output)).bleu
        for name, (theirs, their_bleu) in peers.items():
            work = f"translate {len(references):,} sentences, `{system}`"
            yield Comparison(work, name, ours, theirs, f"BLEU {bleu:.2f} / {their_bleu:.2f}")


def _trained_moses(options: Namespace, direction: str) -> tuple[MosesSystem, list[Cost]]:
    """The system, and the costs of its language model and its tables, unless it was kept."""
    moses = MosesSystem(options.moses.resolve(), options.keep.resolve() / direction, options.cores)
    if moses.config.exists():
        return moses, []
    moses.folder.mkdir(parents=True, exist_ok=True)
    _write_corpora(options, direction, moses.folder)
    costs = [moses.train_language_model(), moses.train_tables()]
    moses.tune()
    return moses, costs


def _trained_decoder(folder: Path, threads: int) -> tuple[Decoder, Cost]:
    """Our baseline from Moses's files, and the cost of its table."""
    source, target, monolingual = (
        Tokens.from_sentences(read_words(folder / name))
        for name in ("train.f", "train.e", "monolingual.e")
    )
    text = AlignedText(source, target, read_links(folder / "aligned.grow-diag-final-and"))
    models = train_target_models(
        monolingual, prune_from=LanguageModelSettings.prune_from, classes=False
    )
    table, cost = time_call(lambda: build_table(text, TableSettings()))
    decoder, inputs = Decoder(models, table, BASE_WEIGHTS), _inputs(folder / "dev.f")
    weights = tune(decoder, inputs, read_words(folder / "dev.e"), TuningSettings(), threads)
    return decoder.reweighted(weights), cost


def _inputs(path: Path) -> list[list[Input]]:
    return [[Input(words)] for words in read_words(path)]


def _time_language_model(text: Path, folder: Path) -> Cost:
    write_lines(folder / "warm", read_lines(text)[:100])
    time_command(*CLAUSEWISE, "language-model", folder / "warm")
    return time_command(*CLAUSEWISE, "language-model", text, output=folder / "ours.arpa")


def _compare_output(
    decoder: Decoder, moses: MosesSystem, direction: str, options: Namespace
) -> Comparison:
    source, reference = (moses.folder / f"{options.gold}.{ending}" for ending in "fe")
    lists, ours = time_call(lambda: decoder.translate(_inputs(source), threads=options.cores))
    sentences, theirs = moses.translate(source)
    scorer = BLEU(tokenize="none", force=True, references=[[*map(" ".join, read_words(reference))]])
    scores = (
        f"{scorer.corpus_score([*map(' '.join, output)], None).score:.2f}"
        for output in ([found[0].words for found in lists], sentences)
    )
    work = f"{direction}: decode {len(lists):,} sentences"
    return Comparison(work, "Moses2", ours, theirs, "tokenised BLEU " + " / ".join(scores))


def _write_source(options: Namespace, direction: str, folder: Path) -> tuple[Path, Path, list[str]]:
    """Files of one sentence and of all, as `translate` reads them, and the references."""
    stem = _bitext(options.data, direction) / options.gold
    source, target = (f"{stem}.{code}" for code in direction.split("-"))
    references, lines = read_lines(f"{target}.txt.xz"), read_lines(f"{source}.txt.xz")
    rows = _scored_rows(options.gold, len(references))
    paths = [
        folder / f"{name}.{'conllu' if direction == PARSED else 'txt'}" for name in ("one", "all")
    ]
    for path, own in zip(paths, (rows[:1], rows), strict=True):
        if direction == PARSED:
            write_treebank(path, read_treebank(f"{source}.conllu.xz").select(own))
        else:
            write_lines(path, [lines[row] for row in own])
    return paths[0], paths[1], [references[row] for row in rows]


def _scored_rows(part: str, size: int) -> np.ndarray:
    """All of a test set, and of a dev set the sentences that are tuned on."""
    count = TUNING_SENTENCES if part == "dev" else size
    return np.arange(count) * size // count


def _bitext(data: Path, direction: str) -> Path:
    [other] = set(direction.split("-")) - {"en"}
    return data / f"bitext/en-{other}"


def _words(data: Path, direction: str, part: str) -> list[Tokens]:
    """The source's and the target's lower-case words."""
    stems = [f"{_bitext(data, direction)}/{part}.{code}" for code in direction.split("-")]
    if direction == PARSED:
        return [read_tokens(f"{stem}.conllu.xz").lowered() for stem in stems]
    return [translator_words(read_lines(f"{stem}.txt.xz")).tokens().lowered() for stem in stems]


def _write_corpora(options: Namespace, direction: str, folder: Path) -> None:
    """The words and links that both systems get."""
    source, target = _words(options.data, direction, "train")
    more = [read_tokens(options.data / MONOLINGUAL).lowered()] if direction == PARSED else []
    write_words(folder / "monolingual.e", Tokens.concatenate([target, *more]))
    lengths = np.stack([source.lengths, target.lengths])
    kept = (lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= MAX_WORDS)
    links = align(source, target, threads=options.cores)
    write_links(folder / "aligned.grow-diag-final-and", links.select(kept))
    dev = _words(options.data, direction, "dev")
    parts = {
        "train": [side.select(kept) for side in (source, target)],
        "dev": [side.select(_scored_rows("dev", len(side))) for side in dev],
        "test": _words(options.data, direction, "test"),
    }
    for part, sides in parts.items():
        for ending, side in zip("fe", sides, strict=True):
            write_words(folder / f"{part}.{ending}", side)
