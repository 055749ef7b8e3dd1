"""Reading and writing corpora. A file's content tells its format; only Parquet goes by suffix."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import cast

from clausewise.corpus.formats import layouts, parquet, standoff
from clausewise.corpus.formats.conll import plus
from clausewise.corpus.formats.conll.grid import Reading
from clausewise.corpus.formats.conversion import converted, fitted, joined
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.formats.recognition import check_is_not_json, check_is_text
from clausewise.corpus.formats.suffixes import Suffix
from clausewise.corpus.formats.text import raw_lines, tokenised_lines
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.sides import Side, join_sides, side_text
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.errors import InputError
from clausewise.files import Block, StrPath, open_output, read_blocks, write_lines
from clausewise.settings.methods import Syntax


def stream_file(
    faults: Faults, reading: Reading, may_be_text: bool
) -> Iterator[RoleCorpus | Block]:
    """A file's corpus, or else its text, a few megabytes at a time. It is opened only once."""
    if parquet.is_parquet(faults.path):
        return iter([parquet.read_corpus(faults.path)])
    notation, first, blocks = _opened(faults.path, may_be_text)
    if notation is None:
        return (block for block in blocks if block.data)
    is_stand_off = notation is layouts.TAB_ROWS and plus.is_stand_off(first)
    if not is_stand_off and reading.treebank is None:
        return layouts.read_batches(notation, blocks, faults, reading)
    name = reading.treebank or standoff.named_treebank(first)
    bare = joined(list(layouts.read_batches(notation, blocks, faults, Reading(unparsed=True))))
    trees = _treebank_of(name, reading)
    if not is_stand_off:
        return iter([standoff.joined_in_order(bare, trees, name, faults.path)])
    corpus = standoff.joined_by_id(bare, trees, name, faults)
    faults.tell_omissions()
    return iter([corpus])


def _treebank_of(path: StrPath, reading: Reading) -> Treebank:
    """The trees that stand-off annotation points into."""
    if parquet.is_parquet(path):
        return parquet.read_corpus(path).trees
    notation, first, blocks = _opened(path, may_be_text=False)
    if plus.is_stand_off(first):
        raise InputError(path, None, "has no words, so it cannot be the treebank")
    wanted = reading._replace(roles=False)
    batches = layouts.read_batches(notation or layouts.TAB_ROWS, blocks, Faults(path), wanted)
    return Treebank.concatenate([batch.trees for batch in batches])


def _opened(
    path: StrPath, may_be_text: bool
) -> tuple[layouts.Notation | None, Block, Iterator[Block]]:
    """A file's notation, which text has none of, its first block, and all its blocks."""
    blocks = read_blocks(path)
    first = next(blocks, Block(path, 1, b""))
    check_is_not_json(first)
    # What must be a corpus is read as CoNLL at worst, which tells the line that is at fault.
    notation = layouts.notation_of(first) or (None if may_be_text else layouts.TAB_ROWS)
    if notation is None:
        check_is_text(first)
    return notation, first, chain([first], blocks)


def holds_trees(path: StrPath) -> bool:
    return parquet.is_parquet(path) or _opened(path, may_be_text=True)[0] is not None


def read_roles(
    path: StrPath,
    syntax: Syntax = "predicted",
    unparsed: bool = False,
    treebank: StrPath | None = None,
) -> RoleCorpus:
    """Trees with whatever roles the file has. With `unparsed`, its words may have no heads."""
    return _read_corpus(path, Reading(syntax, unparsed=unparsed, treebank=treebank))


def read_treebank(path: StrPath, syntax: Syntax = "predicted") -> Treebank:
    return _read_corpus(path, Reading(syntax, roles=False)).trees


def _read_corpus(path: StrPath, reading: Reading) -> RoleCorpus:
    batches = stream_file(Faults(path), reading, may_be_text=False)
    return joined(cast(list[RoleCorpus], list(batches)))


def stream_input(path: StrPath) -> Iterator[RoleCorpus | list[str]]:
    """Batches of words with any trees and roles, or of lines of raw text."""
    batches = stream_file(Faults(path), Reading(unparsed=True), may_be_text=True)
    return (raw_lines(batch) if isinstance(batch, Block) else batch for batch in batches)


def stream_side(path: StrPath, lines: Callable[[Block], list[str]] = Block.lines) -> Iterator[Side]:
    """Batches of trees, or of lines."""
    batches = stream_file(Faults(path), Reading(roles=False), may_be_text=True)
    return (lines(batch) if isinstance(batch, Block) else batch.trees for batch in batches)


def read_side(path: StrPath) -> Side:
    """Trees or raw text, whichever the file holds."""
    return join_sides(list(stream_side(path, raw_lines)))


def read_raw_text(path: StrPath) -> list[str]:
    return [line for block in read_blocks(path) for line in raw_lines(block)]


def read_text(path: StrPath) -> list[str]:
    """A file's lines, or the text of its trees."""
    sides = (batch if isinstance(batch, list) else batch.trees for batch in stream_input(path))
    return [line for side in sides for line in side_text(side)]


def read_tokens(path: StrPath) -> Tokens:
    """The words of tokenised text or of trees."""
    if parquet.is_parquet(path):
        return Tokens(parquet.read_numbers(path, "offsets"), parquet.read_column(path, "form"))
    batches = stream_file(Faults(path), Reading(roles=False, unparsed=True), may_be_text=True)
    parts = [tokenised_lines(b) if isinstance(b, Block) else b.trees.tokens() for b in batches]
    return Tokens.concatenate(parts)


def write_batches(path: StrPath, batches: Iterable[RoleCorpus]) -> None:
    """Write a corpus as its parts come, in their own layout."""
    if parquet.is_parquet(path):
        parquet.write_corpus(path, RoleCorpus.concatenate(list(batches)))
        return
    with open_output(path) as stream:
        stream.writelines(map(str.encode, layouts.format_batches(batches)))


def write_converted(path: StrPath, batches: Iterable[RoleCorpus], choice: Suffix) -> Counter[str]:
    """Write a corpus in the chosen layout, and count what that has no place for."""
    lost = Counter[str]()

    def fit(corpus: RoleCorpus) -> RoleCorpus:
        if choice.usual is not None and corpus.layout not in choice.keeps:
            corpus = converted(corpus, Layout(choice.usual), lost)
        return corpus if parquet.is_parquet(path) else fitted(corpus, lost)

    write_batches(path, map(fit, batches))
    return +lost


def write_roles(path: StrPath, corpus: RoleCorpus) -> None:
    write_batches(path, [corpus])


def write_treebank(path: StrPath, trees: Treebank) -> None:
    write_roles(path, RoleCorpus.unlabelled(trees))


def write_side(path: StrPath, side: Side) -> None:
    if isinstance(side, Treebank):
        write_treebank(path, side)
    else:
        write_lines(path, side)
