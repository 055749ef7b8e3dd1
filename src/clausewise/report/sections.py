"""Which part of the report each table belongs to."""

from clausewise.report.table import Table

_ROLE_TABLES = ("table_roles", "table1", "table2", "table3", "table4")
_TRANSLATION_TABLES = ("table_bleu", "table_aep")


def table_sections(tables: dict[str, Table]) -> dict[str, dict[str, Table]]:
    """The tables of `roles` and `translation`, headline first, and the `other` ones."""
    sections: dict[str, dict[str, Table]] = {"roles": {}, "translation": {}, "other": {}}
    known = [name for name in _ROLE_TABLES + _TRANSLATION_TABLES if name in tables]
    for name in dict.fromkeys([*known, *tables]):
        if name in _ROLE_TABLES or "role" in name:
            sections["roles"][name] = tables[name]
        elif any(word in name for word in ("bleu", "aep", "translation")):
            sections["translation"][name] = tables[name]
        else:
            sections["other"][name] = tables[name]
    return sections
