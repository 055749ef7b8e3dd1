"""Both examples of the slides, restated as dependency trees, and English in current UD."""

import numpy as np
import pytest

from clausewise.aep.decisions import Decision
from clausewise.aep.extraction.english_table import EnglishTable
from clausewise.aep.extraction.examples import extract
from clausewise.aep.generation.explanation import describe, format_explanation
from clausewise.aep.generation.planning import plan_sentences
from clausewise.aep.generation.realisation import fill, leaves, realise
from clausewise.aep.model.predictor import Predictions, by_step, step_starts
from clausewise.aep.model.training import AepSettings, TrainingData, gold_values, train_aep_model
from clausewise.corpus.treebank import Treebank

OBSTACLE = (
    """wir/PPER/2/nsubj wissen/VVFIN/0/root daß/KOUS/8/mark das/ART/5/det hauptthemmnis/NN/8/nsubj
    der/ART/8/det vorhersehbare/ADJA/8/amod widerstand/NN/2/ccomp der/ART/10/det
    hersteller/NN/8/nmod war=sein/VAFIN/8/cop""",
    """we/PRP/2/nsubj know/VBP/0/root that/IN/11/mark the/DT/6/det main/JJ/6/amod
    obstacle/NN/11/nsubj has=have/VBZ/11/aux been=be/VBN/11/cop the/DT/11/det predictable/JJ/11/amod
    resistance/NN/2/ccomp of/IN/13/case manufacturers/NNS/11/nmod""",
    "0-0 1-1 2-2 3-3 4-4 4-5 5-8 6-9 7-10 8-11 9-12 10-6 10-7",
)
DIFFERENCES = (
    """zwischen/APPR/3/case beiden/PIAT/3/det gesetzen/NN/4/obl bestehen/VVFIN/0/root
    also/ADV/4/advmod erhebliche/ADJA/12/amod rechtliche/ADJA/12/amod ,/$,/9/punct
    praktische/ADJA/7/conj und/KON/11/cc wirtschaftliche/ADJA/7/conj unterschiede/NN/4/nsubj""",
    """so/RB/3/advmod there/EX/3/expl are=be/VBP/0/root significant/JJ/10/amod legal/JJ/10/amod
    ,/,/7/punct practical/JJ/5/conj and/CC/9/cc economic/JJ/5/conj differences/NNS/3/nsubj
    between/IN/14/case the/DT/14/det two/CD/14/nummod pieces/NNS/3/obl of/IN/16/case
    legislation/NN/14/nmod""",
    "0-10 1-11 1-12 2-13 2-15 3-2 4-0 5-3 6-4 7-5 8-6 9-7 10-8 11-9",
)
SLIDES = AepSettings(without=("em", "prior", "larger"), passes=20, min_verb_count=1)


def extracted(bitext):
    """The AEP of each German clause, as extraction reads it."""
    data = TrainingData(bitext)
    examples, table = extract(data.linked), data.atoms.table
    assert examples.kept.all()
    model = train_aep_model(data, SLIDES)
    path = np.maximum(by_step(table, gold_values(examples, model.values)), 0)
    gold = Predictions(
        step_starts(table), path[None], np.zeros((1, len(table))), examples.kept, np.zeros(0)
    )
    return [model.aeps(gold, clause)[0][0] for clause in range(len(table))]


def english(aep, modifiers):
    return " ".join(leaves(fill(realise(aep), modifiers)))


def test_the_main_obstacle(pairs):
    know, been = extracted(pairs(OBSTACLE))
    assert been.decisions() == [
        ("STEM", "be"), ("SPINE", "SBAR that NP V NP"), ("VOICE", "active"), ("SUBJECT", "1"),
        ("OBJECT", "2"), ("WH", "null"), ("MODALS", "has"), ("INFL", "been"),
        ("MOD(1)", "null"), ("MOD(2)", "null"),
    ]  # fmt: skip
    assert english(know, ["we"]) == "we know"
    modifiers = ["the main obstacle", "the predictable resistance of manufacturers"]
    assert english(been, modifiers) == (
        "that the main obstacle has been the predictable resistance of manufacturers"
    )
    assert realise(been) == [
        "SBAR", ["IN", "that"],
        ["S", ["NP", 0], ["VP", ["AUX", "has"], ["VP", ["V", "been"], ["NP", 1]]]],
    ]  # fmt: skip


