"""The English tree that an AEP stands for, with a leaf for each German modifier."""

from collections.abc import Container
from typing import Any

from clausewise.aep.decisions import Aep, Position

# [label, child, ...]. A leaf is English text, or the index of a modifier.
Tree = list[Any]


def realise(aep: Aep, indirect_objects: Container[int] = ()) -> Tree:
    """An AEP's tree. Post-verb `indirect_objects` come before the object: "give you time"."""
    placed: dict[Position, list[Tree]] = {position: [] for position in Position}
    indirect = []
    for index, position in enumerate(aep.positions):
        if position is Position.POST_VERB and index in indirect_objects:
            indirect.append(["NP", index])
        else:
            placed[position].append(["MOD", index])
    modals = aep.modals.split()
    verbs: list[Tree] = [["AUX", modal] for modal in modals] + [["V", aep.infl]]
    first = [verbs.pop(0)] if modals or aep.stem == "be" else []
    object_ = [["NP", aep.object]] if aep.object != "" else []
    subject = [["NP", aep.subject]] if aep.subject != "" else []
    after_verb = [*indirect, *object_, *placed[Position.POST_VERB]]
    rest = [["VP", *verbs, *after_verb]] if first and verbs else [*verbs, *after_verb]
    rest = [*placed[Position.IN_MODALS], *rest]
    middle = [*subject, *placed[Position.POST_SUBJECT]]
    if aep.spine.label == "SQ":
        clause = ["SQ", *placed[Position.PRE_SUBJECT], *first, *middle, *rest]
    else:
        clause = ["S", *placed[Position.PRE_SUBJECT], *middle, ["VP", *first, *rest]]
    opening = [
        [label, text] for label, text in (("IN", aep.spine.complementiser), ("WH", aep.wh)) if text
    ]
    return ["SBAR", *opening, clause] if opening else clause


def leaves(tree: Tree) -> list[str | int]:
    found: list[str | int] = []
    for child in tree[1:]:
        found += leaves(child) if isinstance(child, list) else [child]
    return found


def fill(tree: Tree, modifiers: list[str]) -> Tree:
    """Step 3 of the slides: put each modifier's translation in its place."""
    filled = [modifiers[child] if isinstance(child, int) else child for child in tree]
    return [fill(child, modifiers) if isinstance(child, list) else child for child in filled]
