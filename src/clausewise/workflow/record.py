"""A record of each run: its config, its inputs' hashes, and the versions that ran."""

import platform
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import distributions
from pathlib import Path

from clausewise.files import sha256_of, write_json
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
            file: sha256_of(file)
            for file in sorted(set(paths.user_files()))
            if Path(file).is_file()
        },
        "code": digest(map(source_of, sorted(code))),
        "python": platform.python_version(),
        "packages": dict(sorted((package.name, package.version) for package in distributions())),
    }
    write_json(paths.results / "runs" / f"{finished:%Y%m%d-%H%M%S}.json", record)
