"""Models on disk: a folder of arrays and JSON, versioned, checksummed and written atomically."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from tokenize import TokenError
from typing import Any

import numpy as np
from isal import isal_zlib

from clausewise.errors import InputError
from clausewise.files import StrPath, flush_to_disk, sibling_name
from clausewise.patterns import NUMBER, Between, Length, has_shape, is_within, matches

FORMAT_VERSION = 4
MANIFEST = "clausewise-model.json"
# Files that Snakemake and file browsers leave in any folder.
_LITTER = {".snakemake_timestamp", ".DS_Store", "Thumbs.db"}
_CONTENTS = {"metadata": dict, "arrays": {str: str}, "strings": {str: str}, "parts": dict}


@dataclass
class Bundle:
    """What a model stores. Nothing in it can run code.

    Kernels trust their indices, so `from_bundle` takes each thing out through `value` or `array`,
    and says there what it must be.
    """

    metadata: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    strings: dict[str, list[str]] = field(default_factory=dict)
    parts: dict[str, "Bundle"] = field(default_factory=dict)
    folder: StrPath = field(default="the model", compare=False)  # where it was read from
    prefix: str = field(default="", compare=False)  # the names of the parts that lead to it

    def value(self, name: str, pattern: Any) -> Any:
        """An item of the metadata. `patterns.py` has the notation."""
        self.require(matches(self.metadata[name], pattern), name, "has a wrong type or value")
        return self.metadata[name]

    def array(
        self,
        name: str,
        dtype: type | tuple[type, ...],
        shape: Sequence[Length],
        bounds: Between | None = None,
    ) -> np.ndarray:
        """An array of this type and shape, within `bounds`; floats are at least within NUMBER."""
        array, dtypes = self.arrays[name], dtype if isinstance(dtype, tuple) else (dtype,)
        self.require(array.dtype in dtypes, name, f"has the wrong type, {array.dtype}")
        self.require(has_shape(array, shape), name, f"has the wrong shape, {array.shape}")
        if bounds or array.dtype.kind == "f":
            self.require(is_within(array, bounds or NUMBER), name, "has values out of range")
        return array

    def mapping(self, keys: str, values: str) -> dict[str, str]:
        """Two lists of strings, paired."""
        self.require(len(self.strings[keys]) == len(self.strings[values]), values)
        return dict(zip(self.strings[keys], self.strings[values], strict=True))

    def require(self, holds: object, name: str, cause: str = "does not fit the rest") -> None:
        if not holds:
            raise self.fault(name, cause)

    @contextmanager
    def trying(self, name: str) -> Iterator[None]:
        """A trial of what no pattern can describe, such as the atoms that templates name."""
        try:
            yield
        except (LookupError, TypeError, ValueError) as error:
            raise self.fault(name, f"cannot be used ({error})") from error

    def fault(self, name: str, cause: str) -> InputError:
        return InputError(self.folder, None, f"the model is damaged: {self.prefix}{name} {cause}")


def paired(mapping: dict[str, str], keys: str, values: str) -> dict[str, list[str]]:
    """A mapping as the two lists of strings that `Bundle.mapping` reads."""
    return {keys: list(mapping), values: list(mapping.values())}


class _Stored(dict[str, Any]):
    """One of the mappings of a bundle that was read from disk."""

    place: Bundle

    def __missing__(self, name: str) -> Any:
        raise self.place.fault(name, "is missing")


def check_model_target(folder: StrPath, kind: str) -> None:
    """Refuse a place where writing a model would destroy anything but a model of this kind."""
    path = Path(folder)
    if not path.exists():
        return
    if not path.is_dir():
        raise InputError(path, None, "is a file, but a model is a folder; choose another name")
    present = {entry.name for entry in path.iterdir()} - _LITTER
    if MANIFEST in present:
        manifest = _read_manifest(path)
        if manifest["kind"] != kind:
            cause = f"holds a model of kind {manifest['kind']!r}, which a {kind} would replace"
            raise InputError(path, None, f"{cause}; choose another folder")
        present -= {MANIFEST, *manifest["checksums"]}
    if present:
        cause = f"holds {min(present)!r}, which is no part of a model; choose another folder"
        raise InputError(path, None, cause)


def save_model(folder: StrPath, kind: str, bundle: Bundle) -> None:
    check_model_target(folder, kind)
    final = Path(folder).resolve()
    partial, previous = sibling_name(final, "partial"), sibling_name(final, "previous")
    partial.mkdir(parents=True)
    try:
        contents = _write_bundle(partial, bundle, "")
        manifest = {
            "format_version": FORMAT_VERSION,
            "kind": kind,
            "checksums": {path.name: _checksum(path) for path in sorted(partial.iterdir())},
            "contents": contents,
        }
        manifest["manifest_checksum"] = _manifest_checksum(manifest)
        (partial / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")
        for path in partial.iterdir():
            flush_to_disk(path)
        if final.exists():
            final.rename(previous)
        partial.rename(final)
        shutil.rmtree(previous, ignore_errors=True)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def load_model(folder: StrPath, kind: str) -> Bundle:
    """Open a model. Its arrays are read-only maps of the files."""
    path = Path(folder)
    manifest = _read_manifest(path)
    if manifest["kind"] != kind:
        raise InputError(path, None, f"is a model of kind {manifest['kind']!r}, not {kind!r}")
    for name, checksum in manifest["checksums"].items():
        if not (path / name).is_file():
            raise InputError(path, None, f"the model is damaged: {name} is missing")
        if _checksum(path / name) != checksum:
            raise InputError(path, None, f"the model is damaged: {name} has changed")
    return _read_bundle(Bundle(folder=path), manifest["contents"], set(manifest["checksums"]))


def is_model(folder: StrPath) -> bool:
    return (Path(folder) / MANIFEST).is_file()


def _read_manifest(folder: Path) -> dict[str, Any]:
    if not is_model(folder):
        cause = f"is not a model: it has no {MANIFEST}" if folder.exists() else "no such model"
        raise InputError(folder, None, cause)
    damaged = InputError(folder, None, f"the model is damaged: {MANIFEST} has changed")
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        version = int(manifest["format_version"])
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise damaged from None
    if version > FORMAT_VERSION:
        cause = f"has format version {version}, but this release reads up to {FORMAT_VERSION}"
        raise InputError(folder, None, f"{cause}; upgrade Clausewise")
    if manifest.pop("manifest_checksum", None) != _manifest_checksum(manifest):
        raise damaged
    if not matches(manifest, {"kind": str, "checksums": {str: int}, "contents": dict}):
        raise damaged
    for name in manifest["checksums"]:
        # The rules of Windows are the stricter: either slash, or a drive, leads elsewhere.
        if PureWindowsPath(name).name != name or name in ("", "..") or len(name) > 255:
            cause = f"the model is damaged: {name!r} is not the name of a file in its folder"
            raise InputError(folder, None, cause)
    return manifest


def _manifest_checksum(manifest: dict[str, Any]) -> int:
    return isal_zlib.crc32(json.dumps(manifest).encode())


def _checksum(path: Path) -> int:
    checksum = 0
    with open(path, "rb", buffering=0) as stream:
        while block := stream.read(1 << 19):
            checksum = isal_zlib.crc32(block, checksum)
    return checksum


def _write_bundle(folder: Path, bundle: Bundle, prefix: str) -> dict[str, Any]:
    arrays = {name: f"{prefix}{name}.npy" for name in bundle.arrays}
    strings = {name: f"{prefix}{name}.json" for name in bundle.strings}
    for name, array in bundle.arrays.items():
        np.save(folder / arrays[name], array, allow_pickle=False)
    for name, values in bundle.strings.items():
        text = json.dumps(list(values), ensure_ascii=False)
        (folder / strings[name]).write_text(text, encoding="utf-8")
    parts = {
        name: _write_bundle(folder, part, f"{prefix}{name}.") for name, part in bundle.parts.items()
    }
    return {"metadata": bundle.metadata, "arrays": arrays, "strings": strings, "parts": parts}


def _read_bundle(place: Bundle, contents: dict[str, Any], checked: set[str]) -> Bundle:
    """The bundle that `contents` lists. The empty `place` says where in which model it is."""
    place.require(matches(contents, _CONTENTS), "contents", "is not a list of contents")

    def read(section: str, reader: Callable[[Path], Any]) -> Iterator[tuple[str, Any]]:
        for name, file in contents[section].items():
            place.require(file in checked, name, f"is in {file!r}, which is no part of the model")
            try:
                yield name, reader(Path(place.folder, file))
            except (ValueError, TypeError, OverflowError, RecursionError, TokenError) as error:
                raise place.fault(name, f"cannot be read ({error})") from None

    def stored(items: Iterable[tuple[str, Any]]) -> _Stored:
        mapping = _Stored(items)
        mapping.place = place
        return mapping

    return replace(
        place,
        metadata=stored(contents["metadata"].items()),
        arrays=stored(read("arrays", _read_array)),
        strings=stored(read("strings", _read_strings)),
        parts=stored(
            (name, _read_bundle(replace(place, prefix=f"{place.prefix}{name}."), part, checked))
            for name, part in contents["parts"].items()
        ),
    )


def _read_array(path: Path) -> np.ndarray:
    return np.asarray(np.lib.format.open_memmap(path, mode="r"))


def _read_strings(path: Path) -> list[str]:
    strings = json.loads(path.read_bytes())
    if not isinstance(strings, list):
        raise TypeError("it is not a list")
    "".join(strings)  # the quickest test that they all are strings
    return strings
