"""A German clause as a row of parts: its introducer, its verbs and its modifiers."""

from dataclasses import dataclass
from enum import IntEnum

from clausewise.clauses import german
from clausewise.clauses.german import WordClass
from clausewise.clauses.splitting import Kind, Span, split_clauses
from clausewise.corpus.sentence import Sentence


class Role(IntEnum):
    """What a part does in its clause. Every role from SUBJECT on is a modifier."""

    CONJUNCTION = 0  # and any other word before the introducer
    INTRODUCER = 1
    AUXILIARY = 2
    VERB = 3
    ZU = 4
    PARTICLE = 5
    SUBJECT = 6
    NEGATION = 7
    SECOND_VERB = 8  # "(geprüft) und angenommen", "(lässt ...) erkennen"
    PHRASE = 9


@dataclass(slots=True)
class ClausePart:
    """An unbroken run of words that moves as one."""

    start: int
    end: int
    head: int
    role: Role


@dataclass(slots=True)
class GermanClause:
    """A clause whose parts cover its span exactly. An embedded clause lies inside one part."""

    start: int
    end: int
    kind: Kind
    parts: list[ClausePart]
    verb: int  # the main verb
    top_verb: int  # the finite verb, or the verb that governs the others
    is_embedded: bool


def find_clauses(sentence: Sentence) -> list[GermanClause]:
    """Return all the clauses of a sentence, each embedded one before the clause that holds it."""
    classes = german.word_classes(sentence)
    pending = [(span, False) for span in split_clauses(sentence, classes)]
    clauses = []
    while pending:
        span, is_embedded = pending.pop()
        clauses.append(_read_clause(sentence, classes, span, is_embedded))
        pending += [(inner, True) for inner in span.embedded]
    return clauses[::-1]


def _read_clause(
    sentence: Sentence, classes: list[WordClass], span: Span, is_embedded: bool
) -> GermanClause:
    verb, top_verb, roles = _verb_roles(sentence, classes, span)
    parts = _opening_parts(sentence, classes, span)
    body = parts[-1].end if parts else span.start
    parts += _body_parts(sentence, classes, span, body, roles)
    if span.kind is not Kind.INFINITIVE:
        _mark_subject(sentence, parts)
    kind = Kind.CONJUNCT if span.kind is None else span.kind
    return GermanClause(span.start, span.end, kind, parts, verb, top_verb, is_embedded)


def _verb_roles(
    sentence: Sentence, classes: list[WordClass], span: Span
) -> tuple[int, int, dict[int, Role]]:
    """Rank the verbs by government: the left bracket, then the right bracket from its end."""
    verbs = [word for word in span.verbs if classes[word] in german.VERBS] or span.verbs[:1]
    roles = {
        word: Role.ZU if classes[word] is WordClass.ZU else Role.PARTICLE for word in span.verbs
    }
    chain = []
    for word in reversed(verbs):
        if word != verbs[0] and classes[word - 1] is WordClass.CONJUNCTION:
            roles[word] = Role.SECOND_VERB
        else:
            chain.append(word)
    if span.kind is Kind.MAIN and classes[verbs[0]] is WordClass.FINITE:
        chain.insert(0, chain.pop())
    full = [word for word in chain if sentence.lemmas[word] not in german.HELPING_VERBS]
    verb = full[0] if full else chain[-1]
    for word in chain:
        roles[word] = Role.SECOND_VERB if word in full else Role.AUXILIARY
    roles[verb] = Role.VERB
    return verb, chain[0], roles


def _opening_parts(sentence: Sentence, classes: list[WordClass], span: Span) -> list[ClausePart]:
    parts = []
    start = span.start
    if classes[start] is WordClass.CONJUNCTION:
        parts.append(ClausePart(start, start + 1, start, Role.CONJUNCTION))
        start += 1
    word = span.introducer
    # An AEP replaces the introducer, so what it could not restore stays outside: "nur wenn".
    outside = start
    while outside < word and sentence.upos[outside] != "ADP" and sentence.forms[outside] != "so":
        outside += 1
    if outside > start:
        parts.append(ClausePart(start, outside, start, Role.CONJUNCTION))
        start = outside
    if word >= start:
        end = word + 1
        if (
            classes[word] in (WordClass.RELATIVE, WordClass.WH)
            and sentence.deprels[word] != "nsubj"
        ):
            end = _wh_phrase_end(sentence, classes, word, span.end)
        parts.append(ClausePart(start, end, word, Role.INTRODUCER))
    return parts


