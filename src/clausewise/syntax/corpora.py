"""The parser's dealings with whole corpora: its training trees, role corpora, and shards."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.sentence import Sentence
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.files import write_lines
from clausewise.syntax.base import Parser, clean_line


def reparse_roles(parser: Parser, corpus: RoleCorpus, threads: int = 1) -> RoleCorpus:
    """The same roles on the same words, over predicted syntax."""
    return replace(corpus, trees=parser.reparse(corpus.trees, threads))


def leave_out(trees: Treebank, held_out: Sequence[Treebank]) -> Treebank:
    """The trees whose text is in none of the held-out corpora, however those are tokenised."""
    unseen = {_letters(sentence) for corpus in held_out for sentence in corpus}
    return trees.select([i for i, sentence in enumerate(trees) if _letters(sentence) not in unseen])


def _letters(sentence: Sentence) -> str:
    return "".join(filter(str.isalnum, sentence.text())).casefold()


def teacher_trees(teacher: Parser, text: Sequence[str], lines: int, seed: int) -> Treebank:
    """The teacher's trees for a sample of distinct lines.

    Lines with several sentences are dropped: as one tree they would teach that sentences run on.
    """
    distinct = [line for line in dict.fromkeys(map(clean_line, text)) if line]
    sample = [distinct[i] for i in np.random.default_rng(seed).permutation(len(distinct))[:lines]]
    segments = teacher.segment(sample)
    offsets = segments.lines.offsets
    sentences = np.diff(np.searchsorted(np.union1d(offsets, segments.sentence_starts), offsets))
    return teacher.parse([sample[line] for line in np.flatnonzero(sentences == 1)])


def with_line_comments(trees: Treebank, lines: Sequence[str], first_line: int) -> Treebank:
    """Give each tree the two comments that CoNLL-U asks for. `sent_id` is the line's number."""
    other_lines = Tokens.from_sentences(
        [f"# sent_id = {number}", f"# text = {clean_line(line)}".rstrip(), *others]
        for number, (line, others) in enumerate(
            zip(lines, trees.other_lines, strict=True), first_line
        )
    )
    return replace(trees, other_lines=other_lines)


def write_shards(folder: Path, lines: Sequence[str], size: int) -> None:
    """At least one file, named so that the names sort in the order of the text."""
    for number, start in enumerate(range(0, max(1, len(lines)), size)):
        write_lines(folder / f"{number:06}.txt", lines[start : start + size])
