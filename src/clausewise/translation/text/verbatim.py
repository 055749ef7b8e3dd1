"""What is never translated.

An address or a placeholder is a word of its sentence. A *mark*, such as a tag or an emoji, is not.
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
_TAG_NAME = re.compile(r"[<\[](?P<closes>/)?(?P<name>[\w:.-]+)")
# What stands on either side of such a tag is never one sentence.
BLOCK_TAG = re.compile(
    r"(?i)</?(?:p|br|hr|div|h[1-6]|[uod]l|li|d[td]|table|t[rdh]|title|option|button|blockquote)\b"
    r"|\\[nrt]"
)
_CODE = re.compile(r"(?i)<(code|kbd|samp|var|tt)\b[^<>]*> ?([^<>]*[^<> ]) ?</\1>")
_SMILEY = re.compile(r"(?<![^\s.!?])(?:[:;]-?[()DP]|<3)(?![^\s.,!?])")
# Markdown's emphasis, and a link. The groups are the two marks of a pair.
_MARKDOWN = [
    re.compile(r"(?<![\w*])(\*{1,3}|~~)(?=[^\s*~.,])[^*~]{0,300}[^\s*~](\1)(?![\w*])"),
    re.compile(r"(!?\[)[^\[\]]{1,300}(\]\([^\s()]*[/.#][^\s()]*\))"),
]
_LAYOUT = re.compile(r"(?:\\r)?\\[nt]|^(?:#{1,6}|[*•>]) ")  # an escape, a heading or a bullet
# What follows the `%` of a format. The Turkish `%5e` is none.
_PRINTF = r"""(?: [-+0\#]?(?:[0-9]*|\*)(?:\.(?:[0-9]+|\*))? (?:hh?|ll?|z)?[sdifuxX@](?![a-z])
    | (?:\.[0-9]+)?[cegopqrv](?!\w) ) (?:%%)?"""
_UNNUMBERED = re.compile(rf"%{_PRINTF}|\{{(?:[:!][^{{}}]*)?\}}", re.VERBOSE)
_PATH = r"""(?<![^\s("„“])(?:[A-Z]:\\|~/|\.{1,2}/|/(?=[\w.-]+/\w))[\w./\\-]*[\w/]"""
_PLACEHOLDER = re.compile(
    r"""[$#%]?\{(?:[^{}]|\{[^{}]{0,80}\}){0,80}+\} | <%.{1,80}?%> | \[\[[^\[\]]{1,80}\]\]
    | `[^`]{1,200}` | %[A-Z][A-Z_0-9]+% | \$[A-Za-z_][A-Za-z_0-9]{2,}\$?
    | &(?:[A-Za-z]{2,8}|\#[0-9]{1,6}|\#x[0-9A-Fa-f]{1,5});
    | (?<![\w&])(?:[@\#][^\W\d]\w+(?![.@]\w)|\#[0-9]+(?![.,]?\w))  # a handle or a hashtag
    | (?<![\w.-])\w[\w-]*\.(?:pdf|txt|docx?|xlsx?|csv|html?|xml|json|png|jpe?g|zip|exe)\b
    | (?<![\w.])[A-Za-z0-9]*+_++[A-Za-z0-9][A-Za-z0-9_]*+(?!\w)  # a name in a program
    | (?<!\w)[A-Z](?:\+\+|\#)(?!\w)  # C++
    | (?P<symbol>[%&*+=|\#])(?P=symbol)++ | [-=]+> | <[-=]+ | [!>]=  # a sign of several characters
    """
    rf"| {_PATH} | (?<![0-9])%(?:\(\w+\)|[0-9]+\$)?{_PRINTF}",
    re.VERBOSE,
)
# Most text has none of these, and need not be read by the slower patterns.
_SIGN = re.compile(r"[{<>\[`%$&\\@#/_*+=|]|\.\w")
_MARK_SIGN = re.compile(
    r"[<>\[*~#•\\©®\u203c-\u2fff\u3030\ufe0f\U0001f000-\U0001ffff]|[:;]-?[()DP]"
)
_LITERAL = re.compile(rf"`[^`]{{1,200}}`|{_PATH}")


def is_unnumbered(word: str) -> bool:
    """Whether a word is a placeholder that is filled by its place among the others: `%s`, `{}`."""
    return bool(_UNNUMBERED.fullmatch(word))


def verbatim_spans(text: str) -> list[Span]:
    """The addresses and placeholders, in order."""
    if not _SIGN.search(text):
        return []
    return _apart([*addresses(text), *(match.span() for match in _PLACEHOLDER.finditer(text))])


def with_code(text: str, spans: list[Span]) -> list[Span]:
    """The spans, and what the text's tags mark as code."""
    return _apart([*spans, *(match.span(2) for match in _CODE.finditer(text))])


def mark_spans(text: str) -> list[Span]:
    """The tags, Markdown, escaped line ends, emoji and smileys, in order."""
    if not _MARK_SIGN.search(text):
        return []
    spans = [
        match.span() for pattern in (_TAG, _SMILEY, _LAYOUT) for match in pattern.finditer(text)
    ]
    spans += [m.span(n) for pattern in _MARKDOWN for m in pattern.finditer(text) for n in (1, 2)]
    marks = _apart(spans + [span for span in clusters(text) if is_emoji(text[slice(*span)])])
    # Code and paths may hold anything.
    quoted = [match.span() for match in _LITERAL.finditer(text)]
    return [mark for mark in marks if not any(start < mark[0] < end for start, end in quoted)]


def closers(text: str, marks: list[Span]) -> dict[int, int]:
    """For each mark that opens a pair, the index of the one that closes it. Pairs nest."""
    closer, waiting = {}, list[tuple[str, int]]()
    for index, mark in enumerate(text[start:end] for start, end in marks):
        if (tag := _TAG_NAME.match(mark)) and not mark.endswith("/>"):
            name, closes = tag["name"].lower(), bool(tag["closes"])
        elif mark[0] in "*~":  # Markdown's emphasis ends as it began.
            name, closes = mark, any(mark == opened for opened, _ in waiting)
        elif mark in ("[", "![") or mark.startswith("]("):
            name, closes = "[", mark[0] == "]"
        else:
            continue
        if not closes:
            waiting.append((name, index))
        elif any(name == opened for opened, _ in waiting):
            while (opened := waiting.pop())[0] != name:
                pass
            closer[opened[1]] = index
    return closer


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
