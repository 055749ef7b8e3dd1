"""The systems that the evaluation rules compare."""

from collections.abc import Iterable

from clausewise.errors import ClausewiseError
from clausewise.workflow.paths import RunPaths


def own_translations(
    paths: RunPaths, systems: Iterable[str], suffix: str = "txt"
) -> dict[str, str]:
    folder = paths.results / "translations"
    return {system: str(folder / f"{system}.test.{suffix}") for system in systems}


def all_translations(paths: RunPaths, systems: Iterable[str]) -> dict[str, str]:
    """The run's own systems and then the outside ones, once the config's names are checked."""
    settings = paths.config["evaluation"]
    files = own_translations(paths, systems)
    for name, path in settings["outside"].items():
        if name in files:
            raise ClausewiseError(f"evaluation.outside: {name!r} is one of the run's own systems")
        files[name] = paths.data_path(path)
    for name in settings["human_systems"]:
        if name not in files:
            raise ClausewiseError(
                f"evaluation.human_systems: {name!r} is not one of {', '.join(files)}"
            )
    return files


def named(files: dict[str, str], option: str = "") -> list[str]:
    """`NAME=FILE` arguments, each as the value of `option` if there is one."""
    prefix = f"{option}=" if option else ""
    return [f"{prefix}{name}={path}" for name, path in files.items()]
