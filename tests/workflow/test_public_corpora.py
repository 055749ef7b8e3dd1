"""open.yaml and paper.yaml, on the demo corpus written in their archives and formats."""

import gzip
import hashlib
import html
import io
import json
import tarfile
from dataclasses import replace

import numpy as np
import pytest

from clausewise.corpus.column import Column
from clausewise.corpus.formats.download import download_corpus
from clausewise.corpus.formats.io import read_roles
from clausewise.corpus.formats.layouts import format_batches
from clausewise.corpus.roles import Layout
from clausewise.errors import ClausewiseError
from clausewise.files import read_lines

LAYOUTS = {
    "en_ewt-up": Layout.UP_ENGLISH,
    "-up-": Layout.UP_FLAGGED,
    "es_ancora": Layout.ARGTEM,
    "cs_pdtc": Layout.FUNCTOR,
    "-ud-": Layout.CONLLU,
}
PARTS = {
    "-dev": "dev",
    "-ct": "dev",
    "-test": "test",
    "-mt": "test",
    "-ft": "ood",
    "-train": "train",
}


def archive(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def test_a_dropped_connection_is_tried_again(server, tmp_path):
    server.files["a"], server.drops_once = b"whole file", {"/a"}
    download_corpus(f"{server.url}/a", tmp_path / "a", [], None)
    assert (tmp_path / "a").read_bytes() == b"whole file"
    assert server.requests == ["/a", "/a"]


@pytest.mark.parametrize(
    ("name", "members", "checksum", "error"),
    [
        ("a", [], "md5:" + "0" * 32, "MD5 hash of downloaded file"),
        ("b", [], None, "404"),
        ("a", ["y"], None, "no member y"),
    ],
)
def test_a_faulty_download_leaves_nothing(server, tmp_path, name, members, checksum, error):
    server.files["a"] = archive({"x": b"1", "../outside": b"2"})
    with pytest.raises(ClausewiseError, match=error):
        download_corpus(f"{server.url}/{name}", tmp_path / "out", members, checksum)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def public_file(name, demo_data):
    def text(part, side):
        return read_lines(demo_data / f"bitext/en-de/{part}.{side}.txt")

    side = "en" if name.endswith((".en", ".en.sgm")) or name.startswith("en_") else "de"
    if name.endswith(".conllu"):
        layout = next(layout for key, layout in LAYOUTS.items() if key in name)
        part = next(part for key, part in PARTS.items() if key in name)
        corpus = read_roles(demo_data / f"roles/{side}.{part}.conllu")
        return "".join(format_batches([replace(corpus, layout=layout)])).encode()
    if name.endswith(".sgm"):
        segments = [f'<seg id="1"> {html.escape(line)} </seg>' for line in text("test", side)]
        return "\n".join(["<srcset>", "<doc>", *segments, "</doc>", "</srcset>"]).encode()
    if name.endswith(".tsv.gz"):
        pairs = map("\t".join, zip(text("train", "en"), text("train", "de"), strict=True))
        return gzip.compress("\n".join([*pairs, "\t", "a\tb\tc", ""]).encode())
    return "\n".join(text("train", side) + text("dev", side) + [""]).encode()


def test_open_config_downloads_once(run, shipped_config, server, demo_data, tmp_path):
    config = shipped_config("open")
    for name, download in config["downloads"].items():
        members = {member: public_file(member, demo_data) for member in download.get("members", [])}
        server.files[name] = archive(members) if members else public_file(name, demo_data)
        download["url"] = f"{server.url}/{name}"
        if algorithm := download.get("checksum", "").partition(":")[0]:
            download["checksum"] = (
                f"{algorithm}:{hashlib.new(algorithm, server.files[name]).hexdigest()}"
            )
    result = run(config, "corpora")
    assert result.returncode == 0, result.output
    corpora = tmp_path / "results/open/corpora"
    assert read_lines(corpora / "raw/de/en-de.test.txt") == read_lines(
        demo_data / "bitext/en-de/test.de.txt"
    )
    assert [len(read_lines(corpora / f"raw/en/en-de.{part}.txt")) for part in ("train", "dev")] == [
        100,
        2000,
    ]
    dropped = json.loads((corpora / "summaries/bitext.zh.train.json").read_text())["dropped"]
    assert dropped == {"not exactly two sides": 1, "both sides empty": 1}
    for language in ("es", "cs"):
        path = next(corpora.rglob(f"{language}.test*.parquet"))
        found, planted = read_roles(path), read_roles(demo_data / "roles/de.test.conllu")
        assert found.predicates.tolist() == planted.predicates.tolist()
        assert found.roles.strings() == planted.roles.strings()
    chinese = read_roles(next(corpora.rglob("zh.test*.parquet"))).trees
    assert chinese.form.strings() == planted.trees.lemma.strings()
    assert sorted(server.requests) == sorted(f"/{name}" for name in config["downloads"])

    server.requests.clear()
    assert "Nothing to be done" in run(config, "corpora").output
    plan = run(config, "--dry-run", "--forceall")
    assert "table_bleu" in plan.output
    assert "download_" not in plan.output
    assert server.requests == []


def write_paper_corpora(config, demo_data, folder):
    for language, corpora in config["languages"].items():
        corpus = read_roles(demo_data / f"roles/{'en' if language == 'en' else 'de'}.train.conllu")
        tags = corpus.trees.xpos.lowered() if language == "es" else corpus.trees.xpos
        blank = Column.constant("_", len(tags))
        corpus = replace(corpus, trees=replace(corpus.trees, upos=tags, feats=blank))
        corpus = replace(corpus, layout=Layout.CONLL2009)
        roles, bitext = corpora["roles"], corpora.get("bitext", {}).get("train", {})
        roles["train_arguments"] = 1500
        is_ood = np.arange(len(corpus)) < 100
        files = {
            roles[part]: "".join(format_batches([corpus.select(chosen)]))
            for part, chosen in (("train", ~is_ood), ("ood", is_ood))
            if part in roles
        }
        for key, side in {"english": "en", "other": "de"}.items() if bitext else ():
            files[bitext[key]] = (demo_data / f"bitext/en-de/train.{side}.txt").read_text()
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(content)


def test_paper_config_says_where_a_missing_file_comes_from(run, shipped_config):
    result = run(shipped_config("paper"), "corpora")
    assert result.returncode == 1
    assert "no such file. It is part of Europarl v6" in result.output
    assert "Traceback" not in result.output


def test_paper_config_runs_on_conll2009_and_raw_text(run, shipped_config, demo_data, tmp_path):
    pytest.importorskip("torch", reason="needs the train-parser extra")
    config = shipped_config("paper")
    write_paper_corpora(config, demo_data, tmp_path / "data")
    assert run(config, "--dry-run").returncode == 0
    config["languages"] = {code: config["languages"][code] for code in ("en", "de")}
    config["roles"] = {**shipped_config("config")["roles"], **config.get("roles", {})}
    config["parsing"] = {"max_passes": 4}
    result = run(config, "table1", "corpora")
    assert result.returncode == 0, result.output
    results = tmp_path / "results/paper"
    train, dev, test = (
        len(read_roles(results / f"corpora/roles/de.{part}.parquet").arguments)
        for part in ("train", "dev", "test")
    )
    assert 1500 <= train < 1520
    assert abs(dev - test) < 40 < dev
    rows = [line.split("\t") for line in read_lines(results / "tables/table1.tsv")]
    assert len(rows) == 5
