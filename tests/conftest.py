import json
import random
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from clausewise.alignment.aligner import align
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.formats.io import read_treebank
from clausewise.corpus.sentence import Sentence
from clausewise.corpus.treebank import Treebank

ROOT = Path(__file__).parent.parent


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share a process, and so do all that need the demo's run, to make it once."""
    need_the_run = {item.path for item in items if "demo_run" in item.fixturenames}
    for item in items:
        group = "demo" if item.path in need_the_run else f"{item.path.parent.name}-{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session", autouse=True)
def away_from_the_users_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAUSEWISE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the benchmark corpora in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def demo_data(tmp_path_factory):
    from clausewise.demo.generate import write_demo

    folder = tmp_path_factory.mktemp("demo-data")
    write_demo(folder, 1)
    return folder


@pytest.fixture(scope="session")
def clausewise():
    def run(*arguments, stdin=None, cwd=None):
        result = subprocess.run(
            [sys.executable, "-m", "clausewise", *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin or b"",
            capture_output=True,
            cwd=cwd,
        )
        # Decoded here because text mode would turn a CR inside a sentence into a line break.
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        return result

    return run


@pytest.fixture
def step(clausewise, tmp_path):
    """Runs one step of the workflow in the test's folder, as a rule would."""

    def run(function, /, **arguments):
        result = clausewise("step", function, json.dumps(arguments, default=str), cwd=tmp_path)
        assert result.returncode == 0, result.stderr

    return run


@pytest.fixture(scope="session")
def demo_run(clausewise, tmp_path_factory):
    """The results of the whole demo workflow, in `results/demo` of an otherwise empty folder."""
    folder = tmp_path_factory.mktemp("demo run")
    result = clausewise("run", "--cores", "2", cwd=folder)
    assert result.returncode == 0, result.stderr[-5000:]
    return folder / "results" / "demo"


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        content = self.server.files.get(self.path[1:])
        if content is None:
            return self.send_error(404)
        wanted = self.headers["Range"] if self.server.takes_ranges else None
        start = int(wanted.removeprefix("bytes=").rstrip("-")) if wanted else 0
        if start >= len(content) > 0:
            return self.send_error(416)
        self.send_response(206 if wanted else 200)
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        drops = self.path in self.server.drops_once
        self.server.drops_once.discard(self.path)
        self.server.sent += self.wfile.write(content[start : len(content) // 2 if drops else None])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    """A loopback server of the bytes in its `files`."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        server.files, server.requests, server.drops_once = {}, [], set()
        server.takes_ranges, server.sent = True, 0
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUSEWISE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


# Trees for the tests of clauses and AEPs.
UNIVERSAL_TAGS = {
    "VERB": "VVFIN VVINF VVPP VVIZU VB VBP VBZ VBD VBN",
    "AUX": "VAFIN VMFIN VAINF MD",
    "NOUN": "NN NNS",
    "PROPN": "NE",
    "PRON": "PPER PRF PRELS PRELAT PWS PRP EX WDT",
    "DET": "ART PIAT DT",
    "ADJ": "ADJA ADJD JJ",
    "ADV": "ADV RB",
    "ADP": "APPR PTKVZ IN",
    "PART": "PTKZU PTKNEG TO",
    "SCONJ": "KOUS KOUI",
    "CCONJ": "KON CC",
    "NUM": "CARD CD",
    "PUNCT": "$, $. $( , .",
}
UPOS = {tag: upos for upos, tags in UNIVERSAL_TAGS.items() for tag in tags.split()}


def parse(text):
    """From words written `form[=lemma]/tag/head/relation`, with heads counted from 1."""
    rows = [word.split("/") for word in text.split()]
    return Sentence(
        forms=[row[0].split("=")[0] for row in rows],
        lemmas=[row[0].split("=")[-1] for row in rows],
        upos=[UPOS[row[1]] for row in rows],
        xpos=[row[1] for row in rows],
        feats=["_"] * len(rows),
        heads=[int(row[2]) - 1 for row in rows],
        deprels=[row[3] for row in rows],
        misc=["_"] * len(rows),
    )


@pytest.fixture(scope="session")
def tree():
    return parse


@pytest.fixture(scope="session")
def demo_bitexts(demo_data):
    """The synthetic training and dev bitexts, German first."""
    sides = {
        language: [
            read_treebank(next((demo_data / "bitext" / "en-de").glob(f"{part}.{language}.conllu*")))
            for part in ("train", "dev")
        ]
        for language in ("de", "en")
    }
    german, english = (Treebank.concatenate(sides[language]) for language in ("de", "en"))
    bitext = Bitext(german, english, align(german.tokens(), english.tokens()))
    size = len(sides["de"][0])
    return bitext.select(range(size)), bitext.select(range(size, len(bitext)))


@pytest.fixture(scope="session")
def tangled_trees(demo_bitexts):
    """Random words, tags and arcs: several roots, crossing arcs, no words, and 2,000 words."""
    generator = random.Random(0)
    trees = demo_bitexts[0].source
    verbs = sorted(set(trees.lemma.take(trees.upos.matches({"VERB"})).strings()))
    tags = [tag for tag in UPOS if tag not in ("VB", "VBP", "VBZ", "VBD", "VBN", "MD")]
    forms = {"$,": ",", "$.": ".", "$(": "(", "KON": "und", "PTKNEG": "nicht", "VAFIN": "haben"}
    relations = ["nsubj", "obj", "obl", "cop", "conj", "advmod", "aux", "mark", "xcomp", "root"]
    sentences = []
    for length in [0, 1, 2, 2000, *(generator.randint(1, 25) for _ in range(1500))]:
        order = generator.sample(range(1, length + 1), length)
        heads = {word: generator.choice([0, *order[:at]]) for at, word in enumerate(order)}
        words = []
        for word in range(1, length + 1):
            tag = generator.choice(tags + ["$,", "NN"] * 4)
            lemma = f"={generator.choice(verbs)}" if tag.startswith("V") else ""
            form = forms.get(tag, f"w{word}{lemma}")
            words.append(f"{form}/{tag}/{heads[word]}/{generator.choice(relations)}")
        sentences.append(parse(" ".join(words)))
    return Treebank.from_sentences(sentences)
