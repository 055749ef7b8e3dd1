"""The workflow's config: defaults, and errors that name the file and line."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from difflib import get_close_matches
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from jsonschema import Draft202012Validator, ValidationError

from clausewise.errors import ClausewiseError, InputError
from clausewise.files import read_lines

Config = dict[str, Any]
Keys = Sequence[str | int]

# A path that is not one of these starts from `data_dir`, and `RunPaths.data_path` reads its `~`.
_OWN_PATHS = (
    "results_dir",
    "data_dir",
    "alignment.fast_align",
    "best.encoder.name",
    "best.encoder.cache",
)
_FREE_TEXT = {"sources", "data_notes", "predicate_tags"}


class Fault(NamedTuple):
    keys: Keys
    cause: str


def load_config(given: Config, files: Sequence[Path], folder: Path) -> Config:
    """Check the user's settings and fill in the rest.

    A config that names no corpora adjusts the demo. One that does takes nothing from the demo.
    """
    for file in files:
        read_yaml(file)
    config = deepcopy(given)
    if "languages" not in config:
        config = _merged(read_yaml(folder / "config.yaml"), config)
    schema = read_schema(folder)
    config = _typed(config, schema)
    validator = Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)
    faults = [_explain(error) for error in validator.iter_errors(config)]
    # A misspelt key is the cause of the complaint that the right one is missing.
    faults.sort(key=lambda fault: not fault.cause.startswith("unknown"))
    for fault in faults or _contradictions(config):
        raise locate(fault, files)
    _fill_defaults(config, schema)
    config.setdefault("results_dir", f"results/{config['name']}")
    config.setdefault("data_dir", f"{config['results_dir']}/data" if config["synthetic"] else ".")
    _expand_home(config)
    for fault in _braces(config, []):
        raise locate(fault, files)
    return config


def read_schema(folder: Path) -> Config:
    schema = read_yaml(folder / "schema.yaml")
    for file in sorted((folder / "schemas").glob("*.yaml")):
        schema["properties"][file.stem] = {"default": {}, **read_yaml(file)}
    return schema


def read_yaml(path: Path) -> Config:
    text = "\n".join(read_lines(path))
    try:
        _refuse_repeated_keys(path, yaml.compose(text, yaml.CSafeLoader))
        content = yaml.load(text, yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1
        raise InputError(path, line, f"not valid YAML: {error.problem}") from None
    if not isinstance(content, dict):
        raise InputError(path, 1, "expected settings of the form `key: value`")
    return content


def locate(fault: Fault, files: Sequence[Path]) -> ClausewiseError:
    """The error, at the line of the last file that sets these keys."""
    cause = f"{'.'.join(map(str, fault.keys)) or 'config'}: {fault.cause}"
    for file in reversed(files):
        node, line = yaml.compose("\n".join(read_lines(file)), yaml.CSafeLoader), 1
        for key in fault.keys:
            if (found := _entry(node, key)) is None:
                break
            line, node = found[0].start_mark.line + 1, found[1]
        else:
            return InputError(file, line, cause)
    return ClausewiseError(f"--config: {cause}")


def _entry(node: Any, key: str | int) -> tuple[Any, Any] | None:
    if isinstance(node, yaml.MappingNode):
        return next((entry for entry in node.value if entry[0].value == key), None)
    if isinstance(node, yaml.SequenceNode) and isinstance(key, int) and key < len(node.value):
        return node.value[key], node.value[key]
    return None


def _refuse_repeated_keys(path: Path, node: Any) -> None:
    """YAML keeps the last of two equal keys, which would drop a corpus without a word."""
    if isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if str(key.value) in seen:
                raise InputError(path, key.start_mark.line + 1, f"`{key.value}` is set twice")
            seen.add(str(key.value))
            _refuse_repeated_keys(path, value)


def _explain(error: ValidationError) -> Fault:
    keys = list(error.absolute_path)
    if error.validator == "additionalProperties":
        known = list(error.schema.get("properties", []))
        unknown = next(key for key in error.instance if key not in known)
        close = get_close_matches(str(unknown), known, 1)
        hint = f"did you mean `{close[0]}`?" if close else f"the settings are {', '.join(known)}"
        return Fault([*keys, unknown], f"unknown setting; {hint}")
    if error.instance is False and "propertyNames" in error.schema_path:
        return Fault(keys, "YAML reads a bare `no` as false; write the code in quotes")
    return Fault(keys, error.message)


def _contradictions(config: Config) -> Iterator[Fault]:
    for language, corpora in config["languages"].items():
        keys = ["languages", language]
        if language == "en" and "bitext" in corpora:
            yield Fault([*keys, "bitext"], "list a bitext under its other language")
        if language != "en" and corpora.get("monolingual"):
            yield Fault([*keys, "monolingual"], "only English text is used")
        for part, files in corpora.get("bitext", {}).items():
            if ("both" in files) == ("english" in files):
                yield Fault([*keys, "bitext", part], "give `english` and `other`, or `both`")
            if part != "train" and "links" in files:
                yield Fault([*keys, "bitext", part, "links"], "only `train` takes links")
        roles = corpora.get("roles", {})
        if "train_arguments" in roles and ("dev" in roles or "test" in roles):
            yield Fault([*keys, "roles", "train_arguments"], "this makes `dev` and `test` itself")


def _expand_home(config: Config) -> None:
    for setting in _OWN_PATHS:
        *sections, key = setting.split(".")
        section = reduce(getitem, sections, config)
        if section.get(key):
            section[key] = os.path.expanduser(section[key])


def _braces(value: Any, keys: Keys) -> Iterator[Fault]:
    """Snakemake takes a brace in a path or a name for a wildcard, and has no way to escape it."""
    if isinstance(value, str) and {"{", "}"} & set(text := os.path.expanduser(value)):
        cause = f"{text!r} has a brace, which Snakemake would take for a wildcard"
        yield Fault(keys, f"{cause}; use another name, or a symbolic link that has one")
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in _FREE_TEXT:
                yield from _braces(key, [*keys, key])
                yield from _braces(item, [*keys, key])


def _merged(base: Config, changes: Config) -> Config:
    merged = base | changes
    for key in base.keys() & changes.keys():
        if isinstance(base[key], dict) and isinstance(changes[key], dict):
            merged[key] = _merged(base[key], changes[key])
    return merged


def _typed(value: Any, schema: Any) -> Any:
    """Snakemake reads every value nested in `--config` as a string."""
    if not isinstance(schema, dict):
        return value
    if isinstance(value, dict):
        properties, others = schema.get("properties", {}), schema.get("additionalProperties")
        return {key: _typed(item, properties.get(key, others)) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item, schema.get("items")) for item in value]
    if isinstance(value, str) and schema.get("type") in ("integer", "number", "boolean"):
        with suppress(ValueError):
            return json.loads(value.lower())
    return value


def _fill_defaults(value: Any, schema: Any) -> None:
    if not isinstance(value, dict) or not isinstance(schema, dict):
        return
    properties = schema.get("properties", {})
    for key, setting in properties.items():
        if "default" in setting:
            value.setdefault(key, deepcopy(setting["default"]))
    for key, item in value.items():
        _fill_defaults(item, properties.get(key, schema.get("additionalProperties")))
