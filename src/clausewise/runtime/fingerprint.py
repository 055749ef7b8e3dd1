"""Hashes of source code, so that nothing made by older code is taken for current."""

import ast
import re
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path

PACKAGE = Path(__file__).parent.parent

_IMPORT = re.compile(r"^\s*(?:from|import) clausewise([\w.]*)(?: import (\([^)]*\)|.*))?", re.M)
# Parsing the whole package would add a second to every start of Snakemake. Strings are matched so
# that they are kept whole; the rest is docstrings, comments and blank lines.
_STRING = r'''"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*\''''
_PROSE = re.compile(rf'''(?m)^ *"""(?s:(?!""").)*"""\n|({_STRING})|^ *(?:#.*)?\n|(?<=\S) +#.*''')
# How a notebook draws a result changes nothing that a step makes.
_DRAWING = re.compile(r"(?m)^    def _repr_html_\(.*\n(?:        .*\n)*")


@cache
def source_of(path: Path) -> str:
    """A file's text; for Python, only what can change a result."""
    text = path.read_text(encoding="utf-8")
    return _DRAWING.sub("", without_prose(text)) if path.suffix == ".py" else text


def without_prose(source: str) -> str:
    return _PROSE.sub(r"\1", source)


def imported_files(source: str) -> set[Path]:
    """Our own modules that this code imports, inside functions too."""
    candidates = set()
    for module, names in _IMPORT.findall(source):
        place = PACKAGE.joinpath(*module.split("."))
        candidates |= {place, *(place / name for name in re.findall(r"\w+", names))}
    files = (place.with_suffix(".py") for place in candidates if place != PACKAGE)
    return {file for file in files if file.is_file()}


@cache
def _direct_imports(path: Path) -> set[Path]:
    return imported_files(source_of(path))


def with_imports(files: Iterable[Path]) -> list[Path]:
    found = list(files)
    for file in found:
        found += _direct_imports(file) - set(found)
    return sorted(found)


def digest(texts: Iterable[str]) -> str:
    return sha256("\0".join(texts).encode()).hexdigest()[:16]


@cache
def function_fingerprint(module: str, function: str) -> str:
    """A hash of a function, all that it imports, and the templates that those modules name."""
    used = _definitions_used(PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py"), function)
    modules = with_imports(imported_files(used))
    resources = sorted({resource for file in modules for resource in _resources(file)})
    return digest([used, *map(source_of, modules + resources)])


def _definitions_used(path: Path, function: str) -> str:
    """The function, and whatever it uses from its own module."""
    definitions = _definitions(path)
    statements = [definitions[function]]
    for statement in statements:
        names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        used = (definitions[name] for name in sorted(names & definitions.keys()))
        statements += [other for other in used if other not in statements]
    return without_prose("\n".join(map(ast.unparse, statements)) + "\n")


@cache
def _definitions(path: Path) -> dict[str, ast.stmt]:
    body = ast.parse(path.read_text(encoding="utf-8")).body
    return {name: statement for statement in body for name in _defined(statement)}


def _defined(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    nodes = list(ast.walk(statement))
    return {node.asname or node.name for node in nodes if isinstance(node, ast.alias)} | {
        node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }


@cache
def _resources(module: Path) -> list[Path]:
    """Files other than code beside a module, if it names them or their folder."""
    named = [
        entry
        for entry in module.parent.iterdir()
        if f'"{entry.name}"' in source_of(module) and not (entry / "__init__.py").exists()
    ]
    return [file for entry in named for file in [entry, *entry.rglob("*")] if file.is_file()]
