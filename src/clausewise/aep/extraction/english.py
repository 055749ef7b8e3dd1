"""The extended projections of verbs, read off an English dependency tree."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cache

from clausewise.aep.decisions import Position, Spine
from clausewise.aep.inflection import inflection_of
from clausewise.corpus.sentence import Sentence

# Any other subtype is read as its universal relation, since each release of UD brings new ones.
DISTINCT_SUBTYPES = frozenset({"aux:pass", "compound:prt", "obl:npmod", "obl:unmarked"})
CLAUSE_RELATIONS = frozenset(
    {"root", "ccomp", "xcomp", "advcl", "acl", "conj", "parataxis", "csubj"}
)
AUXILIARY_RELATIONS = frozenset({"aux", "aux:pass", "cop"})
SUBJECT_RELATIONS = frozenset({"nsubj", "expl"})
OUTER_SUBJECTS = frozenset({"nsubj:outer", "csubj:outer"})
IGNORED_RELATIONS = frozenset({"punct", "cc"})
# The dependents of a predicate noun or adjective that modify the clause, not the predicate.
COPULAR_MODIFIERS = SUBJECT_RELATIONS | {"obl", "discourse", "vocative", "advcl"}
# With a following infinitive these count as modals: "want to", "would like to", "are able to".
MODAL_PREDICATES = frozenset({"want", "like", "wish", "have", "need", "ought", "able", "go"})
WH_WORDS = frozenset(
    {"which", "who", "whom", "whose", "what", "where", "when", "why", "how", "whereby"}
)


class UnitSlot(IntEnum):
    """What a unit of an English clause is, when it is not a modifier at some Position."""

    CORE = -1
    SUBJECT = -2
    OBJECT = -3


@dataclass(slots=True)
class EnglishClause:
    """An English verb's extended projection, and the phrases that fill it."""

    verb: int
    stem: str
    spine: Spine
    voice: str
    wh: str
    modals: str
    inflection: str
    core: list[int]  # the function words and the verb
    units: list[tuple[int, int]]  # the head of each phrase, and its UnitSlot or Position


@dataclass(slots=True)
class _Dependents:
    """The dependents of a predicate and of its modal predicates, sorted by function."""

    verbs: list[int] = field(default_factory=list)
    markers: list[int] = field(default_factory=list)
    particles: list[int] = field(default_factory=list)
    subjects: list[int] = field(default_factory=list)
    objects: list[int] = field(default_factory=list)
    modifiers: list[int] = field(default_factory=list)


@cache
def plain_relation(relation: str) -> str:
    return relation if relation in DISTINCT_SUBTYPES else relation.partition(":")[0]


def english_clauses(sentence: Sentence) -> list[EnglishClause]:
    """The finite and infinitival clauses. Participles and gerunds stay inside their modifiers."""
    if not OUTER_SUBJECTS.isdisjoint(sentence.deprels):
        for word, relation in enumerate(sentence.deprels):
            if relation in OUTER_SUBJECTS:
                sentence = _raise_outer_copula(sentence, word)
    sentence = replace(sentence, deprels=list(map(plain_relation, sentence.deprels)))
    predicates: dict[int, list[int]] = {}
    for word, relation in enumerate(sentence.deprels):
        if relation in CLAUSE_RELATIONS and _heads_clause(sentence, word, predicates):
            governor = sentence.heads[word]
            is_governed = relation == "xcomp" and governor in predicates
            is_modal = is_governed and _is_modal_predicate(sentence, governor, word)
            predicates[word] = [*predicates.pop(governor), word] if is_modal else [word]
    heads = {word for chain in predicates.values() for word in chain}
    return [_read_clause(sentence, chain, heads) for chain in predicates.values()]


def _raise_outer_copula(sentence: Sentence, subject: int) -> Sentence:
    """The tree with `is` heading "the aim is that we win". UD hangs both clauses from `win`."""
    predicate, relations = sentence.heads[subject], list(sentence.deprels)
    children = sentence.children[predicate] if predicate >= 0 else []
    copula = next((child for child in children if relations[child] == "cop"), None)
    if copula is None:
        return sentence
    # An adverb before the inner clause's marker is the outer clause's: "is not that we win".
    inner = next((c for c in children if c > copula and relations[c] != "advmod"), predicate)
    start = inner if relations[inner] == "mark" else copula
    heads = list(sentence.heads)
    for child in children:
        if child < start or child == subject:
            heads[child] = copula
    heads[copula], relations[copula] = heads[predicate], relations[predicate]
    heads[predicate], relations[predicate] = copula, "ccomp"
    raised = replace(sentence, heads=heads, deprels=relations)
    if not _heads_clause(raised, predicate, {}):
        relations[predicate] = "obj"
    return raised


def _heads_clause(sentence: Sentence, word: int, earlier: dict[int, list[int]]) -> bool:
    relations = sentence.deprels
    children = sentence.children[word]
    if sentence.upos[word] not in ("VERB", "AUX"):
        return any(relations[c] == "cop" and sentence.forms[c] != "being" for c in children)
    if inflection_of(sentence, word) not in ("VBG", "VBN"):
        return True
    if relations[word] == "conj" and sentence.heads[word] in earlier:
        return True
    return any(
        relations[child] in AUXILIARY_RELATIONS and not sentence.forms[child].endswith("ing")
        for child in children
    )


