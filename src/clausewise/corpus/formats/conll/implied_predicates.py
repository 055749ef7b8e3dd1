"""Whose role an `ArgTem` or a `Functor` is, by the tree.

Both come from trees in which a copula heads its clause. In UD the nominal heads it, so the
nominal's role is one of the copula, and the copula's role is that of the whole clause.
"""

from clausewise.corpus.sentence import Sentence

# By the PDT manual, these do not mark an argument or adjunct of a verb.
NOT_ROLES = frozenset(
    functor
    for functors in {
        "roots of independent clauses": "PRED DENOM VOCAT PARTL PAR",
        "roots of paratactic structures": "ADVS APPS CONFR CONJ CONTRA CSQ DISJ GRAD OPER REAS",
        "atomic nodes": "ATT INTF MOD PREC RHEM",
        "modifiers of nouns": "APP AUTH ID MAT RSTR",
        "parts of conjunctions and of foreign phrases": "CM FPHR",
    }.values()
    for functor in functors.split()
)
_OF_THE_COPULA = ".cop"
# These continue a coordination or apposition, so their head is not their predicate.
_NOT_ARGUMENTS = frozenset({"appos", "cc", "conj", "punct"})


def argtem_predicate(sentence: Sentence, word: int) -> int | None:
    if (own_copula := _copula(sentence, word)) is not None:
        return own_copula
    phrase = _clause_of(sentence, word) if sentence.deprels[word] == "cop" else word
    if phrase is None:
        return None
    head = sentence.heads[phrase]
    copula = _copula(sentence, head)
    if copula is None or _is_in_predicate_clause(sentence, phrase, copula):
        return _verb(sentence, head)
    return copula


def functor_predicate(sentence: Sentence, word: int, head: int, functor: str) -> int | None:
    """The predicate of a functor that points to `head`, if it is a role of one."""
    if functor.partition(".")[0] in NOT_ROLES:
        return None
    if head == sentence.heads[word]:
        if (own_copula := _copula(sentence, word)) is not None:
            return own_copula
        if sentence.deprels[word] in _NOT_ARGUMENTS:
            return None
        if sentence.deprels[word] == "cop":
            if (clause := _clause_of(sentence, word)) is None:
                return None
            head = sentence.heads[clause]
    copula = _copula(sentence, head) if functor.endswith(_OF_THE_COPULA) else None
    return _verb(sentence, head) if copula is None else copula


def functor_head(sentence: Sentence, word: int, predicate: int) -> int:
    """The word that PDT-C would point to, for a role of this predicate."""
    if sentence.deprels[word] == "cop" or predicate == _copula(sentence, word):
        return sentence.heads[word]
    return sentence.heads[predicate] if sentence.deprels[predicate] == "cop" else predicate


def _clause_of(sentence: Sentence, copula: int) -> int | None:
    """The head of the copula's clause, if that can be an argument."""
    head = sentence.heads[copula]
    return None if head < 0 or sentence.deprels[head] in _NOT_ARGUMENTS else head


def _is_in_predicate_clause(sentence: Sentence, word: int, copula: int) -> bool:
    """Whether the word is in the clause after a copula, as `she` in "the trouble is she left"."""
    head = sentence.heads[word]
    if sentence.upos[head] != "VERB" or word < copula or sentence.deprels[word].endswith(":outer"):
        return False
    later = [sentence.deprels[child] for child in sentence.children[head] if child > copula]
    return sentence.feature(head, "VerbForm") != "Part" or any(r.startswith("aux") for r in later)


def _copula(sentence: Sentence, head: int) -> int | None:
    children = sentence.children[head] if head >= 0 else []
    return next((child for child in children if sentence.deprels[child] == "cop"), None)


def _verb(sentence: Sentence, word: int) -> int | None:
    if word < 0:
        return None
    is_verb = sentence.upos[word] in ("VERB", "AUX") or sentence.feature(word, "VerbForm") == "Part"
    return word if is_verb else None
