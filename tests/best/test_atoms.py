import numpy as np
import pytest

from clausewise.corpus.roles import Frame, RoleCorpus
from clausewise.roles.best import templates
from clausewise.roles.best.knowledge import sum_over_others
from clausewise.roles.labeller import extended_templates as extended
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.words import ATTRIBUTES, NO_WORD, RELATIVES, Words

SENTENCE = (
    "dogs/NOUN/4/nsubj/Number=Plur have/AUX/4/aux/Number=Plur often/ADV/4/advmod "
    "slept/VERB/0/root in/ADP/4/dep the/DET/7/det barn/NOUN/4/obl/Number=Sing "
    "to/SCONJ/9/mark rest/VERB/4/advcl"
)


@pytest.fixture
def frames(parsed):
    # The arguments are out of order on purpose, and one frame has none.
    slept = Frame(3, "_", [(6, "x"), (0, "x"), (2, "x"), (8, "x")])
    rest = Frame(8, "_", [(0, "x"), (3, "x"), (5, "x")])
    return Frames.of(RoleCorpus.from_frames(parsed(SENTENCE), [[Frame(1, "_", []), slept, rest]]))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("position", [2, 0, 0, 2, 0, 0, 0]),
        ("distance", [9, 3, 5, 10, 1, 2, 3]),
        ("kinship", [1, 1, 1, 1, 3, 2, 0]),
        ("agreement", [0, 1, 2, 2, 2, 2, 2]),
        ("steps", [1, 1, 1, 1, 9, 8, 10]),
        ("link", [3, 1, 3, 3, 0, 2, 2]),
        ("verbs", [0, 0, 0, 0, 1, 0, 0]),
        ("nouns", [0, 0, 0, 1, 1, 1, 1]),
        ("conjunctions", [0, 0, 0, 1, 1, 1, 1]),
    ],
)
def test_frame_atoms(frames, name, expected):
    assert frames.atom(name).tolist() == expected


def test_sums_leave_out_the_argument_itself_and_other_frames(frames):
    values = 2 ** np.arange(7)
    assert sum_over_others(frames, values).tolist() == [14, 13, 11, 7, 96, 80, 48]


def test_a_preposition_is_found_where_the_parser_misattached_it(parsed):
    introducers = Words(parsed("of/ADP/0/root", SENTENCE)).relative("introducer")
    assert introducers[[1, 7, 9]].tolist() == [NO_WORD, 5, 8]


@pytest.mark.parametrize(
    ("sentence", "subject"),
    [
        ("Al/N/2/nsubj sang/V/0/root P/V/2/conj", "Al"),
        ("Al/N/2/nsubj sang/V/0/root Bo/N/4/nsubj P/V/2/conj", "Bo"),
        ("Al/N/2/nsubj told/V/0/root Bo/N/2/obj P/V/2/xcomp", "Bo"),
        ("Al/N/2/nsubj came/V/0/root tried/V/2/conj start/V/3/xcomp P/V/4/xcomp", "Al"),
        ("Al/N/2/nsubj met/V/0/root men/N/2/obj sing/V/3/acl:relcl P/V/4/conj", "men"),
        ("Al/N/2/nsubj glad/A/0/root P/AUX/2/cop", "Al"),
        ("Al/N/2/nsubj said/V/0/root P/V/2/ccomp", None),
        ("P/V/0/conj", None),
    ],
)
def test_a_subject_is_implied_by_coordination_control_and_modification(parsed, sentence, subject):
    trees = parsed(sentence)
    assert [*trees.form.strings(), None][Words(trees).relative("subject")[-2]] == subject


def test_every_attribute_and_relative_is_in_a_template():
    every = [
        *extended.PREDICATE,
        *extended.IDENTIFICATION,
        *extended.ROLE,
        *templates.ROLE,
        *extended.SENSE,
    ]
    routes = [
        atom.split(".")
        for atom in [*" ".join(every).split(), "a.number", "p.finite.number", "p.subject.tag"]
    ]
    assert {route[-1] for route in routes if len(route) > 1} == set(ATTRIBUTES)
    assert {step for route in routes for step in route[1:-1]} == set(RELATIVES)


def word(form, features="_"):
    return f"{form}/X/0/root/{features}"


def with_children(*children):
    """A root, and below it each `form relation[/features]`."""
    return " ".join([word("w"), *(child.replace(" ", "/X/1/", 1) for child in children)])


# Of three sentences, the first words of the first two are alike, and that of the third is not.
CONTRASTS = {
    "form": [word(form) for form in ("C\xadat", "cat", "cats")],
    "suffix": [word(form) for form in ("singing", "ring", "rang")],
    "ending": [word(form) for form in ("ring", "rang", "rag")],
    "stem": [word(form) for form in ("kitchen", "kitchy", "kitcat")],
    "shape": [word(form) for form in ("1999", "2020", "20")],
    "case": [word("w", cell) for cell in ("Case=Dat|Number=Sing", "Case=Dat", "Case=Acc")],
    "number": [word("w", cell) for cell in ("Case=Dat|Number=Sing", "Number=Sing", "Number=Plur")],
    "verbform": [word("w", cell) for cell in ("Mood=Ind|Person=1", "Mood=Ind", "Mood=Sub")],
    "prontype": [word("w", cell) for cell in ("Person=3|PronType=Rel", "PronType=Rel", "_")],
    "marker": [with_children(one) for one in ("to case", "to mark", "of case")],
    "auxiliaries": [with_children(one) for one in ("be aux", "be cop", "have aux")],
    "determiners": [with_children(*some) for some in (["a det", "b amod"], ["a det"], ["b det"])],
    "complements": [with_children(*some) for some in (["a obj", "b obl"], ["c obj"], ["a xcomp"])],
    "reflexives": [with_children(one) for one in ("se expl:pv", "se obj/Reflex=Yes", "se obj")],
    "preposition": ["w/X/2/pobj to/ADP/0/root", with_children("to case"), "w/X/2/nk to/X/0/root"],
    "function": [f"w/X/0/{relation}" for relation in ("obl:arg", "obl", "obj")],
    "cores": [with_children(*some) for some in (["a obj", "b obl"], ["c obj"], ["a nsubj"])],
    "voice": [with_children(one) for one in ("a nsubj:pass", "b nsubj:pass", "a nsubj")],
}


@pytest.mark.parametrize("name", CONTRASTS)
def test_an_attribute_sees_its_own_contrast_and_no_other(parsed, name):
    trees = parsed(*CONTRASTS[name])
    first, alike, unlike = Words(trees).attribute(name)[trees.offsets[:-1]]
    assert first == alike != unlike


def test_routes_lead_from_the_predicate_or_the_argument(frames, parsed):
    assert frames.reached("p.finite").tolist() == [1, 1, 1, 1, 8, 8, 8]
    assert frames.reached("a.parent.first").tolist() == [0, 0, 0, 0, 0, NO_WORD, 5]
    assert Words(parsed(with_children("a det", "b nmod", "c obj"))).relative("noun")[0] == 2
