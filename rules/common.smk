import atexit
import os
import sys
from dataclasses import replace
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from clausewise.errors import ClausewiseError
from clausewise.settings import methods, run as run_settings
from clausewise.settings.methods import select
from clausewise.workflow.checks.extras import missing_extras
from clausewise.workflow.checks.folders import check_folders
from clausewise.workflow.checks.missing import MissingInputs
from clausewise.workflow.config import load_config
from clausewise.workflow.downloads import Downloads
from clausewise.workflow.jobs import OFFLINE_STEP, STEP, one_of, step
from clausewise.workflow.launch import lift_default_rate_limit, run_checks, shell_prefix
from clausewise.workflow.paths import RunPaths
from clausewise.workflow.record import record_run
from clausewise.workflow.resources import machine_memory_mb, scaled
from clausewise.workflow.roles import RoleJobs
from clausewise.workflow.targets import Targets
from clausewise.workflow.translation import TranslationJobs, alignment_settings

# All that the rule files share is defined here, and none of them changes it.
ROOT = Path(workflow.basedir)
try:
    CONFIG = load_config(config, workflow.overwrite_configfiles, ROOT / "config")
    PATHS = RunPaths(CONFIG)
    ROLES, TRANSLATION, TARGETS = RoleJobs(PATHS), TranslationJobs(PATHS), Targets(PATHS)
    # A submitted job reads this again, while others are writing to the folders.
    if workflow.is_main_process:
        check_folders(PATHS)
except ClausewiseError as error:
    sys.exit(f"error: {error}")
DOWNLOADS, MISSING = Downloads(PATHS), MissingInputs(PATHS, workflow.overwrite_configfiles)
RESULTS, ENVIRONMENT = PATHS.results, str(ROOT / "envs" / "clausewise.yaml")
ALIGNMENT, PAIR, of_pair = alignment_settings(PATHS), TRANSLATION.any_pair, TRANSLATION.of_job
IDENTITY = select(run_settings.RunIdentity, CONFIG)
ON_CLUSTER = bool(workflow.resource_settings.nodes or workflow.remote_exec)
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method

if not ON_CLUSTER:
    # Snakemake cuts a larger request down to this, so that job runs alone.
    workflow.global_resources.setdefault("mem_mb", machine_memory_mb())
shell.prefix(shell_prefix(IN_CONDA))


wildcard_constraints:
    language="[a-z][a-z0-9_-]*",
    part="train|dev|test|ood",


# A dry run calls no handler, and its list of jobs would bury anything said before it.
@atexit.register
def announce_after_dry_run():
    if workflow.dryrun and workflow.dag is not None:
        DOWNLOADS.announce(workflow.dag.needrun_jobs(exclude_finished=False))
        for error in extras_to_install():
            print(f"warning: {error}", file=sys.stderr)


onstart:
    if errors := extras_to_install():
        stop(*errors)
    if not ON_CLUSTER:
        lift_default_rate_limit(workflow.scheduler)
    DOWNLOADS.announce(workflow.dag.needrun_jobs())
    if not CONFIG.synthetic:
        run_checks(CONFIG, {job.wildcards.get("pair") for job in workflow.dag.jobs} - {None})


onsuccess:
    record_run(PATHS, "success")


onerror:
    record_run(PATHS, "error")


def job_path(folder, rule, wildcards, suffix):
    return str(RESULTS / folder / ".".join([rule, *(f"{{{name}}}" for name in wildcards), suffix]))


def log_path(rule, *wildcards):
    return job_path("logs", rule, wildcards, "log")


def benchmark_path(rule, *wildcards):
    return job_path("benchmarks", rule, wildcards, "tsv")


def asked():
    """The call's targets, which are known only after the rule files have been read."""
    return workflow.dag_settings.targets


def translator_targets():
    """A submitted job does not know the call's targets, so it packages what has been tuned."""
    return asked() if workflow.is_main_process else ["translator"]


def stop(*errors):
    print(*(f"error: {error}" for error in errors), sep="\n", file=sys.stderr, flush=True)
    # Snakemake would wrap any exception in a traceback.
    os._exit(1)


def extras_to_install():
    # Under Conda the jobs have another environment than this process.
    return [] if IN_CONDA else missing_extras(workflow.dag)


def model_of(target):
    def folders(wildcards):
        try:
            return TARGETS.model(target)
        except ClausewiseError as error:
            stop(error)

    return folders


def require(inputs):
    """Stop if a job needs one of the user's inputs that is not there, and name all such."""
    if any(path in MISSING for path in inputs):
        stop(*MISSING.errors())
    return []


def existing(files):
    """The user's files, checked only when a target needs them."""

    def checked(wildcards):
        paths = list(files(wildcards) if callable(files) else files)
        require(paths)
        return paths

    return checked


def parser_of(wildcards):
    require([folder := PATHS.parser_folder(wildcards.language)])
    return folder


def checked_downloads(files):
    """Makes an import wait for the check of its downloads, which never makes it rerun."""
    return lambda w: list(map(ancient, DOWNLOADS.receipts(files(w) if callable(files) else files)))
