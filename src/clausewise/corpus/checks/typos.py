"""Role names that are probably typing errors for others."""

import re
from collections import Counter

from clausewise.corpus.roles import RoleCorpus

_LOOKALIKES = str.maketrans("oil_", "011-")
_PROPBANK = [f"{start}{number}" for start in ("ARG", "A") for number in range(6)]
# As in R-ARG1, ARG2, ARGM, ARGA and Items.
_DISTINCTIONS = re.compile(r"^\w-|\d|(?<=^(?i:arg))[AM]|s$")
_PROPBANK_MODIFIER = re.compile(
    "([RC]-)?(ARGM|AM)-"
    "(ADJ|ADV|CAU|COM|CXN|DIR|DIS|EXT|GOL|LOC|LVB|MNR|MOD|NEG|PNC|PRD|PRP|PRR|PRT|REC|TMP)"
)
_RARE, _TIMES_COMMONER = 3, 10
_SHORTEST = 4  # any two shorter names are nearly alike


def likely_typos(
    corpus: RoleCorpus, counts: Counter[str] | None = None
) -> list[tuple[int | None, str]]:
    """The line of each use of a suspect role, with the role that was probably meant.

    `counts` has the roles of all the user's files, if this is one of several.
    """
    counts = counts or Counter(corpus.roles.strings())
    meant = {role: other for role in counts if (other := _meant(role, counts))}
    lines = corpus.trees.line_numbers
    return [
        (
            None if lines is None else int(lines[corpus.arguments[argument]]),
            f"the role {role!r} is probably {meant[role]!r}",
        )
        for argument in corpus.roles.matches(meant).nonzero()[0].tolist()
        for role in [corpus.roles[argument]]
    ]


def _meant(role: str, counts: Counter[str]) -> str | None:
    if all(part in counts for part in role.split("|")) and "|" in role:
        return None
    alike = [other for other in counts if _look(other) == _look(role)]
    # Where no spelling prevails, the rest of the corpus may show that it follows PropBank.
    usual = [name for name in _PROPBANK if _look(name) == _look(role)]
    if usual and any(name[:-1] == usual[0][:-1] for name in counts if name in _PROPBANK):
        return usual[0] if usual[0] != role else None
    if (commonest := max(alike, key=counts.__getitem__)) != role and len(role) > 1:
        return commonest
    if counts[role] > _RARE or len(role) < _SHORTEST or _PROPBANK_MODIFIER.fullmatch(role):
        return None
    common = (
        other for other, count in counts.most_common() if count >= _TIMES_COMMONER * counts[role]
    )
    return next((other for other in common if _is_slip(role, other)), None)


def _look(role: str) -> str:
    """What is left of a name without its case, its spaces and the characters that look alike."""
    return role.lower().replace(" ", "").translate(_LOOKALIKES)


def _is_slip(role: str, other: str) -> bool:
    """Whether the names differ by one character or a swap, but not as a scheme's roles do."""
    if _DISTINCTIONS.sub("", role) == _DISTINCTIONS.sub("", other):
        return False
    first, second = role.lower(), other.lower()
    while first and second and first[0] == second[0]:
        first, second = first[1:], second[1:]
    while first and second and first[-1] == second[-1]:
        first, second = first[:-1], second[:-1]
    return max(len(first), len(second)) == 1 or (len(first) == 2 and first == second[::-1])
