"""Choosing a bitext's two languages among those that its file names."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from clausewise.errors import InputError
from clausewise.files import StrPath

Codes = tuple[str, ...]
"""The language codes of some translations of one text, as the file writes them."""

Pair = tuple[int, str, str]
"""A line of the file, with the source and target sentence that start there."""


@dataclass
class LanguageChoice:
    """The languages wanted from a file: those `named`, or else English and the only other one.

    The file is read once, so `check` tells at its end whether the choice was clear.
    """

    named: tuple[str, str] | None = None
    likely: str | None = None  # the target, if the file starts with that language
    option: str = "--languages {} {}"  # how the user names two languages
    optional: bool = False  # whether `named` may come with a file that names no languages
    seen: Counter[Codes] = field(default_factory=Counter)
    _places: dict[Codes, tuple[list[int], list[int]]] = field(default_factory=dict)

    def pick(self, units: Sequence[Codes]) -> list[tuple[int, int] | None]:
        """Where the source and the target are in each unit; None if it lacks one."""
        if units and not self.seen and self.likely:
            is_there = any(_matches(codes, self.likely) for codes in set(units))
            self.likely = self.likely if is_there else None
        self.seen.update(units)
        self._places |= {codes: self._find(codes) for codes in self.seen.keys() - self._places}
        picks = {
            codes: (sources[0], targets[0]) if sources and targets else None
            for codes, (sources, targets) in self._places.items()
        }
        return [picks[codes] for codes in units]

    @property
    def skipped(self) -> int:
        """How many units lacked one of the two languages."""
        return sum(count for codes, count in self.seen.items() if not all(self._places[codes]))

    def check(self, path: StrPath) -> None:
        """Refuse a file that has no pair in the two languages, or several that could be meant."""
        targets = [
            {_normal(codes[place]) for place in places}
            for codes, (sources, places) in self._places.items()
            if sources and places
        ]
        languages = {_language(code) for unit in targets for code in unit}
        # Regions count as one language, unless they translate the same text side by side.
        if len(languages) == 1 and all(len(unit) == 1 for unit in targets):
            return
        found = _distinct(code for codes in self.seen for code in codes)
        if not found:
            raise InputError(path, None, "has no sentences with a language code")
        wanted = " and ".join(self.named or ("English", "another language"))
        fault = "could give several bitexts" if targets else f"has no pairs in {wanted}"
        cause = f"{fault}; its languages are {', '.join(found)}"
        if len(found) > 1:
            example = self.option.format(*sorted(found, key=lambda code: _language(code) != "en"))
            cause += f". Name the source and the target, as in `{example}`"
        raise InputError(path, None, cause)

    def _find(self, codes: Codes) -> tuple[list[int], list[int]]:
        source, target = self.named or ("en", self.likely)
        sources = _matches(codes, source)
        if target is None:
            return sources, [at for at, code in enumerate(codes) if _language(code) != "en"]
        return sources, [at for at in _matches(codes, target) if at not in sources[:1]]


def _matches(codes: Codes, wanted: str) -> list[int]:
    """Where `wanted` is; or else its regions, as `pt-BR` is to `pt`."""
    wanted, normal = _normal(wanted), list(map(_normal, codes))
    exact = [at for at, code in enumerate(normal) if code == wanted]
    return exact or [at for at, code in enumerate(normal) if code.startswith(f"{wanted}-")]


def _normal(code: str) -> str:
    language, *rest = code.strip().lower().replace("_", "-").split("-")
    return "-".join(["en" if language == "eng" else language, *rest])


def _language(code: str) -> str:
    return _normal(code).partition("-")[0]


def _distinct(codes: Iterable[str]) -> list[str]:
    return sorted({_normal(code): code for code in codes}.values(), key=_normal)
