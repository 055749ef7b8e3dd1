"""Files as people and spreadsheets leave them are read rightly, or refused with their cause."""

import csv
import io

import conllu
import pytest

from clausewise.corpus.formats.io import (
    holds_trees,
    read_roles,
    read_tokens,
    stream_input,
    write_roles,
)
from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.errors import InputError
from clausewise.library.bitexts import read_bitext

ROWS = [
    ["# text = Ann, \"Bo\" wants rest"],
    ["1", "Ann", "Ann", "PROPN", "NE", "_", "4", "nsubj", "_", "_", "_", "A0", "A0"],
    ["2", ",", ",", "PUNCT", "$,", "_", "1", "punct", "_", "_", "_", "_", "_"],
    ["3", '"', '"', "PUNCT", "$(", "_", "4", "punct", "_", "_", "_", "_", "_"],
    ["4", "wants", "want", "VERB", "V", "_", "0", "root", "_", "_", "want.01", "V", "_"],
    ["5", "rest", "rest", "VERB", "V", "_", "4", "xcomp", "_", "_", "rest.02", "A1", "V"],
    [],
]  # fmt: skip
FRAMES = [Frame(3, "want.01", [(0, "A0"), (4, "A1")]), Frame(4, "rest.02", [(0, "A0")])]
HEADER = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"


def joined(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def by_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **{"delimiter": "\t", **options}).writerows(rows)
    return text.getvalue()


def changed(change):
    return [row if len(row) < 2 else list(map(change, row)) for row in ROWS]


def with_roles(*columns):
    return [[*row[:11], *cells] for row, *cells in zip(ROWS[1:6], *columns, strict=True)]


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "file").write_bytes(text.encode())
        return tmp_path / "file"

    return save


@pytest.mark.parametrize(
    "text",
    [
        joined(changed(lambda cell: f" {cell} ")),
        joined(changed(lambda cell: f"{cell}\xa0")),
        joined(changed(lambda cell: cell.replace("A0", "A0\u200b"))),
        joined(changed(lambda cell: cell.strip("_"))),
        "".join(
            line.rstrip() + "\n" for line in joined(changed(lambda c: c.strip("_"))).split("\n")
        ),
        by_csv(ROWS),
        by_csv(ROWS, quoting=csv.QUOTE_ALL),
        joined([[*HEADER.split(), "PRED", "ARGS"], *ROWS]),
        joined([["My corpus"], [], HEADER.lower().split(), *ROWS]),
    ],
    ids=range(9),
)
def test_slips_change_nothing(saved, text):
    clean = list(read_roles(saved(joined(ROWS * 2))).trees)
    again = text.replace("My corpus", "").replace("id\tform", "ID\tform")
    corpus = read_roles(saved(text + again))
    assert holds_trees(saved(text))
    assert list(corpus.trees) == clean
    assert corpus.frames(0) == corpus.frames(1) == FRAMES


def test_a_treebanks_own_quotes_stay(saved):
    text = '1\t"Faust"\t"Faust"\tX\t_\t_\t0\troot\t_\t_\n'
    assert read_roles(saved(text)).trees[0].forms == ['"Faust"']


