"""Labelling text, and choosing text to annotate."""

from collections.abc import Iterator
from typing import get_args

import numpy as np

from clausewise.corpus.roles import RoleCorpus
from clausewise.errors import InputError
from clausewise.files import StrPath
from clausewise.library.corpora import Corpus, sources_of
from clausewise.library.documents import document_batches
from clausewise.library.parsing import ParserChoice
from clausewise.library.roles.model import RoleModel, opened_model
from clausewise.library.texts import Text, name_of
from clausewise.progress import note
from clausewise.roles import suggestion
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.runtime.threads import available_cores
from clausewise.settings.methods import Given

BATCH_WORDS = 70_000


def label(
    model: StrPath | RoleModel,
    text: Text,
    given: Given = "nothing",
    threads: int | None = None,
    *,
    parser: StrPath | None = None,
    lang: str | None = None,
    check: bool = True,
    split_sentences: bool = False,
) -> Corpus:
    """Label the text, keeping its own `predicates`, its `arguments` too, or `nothing`.

    Raw text, and trees in another scheme than the model's, go through `parser`, Stanza's models
    for `lang`, or the model's own parser. A raw line is one sentence, unless `split_sentences`.
    """
    return Corpus.concatenate(
        label_batches(model, text, given, threads, parser, lang, check, split_sentences)
    )


def label_batches(
    model: StrPath | RoleModel,
    text: Text,
    given: Given,
    threads: int | None,
    parser: StrPath | None,
    lang: str | None,
    check: bool,
    split_sentences: bool = False,
) -> Iterator[Corpus]:
    """The sentences of `label`, a few at a time."""
    opened, cores = opened_model(model), threads or available_cores()
    choice = opened.parser_choice(parser, lang, cores, check)
    batches = (
        batch.select(rows)
        for batch in _to_label(opened.labeller, text, given, choice, split_sentences)
        for rows in np.array_split(np.arange(len(batch)), 1 + len(batch.trees.head) // BATCH_WORDS)
    )
    sources = sources_of(model, text)
    for corpus, confidence in opened.labeller.label_batches(batches, given, cores):
        yield Corpus(corpus, confidence, sources)


def suggest(
    model: StrPath | RoleModel,
    pool: Text,
    count: int,
    given: Given = "nothing",
    *,
    parser: StrPath | None = None,
    lang: str | None = None,
    threads: int | None = None,
    check: bool = True,
    split_sentences: bool = False,
) -> Corpus:
    """The sentences most worth annotating next, labelled for correction."""
    opened = opened_model(model)
    choice = opened.parser_choice(parser, lang, threads, check)
    batches = _to_label(opened.labeller, pool, given, choice, split_sentences)
    chosen = suggestion.suggest(
        opened.labeller, RoleCorpus.concatenate(list(batches)), count, given
    )
    if len(chosen) < count:
        note(f"The pool has only {len(chosen):,} different sentences")
    return Corpus(chosen, sources=sources_of(model, pool))


def _to_label(
    labeller: Labeller, text: Text, given: Given, choice: ParserChoice, split_sentences: bool
) -> Iterator[RoleCorpus]:
    if given not in get_args(Given):
        raise ValueError(f"`given` is 'arguments', 'predicates' or 'nothing', not {given!r}")
    batches = document_batches(text, split_sentences)
    for number, batch in enumerate(choice.suited(name_of(text), batches, labeller.scheme)):
        if number == 0 and given != "nothing" and len(batch) and not len(getattr(batch, given)):
            raise InputError(name_of(text), None, f"marks no {given}; use `--given nothing`")
        yield batch
