"""What is never translated: addresses, placeholders and emoji, and the tags of markup."""

import re
from collections.abc import Iterator

from clausewise.syntax.fast.tokeniser.unbroken import Span, addresses, clusters, is_emoji

TAG = re.compile(
    r"""</?[A-Za-z][\w:.-]*(?:\s+[\w:.-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)
        (?:\s+[a-z-]+(?=[\s/>])(?!\s*=))*)*\s*/?>
    | </?[0-9]+/?> | <!--.{0,2000}?-->
    | \[(?:/?(?:b|i|u|s|url|img|code|quote|color|size)|(?:url|quote|color|size)=[^\s\]]+)\]""",
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(
    r"""[$#%]?\{\{?[^{}]{0,80}\}\}? | <%.{1,80}?%> | \[\[[^\[\]]{1,80}\]\] | `[^`]{1,200}`
    | %[A-Z][A-Z_0-9]+% | \$[A-Za-z_][A-Za-z_0-9]{2,}\$?
    | (?<![0-9])%(?:\(\w+\)|[0-9]+\$)?[-+0]?[0-9]*(?:\.[0-9]+)?l{0,2}[sdifux@](?!\w)  # printf
    | &(?:[A-Za-z]{2,8}|\#[0-9]{1,6}|\#x[0-9A-Fa-f]{1,5}); | \\[nt](?![a-z]*\\)
    | (?<![\w&])[@\#][^\W\d]\w+(?![.@]\w)  # a handle or a hashtag
    | (?<![^\s("„“])(?:[A-Z]:\\|~/|\.{1,2}/|/(?=[\w.-]+/\w))[\w./\\-]*[\w/]  # a path
    | (?<![\w.-])\w[\w-]*\.(?:pdf|txt|docx?|xlsx?|csv|html?|xml|json|png|jpe?g|zip|exe)\b
    | (?<![\w.])[A-Za-z0-9]*_[A-Za-z0-9_]*[A-Za-z0-9]_*(?!\w)  # a name in a program
    | (?<!\S)(?:[:;]-?[()DP]|<3)(?![^\s.,!?])""",
    re.VERBOSE,
)
# Most text has none of these, and need not be read by the slower patterns.
_SIGN = re.compile(
    r"[{<\[`%$&\\@#/_]|\.\w|[:;]-?[()DP]|[©®\u203c-\u2fff\u3030\ufe0f\U0001f000-\U0001ffff]"
)


def verbatim_spans(text: str) -> list[Span]:
    """The stretches that are copied whole, in order. None overlaps another."""
    if not _SIGN.search(text):
        return []
    kept: list[Span] = []
    for start, end in sorted(_candidates(text), key=lambda span: (span[0], -span[1])):
        if not kept or start >= kept[-1][1]:
            kept.append((start, end))
        elif end > kept[-1][1]:
            kept[-1] = kept[-1][0], end
    return kept


def _candidates(text: str) -> Iterator[Span]:
    yield from addresses(text)
    yield from (match.span() for match in _PLACEHOLDER.finditer(text))
    yield from (span for span in clusters(text) if is_emoji(text[slice(*span)]))


def without_tags(text: str) -> str:
    """The text with spaces in place of its tags, so that every other character keeps its place."""
    return TAG.sub(lambda tag: " " * len(tag[0]), text) if "<" in text or "[" in text else text
