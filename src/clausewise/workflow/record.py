"""A record of each run: its config, its inputs' hashes, and the versions that ran."""

import hashlib
import platform
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import distributions
from pathlib import Path

from clausewise.files import write_json
from clausewise.runtime.fingerprint import PACKAGE, digest, source_of
from clausewise.workflow.launch import workflow_folder
from clausewise.workflow.paths import RunPaths


def record_run(paths: RunPaths, outcome: str) -> None:
    finished = datetime.now(UTC)
    code = [*PACKAGE.rglob("*.py"), *(workflow_folder() / "rules").glob("*.smk")]
    record = {
        "finished": finished.isoformat(timespec="seconds"),
        "outcome": outcome,
        "config": asdict(paths.config),
        "input_sha256": {
            file: _sha256(file) for file in sorted(set(paths.user_files())) if Path(file).is_file()
        },
        "code": digest(map(source_of, sorted(code))),
        "python": platform.python_version(),
        "packages": dict(sorted((package.name, package.version) for package in distributions())),
    }
    write_json(paths.results / "runs" / f"{finished:%Y%m%d-%H%M%S}.json", record)


def _sha256(file: str) -> str:
    with open(file, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
