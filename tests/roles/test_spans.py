from dataclasses import replace

import numpy as np
import pytest

from clausewise.corpus.documents.labelled import labelled_sentences
from clausewise.corpus.roles import Frame, RoleCorpus

CASES = {
    "plain": (
        "On/ADP/2/case Monday/N/6/obl ,/P/2/punct "
        "the/D/5/det cat/N/6/nsubj left/V/0/root ./P/6/punct",
        5,
        {1: "On Monday", 4: "the cat"},
    ),
    "relative clause": (
        "the/D/3/det old/A/3/amod cat/N/0/root that/R/5/nsubj left/V/3/acl:relcl",
        4,
        {2: "the old cat", 3: "that"},
    ),
    "copula": (
        "He/R/4/nsubj is/AUX/4/cop a/D/4/det friend/N/0/root of/ADP/6/case mine/R/4/nmod "
        "if/S/8/mark asked/V/4/advcl ./P/4/punct",
        1,
        {0: "He", 3: "a friend of mine"},
    ),
    "a preposition heads its phrase": (
        "He/R/2/nsubj ran/V/0/root out/ADP/2/prep of/ADP/3/prep the/D/6/det house/N/4/pobj",
        1,
        {0: "He", 5: "of the house"},
    ),
    "a stranded preposition": (
        "What/R/4/pobj he/R/3/nsubj talked/V/0/root about/ADP/3/prep",
        2,
        {0: "What", 1: "he"},
    ),
    "a preposition above the predicate": (
        "to/ADP/0/root the/D/3/det man/N/1/pobj who/R/5/nsubj left/V/3/relcl",
        4,
        {2: "the man"},
    ),
    "an auxiliary heads its clause": (
        "Er/R/2/sb sagt/V/0/root dass/S/8/cp sie/R/8/sb im/ADP/7/mo Zug/N/5/nk "
        "gekommen/V/8/oc ist/AUX/2/oc",
        1,
        {0: "Er", 6: "dass sie im Zug gekommen ist"},
    ),
    "non-projective": (
        "A/D/2/det talk/N/3/nsubj starts/V/0/root on/ADP/5/case bees/N/2/nmod",
        2,
        {1: "A talk"},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_spans(trees_of, case):
    text, predicate, expected = CASES[case]
    frame = Frame(predicate, "x.01", [(head, "A") for head in expected])
    corpus = RoleCorpus.from_frames(trees_of("first/N/0/root", text, ""), [[], [frame], []])
    confidence = np.linspace(0.25, 0.75, len(expected))
    _, sentence, empty = labelled_sentences(replace(corpus, confidence=confidence))
    arguments = sentence.frames[0].arguments
    assert {one.head: one.text for one in arguments} == expected
    assert [" ".join(sentence.words[one.start : one.end]) for one in arguments] == list(
        expected.values()
    )
    assert [one.confidence for one in arguments] == confidence.tolist()
    assert (empty.words, empty.frames) == ([], [])
