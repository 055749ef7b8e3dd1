import numpy as np

from clausewise.corpus.tokens import Tokens
from clausewise.phrases.lm.target_models import train_target_models
from clausewise.phrases.lm.word_classes import induce_classes


def test_planted_parts_of_speech_are_kept_apart():
    generator = np.random.default_rng(0)
    patterns = ["DNV", "DANVDN", "DNVDAN"]
    text = Tokens.from_sentences(
        [f"{tag}{generator.integers(6)}" for tag in patterns[row % 3]] for row in range(600)
    )
    classes = induce_classes(text, 8).tolist()
    pairs = {(word[0], number) for word, number in zip(text.words.vocabulary, classes, strict=True)}
    assert len(pairs) == len(set(classes))  # no class has two tags


def test_a_text_of_one_word_has_classes_too():
    models = train_target_models(Tokens.from_sentences([["word"], []]))
    assert len(set(models.encode(["word", "unseen"])[:, 1])) == 1
