"""Clause restructuring: the six rules of Collins, Koehn and Kučerová (2005)."""

from clausewise.clauses.parts import ClausePart, GermanClause, Role
from clausewise.clauses.splitting import Kind


def restructure_clause(clause: GermanClause) -> list[ClausePart]:
    """A clause's parts after the six rules, which gather the verbs after the subject."""
    group = _verb_group(clause)
    moved = {part.start for part in group}
    rest = [part for part in clause.parts if part.start not in moved]
    if clause.kind is Kind.MAIN:
        place = sum(part.start < clause.top_verb for part in rest)
    else:  # rules 1 and 2: to the front of the phrase, after any complementiser
        place = sum(part.role <= Role.INTRODUCER for part in rest)
    return rest[:place] + group + rest[place:]


def _verb_group(clause: GermanClause) -> list[ClausePart]:
    by_role: dict[Role, list[ClausePart]] = {role: [] for role in Role}
    for part in clause.parts:
        by_role[part.role].append(part)
    # Rules 1 and 5: each verb directly follows the one that governs it.
    auxiliaries = sorted(
        by_role[Role.AUXILIARY], key=lambda part: (part.head != clause.top_verb, -part.head)
    )
    if auxiliaries:  # rule 6
        auxiliaries[1:1] = by_role[Role.NEGATION]
    verbs = by_role[Role.PARTICLE] + by_role[Role.VERB] + by_role[Role.SECOND_VERB]  # rule 4
    if clause.kind is Kind.INFINITIVE:
        return by_role[Role.ZU] + auxiliaries + verbs
    return by_role[Role.SUBJECT] + auxiliaries + by_role[Role.ZU] + verbs  # rule 3
