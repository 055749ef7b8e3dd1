import numpy as np
import pytest

from clausewise.corpus.column import Column
from clausewise.corpus.links import Links
from clausewise.corpus.tokens import Tokens
from clausewise.phrases.decoder import Decoder, SearchSettings
from clausewise.phrases.english import train_english
from clausewise.phrases.extraction import AlignedText
from clausewise.phrases.inputs import Input
from clausewise.phrases.neural import FEATURE, JointModel, JointRescorer
from clausewise.phrases.neural_training import NeuralSettings, train_joint_model
from clausewise.phrases.scoring import TableSettings, build_table


@pytest.fixture(scope="module")
def decoder():
    """Only a later German word, which has no English, tells what "bank" means."""
    generator = np.random.default_rng(0)
    sources, targets = [], []
    for cue in generator.integers(0, 2, 1500).tolist():
        fillers = generator.choice(list("abcd"), 2).tolist()
        sources.append(["bank", *fillers, ["geld", "park"][cue]])
        targets.append([["bank", "bench"][cue], *fillers, "."])
    links = Links.from_pairs([[(i, i) for i in range(4)]] * len(sources))
    text = AlignedText(Tokens.from_sentences(sources), Tokens.from_sentences(targets), links)
    table = build_table(text, TableSettings(max_length=1))
    model = JointModel.from_bundle(train_joint_model(text, NeuralSettings(passes=12)).to_bundle())
    english = train_english(text.target, Column.constant("X", len(text.target.words)))
    weights, settings = (
        {"language_model": 1, FEATURE: 1},
        SearchSettings(rescored=5, distortion_limit=0),
    )
    return Decoder(english, table, weights, settings, [JointRescorer(model, table)])


def test_a_distant_source_word_picks_the_translation(decoder):
    sentences = [[Input(["Bank", "a", "c", cue])] for cue in ("Geld", "Park")]
    assert [found[0].words[0] for found in decoder.translate(sentences)] == ["bank", "bench"]


def test_a_score_does_not_depend_on_the_rest_of_the_list(decoder):
    source = Input(["bank", "b", "unseen", "park"])
    [alone] = decoder.translate([[source]], n_best=5)
    [pooled] = decoder.translate([[Input(["a", "geld"]), Input([]), source]], n_best=9)
    scores = {tuple(found.words): found.features[FEATURE] for found in pooled}
    for found in alone:
        assert found.features[FEATURE] == pytest.approx(scores[tuple(found.words)], abs=1e-3)


def test_an_empty_sentence_scores_nothing(decoder):
    assert decoder.translate([[Input([])]])[0][0].features[FEATURE] == 0
