"""A role labeller, as the library takes and gives it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from clausewise.errors import ClausewiseError
from clausewise.files import StrPath
from clausewise.outputs import check_outputs
from clausewise.roles import methods
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.summary import training_summary

if TYPE_CHECKING:
    import pandas as pd  # slow to import, so only where a frame is made


@dataclass(frozen=True, eq=False)
class RoleModel:
    """A role labeller. One that was just trained also knows what training found out."""

    labeller: Labeller
    training: methods.Trained | None = None
    sources: Sequence[Path] = ()  # what it was trained from, which saving must not replace

    @classmethod
    def load(cls, folder: StrPath) -> "RoleModel":
        return cls(Labeller.load(folder))

    def save(self, folder: StrPath) -> None:
        check_outputs([Path(folder)], self.sources)
        self.labeller.save(folder)

    def mapping(self) -> "pd.DataFrame":
        """How often each source role (rows) met each target role (columns) in the bitext."""
        import pandas as pd

        if self.training is None or not self.training.mapping:
            raise ClausewiseError("only a model straight from `bootstrap` has a role mapping")
        return pd.DataFrame.from_dict(self.training.mapping, orient="index").fillna(0).astype(int)

    def summary(self) -> str:
        """The cross-validated estimates, and the role mapping."""
        return "\n".join(training_summary(self.training) if self.training else [])

    def __repr__(self) -> str:
        return (
            f"<RoleModel: {len(self.labeller.roles.scorer.labels)} roles>\n{self.summary()}".strip()
        )
