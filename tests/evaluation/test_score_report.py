import json
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import clausewise as cw
from clausewise.corpus.formats.io import write_roles
from clausewise.corpus.treebank import NO_HEAD

WORDS = "a b c d e f g h"


def report(gold, system, **options):
    return cw.score_report(cw.Corpus(gold), cw.Corpus(system), **options)


def counts(record):
    return record["correct"], record["gold"], record["system"]


def without_heads(corpus):
    trees = replace(corpus.trees, head=np.full_like(corpus.trees.head, NO_HEAD))
    bare = np.ones(len(corpus.arguments), np.bool_)
    return replace(corpus, trees=trees, arguments=corpus.spans[:, 0], bare_spans=bare)


def test_roles_and_confusions_of_a_worked_example(labelled):
    gold = labelled((WORDS, {0: [(1, "A0"), (2, "A1"), (3, "A1"), (4, "A0|TMP")]}))
    system = labelled((WORDS, {0: [(1, "A0"), (2, "A2"), (3, "A2"), (4, "A0")], 5: [(6, "A0")]}))
    scored = report(gold, system)
    roles = scored.roles()
    assert list(roles.index) == ["A0", "A1", "TMP", "A2"]
    assert roles.loc["A0"].tolist() == pytest.approx([200 / 3, 100, 80, 2, 2, 3])
    errors = [["A1", "A2", 2], ["-", "A0", 1], ["TMP", "-", 1]]
    assert scored.confusions().fillna("-").to_numpy().tolist() == errors
    lines = [line.split() for line in scored.text(top=2).splitlines()]
    assert ["(spurious)", "->", "A0", "1"] in lines
    assert [line[-3:] for line in lines if line[:2] == ["(2", "more;"]] == [["0", "1", "2"]]


def test_roles_and_confusions_add_up_to_the_scores(labelled):
    generator, cells = random.Random(0), ["A", "B", "C", "A|B", "C|D|E"]

    def sentence():
        return WORDS, {
            word: [(head, generator.choice(cells)) for head in generator.sample(range(4), 3)]
            for word in generator.sample(range(3), 2)
        }

    gold, system = (labelled(*(sentence() for _ in range(50))) for _ in range(2))
    record = report(gold, system).as_dict()
    assert tuple(np.sum([*map(counts, record["roles"].values())], 0)) == counts(record["arguments"])
    for side in ("gold", "system"):
        wrong = Counter()
        for error in record["confusions"]:
            wrong[error[side]] += error["count"]
        for role, one in record["roles"].items():
            assert wrong[role] == one[side] - one["correct"]


@pytest.mark.parametrize(
    ("gold", "system", "expected"),
    [
        ("A1:1-3 A0:3-4", "A1:1-3 A0:3-5", (1, 2, 2)),
        ("A1:1-2 C-A1:4-6", "C-A1:4-6 A1:1-2", (1, 1, 1)),
        ("A1:1-2 C-A1:4-6", "A1:1-2", (0, 1, 1)),
        ("A1:1-2 C-A1:4-6", "A1:1-2 A1:4-6", (0, 1, 2)),
        ("A1:1-2 C-A1:2-6", "A1:1-6", (0, 1, 1)),
        ("A1:1-2 C-A1:4-6", "C-A1:1-2 C-A1:4-6", (1, 1, 1)),  # with nothing to continue
        ("A1:1-2 A1:3-4 C-A1:5-6", "A1:1-2", (1, 2, 1)),  # the last one is continued
        ("A1:1-2 R-A1:2-3 C-V:3-4", "A1:1-2", (1, 2, 1)),
    ],
)
def test_spans_count_as_in_conll_2005(labelled, gold, system, expected):
    def corpus(marks):
        pieces = [mark.split(":") for mark in marks.split()]
        spans = [(role, *map(int, span.split("-"))) for role, span in pieces]
        return labelled((WORDS, {0: [(span[1], *span) for span in spans]}))

    assert counts(report(corpus(gold), corpus(system)).as_dict()["spans"]) == expected


def test_derived_gold_spans_are_called_so(labelled):
    stated, derived = (labelled((WORDS, {0: [one]})) for one in [(1, "A0", 1, 2), (1, "A0")])
    for gold, source, row in [(stated, "stated", "spans"), (derived, "derived", "derived_spans")]:
        scored = report(gold, derived)
        assert scored.as_dict()["gold_spans"] == source
        assert ("derived from its trees" in str(scored)) == (gold is derived)
        assert cw.score(cw.Corpus(gold), cw.Corpus(derived)).f1[row] == 100


def test_a_span_without_a_head_takes_any_head_within_it(labelled):
    spans = without_heads(
        labelled((WORDS, {0: [(1, "A0", 1, 4), (4, "A1", 4, 6), (6, "A2", 6, 7)]}))
    )
    heads = labelled((WORDS, {0: [(2, "A2"), (3, "A0"), (5, "A2"), (7, "A2")]}))
    record = report(spans, heads).as_dict()
    assert (record["heads_in_spans"], record["by"]) == (True, "spans")
    assert counts(record["arguments"]) == (1, 3, 4)
    assert counts(record["unlabelled_arguments"]) == (2, 3, 4)
    assert counts(report(heads, spans).as_dict()["arguments"]) == (1, 4, 3)
    assert "arguments, head in span" in str(report(spans, heads))