# A parser may hang "between ..." on the verb or on "differences": the AEP is the same.
@pytest.mark.parametrize("attachment", ["pieces/NNS/3/obl", "pieces/NNS/10/nmod"])
def test_significant_differences(pairs, attachment):
    german, target, links = DIFFERENCES
    (aep,) = extracted(pairs((german, target.replace("pieces/NNS/3/obl", attachment), links)))
    assert aep.decisions() == [
        ("STEM", "be"), ("SPINE", "S NP V NP"), ("VOICE", "active"), ("SUBJECT", "there"),
        ("OBJECT", "3"), ("WH", "null"), ("MODALS", "null"), ("INFL", "are"),
        ("MOD(1)", "post-verb"), ("MOD(2)", "pre-subject"), ("MOD(3)", "null"),
    ]  # fmt: skip
    modifiers = [
        "between the two pieces of legislation",
        "so",
        "significant legal, practical and economic differences",
    ]
    assert english(aep, modifiers) == (
        "so there are significant legal, practical and economic differences "
        "between the two pieces of legislation"
    )


def test_a_model_trained_on_the_examples_predicts_and_explains_them(pairs):
    bitext = pairs(OBSTACLE, DIFFERENCES, OBSTACLE, DIFFERENCES)
    model = train_aep_model(TrainingData(bitext), SLIDES)
    plans = [plans[0] for plans in plan_sentences(model, bitext.source.select([0, 1]))]
    predicted = [each.readings[0].aep for plan in plans for each in plan.arrangements]
    assert predicted == extracted(pairs(OBSTACLE, DIFFERENCES))
    (last,) = plans[1].arrangements
    record = describe(plans[1].sentence, last, last.readings[0], ["between them", "so", "gaps"])
    lines = list(format_explanation([record]))
    assert lines[1:3] == ["  [1] zwischen beiden gesetzen", "  [2] also"]
    assert lines[-1] == "  (S (MOD so) (NP there) (VP (V are) (NP gaps) (MOD between them)))"


def clauses(sentence):
    """Each English clause as its spine, its core and its units' words."""
    table = EnglishTable.build(Treebank.from_sentences([sentence]))
    spines = table.decisions[Decision.SPINE]
    units = [
        " ".join(np.array(sentence.forms)[table.unit_of_word == unit])
        for unit in range(len(table.head))
    ]
    return [
        " | ".join([spines[clause], *units[slice(*table.offsets[clause:][:2])]])
        for clause in range(len(table))
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            """the/DT/2/det snag/NN/9/nsubj:outer is=be/VBZ/9/cop not/RB/9/advmod that/IN/9/mark
            it/PRP/9/nsubj:pass was=be/VBD/9/aux:pass never/RB/9/advmod tried=try/VBN/0/root
            by/IN/11/case us/PRP/9/obl:agent""",
            [
                "S NP V | is | the snag | not",
                "SBAR that NP V | that was tried | it | never | by us",
            ],
        ),
        (
            """our/PRP/2/nmod:poss aim/NN/6/nsubj:outer will/MD/6/aux be/VB/6/cop to/TO/6/mark
            win/VB/0/root""",
            ["S NP V | will be | our aim", "VP V | to win"],
        ),
        (
            """to/TO/2/mark wait/VB/5/csubj:outer is=be/VBZ/5/cop to/TO/5/mark lose/VB/0/root""",
            ["VP V | to wait", "VP V | is", "VP V | to lose"],
        ),
        (
            """news/NN/6/nsubj:outer is=be/VBZ/6/cop that/IN/6/mark it/PRP/6/nsubj is=be/VBZ/6/cop
            cheap/JJ/0/root""",
            ["S NP V | is | news", "SBAR that NP V NP | that is | it | cheap"],
        ),
        (
            """it/PRP/5/nsubj is=be/VBZ/5/cop two/CD/4/nummod metres/NNS/5/obl:unmarked
            deep/JJ/0/root this/DT/7/det week/NN/5/obl:unmarked""",
            ["S NP V NP | is | it | two metres deep | this week"],
        ),
        (
            """it/PRP/4/nsubj is=be/VBZ/4/cop euros/NNS/4/compound pay/NN/0/root a/DT/6/det
            day/NN/4/nmod:unmarked""",
            ["S NP V NP | is | it | euros pay a day"],
        ),
        (
            """we/PRP/3/nsubj are=be/VBP/3/cop unmoved/JJ/0/root by/IN/5/case it/PRP/3/obl:agent
            which/WDT/7/nsubj helps=help/VBZ/3/advcl:relcl""",
            ["S NP V NP | are | we | unmoved | by it", "SBAR WH V | which helps"],
        ),
        (
            """we/PRP/2/nsubj:new see/VBP/0/root both/CC/4/cc:new it/PRP/2/obj:new""",
            ["S NP V NP | see | we | it"],
        ),
    ],
    ids=range(8),
)
def test_english_in_current_ud(tree, text, expected):
    assert clauses(tree(text)) == expected
