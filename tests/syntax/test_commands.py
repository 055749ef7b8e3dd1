import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

import conllu
import pytest

import clausewise as cw
from clausewise.corpus.formats.io import read_roles, read_treebank, write_roles, write_treebank
from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.syntax.parser import clean_line

ROOT = Path(__file__).parents[2]


def test_a_windows_file_gives_one_tree_for_each_line(
    clausewise, stored_parser, awkward_lines, tmp_path
):
    lines = [*awkward_lines, "no final newline"]
    (tmp_path / "text.gz").write_bytes(gzip.compress("\r\n".join(lines).encode("utf-8-sig")))
    output = tmp_path / "trees.conllu"
    result = clausewise("parse", tmp_path / "text.gz", "--model", stored_parser, "-o", output)
    assert (result.returncode, result.stderr) == (0, "")
    assert [tree.text() for tree in read_treebank(output)] == list(map(clean_line, lines))
    numbers = [int(tree.metadata["sent_id"]) for tree in conllu.parse(output.read_text("utf-8"))]
    assert numbers == list(range(1, len(lines) + 1))


def test_parsing_does_not_import_pytorch(stored_parser):
    script = "import sys; sys.modules['torch'] = None; from clausewise.cli.main import main; main()"
    command = [sys.executable, "-c", script, "parse", "-", "--model", stored_parser]
    result = subprocess.run(command, input="Der Hund.", capture_output=True, text=True)
    assert "2\tHund\tHund\tNOUN" in result.stdout, result.stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"gut\nb\xf6se\n", "text:2: the text is not UTF-8"), (b"a " * 6000, "text:1: 6,000 words")],
    ids=["latin-1", "too long"],
)
def test_bad_text_leaves_no_output(clausewise, stored_parser, tmp_path, content, message):
    (tmp_path / "text").write_bytes(content)
    result = clausewise("parse", "text", "--model", stored_parser, "-o", "out", cwd=tmp_path)
    assert result.returncode == 1
    assert result.stderr.startswith(f"error: {message}")
    assert [path.name for path in tmp_path.iterdir()] == ["text"]


def test_the_workflow_trains_parses_in_shards_and_resumes(toy_trees, toy_settings, tmp_path):
    trees = toy_trees(60, 1)
    frames = [[Frame(2, "seek.01", [(1, "A0")])]] * 10
    lines = [sentence.text() for sentence in toy_trees(5, 2)]
    write_treebank(tmp_path / "treebank.conllu", trees)
    write_roles(tmp_path / "roles.conllu", RoleCorpus.from_frames(trees.select(range(10)), frames))
    write_roles(tmp_path / "train.conllu", RoleCorpus.from_frames(toy_trees(10, 3), frames))
    (tmp_path / "text.txt").write_text("\n".join(lines), "utf-8")
    english = {
        "parser": {"kind": "trained", "treebanks": ["treebank.conllu"]},
        "roles": {"train": "train.conllu", "test": "roles.conllu", "reparse": True},
        "monolingual": ["text.txt"],
    }
    parsing = {"shard_lines": 3, "max_passes": 2}
    config = {"name": "toy", "languages": {"en": english}, "parsing": parsing}
    (tmp_path / "config.yaml").write_text(json.dumps(config))
    corpora = Path("results/toy/corpora")
    targets = [corpora / "parsed/en/monolingual-1.parquet", corpora / "reparsed/en.test.parquet"]

    def run():
        options = ["-s", ROOT / "Snakefile", "--cores", "1", "--configfile", "config.yaml", "--"]
        command = [sys.executable, "-m", "snakemake", *options, *targets]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        assert [tree.text() for tree in read_treebank(tmp_path / targets[0])] == lines

    run()
    assert read_roles(tmp_path / targets[1]).frames(9) == frames[9]
    assert "(10 left out)" in (tmp_path / "results/toy/logs/train_parser.en.log").read_text()
    finished, killed = sorted((tmp_path / corpora).glob("shards/en/*/trees/*.parquet"))
    written = finished.stat().st_mtime_ns
    killed.unlink()
    (tmp_path / targets[0]).unlink()
    run()
    assert finished.stat().st_mtime_ns == written


def test_the_output_is_valid_conllu_that_others_count_alike(stored_parser, awkward_lines, tmp_path):
    lines = [
        *awkward_lines,
        "a\u200bb \u00ad c\x07d \u0301 e\x0cf",
        "1-2 zum 1.1",
        "= | _ SpaceAfter=No",
    ]
    cw.parse(lines, model=stored_parser).write(tmp_path / "raw.conllu")
    words = re.sub(
        r"(?m)^#.*\n|^(\d+\t[^\t]*)(\t[^\t]*){7}", bare, (tmp_path / "raw.conllu").read_text()
    )
    (tmp_path / "words").write_text(words)
    cw.parse(tmp_path / "words", model=stored_parser).write(tmp_path / "again.conllu")
    for name in ("raw.conllu", "again.conllu"):
        validator = [Path(sys.executable).with_name("udvalidate"), "--lang", "ud", "--level", "2"]
        result = subprocess.run([*validator, tmp_path / name], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        sentences = conllu.parse((tmp_path / name).read_text())
        assert len(sentences) == len(lines) and all(sentences)


def bare(match):
    """No comments, and of a word's analysis nothing."""
    return match[1] + "\t_" * 7 if match[1] else ""
