"""The AEP models that the workflow trains. It reads this too, so this imports little."""

from collections.abc import Iterable

from clausewise.errors import ClausewiseError

INGREDIENTS = ("em", "prior", "larger")
SLIDES, FULL = "slides", "full"
ABLATIONS = tuple(f"no-{name}" for name in INGREDIENTS)


def switches(variant: str, without: Iterable[str] = ()) -> tuple[bool, bool, bool]:
    """Whether a variant has each ingredient. No variant has those in `without`."""
    lacking = {SLIDES: INGREDIENTS, FULL: ()}.get(variant, (variant.removeprefix("no-"),))
    off = {*lacking, *without}
    for name in sorted(off.difference(INGREDIENTS)):
        raise ClausewiseError(f"no AEP ingredient {name!r}; choose from {', '.join(INGREDIENTS)}")
    return "em" not in off, "prior" not in off, "larger" not in off
