"""Put a meaning into German: verb-second main clauses, verb-final dependent ones."""

from random import Random

from clausewise.demo.lexicon import EXIST, Modifier, Verb
from clausewise.demo.meaning import NAMES, Constituent, Entity, Proposition
from clausewise.demo.words import Node, Subtree, features, finish, number

CASES = ("Nom", "Acc", "Dat", "Gen")
ARTICLES = {
    "Masc": ("der", "den", "dem", "des"),
    "Fem": ("die", "die", "der", "der"),
    "Neut": ("das", "das", "dem", "des"),
    "Plur": ("die", "die", "den", "der"),
}
STRONG_ENDINGS = {
    "Masc": ("er", "en", "em", "es"),
    "Fem": ("e", "e", "er", "er"),
    "Neut": ("es", "es", "em", "es"),
    "Plur": ("e", "e", "en", "er"),
}
PRONOUNS = {
    "I": ("ich", "mich", "mir"),
    "we": ("wir", "uns", "uns"),
    "he": ("er", "ihn", "ihm"),
    "she": ("sie", "sie", "ihr"),
    "they": ("sie", "sie", "ihnen"),
}
# First and third person singular, plural, and past singular.
AUXILIARIES = {
    "sein": ("bin", "ist", "sind", "war"),
    "haben": ("habe", "hat", "haben", "hatte"),
    "werden": ("werde", "wird", "werden", "wurde"),
    "müssen": ("muss", "muss", "müssen", "musste"),
    "können": ("kann", "kann", "können", "konnte"),
    "sollen": ("sollte", "sollte", "sollten", "sollte"),
}
MODALS = {"future": "werden", "must": "müssen", "can": "können", "should": "sollen"}
UNTRANSLATED_ADVERBS = ("ja", "doch", "eben")


def _comma(head: Node) -> Node:
    return Node(",", ",", "PUNCT", "$,").under(head, "punct")


def _determiner(entity: Entity, column: str, case: str, feats: dict[str, str]) -> Node | None:
    ending, concept = STRONG_ENDINGS[column][CASES.index(case)], (entity, "determiner")
    if entity.determiner.isdigit():
        return Node(entity.determiner, entity.determiner, "NUM", "CARD", "_", concept)
    if entity.determiner == "this":
        return Node(
            "dies" + ending, "dies", "DET", "PDAT", features(**feats, PronType="Dem"), concept
        )
    if entity.determiner == "a" and not entity.plural:
        form = "ein" if _is_bare_ein(column, case) else "ein" + ending
        tags = features(**feats, Definite="Ind", PronType="Art")
        return Node(form, "ein", "DET", "ART", tags, concept)
    if entity.determiner == "the" or (entity.noun and entity.noun.kind == "month"):
        tags = features(**feats, Definite="Def", PronType="Art")
        return Node(ARTICLES[column][CASES.index(case)], "der", "DET", "ART", tags, concept)
    return None


def _is_bare_ein(column: str, case: str) -> bool:
    return (column, case) in (("Masc", "Nom"), ("Neut", "Nom"), ("Neut", "Acc"))


def _adjective_ending(determiner: Node | None, column: str, case: str) -> str:
    if determiner is None or determiner.upos == "NUM" or determiner.form == "ein":
        return STRONG_ENDINGS[column][CASES.index(case)]
    return (
        "e"
        if column != "Plur" and (case == "Nom" or (case == "Acc" and column != "Masc"))
        else "en"
    )


def _noun(entity: Entity, case: str, feats: str) -> Node:
    assert entity.noun
    lemma = entity.noun.german
    form = entity.noun.plural if entity.plural else lemma
    if entity.plural and case == "Dat" and form[-1] not in "ns":
        form += "n"
    elif not entity.plural and case == "Gen" and entity.noun.gender != "Fem":
        form += "ses" if form.endswith("nis") else "es" if form[-1] in "sz" else "s"
    if entity.compound:
        form, lemma = (entity.compound.german + word.lower() for word in (form, lemma))
    upos, xpos = ("PROPN", "NE") if entity.noun.kind in NAMES else ("NOUN", "NN")
    return Node(form, lemma, upos, xpos, feats, entity)


def _finite(
    forms: tuple[str, str, str, str], clause: Proposition, voice: str = ""
) -> tuple[str, str]:
    """The form that agrees with the subject, and its features."""
    person, plural = (3, False) if clause.verb is EXIST else clause.agreement
    past = clause.tense == "past"
    form = forms[3] if past else forms[2] if plural else forms[person == 3]
    if past and plural:
        form = form.removesuffix("e") + "en"
    tense = "Past" if past else "Pres"
    return form, features(
        Mood="Ind", Number=number(plural), Person=person, Tense=tense, VerbForm="Fin", Voice=voice
    )


