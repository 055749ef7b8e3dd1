"""Edits, roles, search and export, on a worked example."""

import msgspec
import pytest

import clausewise as cw
from clausewise.annotation import records as r
from clausewise.errors import ClausewiseError, InputError

ROWS = """\
The the DET 3 det
old old ADJ 3 amod
miller miller NOUN 4 nsubj
sold sell VERB 0 root
a a DET 6 det
sack sack NOUN 4 obj
of of ADP 8 case
flour flour NOUN 6 nmod
. . PUNCT 4 punct"""
FRAMESET = """<frameset><predicate lemma="sell"><roleset id="sell.01" name="commerce"><roles>
<role n="0" descr="seller"/><role n="1" descr="thing sold"/></roles></roleset>
<roleset id="sell.02" name="convince"><roles><role n="2" descr="idea"/></roles></roleset>
</predicate></frameset>"""


@pytest.fixture
def project(start, tmp_path):
    rows = [row.split() for row in ROWS.splitlines()]
    lines = [
        f"{n}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n"
        for n, (form, lemma, tag, head, relation) in enumerate(rows, 1)
    ]
    sentence = "".join(lines) + "\n"
    (tmp_path / "text.conllu").write_text(sentence + sentence.replace("miller", "baker"))
    return start(tmp_path / "text.conllu")


def edited(project, *edits, sentence=0):
    view = project.sentence(sentence)
    for edit in edits:
        view = project.edit(sentence, view.revision, edit)
    return view


def accepted(project, *edits, sentence=0):
    return project.accept(sentence, edited(project, *edits, sentence=sentence).revision)


def arguments(view):
    return [(a.head, a.start, a.end, a.role) for frame in view.frames for a in frame.arguments]


SOLD = r.AddPredicate(3), r.AddArgument(3, 2, "Seller"), r.AddArgument(3, 5, "Goods")
SELLER, GOODS = (2, 0, 3, "Seller"), (5, 4, 8, "Goods")


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([], [SELLER, GOODS]),
        ([r.RemoveArgument(3, 2)], [GOODS]),
        ([r.SetRole(3, 5, "Seller")], [SELLER, (5, 4, 8, "Seller")]),
        ([r.MoveHead(3, 5, 7)], [SELLER, (7, 4, 8, "Goods")]),
        ([r.MoveHead(3, 2, 7)], [(5, 4, 6, "Goods"), (7, 6, 8, "Seller")]),
        ([r.SetSpan(3, 2, 1, 3)], [(2, 1, 3, "Seller"), GOODS]),
        ([r.SetSpan(3, 5, 6, 8)], [SELLER, (7, 6, 8, "Goods")]),
        ([r.AddArgument(3, role="X", span=(6, 8))], [SELLER, (5, 4, 6, "Goods"), (7, 6, 8, "X")]),
        ([r.AddArgument(3, 7, "X"), r.RemoveArgument(3, 7)], [SELLER, GOODS]),
        ([r.AddArgument(3, 8, "X")], [SELLER, GOODS, (8, 8, 9, "X")]),
        (
            [r.SetSpan(3, 5, 5, 8), r.AddArgument(3, 7, "X")],
            [SELLER, (5, 5, 8, "Goods"), (7, 6, 8, "X")],
        ),
        ([r.AddArgument(3, 7, "X", (5, 8))], [SELLER, (5, 4, 6, "Goods"), (7, 5, 8, "X")]),
        ([r.AddArgument(3, 0, "X", (0, 2))], [(0, 0, 2, "X"), (2, 2, 3, "Seller"), GOODS]),
        ([r.RemoveArgument(3, 5), r.AddArgument(3, 3, "X")], [SELLER, (3, 3, 4, "X")]),
        ([r.RemovePredicate(3)], []),
    ],
)
def test_edits(project, edits, expected):
    sent = [msgspec.json.decode(msgspec.json.encode(edit), type=r.Edit) for edit in edits]
    assert arguments(edited(project, *SOLD, *sent)) == expected


