import json
from collections import Counter

import numpy as np
import pytest

from clausewise.errors import ClausewiseError
from clausewise.roles.best.bitext.annotation_projection import project_frames
from clausewise.roles.best.bitext.factorisation import Contexts, factorised_vectors
from clausewise.roles.best.knowledge import Views
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.words import NO_WORD, Words
from clausewise.roles.sampling import thinned_sentences


def linked_forms(parallel):
    source = parallel.source.forms.take(parallel.source_ends).strings()
    return list(
        zip(source, parallel.target.forms.take(parallel.target_ends).strings(), strict=True)
    )


def test_guessed_english_roles_follow_the_planted_mapping(
    prepared, bitext, source, corpora, demo_data
):
    english = project_frames(ParallelWords.of(bitext), source).roles
    gold = corpora["de.dev"]
    guesses = Views(prepared.knowledge, Frames.of(gold))["guess:role"].argmax(axis=1)
    planted = json.loads((demo_data / "truth.json").read_text(encoding="utf-8"))["usual"]
    for role in ("ARG0", "ARG1", "ARG2", "ARGM-TMP", "ARGM-LOC"):
        german = gold.roles.take(np.flatnonzero(guesses == english.index(role))).strings()
        assert Counter(german).most_common(1)[0][0] == planted[role]


def test_thinning_keeps_each_link_on_its_words(bitext):
    whole = ParallelWords.of(bitext)
    half = whole.select(thinned_sentences(bitext.target, whole.target.count // 2 + 1))
    even = whole.source.trees.sentence_of[whole.source_ends] % 2 == 0
    assert len(half.target.trees) == len(bitext.target) // 2
    assert linked_forms(half) == [
        pair for pair, kept in zip(linked_forms(whole), even, strict=True) if kept
    ]


def test_of_several_links_the_head_word_wins(parsed, source):
    english = Words(parsed("she/PRON/2/nsubj sees/VERB/0/root it/PRON/2/obj"))
    german = Words(parsed("die/DET/2/det Frau/NOUN/4/nsubj hat/AUX/4/aux gesehen/VERB/0/root"))
    links = np.array([0, 0, 1, 1]), np.array([0, 1, 2, 3])
    projection = project_frames(ParallelWords(english, german, *links), source)
    assert projection.translation.tolist() == [1, 3, NO_WORD]
    assert projection.pairs.target.arguments.tolist() == [1]
    assert projection.best_roles.strings() == ["ARG0"]


def test_a_bitext_without_links_is_refused(bitext, source):
    nothing = np.empty(0, np.int64)
    unlinked = ParallelWords(Words(bitext.source), Words(bitext.target), nothing, nothing)
    with pytest.raises(ClausewiseError, match="no aligned predicates"):
        project_frames(unlinked, source)


def test_vectors_group_words_by_context_and_back_off_to_the_stem(parsed):
    kinds = {"monday": 0, "friday": 0, "kitchen": 1, "garden": 1}
    forms = list(kinds) * 30
    words = Words(parsed(*(f"{form}/NOUN/0/root" for form in forms)))
    everything = np.arange(len(forms))
    seen = np.array([kinds[form] for form in forms]) * 3 + everything // 4 % 3
    vectors = factorised_vectors(words, everything, [Contexts(everything, seen)], 8, seed=0)
    asked = Words(parsed(*(f"{form}/NOUN/0/root" for form in [*kinds, "kitchenette"])))
    monday, friday, kitchen, garden, unseen, none = vectors.of(
        asked, np.array([*range(5), NO_WORD])
    )
    assert min(monday @ friday, kitchen @ garden, unseen @ kitchen) > 0.9
    assert max(monday @ kitchen, unseen @ monday) < 0.1
    assert not none.any()
