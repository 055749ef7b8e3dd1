"""Libraries that the base install leaves out."""

from importlib.util import find_spec

from clausewise.errors import ClausewiseError


def require_extra(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise ClausewiseError(
            f"{purpose} needs {module}, which is not installed; "
            f"run `pip install '.[{extra}]'` in the Clausewise folder"
        )
