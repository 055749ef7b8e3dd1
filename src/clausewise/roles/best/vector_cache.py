"""An encoder that reads each sentence only once: in memory, or in a folder from run to run."""

import hashlib
import json
import threading
from functools import cached_property
from pathlib import Path

import numpy as np

from clausewise.corpus.tokens import Tokens
from clausewise.roles.best.encoder import Encoder
from clausewise.store import Bundle, is_model, load_model, save_model

_KIND = "word vectors"


class CachedEncoder(Encoder):
    """Each batch of new sentences becomes one shard, so jobs can share a folder."""

    def __init__(self, name: str, folder: Path | None = None) -> None:
        super().__init__(name)
        self._folder = folder
        self._lock = threading.Lock()

    def vectors(self, sentences: Tokens) -> np.ndarray:
        keys = [_digest(sentences[at]) for at in range(len(sentences))]
        with self._lock:
            new = {key: at for at, key in enumerate(keys) if key not in self._known}
            if new or not keys:
                fresh = sentences.select(list(new.values()))
                arrays = {"offsets": fresh.offsets, "vectors": super().vectors(fresh)}
                if not keys:
                    return arrays["vectors"]
                self._keep(Bundle(arrays=arrays, strings={"keys": list(new)}))
        return np.concatenate([self._known[key] for key in keys])

    @cached_property
    def _known(self) -> dict[str, np.ndarray]:
        known: dict[str, np.ndarray] = {}
        if self._folder is not None:
            # A shard that is still being written has a longer name.
            for shard in filter(is_model, sorted((self._folder / self.fingerprint).glob("?" * 32))):
                known |= _by_sentence(load_model(shard, _KIND))
        return known

    def _keep(self, shard: Bundle) -> None:
        self._known.update(_by_sentence(shard))
        if self._folder is not None:
            save_model(
                self._folder / self.fingerprint / _digest(shard.strings["keys"]), _KIND, shard
            )


def _digest(strings: list[str]) -> str:
    return hashlib.blake2b(json.dumps(strings).encode(), digest_size=16).hexdigest()


def _by_sentence(shard: Bundle) -> dict[str, np.ndarray]:
    rows = np.split(shard.arrays["vectors"], shard.arrays["offsets"][1:-1])
    return dict(zip(shard.strings["keys"], rows, strict=True))
