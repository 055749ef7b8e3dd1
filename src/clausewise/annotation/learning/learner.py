"""One round of learning: a new model, the sentences to show next, disagreements, and the curve."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import msgspec
import numpy as np

from clausewise.annotation.contents import Contents, Files, for_model
from clausewise.annotation.frames import count_labels
from clausewise.annotation.guessing import worth_showing
from clausewise.annotation.learning.curve import (
    Curve,
    earlier_sizes,
    learning_curve,
    sentence_counts,
)
from clausewise.annotation.learning.disagreements import Outlier, outliers
from clausewise.annotation.learning.training import Trainer
from clausewise.annotation.store import Entry, Store
from clausewise.corpus.ragged import offsets_of
from clausewise.corpus.roles import RoleCorpus
from clausewise.errors import InputError
from clausewise.evaluation.role_scores import score_roles
from clausewise.roles.labeller.calibration import Calibration, Evidence, fit_coefficients
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.suggestion import choose_for_editing
from clausewise.store import Bundle, load_model, save_model

_KEPT = "latest"  # a folder that only saves time, and is no part of the format
_KEPT_KIND = "annotation state"
_QUEUE = 40
_CANDIDATE_WORDS = 30_000
_ROUNDS_OF_CANDIDATES = 10
_RECENT_GUESSES = 500

Update = dict[str, Any]
"""New values for some fields of `Learnt`."""


@dataclass(frozen=True)
class Learnt:
    """The latest that has been learnt. Its roles are keys."""

    labeller: Labeller | None = None
    labels: int = 0
    clock: int = -1  # of the store, when the labeller's labels were read
    queue: list[int] = field(default_factory=list)
    outliers: list[Outlier] = field(default_factory=list)
    curve: Curve = field(default_factory=Curve)
    failure: str | None = None

    def keep(self, files: Files) -> None:
        """Save what lets the next session start with guesses, if the disk allows."""
        if self.labeller is None:
            return
        state = files.contents, self.labels, self.queue, self.outliers, self.curve
        bundle = Bundle({"state": msgspec.to_builtins(state)})
        bundle.parts["labeller"] = self.labeller.to_bundle()
        for unfinished in files.folder.glob(f".*-{_KEPT}"):  # of a process that was killed
            shutil.rmtree(unfinished, ignore_errors=True)
        with suppress(OSError, InputError):
            save_model(files.folder / _KEPT, _KEPT_KIND, bundle)

    @classmethod
    def kept(cls, files: Files) -> "Learnt | None":
        """What was kept, if it is whole and the project has been given nothing new since."""
        form = tuple[Contents, int, list[int], list[Outlier], Curve]
        with suppress(OSError, InputError, msgspec.ValidationError):
            bundle = load_model(files.folder / _KEPT, _KEPT_KIND)
            contents, labels, *others = msgspec.convert(bundle.metadata["state"], form)
            if contents == files.contents:
                return cls(Labeller.from_bundle(bundle.parts["labeller"]), labels, -1, *others)
        return None


class Learner:
    """Learns from a store's accepted labels, and keeps what the next round can use again."""

    def __init__(self, store: Store, files: Files) -> None:
        self.store, self.files = store, files
        self.clock = -1  # of the store, at the start of the last round that was finished
        self._labeller: Labeller | None = None
        self._known: set[int] | None = None  # the sentences that were accepted then
        self._outcomes = np.zeros((3, 0))  # of recent guesses: their `Evidence`, and if right
        self._earlier: dict[int, tuple[object, Labeller | None]] = {}
        self._candidates: tuple[np.ndarray, Frames] | None = None
        self._rounds = 0

    @property
    def is_behind(self) -> bool:
        self.store.sync()
        return self.store.taught > self.clock

    def round(self) -> Iterator[Update]:
        """What is learnt from the store as it is now, the most urgent first."""
        store, files = self.store, self.files
        clock, accepted = store.clock, store.accepted()
        trainer = Trainer(files, store.roles.merged_keys, store.rolesets)
        taught = {sentence: entry for sentence, entry in accepted.items() if not entry.held_aside}
        corpus = trainer.examples(taught)
        self._judge_guesses(trainer, accepted)
        self._labeller = labeller = trainer.train(corpus)
        if labeller and self._outcomes.size:
            role, argument, right = self._outcomes
            coefficients = fit_coefficients(Evidence(role, argument), right)
            labeller = replace(labeller, calibration=Calibration({"nothing": coefficients}))
        yield {"labeller": labeller, "labels": len(corpus.arguments), "clock": clock}
        yield {"queue": self._queue(labeller) if labeller else []}
        ids = np.array(list(accepted), np.int64)
        yield {"outliers": outliers(trainer.examples(accepted), ids, files.has_trees)}
        # A copy of a sentence that the model has learnt would flatter it.
        is_new = ~np.isin(files.keys[ids], files.keys[list(taught)])
        test = {sentence: accepted[sentence] for sentence in ids[is_new].tolist()}
        yield from self._curves(trainer, taught, trainer.examples(test), clock)
        self.clock = clock

    def _judge_guesses(self, trainer: Trainer, accepted: dict[int, Entry]) -> None:
        """Note how the last model did on the sentences since, to calibrate the next one's doubt."""
        known, self._known = self._known, set(accepted)
        new = {id_: one for id_, one in accepted.items() if id_ not in (known or ())}
        new = {id_: one for id_, one in new.items() if not one.held_aside}
        if self._labeller and new:
            gold = trainer.examples(dict(islice(new.items(), _RECENT_GUESSES)))
            scores, evidence = worth_showing(self._labeller, Frames.of(gold), "nothing")
            outcomes = np.stack([*evidence, score_roles(gold, scores.labelled()).right])
            self._outcomes = np.hstack([self._outcomes, outcomes])[:, -_RECENT_GUESSES:]

    def _queue(self, labeller: Labeller) -> list[int]:
        """The best of a random part of the pool, which changes every few rounds."""
        files, seen = self.files, list(self.store.entries)
        if self._candidates is None or self._rounds % _ROUNDS_OF_CANDIDATES == 0:
            unseen = np.flatnonzero(~files.held_aside & ~np.isin(files.keys, files.keys[seen]))
            order = np.random.default_rng([files.seed, len(seen)]).permutation(unseen)
            chosen = order[offsets_of(files.pool.lengths[order])[:-1] < _CANDIDATE_WORDS]
            trees = for_model(files.trees(chosen))
            self._candidates = chosen, Frames.of(RoleCorpus.unlabelled(trees))
        self._rounds += 1
        ids, frames = self._candidates
        is_free = ~np.isin(files.keys[ids], files.keys[seen])
        if not is_free.any():
            return []
        ranked = choose_for_editing(labeller, frames, _QUEUE + int((~is_free).sum()))
        return [int(ids[row]) for row in ranked if is_free[row]][:_QUEUE]

    def _curves(
        self, trainer: Trainer, taught: dict[int, Entry], test: RoleCorpus, clock: int
    ) -> Iterator[Update]:
        """The curve. Earlier models are trained again if their labels have been corrected."""
        items, frames = list(taught.items()), Frames.of(test)
        imported = sum(count_labels(entry.labels) for _, entry in items if entry.imported)
        first = sum(entry.imported for _, entry in items)
        totals = offsets_of([count_labels(entry.labels) for _, entry in items[first:]])
        models = {int(totals[-1]): self._labeller}
        for size in reversed(earlier_sizes(int(totals[-1])) if len(test.arguments) else []):
            count = int(np.searchsorted(totals, size))
            if totals[count] in models:
                continue
            part = dict(items[: first + count])
            basis = [(id_, one.labels) for id_, one in part.items()], trainer
            if size not in self._earlier or self._earlier[size][0] != basis:
                self._earlier[size] = basis, trainer.train(trainer.examples(part))
                self.store.sync()
                if self.store.taught > clock:
                    return  # A new model comes first, and its round will go on from here.
            models[int(totals[count])] = self._earlier[size][1]
        counts = {
            size: sentence_counts(test, model.analyse(frames, "nothing")[0].labelled())
            for size, model in models.items()
            if model and len(test.arguments)
        }
        yield {"curve": learning_curve(counts, imported, self.files.seed)}
