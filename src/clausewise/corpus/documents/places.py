"""Where each word stands in the text that it was read from."""

import unicodedata
from collections.abc import Sequence
from itertools import accumulate, pairwise

import regex

from clausewise.corpus.documents.characters import ZERO_WIDTH, visible
from clausewise.corpus.sentence import MultiwordToken
from clausewise.files import composed

Place = tuple[int, int]  # the first character, and the one after the last

# A character with its marks. Python counts four separators as white space too.
_CLUSTER = regex.compile(r"[^\s\x1c-\x1f]\p{M}*")


def multiword_tokens(other_lines: Sequence[str]) -> list[MultiwordToken]:
    rows = [line for line in other_lines if not line.startswith("#")]
    return [token for row in rows if (token := MultiwordToken.of_line(row))]


def word_places(
    text: str, forms: list[str], multiword: Sequence[MultiwordToken]
) -> list[Place] | None:
    """Each word's characters, unless the text lacks a word. Those of `im` each get all of it."""
    pieces = forms.copy() if multiword else forms
    for token in multiword:
        words = slice(token.first, token.last + 1)
        pieces[words] = _shares(visible(token.form), forms[words])
    places = (composed(text) == text and _found(text, pieces)) or _found_loosely(text, pieces)
    for first, last, *_ in multiword:
        if places and not pieces[last]:
            places[first : last + 1] = [places[first]] * (last + 1 - first)
    return places


def _shares(token: str, words: list[str]) -> list[str]:
    """The token cut into its words, as `dándo` and `le`; or else all of it for the first."""
    ends = list(accumulate(map(len, words), initial=0))
    if ends[-1] == len(token) and token.lower().endswith("".join(words[1:]).lower()):
        return [token[start:end] for start, end in pairwise(ends)]
    return [token, *[""] * (len(words) - 1)]


def _found(text: str, pieces: list[str]) -> list[Place] | None:
    end, find = 0, text.index
    try:
        return [((start := find(piece, end)), (end := start + len(piece))) for piece in pieces]
    except ValueError:
        return None


def _found_loosely(text: str, pieces: list[str]) -> list[Place] | None:
    """The places, whatever the white space, the invisible characters and the composition."""
    hidden = {at for match in ZERO_WIDTH.finditer(text) for at in range(*match.span())}
    kept = [at for at in range(len(text)) if at not in hidden]
    letters, starts, ends = [], [], []
    for match in _CLUSTER.finditer("".join([text[at] for at in kept])):
        cluster, sources = _decomposed(match[0]), kept[match.start() : match.end()]
        letters.append(cluster)
        starts += sources if cluster == match[0] else sources[:1] * len(cluster)
        ends += sources if cluster == match[0] else sources[-1:] * len(cluster)
    bare = ["".join(_decomposed(ZERO_WIDTH.sub("", piece)).split()) for piece in pieces]
    places = _found("".join(letters), bare)
    if places is None:
        return None
    starts.append(len(text))
    return [(starts[a], ends[b - 1] + 1 if b > a else starts[a]) for a, b in places]


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text)
