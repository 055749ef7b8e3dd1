"""Which systems a translator can have. The workflow reads this, so it imports little."""

from collections.abc import Iterable

from clausewise.settings.translators import TranslatorTraining
from clausewise.translation.recipes import (
    AEP_SYSTEMS,
    BASELINE,
    recipe_of,
    systems_for,
)

AEP_LANGUAGES = ("de", "en")
Languages = tuple[str, str]


def is_aep_pair(languages: Languages | None) -> bool:
    """Whether the rules of the AEP systems, and of `restructured`, are for these languages."""
    return tuple(code.lower().replace("_", "-").split("-")[0] for code in languages or ()) == (
        AEP_LANGUAGES
    )


def why_not(system: str, languages: Languages | None, trees: tuple[bool, bool]) -> str | None:
    """What a system lacks, given whether the source and the target have trees."""
    if system in systems_for(False):
        return None
    if system not in (known := systems_for(True)):
        return f"there is no system {system!r}; choose from {', '.join(known)}"
    if not is_aep_pair(languages):
        return f"{system} translates only from `{AEP_LANGUAGES[0]}` into `{AEP_LANGUAGES[1]}`"
    if not trees[0] or (system in AEP_SYSTEMS and not trees[1]):
        return f"{system} needs trees for the {'target' if trees[0] else 'source'}"
    return None


def with_baseline(systems: Iterable[str]) -> tuple[str, ...]:
    """The systems, after the baseline if one leans on it for modifiers and refused sentences."""
    listed = list(systems)
    return tuple(dict.fromkeys([BASELINE] * any(name in AEP_SYSTEMS for name in listed) + listed))


def needs_classes(settings: TranslatorTraining) -> bool:
    return any("class-model" in recipe_of(name, settings.without) for name in settings.systems)
