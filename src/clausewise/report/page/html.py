"""The report: one HTML page that needs no other file and no network."""

import base64
import gzip
import json
from pathlib import Path

from markupsafe import Markup
from sacrebleu.metrics import BLEU

from clausewise.errors import InputError
from clausewise.files import read_lines, write_lines
from clausewise.report import names
from clausewise.report.page import curves
from clausewise.report.page.accounts import account_tables
from clausewise.report.page.drawing import TEMPLATES, draw_derivation, draw_pair
from clausewise.report.page.findings import findings
from clausewise.report.page.role_views import heat_map, role_table
from clausewise.report.page.run import Record, Run, table_sections
from clausewise.translation.recipes import AEP_SYSTEMS, BASELINE, DEFAULT_SYSTEM
from clausewise.version import VERSION


def _language(details: Record) -> Record:
    return {
        "source": names.language_name(details["source"]),
        "target": names.language_name(details["target"]),
        "heat_maps": [heat_map(entry) for entry in details["correspondence"] if entry["counts"]],
        "roles": role_table(details["confusions"]),
        "examples": [draw_pair(example) for example in details["examples"]],
    }


def _figure(panels: list[curves.Panel]) -> Record:
    drawn = {system for panel in panels for system in panel.systems}
    return {
        "curves": [(panel.title, Markup(curves.inline_svg(panel))) for panel in panels],
        "legend": [
            (names.role_system_name(system), colour, curves.MARKER_GLYPHS[marker])
            for system, (colour, marker) in curves.STYLES.items()
            if system in drawn
        ],
    }


def _f1(run: Run) -> Record | None:
    if run.f1_scores is None:
        return None
    systems = names.described_role_systems({*run.f1_scores["system"]} & {*names.TIERS})
    return {"systems": systems, **_figure(curves.f1_panels(run.f1_scores))}


def _roles(run: Run) -> Record | None:
    if run.role_scores is None:
        return None
    return {
        "systems": names.described_role_systems(set(run.role_scores["system"])),
        **_figure(curves.panels(run.role_scores)),
        "curve_table": curves.curve_table(run.role_scores),
        "languages": [_language(details) for details in run.role_details()],
    }


def _translation(run: Run) -> Record | None:
    if not run.translation_files:
        return None
    systems = list(run.translation_files)
    return {
        "direction": "{} to {}.".format(*map(names.language_name, run.languages))
        if run.languages
        else "",
        "has_aeps": any(system in AEP_SYSTEMS for system in systems),
        "systems": names.described_translators(systems),
        "system": DEFAULT_SYSTEM if DEFAULT_SYSTEM in systems else systems[-1],
        "baseline": BASELINE if BASELINE in systems else systems[0],
        "data": _packed(_explorer_sentences(run)),
    }


def write_page(run: Run, path: Path) -> None:
    tables, accounts = table_sections(run.tables), account_tables(run)
    roles, translation = _roles(run), _translation(run)
    contents = {name: table.title for name, table in tables["f1"].items()}
    contents |= {"figure4": "Figure 4. Learning curves"} if roles else {}
    for section in (*tables.values(), accounts):
        contents |= {name: table.title for name, table in section.items()}
    page = TEMPLATES.get_template("page.html").render(
        run=run,
        version=VERSION,
        findings=findings(run),
        contents=contents,
        tables=tables,
        f1=_f1(run),
        roles=roles,
        translation=translation,
        accounts=accounts,
    )
    write_lines(path, [page])


def _explorer_sentences(run: Run) -> list[Record]:
    """The translation explorer's data: every test sentence under every system."""
    assert run.source_file and run.reference_file
    sources = read_lines(run.source_file)
    paths = [run.reference_file, *run.translation_files.values()]
    references, *outputs = columns = [read_lines(path) for path in paths]
    explanations = run.explanations()
    for path, lines in zip(paths + run.explanation_files, columns + explanations, strict=True):
        if len(lines) != len(sources):
            raise InputError(path, None, f"has {len(lines)} lines for {len(sources)} sentences")
    bleu, sentences = BLEU(lowercase=True, effective_order=True), []
    for line, (source, reference) in enumerate(zip(sources, references, strict=True)):
        texts = [output[line] for output in outputs]
        scores = {text: bleu.sentence_score(text, [reference]).score for text in set(texts)}
        records = [system[line] for system in explanations]
        sentences.append(
            {
                "line": line + 1,
                "source": source,
                "reference": reference,
                "outputs": texts,
                "scores": [round(scores[text], 1) for text in texts],
                "derivations": {record["system"]: draw_derivation(record) for record in records},
            }
        )
    return sentences


def _packed(sentences: list[Record]) -> str:
    """The sentences as gzipped JSON in base 64, which is small and cannot close its element."""
    text = json.dumps(sentences, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
