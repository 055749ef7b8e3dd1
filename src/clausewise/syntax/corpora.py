"""The parser's dealings with whole corpora: its training trees, role corpora, and shards."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import starmap

import numpy as np

from clausewise.corpus.repeats import sentence_keys
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.syntax.parser import Parser, clean_line


def leave_out(trees: Treebank, held_out: Iterable[Treebank | Sequence[str]]) -> Treebank:
    """The trees whose text is in none of the held-out corpora, however those are tokenised."""
    unseen = np.concatenate([np.zeros(0, np.uint64), *map(sentence_keys, held_out)])
    return trees.select(~np.isin(sentence_keys(trees), unseen))


def teacher_trees(teacher: Parser, text: Sequence[str], lines: int, seed: int) -> Treebank:
    """The teacher's trees for a sample of distinct lines.

    Lines with several sentences are dropped: as one tree they would teach that sentences run on.
    """
    distinct = [line for line in dict.fromkeys(map(clean_line, text)) if line]
    sample = [distinct[i] for i in np.random.default_rng(seed).permutation(len(distinct))[:lines]]
    parsed = list(teacher.stream_sentences(sample))
    owners = np.array([place.line for _, places in parsed for place in places], np.int64)
    trees = Treebank.concatenate([part for part, _ in parsed])
    return trees.select(np.bincount(owners)[owners] == 1)


def with_comments(trees: Treebank, first_number: int, lines: Sequence[str] = ()) -> Treebank:
    """Give each tree whichever it lacks of the two comments that CoNLL-U asks for."""

    def completed(sentence: int, others: list[str]) -> list[str]:
        names = {line.partition("=")[0].strip("# ") for line in others}
        added = [] if "sent_id" in names else [f"# sent_id = {first_number + sentence}"]
        if "text" not in names:
            text = clean_line(lines[sentence]) if lines else trees[sentence].text()
            added.append(f"# text = {text}".rstrip())
        # Comments that open a file or a document stay first.
        openers = [line for line in others if line.startswith(("# global.", "# new"))]
        return [*openers, *added, *(line for line in others if line not in openers)]

    comments = starmap(completed, enumerate(trees.other_lines))
    return replace(trees, other_lines=Tokens.from_sentences(comments))
