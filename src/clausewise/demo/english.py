"""Put a meaning into English, with a translator's freedom in words, tense and order."""

from collections.abc import Hashable, Sequence
from random import Random
from typing import TypeVar

from clausewise.demo.lexicon import EXIST, EnglishVerb, Modifier, with_s
from clausewise.demo.meaning import NAMES, Constituent, Entity, Proposition
from clausewise.demo.words import Node, Subtree, features, finish, number

T = TypeVar("T")

OBJECT_PRONOUNS = {"I": "me", "we": "us", "he": "him", "she": "her", "they": "them"}
MODALS = {"future": "will", "must": "must", "can": "can", "should": "should"}
BE = EnglishVerb("be", "was", "been")
HAVE = EnglishVerb("have", "had", "had")
DO = EnglishVerb("do", "did", "done")
# Adverbs that stand after the first auxiliary, not after the object.
MEDIAL_ADVERBS = {"already", "often", "rarely", "finally", "therefore", "thus", "constantly", "now"}


def _comma(head: Node) -> Node:
    return Node(",", ",", "PUNCT", ",").under(head, "punct")


def _inflect(
    verb: EnglishVerb, shape: str, clause: Proposition, upos: str, concept: Hashable
) -> Node:
    """A verb in the `shape` `base`, `participle`, `present` or `past`."""
    person, plural = clause.agreement
    if shape == "base":
        form, xpos, feats = verb.base, "VB", "VerbForm=Inf"
    elif shape == "participle":
        voice = "Pass" if clause.passive and upos == "VERB" else ""
        form, xpos = verb.participle, "VBN"
        feats = features(Tense="Past", VerbForm="Part", Voice=voice)
    elif shape == "past":
        form = "were" if verb == BE and plural else verb.past
        xpos, feats = "VBD", "Mood=Ind|Tense=Past|VerbForm=Fin"
    elif person == 3 and not plural:
        form = {BE: "is", HAVE: "has", DO: "does"}.get(verb) or with_s(verb.base)
        xpos, feats = "VBZ", "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"
    else:
        form = verb.base if verb != BE else "are" if plural else "am"
        xpos, feats = "VBP", "Mood=Ind|Tense=Pres|VerbForm=Fin"
    return Node(form, verb.base, upos, xpos, feats, concept)


def _determiner(entity: Entity, following: str) -> Node | None:
    name, concept = entity.determiner, (entity, "determiner")
    if name.isdigit():
        return Node(name, name, "NUM", "CD", "_", concept)
    if name == "this":
        feats = features(Number=number(entity.plural), PronType="Dem")
        return Node("these" if entity.plural else name, name, "DET", "DT", feats, concept)
    if name == "a" and not entity.plural:
        vowel = following[0] in "aeiou" and not following.startswith(("uni", "use"))
        return Node("an" if vowel else "a", name, "DET", "DT", "Definite=Ind|PronType=Art", concept)
    if name == "the":
        return Node(name, name, "DET", "DT", "Definite=Def|PronType=Art", concept)
    return None


def _preposition(form: str, head: Node, concept: Hashable) -> list[Node]:
    first, *rest = (Node(word, word, "ADP", "IN", "_", concept) for word in form.split())
    return [first.under(head, "case"), *(word.under(first, "fixed") for word in rest)]


