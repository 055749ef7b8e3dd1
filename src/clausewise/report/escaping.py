"""Escapes that keep text as text in spreadsheets, Markdown and LaTeX."""

import re

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?%?")
# Spreadsheets skip leading blanks before they look for a formula.
_FORMULA = re.compile(r"'|\s*[=+\-@＝＋－＠]")
_BREAKS = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]")
# An underscore inside a word is inert, and table names are full of them.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|^[#+=-](?![\d.])")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_LATEX = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # Bare, these would be read as options of the line break before them.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "±": r"$\pm$",
        "−": "$-$",
        "→": r"$\rightarrow$",
        "←": r"$\leftarrow$",
        "↔": r"$\leftrightarrow$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "Δ": r"$\Delta$",
        "†": r"\dag{}",
        "‡": r"\ddag{}",
    }
)


def one_line(text: str) -> str:
    """Replace whatever could end a line or a cell with a space."""
    return _BREAKS.sub(" ", text)


def to_spreadsheet(text: str) -> str:
    """Put the customary apostrophe before text that a spreadsheet would run as a formula."""
    text = one_line(text)
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def from_spreadsheet(text: str) -> str:
    return text.removeprefix("'")


def to_markdown(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", one_line(text).strip()))


def to_latex(text: str) -> str:
    return one_line(text).translate(_LATEX)
