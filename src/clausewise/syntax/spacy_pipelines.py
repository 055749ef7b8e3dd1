"""Where a spaCy pipeline is, an installed package or a folder, and opening it safely."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError, InputError
from clausewise.files import read_json, sha256_of
from clausewise.patterns import matches
from clausewise.runtime.extras import require_extra

PREFIX = "spacy:"
_PACKAGE_NAME = re.compile(r"[A-Za-z][\w-]*")
_META = {"lang": str, "name": str, "version": str, "pipeline": [str], "labels": {str: list}}
# Components that add nothing to a tree, or would change its words.
_UNNEEDED = frozenset(
    {"ner", "beam_ner", "entity_ruler", "entity_linker", "span_ruler", "span_finder", "spancat"}
    | {"spancat_singlelabel", "textcat", "textcat_multilabel", "doc_cleaner", "token_splitter"}
    | {"merge_entities", "merge_noun_chunks", "merge_subtokens", "clausewise"}
)
# What a config may name if it is to hold only data: a pattern for the value of each such key.
_PLAIN = {
    "factory": "tok2vec|tagger|morphologizer|parser|senter|sentencizer|attribute_ruler"
    "|(trainable_)?lemmatizer",
    "@architectures": r"spacy\.(Tok2Vec(Listener)?|MultiHashEmbed|CharacterEmbed|HashEmbedCNN"
    r"|(Maxout|Mish)WindowEncoder|Tagger|TransitionBasedParser)\.v\d",
    "@scorers": r"spacy\.\w+\.v\d",
    "@tokenizers": r"spacy\.Tokenizer\.v1",
    "@vectors": r"spacy\.Vectors\.v1",
    "lang": "[a-z]+",
}


def is_pipeline(folder: Path) -> bool:
    return (folder / "config.cfg").is_file() and (folder / "meta.json").is_file()


@dataclass(frozen=True)
class Pipeline:
    """A spaCy pipeline on this machine. Only `load` imports spaCy."""

    folder: Path
    package: str | None = None
    trusted: bool = True  # the user named it or installed it, so it may run the code that it names

    @classmethod
    def named(cls, name: str) -> "Pipeline":
        """The pipeline that the user calls so. As in spaCy, a package goes before a folder."""
        if installed := cls.installed(name):
            return installed
        if is_pipeline(Path(name)):
            return cls(Path(name).resolve())
        if _PACKAGE_NAME.fullmatch(name) and not Path(name).exists():
            raise ClausewiseError(not_installed(name))
        raise InputError(name, None, "is not a spaCy pipeline: it has no config.cfg and meta.json")

    @classmethod
    def installed(cls, name: str) -> "Pipeline | None":
        """The package of this name, if it declares itself a pipeline. It is not imported."""
        packages = metadata.distributions(name=name) if _PACKAGE_NAME.fullmatch(name) else ()
        for package in packages:
            for entry in package.entry_points.select(group="spacy_models"):
                if (spec := find_spec(entry.module)) and spec.origin:
                    root = Path(spec.origin).parent
                    data = "{lang}_{name}-{version}".format(**read_json(root / "meta.json"))
                    return cls(root / data, entry.module)
        return None

    def __str__(self) -> str:
        return self.package or str(self.folder)

    @cached_property
    def meta(self) -> dict[str, Any]:
        meta = read_json(self.folder / "meta.json")
        if not matches(meta, _META):
            raise InputError(self.folder / "meta.json", None, "does not describe a spaCy pipeline")
        return meta

    @cached_property
    def checksum(self) -> str:
        files = sorted(path for path in self.folder.rglob("*") if path.is_file())
        sums = (sha256_of(path) for path in files if not path.name.startswith("."))
        return sha256("".join(sums).encode()).hexdigest()

    @property
    def version(self) -> str:
        """A folder is trained again under the same number, so there its files tell."""
        return self.meta["version"] if self.package else self.checksum[:16]

    def load(self) -> Any:
        """The `spacy.Language`, with only the components that trees need."""
        require_extra("spacy", "spacy", "Parsing with a spaCy pipeline")
        import spacy

        try:
            config = spacy.util.load_config(self.folder / "config.cfg", interpolate=True)
            parts = config["components"]
            unneeded = [name for name in parts if parts[name].get("factory") in _UNNEEDED]
            unneeded += config["nlp"]["disabled"]
            used = [config["nlp"], *(parts[name] for name in parts if name not in unneeded)]
            if self.trusted or not (code := [name for part in used for name in _code_in(part)]):
                return spacy.load(self.package or self.folder, exclude=unneeded)
        except Exception as error:  # its errors share no base class
            cause = " ".join(str(error).split())
            raise ClausewiseError(f"cannot load the spaCy pipeline {self}: {cause}") from error
        cause = f"is the model's spaCy pipeline, but would run code ({code[0]})"
        raise InputError(self.folder, None, f"{cause}; if you trust it, name it with --parser")


def not_installed(package: str) -> str:
    return (
        f"the spaCy pipeline {package} is not installed; run `python -m spacy download {package}`, "
        f"or install conda-forge's spacy-model-{package}"
    )


def _code_in(section: Any) -> Iterator[str]:
    """What a part of a config names besides spaCy's own plain components and networks."""
    if isinstance(section, list):
        for item in section:
            yield from _code_in(item)
    for key, value in section.items() if isinstance(section, dict) else ():
        names_code = key in (*_PLAIN, "source") or key.startswith("@")
        if names_code and not (key in _PLAIN and re.fullmatch(_PLAIN[key], str(value))):
            yield f"{key} = {value}"
        yield from _code_in(value)
