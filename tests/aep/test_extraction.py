from dataclasses import replace

import pytest

from clausewise.aep.decisions import Decision
from clausewise.aep.extraction.english import english_clauses
from clausewise.aep.extraction.examples import extract
from clausewise.aep.extraction.pairing import pair_by_em
from clausewise.aep.inflection import inflect, inflection_of
from clausewise.aep.model.training import AepSettings, TrainingData, train_aep_model
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.links import Links
from clausewise.errors import ClausewiseError

READ = (
    "wir/PPER/2/nsubj lesen/VVFIN/0/root Briefe/NN/2/obj",
    "we/PRP/2/nsubj read/VBP/0/root letters/NNS/2/obj",
    "0-0 1-1 2-2",
)
EXTRA_ENGLISH_CLAUSE = (
    READ[0],
    "I/PRP/2/nsubj know/VBP/0/root we/PRP/4/nsubj read/VBP/2/ccomp letters/NNS/4/obj",
    "0-2 1-3 2-4",
)
TAKES_PLACE = (
    "Wahlen/NN/2/nsubj finden/VVFIN/0/root im/APPR/4/case Mai/NN/2/obl statt/PTKVZ/2/compound:prt",
    "elections/NNS/2/nsubj take/VBP/0/root place/NN/2/obj in/IN/5/case May/NN/2/obl",
    "0-0 1-1 1-2 2-3 3-4",
)


@pytest.mark.parametrize(
    ("english", "expected"),
    [
        (
            """I/PRP/3/nsubj would/MD/3/aux like/VB/0/root to/TO/5/mark thank/VB/3/xcomp
            you/PRP/5/obj""",
            ("thank", "S NP V NP", "active", "", "would like to"),
        ),
        (
            """in/IN/2/case which/WDT/5/obl it/PRP/5/nsubj:pass was=be/VBD/5/aux:pass
            carried=carry/VBN/0/root out/IN/5/compound:prt""",
            ("carry out", "SBAR WH NP V", "passive", "in which", "was"),
        ),
        (
            "can/MD/3/aux we/PRP/3/nsubj vote/VB/0/root ?/./3/punct",
            ("vote", "SQ NP V", "active", "", "can"),
        ),
        ("to/TO/2/mark help/VB/0/root them/PRP/2/obj", ("help", "VP V NP", "active", "", "to")),
    ],
)
def test_english_projections(tree, english, expected):
    (clause,) = english_clauses(tree(english))
    assert (clause.stem, str(clause.spine), clause.voice, clause.wh, clause.modals) == expected


@pytest.mark.parametrize(
    ("stem", "tag", "form"),
    [
        ("carry out", "VBZ", "carries out"), ("vote", "VBG", "voting"), ("pass", "VBZ", "passes"),
        ("deny", "VBN", "denied"), ("agree", "VBD", "agreed"), ("take place", "VBD", "took place"),
        ("buy", "VBD", "bought"),
    ],
)  # fmt: skip
def test_inflection(stem, tag, form):
    assert inflect(stem, tag, {"VBD take": "took", "VBN buy": "bought"}) == form


@pytest.mark.parametrize(
    ("word", "features", "tag"),
    [
        ("taken=take", "Tense=Past|VerbForm=Part", "VBN"),
        ("taking=take", "Tense=Pres|VerbForm=Part", "VBG"),
        ("took=take", "Tense=Past|VerbForm=Fin", "VBD"),
        ("takes=take", "Tense=Pres|VerbForm=Fin", "VBZ"),
        ("pass", "Tense=Pres|VerbForm=Fin", "VBP"),
        ("bring", "VerbForm=Inf", "VB"),
    ],
)
def test_features_give_the_inflection_where_there_is_no_penn_tag(tree, word, features, tag):
    assert inflection_of(replace(tree(f"{word}/VB/0/root"), xpos=["_"], feats=[features]), 0) == tag


def test_only_em_uses_a_pair_with_unequal_numbers_of_clauses(pairs):
    linked = TrainingData(pairs(*[READ] * 10, EXTRA_ENGLISH_CLAUSE)).linked
    heuristic, em = extract(linked), extract(linked, em=True)
    assert heuristic.kept.tolist() == [True] * 10 + [False]
    assert heuristic.dropped["the sentences have different numbers of clauses"] == 1
    assert em.kept.all()
    assert set(em.decisions[Decision.STEM].strings()) == {"read"}


def test_a_phrase_linked_outside_its_clause_drops_the_pair(pairs):
    german = f"{READ[0]} und/KON/6/cc sie/PPER/6/nsubj schlafen/VVFIN/2/conj"
    english = f"{READ[1]} and/CC/6/cc they/PRP/6/nsubj sleep/VBP/2/conj"
    examples = extract(TrainingData(pairs((german, english, "0-0 1-1 2-4 4-4 5-5"))).linked)
    assert examples.kept.tolist() == [False, True]
    assert examples.dropped["a phrase is linked outside the clause"] == 1


def test_larger_structures_take_in_an_object_and_a_preposition(pairs):
    linked = TrainingData(pairs(TAKES_PLACE)).linked
    assert extract(linked).dropped["the English object has no German source"] == 1
    larger = extract(linked, larger=True)
    assert larger.kept.all()
    assert larger.decisions[Decision.STEM][0] == "take place"
    assert larger.decisions[Decision.SPINE][0] == "S NP V"
    assert larger.decisions[Decision.PREP].strings() == ["", "in"]


def test_em_recovers_the_clause_pairs_from_half_of_the_links(demo_bitexts, demo_training):
    bitext = demo_bitexts[0]
    thinned = Links.from_pairs(links[::2] for links in bitext.links)
    linked = TrainingData(Bitext(bitext.source, bitext.target, thinned)).linked
    by_verb = demo_training.linked.verb_partner
    assert (pair_by_em(linked).clause == by_verb)[by_verb >= 0].mean() > 0.9


def test_a_bitext_with_no_clause_is_refused(pairs):
    data = TrainingData(pairs(("Danke/ADV/0/root", "Thanks/NNS/0/root", "0-0")))
    with pytest.raises(ClausewiseError, match="no German clause"):
        train_aep_model(data, AepSettings())


@pytest.mark.parametrize("em", [False, True])
def test_any_trees_can_be_trained_on(tangled_trees, em):
    links = Links.from_pairs([(word, word) for word in range(n)] for n in tangled_trees.lengths)
    data = TrainingData(Bitext(tangled_trees, tangled_trees, links))
    model = train_aep_model(data, AepSettings(without=() if em else ("em",), passes=1))
    assert 0 < sum(model.settings["dropped"].values()) < model.settings["clauses"]
    assert model.weights.any()
