"""Corpora, as the library takes and gives them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from clausewise.corpus import editing
from clausewise.corpus.column import Column
from clausewise.corpus.formats import conversion, io
from clausewise.corpus.formats.conll.column_roles import is_writable
from clausewise.corpus.formats.standoff import treebank_beside
from clausewise.corpus.formats.suffixes import Target, chosen_layout
from clausewise.corpus.roles import RoleCorpus
from clausewise.errors import ClausewiseError
from clausewise.files import StrPath, composed
from clausewise.outputs import check_outputs
from clausewise.progress import note
from clausewise.settings.methods import Syntax

if TYPE_CHECKING:
    import pandas as pd  # slow to import, so only where a frame is made

    from clausewise.corpus.documents.labelled import LabelledSentence

DRAWN_SENTENCES = 10


@dataclass(frozen=True, eq=False)
class Corpus:
    """Parsed sentences, with or without roles. Sentences and words count from 0."""

    columns: RoleCorpus
    confidence: np.ndarray | None = None
    sources: Sequence[Path] = ()  # what it was made from, which writing must not replace

    def __post_init__(self) -> None:
        # The columns carry the confidence, so that it follows its arguments.
        if self.confidence is None:
            object.__setattr__(self, "confidence", self.columns.confidence)
        elif self.confidence is not self.columns.confidence:
            object.__setattr__(self, "columns", replace(self.columns, confidence=self.confidence))

    @classmethod
    def concatenate(cls, batches: Iterable["Corpus"]) -> "Corpus":
        parts = list(batches)
        sources = [*dict.fromkeys(path for part in parts for path in part.sources)]
        return cls(conversion.joined([part.columns for part in parts]), sources=sources)

    def __add__(self, other: "Corpus") -> "Corpus":
        return Corpus.concatenate([self, other]) if isinstance(other, Corpus) else NotImplemented

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, sentences: int | slice | Sequence[int]) -> "Corpus":
        return self._with(self.columns.select(np.atleast_1d(np.arange(len(self))[sentences])))

    def with_predicate(self, sentence: int, predicate: int, sense: str) -> "Corpus":
        """A copy in which this word is a predicate with this sense. It keeps any arguments."""
        word = self._word(sentence, predicate)
        return self._with(editing.with_sense(self.columns, word, _label(sense)))

    def without_predicate(self, sentence: int, predicate: int) -> "Corpus":
        """A copy without this predicate and its arguments."""
        others = np.arange(len(self.columns.predicates)) != self._frame(sentence, predicate)
        return self._with(self.columns.select_predicates(others))

    def with_role(
        self,
        sentence: int,
        predicate: int,
        argument: int,
        role: str,
        span: tuple[int, int] | None = None,
    ) -> "Corpus":
        """A copy in which the word `argument` has this role, in place of any that it had.

        `span` is the argument's first word and the word after its last.
        """
        frame, word = self._frame(sentence, predicate), self._word(sentence, argument)
        if span is not None:
            span = self._word(sentence, span[0]), self._word(sentence, span[1] - 1) + 1
            if not span[0] <= word < span[1]:
                raise ClausewiseError(f"the span does not hold its argument, word {argument}")
        return self._with(editing.with_role(self.columns, frame, word, _label(role), span))

    def without_role(self, sentence: int, predicate: int, argument: int) -> "Corpus":
        """A copy in which the word `argument` has no role under this predicate."""
        unwanted = self.columns.predicate_of == self._frame(sentence, predicate)
        unwanted &= self.columns.arguments == self._word(sentence, argument)
        if not unwanted.any():
            cause = f"has no role under predicate {predicate}"
            raise ClausewiseError(f"word {argument} of sentence {sentence} {cause}")
        return self._with(self.columns.select_arguments(~unwanted))

    def _with(self, columns: RoleCorpus) -> "Corpus":
        return Corpus(columns, sources=self.sources)

    def _word(self, sentence: int, word: int) -> int:
        if not 0 <= sentence < len(self):
            raise ClausewiseError(f"no sentence {sentence}: the corpus has {len(self)}, from 0")
        start, stop = self.columns.trees.offsets[sentence : sentence + 2].tolist()
        if not 0 <= word < stop - start:
            raise ClausewiseError(f"no word {word}: sentence {sentence} has {stop - start}, from 0")
        return int(start + word)

    def _frame(self, sentence: int, predicate: int) -> int:
        for frame in np.flatnonzero(self.columns.predicates == self._word(sentence, predicate)):
            return int(frame)
        cause = "is not a predicate; `with_predicate` makes it one"
        raise ClausewiseError(f"word {predicate} of sentence {sentence} {cause}")

    def sentences(self) -> "list[LabelledSentence]":
        """Each sentence with its frames, their text, and their offsets into the input."""
        from clausewise.corpus.documents.labelled import labelled_sentences

        return list(labelled_sentences(self.columns))

    def words(self) -> "pd.DataFrame":
        """A row for each word. A root's `head` is -1."""
        import pandas as pd

        trees = self.columns.trees
        names = ("form", "lemma", "upos", "xpos", "feats", "deprel")
        return pd.DataFrame(
            {
                "sentence": trees.sentence_of,
                "word": np.arange(len(trees.head)) - trees.offsets[trees.sentence_of],
                **{name: _categories(getattr(trees, name)) for name in names},
                "head": trees.head,
            }
        )

    def roles(self) -> "pd.DataFrame":
        """A row for each argument, with a `confidence` if a model labelled it."""
        import pandas as pd

        corpus, trees = self.columns, self.columns.trees
        predicates = corpus.predicates[corpus.predicate_of]
        sentences = trees.sentence_of[predicates]
        frame = pd.DataFrame(
            {
                "sentence": sentences,
                "predicate": predicates - trees.offsets[sentences],
                "sense": _categories(corpus.senses.take(corpus.predicate_of)),
                "argument": corpus.arguments - trees.offsets[sentences],
                "form": _categories(trees.form.take(corpus.arguments)),
                "role": _categories(corpus.roles),
            }
        )
        return frame if self.confidence is None else frame.assign(confidence=self.confidence)

    def write(self, path: StrPath, jsonl: bool = False, *, to: Target | None = None) -> None:
        """Write the layout `to`; or else that of the suffix, or the one that was read."""
        write_batches(path, [self], target_of(to, jsonl))

    def __repr__(self) -> str:
        return repr(self.columns).replace("RoleCorpus", "Corpus")

    def _repr_html_(self) -> str:
        from clausewise.report.page.drawing import draw_roles, with_style

        shown = range(min(len(self), DRAWN_SENTENCES))
        drawings = (draw_roles(self.columns.trees[i].forms, self.columns.frames(i)) for i in shown)
        return with_style("".join(drawings) + more_sentences(len(self)))


