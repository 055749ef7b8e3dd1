from dataclasses import replace

import numpy as np
import pytest

from clausewise.clauses.parts import find_clauses
from clausewise.clauses.restructuring import restructure_clause
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.treebank import Treebank

RESTRUCTURED = {
    "verb phrase head and infinitive": (
        "ich/PPER/5/nsubj werde=werden/VAFIN/5/aux den/ART/4/det Brief/NN/5/obj lesen/VVINF/0/root",
        "ich werde lesen den Brief",
    ),
    "subordinate clause": (
        """dass/KOUS/5/mark wir/PPER/5/nsubj den/ART/4/det Brief/NN/5/obj gelesen/VVPP/0/root
        haben/VAINF/5/aux müssen/VMFIN/5/aux""",
        "dass wir müssen haben gelesen den Brief",
    ),
    "subject": (
        "heute/ADV/2/advmod liest/VVFIN/0/root ihn/PPER/2/obj der/ART/5/det Rat/NN/2/nsubj",
        "heute der Rat liest ihn",
    ),
    "particle": (
        "wir/PPER/2/nsubj nehmen/VVFIN/0/root ihn/PPER/2/obj an/PTKVZ/2/compound:prt ./$./2/punct",
        "wir an nehmen ihn .",
    ),
    "negation": (
        """wir/PPER/5/nsubj konnten=können/VMFIN/5/aux ihn/PPER/5/obj nicht/PTKNEG/5/advmod
        lesen/VVINF/0/root""",
        "wir konnten nicht lesen ihn",
    ),
    "no negation rule without an infinitive": (
        "wir/PPER/2/nsubj lesen/VVFIN/0/root ihn/PPER/2/obj nicht/PTKNEG/2/advmod",
        "wir lesen ihn nicht",
    ),
    "zu": (
        "um/KOUI/4/mark ihn/PPER/4/obj zu/PTKZU/4/mark lesen/VVINF/0/root",
        "um zu lesen ihn",
    ),
    "embedded clause": (
        """wir/PPER/9/nsubj haben/VAFIN/9/aux Briefe/NN/9/obj ,/$,/7/punct die/PRELS/7/nsubj
        uns/PPER/7/obj stören/VVFIN/3/acl ,/$,/7/punct gelesen/VVPP/0/root""",
        "wir haben gelesen Briefe , die stören uns ,",
    ),
    "coordinated verb phrases": (
        """wir/PPER/4/nsubj müssen/VMFIN/4/aux ihn/PPER/4/obj lesen/VVINF/0/root und/KON/7/cc
        Fragen/NN/7/obj stellen/VVINF/4/conj""",
        "wir müssen lesen ihn und stellen Fragen",
    ),
    "a verb that the parser hung in the wrong place": (
        """wir/PPER/2/nsubj haben/VAFIN/0/root den/ART/4/det Brief/NN/2/obj von/APPR/6/case
        gestern/ADV/4/nmod gelesen/VVPP/6/amod""",
        "wir haben gelesen den Brief von gestern",
    ),
}


def restructure(sentence):
    return ClauseTable.build(Treebank.from_sentences([sentence])).restructured().tolist()


def restructure_clause_by_clause(sentence):
    order = list(range(len(sentence)))
    for clause in find_clauses(sentence):
        parts = restructure_clause(clause)
        order[clause.start : clause.end] = [w for p in parts for w in order[p.start : p.end]]
    return order


@pytest.mark.parametrize(("german", "expected"), RESTRUCTURED.values(), ids=RESTRUCTURED)
def test_restructuring_rules(tree, german, expected):
    sentence = tree(german)
    assert " ".join(sentence.forms[word] for word in restructure(sentence)) == expected


def test_universal_annotation_serves_where_there_are_no_stts_tags(tree):
    sentence = tree(RESTRUCTURED["subordinate clause"][0])
    feats = ["VerbForm=Fin" if tag.endswith("FIN") else "_" for tag in sentence.xpos]
    for tags in (["_"] * len(sentence), sentence.upos):
        assert restructure(replace(sentence, xpos=tags, feats=feats)) == restructure(sentence)


def test_parts_cover_their_clause_and_clauses_nest(tangled_trees):
    embedded = 0
    for sentence in tangled_trees:
        clauses = find_clauses(sentence)
        for index, clause in enumerate(clauses):
            covered = [word for part in clause.parts for word in range(part.start, part.end)]
            assert covered == list(range(clause.start, clause.end))
            later = [part for outer in clauses[index + 1 :] for part in outer.parts]
            touching = [p for p in later if p.start < clause.end and clause.start < p.end]
            assert all(p.start <= clause.start and clause.end <= p.end for p in touching)
            assert bool(touching) == clause.is_embedded
            embedded += clause.is_embedded
    assert embedded > 10


def test_restructuring_keeps_every_word_and_the_table_agrees(tangled_trees):
    orders = [restructure_clause_by_clause(sentence) for sentence in tangled_trees]
    assert all(sorted(order) == list(range(len(order))) for order in orders)
    assert sum(order != sorted(order) for order in orders) > 100
    table = ClauseTable.build(tangled_trees)
    bases = np.repeat(tangled_trees.offsets[:-1], tangled_trees.lengths)
    assert (table.restructured() - bases).tolist() == [word for order in orders for word in order]
