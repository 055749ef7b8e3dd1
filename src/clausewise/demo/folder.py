"""The demo's folder. Synthetic data replaces only synthetic data that nobody has changed."""

import hashlib
from pathlib import Path

from clausewise.demo.layout import DEMO_FILES
from clausewise.errors import InputError
from clausewise.files import read_json, sha256_of, write_json, write_lines

CHECKSUMS = "synthetic.json"


def changed_files(folder: Path) -> list[str]:
    """The files that have a demo file's name, but not the bytes that the demo wrote."""
    written = read_json(folder / CHECKSUMS) if (folder / CHECKSUMS).exists() else {}
    present = (name for name in DEMO_FILES if (folder / name).exists())
    return [name for name in present if sha256_of(folder / name) != written.get(name)]


def check_demo_folder(folder: Path) -> None:
    """Refuse a workflow's data folder that holds anything of the user's own."""
    is_demo = (folder / CHECKSUMS).exists()
    others = (str(path.relative_to(folder)) for path in folder.rglob("[!.]*") if path.is_file())
    for name in changed_files(folder) if is_demo else others:
        cause = (
            "is not the demo's, and this run would write synthetic data here. To use your own "
            "corpora, name them under `languages` in a config; `clausewise init` writes one"
        )
        raise InputError(folder / name, None, cause)


def write_demo_files(folder: Path, files: dict[str, list[str]]) -> None:
    checksums = {
        name: hashlib.sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()
        for name, lines in files.items()
    }
    for name in changed_files(folder):
        if sha256_of(folder / name) != checksums[name]:
            cause = "exists, and is not the demo's own; write the demo to an empty folder"
            raise InputError(folder / name, None, cause)
    # In this order, a folder that is left half written is still known to be the demo's.
    for name in files:
        (folder / name).unlink(missing_ok=True)
    write_json(folder / CHECKSUMS, checksums)
    for name, lines in files.items():
        write_lines(folder / name, lines)
