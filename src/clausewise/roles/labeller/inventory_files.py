"""Reading a frame inventory: PropBank's XML frame files, or a table of lemmas, frames and roles."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from clausewise.corpus.roles import RoleCorpus
from clausewise.errors import InputError
from clausewise.files import StrPath, read_lines
from clausewise.progress import note
from clausewise.roles.labeller.inventory import FrameInventory
from clausewise.roles.labeller.scorers import used_labels

# A numbered role in any corpus's spelling: `A0`, `ARG0`, `R-ARG0`, `arg0-agt`.
_NUMBERED = re.compile(r"(?:[RC]-)?A(?:RG)?_?([0-9])(?![0-9])", re.IGNORECASE)
_HEADINGS = (["lemma", "frame"], ["lemma", "sense"], ["lemma", "roleset"])

_Lists = dict[str, dict[str, None]]
"""For each name, some others, in order and without repeats."""


class Roleset(NamedTuple):
    """A sense as an inventory describes it."""

    sense: str
    lemmas: list[str]
    description: str
    roles: dict[str, str] | None  # each with its description; None if it takes any role


def read_inventory(path: StrPath, corpus: RoleCorpus) -> FrameInventory:
    """The inventory in a file or a folder, with its senses and roles spelt as in the corpus."""
    # FrameNet corpora name a sense `lemma.Frame`, where their tables name only the frame.
    is_dotted = bool(corpus.senses.satisfies(lambda sense: "." in sense).mean() > 0.5)
    inventory = inventory_of(*read_rolesets(path, used_labels(corpus.roles), is_dotted))
    _compare(path, inventory, corpus)
    return inventory


def read_rolesets(
    path: StrPath, roles: Sequence[str], is_dotted: bool
) -> tuple[list[Roleset], list[str]]:
    """The senses in a file or a folder, and those of `roles` that PropBank's numbers stand for."""
    numbers = {role: found[1] for role in roles if (found := _NUMBERED.match(role))}
    if Path(path).is_dir():
        rolesets = list(_from_framesets(_framesets(Path(path)), numbers))
    elif next(filter(None, map(str.strip, lines := read_lines(path))), "").startswith("<"):
        rolesets = list(_from_framesets([_frameset(path, lines)], numbers))
    else:
        rolesets, numbers = _from_table(path, lines, is_dotted), {}
    if not any(roleset.lemmas for roleset in rolesets):
        raise InputError(path, None, "has no frames")
    return rolesets, list(numbers)


def numbered_roles(roles: Sequence[str]) -> list[str]:
    """The roles, with one for each of PropBank's numbers that they lack, spelt like the others."""
    found = [match for role in roles if (match := _NUMBERED.fullmatch(role))]
    prefix = min((match[0][:-1] for match in found), key=len, default="ARG")
    taken = {match[1] for role in roles if (match := _NUMBERED.match(role))}
    return [*roles, *(prefix + number for number in "0123456" if number not in taken)]


def inventory_of(rolesets: Iterable[Roleset], limited: Iterable[str] = ()) -> FrameInventory:
    """The senses as a model takes them. Their own roles are limited, and so are those `limited`."""
    senses: _Lists = defaultdict(dict)
    roles = {}
    for roleset in rolesets:
        for lemma in roleset.lemmas:
            senses[lemma][roleset.sense] = None
        if roleset.roles is not None:
            roles[roleset.sense] = list(roleset.roles)
    return FrameInventory(_listed(senses), roles, frozenset(limited).union(*roles.values()))


def rolesets_of(inventory: FrameInventory) -> list[Roleset]:
    """A model's inventory, which has no descriptions."""
    return [
        Roleset(sense, [lemma], "", roles if roles is None else dict.fromkeys(roles, ""))
        for lemma, senses in inventory.senses.items()
        for sense in senses
        for roles in [inventory.roles.get(sense)]
    ]


def _from_table(path: StrPath, lines: list[str], is_dotted: bool) -> list[Roleset]:
    rows = list(_rows(path, lines))
    roles: dict[str, dict[str, str]] = defaultdict(dict)
    for _, frame, names in rows:
        roles[frame] |= dict.fromkeys(names, "")
    return [
        Roleset(sense, [_unit(lemma)], "", roles[frame] or None)
        for lemma, frame, _ in rows
        for sense in [f"{lemma}.{frame}" if is_dotted and "." not in frame else frame]
    ]


def _rows(path: StrPath, lines: list[str]) -> Iterator[tuple[str, str, list[str]]]:
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        parted = line.split("\t") if "\t" in line else re.split(r"[,;\s]+", line.strip())
        cells = [cell.strip(' "') for cell in parted]
        if len(cells) < 2 or not all(cells[:2]):
            raise InputError(path, number, "expected a lemma, a frame, and then the frame's roles")
        if [cell.lower() for cell in cells[:2]] not in _HEADINGS:
            yield cells[0], cells[1], re.findall(r"[^,;\s]+", " ".join(cells[2:]))


def _from_framesets(
    framesets: Iterable[ElementTree.Element], numbers: dict[str, str]
) -> Iterator[Roleset]:
    for frameset in framesets:
        for predicate in frameset.iter("predicate"):
            for roleset in predicate.iterfind("roleset[@id]"):
                aliases = [alias.text for alias in roleset.iter("alias")]
                taken = {role.get("n"): role.get("descr", "") for role in roleset.iter("role")}
                yield Roleset(
                    roleset.attrib["id"],
                    list(map(_unit, filter(None, aliases or [predicate.get("lemma")]))),
                    roleset.get("name", ""),
                    {role: taken[number] for role, number in numbers.items() if number in taken},
                )


def _framesets(folder: Path) -> Iterator[ElementTree.Element]:
    for file in sorted(folder.rglob("[!.]*.xml")):
        try:
            yield _frameset(file, read_lines(file))
        except InputError as error:
            # PropBank's own folder has such files.
            note(f"warning: {error}; its frames are left out")


def _frameset(file: StrPath, lines: list[str]) -> ElementTree.Element:
    # The lines are decoded, and may start with blank ones, which a declaration forbids.
    text = re.sub(r"<\?xml[^>]*>", "", "\n".join(lines), count=1)
    try:
        return ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        cause = f"is not well-formed XML: {str(error).partition(':')[0]}"
        raise InputError(file, error.position[0], cause) from None


def _unit(lemma: str) -> str:
    return "_".join(lemma.lower().split())


def _listed(lists: _Lists) -> dict[str, list[str]]:
    return {name: list(others) for name, others in lists.items()}


def _compare(path: StrPath, inventory: FrameInventory, corpus: RoleCorpus) -> None:
    """Refuse another scheme's inventory, and point out the labels that this one rules out."""
    senses, roles = corpus.senses, corpus.roles.compacted()
    if not senses.matches(inventory.all_senses).any():
        cause = f"has none of the corpus's senses, such as {senses[0]!r}"
        raise InputError(path, None, f"{cause}; its own are like {min(inventory.all_senses)!r}")
    if inventory.limited and inventory.limited.isdisjoint(roles.vocabulary):
        cause = f"has none of the corpus's roles, such as {roles[0]!r}"
        raise InputError(path, None, f"{cause}; its own are like {min(inventory.limited)!r}")
    owners = senses.take(corpus.predicate_of)
    allowed = inventory.allows(owners, list(roles.vocabulary))[np.arange(len(roles)), roles.ids]
    if not allowed.all():
        first = int(allowed.argmin())
        note(
            f"warning: {path} rules out {np.count_nonzero(~allowed):,} of the corpus's "
            f"{len(roles):,} arguments, such as {roles[first]} of {owners[first]}"
        )
