"""What the parsing rules need to know about a run."""

from pathlib import Path
from typing import Any

from clausewise.workflow.paths import RunPaths
from clausewise.workflow.resources import Resource


def parser_kind(paths: RunPaths, language: str) -> str:
    return paths.languages[language].get("parser", {"kind": "stanza"})["kind"]


def stanza_folder(paths: RunPaths, language: str) -> str:
    return str(paths.results / "models" / "stanza" / language)


def parser_folder(paths: RunPaths, language: str) -> str:
    return paths.parser_model(language) or stanza_folder(paths, language)


def teacher_treebank(paths: RunPaths, language: str) -> str:
    return str(paths.results / "corpora" / "teacher" / f"{language}.parquet")


def training_trees(paths: RunPaths, language: str) -> str:
    if parser_kind(paths, language) == "distilled":
        return teacher_treebank(paths, language)
    return paths.treebank_file(language)


def held_out_roles(paths: RunPaths, language: str) -> list[str]:
    """A parser that will parse a role corpus must not have seen the parts that are scored."""
    if not paths.languages[language].get("roles", {}).get("reparse"):
        return []
    parts = [part for part in paths.role_parts(language) if part != "train"]
    return [paths.given_roles(language, part) for part in parts]


def by_parser(paths: RunPaths, stanza: Resource, trained: Resource) -> Resource:
    def resource(wildcards: Any, input: Any, attempt: int) -> int:
        chosen = stanza if parser_kind(paths, wildcards.language) == "stanza" else trained
        return chosen(wildcards, input, attempt)

    return resource


def shard_folder(checkpoints: Any, wildcards: Any) -> str:
    job = checkpoints.split_text.get(language=wildcards.language, name=wildcards.name)
    return str(job.output.shards)


def parsed_shards(shard_folder: str) -> list[str]:
    folder = Path(shard_folder)
    names = sorted(shard.stem for shard in folder.glob("[0-9]*.txt"))
    return [str(folder.with_name("trees") / f"{name}.parquet") for name in names]
