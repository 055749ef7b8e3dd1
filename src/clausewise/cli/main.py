"""The `clausewise` command."""

import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated, cast

import typer

from clausewise.cli.guard import guarded
from clausewise.errors import ClausewiseError
from clausewise.version import VERSION

_AREAS = "workflow parse align roles best translate evaluation phrases aep corpus demo report"

app = typer.Typer(
    help="Learn clause structure across languages from parsed, word-aligned parallel text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
steps = typer.Typer(help="Single steps of the workflow.", no_args_is_help=True)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(VERSION)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


for _area in _AREAS.split():
    import_module(f"clausewise.cli.{_area}").register(app, steps)
for _group in (app, *(group.typer_instance for group in app.registered_groups)):
    for _command in _group.registered_commands if _group else ():
        _command.callback = _command.callback and guarded(_command.callback)
app.add_typer(steps, name="step")


def main() -> None:
    # Our own threads do the parallel work, and threaded BLAS would make sums depend on the cores.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[variable] = "1"
    # Importing Numba makes objects that live to the end, so collecting often is time lost.
    gc.set_threshold(200_000)
    # A thread that is back from a kernel should not wait long for one that runs Python.
    sys.setswitchinterval(1e-4)
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8")
    try:
        app(prog_name="clausewise")
    except ClausewiseError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"error: {place}{error.strerror or error}")
    finally:
        gc.freeze()  # or they are all collected again on the way out