@pytest.mark.parametrize(
    "edit",
    [
        r.AddPredicate(3),
        r.AddPredicate(9),
        r.AddPredicate(-1),
        r.SetSense(3, " "),
        r.SetSense(2, "x"),
        r.AddArgument(3),
        r.AddArgument(3, 99, "New"),
        r.AddArgument(3, 1, "_"),
        r.AddArgument(3, 1, "V"),
        r.AddArgument(3, 1, "\ud800"),
        r.AddArgument(3, 1, "New", (4, 6)),
        r.SetRole(3, 1, "New"),
        r.MoveHead(3, 2, 5),
        r.SetSpan(3, 2, 2, 2),
        r.SetSpan(3, 2, 0, 10),
    ],
)
def test_a_refused_edit_changes_nothing(project, edit):
    before = edited(project, *SOLD), project.roles()
    with pytest.raises(ClausewiseError):
        project.edit(0, before[0].revision, edit)
    assert (project.sentence(0), project.roles()) == before


def test_undo_walks_back_through_every_kind_of_step(project, start):
    def state():
        view = msgspec.structs.replace(project.sentence(0), revision=0)
        return view, [(role.name, role.description, role.count) for role in project.roles().roles]

    def revision():
        return project.sentence(0).revision

    steps = [
        *(lambda edit=edit: project.edit(0, revision(), edit) for edit in SOLD),
        lambda: project.flag(0, revision(), "ask about this"),
        lambda: project.accept(0, revision()),
        lambda: project.rename_role("Goods", "Theme", project.roles().revision),
        lambda: project.define_role("Theme", "what moves", revision=project.roles().revision),
        lambda: project.merge_roles("Seller", "Theme", project.roles().revision),
        lambda: project.edit(0, revision(), r.SetSense(3, "sell.09")),
        lambda: project.discard(0, revision()),
        lambda: project.skip(0, revision()),
    ]
    history = []
    for step in steps:
        history.append(state())
        step()
        assert state() != history[-1]
    project = start()
    for earlier in reversed(history):
        project.undo(project.last_step().id)
        assert state() == earlier
    assert project.last_step() is None


def test_only_accepted_labels_are_exported(project, tmp_path):
    with pytest.raises(ClausewiseError, match="no sentence has been accepted"):
        project.export(tmp_path / "none.conllu")
    accepted(project, *SOLD)
    edited(project, r.RemoveArgument(3, 2))
    edited(project, *SOLD, sentence=1)
    project.export(tmp_path / "out.conllu")
    corpus = cw.read(tmp_path / "out.conllu").columns
    assert len(corpus) == 1
    assert corpus.frames(0) == [(3, "sell.01", [(2, "Seller"), (5, "Goods")])]


@pytest.mark.parametrize("to", ["up", "conllu", "conll2009", "conll2012", "jsonl"])
def test_export_keeps_roles_and_moved_spans_or_says_so(project, tmp_path, to):
    accepted(project, *SOLD, r.SetSpan(3, 2, 1, 3), r.SetRole(3, 5, "<b>货物&"))
    warnings = project.export(tmp_path / "out", to)
    corpus = cw.read(tmp_path / "out").columns
    assert corpus.roles.strings() == ["Seller", "<b>货物&"]
    if to in ("up", "conll2009"):
        assert corpus.arguments.tolist() == [2, 5]
        assert "The layout has no place for spans that differ from the tree's (1)." in warnings
    else:
        assert corpus.spans.tolist() == [[1, 3], [4, 8]]
        warning = "The layout has no place for heads that are not their span's first word (2)."
        assert (corpus.arguments.tolist() != [2, 5]) == (warning in warnings) == (to == "conll2012")


