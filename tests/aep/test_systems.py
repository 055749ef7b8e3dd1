import json
from itertools import chain, product

import numpy as np
import pytest
import sacrebleu

from clausewise.aep.generation import systems
from clausewise.aep.generation.explanation import explain
from clausewise.aep.generation.planning import analyse
from clausewise.aep.generation.reranker import SCORE, Candidate, RerankedModel, _fit, train_reranker
from clausewise.corpus.bitext import AlignedText
from clausewise.corpus.treebank import Treebank
from clausewise.phrases.decoder.decoder import Decoder, SearchSettings
from clausewise.phrases.inputs import Input
from clausewise.phrases.lm.target_models import train_target_models
from clausewise.phrases.table.scoring import TableSettings, build_table

WEIGHTS = {
    "language_model": 1.0, "words": 1.0, "phrase_direct": 1.0, "phrase_inverse": 0.5,
    "previous_monotone": 1.0, **systems.LATTICE_WEIGHTS,
}  # fmt: skip
NAMES = ["reranked", "first_best", "lattice"]


@pytest.fixture(scope="module")
def decoder(demo_bitexts):
    """It cannot reorder, so English order can only come from the AEPs."""
    bitext = demo_bitexts[0]
    german, english = bitext.source.tokens().lowered(), bitext.target.tokens().lowered()
    table = build_table(AlignedText(german, english, bitext.links), TableSettings(max_length=3))
    return Decoder(
        train_target_models(english, bitext.target.upos, order=3),
        table,
        WEIGHTS,
        SearchSettings(distortion_limit=0),
    )


@pytest.fixture(scope="module")
def inputs_of(demo_model, demo_bitexts, decoder):
    trained = train_reranker(demo_model, demo_bitexts[1].select(range(40)), decoder, 5)
    stored = RerankedModel.from_bundle(trained.to_bundle())
    return {
        "reranked": lambda trees: systems.reranked(stored, trees, decoder),
        "first_best": lambda trees: systems.first_best(demo_model, trees, decoder),
        "lattice": lambda trees: systems.lattice(demo_model, trees),
    }


@pytest.mark.parametrize("name", NAMES)
def test_a_system_translates_and_its_explanation_spells_the_output(
    name, inputs_of, decoder, demo_bitexts
):
    dev = demo_bitexts[1].select(range(40, len(demo_bitexts[1])))
    best = [found[0] for found in decoder.translate(inputs_of[name](dev.source))]
    outputs = [" ".join(translation.words) for translation in best]
    references = [" ".join(words) for words in dev.target.tokens().lowered()]
    plain = [
        " ".join(found[0].words)
        for found in decoder.translate([[Input(words)] for words in dev.source.tokens()])
    ]
    ours, theirs = (
        sacrebleu.corpus_bleu(text, [references], force=True).score for text in (outputs, plain)
    )
    assert ours > theirs + 5
    records = json.loads(json.dumps([explain(translation) for translation in best]))
    single = [
        (r[0]["english"], out) for r, out in zip(records, outputs, strict=True) if len(r) == 1
    ]
    assert len(single) > 20
    assert all(english in output for english, output in single)


@pytest.mark.parametrize("name", NAMES)
def test_any_tree_is_translated_or_left_alone(name, inputs_of, decoder, tangled_trees):
    trees = tangled_trees.select(range(300))
    taken = [(s, own) for s, own in zip(trees, inputs_of[name](trees), strict=True) if own]
    assert len(taken) > 100
    for (sentence, _), found in zip(
        taken, decoder.translate([own for _, own in taken]), strict=True
    ):
        explain(found[0])
        # Unknown words are copied, so every name and number must come through.
        vital = {
            form
            for form, tag in zip(sentence.forms, sentence.upos, strict=True)
            if tag in ("PROPN", "NUM")
        }
        assert vital <= set(found[0].words)


def test_the_lattice_builds_only_clauses_that_one_aep_has(demo_model, demo_bitexts):
    trees, mixtures = demo_bitexts[1].source, 0
    for analysis in analyse(demo_model, trees, systems.LATTICE_AEPS):
        for arrangement in chain(*analysis.choices):
            wordings = {tuple(reading.gaps) for reading in arrangement.readings}
            assert set(product(*map(set, zip(*wordings, strict=True)))) == wordings
            mixtures += len(wordings) > 1
    assert mixtures > len(trees)


@pytest.mark.parametrize(
    ("text", "obstacle"),
    [
        ("Danke/ADV/0/root", "the sentence has no clause"),
        ("wir/PPER/2/nsubj quaken/VVFIN/0/root", "the verb 'quaken' was too rare in training"),
    ],
)
def test_a_sentence_that_aeps_cannot_take_has_its_reason(demo_model, tree, text, obstacle):
    [analysis] = analyse(demo_model, Treebank.from_sentences([tree(text)]))
    assert analysis.obstacle == obstacle


def test_the_reranker_overrules_the_decoder_where_the_oracle_does(demo_model):
    subject = [
        Candidate(["us"], {"subject us": 1.0}),
        Candidate(["we"], {"subject we": 1.0, SCORE: -1.0}),
    ]
    other = [Candidate(["a"], {}), Candidate(["b"], {SCORE: -1.0})]
    weights = _fit([subject, other] * 20, np.array([False, True, True, False] * 20))
    system = RerankedModel(demo_model, weights, 2)
    assert (system.choose(subject), system.choose(other)) == (["we"], ["a"])
