"""What a project can start from, and be given later."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import clausewise as cw
from clausewise.annotation import records as r
from clausewise.errors import InputError
from clausewise.library.annotation import demo_project
from clausewise.roles.adaptation import adapt
from clausewise.roles.bootstrap.procedure import SupervisedModel
from clausewise.roles.labeller.pipeline import Labeller, train_labeller


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    """A small parser of the demo's German."""
    folder = tmp_path_factory.mktemp("parser")
    shutil.unpack_archive(Path(__file__).parents[1] / "stored/format-3.tar.xz", folder)
    return folder / "format-3/parser"


def accuracy(project, gold, sentences):
    """The share of gold arguments that the page shows with the right role."""
    views = [view for view in map(project.sentence, sentences) if not view.held_aside]
    shown = {
        (v.id, f.predicate, a.head, a.role) for v in views for f in v.frames for a in f.arguments
    }
    wanted = [
        (view.id, frame.predicate, *argument)
        for view in views
        for frame in gold.columns.frames(view.id)
        for argument in frame.arguments
    ]
    return sum(one in shown for one in wanted) / len(wanted)


def test_text_is_added_once_and_the_originals_may_go(start, german, tmp_path):
    lines = list(dict.fromkeys(german.columns.trees.texts()))
    text = tmp_path / "text.txt"
    text.write_text("\n".join([*lines[:10], lines[0], "", " "]))
    project = start(text)
    assert project.progress().sentences == start(text).progress().sentences == 11
    text.write_bytes(("\ufeff" + "\r\n".join(lines[5:15])).encode())
    assert start(text).progress().sentences == project.progress().sentences == 16
    text.unlink()
    assert start().sentence(15).text == lines[14]


@pytest.mark.parametrize("to", ["up", "conllu", "conll2009", "conll2012", "jsonl"])
def test_a_corpus_in_any_layout_counts_as_accepted(start, german, tmp_path, to):
    german[:20].write(tmp_path / "corpus", to=to)
    project = start(corpus=tmp_path / "corpus")
    assert project.next() is None
    progress = start(corpus=tmp_path / "corpus").progress()
    assert (progress.accepted, progress.model_labels) == (20, len(german[:20].roles()))
    project.export(tmp_path / "again", to)
    assert cw.read(tmp_path / "again").roles().equals(cw.read(tmp_path / "corpus").roles())


def test_the_roles_of_a_text_are_not_accepted(start, german, correct, tmp_path):
    german[:20].write(tmp_path / "labelled.conllu", to="conllu")
    project = start(tmp_path / "labelled.conllu")
    view = project.next()
    assert (view.frames, project.progress().labels) == ((), 0)
    project.accept(view.id, view.revision)
    project.export(tmp_path / "out.conllu")
    assert cw.read(tmp_path / "out.conllu").roles().empty


def test_a_model_is_corrected_not_forgotten(start, german, german_text, correct, tmp_path):
    cw.train(german[150:]).save(tmp_path / "model")
    assert not start(german_text).next().frames
    project = start(model=tmp_path / "model")
    assert project.next().frames
    shutil.rmtree(tmp_path / "model")
    before = accuracy(project, german, range(1, 50))
    correct(project, project.sentence(0), german)
    project = start()
    project.learn()
    assert accuracy(project, german, range(1, 50)) >= before - 0.02 > 0.8

    project.rename_role("AGENT", "Täter", project.roles().revision)
    project.merge_roles("TIME", "PLACE", project.roles().revision)
    shown = {a.role for n in range(50) for f in project.sentence(n).frames for a in f.arguments}
    saved = set(cw.label(project.save_model(), german_text).roles().role)
    for roles in (shown, saved):
        assert {"Täter", "PLACE"} <= roles
        assert not {"AGENT", "TIME"} & roles


def test_a_corrected_model_keeps_the_spans_that_it_had_learnt(german):
    class HeadsOnly(Labeller):
        def labelled(self, scores):
            corpus = scores.labelled()
            return replace(corpus, spans=np.c_[corpus.arguments, corpus.arguments + 1])

    old, new = HeadsOnly(**vars(train_labeller(german[:30].columns))), german[30:35].columns
    names = {role: role for role in old.roles.scorer.labels}
    corrected = adapt(old, names, 0, SupervisedModel(train_labeller(new), new))
    assert set(np.diff(corrected.label(german[40:50].columns).corpus.spans).flat) == {1}


def test_a_models_inventory_follows_a_renamed_role(start, german, german_text, tmp_path):
    roles = german.roles().groupby("sense", observed=True).role.unique()
    rows = [
        f"{sense.partition('.')[0]}\t{sense}\t{' '.join(used)}" for sense, used in roles.items()
    ]
    (tmp_path / "frames.tsv").write_text("\n".join(rows))
    project = start(german_text, model=cw.train(german[:60], frames=tmp_path / "frames.tsv"))
    project.rename_role("AGENT", "Täter", project.roles().revision)
    saved = cw.label(project.save_model(), german_text).roles().role.value_counts()
    assert "AGENT" not in saved
    assert saved["Täter"] > 0.8 * german.roles().role.value_counts()["AGENT"]


