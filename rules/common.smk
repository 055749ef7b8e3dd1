import json
import os
import sys
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from clausewise.errors import ClausewiseError
from clausewise.runtime.fingerprint import command_fingerprint as code
from clausewise.workflow.config import load_config
from clausewise.workflow.folders import check_folders
from clausewise.workflow.launch import run_checks, shell_prefix
from clausewise.workflow.paths import RunPaths
from clausewise.workflow.record import record_run
from clausewise.workflow.resources import machine_memory_mb, scaled

ROOT = Path(workflow.basedir)
ON_CLUSTER = bool(workflow.resource_settings.nodes or workflow.remote_exec)
try:
    config.update(load_config(config, workflow.overwrite_configfiles, ROOT / "config"))
    PATHS = RunPaths(config)
    # A submitted job reads this again, while others are writing to the folders.
    if workflow.is_main_process:
        check_folders(PATHS)
except ClausewiseError as error:
    sys.exit(f"error: {error}")

if not ON_CLUSTER:
    # Snakemake cuts a larger request down to this, so that job runs alone.
    workflow.global_resources.setdefault("mem_mb", machine_memory_mb())

shell.prefix(shell_prefix(DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method))
ENVIRONMENT = str(ROOT / "envs" / "clausewise.yaml")
RESULTS, DATA, SYNTHETIC = PATHS.results, PATHS.data, config["synthetic"]
ROLE_LANGUAGES, BITEXT_LANGUAGES = PATHS.role_languages, list(PATHS.bitexts)
TRANSLATES, MONOLINGUAL = PATHS.translates, PATHS.monolingual()
DATA_SUMMARIES = PATHS.summaries()
MISSING_FILES = PATHS.missing_files()
# Each stage adds its own.
DEFAULT_TARGETS, ABLATION_TARGETS = [], []
REPORT_TABLES, OPTIONAL_TABLES, ROLE_DETAILS, REPORT_INPUTS = [], [], [], {}

data_path, table_files = PATHS.data_path, PATHS.table_files
role_parts, role_corpus = PATHS.role_parts, PATHS.role_corpus
given_roles, reparsed_roles = PATHS.given_roles, PATHS.reparsed_roles
bitext_trees, bitext_text = PATHS.bitext_trees, PATHS.bitext_text
bitext_links, user_links = PATHS.bitext_links, PATHS.user_links
raw_text, parsed_text = PATHS.raw_text, PATHS.parsed_text
treebank_file, parser_model = PATHS.treebank_file, PATHS.parser_model


wildcard_constraints:
    language="[a-z][a-z0-9_-]*",
    part="train|dev|test|ood",


onstart:
    if not SYNTHETIC:
        run_checks(config)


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


def existing(files):
    """The user's files, checked only when a target needs them."""

    def checked(wildcards):
        paths = list(files(wildcards) if callable(files) else files)
        for path in paths:
            if path in MISSING_FILES:
                print(f"error: {MISSING_FILES[path]}", file=sys.stderr, flush=True)
                # Snakemake would wrap any exception in a traceback.
                os._exit(1)
        return paths

    return checked
