"""Opening a parser: from its folder, from a part of another model, or by language."""

from clausewise.errors import ClausewiseError
from clausewise.files import StrPath
from clausewise.store import Bundle, load_model, save_model
from clausewise.syntax.fast.parser import TrainedParser
from clausewise.syntax.parser import Parser
from clausewise.syntax.stanza_parser import StanzaParser

MODEL_KIND = "parser"


def save_parser(folder: StrPath, parser: Parser) -> None:
    save_model(folder, MODEL_KIND, parser.to_bundle())


def load_parser(folder: StrPath) -> Parser:
    return parser_from_bundle(load_model(folder, MODEL_KIND))


def parser_from_bundle(bundle: Bundle) -> Parser:
    if bundle.value("parser", {"stanza", "trained"}) == "stanza":
        return StanzaParser(bundle.value("language", str))
    return TrainedParser.from_bundle(bundle)


def open_parser(
    folder: StrPath | None = None, language: str | None = None, stored: Bundle | None = None
) -> Parser:
    """The parser that the user named, or else the one that a model carries."""
    if folder is not None and language is not None:
        raise ClausewiseError("give a parser's folder or a language for Stanza, not both")
    if folder is not None:
        return load_parser(folder)
    if language is not None:
        return StanzaParser(language)
    if stored is None:
        raise ClausewiseError(
            "raw text needs a parser: name a trained parser's folder, or a language for Stanza"
        )
    return parser_from_bundle(stored)
