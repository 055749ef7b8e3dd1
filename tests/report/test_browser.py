"""The page as a reader meets it, in headless Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
from html import escape
from urllib.parse import unquote

import pytest

from clausewise.report.page.html import write_page

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--enable-logging=stderr",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
# A frame can be as narrow as a phone, which a headless window cannot.
READER = """<!doctype html><meta charset="utf-8"><iframe width="360" height="700" srcdoc="PAGE">
</iframe><script type="module">
const frame = document.querySelector("iframe");
const all = (selector) => [...frame.contentDocument?.querySelectorAll(selector) ?? []];
const pause = (ms) => new Promise((done) => setTimeout(done, ms));
const until = async (ready) => { while (!ready()) await pause(20); };
const loaded = () => frame.contentDocument?.readyState === "complete" && all(".sentence").length;
await until(loaded);
const visible = (selector) => all(selector).filter((node) => node.checkVisibility());
const first = () => all(".sentence .note")[0].textContent;
const set = (node, value) => { node.value = value; node.dispatchEvent(new Event("input")); };
const seen = { gain: first(), shown: all(".sentence").length };
all("#more")[0].click();
seen.more = [all(".sentence").length, visible("#more").length];
set(all("#order")[0], "1");
seen.loss = first();
const queries = ["heute strasse", "GEHT'S", "straße  vote", "heute eins"];
seen.hits = queries.map((query) => (set(all("#search")[0], query), all(".sentence").length));
set(all("#search")[0], "<IMG");
for (const details of all("details")) details.open = true;
seen.found = all(".sentence > dl dd").map((node) => node.textContent);
seen.decisions = visible(".cw-clause dd").map((node) => node.textContent);
seen.images = all("img").length;
set(all(".switch")[0], "Czech");
set(visible(".switch")[1], "fear ↔ temer");
seen.language = visible("#languages h3")[0].textContent;
seen.maps = visible(".heat").map((node) => node.ariaLabel);
seen.width = all("html")[0].scrollWidth;
seen.colours = ["color", "backgroundColor"].map((key) => getComputedStyle(all("body")[0])[key]);
const scroller = all("#table1 + div")[0];
scroller.scrollLeft = 999;
const name = scroller.querySelector("tbody th").getBoundingClientRect();
seen.scrolled = [scroller.scrollLeft, name.left, name.right];
frame.contentWindow.location.assign("about:blank");
await until(() => !all("h1").length);
await pause(200);
history.back();
await until(loaded);
await until(() => all(".switch")[0].value === "Czech");
await pause(300);
seen.back = [visible("#languages h3")[0].textContent, visible(".heat")[0].ariaLabel];
seen.back.push(all("#search")[0].value, all(".sentence").length);
console.log("SEEN " + encodeURIComponent(JSON.stringify(seen)));
</script>"""


def read_in_browser(run, folder, dark):
    write_page(run, folder / "report.html")
    reader = folder / "reader.html"
    page = escape((folder / "report.html").read_text("utf-8"))
    reader.write_text(READER.replace("PAGE", page), "utf-8")
    options = [f"--user-data-dir={folder / 'profile'}", *(["--force-dark-mode"] if dark else [])]
    command = ["timeout", "120", CHROMIUM, *FLAGS, *options, reader.as_uri()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as browser:
        try:
            for line in browser.stderr:
                if "CONSOLE" in line:
                    seen = re.search(r'"SEEN (.*?)"', line)
                    assert seen, line
                    return json.loads(unquote(seen[1]))
        finally:
            os.killpg(browser.pid, signal.SIGTERM)
    pytest.fail("the page never became ready")


@pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
@pytest.mark.parametrize("dark", [False, True])
def test_a_reader_on_a_phone(run, tmp_path, markup, dark):
    seen = read_in_browser(run, tmp_path, dark)
    assert seen["gain"].startswith("Sentence 2 · +")
    assert seen["loss"].startswith("Sentence 1 · −")
    assert (seen["shown"], seen["more"]) == (10, [14, 0])
    assert (seen["found"], seen["images"]) == ([markup] * 4, 0)
    assert seen["decisions"] == ["vote", "post-verb"]
    assert "Czech" in seen["language"]
    assert seen["maps"] == ["fear ↔ temer"]
    assert seen["back"] == [seen["language"], "fear ↔ temer", "<IMG", 1]
    assert seen["hits"] == [1, 1, 1, 0]
    scrolled, left, right = seen["scrolled"]
    assert scrolled > 100
    assert 0 <= left < right < 180
    assert seen["width"] <= 360
    ink, paper = (sum(map(int, re.findall(r"\d+", colour))) for colour in seen["colours"])
    assert (ink - paper if dark else paper - ink) > 500
