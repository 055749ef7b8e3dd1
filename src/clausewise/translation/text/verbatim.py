"""What is never translated.

An address or a placeholder is a word of its sentence. A *mark*, which is a tag or an emoji, is not.
"""

import re

from clausewise.syntax.fast.tokeniser.unbroken import Span, addresses, clusters, is_emoji

_TAG = re.compile(
    r"""</?[A-Za-z][\w:.-]*+
        (?: (?=\s[^<>=]{1,200}=)  # Words alone in angle brackets are text.
            (?:\s++[\w:.@-]++(?:\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]++))?)++ )?
        \s*/?>
    | </?[0-9]+/?> | <!--.{0,2000}?-->
    | \[(?:/?(?:b|i|u|s|url|img|code|quote|color|size)|(?:url|quote|color|size)=[^\s\]]+)\]""",
    re.VERBOSE,
)
# What stands on either side of such a tag is never one sentence.
BLOCK_TAG = re.compile(
    r"(?i)</?(?:p|br|hr|div|h[1-6]|[uod]l|li|d[td]|table|t[rdh]|title|option|button|blockquote)\b"
)
_CODE = re.compile(r"(?i)<(code|kbd|samp|var|tt)\b[^<>]*> ?([^<>]*[^<> ]) ?</\1>")
_SMILEY = re.compile(r"(?<![^\s.!?])(?:[:;]-?[()DP]|<3)(?![^\s.,!?])")
_PLACEHOLDER = re.compile(
    r"""[$#%]?\{\{?[^{}]{0,80}\}\}? | <%.{1,80}?%> | \[\[[^\[\]]{1,80}\]\] | `[^`]{1,200}`
    | %[A-Z][A-Z_0-9]+% | \$[A-Za-z_][A-Za-z_0-9]{2,}\$?
    | (?<![0-9])%(?:\(\w+\)|[0-9]+\$)?[-+0]?[0-9]*(?:\.[0-9]+)?l{0,2}[sdifux@](?!\w)  # printf
    | &(?:[A-Za-z]{2,8}|\#[0-9]{1,6}|\#x[0-9A-Fa-f]{1,5}); | \\[nt](?![a-z]*\\)
    | (?<![\w&])[@\#][^\W\d]\w+(?![.@]\w)  # a handle or a hashtag
    | (?<![^\s("„“])(?:[A-Z]:\\|~/|\.{1,2}/|/(?=[\w.-]+/\w))[\w./\\-]*[\w/]  # a path
    | (?<![\w.-])\w[\w-]*\.(?:pdf|txt|docx?|xlsx?|csv|html?|xml|json|png|jpe?g|zip|exe)\b
    | (?<![\w.])[A-Za-z0-9]*+_++[A-Za-z0-9][A-Za-z0-9_]*+(?!\w)  # a name in a program
    """,
    re.VERBOSE,
)
# Most text has none of these, and need not be read by the slower patterns.
_SIGN = re.compile(r"[{<\[`%$&\\@#/_]|\.\w")
_MARK_SIGN = re.compile(r"[<\[©®\u203c-\u2fff\u3030\ufe0f\U0001f000-\U0001ffff]|[:;]-?[()DP]")


def verbatim_spans(text: str) -> list[Span]:
    """The addresses and placeholders, in order."""
    if not _SIGN.search(text):
        return []
    return _apart([*addresses(text), *(match.span() for match in _PLACEHOLDER.finditer(text))])


def with_code(text: str, spans: list[Span]) -> list[Span]:
    """The spans, and what the text's tags mark as code."""
    return _apart([*spans, *(match.span(2) for match in _CODE.finditer(text))])


def mark_spans(text: str) -> list[Span]:
    """The tags, emoji and smileys, in order."""
    if not _MARK_SIGN.search(text):
        return []
    spans = [match.span() for pattern in (_TAG, _SMILEY) for match in pattern.finditer(text)]
    marks = _apart(spans + [span for span in clusters(text) if is_emoji(text[slice(*span)])])
    # Code may hold anything.
    quoted = [match.span() for match in re.finditer("`[^`]{1,200}`", text)]
    return [mark for mark in marks if not any(start < mark[0] < end for start, end in quoted)]


def _apart(spans: list[Span]) -> list[Span]:
    """The spans in order, with any that overlap as one."""
    kept: list[Span] = []
    for start, end in sorted(spans):
        if kept and start < kept[-1][1]:
            kept[-1] = kept[-1][0], max(end, kept[-1][1])
        else:
            kept.append((start, end))
    return kept


def blanked(text: str, spans: list[Span]) -> str:
    """The text with spaces over the spans, so that every other character keeps its place."""
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], " " * (end - start)]
        done = end
    return "".join([*pieces, text[done:]])
