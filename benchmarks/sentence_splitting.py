"""Sentence and word F1 of the fast parser's tokeniser, on paragraphs of held-out gold sentences.

python benchmarks/sentence_splitting.py TREEBANK [--text FILE] [--peer spacy:NAME]

Every fifth run of 25 sentences is held out, and joined in fives. Only the tokeniser is trained.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from clausewise.corpus.documents.characters import clean_line, visible
from clausewise.corpus.documents.places import word_places
from clausewise.corpus.formats.io import read_text, read_treebank
from clausewise.corpus.sentence import Sentence
from clausewise.syntax.fast.tokeniser.training import learn_tokeniser
from clausewise.syntax.loading import load_parser
from clausewise.syntax.segments import Segments

RUN, PARAGRAPH, FEW_TREES, MOST_SENTENCES = 25, 5, 300, 1500


def f1(gold: set, found: set) -> float:
    return 200 * len(gold & found) / (len(gold) + len(found))


def paragraphs(sentences: list[Sentence]) -> tuple[list[str], set, set]:
    """The lines, the sentence starts inside them, and the words, by line and character."""
    lines, starts, words = [], set(), set()
    for number in range(len(sentences) // PARAGRAPH):
        line = ""
        for sentence in sentences[number * PARAGRAPH : (number + 1) * PARAGRAPH]:
            text = visible(clean_line(sentence.text()))
            if line:
                line += "" if line[-1] in "。！？" else " "
                starts.add((number, len(line)))
            places = word_places(text, sentence.forms, sentence.multiword)
            words |= {(number, len(line) + a, len(line) + b) for a, b in places}
            line += text
        lines.append(line)
    return lines, starts, words


def scores(segment: Callable[[Sequence[str]], Segments], gold: tuple[list[str], set, set]) -> str:
    lines, starts, words = gold
    segments = segment(lines)
    found = [(n, *place) for n, line in enumerate(lines) for place in segments.places(n, line)]
    inner = {found[word][:2] for word in segments.sentence_starts if found[word][1]}
    return f"{f1(starts, inner):.1f} | {f1(words, set(found)):.2f} | {len(inner - starts)}"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("treebank")
    options.add_argument("--text")
    options.add_argument("--peer")
    arguments = options.parse_args()
    trees = read_treebank(arguments.treebank)
    text = read_text(arguments.text) if arguments.text else []
    is_held = np.arange(len(trees)) // RUN % 5 == 2
    runs = np.array_split(np.flatnonzero(is_held), max(1, is_held.sum() // RUN))
    held = np.concatenate(runs[:: 1 + is_held.sum() // MOST_SENTENCES])
    gold, rest = paragraphs(list(trees.select(held))), trees.select(~is_held)
    few = rest.select(np.random.default_rng(1).permutation(len(rest))[:FEW_TREES])
    print("| Tokeniser | Sentences F1 | Words F1 | Wrong cuts |")
    for sample in (few, rest):
        alone = learn_tokeniser(sample, 1)
        for name, tokeniser in {
            "classifiers only": replace(alone, periods=None),
            "no text": alone,
            "with text": learn_tokeniser(sample, 1, text),
        }.items():
            print(f"| {len(sample):,} trees, {name} | {scores(tokeniser.segment, gold)} |")
    if arguments.peer:
        print(f"| {arguments.peer} | {scores(load_parser(arguments.peer).segment, gold)} |")


if __name__ == "__main__":
    main()
