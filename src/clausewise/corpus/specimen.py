"""One small tree, on which a model that has just been opened tries out its feature templates."""

from clausewise.corpus.sentence import Sentence
from clausewise.corpus.treebank import Treebank


def specimen() -> Treebank:
    sentence = Sentence(
        forms=["Sie", "liest"],
        lemmas=["sie", "lesen"],
        upos=["PRON", "VERB"],
        xpos=["PPER", "VVFIN"],
        feats=["Case=Nom", "VerbForm=Fin"],
        heads=[1, -1],
        deprels=["nsubj", "root"],
        misc=["_", "_"],
    )
    return Treebank.from_sentences([sentence])