def _auxiliary(lemma: str, clause: Proposition, slot: str, finite: bool = True) -> Node:
    voice = "Pass" if slot == "passive" else ""
    family = "VA" if lemma in ("sein", "haben", "werden") else "VM"
    if finite:
        (form, feats), xpos = _finite(AUXILIARIES[lemma], clause, voice), "FIN"
    elif clause.tense == "perfect":
        form, feats, xpos = "worden", features(VerbForm="Part", Voice=voice), "PP"
    else:
        form, feats, xpos = lemma, features(VerbForm="Inf", Voice=voice), "INF"
    return Node(form, lemma, "AUX", family + xpos, feats, (clause, slot))


def _main_verb(verb: Verb, clause: Proposition, verb_final: bool) -> list[Node]:
    """The main verb, after its particle where that stands apart."""
    lemma = verb.particle + verb.infinitive
    if clause.passive or clause.tense == "perfect":
        return [Node(verb.participle, lemma, "VERB", "VVPP", "VerbForm=Part", clause)]
    if clause.tense in MODALS:
        return [Node(lemma, lemma, "VERB", "VVINF", "VerbForm=Inf", clause)]
    first_person = verb.infinitive.removesuffix("n").removesuffix("e") + "e"
    form, feats = _finite((first_person, verb.present, verb.infinitive, verb.past), clause)
    if verb_final or not verb.particle:
        return [Node(verb.particle + form, lemma, "VERB", "VVFIN", feats, clause)]
    finite = Node(form, verb.infinitive, "VERB", "VVFIN", feats, clause)
    particle = Node(verb.particle, verb.particle, "ADP", "PTKVZ", "_", clause)
    return [particle.under(finite, "compound:prt"), finite]


