import random

import numpy as np

from clausewise.clauses.preordering.pieces import Pieces
from clausewise.corpus.bitext import AlignedText
from clausewise.corpus.links import Links
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.translation.word_choice import WordChoice, train_word_choice

PREPOSITIONS = {"wartet": "for", "hofft": "for", "zählt": "on", "baut": "on"}


def test_a_preposition_is_chosen_by_a_verb_that_is_far_away(tree):
    def sentence(verb):
        adverbs = "so/ADV/1/advmod " * 4
        return tree(f"{verb}/VVFIN/0/root {adverbs} auf/APPR/7/case uns/PPER/1/obl")

    def backwards(count):
        return np.arange(7 * count).reshape(-1, 7)[:, ::-1].ravel()

    verbs = random.Random(0).choices(list(PREPOSITIONS), k=400)
    pieces = Pieces.unsplit(Treebank.from_sentences(map(sentence, verbs)))
    target = Tokens.from_sentences([PREPOSITIONS[verb], "us"] for verb in verbs)
    text = AlignedText(
        pieces.tokens(backwards(400)), target, Links.from_pairs([[(0, 1), (1, 0)]] * 400)
    )
    model = WordChoice.from_bundle(train_word_choice(pieces, backwards(400), text, 1).to_bundle())
    unseen = Pieces.unsplit(Treebank.from_sentences(map(sentence, PREPOSITIONS)))
    for hints, wanted in zip(model.hints(unseen, backwards(4)), PREPOSITIONS.values(), strict=True):
        values = {hint.word: hint.value for hint in hints if hint.position == 1}
        assert values.pop(wanted) > 0 > values.popitem()[1]
