"""Opening a parser: by its folder or name, from a part of another model, or by language."""

from pathlib import Path

from clausewise.errors import ClausewiseError, InputError
from clausewise.files import StrPath
from clausewise.store import Bundle, load_model, save_model
from clausewise.syntax.fast.parser import TrainedParser
from clausewise.syntax.parser import Parser
from clausewise.syntax.plain import PlainParser
from clausewise.syntax.spacy_parser import SpacyParser
from clausewise.syntax.spacy_pipelines import PREFIX, Pipeline, is_pipeline
from clausewise.syntax.stanza_parser import StanzaParser

MODEL_KIND = "parser"


def save_parser(folder: StrPath, parser: Parser) -> None:
    save_model(folder, MODEL_KIND, parser.to_bundle())


def load_parser(folder: StrPath) -> Parser:
    """The parser in a folder, ours or spaCy's, or the one called `spacy:NAME`."""
    name = str(folder)
    if name.startswith(PREFIX):
        return SpacyParser(Pipeline.named(name.removeprefix(PREFIX)))
    if is_pipeline(Path(folder)):
        return SpacyParser(Pipeline(Path(folder).resolve()))
    if not Path(folder).exists() and Pipeline.installed(name):
        raise InputError(name, None, f"no such model; for spaCy's pipeline, write {PREFIX}{name}")
    return parser_from_bundle(load_model(folder, MODEL_KIND))


def parser_from_bundle(bundle: Bundle) -> Parser:
    kind = bundle.value("parser", {"plain", "spacy", "stanza", "trained"})
    if kind == "plain":
        return PlainParser()
    if kind == "stanza":
        return StanzaParser(bundle.value("language", str))
    return (SpacyParser if kind == "spacy" else TrainedParser).from_bundle(bundle)


def open_parser(
    folder: StrPath | None = None, language: str | None = None, stored: Bundle | None = None
) -> Parser:
    """The parser that the user named, or else the one that a model carries."""
    if folder is not None and language is not None:
        raise ClausewiseError("give a parser or a language for Stanza, not both")
    if folder is not None:
        return load_parser(folder)
    if language is not None:
        return StanzaParser(language)
    if stored is None:
        raise ClausewiseError(
            "raw text needs a parser: name a trained parser's folder, spacy:PIPELINE, "
            "or a language for Stanza"
        )
    return parser_from_bundle(stored)