def test_a_bitext_gives_english_roles_and_then_the_users(
    start, demo_data, german, german_text, correct
):
    sides = [
        cw.read(demo_data / f"bitext/en-de/train.{side}.conllu")[:500] for side in ("en", "de")
    ]
    source = cw.read(demo_data / "roles/en.train.conllu")[:300]
    project = start(german_text, bitext=sides, source=source)
    assert {a.role[:3] for frame in project.next().frames for a in frame.arguments} == {"ARG"}
    for count, least in ((5, 0.5), (30, 0.7)):
        for _ in range(count):
            correct(project, project.next(), german)
        project.learn()
        unseen = [n for n in range(40) if project.sentence(n).status == "open"]
        assert accuracy(project, german, unseen) > least


def test_raw_text_with_a_parser_gives_a_model_of_raw_text(start, german, parser, tmp_path):
    lines = german.columns.trees.texts()
    (tmp_path / "text.txt").write_text(" ".join(lines[100:120]))
    project = start(tmp_path / "text.txt", corpus=german[:60], parser=parser, split_sentences=True)
    assert project.progress().sentences > 70
    assert project.next().frames
    pasted = project.label(f"{lines[200]} {lines[201]}")
    assert [view.text for view in pasted] == lines[200:202]
    assert all(view.frames for view in pasted)
    assert len(cw.label(project.save_model(), lines[200:210]).roles()) > 10
    assert project.model_warnings() == []


def test_a_model_of_trees_alone_says_how_to_label_raw_text(start, german, parser):
    project, lines = start(corpus=german[:60]), german[200:210].columns.trees.texts()
    [warning] = project.model_warnings()
    assert "--parser DIR" in warning
    assert len(cw.label(project.save_model(), lines, parser=parser).roles()) > 10
    assert start(parser=parser).model_warnings() == []
    assert len(cw.label(project.save_model(), lines).roles()) > 10


def test_raw_text_beside_trees_needs_a_parser(start, german, tmp_path):
    (tmp_path / "text.txt").write_text("Der Rat tagt.\n")
    with pytest.raises(InputError, match="--parser, --lang or --treebank"):
        start(tmp_path / "text.txt", corpus=german[:20])
    assert not (tmp_path / "project").exists()


@pytest.mark.parametrize(
    ("line", "forms", "right_to_left"),
    [
        ("她买了3本书。", ["她", "买", "了", "3", "本", "书", "。"], False),
        ("委员会 发送 年度 报告 。", ["委员会", "发送", "年度", "报告", "。"], False),
        ("قرأَ الولدُ الكتابَ؟", ["قرأَ", "الولدُ", "الكتابَ", "؟"], True),
        ("लड़की ने किताब पढ़ी।", ["लड़की", "ने", "किताब", "पढ़ी", "।"], False),
    ],
)
def test_raw_text_with_no_parser(start, tmp_path, line, forms, right_to_left):
    (tmp_path / "text.txt").write_text(f"{line}\n{line}\n")
    project = start(tmp_path / "text.txt")
    for view in map(project.sentence, range(2)):
        assert ([word.form for word in view.words], view.text) == (forms, line)
        assert view.right_to_left == right_to_left
        for edit in (r.AddPredicate(1, "p"), r.AddArgument(1, role="Theme", span=(2, 4))):
            view = project.edit(view.id, view.revision, edit)
        project.accept(view.id, view.revision)
    project.export(tmp_path / "out.conllu")
    exported = cw.read(tmp_path / "out.conllu")
    assert exported.columns.spans[0].tolist() == [2, 4]
    assert set(exported.words().deprel) == {"_"}
    assert cw.label(project.save_model(), [line]).columns.frames(0) == [(1, "p", [(2, "Theme")])]


def test_a_parser_can_come_later(start, parser, tmp_path):
    (tmp_path / "text.txt").write_text("Der Minister schläft im Park.\nDer Rat lacht im Park.\n")
    project = start(tmp_path / "text.txt")
    view = project.sentence(0)
    for edit in (r.AddPredicate(2), r.AddArgument(2, role="Agent", span=(0, 2))):
        view = project.edit(0, view.revision, edit)
    assert project.accept(0, view.revision).frames[0].arguments == (r.Argument(0, 0, 2, "Agent"),)
    assert project.progress().notices
    project = start(parser=parser)
    assert project.sentence(0).frames[0].arguments == (r.Argument(1, 0, 2, "Agent"),)
    assert [word.form for word in project.sentence(1).words][3:5] == ["in", "dem"]
    assert not project.progress().notices


def test_the_demo_guesses_labels_pasted_text_and_leaves_nothing():
    with demo_project(background=False) as project:
        assert project.next().frames
        assert all(role.description for role in project.roles().roles)
        [view] = project.label("The committee rejected the report in May.")
        found = [(one.start, one.end, one.role) for one in view.frames[0].arguments]
        assert found[:2] == [(0, 2, "ARG0"), (3, 5, "ARG1")]
        assert project.label(" \n") == []
    assert not project.folder.exists()


def test_a_first_models_commonest_roles_are_listed_first(start, german):
    counts = german.roles().role.value_counts()
    project = start(german, model=cw.train(german, cache=False))
    names = [role.name for role in project.roles().roles]
    assert names[:4] == sorted(counts.index[:4]) != sorted(names)[:4]