@pytest.mark.parametrize(
    ("columns", "line", "cause"),
    [
        (["A0 _ _ _ V", "A0 _ _ V A1"], 4, "`V` in role column 2 is not on .* 'rest' on line 5"),
        (["B-A0 O O B-V B-A1", "B-A0 O O O B-V"], 1, "'B-A0' marks a span"),
        (["B-A0 I-A0 _ V _", "B-A0 I-A0 _ _ V"], 1, "marks a span"),
        (["(A0* *) * (V*) (A1*)", "(A0*) * * * (V*)"], 1, "marks a span"),
    ],
)
def test_marks_are_not_taken_for_roles(saved, columns, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read_roles(saved(joined(with_roles(*map(str.split, columns)))))
    assert caught.value.line == line


def test_a_filler_is_no_role_but_a_role_may_be_called_o(saved):
    filled = with_roles(["A0", "O", "O", "V", "A1"], ["A0", "O", "O", "O", "V"])
    with pytest.raises(InputError, match="'O' fills the cells"):
        read_roles(saved(joined([*filled, []] * 3)))
    typological = with_roles(["A", "_", "_", "V", "O"], ["S", "_", "_", "_", "V"])
    assert read_roles(saved(joined([*typological, []] * 9))).roles.vocabulary == ["A", "O", "S"]


PLUS = f"""# global.columns = {HEADER} NE MWE
# sent_id = 1
1-2\tzum\t_\t_\t_\t_\t_\t_\t_\t_\t*\t*
1\tzu\tzu\tADP\t_\t_\t3\tcase\t_\t_\tO\t1:IAV
2\tdem\tder\tDET\t_\t_\t3\tdet\t_\t_\tO\t*
3\tRhein\tRhein\tPROPN\t_\t_\t0\troot\t_\t_\tB-LOC\t1

"""


def test_conllu_plus_keeps_its_columns_and_gains_two_for_roles(saved, tmp_path):
    corpus = read_roles(saved(PLUS))
    assert not len(corpus.predicates)
    write_roles(tmp_path / "same", corpus)
    assert (tmp_path / "same").read_text() == PLUS
    frames = [Frame(2, "x.01", [(0, "arg0:agt"), (1, "A0|A1")])]
    write_roles(tmp_path / "out", RoleCorpus.from_frames(corpus.trees, [frames]))
    (theirs,) = conllu.parse((tmp_path / "out").read_text())
    assert [word["ne"] for word in theirs] == ["*", "O", "O", "B-LOC"]
    assert theirs[3]["up:argheads"] == "arg0:agt:1|A0%7CA1:2"
    assert read_roles(tmp_path / "out").frames(0) == frames


@pytest.mark.parametrize(
    "top", ["# global.columns = ID FORM HEAD DEPREL UPOS", "ID\tFORM\tHEAD\tDEPREL\tUPOS"]
)
def test_columns_are_found_by_name(saved, top):
    (batch,) = stream_input(saved(f"{top}\n1\tGo\t0\troot\tVERB\n2\t!\t1\tpunct\tPUNCT\n"))
    assert (batch.trees[0].upos, batch.trees[0].heads) == (["VERB", "PUNCT"], [-1, 0])


def test_an_unnamed_column_is_not_taken_for_senses(saved):
    with pytest.raises(InputError, match="every word has something there"):
        read_roles(saved(joined([*row[:10], "O"] for row in ROWS[1:6])))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# global.columns = ID UP:PRED UP:ARGHEADS\n1\t_\t_\n", "needs its treebank"),
        ("1\tThe\tDET\n2\tend\tNOUN\n", "table with tabs"),
        ("Ja.\tYes.\nNein.\tNo.\nOh.\tOh.\n", "table with tabs"),
        ("EU NNP B-ORG\nrejects VBZ O\n\nPeter NNP B-PER\n", "table with spaces"),
        ("We PRP (S*\ngo VB *)\n", "table with spaces"),
        (by_csv(ROWS[1:], delimiter=";"), "table with semicolons"),
        (by_csv(ROWS[1:], delimiter=","), "table with commas"),
        ('{"text": "One."}\n{"text": "Two."}\n', "JSON Lines"),
        ("A title\n" + joined(ROWS[1:]), "expected a word number"),
    ],
)
def test_other_tables_are_not_taken_for_text(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        list(stream_input(saved(text)))


@pytest.mark.parametrize(
    "text",
    [
        "1\tfirst",
        "a\tb\nc d\ne\tf\tg\n",
        "1 apple .\n2 pears .\n3 plums .\n",
        "a _ b\n",
        "#1\n",
        "\n",
    ],
)
def test_text_is_text(saved, text):
    assert not holds_trees(saved(text))


def test_no_public_text_is_taken_for_a_table(shared_data):
    assert not any(map(holds_trees, shared_data.glob("*/**/*.txt*")))


def test_words_without_heads_are_words_but_not_trees(saved, tmp_path):
    text = joined([*row[:2], *"_" * 8] for row in ROWS[1:6]) + "\n"
    assert read_tokens(saved(text))[0] == ["Ann", ",", '"', "wants", "rest"]
    write_roles(tmp_path / "out", read_roles(saved(text), unparsed=True))
    assert (tmp_path / "out").read_text() == text
    with pytest.raises(InputError, match=r"no heads yet.*parse"):
        read_roles(saved(text))


def test_other_readers_count_an_empty_line(saved, tmp_path):
    plain = joined(row[:10] for row in ROWS)
    write_roles(tmp_path / "out", read_roles(saved(f"{plain}# text =\n\n{plain}")))
    assert list(map(len, conllu.parse((tmp_path / "out").read_text()))) == [5, 1, 5]
    assert read_roles(tmp_path / "out").trees.lengths.tolist() == [5, 0, 5]


def test_a_spreadsheets_error_does_not_turn_a_word_into_a_comment(saved):
    rows = [*(row[:10] for row in ROWS[1:5]), ["#REF!", *ROWS[5][1:10]], []]
    with pytest.raises(InputError, match="expected a word number") as caught:
        read_roles(saved(joined(rows * 2)))
    assert caught.value.line == 5


def test_columns_declared_with_no_break_spaces(saved):
    top, rest = PLUS.split("\n", 1)
    corpus = read_roles(saved(top.replace(" ", "\xa0") + "\n" + rest))
    assert corpus.trees.plus_names == ("NE", "MWE") and not len(corpus.predicates)


@pytest.mark.parametrize("separator", ",;")
def test_csv_with_few_blank_cells_is_not_text(saved, separator):
    rows = [[str(n), "a", "a", "X", "X", "A=b", "0", "root", "0:root", "B=c"] for n in range(1, 9)]
    rows[0][5] = "_"
    with pytest.raises(InputError, match="is a table with"):
        holds_trees(saved(by_csv(rows, delimiter=separator)))


PAIRS = [(f"Yes, {n} times.", f"Ja, {n} Mal.") for n in range(6)] + [("No.", "Nein.")]


@pytest.mark.parametrize(
    ("pairs", "quoting"),
    [([('Say "no".', "Sag nein."), *PAIRS], csv.QUOTE_MINIMAL), (PAIRS, csv.QUOTE_ALL)],
)
def test_a_bitext_loses_a_spreadsheets_quotes(saved, pairs, quoting):
    assert list(zip(*read_bitext(saved(by_csv(pairs, quoting=quoting))), strict=True)) == pairs


@pytest.mark.parametrize(
    "pairs",
    [
        [('"Yes, sir."', '"Ja, Herr."')],
        [('"Go."', '"Geh."')] * 9 + PAIRS,
        [('"A ""B"" C"', "D"), ('He said "go".', "Er sagte es.")],
    ],
)
def test_a_bitext_keeps_its_own_quotes(saved, pairs):
    assert list(zip(*read_bitext(saved(joined(pairs))), strict=True)) == pairs


@pytest.mark.parametrize(
    ("column", "roles"),
    [
        ("A0 _ V C-V A1", [(0, "A0"), (4, "A1")]),
        ("A0 _ V _ A1", [(0, "A0"), (4, "A1")]),
        ("A0 _ _ _ V", [(0, "A0")]),
    ],
)
def test_the_mark_may_be_on_another_word_of_its_predicate(saved, column, roles):
    rows = with_roles(column.split(), ["A0", "_", "_", "_", "V"])
    assert read_roles(saved(joined(rows))).frames(0)[0].arguments == roles


def test_a_sense_that_slipped_to_the_next_word_is_refused(saved):
    rows = with_roles(["A0", "_", "_", "V", "A1"], ["A0", "_", "_", "_", "V"])
    rows[2][10], rows[3][10] = "want.01", "_"
    with pytest.raises(InputError, match="not on that column's predicate"):
        read_roles(saved(joined(rows)))


def test_a_bar_in_a_role_as_an_earlier_release_wrote_it(saved):
    rows = "1\ta\t_\t_\n2\tb\tb.01\tA0|A1:1|x:y:2\n"
    corpus = read_roles(
        saved(f"# global.columns = ID FORM UP:PRED UP:ARGHEADS\n{rows}"), unparsed=True
    )
    assert corpus.frames(0) == [Frame(1, "b.01", [(0, "A0|A1"), (1, "x:y")])]