def more_sentences(total: int) -> str:
    return f"<p>and {total - DRAWN_SENTENCES:,} more</p>" if total > DRAWN_SENTENCES else ""


def _categories(column: Column) -> "pd.Categorical":
    import pandas as pd

    used = column.compacted()
    return pd.Categorical.from_codes(used.ids, categories=pd.Index(used.vocabulary))


def read(path: StrPath, syntax: Syntax = "predicted", *, treebank: StrPath | None = None) -> Corpus:
    """Read trees, with roles if the file has them. `syntax` picks CoNLL-2009's columns.

    `treebank` has the words of a stand-off or masked file. By default it is the one beside it.
    """
    columns = io.read_roles(path, syntax, unparsed=True, treebank=treebank)
    return Corpus(columns, sources=sources_of(path, treebank))


def join(*corpora: StrPath | Corpus | Iterable[StrPath | Corpus]) -> Corpus:
    """One corpus of several files or corpora, or of a list of them, in any layouts."""
    return Corpus.concatenate(
        one if isinstance(one, Corpus) else read(one)
        for some in corpora
        for one in ([some] if isinstance(some, str | PathLike | Corpus) else some)
    )


def target_of(to: Target | None, jsonl: bool) -> Target | None:
    """The layout that `to` and the older `jsonl` ask for between them."""
    if jsonl and to not in (None, "jsonl"):
        raise ClausewiseError(f"the output cannot be both JSON Lines and {to}")
    return "jsonl" if jsonl else to


def write_batches(path: StrPath, batches: Iterable[Corpus], to: Target | None = None) -> None:
    """Write a corpus as its parts come, and say what the layout could not hold.

    A suffix at odds with `to` is refused before the first part is asked for.
    """

    def checked(batch: Corpus) -> RoleCorpus:
        check_outputs([Path(path)], batch.sources)
        return batch.columns

    lost = io.write_converted(path, map(checked, batches), chosen_layout(path, to))
    if losses := [f"{what} ({count:,})" for what, count in lost.items()]:
        note(f"warning: the output's layout has no place for {'; '.join(losses)}")


def _label(label: str) -> str:
    if not isinstance(label, str) or not is_writable(label):
        raise ClausewiseError(f"{label!r} cannot be the name of a role or a sense")
    return composed(label.strip())


def sources_of(*inputs: object) -> list[Path]:
    """The files and folders behind some paths and corpora."""
    named = [Path(one) for one in inputs if isinstance(one, str | PathLike) and str(one) != "-"]
    named += [treebank for path in named for treebank in treebank_beside(path)]
    corpora = [one for one in inputs if isinstance(one, Corpus)]
    return [path.absolute() for path in named] + [path for one in corpora for path in one.sources]