def test_stated_heads_count_though_there_are_no_trees(labelled):
    gold = labelled((WORDS, {0: [(1, "A0", 1, 4)]}), (WORDS, {0: [(3, "A0", 1, 4)]}))
    gold = replace(without_heads(gold), arguments=gold.arguments, bare_spans=None)
    record = report(gold, labelled(*[(WORDS, {0: [(3, "A0")]})] * 2)).as_dict()
    assert (record["heads_in_spans"], counts(record["arguments"])) == (False, (1, 2, 2))


def test_a_system_that_finds_nothing_scores_zero(labelled):
    gold = without_heads(labelled((WORDS, {0: [(1, "A0", 1, 4)]})))
    scored = report(gold, labelled((WORDS, {})))
    assert not scored.scores().f1.any()
    assert scored.as_dict()["confusions"] == [{"gold": "A0", "system": None, "count": 1}]


def test_output_from_raw_text_is_scored_by_characters(labelled):
    gold = labelled(
        ("She sent an e - mail .", {1: [(0, "A0", 0, 1), (5, "A1", 2, 6)]}),
        ("It re - opened", {3: [(0, "A1", 0, 1)]}),
    )
    system = labelled(
        (
            "She sent an e-mail . It re-opened",
            {1: [(0, "A0", 0, 1), (3, "A1", 2, 4)], 6: [(5, "A1", 5, 6)]},
        )
    )
    record = report(gold, system).as_dict()
    assert counts(record["words"]) == (5, 11, 7)
    assert counts(record["predicates"]) == (1, 2, 2)
    assert counts(record["arguments"]) == (1, 3, 3)
    assert counts(record["spans"]) == (2, 3, 3)  # `an e-mail` has the right characters
    assert counts(report(gold, system, partial=True).as_dict()["spans"]) == (2, 3, 2)


def test_a_subset_skips_only_the_other_sentences(labelled):
    gold = labelled(("c d e", {0: [(1, "A0")]}))
    system = labelled(("a b", {0: [(1, "A0")]}), ("c d e", {0: [(1, "A0")], 2: [(1, "A1")]}))
    record = report(gold, system, subset=True).as_dict()
    assert (counts(record["arguments"]), record["skipped_words"]) == ((1, 1, 2), 2)


def test_the_command_compares_two_systems(clausewise, labelled, tmp_path):
    right, wrong = ((WORDS, {0: [(1, role)]}) for role in ("A0", "A1"))
    for name, errors in {"gold": 0, "first": 1, "second": 5}.items():
        write_roles(tmp_path / name, labelled(*[wrong] * errors, *[right] * (10 - errors)))
    command = ["roles", "score", "gold", "first", "second"]
    record = json.loads(clausewise(*command, "--json", cwd=tmp_path).stdout)
    assert (record["accuracy"], record["other"]["accuracy"]) == (90, 50)
    compared = record["comparison"]["arguments"]
    assert compared["difference"] == 40
    assert compared["p_value"] == pytest.approx(2 / 2**4, abs=0.01)  # four sentences differ
    assert record["comparison"]["predicates"]["p_value"] == 1
    scored = cw.score_report(tmp_path / "gold", tmp_path / "first", other=tmp_path / "second")
    assert scored.comparison().loc["arguments"].to_dict() == compared
    assert ["arguments", "90.00", "50.00", "40.00"] in [
        line.split()[:4] for line in str(scored).splitlines()
    ]


def test_only_spans_without_a_head_take_any_word_for_it(tmp_path):
    def saved(name, *arguments):
        frame = {"predicate": 7, "sense": "x.01", "arguments": arguments}
        (tmp_path / name).write_text(json.dumps({"words": WORDS.split(), "frames": [frame]}))
        return tmp_path / name

    spans = {"role": "A0", "start": 0, "end": 3}, {"role": "A1", "start": 3, "end": 6}
    mixed = saved("mixed", spans[0], spans[1] | {"head": 4})
    headed = saved("headed", spans[0] | {"head": 2}, spans[1] | {"head": 5})
    for pair in ((mixed, headed), (headed, mixed)):
        scores = cw.score_report(*pair, by="heads").as_dict()
        assert scores["heads_in_spans"]
        assert [scores["roles"][role]["correct"] for role in ("A0", "A1")] == [1, 0]


def test_span_files_match_the_corpus_that_they_were_made_from(tmp_path):
    frame = {"predicate": 1, "sense": "x.01", "arguments": [{"role": "A0", "start": 0, "end": 1}]}
    records = {"words": []}, {"words": ["New York", "sleeps"], "frames": [frame]}
    (gold := tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, records)))
    for name in ("system.props", "system.conll2012"):
        cw.convert(gold, tmp_path / name)
        assert cw.score(gold, tmp_path / name).loc["spans", "f1"] == 100
