"""Models on disk: a folder of arrays and JSON, versioned, checksummed and written atomically."""

import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from isal import isal_zlib

from clausewise.errors import InputError
from clausewise.files import StrPath, flush_to_disk, sibling_name

FORMAT_VERSION = 1
MANIFEST = "clausewise-model.json"
# Files that Snakemake and file browsers leave in any folder.
_LITTER = {".snakemake_timestamp", ".DS_Store", "Thumbs.db"}


@dataclass
class Bundle:
    """What a model stores. Nothing in it can run code."""

    metadata: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    strings: dict[str, list[str]] = field(default_factory=dict)
    parts: dict[str, "Bundle"] = field(default_factory=dict)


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
    return _read_bundle(path, manifest["contents"])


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
    except (ValueError, KeyError, TypeError):
        raise damaged from None
    if version > FORMAT_VERSION:
        cause = f"has format version {version}, but this release reads up to {FORMAT_VERSION}"
        raise InputError(folder, None, f"{cause}; upgrade Clausewise")
    if manifest.pop("manifest_checksum", None) != _manifest_checksum(manifest):
        raise damaged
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


def _read_bundle(folder: Path, contents: dict[str, Any]) -> Bundle:
    return Bundle(
        contents["metadata"],
        {
            name: np.asarray(np.load(folder / file, mmap_mode="r", allow_pickle=False))
            for name, file in contents["arrays"].items()
        },
        {
            name: json.loads((folder / file).read_bytes())
            for name, file in contents["strings"].items()
        },
        {name: _read_bundle(folder, part) for name, part in contents["parts"].items()},
    )
