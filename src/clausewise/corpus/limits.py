"""Stated limits on input."""

# Parsing and alignment are quadratic in a sentence's length. A longer line is nearly always a
# whole document that was never split.
MAX_SENTENCE_WORDS = 5000


def too_long(words: int) -> str:
    return f"{words:,} words in one sentence, over the limit of {MAX_SENTENCE_WORDS:,}; split it"