class EnglishRealiser:
    def __init__(self, random: Random) -> None:
        self.random = random

    def synonym(self, choices: Sequence[T]) -> T:
        return choices[0] if self.random.random() < 0.7 else choices[-1]

    def sentence(self, clause: Proposition) -> list[Node]:
        phrase = self.clause(clause, main=True)
        if clause.conjunct:
            second, word = self.clause(clause.conjunct), clause.conjunct.connective[1]
            conjunction = Node(word, word, "CCONJ", "CC", "_", (clause.conjunct, "connective"))
            phrase.words += [_comma(second.head), conjunction.under(second.head, "cc")]
            phrase.words += second.under(phrase.head, "conj")
        stop = Node(".", ".", "PUNCT", ".", "_", "stop").under(phrase.head, "punct")
        return finish([*phrase.words, stop])

    def modifier(self, modifier: Modifier, upos: str, concept: Hashable) -> Node:
        form = self.synonym(modifier.english)
        tags = {"ADJ": ("JJ", "Degree=Pos"), "ADV": ("RB", "_"), "NOUN": ("NN", "Number=Sing")}
        return Node(form, form, upos, *tags[upos], concept)

    def entity(self, entity: Entity, subject: bool = False) -> Subtree:
        count = number(entity.plural)
        if entity.noun is None:
            form = entity.pronoun if subject else OBJECT_PRONOUNS[entity.pronoun]
            case, person = "Nom" if subject else "Acc", entity.agreement[0]
            feats = features(Case=case, Number=count, Person=person, PronType="Prs")
            pronoun = Node(form, entity.pronoun, "PRON", "PRP", feats, entity)
            return Subtree(pronoun, [pronoun])
        forms = self.synonym(entity.noun.english)
        upos, xpos = ("PROPN", "NNP") if entity.noun.kind in NAMES else ("NOUN", "NN")
        xpos += "S" * entity.plural
        noun = Node(forms[entity.plural], forms[0], upos, xpos, f"Number={count}", entity)
        words = [noun]
        if entity.compound:
            words.insert(0, self.modifier(entity.compound, "NOUN", entity).under(noun, "compound"))
        if entity.adjective:
            adjective = self.modifier(entity.adjective, "ADJ", (entity, "adjective"))
            words.insert(0, adjective.under(noun, "amod"))
        if determiner := _determiner(entity, words[0].form):
            words.insert(0, determiner.under(noun, "nummod" if determiner.upos == "NUM" else "det"))
        return Subtree(noun, words + self.after_noun(entity, noun))

    def after_noun(self, entity: Entity, noun: Node) -> list[Node]:
        if entity.owner:
            owner = self.entity(entity.owner)
            return _preposition("of", owner.head, None) + owner.under(noun, "nmod")
        if entity.conjunct:
            second = self.entity(entity.conjunct)
            conjunction = Node("and", "and", "CCONJ", "CC", "_", (entity, "and"))
            return [conjunction.under(second.head, "cc"), *second.under(noun, "conj")]
        if entity.relative:
            return self.clause(entity.relative, antecedent=noun).under(noun, "acl:relcl")
        return []

    def auxiliaries(self, clause: Proposition) -> tuple[list[Node], str]:
        """The auxiliaries of tense and voice, and the shape that they ask of the verb."""
        words, shape, concept = [], clause.tense, (clause, "tense")
        if shape == "perfect" and self.random.random() < 0.35:
            shape = "past"
        if shape in MODALS:
            words = [Node(MODALS[shape], MODALS[shape], "AUX", "MD", "VerbForm=Fin", concept)]
            shape = "base"
        elif shape == "perfect":
            words, shape = [_inflect(HAVE, "present", clause, "AUX", concept)], "participle"
        elif clause.negated and clause.verb and not clause.passive:
            words, shape = [_inflect(DO, shape, clause, "AUX", None)], "base"
        if clause.passive:
            words.append(_inflect(BE, shape, clause, "AUX", (clause, "passive")))
            shape = "participle"
        return words, shape

    def verb_group(self, clause: Proposition) -> Subtree:
        words, shape = self.auxiliaries(clause)
        if clause.verb:
            head = _inflect(self.synonym(clause.verb.english), shape, clause, "VERB", clause)
            head.sense, rest = head.lemma + (".02" if clause.verb is EXIST else ".01"), [head]
        else:
            quality = self.quality(clause)
            head, copula = quality.head, _inflect(BE, shape, clause, "AUX", (clause, "copula"))
            rest = [copula.under(head, "cop"), *quality.words]
        for word in words:
            word.under(head, "aux:pass" if word.lemma == "be" else "aux")
        return Subtree(head, words + rest)

    def quality(self, clause: Proposition) -> Subtree:
        if isinstance(clause.quality, Entity):
            return self.entity(clause.quality)
        assert clause.quality
        word = self.modifier(clause.quality, "ADJ", clause)
        return Subtree(word, [word])

    def part(self, part: Constituent, clause: Proposition) -> tuple[Subtree, str]:
        """A participant or adjunct, and its relation to the head of the clause."""
        filler, preposition = part.filler, part.slot.english_preposition
        if isinstance(filler, Modifier):
            adverb = self.modifier(filler, "ADV", part)
            return Subtree(adverb, [adverb]), "advmod"
        if isinstance(filler, Proposition):
            phrase, word = self.clause(filler), filler.connective[1]
            marker = Node(word, word, "SCONJ", "IN", "_", (filler, "connective"))
            phrase.words.insert(0, marker.under(phrase.head, "mark"))
            return phrase, "advcl" if part in clause.adjuncts else "ccomp"
        relation = "obl" if preposition else "obj"
        if part is clause.subject:
            relation = "nsubj:pass" if clause.passive else "nsubj"
        elif part is clause.parts[0]:
            preposition, relation = "by", "obl:agent"
        if part is clause.gap:
            form = self.synonym(("who" if part.slot.kind == "actor" else "which", "that"))
            xpos = "WP" if form == "who" else "WDT"
            pronoun = Node(form, form, "PRON", xpos, "PronType=Rel", (clause, "relative"))
            return Subtree(pronoun, [pronoun]), relation
        phrase = self.entity(filler, subject=part is clause.subject)
        if preposition:
            phrase.words[:0] = _preposition(preposition, phrase.head, (part, "marker"))
        return phrase, relation

    def place(self, part: Constituent, phrase: Subtree, clause: Proposition, main: bool) -> str:
        if part is clause.subject:
            return "object" if clause.verb is EXIST else "subject"
        if part is clause.gap:
            return "front"
        if part in clause.parts:
            return "end" if isinstance(part.filler, Proposition) else "object"
        if phrase.head.form in MEDIAL_ADVERBS:
            return "medial"
        if main and part is clause.adjuncts[-1] and self.random.random() < 0.25:
            phrase.words.append(_comma(phrase.head))
            return "front"
        return "end" if isinstance(part.filler, Proposition) else "adjunct"

    def clause(
        self, clause: Proposition, main: bool = False, antecedent: Node | None = None
    ) -> Subtree:
        group = self.verb_group(clause)
        head = group.head
        names = ("front", "subject", "finite", "medial", "verb", "object", "adjunct", "end")
        fields: dict[str, list[Node]] = {name: [] for name in names}
        has_finite = group.words[0].lemma == "be" or group.words[0].upos == "AUX"
        fields["finite"], fields["verb"] = group.words[:has_finite], group.words[has_finite:]
        if clause.negated:
            negation = Node("not", "not", "PART", "RB", "_", (clause, "not"))
            fields["finite"].append(negation.under(head, "advmod"))
        if clause.verb is EXIST:
            there = Node("there", "there", "PRON", "EX", "_", (clause, "expletive"))
            fields["subject"].append(there.under(head, "expl"))
        for part in clause.parts + clause.adjuncts:
            phrase, relation = self.part(part, clause)
            fields[self.place(part, phrase, clause, main)] += phrase.under(head, relation)
            argument = antecedent if antecedent and part is clause.gap else phrase.head
            head.arguments[argument] = part.slot.role
        return Subtree(head, [word for words in fields.values() for word in words])
