"""Which sentence comes next: the model's choice, or now and then one that is held aside."""

from collections.abc import Mapping, Sequence

import numpy as np

from clausewise.annotation.contents import Files
from clausewise.annotation.store import Entry

# Sentences are held aside until they have this share of the words. The first waits for a few more.
_HELD_ASIDE_WORDS = 0.08
_FIRST_WORDS = 60
_EASY_LENGTHS = range(6, 26)  # of the sentences that come first while no model chooses


def current_sentence(entries: Mapping[int, Entry]) -> int | None:
    """The unfinished sentence that was worked on last."""
    waiting = (id_ for id_, one in entries.items() if one.queued and one.status == "open")
    return max(waiting, key=lambda number: entries[number].clock, default=None)


class Order:
    """The pool in a random order, for where the model has no say."""

    def __init__(self, files: Files, entries: Mapping[int, Entry]) -> None:
        self._lengths = files.pool.lengths
        shuffled = np.random.default_rng(files.seed).permutation(len(self._lengths))
        # A corpus that came after the text may have labelled some of its sentences.
        imported = [id_ for id_, one in entries.items() if one.imported]
        shuffled = shuffled[~np.isin(files.keys[shuffled], files.keys[imported])]
        is_aside = files.held_aside[shuffled]
        self._aside, others = shuffled[is_aside], shuffled[~is_aside]
        is_easy = np.isin(self._lengths[others], _EASY_LENGTHS)
        self._others = np.append(others[is_easy], others[~is_easy])

    def choose(self, entries: Mapping[int, Entry], suggested: Sequence[int]) -> int | None:
        """A sentence that has been neither accepted nor skipped, if there is one."""
        is_free = np.ones(len(self._lengths), np.bool_)
        is_free[[id_ for id_, one in entries.items() if one.status != "open"]] = False
        own = [id_ for id_, one in entries.items() if one.labels is not None and not one.imported]
        aside_words = self._lengths[[id_ for id_ in own if entries[id_].held_aside]].sum()
        orders = [np.array(suggested, np.int64), self._others, self._aside]
        if aside_words < _HELD_ASIDE_WORDS * (self._lengths[own].sum() - _FIRST_WORDS):
            orders.insert(0, self._aside)
        return next((int(one) for order in orders for one in order[is_free[order]][:1]), None)
