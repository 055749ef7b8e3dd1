from collections import Counter

import pytest

import clausewise as cw
from clausewise.corpus.checks.typos import likely_typos
from clausewise.corpus.formats.io import read_roles

GOOD = """1 Ann{n} Ann PROPN _ _ 2 nsubj _ _ _ AGENT AGENT
2 wants want VERB _ _ 0 root _ _ want.01 V _
3 to to PART _ _ 4 mark _ _ _ _ _
4 rest rest VERB _ _ 2 xcomp _ _ rest.02 THEME V

""".replace(" ", "\t")
# Each sentence has five lines.
PLANTED = {
    1: ("2\tnsubj", "9\tnsubj", 6, "error", "out of range"),
    2: ("\n3\tto", "\n7\tto", 13, "error", "word number 7"),
    3: ("THEME\tV", "THEME\tV\t_", 19, "error", "3 role columns"),
    4: ("THEME\tV", "THEME\t(V*)", 24, "error", "marks a span"),
    5: ("0\troot", "4\troot", 27, "error", "cycle"),
    6: ("AGENT\tAGENT", "AGENT", 31, "error", "1 role columns"),
    7: ("THEME", "THEME ", 39, "note", "spaces around 'THEME'"),
    8: ("THEME", "TEHME", 44, "warning", "'TEHME' is probably 'THEME'"),
    9: ("\tAGENT\n", "\tAgent\n", 46, "warning", "'Agent' is probably 'AGENT'"),
    10: ("Ann10", "Ann0", 51, "warning", "repeats that on line 1"),
    11: ("\tto\tto", "\t#NAME?\tto", 58, "warning", "spreadsheet's error"),
}


def test_every_fault_is_listed_with_its_line(clausewise, tmp_path):
    sentences = [GOOD.format(n=number) for number in range(20)]
    for number, (old, new, *_) in PLANTED.items():
        sentences[number] = sentences[number].replace(old, new)
    (tmp_path / "corpus").write_text("".join(sentences))
    report = cw.check(tmp_path / "corpus")
    for *_, line, level, cause in PLANTED.values():
        assert any(found[:2] == (line, level) and cause in found.cause for found in report.findings)
    assert {(found.line - 1) // 5 for found in report.findings} == set(PLANTED)
    assert report.role_counts["THEME"] == 19
    result = clausewise("roles", "check", "corpus", cwd=tmp_path)
    assert result.returncode == 1 and "corpus:6: error: head 9" in result.stdout


def test_a_clean_corpus_has_only_its_counts(clausewise, tmp_path):
    (tmp_path / "corpus").write_text(GOOD.format(n=1))
    result = clausewise("roles", "check", "corpus", cwd=tmp_path)
    assert result.returncode == 0 and result.stdout.split()[-4:] == ["AGENT", "2", "THEME", "1"]


def test_training_points_out_roles_that_look_like_propbanks(tmp_path, capsys):
    text = GOOD.format(n=1).replace("AGENT\tAGENT", "Arg0\tARGO").replace("THEME", "ARG1")
    (tmp_path / "corpus").write_text(text)
    cw.train(tmp_path / "corpus")
    warnings = capsys.readouterr().err
    assert all(
        f"corpus:1: the role '{role}' is probably 'ARG0'" in warnings for role in ("Arg0", "ARGO")
    )


@pytest.mark.parametrize("language", ["cs", "de", "en", "es", "fi", "lv", "zh"])
def test_public_corpora_have_no_errors_and_hardly_a_suspect_role(shared_data, language):
    path = shared_data / f"roles/{language}.dev.conllu.xz"
    assert not cw.check(path).has_errors
    assert len(Counter(cause for _, cause in likely_typos(read_roles(path)))) <= 1
