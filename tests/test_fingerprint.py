import ast
import io
import re
import shutil
import subprocess
import sys
import tokenize

import pytest

from clausewise.runtime.fingerprint import PACKAGE, without_prose


@pytest.fixture
def package(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(PACKAGE, tmp_path / "clausewise", ignore=ignored)


def python(package, code):
    command = [sys.executable, "-B", "-c", code]
    return subprocess.run(command, cwd=package.parent, capture_output=True, check=True).stdout


def fingerprints(*steps):
    return f"from clausewise.workflow.jobs import step; print(*(step(s)['code'] for s in {steps}))"


@pytest.mark.parametrize(
    ("edited", "changed"),
    [
        ("corpus/formats/conll/grid.py", [True, False]),
        ("demo/german.py", [False, True]),
        ("files.py", [True, True]),
        ("report/table.py", [False, False]),
        ("workflow/steps/corpora.py", [False, False]),
    ],
)
def test_an_edit_changes_exactly_the_commands_that_use_it(package, edited, changed):
    code = fingerprints("corpora.import_text", "corpora.demo_data")
    before = python(package, code).split()
    with open(package / edited, "a") as file:
        file.write("\nUNUSED = 1\n")
    after = python(package, code).split()
    assert [old != new for old, new in zip(before, after, strict=True)] == changed


def test_prose_and_the_reports_looks_rerun_no_training(package):
    code = fingerprints("syntax.train_parser", "roles.role_model", "translation.tune_system")
    before = python(package, code)
    for file in package.rglob("*.py"):
        text = re.sub(r'(?m)^( *""")(?=[A-Z])', r"\1Well. ", file.read_text())
        file.write_text(f"# A remark.\n\n{text}\n\n# Another.\n")
    for file in package.glob("report/page/**/*.css"):
        file.write_text("p { color: red }")
    assert python(package, code) == before


def test_exactly_the_comments_and_docstrings_are_left_out():
    def code_tokens(text, skipped_lines=()):
        tokens = tokenize.generate_tokens(io.StringIO(text).readline)
        return [t.string for t in tokens if t.string.strip() and t.start[0] not in skipped_lines]

    for file in PACKAGE.rglob("*.py"):
        text = file.read_text()
        statements = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Expr))
        prose = {n.lineno for n in statements if isinstance(getattr(n.value, "value", 0), str)}
        expected = [token for token in code_tokens(text, prose) if not token.startswith("#")]
        assert code_tokens(without_prose(text)) == expected, file
