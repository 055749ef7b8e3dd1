"""An encoder's views of an argument: the word, its predicate, its preposition and its phrase."""

import numpy as np

from clausewise.corpus.ragged import row_of, select_rows
from clausewise.roles.best.encoder.encoder import Encoder
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.words import NO_WORD

VIEWS = ("a:encoder", "p:encoder", "a.introducer:encoder", "phrase:encoder")


def contextual_views(encoder: Encoder, frames: Frames) -> dict[str, np.ndarray]:
    """Each of `VIEWS`, as float32[arguments, dimensions]. Only their sentences are encoded."""
    trees, predicates = frames.words.trees, frames.governors
    sentences = np.unique(trees.sentence_of[frames.arguments])
    vectors = encoder.vectors(trees.tokens().select(sentences))
    _, encoded = select_rows(trees.offsets, sentences)

    def of(words: np.ndarray) -> np.ndarray:
        return vectors[np.searchsorted(encoded, words)].astype(np.float32)

    introducers = frames.reached("a.introducer")
    introducers = np.where(introducers == NO_WORD, frames.arguments, introducers)
    phrases, sizes = of(frames.arguments), np.ones(len(predicates), np.float32)
    owners, children = _dependents(frames, predicates)
    # Each round adds one more dependent to every phrase that has it.
    place = np.arange(len(owners)) - np.searchsorted(owners, owners)
    for number in range(place.max(initial=-1) + 1):
        phrases[owners[place == number]] += of(children[place == number])
        sizes[owners[place == number]] += 1
    views = of(frames.arguments), of(predicates), of(introducers), phrases / sizes[:, None]
    return dict(zip(VIEWS, views, strict=True))


def _dependents(frames: Frames, predicates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each argument's number with each of its children, but for punctuation and the predicate."""
    tree = frames.words.tree
    offsets, places = select_rows(tree.child_offsets, frames.arguments)
    owners, children = row_of(offsets), tree.children[places]
    kept = frames.words.is_content[children] & (children != predicates[owners])
    return owners[kept], children[kept]
