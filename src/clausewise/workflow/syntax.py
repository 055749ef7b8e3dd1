"""What the parsing rules need to know about a run."""

from pathlib import Path
from typing import Any

from clausewise.workflow.paths import RunPaths
from clausewise.workflow.resources import Resource, scaled


def training_trees(paths: RunPaths, language: str) -> str:
    if paths.parsers[language].kind == "distilled":
        return paths.result(f"corpora/teacher/{language}.parquet")
    return paths.treebank_file(language)


def held_out_roles(paths: RunPaths, language: str) -> list[str]:
    """The scored parts of the role corpora that a parser parses, and so must not have seen."""
    codes = [c for c in paths.roles if paths.reparses(c) and paths.parser_owner(c) == language]
    return [paths.given_roles(code, part) for code in codes for part in paths.role_parts(code)[1:]]


def spacy_fingerprint(paths: RunPaths, language: str) -> str:
    """What changes when the language's pipeline does, or spaCy."""
    from clausewise.cache import fingerprint_of
    from clausewise.syntax.loading import load_parser

    return fingerprint_of(load_parser(paths.spacy_pipeline(language)))


def parsing_resources(paths: RunPaths, trained_mb_per_mb: int) -> dict[str, Resource]:
    """What a job that parses asks for, by its language's kind of parser."""

    def by_parser(stanza: Resource, spacy: Resource, trained: Resource) -> Resource:
        def resource(wildcards: Any, input: Any, attempt: int) -> int:
            kind = paths.parsers[paths.parser_owner(wildcards.language)].kind
            chosen = {"stanza": stanza, "spacy": spacy}.get(kind, trained)
            return chosen(wildcards, input, attempt)

        return resource

    return {
        "mem_mb": by_parser(scaled(6000, 50), scaled(1500, 50), scaled(600, trained_mb_per_mb)),
        "runtime": by_parser(scaled(10, 60), scaled(10, 5), scaled(5, 0.3)),
        "gpu": by_parser(lambda *_: paths.config.parsing.gpus, lambda *_: 0, lambda *_: 0),
    }


def shard_folder(checkpoints: Any, wildcards: Any) -> str:
    job = checkpoints.split_text.get(language=wildcards.language, name=wildcards.name)
    return str(job.output.shards)


def parsed_shards(shard_folder: str) -> list[str]:
    folder = Path(shard_folder)
    names = sorted(shard.stem for shard in folder.glob("[0-9]*.txt"))
    return [str(folder.with_name("trees") / f"{name}.parquet") for name in names]
