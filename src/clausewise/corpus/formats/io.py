"""Reading and writing corpora. A file's content tells its format; only Parquet goes by suffix."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, count

from clausewise.corpus.formats import parquet
from clausewise.corpus.formats.conll.reader import Syntax, read_conll
from clausewise.corpus.formats.conll.writer import format_conll
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.formats.recognition import is_conll
from clausewise.corpus.formats.text import raw_lines, tokenised_lines
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.sentence import Sentence
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.files import Block, StrPath, open_output, read_blocks


def sniff(path: StrPath) -> tuple[bool, Iterator[Block]]:
    """Whether the file holds trees, and its text."""
    blocks = read_blocks(path)
    first = next(blocks, Block(path, 1, b""))
    return is_conll(first), chain([first], blocks)


def holds_trees(path: StrPath) -> bool:
    return parquet.is_parquet(path) or sniff(path)[0]


def read_roles(path: StrPath, syntax: Syntax = "predicted", unparsed: bool = False) -> RoleCorpus:
    """Trees with whatever roles the file has. With `unparsed`, its words may have no heads."""
    if parquet.is_parquet(path):
        return parquet.read_corpus(path)
    batches = read_conll(read_blocks(path), Faults(path), syntax, unparsed=unparsed)
    return RoleCorpus.concatenate(list(batches))


def read_treebank(path: StrPath, syntax: Syntax = "predicted") -> Treebank:
    if parquet.is_parquet(path):
        return parquet.read_corpus(path).trees
    return _trees(path, read_blocks(path), syntax)


def _trees(path: StrPath, blocks: Iterator[Block], syntax: Syntax = "predicted") -> Treebank:
    batches = read_conll(blocks, Faults(path), syntax, roles=False)
    return Treebank.concatenate([batch.trees for batch in batches])


def read_raw_text(path: StrPath) -> list[str]:
    return [line for block in read_blocks(path) for line in raw_lines(block)]


def read_text(path: StrPath) -> list[str]:
    """A file's lines, or the text of its trees."""
    return [
        line
        for batch in stream_input(path)
        for line in (batch if isinstance(batch, list) else map(Sentence.text, batch.trees))
    ]


def read_trees_or_text(path: StrPath) -> Treebank | list[str]:
    """Whichever the file holds. It is opened once, so it may be a pipe."""
    if parquet.is_parquet(path):
        return read_treebank(path)
    has_rows, blocks = sniff(path)
    if has_rows:
        return _trees(path, blocks)
    return [line for block in blocks for line in raw_lines(block)]


def read_tokens(path: StrPath) -> Tokens:
    """The words of tokenised text or of trees."""
    if parquet.is_parquet(path):
        stored = parquet.StoredArrays(path)
        return Tokens(stored.numbers("offsets"), stored.column("form"))
    has_rows, blocks = sniff(path)
    if has_rows:
        batches = read_conll(blocks, Faults(path), roles=False, unparsed=True)
        parts = [batch.trees.tokens() for batch in batches]
    else:
        parts = [tokenised_lines(block) for block in blocks]
    return Tokens.concatenate(parts)


def stream_input(path: StrPath) -> Iterator[RoleCorpus | list[str]]:
    """Batches of a few megabytes: words with any trees and roles, or lines of raw text."""
    if parquet.is_parquet(path):
        return iter([parquet.read_corpus(path)])
    has_rows, blocks = sniff(path)
    if has_rows:
        return read_conll(blocks, Faults(path), unparsed=True)
    return (raw_lines(block) for block in blocks if block.data)


@contextmanager
def stream_output(path: StrPath) -> Iterator[Callable[[RoleCorpus | Treebank], None]]:
    """A function that writes a batch."""
    if parquet.is_parquet(path):
        batches: list[RoleCorpus] = []
        yield lambda batch: batches.append(_as_corpus(batch))
        parquet.write_corpus(path, RoleCorpus.concatenate(batches))
        return
    with open_output(path) as stream:
        numbers = count()

        def write(batch: RoleCorpus | Treebank) -> None:
            corpus = _as_corpus(batch)
            texts = format_conll(corpus, corpus.layout, is_first=next(numbers) == 0)
            stream.writelines(text.encode() for text in texts)

        yield write


def write_roles(path: StrPath, corpus: RoleCorpus) -> None:
    with stream_output(path) as write:
        write(corpus)


def write_treebank(path: StrPath, trees: Treebank) -> None:
    with stream_output(path) as write:
        write(trees)


def _as_corpus(batch: RoleCorpus | Treebank) -> RoleCorpus:
    return RoleCorpus.unlabelled(batch) if isinstance(batch, Treebank) else batch
