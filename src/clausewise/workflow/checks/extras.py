"""The extras that a run's jobs need, which are looked for before the first job starts."""

from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.runtime.extras import require_extra

_NEEDS = {
    "train_parser": ("torch", "train-parser", "training a parser"),
    "fetch_stanza": ("stanza", "stanza", "parsing with Stanza"),
    "fetch_encoder": ("transformers", "encoder", "`best.encoder.enabled`"),
}


def missing_extras(dag: Any) -> list[str]:
    """An error for each extra that is not installed, though a job of Snakemake's `dag` needs it."""
    errors, blocked = set(), set()
    for job in dag.needrun_jobs(exclude_finished=False):
        try:
            if job.rule.name in _NEEDS:
                require_extra(*_NEEDS[job.rule.name])
        except ClausewiseError as error:
            errors.add(str(error))
            blocked.update(dag.bfs(dag.depending, job))
    free = {job.rule.name for job in dag.jobs if job not in blocked}
    tables = ", ".join(sorted(name for name in free if name.startswith(("table", "figure"))))
    advice = f". These targets can be built without it: {tables}" if tables else ""
    return [error + advice for error in sorted(errors)]
