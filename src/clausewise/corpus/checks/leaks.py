"""The check that held-out sentences are not among those that a model learns from."""

from collections.abc import Mapping

import numpy as np

from clausewise.corpus.repeats import sentence_keys
from clausewise.corpus.sides import Side, side_text
from clausewise.errors import InputError

# Separate corpora share greetings and formulas, which are short. So the overlap is measured in
# bytes of text, not in sentences. In EWT it is 1%, though 6% of the sentences.
_USUAL_SHARE = 0.03
_ONE_FORMULA = 40  # bytes, so that a test set of a few sentences may hold "Thank you."


def find_leak(name: str, held_out: Side, seen: Mapping[str, np.ndarray]) -> InputError | None:
    """The fault, if too much of the held-out text has the sentence keys of one `seen` text."""
    keys = sentence_keys(held_out)
    faults = (_leak(name, held_out, keys, *source) for source in seen.items())
    return next(filter(None, faults), None)


def _leak(
    name: str, held_out: Side, keys: np.ndarray, seen_name: str, seen: np.ndarray
) -> InputError | None:
    repeated = np.isin(keys, seen) & (keys != 0)
    if not repeated.any():
        return None
    text = side_text(held_out)
    sizes = np.array([len(sentence.encode()) for sentence in text])
    if sizes[repeated].sum() <= _USUAL_SHARE * sizes.sum() + _ONE_FORMULA:
        return None
    example = int(np.argmax(repeated & (sizes >= np.median(sizes[repeated]))))
    quoted = text[example][:80] + "..." * (len(text[example]) > 80)
    cause = (
        f"{repeated.sum():,} of its {len(keys):,} sentences ({repeated.mean():.0%}) are also in "
        f"{seen_name}, such as sentence {example + 1:,}, {quoted!r}. Scores on it "
        "would not hold on new text; remove them from one of the two"
    )
    return InputError(name, None, cause)
