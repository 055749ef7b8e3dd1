"""Language model, tables and decoding beside Moses, on the German bitext and the same links."""

import html
import json
import shutil
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from timing import CLAUSEWISE, Comparison, time_command

from clausewise.alignment.aligner import align
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.formats.io import read_tokens, read_treebank, write_treebank
from clausewise.corpus.links import write_links
from clausewise.corpus.tokens import Tokens
from clausewise.evaluation.bleu import TranslationScorer
from clausewise.files import read_lines, write_lines
from clausewise.progress import note
from clausewise.translation.text.spacing import Spacing

MAX_WORDS = 80
TUNING_ROUNDS = 5
CUBE_PRUNING = ["-search-algorithm", "1", "-cube-pruning-pop-limit", "400"]
DECODERS = {"moses": "Moses", "moses2": "Moses2"}
# Moses reads these characters as markup.
_ESCAPES = str.maketrans({mark: f"&#{ord(mark)};" for mark in "&|<>[]"} | {" ": "_"})


def compare_translators(options: Namespace, folder: Path) -> Iterator[Comparison]:
    if not (options.moses and options.translator):
        note("skipped translation: name Moses with --moses, and our model with --translator")
        return
    options.moses = options.moses.resolve()
    _write_corpora(options, folder)
    yield _compare_language_models(options, folder)
    yield _compare_tables(options, folder)
    yield from _compare_decoders(options, folder)


def _write_corpora(options: Namespace, folder: Path) -> None:
    """The same pairs and links: as trees for us, and as lower-case text for Moses."""
    english, german = (
        read_treebank(options.data / f"bitext/en-de/train.{side}.conllu.xz")
        for side in ("en", "de")
    )
    more = read_tokens(options.data / "english/europarl.en.conllu.xz")
    _write_text(folder / "english", Tokens.concatenate([english.tokens(), more]))
    links = align(english.tokens(), german.tokens(), threads=options.cores)
    lengths = np.stack([english.lengths, german.lengths])
    kept = (lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= MAX_WORDS)
    bitext = Bitext(english, german, links).select(kept)
    for side, trees in (("en", bitext.source), ("de", bitext.target)):
        write_treebank(folder / f"train.{side}.conllu", trees)
        _write_text(folder / f"train.{side}", trees.tokens())
    write_links(folder / "links", bitext.links)
    write_links(folder / "aligned.grow-diag-final-and", bitext.links.flipped())


def _write_text(path: Path, text: Tokens) -> None:
    words = text.words.map(lambda word: word.lower().translate(_ESCAPES))
    write_lines(path, map(" ".join, Tokens(text.offsets, words)))


def _compare_language_models(options: Namespace, folder: Path) -> Comparison:
    text, arpa, programs = folder / "english", folder / "english.arpa", options.moses / "bin"
    write_lines(folder / "warm", read_lines(text)[:100])
    time_command(*CLAUSEWISE, "language-model", folder / "warm")
    ours = time_command(*CLAUSEWISE, "language-model", text, output=folder / "ours.arpa")
    theirs = time_command(programs / "lmplz", "-o", 5, "-S", "4G", given=text, output=arpa)
    time_command(programs / "build_binary", arpa, folder / "english.kenlm")
    return Comparison("a 5-gram model of the English, as ARPA", "lmplz", ours, theirs)