class GermanRealiser:
    def __init__(self, random: Random) -> None:
        self.random = random

    def sentence(self, clause: Proposition) -> list[Node]:
        phrase = self.clause(clause)
        if clause.conjunct:
            second, word = self.clause(clause.conjunct), clause.conjunct.connective[0]
            conjunction = Node(word, word, "CCONJ", "KON", "_", (clause.conjunct, "connective"))
            phrase.words += [_comma(second.head), conjunction.under(second.head, "cc")]
            phrase.words += second.under(phrase.head, "conj")
        stop = Node(".", ".", "PUNCT", "$.", "_", "stop").under(phrase.head, "punct")
        return finish([*phrase.words, stop])

    def entity(self, entity: Entity, case: str) -> Subtree:
        if entity.noun is None:
            forms, person = PRONOUNS[entity.pronoun], entity.agreement[0]
            tags = features(Case=case, Number=number(entity.plural), Person=person, PronType="Prs")
            pronoun = Node(forms[CASES.index(case)], forms[0], "PRON", "PPER", tags, entity)
            return Subtree(pronoun, [pronoun])
        column = "Plur" if entity.plural else entity.noun.gender
        feats = {"Case": case, "Gender": entity.noun.gender, "Number": number(entity.plural)}
        noun, words = _noun(entity, case, features(**feats)), []
        if determiner := _determiner(entity, column, case, feats):
            words.append(determiner.under(noun, "nummod" if determiner.upos == "NUM" else "det"))
        if entity.adjective:
            lemma = entity.adjective.german
            form = lemma + _adjective_ending(determiner, column, case)
            adjective = Node(form, lemma, "ADJ", "ADJA", noun.feats, (entity, "adjective"))
            words.append(adjective.under(noun, "amod"))
        return Subtree(noun, [*words, noun, *self.after_noun(entity, noun, case)])

    def after_noun(self, entity: Entity, noun: Node, case: str) -> list[Node]:
        if entity.owner:
            return self.entity(entity.owner, "Gen").under(noun, "nmod")
        if entity.conjunct:
            second = self.entity(entity.conjunct, case)
            conjunction = Node("und", "und", "CCONJ", "KON", "_", (entity, "and"))
            return [conjunction.under(second.head, "cc"), *second.under(noun, "conj")]
        if entity.relative:
            relative = self.clause(entity.relative, verb_final=True, antecedent=noun)
            return [_comma(relative.head), *relative.under(noun, "acl"), _comma(relative.head)]
        return []

    def verb_group(self, clause: Proposition, verb_final: bool) -> Subtree:
        """The predicate and its auxiliaries in verb-final order: the finite verb is last."""
        modal = clause.tense in MODALS
        if clause.verb:
            words = _main_verb(clause.verb, clause, verb_final)
            group = Subtree(words[-1], words)
            group.head.sense = clause.verb.sense
        else:
            group = self.quality(clause)
            copula = _auxiliary("sein", clause, "copula", finite=not modal)
            group.words.append(copula.under(group.head, "cop"))
        if clause.passive:
            passive = _auxiliary("werden", clause, "passive", clause.tense in ("present", "past"))
            group.words.append(passive.under(group.head, "aux:pass"))
        if modal or clause.tense == "perfect":
            changes = clause.passive or (clause.verb and clause.verb.frame == "change")
            lemma = MODALS[clause.tense] if modal else "sein" if changes else "haben"
            group.words.append(_auxiliary(lemma, clause, "tense").under(group.head, "aux"))
        return group

    def quality(self, clause: Proposition) -> Subtree:
        if isinstance(clause.quality, Entity):
            return self.entity(clause.quality, "Nom")
        assert clause.quality
        word = Node(clause.quality.german, clause.quality.german, "ADJ", "ADJD", "_", clause)
        return Subtree(word, [word])

    def part(self, part: Constituent, clause: Proposition) -> tuple[Subtree, str]:
        """A participant or adjunct, and its relation to the head of the clause."""
        filler, slot = part.filler, part.slot
        if isinstance(filler, Modifier):
            adverb = Node(filler.german, filler.german, "ADV", "ADV", "_", part)
            return Subtree(adverb, [adverb]), "advmod"
        if isinstance(filler, Proposition):
            relation = "advcl" if part in clause.adjuncts else "ccomp"
            return self.clause(filler, verb_final=True), relation
        case, preposition = slot.case, slot.german_preposition
        relation = "obl" if preposition else "obj" if case == "Acc" else "obl:arg"
        if part is clause.subject and clause.verb is not EXIST:
            case, relation = "Nom", "nsubj:pass" if clause.passive else "nsubj"
        elif part is clause.parts[0] and clause.passive:
            case, preposition, relation = "Dat", "von", "obl:agent"
        if part is clause.gap:
            assert filler.noun
            gender, count = filler.noun.gender, number(filler.plural)
            form = ARTICLES["Plur" if filler.plural else gender][CASES.index(case)]
            tags = features(Case=case, Gender=gender, Number=count, PronType="Rel")
            pronoun = Node(form, "der", "PRON", "PRELS", tags, (clause, "relative"))
            return Subtree(pronoun, [pronoun]), relation
        phrase = self.entity(filler, case)
        if preposition:
            marker = Node(preposition, preposition, "ADP", "APPR", "_", (part, "marker"))
            phrase.words.insert(0, marker.under(phrase.head, "case"))
        return phrase, relation

    def order(self, clause: Proposition, verb_final: bool) -> list[Constituent]:
        """Subject, adjuncts, datives, objects, prepositional objects; any may move first."""
        others = [part for part in clause.parts if part is not clause.subject]
        others.sort(key=lambda part: (bool(part.slot.german_preposition), part.slot.case != "Dat"))
        parts = [clause.subject, *clause.adjuncts, *others]
        if clause.verb is EXIST:
            parts = [*clause.adjuncts, clause.subject]
        first = clause.gap
        if not verb_final and self.random.random() < 0.35:
            frontable = clause.adjuncts or [p for p in parts if isinstance(p.filler, Entity)]
            first = self.random.choice(frontable)
        return sorted(parts, key=lambda part: part is not first)

    def clause(
        self, clause: Proposition, verb_final: bool = False, antecedent: Node | None = None
    ) -> Subtree:
        group = self.verb_group(clause, verb_final)
        head, middle, trailing = group.head, [], []
        for part in self.order(clause, verb_final):
            phrase, relation = self.part(part, clause)
            words = phrase.under(head, relation)
            if clause.verb:
                argument = antecedent if antecedent and part is clause.gap else phrase.head
                head.arguments[argument] = clause.verb.german_roles[part.slot.role]
            if not isinstance(part.filler, Proposition):
                middle.append(words)
            elif middle:
                trailing += [_comma(phrase.head), *words]
            else:
                middle.append([*words, _comma(phrase.head)])
        self.add_small_words(clause, head, middle, verb_final)
        if not verb_final:
            middle.insert(1, [group.words.pop()])
        elif word := clause.connective[0]:
            marker = Node(word, word, "SCONJ", "KOUS", "_", (clause, "connective"))
            middle.insert(0, [marker.under(head, "mark")])
        return Subtree(head, [word for words in middle for word in words] + group.words + trailing)

    def add_small_words(
        self, clause: Proposition, head: Node, middle: list[list[Node]], verb_final: bool
    ) -> None:
        if clause.verb is EXIST:
            tags = "Case=Nom|Gender=Neut|Number=Sing|Person=3|PronType=Prs"
            es = Node("es", "es", "PRON", "PPER", tags, (clause, "expletive"))
            position = 0 if verb_final or self.random.random() < 0.5 else 1
            middle.insert(position, [es.under(head, "expl")])
        if self.random.random() < 0.04:
            form = self.random.choice(UNTRANSLATED_ADVERBS)
            middle.insert(2, [Node(form, form, "ADV", "ADV").under(head, "advmod")])
        if clause.negated:
            negation = Node("nicht", "nicht", "PART", "PTKNEG", "Polarity=Neg", (clause, "not"))
            before_preposition = len(middle) > 1 and middle[-1][0].upos == "ADP"
            middle.insert(len(middle) - before_preposition, [negation.under(head, "advmod")])
