import csv
import random
import tarfile

import pytest

from clausewise.corpus.column import Column
from clausewise.corpus.formats.io import read_roles
from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.errors import InputError
from clausewise.evaluation.role_scores import Counts, same_roles, score_roles


def corpus(folder, name, *words):
    """CoNLL-2009 from `form sense role...` strings."""
    rows = []
    for number, word in enumerate(words, 1):
        form, sense, *roles = word.split()
        syntax = [form] * 3 + ["X", "X", "_", "_", *[str(number - 1)] * 2, "dep", "dep"]
        rows.append("\t".join([str(number), *syntax, "_" if sense == "_" else "Y", sense, *roles]))
    (folder / name).write_text("\n".join(rows) + "\n\n")
    return read_roles(folder / name)


def test_a_worked_example(tmp_path):
    gold = corpus(tmp_path, "g", "a _ A0 _", "b x.01 _ A1", "c y.02 A1|A2 _", "d _ AM A0")
    system = corpus(tmp_path, "s", "a _ A0 A0", "b z.1 _ A1", "c y.03 A1 _", "d _ _ A2")
    report = score_roles(gold, system)
    assert report.senses == Counts(1, 2, 2)  # only the number counts, and 01 is 1
    assert report.arguments == Counts(3, 6, 5)  # the wrong sense does not cancel its argument
    assert report.unlabelled_arguments == Counts(4, 5, 5)
    assert report.conll2009.f1 == pytest.approx(100 * 2 * 4 / (8 + 7))
    assert report.accuracy == pytest.approx(40)


@pytest.mark.parametrize("partial", [False, True])
def test_random_labellings_against_sets_of_triples(tmp_path, partial):
    trees, generator = corpus(tmp_path, "g", *["w _"] * 4).trees, random.Random(0)
    cells = ["A", "B", "A|B", "B|A", "A|A", "|".join("ABCDEFGHIJ")]

    def labelling():
        def arguments():  # A word may be drawn twice.
            return [(word, generator.choice(cells)) for word in generator.choices(range(4), k=3)]

        predicates = sorted(generator.sample(range(4), generator.randrange(4)))
        return [Frame(word, "x.01", arguments()[: generator.randrange(4)]) for word in predicates]

    def triples(frames):
        return {
            (p, a, role) for p, _, some in frames for a, cell in some for role in cell.split("|")
        }

    def counts(gold, system):
        return Counts(len(gold & system), len(gold), len(system))

    for _ in range(200):
        gold, system = labelling(), labelling()
        both = (RoleCorpus.from_frames(trees, [frames]) for frames in (gold, system))
        report = score_roles(*both, partial=partial)
        known = {frame.predicate for frame in gold} if partial else set(range(4))
        wanted, found = triples(gold), triples(one for one in system if one.predicate in known)
        gold_cells, system_cells = ({one[:2] for one in side} for side in (wanted, found))
        right = gold_cells - {one[:2] for one in wanted ^ found}
        assert report.arguments == counts(wanted, found)
        assert report.unlabelled_arguments == counts(gold_cells, system_cells)
        assert report.predicates.system == sum(frame.predicate in known for frame in system)
        assert report.accuracy == pytest.approx(100 * len(right) / max(len(gold_cells), 1))
        edges = [(p, a) for p, _, some in system for a, _ in some]
        assert report.judged.tolist() == [p in known for p, _ in edges]
        assert report.right.tolist() == [edge in right for edge in edges]


def test_the_order_of_a_cells_roles_does_not_count():
    gold, system = map(Column.from_strings, (["A|B", "A|B", "A"], ["B|A", "A", "A"]))
    assert same_roles(gold, system).tolist() == [True, False, True]


def test_other_sentences_are_refused(tmp_path):
    gold = corpus(tmp_path, "g", "a _ A0", "b x.01 _")
    with pytest.raises(InputError, match="sentence 1 does not have the same words"):
        score_roles(gold, corpus(tmp_path, "s", "c _ A0", "b x.01 _"))


def test_the_official_scorers_results(shared_data, tmp_path):
    with tarfile.open(shared_data / "formats" / "conll2009-scoring.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    results = sorted(tmp_path.rglob("comparison-results-official-conll.csv"))
    assert len(results) > 10
    for result in results:
        _, gold, system = result.parent.name.split("-")
        report = score_roles(
            read_roles(result.parents[1] / gold / "srl.head.gold.conll09"),
            read_roles(result.parents[1] / system / "srl.head.pred.conll09"),
        )
        rows = {row["Type"]: row for row in csv.DictReader(result.read_text().splitlines())}
        for kind, counts in {"ArgumentHead": report.arguments, "Predicate": report.senses}.items():
            expected = [100 * float(rows[kind][name]) for name in ("Precision", "Recall", "F1")]
            found = [counts.precision, counts.recall, counts.f1]
            assert found == pytest.approx(expected, abs=0.01), (result.parent.name, kind)
