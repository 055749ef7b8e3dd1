"""The AEP models that the workflow trains. It reads this too, so this imports little."""

from dataclasses import replace
from typing import get_args

from clausewise.settings.methods import AepIngredient, AepSettings

SLIDES, FULL = STANDARD = "slides", "full"
_LACKS = {SLIDES: get_args(AepIngredient), FULL: ()}
_LACKS |= {f"no-{name}": (name,) for name in get_args(AepIngredient)}
ABLATIONS = tuple(variant for variant in _LACKS if variant not in STANDARD)


def of_variant(variant: str, settings: AepSettings) -> AepSettings:
    """The settings, also without the ingredients that a variant lacks."""
    return replace(settings, without=(*settings.without, *_LACKS[variant]))
