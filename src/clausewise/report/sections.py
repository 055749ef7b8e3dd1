"""Which part of the report each table belongs to."""

from dataclasses import replace

from clausewise.report.table import Table

_ROLE_TABLES = ("table_roles", "table1", "table2", "table3", "table4")
_TRANSLATION_TABLES = ("table_bleu", "table_aep")


def table_sections(tables: dict[str, Table]) -> dict[str, dict[str, Table]]:
    """The tables of `roles` and `translation`, headline first, and the `other` ones."""
    sections: dict[str, dict[str, Table]] = {"roles": {}, "translation": {}, "other": {}}
    known = [name for name in _ROLE_TABLES + _TRANSLATION_TABLES if name in tables]
    for name in dict.fromkeys([*known, *tables]):
        if name in _ROLE_TABLES or any(
            word in name for word in ("role", "suggest", "identification")
        ):
            sections["roles"][name] = tables[name]
        elif any(word in name for word in ("bleu", "aep", "translation")):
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
