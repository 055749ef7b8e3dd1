"""What no tokeniser may cut, though few treebanks have enough of it to learn that from."""

import re
from collections.abc import Iterator

import regex

Span = tuple[int, int]

_ADDRESS_SIGNS = ("://", "www.", "@")
_PATH = r"[A-Za-z0-9_./?=&%#~+:-]*[A-Za-z0-9_/]"
_ADDRESS = re.compile(
    rf"(?<![\w.+-])(?:https?://|www\.|[\w.+-]{{1,64}}@(?=[\w-]+\.)){_PATH}", re.ASCII
)

# So many words are top-level domains that the full list would join "done.now" and "said.you".
_USUAL_ENDINGS = "com|org|net|edu|gov|mil|int|info|biz|app|dev|xyz|example|test|invalid|COM|ORG|NET"
_DOMAIN_SIGN = re.compile(rf"\.(?:[a-z]{{2}}|{_USUAL_ENDINGS})")
_ALNUM = r"[\p{Latin}0-9]"
_LABEL = rf"{_ALNUM}++(?:-++{_ALNUM}++)*+"
_DOMAIN = regex.compile(
    rf"""(?<!{_ALNUM}[.-]?|[@_])
    (?:
        (?:{_LABEL}\.){{1,8}} (?:{_USUAL_ENDINGS})
        (?!\.[a-z]{{2}}(?!{_ALNUM}))  # com.au is for the next case
    |
        # A country's two letters, or any ending after a hyphen or a second dot.
        (?: (?={_LABEL}\.[a-z]{{2}}(?!{_ALNUM})) | (?={_ALNUM}++(?:-|\.{_LABEL}\.[a-z])) )
        (?:{_LABEL}\.){{0,8}}
        (?=[0-9-]*+\p{{Latin}}) (?!.\.) {_LABEL}  # not "3.maijs" or "p.ej"
        \.[a-z]{{2,24}}
    )
    (?!{_ALNUM}|[@_]) (?:/{_PATH})?""",
    regex.VERBOSE,
)

# Every emoji, and every grapheme cluster of several characters, has one of these.
_CLUSTER_SIGN = regex.compile(r"[\P{GCB=Other}\p{Extended_Pictographic}]")
_CLUSTER = regex.compile(r"\X")
_EMOJI = regex.compile(r"[\p{Extended_Pictographic}\p{Emoji_Presentation}]|[0-9#*][\ufe0f\u20e3]")
_EMOJI_RUN = regex.compile(rf"(?:(?={_EMOJI.pattern})\X ?)++")


def addresses(text: str) -> Iterator[Span]:
    """Bare domain names, then web and mail addresses, which may hold one."""
    for run in _runs_with(_DOMAIN_SIGN, text):
        yield from (match.span() for match in _DOMAIN.finditer(text, *run))
    if any(sign in text for sign in _ADDRESS_SIGNS):
        yield from (match.span() for match in _ADDRESS.finditer(text))


def clusters(text: str) -> Iterator[Span]:
    """The emoji, and the other grapheme clusters of several characters."""
    for run in () if text.isascii() else _runs_with(_CLUSTER_SIGN, text):
        for match in _CLUSTER.finditer(text, *run):
            if len(match[0]) > 1 or is_emoji(match[0]):
                yield match.span()


def is_emoji(cluster: str) -> bool:
    return _EMOJI.match(cluster) is not None


def after_emoji(text: str, start: int) -> int:
    """Where the text goes on, after any emoji that stand at `start`."""
    run = _EMOJI_RUN.match(text, start)
    return run.end() if run else start


def may_cut(token: str, place: int) -> bool:
    return not any(start < place < stop for start, stop in (*addresses(token), *clusters(token)))


def _runs_with(sign: "re.Pattern[str] | regex.Pattern[str]", text: str) -> Iterator[Span]:
    """The stretches between spaces that hold the sign: few, so the slow patterns read little."""
    stop = 0
    while match := sign.search(text, stop):
        space = text.find(" ", match.start())
        stop = space if space >= 0 else len(text)
        yield text.rfind(" ", 0, match.start()) + 1, stop
