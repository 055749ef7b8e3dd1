"""Where a sentence came from. Its comments say that, so it goes wherever the sentence goes."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from clausewise.corpus.documents.characters import clean_line
from clausewise.corpus.documents.places import Place, multiword_tokens, word_places
from clausewise.corpus.treebank import Treebank

_COMMENT = re.compile(r"# *(sent_id|text|input_line|input_offset|input_text) *= *(.*)", re.DOTALL)
_NUMBER = re.compile(r"[0-9]{1,18}")


class Origin(NamedTuple):
    """A sentence's name, its own text, and that text's place in the input."""

    id: str
    text: str
    line: int | None = None  # from 1, if the sentence came from raw text
    offset: int = 0  # of its first character in that line

    def comments(self) -> list[str]:
        cleaned = clean_line(self.text)
        lines = [f"# sent_id = {self.id}", f"# text = {cleaned}".rstrip()]
        if self.line is not None:
            lines.append(f"# input_line = {self.line}")
        if self.line is not None or self.offset:
            lines.append(f"# input_offset = {self.offset}")
        if cleaned != self.text:  # CoNLL-U is composed, and its readers trim white space
            lines.append(f"# input_text = {json.dumps(self.text)}")
        return lines


def located(trees: Treebank, first_number: int = 1) -> Iterator[tuple[Origin, list[Place]]]:
    """Each sentence's origin, and its words' places in the origin's text.

    A sentence with no id has its number. One whose comments have no text, or a text that lacks some
    of its words, has the text that its tokens make.
    """
    for number, (forms, others) in enumerate(zip(trees.tokens(), trees.other_lines, strict=True)):
        stated = {match[1]: match[2] for line in others if (match := _COMMENT.match(line))}
        name, multiword = (
            stated.get("sent_id") or str(first_number + number),
            multiword_tokens(others),
        )
        text = _exact_text(stated.get("input_text")) or (stated.get("text", "") if forms else "")
        if (places := word_places(text, forms, multiword)) is None:
            text = trees[number].text()
            yield Origin(name, text), word_places(text, forms, multiword) or []
        else:
            line, offset = _number(stated.get("input_line")), _number(stated.get("input_offset"))
            yield Origin(name, text, line, offset or 0), places


def _exact_text(value: str | None) -> str | None:
    try:
        return value and msgspec.json.decode(value, type=str)
    except msgspec.DecodeError:  # another tool's comment of the same name
        return None


def _number(value: str | None) -> int | None:
    return int(value) if value and _NUMBER.fullmatch(value) else None