def _is_modal_predicate(sentence: Sentence, governor: int, verb: int) -> bool:
    lemma = sentence.lemmas[governor]
    if lemma not in MODAL_PREDICATES or (lemma == "go" and sentence.forms[governor] != "going"):
        return False
    return sentence.forms[governor + 1] == "to" and sentence.heads[governor + 1] == verb


def _read_clause(sentence: Sentence, chain: list[int], heads: set[int]) -> EnglishClause:
    found = _sort_dependents(sentence, chain, heads)
    verbs = sorted(found.verbs)
    verb = verbs[-1]
    wh = _take_wh_phrase(sentence, found, verbs[0])
    subject = min(found.subjects, default=-1)
    objects = found.objects + [word for word in found.subjects if word > subject]
    object_ = objects[0] if objects else -1
    stem = _text(sentence.lemmas, [verb])
    units: list[tuple[int, int]] = [(subject, UnitSlot.SUBJECT), (object_, UnitSlot.OBJECT)]
    units = [unit for unit in units if unit[0] >= 0]
    units += [
        (word, _position(sentence, word, verbs, subject, object_))
        for word in found.modifiers + objects[1:]
    ]
    complementiser = _text(sentence.forms, sorted(found.markers))
    is_question = verbs[0] < subject and (len(verbs) > 1 or "?" in sentence.forms[subject:])
    label = (
        "SQ" if is_question else "SBAR" if complementiser or wh else "S" if subject >= 0 else "VP"
    )
    is_passive = any(sentence.deprels[word] == "aux:pass" for word in verbs)
    inflection = inflection_of(sentence, verb)
    return EnglishClause(
        verb=verb,
        stem=" ".join([stem, *(sentence.forms[word].lower() for word in found.particles)]),
        spine=Spine(label, complementiser, bool(wh), subject >= 0, object_ >= 0),
        voice="passive" if is_passive and inflection == "VBN" else "active",
        wh=_text(sentence.forms, wh),
        modals=_text(sentence.forms, verbs[:-1]),
        inflection=inflection,
        core=verbs + found.markers + found.particles + wh,
        units=units,
    )


def _sort_dependents(sentence: Sentence, chain: list[int], heads: set[int]) -> _Dependents:
    found = _Dependents()
    forms, relations = sentence.forms, sentence.deprels
    for predicate in chain:
        children = sentence.children[predicate]
        copula = max((child for child in children if relations[child] == "cop"), default=-1)
        is_nominal = copula >= 0 and predicate == chain[-1]
        (found.objects if is_nominal else found.verbs).append(predicate)
        for child in children:
            relation = relations[child]
            if relation in AUXILIARY_RELATIONS or (relation == "mark" and forms[child] == "to"):
                found.verbs.append(child)
            elif relation in IGNORED_RELATIONS or child in heads:
                continue
            elif relation == "mark":
                found.markers += sentence.subtree(child)
            elif relation == "compound:prt":
                found.particles.append(child)
            elif relation in SUBJECT_RELATIONS:
                found.subjects.append(child)
            elif relation == "obj" and not is_nominal:
                found.objects.append(child)
            elif not is_nominal or _modifies_clause(sentence, child, copula):
                found.modifiers.append(child)
    return found


def _modifies_clause(sentence: Sentence, child: int, copula: int) -> bool:
    relation, predicate = sentence.deprels[child], sentence.heads[child]
    if relation == "obl:unmarked":  # a time, unless it is a measure: "is two metres long"
        return not copula < child < predicate
    if relation != "advmod":
        return relation in COPULAR_MODIFIERS or child < copula
    is_degree = child + 1 == predicate and sentence.upos[predicate] == "ADJ"
    return not is_degree or sentence.forms[child] in ("not", "n't", "also", "therefore", "still")


def _take_wh_phrase(sentence: Sentence, found: _Dependents, first_verb: int) -> list[int]:
    """Remove a fronted wh-phrase from the dependents, and return its function words."""
    groups = (found.subjects, found.objects, found.modifiers)
    head = min((word for group in groups for word in group), default=first_verb)
    if head >= first_verb:
        return []
    words = [word for word in sentence.children[head] if word < head] + [head]
    for count, word in enumerate(words, 1):
        form = sentence.forms[word].lower()
        is_relative = form == "that" and (
            sentence.xpos[word] == "WDT" or "PronType=Rel" in sentence.feats[word]
        )
        if form in WH_WORDS or is_relative:
            next(group for group in groups if head in group).remove(head)
            return words[:count]
    return []


def _position(
    sentence: Sentence, word: int, verbs: list[int], subject: int, object_: int
) -> Position:
    if word < verbs[0]:
        return Position.POST_SUBJECT if 0 <= subject < word else Position.PRE_SUBJECT
    if word < verbs[-1]:
        return Position.IN_MODALS
    # A lone `be` is its own first modal: "is not clear".
    is_lone_be = len(verbs) == 1 and sentence.lemmas[verbs[0]] == "be"
    if is_lone_be and (word < object_ or sentence.forms[word] == "not"):
        return Position.IN_MODALS
    return Position.POST_VERB


def _text(strings: list[str], words: list[int]) -> str:
    return " ".join([strings[word] for word in words]).lower()
