"""The default model: two HMMs that share their link counts and are trained to agree."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clausewise.alignment.agreement import (
    Expectations,
    HmmParameters,
    JointParameters,
    SoftLinks,
    align_run,
)
from clausewise.alignment.hmm import BAND, EMPTY, REACH
from clausewise.alignment.pair_counts import PairCounter, entries, pair_keys
from clausewise.alignment.symmetrise import Choices
from clausewise.alignment.vocabulary import EncodedText
from clausewise.corpus.links import Links
from clausewise.patterns import Between, Length, at_least, below, is_within
from clausewise.progress import track
from clausewise.runtime.threads import thread_map, thread_stream
from clausewise.store import Bundle

PASSES = 4
RUN = 1000  # pairs aligned in one go; fixed, so that sums do not depend on the threads
JUMP_CLASSES = 1000  # the commonest words have jump probabilities of their own
JUMP_SMOOTHING = 50.0
SAME_SPELLING = 1.0
THRESHOLD = 0.25
_COUNT = Between(0, 1e12)
_PROBABILITY = Between(1e-25, 1)  # never zero, since the search divides by their sums

Text = tuple[EncodedText, EncodedText]


@dataclass(frozen=True)
class HmmModel:
    """The trained HMMs of both directions."""

    parameters: JointParameters

    def choices(self, text: Text, threads: int) -> Choices:
        no_links = Links.none(len(text[0].offsets) - 1)
        return _make_pass(self.parameters, text, _soften(no_links), threads)[0]

    def to_bundle(self) -> Bundle:
        pairs, source, target, same_spelling, threshold = self.parameters
        keys, counts = entries(pairs)
        return Bundle(
            metadata={"same_spelling": same_spelling, "threshold": threshold},
            arrays={"keys": keys, "counts": counts},
            parts={
                "source": Bundle(arrays=source._asdict()),
                "target": Bundle(arrays=target._asdict()),
            },
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle, sources: int, targets: int) -> "HmmModel":
        """The stored model, for sides with `sources` and `targets` classes."""
        keys = bundle.array("keys", np.int64, [None], below(sources << 32))
        bundle.require(is_within(keys & 0xFFFFFFFF, below(targets)), "keys")
        counter = PairCounter()
        counter.add(np.array(keys), bundle.array("counts", np.float32, [len(keys)], _COUNT))
        source = _stored_hmm(bundle.parts["source"], sources, at_least(1))
        target = _stored_hmm(bundle.parts["target"], targets, len(source.jumps))
        same_spelling = bundle.value("same_spelling", _COUNT)
        threshold = bundle.value("threshold", Between(0, 1))
        return cls(JointParameters(counter.table(), source, target, same_spelling, threshold))


def _stored_hmm(bundle: Bundle, classes: int, jump_classes: Length) -> HmmParameters:
    hmm = HmmParameters(
        bundle.array("totals", np.float32, [classes], _COUNT._replace(low=1)),
        bundle.array("smoothing", np.float32, [classes], _PROBABILITY),
        bundle.array("empty", np.float32, [classes], _PROBABILITY),
        bundle.array("jumps", np.float32, [jump_classes, EMPTY], _PROBABILITY),
    )
    return HmmParameters(*map(np.array, hmm))


def train_hmm(text: Text, start: Links, threads: int) -> HmmModel:
    """The HMMs, trained by EM from the links of a simpler model."""
    links = _soften(start)
    jumps = np.zeros((2, JUMP_CLASSES, EMPTY))
    for _ in track(range(PASSES), "Training the aligner"):
        _, links, jumps = _make_pass(_estimate(text, links, jumps, threads), text, links, threads)
    return HmmModel(_estimate(text, links, jumps, threads))


def _soften(links: Links) -> list[SoftLinks]:
    runs = []
    for first in range(0, len(links), RUN):
        offsets = links.offsets[first : first + RUN + 1]
        span = slice(offsets[0], offsets[-1])
        weights = np.ones(offsets[-1] - offsets[0], np.float32)
        runs.append(
            SoftLinks(offsets - offsets[0], links.source[span], links.target[span], weights)
        )
    return runs


def _make_pass(
    parameters: JointParameters, text: Text, earlier: list[SoftLinks], threads: int
) -> tuple[Choices, list[SoftLinks], NDArray[np.float64]]:
    """Each word's best link, the weighted links, and the jump counts by side, class and move."""
    best = [np.full(len(side.ids), -1, np.int32) for side in text]
    shape = (2, *parameters.source.jumps.shape)

    def align(run: int) -> tuple[SoftLinks, NDArray[np.float32]]:
        jumps = np.zeros(shape, np.float32)
        tallies = Expectations(best[0], jumps[0]), Expectations(best[1], jumps[1])
        return align_run(parameters, text, run * RUN, earlier[run], tallies), jumps

    found, total = [], np.zeros(shape)
    for links, jumps in thread_stream(align, range(len(earlier)), threads):
        found.append(links)
        total += jumps
    choices = Choices(text[0].offsets, text[1].offsets, best[0], best[1])
    return choices, found, total


def _estimate(
    text: Text, links: list[SoftLinks], jumps: NDArray[np.float64], threads: int
) -> JointParameters:
    """The M step: the parameters that the weighted links and the expected jumps give."""
    linked = [np.zeros(len(side.ids), np.float32) for side in text]

    def keys(run: int) -> NDArray[np.int64]:
        offsets, *positions, weights = links[run]
        ids = []
        for side, places, amounts in zip(text, positions, linked, strict=True):
            words = np.repeat(side.offsets[:-1][run * RUN :][:RUN], np.diff(offsets)) + places
            np.add.at(amounts, words, weights)
            ids.append(side.ids[words])
        return pair_keys(*ids)

    counter = PairCounter()
    for run, run_keys in zip(links, thread_stream(keys, range(len(links)), threads), strict=True):
        counter.add(run_keys, run.weights)
    source, target = thread_map(
        lambda side: _estimate_hmm(text[side], linked[side], jumps[side]), range(2), threads
    )
    return JointParameters(counter.table(), source, target, SAME_SPELLING, THRESHOLD)


def _estimate_hmm(
    side: EncodedText, linked: NDArray[np.float32], jumps: NDArray[np.float64]
) -> HmmParameters:
    """One direction's parameters. Every class, the unknown one too, gets one more count."""
    seen = np.bincount(side.ids, minlength=side.classes) + 1.0
    unlinked = np.bincount(side.ids, np.maximum(1 - linked, 0), minlength=side.classes) + 0.2
    first_guess = np.append(0.5 ** np.abs(np.arange(BAND) - REACH - 1), 0.5)
    overall = jumps.sum(axis=0) + first_guess
    smoothed = jumps + JUMP_SMOOTHING * overall / overall.sum()
    hmm = HmmParameters(
        totals=seen + 1,
        smoothing=np.sqrt(seen) / np.sqrt(seen).sum(),
        empty=unlinked / seen.sum(),
        jumps=smoothed / smoothed.sum(axis=1, keepdims=True),
    )
    return HmmParameters(*(array.astype(np.float32) for array in hmm))
