"""Reading and writing corpora. A file's content tells its format; only Parquet goes by suffix."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain

from clausewise.corpus import parquet
from clausewise.corpus.conll_reader import Syntax, read_conll
from clausewise.corpus.conll_writer import format_conll
from clausewise.corpus.layout import EMPTY_LINE, Layout
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.text import raw_lines, tokenised_lines
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.files import Block, StrPath, open_output, read_blocks

_COMMENTS = rf"(?:(?!{EMPTY_LINE}\n)(?:#.*|[ \t]*)\n)*+"
_WORD_ROW = r"[0-9][-.0-9]*(?:\t.*?){4}"
# A row parted by spaces counts too, so that it gets an error and is not taken for a sentence.
_SPACED_ROW = r"1(?: +\S+){4} +(?:_|\S+=\S+) +[0-9]+ +[a-z:]+(?: +\S+){2}"
_CONLL_START = re.compile(rf"{_COMMENTS}(?:{EMPTY_LINE}\n|{_WORD_ROW}|{_SPACED_ROW})".encode())


def sniff(path: StrPath) -> tuple[bool, Iterator[Block]]:
    """Whether the file holds trees, and its text."""
    blocks = read_blocks(path)
    first = next(blocks, Block(path, 1, b""))
    return _CONLL_START.match(first.data) is not None, chain([first], blocks)


def holds_trees(path: StrPath) -> bool:
    return parquet.is_parquet(path) or sniff(path)[0]


def read_roles(path: StrPath, syntax: Syntax = "predicted") -> RoleCorpus:
    """Trees with whatever roles the file has: plain CoNLL-U gives no predicates."""
    if parquet.is_parquet(path):
        return parquet.read_corpus(path)
    return RoleCorpus.concatenate(list(read_conll(path, read_blocks(path), syntax)))


def read_treebank(path: StrPath, syntax: Syntax = "predicted") -> Treebank:
    if parquet.is_parquet(path):
        return parquet.read_corpus(path).trees
    return _trees(path, read_blocks(path), syntax)


def _trees(path: StrPath, blocks: Iterator[Block], syntax: Syntax = "predicted") -> Treebank:
    batches = read_conll(path, blocks, syntax, roles=False)
    return Treebank.concatenate([batch.trees for batch in batches])


def read_raw_text(path: StrPath) -> list[str]:
    return [line for block in read_blocks(path) for line in raw_lines(block)]


def read_trees_or_text(path: StrPath) -> Treebank | list[str]:
    """Whichever the file holds. It is opened once, so it may be a pipe."""
    if parquet.is_parquet(path):
        return read_treebank(path)
    is_conll, blocks = sniff(path)
    if is_conll:
        return _trees(path, blocks)
    return [line for block in blocks for line in raw_lines(block)]


def read_tokens(path: StrPath) -> Tokens:
    """The words of tokenised text or of trees."""
    if parquet.is_parquet(path):
        stored = parquet.StoredArrays(path)
        return Tokens(stored.numbers("offsets"), stored.column("form"))
    is_conll, blocks = sniff(path)
    if is_conll:
        parts = [batch.trees.tokens() for batch in read_conll(path, blocks, roles=False)]
    else:
        parts = [tokenised_lines(block) for block in blocks]
    return Tokens.concatenate(parts)


def stream_input(path: StrPath) -> Iterator[RoleCorpus | list[str]]:
    """Batches of a few megabytes: trees with any roles, or lines of raw text."""
    if parquet.is_parquet(path):
        return iter([parquet.read_corpus(path)])
    is_conll, blocks = sniff(path)
    if is_conll:
        return read_conll(path, blocks)
    return (raw_lines(block) for block in blocks if block.data)


@contextmanager
def stream_output(path: StrPath) -> Iterator[Callable[[RoleCorpus | Treebank], None]]:
    """A function that writes a batch. Roles on plain CoNLL-U take the UP English layout."""
    if parquet.is_parquet(path):
        batches: list[RoleCorpus] = []
        yield lambda batch: batches.append(_as_corpus(batch))
        parquet.write_corpus(path, RoleCorpus.concatenate(batches))
        return
    with open_output(path) as stream:

        def write(batch: RoleCorpus | Treebank) -> None:
            corpus = _as_corpus(batch)
            needs_columns = corpus is batch and corpus.layout == Layout.CONLLU
            layout = Layout.UP_ENGLISH if needs_columns else corpus.layout
            stream.writelines(text.encode() for text in format_conll(corpus, layout))

        yield write


def write_roles(path: StrPath, corpus: RoleCorpus) -> None:
    with stream_output(path) as write:
        write(corpus)


def write_treebank(path: StrPath, trees: Treebank) -> None:
    with stream_output(path) as write:
        write(trees)


def _as_corpus(batch: RoleCorpus | Treebank) -> RoleCorpus:
    return RoleCorpus.unlabelled(batch) if isinstance(batch, Treebank) else batch
