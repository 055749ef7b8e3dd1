"""The choices of `roles score`."""

from typing import Literal

ScoredBy = Literal["heads", "spans"]  # what tells an argument, in each role's scores
SHOWN_ROLES = 20