def test_results_replace_nothing(project, tmp_path):
    accepted(project, *SOLD)
    text = (tmp_path / "text.conllu").read_bytes()
    with pytest.raises(InputError, match="also an input"):
        project.export(tmp_path / "text.conllu", overwrite=True)
    project.export(tmp_path / "out.conllu")
    with pytest.raises(InputError, match="exists already"):
        project.export(tmp_path / "out.conllu")
    with pytest.raises(InputError, match="inside the project"):
        project.export(project.folder / "project.sqlite", "conllu", overwrite=True)
    with pytest.raises(InputError, match="exists already"):
        project.save_model(tmp_path)
    assert (tmp_path / "text.conllu").read_bytes() == text
    assert [project.save_model().name for _ in range(2)] == ["1", "2"]


def test_a_role_that_was_renamed_elsewhere_is_not_defined_again(project):
    view = edited(project, *SOLD)
    project.rename_role("Seller", "Agent", project.roles().revision)
    with pytest.raises(r.ConflictError, match="now called Agent"):
        project.edit(0, view.revision, r.SetRole(3, 5, "Seller"))
    project.define_role("Seller")
    view = project.edit(0, view.revision, r.SetRole(3, 5, "Seller"))
    assert [role for *_, role in arguments(view)] == ["Agent", "Seller"]


def test_roles_in_use_are_kept(project):
    edited(project, *SOLD)
    revision = project.define_role("Spare").revision
    with pytest.raises(ClausewiseError, match="in use"):
        project.remove_role("Goods", revision)
    with pytest.raises(ClausewiseError, match="merge Goods into it"):
        project.rename_role("Goods", "Seller", revision)
    with pytest.raises(ClausewiseError, match="already"):
        project.define_role("Goods")
    assert [one.name for one in project.remove_role("Spare", revision).roles] == ["Seller", "Goods"]


def test_search(project):
    accepted(project, *SOLD)
    project.flag(1, project.sentence(1).revision, "Odd trade")

    def found(*query, **options):
        return [hit.id for hit in project.search(*query, **options).hits]

    assert found() == found("SELL") == found("sack  of") == [1, 0]
    assert found("miller") == found("sell.01") == found(role="Goods") == [0]
    assert found("odd") == found(among="flagged") == found(limit=1) == [1]
    assert found("%") == found("baker", among="accepted") == []


def test_search_ignores_case_in_turkish(start, tmp_path):
    (tmp_path / "text.txt").write_text("İzmir'de iş var.\nIrmak taştı.\n")
    project = start(tmp_path / "text.txt")
    for query, sentence in {"izmir": 0, "İŞ": 0, "ırmak": 1, "TAŞTI": 1}.items():
        assert [hit.id for hit in project.search(query, among="all").hits] == [sentence]


def test_an_inventory_gives_senses_and_roles_with_descriptions(project, tmp_path):
    (tmp_path / "sell.xml").write_text(FRAMESET)
    roles = project.import_frames(tmp_path / "sell.xml").roles
    assert [role.name for role in roles] == ["ARG0", "ARG1", "ARG2"]
    senses = [(one.name, one.description) for one in project.sense_choices(0, 3)]
    assert senses == [("sell.01", "commerce"), ("sell.02", "convince")]
    project.rename_role("ARG2", "Idea", project.roles().revision)
    edited(project, r.AddPredicate(3, "sell.02"))
    assert project.role_choices(0, 3, 5)[0] == r.Choice("Idea", "idea")


def test_the_model_learns_what_was_accepted_against_the_inventory(project, tmp_path):
    (tmp_path / "sell.xml").write_text(FRAMESET)
    project.import_frames(tmp_path / "sell.xml")
    accepted(project, r.AddPredicate(3, "sell.77"), r.AddArgument(3, 2, "ARG2"))
    labelled = cw.label(project.save_model(), tmp_path / "text.conllu").columns
    assert labelled.frames(0) == [(3, "sell.77", [(2, "ARG2")])]
