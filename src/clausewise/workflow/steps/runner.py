"""`clausewise step`: one step of the workflow, with its arguments checked against their types."""

import inspect
import json
from argparse import ArgumentParser
from importlib import import_module

from pydantic import validate_call


def run_step(command_line: list[str]) -> None:
    parser = ArgumentParser(prog="clausewise step", description="Run one step of the workflow.")
    parser.add_argument("name", help="MODULE.FUNCTION, in clausewise/workflow/steps")
    parser.add_argument("arguments", nargs="+", type=json.loads, help="its arguments, as JSON")
    parser.add_argument("--threads", type=int, default=1)
    given = parser.parse_args(command_line)
    module, _, name = given.name.partition(".")
    function = getattr(import_module(f"clausewise.workflow.steps.{module}"), name)
    arguments = {key: value for part in given.arguments for key, value in part.items()}
    if "threads" in inspect.signature(function).parameters:
        arguments["threads"] = given.threads
    validate_call(function)(**arguments)
