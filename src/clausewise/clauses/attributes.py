"""Extended attributes: clauses in all but form, which English puts after their noun.

"die von der Kommission vorgelegten Berichte" becomes "die Berichte vorgelegten von der Kommission".
"""

import re

import numpy as np

from clausewise.corpus.treebank import Treebank

_LETTER_OF_STTS = {
    tag: letter
    for letter, tags in {
        "D": "ART PPOSAT PDAT PIAT PIDAT",
        "P": "APPR APPRART",
        "J": "ADJA TRUNC",
        "N": "NN NE",
        "n": "PPER PRF $(",
        "a": "ADV ADJD PTKNEG",
        "p": "PAV PROAV",
        "c": "CARD",
        "k": "KON",
    }.items()
    for tag in tags.split()
}
# V is an adjective that can govern: a participle, or one like "zuständig".
_GOVERNING = re.compile("(t|en|end|bar|lich|ig)e[mnrs]?$")
_ATTRIBUTE = re.compile(
    "(?<=[DP])[JV]?"
    "(?P<complement>[ac]*(?:P|(?<=D)D)[DPJVNnack]{0,20}?[Nnc]a*|a*pa*)"
    "V(?P<noun>[JV]*N)"
)


def postpose_attributes(trees: Treebank, part_of_word: np.ndarray) -> np.ndarray:
    """The corpus-wide word order with attributes postposed. No word leaves its clause part."""
    by_tag = [ord(_LETTER_OF_STTS.get(tag, "x")) for tag in trees.xpos.vocabulary]
    letters = np.array(by_tag, np.uint8)[trees.xpos.ids]
    adjectives = np.flatnonzero(letters == ord("J"))
    governs = trees.form.take(adjectives).compacted().satisfies(_GOVERNING.search)
    letters[adjectives[governs]] = ord("V")
    # A sentence's last word, nearly always a full stop, bounds the search.
    letters[trees.offsets[1:][trees.lengths > 0] - 1] = ord("x")
    order = np.arange(len(letters))
    for match in _ATTRIBUTE.finditer(letters.tobytes().decode()):
        (start, adjective), (noun, end) = match.span("complement"), match.span("noun")
        if (part_of_word[start:end] == part_of_word[start]).all():
            order[start:end] = [*range(noun, end), adjective, *range(start, adjective)]
    return order