def _compare_tables(options: Namespace, folder: Path) -> Comparison:
    bitext = [str(folder / name) for name in ("train.en.conllu", "train.de.conllu", "links")]
    job = {"bitext": bitext, "table": str(folder / "table"), "german": "original"}
    arguments = json.dumps(job | {"order_model": [], "settings": {}})
    step = [*CLAUSEWISE, "step", "translation.train_phrases", arguments, "--threads", options.cores]
    time_command(*step)
    ours = time_command(*step)
    (folder / "model").mkdir()
    theirs = time_command(
        "perl", options.moses / "scripts/training/train-model.perl", "-first-step", 4,
        "-root-dir", folder, "-corpus", folder / "train", "-f", "de", "-e", "en",
        "-alignment-file", folder / "aligned", "-alignment", "grow-diag-final-and",
        "-reordering", "msd-bidirectional-fe", "-score-options", "--GoodTuring",
        "-lm", f"0:5:{folder / 'english.kenlm'}:8", "-cores", options.cores,
        "-sort-buffer-size", "2G", *["-parallel"] * (options.cores > 1),
    )  # fmt: skip
    return Comparison("phrase and reordering tables", "Moses", ours, theirs)


def _compare_decoders(options: Namespace, folder: Path) -> Iterator[Comparison]:
    """Moses is spared the time to filter and load its tables. Our times are whole commands."""
    trees, source, english = folder / "source.conllu", folder / "source", folder / "output"
    german = read_treebank(options.data / f"bitext/en-de/{options.gold}.de.conllu.xz")
    write_treebank(trees, german)
    write_treebank(folder / "warm.conllu", german.select([0]))
    _write_text(source, german.tokens())
    scorer = TranslationScorer(read_lines(options.data / f"bitext/en-de/{options.gold}.en.txt.xz"))

    weights, config = _tuned_weights(options, folder), _filtered(options, folder, source)
    config.write_text(config.read_text().partition("[weight]")[0] + weights)
    peers = {}
    for program, name in DECODERS.items():
        if (options.moses / "bin" / program).exists():
            command = [options.moses / "bin" / program, "-f", config, *CUBE_PRUNING]
            command += ["-threads", options.cores, "-v", 0]
            loading = time_command(*command)
            cost = time_command(*command, given=source, output=english).without(loading)
            lines = [Spacing().text(html.unescape(line).split()) for line in read_lines(english)]
            peers[name] = cost, scorer.score(lines).bleu

    for system in ("phrase", "best"):
        command = [*CLAUSEWISE, "translate", options.translator, "--system", system]
        time_command(*command, folder / "warm.conllu")
        ours = time_command(*command, trees, output=english)
        bleu = scorer.score(read_lines(english)).bleu
        for name, (theirs, their_bleu) in peers.items():
            work = f"translate {len(german):,} sentences, `{system}`"
            yield Comparison(work, name, ours, theirs, f"BLEU {bleu:.2f} / {their_bleu:.2f}")


def _filtered(options: Namespace, folder: Path, source: Path) -> Path:
    """The config of Moses's tables, cut down to the phrases of one text."""
    script = options.moses / "scripts/training/filter-model-given-input.pl"
    tables = source.with_suffix(".tables")
    time_command("perl", script, tables, folder / "model/moses.ini", source)
    return tables / "moses.ini"


def _tuned_weights(options: Namespace, folder: Path) -> str:
    """Batch MIRA on every second dev sentence."""
    tuned = options.keep / "moses.ini"
    if not tuned.exists():
        for side in ("de", "en"):
            text = read_tokens(options.data / f"bitext/en-de/dev.{side}.conllu.xz")
            _write_text(folder / f"dev.{side}", text.select(np.arange(0, len(text), 2)))
        time_command(
            "perl", options.moses / "scripts/training/mert-moses.pl",
            folder / "dev.de", folder / "dev.en", options.moses / "bin/moses",
            _filtered(options, folder, folder / "dev.de"), "--no-filter-phrase-table",
            "--mertdir", options.moses / "bin", "--working-dir", folder / "tuning",
            "--batch-mira", "--return-best-dev", "--maximum-iterations", TUNING_ROUNDS,
            "--decoder-flags", " ".join([*CUBE_PRUNING, "-threads", str(options.cores)]),
        )  # fmt: skip
        shutil.copy(folder / "tuning/moses.ini", tuned)
    return "".join(tuned.read_text().partition("[weight]")[1:])
