"""A frame inventory made from a labelled corpus, for a language that has no published one."""

from collections import defaultdict

from clausewise.corpus.roles import RoleCorpus
from clausewise.evaluation.role_scores import single_roles


def frame_table(corpus: RoleCorpus) -> list[str]:
    """The lines of an inventory: each lemma with each of its frames, and all that frame's roles."""
    lemmas = corpus.trees.lemma.take(corpus.predicates).strings()
    units = list(map(_unit, lemmas, corpus.senses.strings()))
    roles: dict[str, set[str]] = defaultdict(set)
    owners, names = single_roles(corpus.roles)
    for predicate, role in zip(corpus.predicate_of[owners], names.strings(), strict=True):
        roles[units[predicate][1]].add(role)
    return [
        f"{lemma}\t{frame}\t{' '.join(sorted(roles[frame]))}" for lemma, frame in sorted({*units})
    ]


def _unit(lemma: str, sense: str) -> tuple[str, str]:
    """A lemma and its frame. Lemmas share `Giving` in `give.Giving`, but not `01` in `give.01`."""
    named, _, frame = sense.rpartition(".")
    return named or lemma, frame if frame[:1].isalpha() and not frame.isupper() else sense
