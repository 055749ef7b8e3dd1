"""What leaves a project: its accepted sentences, its model, and labels for pasted text."""

import re
from collections import Counter
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from clausewise.annotation.contents import Files, bare_words, for_model
from clausewise.annotation.guessing import guess
from clausewise.annotation.learning.training import Trainer
from clausewise.annotation.records import SentenceView
from clausewise.annotation.role_table import RoleTable
from clausewise.annotation.store import Entry, storing
from clausewise.annotation.views import view_of
from clausewise.corpus.formats import io
from clausewise.corpus.formats.suffixes import Suffix, Target, chosen_layout
from clausewise.corpus.roles import SPAN_LAYOUTS, Layout, RoleCorpus
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.spans import argument_spans
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError, InputError
from clausewise.files import StrPath
from clausewise.outputs import check_outputs
from clausewise.roles.labeller.pipeline import MODEL_KIND, Labeller
from clausewise.store import check_model_target
from clausewise.syntax.plain import PlainParser

_NOT_TEXT = re.compile(r"[\0\ud800-\udfff]")
_LONGEST_PASTE = 100_000
_NO_MODEL = "there is no model yet; accept a sentence with an argument first"
_ONLY_TREES = (
    "The project has no parser, so its model takes only trees. To label raw text, give "
    "`clausewise roles label` a parser: --parser DIR, or --lang CODE (such as en) for Stanza's."
)


def export(
    trainer: Trainer, accepted: dict[int, Entry], path: Path, to: Target | None, overwrite: bool
) -> list[str]:
    _check_output(trainer.files, path, overwrite)
    if not accepted:
        raise ClausewiseError("no sentence has been accepted yet")
    layout = Layout(chosen_layout(path, to).usual or Layout.MISC)
    corpus, lost = _heads_or_spans(trainer.corpus(accepted), layout)
    with storing(path):
        lost += io.write_converted(path, [corpus], Suffix({}, layout))
    return [f"The layout has no place for {what} ({count:,})." for what, count in lost.items()]


def _heads_or_spans(corpus: RoleCorpus, layout: Layout) -> tuple[RoleCorpus, Counter[str]]:
    """Every label has a head and a span. Count those that a layout of only one cannot give back."""
    spans, plain = argument_spans(corpus), replace(corpus, spans=None)
    if layout in (Layout.UP_ENGLISH, Layout.CONLL2009):
        moved = (argument_spans(plain) != spans).any(axis=1)
        return plain, Counter({"spans that differ from the tree's": int(np.sum(moved))})
    inner = int(np.sum(corpus.arguments != spans[:, 0])) if layout in SPAN_LAYOUTS else 0
    return corpus, Counter({"heads that are not their span's first word": inner})


def save_model(
    trainer: Trainer, accepted: dict[int, Entry], folder: StrPath | None, overwrite: bool
) -> Path:
    files = trainer.files
    if folder is not None:
        _check_output(files, Path(folder), overwrite)
        check_model_target(folder, MODEL_KIND)
    if (labeller := trainer.train(trainer.examples(accepted), calibrated=True)) is None:
        raise ClausewiseError(_NO_MODEL)
    parser = files.parser if files.has_trees else PlainParser().to_bundle()
    # A few accepted sentences would tell too little of the language for the model's checks.
    scheme = labeller.scheme if files.start else Scheme.of(for_model(files.sample()))
    numbered = (files.folder / "models" / str(number) for number in count(1))
    target = Path(folder or next(path for path in numbered if not path.exists()))
    with storing(target):
        replace(labeller, parser=parser, scheme=scheme).save(target)
    return target


def model_warnings(files: Files) -> list[str]:
    return [_ONLY_TREES] if files.has_trees and files.contents.parser is None else []


def _check_output(files: Files, path: Path, overwrite: bool) -> None:
    if path.resolve().is_relative_to(files.folder.resolve()):
        raise InputError(path, None, f"lies inside the project {files.folder}; write elsewhere")
    check_outputs([path], map(Path, files.contents.sources))
    if not overwrite and (path.is_file() or any(path.glob("*"))):
        raise InputError(path, None, "exists already; choose another name")


def label_pasted(
    text: str, files: Files, labeller: Labeller | None, roles: RoleTable
) -> list[SentenceView]:
    """The guesses for each sentence of the text. A line break ends one."""
    if labeller is None:
        raise ClausewiseError(_NO_MODEL)
    if len(text) > _LONGEST_PASTE:
        advice = "save the model, and use `clausewise roles label`"
        raise ClausewiseError(f"the text has over {_LONGEST_PASTE:,} characters; {advice}")
    lines = _NOT_TEXT.sub("\ufffd", text).splitlines()
    trees = Treebank.concatenate([one for one, _ in files.pasting_parser.stream_sentences(lines)])
    trees = trees if files.has_trees else bare_words(trees)
    guesses = zip(trees, guess(labeller, trees), strict=True)
    return [view_of(-1, sentence, Entry(draft=frames), roles) for sentence, frames in guesses]