def _wh_phrase_end(sentence: Sentence, classes: list[WordClass], word: int, limit: int) -> int:
    """Keep "dessen Bericht" and "wie wichtig" together."""
    head = sentence.heads[word]
    is_attributive = sentence.xpos[word] in ("PRELAT", "PWAT") and word < head <= word + 3
    is_degree = sentence.forms[word].lower() == "wie" and head == word + 1
    if (is_attributive or is_degree) and head < limit and not any(classes[word + 1 : head + 1]):
        return head + 1
    return word + 1


def _body_parts(
    sentence: Sentence, classes: list[WordClass], span: Span, start: int, roles: dict[int, Role]
) -> list[ClausePart]:
    """Cut the words between the verbs into modifiers."""
    parts: list[ClausePart] = []
    for verb in span.verbs:
        role = roles[verb]
        is_conjoined = role is Role.SECOND_VERB and classes[verb - 1] is WordClass.CONJUNCTION
        verb_start = verb - 1 if is_conjoined and verb > start else verb
        if start < verb_start:
            parts += _modifiers(sentence, classes, span, start, verb_start)
        if role is Role.SECOND_VERB and parts and parts[-1].role is Role.ZU:
            verb_start = parts.pop().start
        parts.append(ClausePart(verb_start, verb + 1, verb, role))
        start = verb + 1
    if start < span.end:
        parts += _modifiers(sentence, classes, span, start, span.end)
    return parts


def _modifiers(
    sentence: Sentence, classes: list[WordClass], span: Span, start: int, end: int
) -> list[ClausePart]:
    """Group neighbouring words that hang from one head within the field from `start` to `end`."""
    tops = _phrase_heads(sentence, span, start, end)
    parts: list[ClausePart] = []
    joined = -1
    for word, top in enumerate(tops, start):
        if parts and top in (-1, joined, parts[-1].head):
            parts[-1].end = word + 1
        elif parts and parts[-1].head < 0:
            parts[-1].end, parts[-1].head = word + 1, top
        elif parts and _continues_phrase(sentence, word, top):
            parts[-1].end = word + 1
            joined = top
        else:
            parts.append(ClausePart(word, word + 1, top, Role.PHRASE))
    for part in parts:
        if not part.start <= part.head < part.end:
            part.head = part.end - 1
        if classes[part.head] is WordClass.NEGATION:
            part.role = Role.NEGATION
    return parts


def _continues_phrase(sentence: Sentence, word: int, top: int) -> bool:
    """A conjunct or apposition stays with the phrase before it, wherever the parser hung it."""
    return sentence.forms[word] in german.COORDINATORS or (
        sentence.deprels[top] in german.CONTINUING_RELATIONS
        and sentence.heads[top] < word
        and sentence.upos[sentence.heads[top]] not in ("VERB", "AUX")
    )


def _phrase_heads(sentence: Sentence, span: Span, start: int, end: int) -> list[int]:
    """Give each word its modifier's head; -1 marks punctuation and embedded clauses."""
    heads, relations, tags = sentence.heads, sentence.deprels, sentence.upos
    copular = {heads[verb] for verb in span.verbs if relations[verb] == "cop"}
    tops = [-1 if tag == "PUNCT" else word for word, tag in enumerate(tags[start:end], start)]
    for inner in span.embedded:
        if start <= inner.start < end:
            tops[inner.start - start : inner.end - start] = [-1] * (inner.end - inner.start)
    for word in range(start, end):
        head = heads[word]
        if tops[word - start] < 0 or not start <= head < end or tops[head - start] < 0:
            continue
        relation = relations[word]
        if relation in german.SUBJECT_RELATIONS:
            continue
        if head in copular or not start <= heads[head] < end:
            is_degree = head == word + 1 and tags[head] == "ADJ" and sentence.forms[word] != "nicht"
            if relation in german.CLAUSAL_RELATIONS or (
                relation == "advmod" and head in copular and not is_degree
            ):
                continue
        tops[word - start] = head
    for index, top in enumerate(tops):
        while top >= 0 and tops[top - start] != top:
            top = tops[top - start]
        tops[index] = top
    return tops


def _mark_subject(sentence: Sentence, parts: list[ClausePart]) -> None:
    best, best_evidence = None, 0
    for part in parts:
        if part.role is not Role.PHRASE or sentence.upos[part.start] == "ADP":
            continue
        head = part.head
        evidence = (
            4 * (sentence.forms[head].lower() in german.SUBJECT_PRONOUNS)
            + 2 * (sentence.deprels[head] in german.SUBJECT_RELATIONS)
            + (sentence.forms[head].lower() == "es")
        )
        if evidence > best_evidence:
            best, best_evidence = part, evidence
    if best is not None:
        best.role = Role.SUBJECT
