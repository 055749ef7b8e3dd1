"""What a run left behind, gathered for the report and the results page."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from clausewise.files import read_json, read_lines
from clausewise.report.table import Table, read_table, read_tsv

_F1_TABLES = ("table_f1", "table_f1_sizes")
_ROLE_TABLES = ("table_roles", "table1", "table2", "table3", "table4")
_TRANSLATION_TABLES = (
    "table_bleu",
    "table_meaning",
    "table_pairs",
    "table_pairs_meaning",
    "table_aep",
)

Record = dict[str, Any]


@dataclass
class Run:
    """A run's result files. All are optional: it may have only roles, or only translation."""

    name: str
    synthetic: bool = False
    data_notes: list[str] = field(default_factory=list)
    table_files: list[Path] = field(default_factory=list)
    f1_file: Path | None = None
    role_score_file: Path | None = None
    role_detail_files: list[Path] = field(default_factory=list)
    languages: tuple[str, str] | None = None  # of the main translator
    source_file: Path | None = None
    reference_file: Path | None = None
    translation_files: dict[str, Path] = field(default_factory=dict)
    explanation_files: list[Path] = field(default_factory=list)
    summary_files: list[Path] = field(default_factory=list)
    benchmark_folder: Path | None = None

    @cached_property
    def tables(self) -> dict[str, Table]:
        return {path.stem: read_table(path) for path in self.table_files}

    @cached_property
    def f1_scores(self) -> pd.DataFrame | None:
        return read_tsv(self.f1_file) if self.f1_file else None

    @cached_property
    def role_scores(self) -> pd.DataFrame | None:
        return read_tsv(self.role_score_file) if self.role_score_file else None

    @cached_property
    def bleu_scores(self) -> pd.DataFrame | None:
        """`table_bleu` as numbers, by system."""
        table = self.tables.get("table_bleu")
        return table.frame.infer_objects().set_index("system") if table else None

    def role_details(self) -> list[Record]:
        return [read_json(path) for path in self.role_detail_files]

    def explanations(self) -> list[list[Record]]:
        """For each explained system, one record a sentence."""
        return [list(map(json.loads, read_lines(path))) for path in self.explanation_files]

    def summaries(self) -> list[Record]:
        return [read_json(path) for path in self.summary_files]


def table_sections(tables: dict[str, Table]) -> dict[str, dict[str, Table]]:
    """The tables of `f1`, `roles` and `translation`, headline first, and the `other` ones."""
    sections: dict[str, dict[str, Table]] = {"f1": {}, "roles": {}, "translation": {}, "other": {}}
    known = [name for name in _F1_TABLES + _ROLE_TABLES + _TRANSLATION_TABLES if name in tables]
    for name in dict.fromkeys([*known, *tables]):
        if name in _F1_TABLES:
            sections["f1"][name] = tables[name]
        elif name in _ROLE_TABLES or any(
            word in name for word in ("role", "suggest", "identification")
        ):
            sections["roles"][name] = tables[name]
        elif any(word in name for word in ("bleu", "aep", "translation", "meaning", "pairs")):
            sections["translation"][name] = tables[name]
        else:
            sections["other"][name] = tables[name]
    return {name: _notes_once(section) for name, section in sections.items()}


def _notes_once(tables: dict[str, Table]) -> dict[str, Table]:
    """The tables without repeated notes. Each one's files have all; on a page once is enough."""
    first_under: dict[str, str] = {}
    shortened = {}
    for name, table in tables.items():
        notes = [note for note in table.notes if note not in first_under]
        earlier = dict.fromkeys(first_under[note] for note in table.notes if note in first_under)
        first_under |= dict.fromkeys(notes, table.title.partition(". ")[0])
        if earlier:
            notes.append(f"See also the notes under “{'” and “'.join(earlier)}”.")
        shortened[name] = replace(table, notes=notes)
    return shortened
