from dataclasses import replace

import numpy as np
import pytest

from clausewise.aep.decisions import Decision, Position
from clausewise.aep.extraction.english_table import EnglishTable
from clausewise.aep.generation.planning import OPTIONAL_COMMA, GermanRun, plan_sentences
from clausewise.aep.model.accuracy import decision_accuracy
from clausewise.aep.model.menus import Menus
from clausewise.aep.model.predictor import KIND, AepModel
from clausewise.aep.model.prior import BINS_PER_NAT, estimate_prior
from clausewise.aep.model.training import AepSettings, TrainingData, train_aep_model
from clausewise.clauses.atoms import ClauseAtoms
from clausewise.clauses.parts import Role
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.treebank import Treebank
from clausewise.report.tables.aep import aep_table
from clausewise.store import load_model, save_model
from clausewise.translation.legacy.guidance import VERB, hints


@pytest.fixture(scope="module")
def held_out(demo_bitexts):
    return TrainingData(demo_bitexts[1])


def test_every_decision_beats_its_baseline(demo_model, held_out):
    accuracy = decision_accuracy(demo_model, held_out)
    assert accuracy.clauses > 100
    assert all(np.greater(accuracy.model, accuracy.baseline))
    assert min(accuracy.model) > 70


def test_table_aep_accounts_for_every_clause(demo_model, held_out):
    column = aep_table({"full": demo_model}, held_out).frame.set_index("measure")["full"]
    counts = column.filter(regex="^(Dropped|Examples$|German)").map(lambda cell: cell.value)
    assert counts.drop("German clauses").sum() == counts["German clauses"] > 0


def test_training_repeats_and_a_stored_model_predicts_alike(
    demo_training, demo_model, held_out, tmp_path
):
    save_model(tmp_path / "model", KIND, train_aep_model(demo_training, AepSettings()).to_bundle())
    stored = AepModel.from_bundle(load_model(tmp_path / "model", KIND))
    assert stored.weights.tobytes() == demo_model.weights.tobytes()
    ours, theirs = (model.predict(held_out.atoms, 5) for model in (demo_model, stored))
    assert (ours.paths == theirs.paths).all()


def test_the_search_lists_exactly_the_legal_aeps(pairs):
    bitext = pairs(
        (
            "wir/PPER/2/nsubj lesen/VVFIN/0/root Briefe/NN/2/obj",
            "we/PRP/2/nsubj read/VBP/0/root letters/NNS/2/obj",
            "0-0 1-1 2-2",
        ),
        (
            "wir/PPER/2/nsubj lesen/VVFIN/0/root oft/ADV/2/advmod",
            "we/PRP/3/nsubj often/RB/3/advmod study/VBP/0/root",
            "0-0 1-2 2-1",
        ),
    )
    data = TrainingData(bitext)
    model = train_aep_model(data, AepSettings(without=("em",)))
    found = [aep for aep, _ in model.aeps(model.predict(data.atoms, 1000), 0)]
    transitive = [(0, 1, (Position.NULL,) * 2), (1, 0, (Position.NULL,) * 2)]
    intransitive = [
        (0, "", (Position.NULL, Position.POST_SUBJECT)),
        (1, "", (Position.POST_SUBJECT, Position.NULL)),
    ]
    expected = {(stem, *rest) for stem in ("read", "study") for rest in transitive + intransitive}
    assert {(aep.stem, aep.subject, aep.object, aep.positions) for aep in found} == expected
    assert len(found) == len(expected)


def test_plans_lose_no_word_whatever_the_tree(demo_model, tangled_trees):
    planned = [plan for plans in plan_sentences(demo_model, tangled_trees, 8, 3) for plan in plans]
    assert len(planned) > 1000
    for plan in planned:
        words = words_of(piece for piece in plan.pieces if isinstance(piece, GermanRun))
        assert len(words) == len(set(words))
        for each in plan.arrangements:
            deleted = [m for at, m in enumerate(each.modifiers) if at not in each.order]
            assert all(m.end - m.start <= 3 and m.role is not Role.NEGATION for m in deleted)
            replaced = [p for p in each.clause.parts if Role.CONJUNCTION < p.role < Role.SUBJECT]
            words += words_of(deleted + replaced)
        missing = set(range(len(plan.sentence))).difference(words)
        assert [plan.sentence.forms[w] for w in missing] == [","] * plan.pieces.count(
            OPTIONAL_COMMA
        )


def words_of(spans):
    return [word for span in spans for word in range(span.start, span.end)]


@pytest.mark.parametrize("texts", [[], [""], ["Danke/ADV/0/root"], ["xyzt/VVFIN/0/root"]])
def test_no_clause_or_an_unknown_verb_gives_no_plan_and_no_hint(demo_model, tree, texts):
    trees = Treebank.from_sentences(map(tree, texts))
    assert list(plan_sentences(demo_model, trees)) == [[]] * len(texts)
    assert hints(demo_model, ClauseAtoms(ClauseTable.build(trees))) == [[]] * len(texts)


def test_only_larger_structures_take_embedded_clauses(demo_model, held_out):
    table = held_out.atoms.table
    trees = table.trees.select(np.unique(table.sentence[table.is_embedded]))
    flat = replace(demo_model, settings={**demo_model.settings, "larger": False})
    assert len(trees) > 0
    assert all(plan_sentences(demo_model, trees))
    assert not any(plan_sentences(flat, trees))


def test_the_likeliest_verb_hint_is_mostly_in_the_reference(demo_model, demo_bitexts):
    dev = demo_bitexts[1]
    found = hints(demo_model, ClauseAtoms(ClauseTable.build(dev.source)))
    likeliest = [max((h for h in own if h.feature == VERB), key=lambda h: h.value) for own in found]
    references = dev.target.tokens().lowered()
    assert np.mean([h.word in words for h, words in zip(likeliest, references, strict=True)]) > 0.75
    assert all(0 < hint.value <= 1 + 1e-6 for hint in likeliest)


def test_menus_rank_values_by_context():
    contexts = np.array([7] * 3 + [9] * 15, np.uint64)
    menus = Menus.build(contexts, np.array([4, 4, 3] + [0, 1, 2] * 5), 3)
    seen, unseen = menus.find(np.array([7, 8], np.uint64))
    entries = menus.entries[menus.offsets[seen] : menus.offsets[seen + 1]]
    assert entries.tolist() == [[4, 2, 0], [3, 1, 0], [0, 0, 1], [1, 0, 1], [2, 0, 1]]
    assert unseen == 0


def test_the_prior_learns_which_verbs_take_objects(tree):
    texts = ["we/PRP/2/nsubj read/VBP/0/root it/PRP/2/obj", "we/PRP/2/nsubj sleep/VBP/0/root"]
    values = [["read", "sleep"], ["S NP V NP", "S NP V"]] + [[""]] * (len(Decision) - 2)
    prior = estimate_prior(
        [EnglishTable.build(Treebank.from_sentences(map(tree, texts * 20)))], values
    )
    start, size = prior.tables[["start", "size"]][Decision.SPINE]
    bins = prior.bins[start : start + 2 * size].reshape(2, size)[:, :2]
    # Witten-Bell gives the unseen spine (0 + 1 * 1/2) / (20 + 1), near enough.
    unseen = int(-BINS_PER_NAT * np.log(0.5 / 21))
    assert bins.tolist() == [[0, unseen], [unseen, 0]]
