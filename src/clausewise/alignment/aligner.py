"""Train a word aligner, keep it, and align sentence pairs with it."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from clausewise.alignment.diagonal import DiagonalModel, train_diagonal
from clausewise.alignment.hmm_training import HmmModel, Text, train_hmm
from clausewise.alignment.languages import is_swapped
from clausewise.alignment.symmetrise import Choices
from clausewise.alignment.vocabulary import Vocabulary
from clausewise.corpus.links import Links
from clausewise.corpus.tokens import MAX_SENTENCE_WORDS, Tokens, too_long
from clausewise.errors import ClausewiseError
from clausewise.files import StrPath
from clausewise.settings.methods import (
    DEFAULT_SYMMETRISATION,
    Alignment,
    AlignmentModel,
    Symmetrisation,
)
from clausewise.store import Bundle, load_model, save_model

STEM_LENGTH = 5
# A word seen less often than this is pooled with its stem. fast_align keeps all words apart.
MIN_COUNT = {"hmm": 20, "diagonal": 1}
MODEL_KIND = "aligner"
PART_PAIRS = 500_000  # which take under 2 GB to align


@dataclass(frozen=True)
class DiagonalPair:
    """fast_align's model in both directions, named by the side that it emits."""

    source: DiagonalModel
    target: DiagonalModel

    @classmethod
    def train(cls, text: Text, threads: int, passes: int = 4) -> "DiagonalPair":
        source, target = text
        return cls(
            train_diagonal(target, source, threads, passes=passes),
            train_diagonal(source, target, threads, passes=passes),
        )

    def choices(self, text: Text, threads: int) -> Choices:
        source, target = text
        return Choices(
            source.offsets,
            target.offsets,
            self.source.best_links(target, source, threads),
            self.target.best_links(source, target, threads),
        )

    def to_bundle(self) -> Bundle:
        return Bundle(parts={"source": self.source.to_bundle(), "target": self.target.to_bundle()})

    @classmethod
    def from_bundle(cls, bundle: Bundle, sources: int, targets: int) -> "DiagonalPair":
        return cls(
            DiagonalModel.from_bundle(bundle.parts["source"], targets, sources),
            DiagonalModel.from_bundle(bundle.parts["target"], sources, targets),
        )


@dataclass(frozen=True)
class Aligner:
    """A trained word aligner. It ignores case."""

    source: Vocabulary
    target: Vocabulary
    model: HmmModel | DiagonalPair

    def align(
        self,
        source: Tokens,
        target: Tokens,
        threads: int = 1,
        names: tuple[StrPath, StrPath] = ("the source", "the target"),
    ) -> Choices:
        """Each word's choice in the other sentence; `symmetrised` turns them into links.

        The two languages may come in either order, and the links are in that order.
        """
        check_pairs(source, target)
        swapped = is_swapped((self.source, self.target), (source, target), names)
        if swapped:
            source, target = target, source
        text = self.source.encode(source), self.target.encode(target)
        return self.model.choices(text, threads)._replace(target_first=swapped)

    def save(self, folder: StrPath) -> None:
        name = "hmm" if isinstance(self.model, HmmModel) else "diagonal"
        parts = {part: getattr(self, part).to_bundle() for part in ("source", "target", "model")}
        save_model(folder, MODEL_KIND, Bundle(metadata={"model": name}, parts=parts))


def load_aligner(folder: StrPath) -> Aligner:
    bundle = load_model(folder, MODEL_KIND)
    model = (
        HmmModel if bundle.value("model", set(get_args(AlignmentModel))) == "hmm" else DiagonalPair
    )
    source, target = (Vocabulary.from_bundle(bundle.parts[side]) for side in ("source", "target"))
    return Aligner(
        source, target, model.from_bundle(bundle.parts["model"], len(source), len(target))
    )


def train_aligner(
    source: Tokens, target: Tokens, model: AlignmentModel = Alignment.model, threads: int = 1
) -> Aligner:
    """An aligner for these pairs. "diagonal" is fast_align's model; "hmm" makes fewer errors."""
    if model not in get_args(AlignmentModel):
        raise ClausewiseError(
            f"unknown model {model!r}: use {' or '.join(get_args(AlignmentModel))}"
        )
    check_pairs(source, target)
    first, second = (Vocabulary.learn(s, MIN_COUNT[model], STEM_LENGTH) for s in (source, target))
    text = first.encode(source), second.encode(target)
    if model == "diagonal":
        return Aligner(first, second, DiagonalPair.train(text, threads))
    start = DiagonalPair.train(text, threads, passes=3).choices(text, threads)
    return Aligner(first, second, train_hmm(text, start.symmetrised("intersection"), threads))


def align(
    source: Tokens,
    target: Tokens,
    method: Symmetrisation = DEFAULT_SYMMETRISATION,
    model: AlignmentModel = Alignment.model,
    threads: int = 1,
) -> Links:
    """Train on the sentence pairs and return their links. A long text is taken in equal parts."""
    check_pairs(source, target)
    parts = []
    for rows in np.array_split(np.arange(len(source)), len(source) // PART_PAIRS + 1):
        sides = source.select(rows), target.select(rows)
        parts.append(
            train_aligner(*sides, model, threads).align(*sides, threads).symmetrised(method)
        )
    return Links.concatenate(parts)


def check_pairs(source: Tokens, target: Tokens) -> None:
    if len(source) != len(target):
        raise ClausewiseError(
            f"the source has {len(source)} sentences and the target has {len(target)}"
        )
    lengths = np.maximum(source.lengths, target.lengths)
    for pair in np.flatnonzero(lengths > MAX_SENTENCE_WORDS):
        raise ClausewiseError(f"pair {pair + 1}: {too_long(int(lengths[pair]))}")
