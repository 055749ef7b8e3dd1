"""German word classes, and the lists of words and relations that clause analysis reads."""

import re
from enum import IntEnum

from clausewise.corpus.sentence import Sentence


class WordClass(IntEnum):
    """The classes of word that give a German clause its shape."""

    OTHER = 0
    FINITE = 1
    NONFINITE = 2
    ZU_VERB = 3  # an infinitive with `zu` inside it: vorzulegen
    ZU = 4
    PARTICLE = 5
    NEGATION = 6
    COMPLEMENTISER = 7
    INFINITIVE_MARKER = 8  # um, ohne, statt
    RELATIVE = 9
    WH = 10
    CONJUNCTION = 11
    PAUSE = 12
    STOP = 13


VERBS = frozenset({WordClass.FINITE, WordClass.NONFINITE, WordClass.ZU_VERB})
VERB_CLUSTER = VERBS | {WordClass.ZU}
INTRODUCERS = frozenset(
    {WordClass.COMPLEMENTISER, WordClass.INFINITIVE_MARKER, WordClass.RELATIVE, WordClass.WH}
)
BREAKS = frozenset({WordClass.PAUSE, WordClass.STOP})

AUXILIARIES = frozenset({"sein", "haben", "werden"})
MODALS = frozenset({"können", "müssen", "sollen", "wollen", "dürfen", "mögen", "möchten"})
HELPING_VERBS = AUXILIARIES | MODALS
SUBJECT_PRONOUNS = frozenset({"ich", "du", "er", "wir", "man"})
SUBJECT_RELATIONS = frozenset({"nsubj", "nsubj:pass", "nsubj:outer"})
# These hang from a clause's predicate, so they never stay inside a predicate noun or adjective.
CLAUSAL_RELATIONS = SUBJECT_RELATIONS | {
    "obj", "iobj", "obl", "obl:arg", "obl:agent", "obl:tmod", "obl:unmarked", "expl", "expl:pv",
    "expl:pass", "advcl", "advcl:relcl", "vocative",
}  # fmt: skip
# What may stand before the word that introduces a clause: "auch wenn", "mit dem", "und dass".
BEFORE_INTRODUCER = frozenset({"CCONJ", "SCONJ", "ADP", "ADV", "PUNCT"})
COORDINATORS = frozenset({"und", "oder", "sowie", "bzw.", "sondern"})
PHRASE_RELATIONS = frozenset({"amod", "det", "case", "conj"})
CONTINUING_RELATIONS = frozenset({"conj", "appos", "flat", "fixed"})
# Taggers often take these infinitives for finite verbs.
_INFIXED_ZU = re.compile(
    "(ab|an|auf|aus|bei|dar|durch|ein|fest|fort|her|hin|mit|nach|teil|um|vor|weiter|zu|zurück"
    "|zusammen|bereit|sicher|entgegen|heraus|voran|wahr|nieder)zu[a-zäöüß]{2,}n"
)
COMPARISONS = frozenset({"als", "wie"})

_BY_STTS = {
    **dict.fromkeys(["VVFIN", "VAFIN", "VMFIN", "VVIMP", "VAIMP"], WordClass.FINITE),
    **dict.fromkeys(["VVINF", "VAINF", "VMINF", "VVPP", "VAPP", "VMPP"], WordClass.NONFINITE),
    **dict.fromkeys(["PRELS", "PRELAT"], WordClass.RELATIVE),
    **dict.fromkeys(["PWS", "PWAT", "PWAV"], WordClass.WH),
    "VVIZU": WordClass.ZU_VERB,
    "PTKZU": WordClass.ZU,
    "PTKVZ": WordClass.PARTICLE,
    "PTKNEG": WordClass.NEGATION,
    "KOUS": WordClass.COMPLEMENTISER,
    "KOUI": WordClass.INFINITIVE_MARKER,
    "KON": WordClass.CONJUNCTION,
}
_BY_FORM = {
    **dict.fromkeys([",", "-", "--", "\u2013", "\u2014", "(", ")"], WordClass.PAUSE),
    **dict.fromkeys([".", ";", ":", "!", "?", "..."], WordClass.STOP),
    **dict.fromkeys(["wobei", "wodurch", "womit", "wozu", "wonach", "worauf"], WordClass.WH),
    **dict.fromkeys(["worin", "wofür", "woran", "worum", "worüber", "wovon"], WordClass.WH),
    "weshalb": WordClass.WH,
    **dict.fromkeys(["dass", "daß"], WordClass.COMPLEMENTISER),
    "nicht": WordClass.NEGATION,
}


def word_classes(sentence: Sentence) -> list[WordClass]:
    """Classify each word by its STTS tag or, in a tree that has none, by its UD annotation."""
    if not _BY_STTS.keys().isdisjoint(sentence.xpos):
        tagged = [_BY_STTS.get(tag, WordClass.OTHER) for tag in sentence.xpos]
    else:
        tagged = [_universal_class(sentence, word) for word in range(len(sentence.forms))]
    for word, form in enumerate(sentence.forms):
        if "zu" in form and tagged[word] in VERBS and _INFIXED_ZU.fullmatch(form):
            tagged[word] = WordClass.ZU_VERB
    return list(map(_BY_FORM.get, sentence.forms, tagged))


def _universal_class(sentence: Sentence, word: int) -> WordClass:
    tag, form, features = sentence.upos[word], sentence.forms[word].lower(), sentence.feats[word]
    if tag in ("VERB", "AUX"):
        return WordClass.FINITE if "VerbForm=Fin" in features else WordClass.NONFINITE
    if sentence.deprels[word] == "compound:prt":
        return WordClass.PARTICLE
    if sentence.deprels[word] == "mark":
        if form == "zu":
            return WordClass.ZU
        return (
            WordClass.INFINITIVE_MARKER
            if form in ("um", "ohne", "statt")
            else WordClass.COMPLEMENTISER
        )
    if "Rel" in features:
        return WordClass.RELATIVE
    if "PronType=Int" in features:
        return WordClass.WH
    return WordClass.CONJUNCTION if tag == "CCONJ" else WordClass.OTHER
