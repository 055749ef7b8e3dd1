"""Aligning words."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from clausewise.corpus.checks.bitext import check_bitext
from clausewise.corpus.formats.io import read_tokens
from clausewise.corpus.formats.parallel.languages import LanguageChoice
from clausewise.corpus.formats.text import tokenised_lines
from clausewise.corpus.links import Links
from clausewise.corpus.tokens import Tokens
from clausewise.errors import ClausewiseError
from clausewise.files import Block, StrPath
from clausewise.library.bitexts import checked_sides
from clausewise.library.corpora import Corpus
from clausewise.library.texts import name_of
from clausewise.outputs import check_outputs
from clausewise.runtime.threads import available_cores, thread_map
from clausewise.settings.methods import (
    DEFAULT_SYMMETRISATION,
    Alignment,
    AlignmentModel,
    Symmetrisation,
)
from clausewise.store import check_model_target

Words = StrPath | Corpus | Sequence[Sequence[str]]
"""A file of trees or of tokenised text, a corpus, or a list of word lists."""


def align(
    source: Words,
    target: Words | None = None,
    method: Symmetrisation = DEFAULT_SYMMETRISATION,
    threads: int | None = None,
    *,
    model: AlignmentModel | None = None,
    save: StrPath | None = None,
    aligner: StrPath | None = None,
    fast_align: StrPath | None = None,
    languages: tuple[str, str] | None = None,
) -> Links:
    """Link the words of two files, corpora or lists of word lists, or of one file with both sides.

    It trains a `model` (by default `hmm`) and can `save` it, or uses a saved `aligner`, or runs the
    program `fast_align`. Item `i` of the result lists pair `i`'s `(source word, target word)`.
    `languages` picks the source and the target of a TMX file or an OPUS zip.
    """
    from clausewise.alignment.aligner import MODEL_KIND, load_aligner, train_aligner
    from clausewise.alignment.external import run_fast_align

    if sum(map(bool, (aligner, fast_align, model or save))) > 1:
        raise ClausewiseError("--aligner and --fast-align go with no other, nor --model or --save")
    if languages and target is not None:
        raise ClausewiseError("--languages goes with one file that holds both sides")
    if save:
        files = [Path(side) for side in (source, target) if isinstance(side, str | PathLike)]
        check_outputs([Path(save)], files)
        check_model_target(save, MODEL_KIND)
    cores = threads or available_cores()
    saved = load_aligner(aligner) if aligner else None
    sides = _read_one(source, languages) if target is None else _read(source, target, cores)
    if fast_align:
        return run_fast_align(fast_align, *sides, cores).symmetrised(method)
    trained = saved or train_aligner(*sides, model or Alignment.model, cores)
    if save:
        trained.save(save)
    names = (
        name_of(source, "the source"),
        name_of(source if target is None else target, "the target"),
    )
    return trained.align(*sides, cores, names).symmetrised(method)


def _read_one(file: Words, languages: tuple[str, str] | None) -> tuple[Tokens, Tokens]:
    if not isinstance(file, str | PathLike):
        raise TypeError("give two sides, or one file that holds both")
    sides = checked_sides(file, LanguageChoice(languages))
    with sides.locating_faults():
        first, second = (Block.of_lines(file, side) for side in (sides.source, sides.target))
        return tokenised_lines(first), tokenised_lines(second)


def _read(source: Words, target: Words, threads: int) -> tuple[Tokens, Tokens]:
    first, second = thread_map(_tokens, (source, target), threads)
    check_bitext(name_of(source, "the source"), first, name_of(target, "the target"), second)
    return first, second


def _tokens(side: Words) -> Tokens:
    if isinstance(side, Corpus):
        return side.columns.trees.tokens()
    if isinstance(side, str | PathLike):
        return read_tokens(side)
    if any(isinstance(sentence, str) for sentence in side):
        raise TypeError("give each sentence as a list of words")
    return Tokens.from_sentences(side)
