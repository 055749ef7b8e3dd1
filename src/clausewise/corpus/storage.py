"""A parsed and aligned bitext, as the cache keeps it."""

from pathlib import Path

from clausewise.cache import Storage
from clausewise.corpus.bitext import Bitext, read_bitext
from clausewise.corpus.formats.io import write_treebank
from clausewise.corpus.links import write_links

_FILES = ("source.parquet", "target.parquet", "links.parquet")


def _write(folder: Path, bitext: Bitext) -> None:
    source, target, links = (folder / name for name in _FILES)
    write_treebank(source, bitext.source)
    write_treebank(target, bitext.target)
    write_links(links, bitext.links)


def _read(folder: Path) -> Bitext:
    return read_bitext(*(folder / name for name in _FILES))


BITEXT = Storage("aligned bitext", _write, _read)
