"""The characters of raw text that make no difference to its analysis."""

import re

from clausewise.files import composed

# The soft hyphen, the zero-width spaces, and the marks of writing direction.
_ALWAYS = r"\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
# The two joiners spell words in Persian and the Indic scripts, and build emoji. Not after these.
_UNJOINED = r"\x00-\u052f\u1e00-\u1fff\u2010-\u2027\u3041-\u9fff"
ZERO_WIDTH = re.compile(rf"[{_ALWAYS}\u200c\u200d]+")
_INVISIBLE = re.compile(rf"(?<![^{_UNJOINED}]){ZERO_WIDTH.pattern}|[{_ALWAYS}]+")


def clean_line(line: str) -> str:
    """Composed, with one space wherever there was white space of any kind."""
    runs = composed(line.replace("\ufeff", "")).split()
    cleaned = " ".join(runs)
    return cleaned if cleaned.isprintable() else " ".join(filter(visible, runs))


def visible(text: str) -> str:
    """The text without soft hyphens and zero-width characters."""
    return text if text.isprintable() else composed(_INVISIBLE.sub("", text))


def visible_word(form: str) -> str:
    return visible(form) or form
