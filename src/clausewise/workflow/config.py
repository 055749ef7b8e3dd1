"""Reading the workflow's config into its records, with errors that name the file and line."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import yaml
from pydantic import ConfigDict, TypeAdapter, ValidationError

from clausewise.errors import ClausewiseError, InputError
from clausewise.files import read_lines
from clausewise.settings.run import Config

Keys = Sequence[str | int]

_SETS = {"curve_sizes", "f1_sizes", "without", "systems", "human_systems"}
_FREE_TEXT = {"sources", "data_notes", "predicate_tags"}


class Fault(NamedTuple):
    keys: Keys
    cause: str


def load_config(given: Mapping[str, Any], files: Sequence[Path], folder: Path) -> Config:
    """The user's settings, checked. `files` are the config files that they came from.

    A config that names no corpora adjusts the demo. One that does takes nothing from the demo.
    """
    for file in files:
        read_yaml(file)
    if not _names_corpora(given):
        given = _merged(read_yaml(folder / "config.yaml"), given)
    try:
        # Pydantic takes options for plain dataclasses only from a type around them.
        adapter = TypeAdapter(list[Config], config=ConfigDict(extra="forbid"))
        (config,) = adapter.validate_python([given])
    except ValidationError as invalid:
        faults = [_explain(error, given) for error in invalid.errors()]
        # A misspelt key is the cause of the complaint that the right one is missing.
        raise locate(min(faults, key=lambda one: "unknown" not in one.cause), files) from None
    for fault in _faults(config, given, []):
        raise locate(fault, files)
    return config


def _names_corpora(given: Mapping[str, Any]) -> bool:
    pairs: Any = given.get("translators")
    return "languages" in given or any("train" in _keys_of(pairs[name]) for name in _keys_of(pairs))


def section_of(hint: Any) -> Any:
    """The record that a setting of this type holds, alone or under each of some names; or None."""
    return next(filter(is_dataclass, (hint, *get_args(hint))), None)


def read_yaml(path: Path) -> dict[str, Any]:
    text = "\n".join(read_lines(path))
    try:
        _refuse_repeated_keys(path, yaml.compose(text, yaml.CSafeLoader))
        content = yaml.load(text, yaml.CSafeLoader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"not valid YAML: {getattr(error, 'problem', error)}"
        raise InputError(path, mark.line + 1 if mark else None, cause) from None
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


def _explain(error: Any, given: Any) -> Fault:
    keys, place = [], error["loc"][1:]
    is_code = place[-1:] == ("[key]",)
    if is_code or error["type"] == "invalid_key":
        is_no = error["input"] is False
        hint = "YAML reads a bare `no` as false" if is_no else f"{error['input']!r} is not text"
        return Fault(place[: -2 if is_code else -1], f"{hint}; write the key in quotes")
    # The place also names a missing key, and which of several types was tried.
    for key in place:
        if key not in (range(len(given)) if isinstance(given, list) else _keys_of(given)):
            break
        keys.append(key)
        given = given[key]
    if error["type"] == "unexpected_keyword_argument":
        known = _settings_at(keys[:-1])
        close = get_close_matches(str(keys[-1]), known, 1)
        hint = f"did you mean `{close[0]}`?" if close else f"the settings are {', '.join(known)}"
        return Fault(keys, f"unknown setting; {hint}")
    if error["type"] == "missing":
        return Fault(keys, f"`{place[-1]}` is required" if len(place) > len(keys) else "too short")
    wanted = error["msg"].replace("tuple", "list").partition(" or an instance")[0].partition(", un")
    return Fault(keys, f"{error['input']!r} will not do: {wanted[0].lower()}")


def _keys_of(value: Any) -> Sequence[Any]:
    return list(value) if isinstance(value, Mapping) else []


def _settings_at(keys: Keys) -> list[str]:
    known, steps = get_type_hints(Config), iter(keys)
    for key in steps:
        if get_origin(known[str(key)]) is dict:
            next(steps)  # a language's code, or a download's name
        known = get_type_hints(section_of(known[str(key)]))
    return list(known)


def _faults(value: Any, given: Any, keys: Keys) -> Iterator[Fault]:
    """What is wrong with a value of the right type, and with all that it holds."""
    if isinstance(given, bool) and not isinstance(value, bool):
        yield Fault(keys, f"{given} is not a number")
    elif isinstance(value, str) and {"{", "}"} & set(text := os.path.expanduser(value)):
        cause = f"{text!r} has a brace, which Snakemake would take for a wildcard"
        yield Fault(keys, f"{cause}; use another name, or a symbolic link that has one")
    elif isinstance(value, tuple):
        if keys[-1] in _SETS and len({*value}) < len(value):
            yield Fault(keys, "an item is listed twice")
        for index, item in enumerate(value):
            yield from _faults(item, None, [*keys, index])
    elif is_dataclass(value) or isinstance(value, dict):
        for more, cause in getattr(value, "faults", tuple)():
            yield Fault([*keys, *more], cause)
        for key in _keys_of(given):
            if key not in _FREE_TEXT:
                item = value[key] if isinstance(value, dict) else getattr(value, key)
                yield from _faults(key, None, [*keys, key])
                yield from _faults(item, given[key], [*keys, key])


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = {**base, **changes}
    for key in base.keys() & changes.keys():
        if isinstance(base[key], dict) and isinstance(changes[key], dict):
            merged[key] = _merged(base[key], changes[key])
    return merged
