"""Clause structure across languages, learnt from parsed and word-aligned parallel text.

The names in `__all__` are the public API; docs/library.md shows them in use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clausewise.errors import ClausewiseError, InputError
    from clausewise.library.alignment import align
    from clausewise.library.corpora import Corpus, read
    from clausewise.library.labellers import RoleModel, bootstrap, train
    from clausewise.library.parsing import parse, score_parser, teach_parser, train_parser
    from clausewise.library.roles import check, label, score, suggest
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
    "check",
    "explain",
    "label",
    "parse",
    "read",
    "score",
    "score_parser",
    "suggest",
    "teach_parser",
    "train",
    "train_parser",
    "translate",
]

_HOMES = (
    "errors",
    *(
        f"library.{name}"
        for name in ("corpora", "parsing", "alignment", "labellers", "roles", "translation")
    ),
)


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command line starts fast.
    modules = (import_module(f"clausewise.{home}") for home in _HOMES if name in __all__)
    for module in modules:
        if hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(f"module 'clausewise' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
