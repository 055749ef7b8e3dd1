"""The cells of a table that hold more than a plain number, and the text of any cell."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import pandas as pd

DEFAULT_DECIMALS = 2
SMALLEST_P = 0.001


@dataclass(frozen=True)
class Quantity:
    """A number with its own precision. A mean has a standard deviation, and a gain its sign."""

    value: float
    decimals: int = DEFAULT_DECIMALS
    spread: float | None = None
    signed: bool = False


@dataclass(frozen=True)
class PValue:
    p: float


@dataclass(frozen=True)
class Joined:
    """Several numbers in one cell."""

    values: list[float]
    separator: str


CELL_TYPES = {kind.__name__: kind for kind in (Quantity, PValue, Joined)}


def draw(cell: Any, decimals: int = DEFAULT_DECIMALS) -> str:
    """A cell as it is shown. `decimals` is for plain floats."""
    match cell:
        case Quantity(value, places, spread, signed):
            mean = f"{value:{'+' * signed},.{places}f}"
            return mean if pd.isna(spread) else f"{mean} ± {spread:.{places}f}"
        case PValue(p):
            return f"<{SMALLEST_P}" if p < SMALLEST_P else f"{p:.3f}"
        case Joined(values, separator):
            return separator.join(map(str, values))
    if pd.isna(cell):
        return ""
    if isinstance(cell, bool) or not isinstance(cell, Real):
        return str(cell)
    return f"{cell:,}" if isinstance(cell, Integral) else f"{cell:,.{decimals}f}"
