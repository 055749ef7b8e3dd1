"""What the clause code knows about German words."""

import re
from enum import IntEnum

from clausewise.corpus.sentence import Sentence


class Word(IntEnum):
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


VERBS = frozenset({Word.FINITE, Word.NONFINITE, Word.ZU_VERB})
VERB_CLUSTER = VERBS | {Word.ZU}
INTRODUCERS = frozenset({Word.COMPLEMENTISER, Word.INFINITIVE_MARKER, Word.RELATIVE, Word.WH})
BREAKS = frozenset({Word.PAUSE, Word.STOP})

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
    **dict.fromkeys(["VVFIN", "VAFIN", "VMFIN", "VVIMP", "VAIMP"], Word.FINITE),
    **dict.fromkeys(["VVINF", "VAINF", "VMINF", "VVPP", "VAPP", "VMPP"], Word.NONFINITE),
    **dict.fromkeys(["PRELS", "PRELAT"], Word.RELATIVE),
    **dict.fromkeys(["PWS", "PWAT", "PWAV"], Word.WH),
    "VVIZU": Word.ZU_VERB,
    "PTKZU": Word.ZU,
    "PTKVZ": Word.PARTICLE,
    "PTKNEG": Word.NEGATION,
    "KOUS": Word.COMPLEMENTISER,
    "KOUI": Word.INFINITIVE_MARKER,
    "KON": Word.CONJUNCTION,
}
_STTS_SIGNS = frozenset(_BY_STTS)
_BY_FORM = {
    **dict.fromkeys([",", "-", "--", "\u2013", "\u2014", "(", ")"], Word.PAUSE),
    **dict.fromkeys([".", ";", ":", "!", "?", "..."], Word.STOP),
    **dict.fromkeys(["wobei", "wodurch", "womit", "wozu", "wonach", "worauf", "worin"], Word.WH),
    **dict.fromkeys(["wofür", "woran", "worum", "worüber", "wovon", "weshalb"], Word.WH),
    **dict.fromkeys(["dass", "daß"], Word.COMPLEMENTISER),
    "nicht": Word.NEGATION,
}


def word_classes(sentence: Sentence) -> list[Word]:
    """Classify each word by its STTS tag or, in a tree that has none, by its UD annotation."""
    if not _STTS_SIGNS.isdisjoint(sentence.xpos):
        tagged = [_BY_STTS.get(tag, Word.OTHER) for tag in sentence.xpos]
    else:
        tagged = [_universal_class(sentence, word) for word in range(len(sentence.forms))]
    for word, form in enumerate(sentence.forms):
        if "zu" in form and tagged[word] in VERBS and _INFIXED_ZU.fullmatch(form):
            tagged[word] = Word.ZU_VERB
    return list(map(_BY_FORM.get, sentence.forms, tagged))


def _universal_class(sentence: Sentence, word: int) -> Word:
    tag, form, features = sentence.upos[word], sentence.forms[word].lower(), sentence.feats[word]
    if tag in ("VERB", "AUX"):
        return Word.FINITE if "VerbForm=Fin" in features else Word.NONFINITE
    if sentence.deprels[word] == "compound:prt":
        return Word.PARTICLE
    if sentence.deprels[word] == "mark":
        if form == "zu":
            return Word.ZU
        return Word.INFINITIVE_MARKER if form in ("um", "ohne", "statt") else Word.COMPLEMENTISER
    if "Rel" in features:
        return Word.RELATIVE
    if "PronType=Int" in features:
        return Word.WH
    return Word.CONJUNCTION if tag == "CCONJ" else Word.OTHER
