"""A run's findings and tables as one Markdown page, for the manual."""

from pathlib import Path

from clausewise.files import write_lines
from clausewise.report.escaping import to_markdown
from clausewise.report.names import TIERS, described_role_systems, described_translators
from clausewise.report.page.accounts import account_tables
from clausewise.report.page.curves import curve_table
from clausewise.report.page.findings import findings
from clausewise.report.page.run import Run, table_sections
from clausewise.report.table import Table, markdown_lines
from clausewise.version import VERSION


def _section(title: str, systems: dict[str, str], tables: dict[str, Table]) -> list[str]:
    if not tables:
        return []
    lines = ["", f"## {title}"]
    if systems:
        lines += ["", *(f"- **{to_markdown(name)}**: {text}" for name, text in systems.items())]
    for table in tables.values():
        lines += ["", *markdown_lines(table, level=3)]
    return lines


def write_results_page(run: Run, path: Path) -> None:
    lines = [
        "# Results",
        "",
        f"Written by `snakemake results_page` from the config named {to_markdown(run.name)}, with "
        f"Clausewise {VERSION}. Do not edit it: run the rule again.",
    ]
    if run.synthetic:
        lines += ["", "**The data is synthetic.** These figures say nothing about real text."]
    if found := findings(run):
        lines += ["", "## Findings", ""]
        lines += [f"- **{to_markdown(lead)}** {to_markdown(detail)}" for lead, detail in found]
    for note in run.data_notes:
        lines += ["", to_markdown(note)]
    tables, role_systems = table_sections(run.tables), {}
    if run.f1_scores is not None:
        tiers = described_role_systems({*run.f1_scores["system"]} & {*TIERS})
        lines += _section("Role labelling", tiers, tables["f1"])
    if run.role_scores is not None:
        role_systems = described_role_systems(set(run.role_scores["system"]))
        tables["roles"]["figure4"] = curve_table(run.role_scores)
    translators = described_translators(run.translation_files)
    lines += _section("Roles beside the 2013 paper", role_systems, tables["roles"])
    lines += _section("Translation", translators, tables["translation"])
    lines += _section("More tables", {}, tables["other"])
    lines += _section("Data and cost", {}, account_tables(run))
    write_lines(path, lines)
