"""The manual's examples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), *(ROOT / "config").glob("*.md")]
RUNNERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def examples(page, language):
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S))


@pytest.mark.parametrize(
    ("page", "language"),
    [
        pytest.param(page, language, id=f"{page.name}-{language}")
        for page in sorted(PAGES)
        for language in RUNNERS
        if examples(page, language)
    ],
)
def test_examples_run(page, language, demo_run, demo_data, tmp_path):
    script = examples(page, language)
    if "clausewise parser train" in script:
        pytest.importorskip("torch", reason="needs the train-parser extra")
    (tmp_path / "data").symlink_to(demo_data)
    (tmp_path / "results").mkdir()
    (tmp_path / "results" / "demo").symlink_to(demo_run)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        [*RUNNERS[language], script],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr


def test_links_lead_to_pages_and_headings():
    broken = []
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            text = target.read_text() if anchor and target.exists() else ""
            headings = re.findall(r"^#+ (.*)", text.lower(), re.M)
            anchors = {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert not broken
