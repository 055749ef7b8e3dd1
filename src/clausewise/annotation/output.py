"""What leaves a project: its accepted sentences as a corpus, and labels for pasted text."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from clausewise.annotation.contents import Files, bare_words
from clausewise.corpus.formats import conversion, io
from clausewise.corpus.formats.parquet import is_parquet
from clausewise.corpus.formats.suffixes import Target, chosen_layout
from clausewise.corpus.roles import Layout, RoleCorpus
from clausewise.corpus.spans import argument_spans
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError, InputError

_NOT_TEXT = re.compile(r"[\0\ud800-\udfff]")
_LONGEST_PASTE = 100_000


def check_output(files: Files, path: Path, overwrite: bool) -> None:
    if path.resolve().is_relative_to(files.folder.resolve()):
        raise InputError(path, None, f"lies inside the project {files.folder}; write elsewhere")
    if not overwrite and (path.is_file() or any(path.glob("*"))):
        raise InputError(path, None, "exists already; choose another name")


def write_corpus(path: Path, corpus: RoleCorpus, to: Target | None) -> list[str]:
    """Write the corpus, and tell what the layout has no place for."""
    layout, lost = Layout(chosen_layout(path, to).usual or Layout.MISC), Counter[str]()
    plain = replace(corpus, spans=None)
    if layout in (Layout.UP_ENGLISH, Layout.CONLL2009) and corpus.spans is not None:
        # These layouts hold only heads, from which the tree gives its own spans back.
        moved = (argument_spans(plain) != corpus.spans).any(axis=1)
        lost["spans that differ from the tree's"], corpus = int(np.sum(moved)), plain
    corpus = conversion.converted(corpus, layout, lost)
    io.write_roles(path, corpus if is_parquet(path) else conversion.fitted(corpus, lost))
    return [f"The layout has no place for {what} ({n:,})." for what, n in lost.items() if n]


def parse_pasted(text: str, files: Files) -> Treebank:
    """A tree for each sentence of the text. A line break ends one."""
    if len(text) > _LONGEST_PASTE:
        advice = "save the model, and use `clausewise roles label`"
        raise ClausewiseError(f"the text has over {_LONGEST_PASTE:,} characters; {advice}")
    lines = _NOT_TEXT.sub("\ufffd", text).splitlines()
    trees = Treebank.concatenate([one for one, _ in files.pasting_parser.stream_sentences(lines)])
    return trees if files.has_trees else bare_words(trees)
