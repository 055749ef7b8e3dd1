"""Checking and converting role corpora."""

from pathlib import Path

from clausewise.corpus.checks.roles import CorpusReport, check_file
from clausewise.corpus.formats.suffixes import Target, chosen_layout
from clausewise.corpus.roles import Layout
from clausewise.errors import ClausewiseError
from clausewise.files import StrPath
from clausewise.library.corpora import Corpus, read, sources_of
from clausewise.library.parsing import ParserChoice
from clausewise.library.texts import name_of
from clausewise.outputs import check_outputs
from clausewise.settings.methods import Syntax


def check(corpus: StrPath, *, treebank: StrPath | None = None) -> CorpusReport:
    """Every fault of a role corpus with its line, its likely typing errors, and its role counts."""
    return check_file(corpus, treebank)


def convert(
    corpus: StrPath | Corpus,
    output: StrPath,
    to: Target | None = None,
    *,
    treebank: StrPath | None = None,
    syntax: Syntax = "predicted",
    parser: StrPath | None = None,
    lang: str | None = None,
    threads: int | None = None,
    check: bool = True,
) -> None:
    """Write a corpus in the layout `to`, or in the one that the output's suffix names.

    A `parser`, or Stanza's for `lang`, gives it new trees, and so gives bare spans their heads.
    """
    choice = chosen_layout(output, to)
    if choice.usual is None and Path(output).suffix != ".parquet":
        raise ClausewiseError("give --to LAYOUT, or an output whose suffix names one")
    if to is None and choice.usual == Layout.MISC:
        to = "conllu"  # and not the layout that it has already
    check_outputs([Path(output)], sources_of(corpus, treebank))
    given = corpus if isinstance(corpus, Corpus) else read(corpus, syntax, treebank=treebank)
    if (parsing := ParserChoice(parser, lang, None, threads, check)).given:
        given = Corpus(parsing.parse(name_of(corpus), given.columns), sources=given.sources)
    given.write(output, to=to)
