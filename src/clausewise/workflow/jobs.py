"""How a rule starts its step: the step's name, its files, its other arguments, and its code."""

import json
from collections.abc import Iterable
from dataclasses import asdict, is_dataclass
from typing import Any

from clausewise.runtime.fingerprint import function_fingerprint

STEP = (
    "clausewise step {params.step} {params.files:q} {params.arguments:q} --threads {threads}"
    " > {log:q} 2>&1"
)
OFFLINE_STEP = f"HF_HUB_OFFLINE=1 {STEP}"


def step(name: str, settings: object = None, /, **arguments: Any) -> dict[str, Any]:
    """The `params` of a rule whose shell command is `STEP`.

    `name` is `module.function` in `workflow/steps/`. It gets the rule's named inputs and outputs,
    and the `arguments`. Those and the `settings` may be functions of the wildcards.
    """
    module, function = name.split(".")
    if settings is not None:
        arguments["settings"] = settings

    def values(wildcards: Any) -> str:
        return as_json({key: a(wildcards) if callable(a) else a for key, a in arguments.items()})

    return {
        "step": name,
        "code": function_fingerprint(f"clausewise.workflow.steps.{module}", function),
        "files": lambda wildcards, input, output: as_json(dict([*input.items(), *output.items()])),
        "arguments": values,
    }


def as_json(value: Any) -> str:
    def plain(item: Any) -> Any:
        return asdict(item) if is_dataclass(item) and not isinstance(item, type) else str(item)

    return json.dumps(value, default=plain, ensure_ascii=False)


def one_of(names: Iterable[str]) -> str:
    """A wildcard constraint, which matches nothing if there are no names."""
    return "|".join(sorted(names)) or "(?!)"
