"""The `clausewise` program: it sets the process up, and turns errors into messages."""

import gc
import os
import sys
from io import TextIOWrapper
from typing import cast

from clausewise.errors import ClausewiseError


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
        # Every job of a run starts here, and needs none of the users' commands.
        if sys.argv[1:2] == ["step"]:
            from clausewise.workflow.steps.runner import run_step

            run_step(sys.argv[2:])
        else:
            from clausewise.cli.commands import app

            app(prog_name="clausewise")
    except ClausewiseError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"error: {place}{error.strerror or error}")
    finally:
        gc.freeze()  # or they are all collected again on the way out
