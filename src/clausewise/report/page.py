"""The report: one HTML page that needs no other file and no network."""

from pathlib import Path

from markupsafe import Markup

from clausewise.files import write_lines
from clausewise.report import curves, explorer, names
from clausewise.report.accounts import account_tables
from clausewise.report.drawing import draw_pair
from clausewise.report.findings import findings
from clausewise.report.role_views import heat_map, role_table
from clausewise.report.run import Record, Run
from clausewise.report.sections import table_sections
from clausewise.report.templating import TEMPLATES
from clausewise.version import VERSION


def _language(details: Record) -> Record:
    return {
        "source": names.language_name(details["source"]),
        "target": names.language_name(details["target"]),
        "heat_maps": [heat_map(entry) for entry in details["correspondence"] if entry["counts"]],
        "roles": role_table(details["confusions"]),
        "examples": [draw_pair(example) for example in details["examples"]],
    }


def _roles(run: Run) -> Record | None:
    if run.role_scores is None:
        return None
    panels = curves.panels(run.role_scores)
    drawn = {system for panel in panels for system in panel.systems}
    return {
        "systems": names.described_role_systems(set(run.role_scores["system"])),
        "curves": [(panel.title, Markup(curves.inline_svg(panel))) for panel in panels],
        "legend": [
            (names.role_system_name(system), colour, curves.MARKER_GLYPHS[marker])
            for system, (colour, marker) in curves.STYLES.items()
            if system in drawn
        ],
        "curve_table": curves.curve_table(run.role_scores),
        "languages": [_language(details) for details in run.role_details()],
    }


def _translation(run: Run) -> Record | None:
    if not run.translation_files:
        return None
    systems = list(run.translation_files)
    return {
        "systems": names.described_translators(systems),
        "system": "best" if "best" in systems else systems[-1],
        "baseline": "phrase" if "phrase" in systems else systems[0],
        "data": explorer.packed(explorer.explorer_sentences(run)),
    }


def write_page(run: Run, path: Path) -> None:
    tables, accounts = table_sections(run.tables), account_tables(run)
    roles, translation = _roles(run), _translation(run)
    contents = {"figure4": "Figure 4. Learning curves"} if roles else {}
    for section in (*tables.values(), accounts):
        contents |= {name: table.title for name, table in section.items()}
    page = TEMPLATES.get_template("page.html").render(
        run=run,
        version=VERSION,
        findings=findings(run),
        contents=contents,
        tables=tables,
        roles=roles,
        translation=translation,
        accounts=accounts,
    )
    write_lines(path, [page])
