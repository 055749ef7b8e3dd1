"""What an open project has learnt so far, and the learner that keeps it up to date."""

import threading
from dataclasses import replace
from itertools import islice

from clausewise.annotation.contents import Files
from clausewise.annotation.guessing import guess
from clausewise.annotation.learning.background import Background
from clausewise.annotation.learning.learner import Learner, Learnt, Update
from clausewise.annotation.store import Store
from clausewise.corpus.treebank import specimen
from clausewise.errors import ClausewiseError


class Learning:
    """`learnt` starts as what the last session kept, or else as a first model."""

    def __init__(self, store: Store, files: Files, in_background: bool) -> None:
        self.learnt = Learnt()
        self._files, self._learner = files, Learner(store, files)
        self._in_background = in_background
        self._background: Background | None = None
        self._lock = threading.Lock()  # The background's updates come on a thread of their own.
        try:
            if kept := Learnt.kept(files):
                self._receive(vars(kept))
            else:
                for update in islice(self._learner.round(), 2):  # the model, and its first choices
                    self._receive(update)
                self.learnt.keep(files)
        except ClausewiseError as error:  # The labels must stay within reach of a damaged model.
            self.learnt = Learnt(failure=str(error))
        self.wake()

    def learn_now(self) -> None:
        for update in self._learner.round():
            self._receive(update)

    def wake(self) -> None:
        """Have the background learn from the store. If its process has ended, start another."""
        if self._background and self._background.is_alive:
            self._background.wake()
        elif self._in_background:
            if self._background:
                self._background.close()
            self._background = Background(self._files, self._receive)

    def close(self) -> None:
        self._in_background = False
        if self._background:
            self._background.close()
            self._background = None

    def _receive(self, update: Update) -> None:
        if labeller := update.get("labeller"):
            guess(labeller, specimen())  # A model's first guess is slow.
        with self._lock:
            self.learnt = replace(self.learnt, **update)
