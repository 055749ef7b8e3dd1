"""Parsing beside spaCy. Both learn from the German treebank, and parse the gold words of PUD."""

import shutil
import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from timing import CLAUSEWISE, Comparison, time_call, time_command

from clausewise.corpus.column import Column
from clausewise.corpus.formats.io import read_treebank
from clausewise.corpus.treebank import Treebank
from clausewise.evaluation.attachment import attachment_scores
from clausewise.progress import note
from clausewise.syntax.loading import load_parser

SPACY = [sys.executable, "-m", "spacy"]
SPACY_PASSES = 20


def compare_parsers(options: Namespace, folder: Path) -> Iterator[Comparison]:
    if not (find_spec("spacy") and find_spec("torch")):
        note("skipped parsing: install spacy and the `train-parser` extra")
        return
    import spacy

    treebank = options.data / "treebanks/de.train.conllu.xz"
    our_model, their_model = options.keep / "parser", options.keep / "spacy"
    if not our_model.exists():
        text = options.data / "bitext/en-de/train.de.txt.xz"
        time_command(*CLAUSEWISE, "parser", "train", treebank, "--text", text, "-o", our_model)
    if not their_model.exists():
        _train_spacy(read_treebank(treebank), folder, their_model)
    parser, pipeline = load_parser(our_model), spacy.load(their_model)

    def by_spacy(trees: Treebank) -> list[Any]:
        documents = (_document(pipeline.vocab, words) for words in trees.tokens())
        return list(pipeline.pipe(documents, n_process=options.cores))

    gold = read_treebank(options.data / "treebanks/de.pud.conllu.xz")
    warm_up = read_treebank(treebank).select(np.arange(20))
    parser.reparse(warm_up)
    by_spacy(warm_up)
    trees, ours = time_call(lambda: parser.reparse(gold, options.cores))
    documents, theirs = time_call(lambda: by_spacy(gold))
    words = [word for document in documents for word in document]
    their_trees = replace(
        gold,
        head=np.array([-1 if word.head == word else word.head.i for word in words]),
        deprel=Column.from_strings(word.dep_.lower() for word in words),
    )
    scores = (attachment_scores(gold, found)["LAS"] for found in (trees, their_trees))
    quality = "LAS " + " / ".join(f"{score:.1f}" for score in scores)
    yield Comparison(f"parse {len(words):,} words", "spaCy", ours, theirs, quality)


def _document(vocabulary: Any, words: list[str]) -> Any:
    from spacy.tokens import Doc

    return Doc(vocabulary, words, sent_starts=[True] + [False] * (len(words) - 1))


def _train_spacy(trees: Treebank, folder: Path, model: Path) -> None:
    """Its efficient CNN with a parser alone, which is its fastest pipeline."""
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    vocabulary = Vocab()
    documents = [
        Doc(
            vocabulary,
            tree.forms,
            heads=[word if head < 0 else head for word, head in enumerate(tree.heads)],
            deps=tree.deprels,
        )
        for tree in trees
    ]
    train, sample, config = folder / "train.spacy", folder / "sample.spacy", folder / "spacy.cfg"
    DocBin(docs=documents).to_disk(train)
    # It insists on a dev set, which only its log uses: we take the last model.
    DocBin(docs=documents[:20]).to_disk(sample)
    time_command(*SPACY, "init", "config", config, "--lang", "de", "--pipeline", "parser")
    time_command(
        *SPACY, "train", config, "--output", folder / "spacy-training",
        "--paths.train", train, "--paths.dev", sample, "--corpora.train.gold_preproc", "true",
        "--training.max_epochs", SPACY_PASSES, "--training.patience", 0,
    )  # fmt: skip
    shutil.move(folder / "spacy-training/model-last", model)
