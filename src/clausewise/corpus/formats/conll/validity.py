"""What valid CoNLL-U asks of a sentence beyond its rows: an id, and a text that its words spell."""

import re
from collections import Counter
from dataclasses import replace

from clausewise.corpus.column import Column
from clausewise.corpus.documents.places import multiword_tokens, word_places
from clausewise.corpus.sentence import NO_SPACE
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank

_ID = re.compile(r"#\s*sent_id(?:\s*=\s*|\s+|$)(.*)")
_TEXT = re.compile(r"#\s*text\s*=\s*(.*)")


def completed(trees: Treebank, start: int, used: Counter[str]) -> Treebank:
    """The trees after `start` others, each with a text and with an id that is not `used` yet."""
    comments, misc = list(trees.other_lines), None
    for sentence, (lines, spelt) in enumerate(zip(comments, trees.texts(), strict=True)):
        at, name = _comment(lines, _ID)
        name = first = "_".join(name.split()) or str(start + sentence + 1)
        while name in used:
            used[first] += 1
            name = f"{first}-{used[first]}"
        used[name] = 1
        lines[at] = f"# sent_id = {name}"
        at, text = _comment(lines, _TEXT)
        if text and text != spelt and text.split() != spelt.split():
            misc = misc or trees.misc.strings()
            if not _respace(trees, sentence, text, lines, misc):
                lines.append(f"# text_original = {text}")
                text = ""
        lines[at] = f"# text = {text or spelt}".rstrip()
    cells = trees.misc if misc is None else Column.from_strings(misc)
    return replace(trees, other_lines=Tokens.from_sentences(comments), misc=cells)


def _comment(lines: list[str], pattern: re.Pattern[str]) -> tuple[int, str]:
    """The place and the value of a comment. A missing one gets a place."""
    for at, line in enumerate(lines):
        if found := pattern.match(line):
            return at, found[1]
    lines.append("#")
    return len(lines) - 1, ""


def _respace(trees: Treebank, sentence: int, text: str, lines: list[str], misc: list[str]) -> bool:
    """Set `SpaceAfter` by the text, if that is made of the words. Some layouts have no MISC."""
    start, stop = trees.offsets[sentence : sentence + 2].tolist()
    forms, tokens = trees.form.strings(start, stop), multiword_tokens(lines)
    written = forms.copy()
    for token in tokens:
        written[token.first : token.last + 1] = [token.form] + [""] * (token.last - token.first)
    if "".join("".join(written).split()) != "".join(text.split()):
        return False
    gaps = [text[end : end + 1].strip() for _, end in word_places(text, forms, tokens) or []]
    for token in tokens if gaps else ():
        at = next(at for at, line in enumerate(lines) if line.startswith(f"{token.first + 1}-"))
        rest, _, cell = lines[at].rpartition("\t")
        lines[at] = f"{rest}\t{_spaced(cell, gaps[token.last])}"
        gaps[token.first : token.last + 1] = [""] * (token.last + 1 - token.first)
    misc[start : start + len(gaps)] = map(_spaced, misc[start:stop], gaps)
    return bool(gaps)


def _spaced(cell: str, next_character: str) -> str:
    if (NO_SPACE in cell) == bool(next_character):
        return cell
    items = [item for item in cell.split("|") if item not in ("_", NO_SPACE)]
    return "|".join(items + [NO_SPACE] * bool(next_character)) or "_"
