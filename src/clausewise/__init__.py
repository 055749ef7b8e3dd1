"""Clause structure across languages, learnt from parsed and word-aligned parallel text.

The names in `__all__` are the public API; docs/library.md shows them in use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clausewise.errors import ClausewiseError, InputError
    from clausewise.library.alignment import align
    from clausewise.library.corpora import Corpus, parse, read
    from clausewise.library.roles import RoleModel, bootstrap, label, score, suggest, train
    from clausewise.library.translation import Explanation, Translations, explain, translate
    from clausewise.translation.translator import Translator

__all__ = [
    "ClausewiseError",
    "Corpus",
    "Explanation",
    "InputError",
    "RoleModel",
    "Translations",
    "Translator",
    "align",
    "bootstrap",
    "explain",
    "label",
    "parse",
    "read",
    "score",
    "suggest",
    "train",
    "translate",
]

_HOMES = ("errors", "library.corpora", "library.alignment", "library.roles", "library.translation")


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command line starts fast.
    modules = (import_module(f"clausewise.{home}") for home in _HOMES if name in __all__)
    for module in modules:
        if hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(f"module 'clausewise' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
