"""A role labeller, as the library takes and gives it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from clausewise.corpus.documents.labelled import LabelledSentence
from clausewise.errors import ClausewiseError
from clausewise.files import StrPath
from clausewise.library.corpora import Corpus
from clausewise.library.parsing import ParserChoice
from clausewise.outputs import check_outputs
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.settings.methods import Given

if TYPE_CHECKING:
    import pandas as pd  # slow to import, so only where a frame is made

    from clausewise.roles.methods import Trained  # it imports all of training
    from clausewise.roles.student.agreement import Agreement


@dataclass(frozen=True, eq=False)
class RoleModel:
    """A role labeller. One that was just trained also knows what training found out."""

    labeller: Labeller
    training: "Trained | None" = None
    sources: Sequence[Path] = ()  # what it was trained from, which saving must not replace
    agreement: "Agreement | None" = None  # of a student with its teacher
    _parsers: dict[tuple[object, ...], ParserChoice] = field(default_factory=dict, init=False)

    @classmethod
    def load(cls, folder: StrPath) -> "RoleModel":
        return cls(Labeller.load(folder))

    def save(self, folder: StrPath) -> None:
        check_outputs([Path(folder)], self.sources)
        self.labeller.save(folder)

    def label(
        self,
        text: str | Iterable[str] | Corpus,
        given: Given = "nothing",
        *,
        split_sentences: bool = False,
        parser: StrPath | None = None,
        lang: str | None = None,
        threads: int | None = None,
        check: bool = True,
    ) -> list[LabelledSentence]:
        """The labelled sentences of a string, of several, or of a corpus. A string is never a path.

        Each string is one sentence, unless `split_sentences`. Character offsets index the string.
        """
        from clausewise.library.roles.labelling import label_batches  # which imports this module

        if not isinstance(text, Corpus):
            text = [text] if isinstance(text, str) else list(text)
        batches = label_batches(self, text, given, threads, parser, lang, check, split_sentences)
        return Corpus.concatenate(batches).sentences()

    def parser_choice(
        self, folder: StrPath | None, lang: str | None, threads: int | None, check: bool
    ) -> ParserChoice:
        """The named parser, or else the model's own. It stays open, until its folder changes."""
        changed = folder and Path(folder).is_dir() and Path(folder).stat().st_mtime_ns
        choice = ParserChoice(folder, lang, self.labeller.parser, threads, check)
        return self._parsers.setdefault((folder, changed, lang, threads, check), choice)

    def mapping(self) -> "pd.DataFrame":
        """How often each source role (rows) met each target role (columns) in the bitext."""
        import pandas as pd

        if self.training is None or not self.training.mapping:
            raise ClausewiseError("only a model straight from `bootstrap` has a role mapping")
        return pd.DataFrame.from_dict(self.training.mapping, orient="index").fillna(0).astype(int)

    def summary(self) -> str:
        """The cross-validated estimates, and the role mapping; or how near a student came."""
        from clausewise.roles.summary import training_summary

        if self.agreement:
            return "\n".join(self.agreement.lines())
        return "\n".join(training_summary(self.training) if self.training else [])

    def __repr__(self) -> str:
        return (
            f"<RoleModel: {len(self.labeller.roles.scorer.labels)} roles>\n{self.summary()}".strip()
        )


def opened_model(model: StrPath | RoleModel) -> RoleModel:
    return RoleModel.load(model) if isinstance(model, str | PathLike) else model
