import os
import shutil
import threading

import pytest
from playwright.sync_api import sync_playwright
from waitress import create_server, wasyncore

from clausewise.annotation.web.app import create_app
from clausewise.annotation.web.server import address, listen
from clausewise.library.annotation import open_project

MARKUP = "<img/src=x/onerror=alert(1)>"
# Each word is `form|tag|head|relation`, with heads counted from 1.
SENTENCES = [
    "Yesterday|ADV|4|advmod the|DET|3|det clerk|NOUN|4|nsubj sent|VERB|0|root a|DET|7|det "
    "long|ADJ|7|amod report|NOUN|4|obj and|CCONJ|9|cc left|VERB|4|conj .|PUNCT|4|punct",
    "Dogs|NOUN|2|nsubj chase|VERB|0|root cats|NOUN|2|obj",
    f"{MARKUP}|NOUN|2|nsubj </script>|VERB|0|root &amp;|NOUN|2|obj",
    "זרה|NOUN|2|nsubj קנתה|VERB|0|root Blue|PROPN|4|compound Moon|PROPN|2|obj אתמול|ADV|2|advmod",
    "委员会|NOUN|2|nsubj 发送|VERB|0|root 报告|NOUN|2|obj",
    "Count|VERB|0|root " + " ".join(f"item{number}|NOUN|1|obj" for number in range(1, 100)),
]


def conllu(sentence):
    words = (word.split("|") for word in sentence.split())
    rows = (
        f"{number}\t{form}\t{form.lower()}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n"
        for number, (form, tag, head, relation) in enumerate(words, 1)
    )
    return "".join(rows) + "\n"


@pytest.fixture
def markup():
    return MARKUP


@pytest.fixture
def trees(tmp_path):
    def write(sentences):
        path = tmp_path / "text.conllu"
        path.write_text("".join(map(conllu, sentences)), "utf-8")
        return path

    return write


@pytest.fixture
def text(trees):
    return trees(SENTENCES)


@pytest.fixture
def blank_project(tmp_path, text):
    with open_project(tmp_path / "work", text, background=False) as project:
        yield project


@pytest.fixture
def project(blank_project):
    """With the roles Agent, Theme and Time, which the page puts on 0, 1 and 2."""
    for name, description in [("Agent", "who acts"), ("Theme", "what moves"), ("Time", "when")]:
        blank_project.define_role(name, description)
    return blank_project


class Server:
    """The real server on a thread, which can stop, and start again on the same port."""

    port, thread = 0, None

    def start(self, project):
        listener, self.sockets = listen(self.port), {}
        self.url, self.port = address(listener), listener.getsockname()[1]
        self.server = create_server(create_app(project), self.sockets, sockets=[listener])
        self.thread = threading.Thread(target=self.server.run)
        self.thread.start()

    def stop(self):
        if self.thread:
            self.server.task_dispatcher.shutdown()
            self.server.trigger.pull_trigger(lambda: wasyncore.close_all(self.sockets))
            self.thread.join()
            self.thread = None


@pytest.fixture
def site():
    yield (server := Server())
    server.stop()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


class Tab:
    def __init__(self, page):
        self.page, self.find = page, page.locator

    def settle(self):
        self.page.wait_for_selector("main[aria-busy=false]", state="attached")
        return self

    def open(self, url):
        self.page.goto(url)
        return self.settle()

    def view(self, name):
        self.page.get_by_role("link", name=name, exact=True).click()
        self.page.wait_for_selector(f"nav [aria-current]:text-is('{name}')")
        return self.settle()

    def press(self, keys):
        """Presses the keys with no pause between them, then waits until all have had their turn."""
        for key in keys.split():
            self.page.keyboard.press(key)
        return self.settle()

    def word(self, form):
        return self.find(".form").get_by_text(form, exact=True)


@pytest.fixture(scope="module")
def context(browser):
    context = browser.new_context(viewport={"width": 1100, "height": 700})
    context.set_default_timeout(60_000)
    return context


@pytest.fixture
def new_tab(context):
    """Opens tabs. A script's error, a dialog or a breach of the content policy fails the test."""
    faults = []

    def new(url):
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line))
        return Tab(page).open(url)

    yield new
    for page in context.pages:
        page.close()
    assert not faults


@pytest.fixture
def tab(site, project, new_tab):
    """On the first sentence, whose words wear the letters a to j."""
    site.start(project)
    return new_tab(f"{site.url}#annotate/0")
