"""One system's predictions on one evaluation set: what the tables are computed from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from clausewise.corpus.column import Column
from clausewise.evaluation.role_scores import same_roles
from clausewise.files import StrPath, atomic_path


class Condition(NamedTuple):
    """What a system was trained on; `target` is the language that it labels."""

    source: str
    target: str
    setup: str  # projection or symmetric
    size: int
    sample: int


@dataclass(frozen=True, eq=False)
class Measurement:
    """The gold and the predicted role of each argument in a test set."""

    condition: Condition
    system: str
    test: str  # test or ood; dev while developing
    gold: Column
    predicted: Column
    sentences: np.ndarray  # of each argument
    details: dict[str, float] = field(default_factory=dict)  # such as the convergence rate

    @cached_property
    def correct(self) -> np.ndarray:
        return same_roles(self.gold, self.predicted)

    @property
    def accuracy(self) -> float:
        """The share of right arguments, in percent."""
        return 100 * float(self.correct.mean())


def write_measurements(path: StrPath, measurements: Sequence[Measurement]) -> None:
    """Write Parquet with one row for each measurement."""
    rows = [
        {
            **one.condition._asdict(),
            "system": one.system,
            "test": one.test,
            "gold_roles": one.gold.vocabulary,
            "gold": one.gold.ids.astype(np.int32),
            "predicted_roles": one.predicted.vocabulary,
            "predicted": one.predicted.ids.astype(np.int32),
            "sentences": one.sentences.astype(np.int32),
            "detail_names": list(one.details),
            "details": [float(value) for value in one.details.values()],
        }
        for one in measurements
    ]
    with atomic_path(path) as partial:
        pq.write_table(pa.Table.from_pylist(rows), partial, compression="zstd")


def read_measurements(paths: Iterable[StrPath]) -> list[Measurement]:
    tables = [pq.ParquetFile(path).read() for path in paths]
    return [_measurement(table, row) for table in tables for row in range(len(table))]


def _measurement(table: pa.Table, row: int) -> Measurement:
    cell = {name: table[name][row] for name in table.column_names}

    def column(name: str) -> Column:
        return Column(cell[name].values.to_numpy(), cell[f"{name}_roles"].as_py())

    return Measurement(
        Condition(*(cell[name].as_py() for name in Condition._fields)),
        cell["system"].as_py(),
        cell["test"].as_py(),
        column("gold"),
        column("predicted"),
        cell["sentences"].values.to_numpy(),
        dict(zip(cell["detail_names"].as_py(), cell["details"].as_py(), strict=True)),
    )
