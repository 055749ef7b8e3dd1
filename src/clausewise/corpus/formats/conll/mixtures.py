"""Files of two layouts that were appended, where reading one would pass over the other's roles."""

import numpy as np

from clausewise.corpus.formats.conll import finnish, ten_columns
from clausewise.corpus.formats.conll.misc_roles import MISC_ATTRIBUTES
from clausewise.corpus.formats.faults import Faults
from clausewise.corpus.roles import Layout, RoleCorpus

_MARKS = {Layout.MISC: ten_columns.SENSE, Layout.FINNISH: finnish.SENSE, **MISC_ATTRIBUTES}
_MAY_HIDE_THEM = {Layout.UP_ENGLISH, *_MARKS}


class Mixture:
    """The marks of other layouts in one file's MISC.

    Roles may be laid over a treebank that has its own, and then some sentences have both.
    """

    def __init__(self) -> None:
        self._first_lines: dict[Layout, int | None] = {}
        self._overlaid: set[Layout] = set()
        self._own: Layout | None = None

    def add(self, batch: RoleCorpus) -> None:
        if batch.layout not in _MAY_HIDE_THEM:
            return
        trees, has_roles = batch.trees, np.diff(batch.predicate_offsets) > 0
        self._own = batch.layout if has_roles.any() else self._own
        cells = "|".join(["", *trees.misc.vocabulary])
        for layout, name in _MARKS.items():
            if layout != batch.layout and (mark := f"|{name}=") in cells:
                marked = trees.misc.matches({x for x in trees.misc.vocabulary if mark in f"|{x}"})
                self._first_lines.setdefault(layout, trees.first_line(marked))
                if has_roles[trees.sentence_of[marked]].any():
                    self._overlaid.add(layout)

    def refuse(self, faults: Faults) -> None:
        for layout, line in self._first_lines.items():
            if self._own and line and layout not in self._overlaid:
                cause = f"has roles in the layout {layout} here, and in {self._own} elsewhere"
                advice = "keep them in two files: training takes several, and so does `cw.join`"
                faults.refuse(line, f"{cause}; {advice}")
