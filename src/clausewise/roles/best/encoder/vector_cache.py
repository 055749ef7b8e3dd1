"""An encoder that reads each sentence only once: in memory, or in a folder from run to run."""

import hashlib
import json
from pathlib import Path

import numpy as np

from clausewise.corpus.tokens import Tokens
from clausewise.patterns import are_offsets
from clausewise.roles.best.encoder.encoder import Encoder
from clausewise.store import Bundle, is_model, load_model, save_model

_KIND = "word vectors"


class CachedEncoder(Encoder):
    """An encoder with a cache. Each batch of new sentences is a shard, so jobs can share it."""

    def __init__(self, name: str, folder: Path | None = None) -> None:
        super().__init__(name)
        # Loading now refuses a wrong name before any long work.
        version = f"{self.fingerprint}-{self._network.model.dtype}"
        self._shards = None if folder is None else folder / version
        self._known = self._read_shards()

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

    def _read_shards(self) -> dict[str, np.ndarray]:
        known: dict[str, np.ndarray] = {}
        if self._shards is not None:
            # A shard that is still being written has a longer name.
            for shard in filter(is_model, sorted(self._shards.glob("?" * 32))):
                known |= _by_sentence(load_model(shard, _KIND))
        return known

    def _keep(self, shard: Bundle) -> None:
        self._known.update(_by_sentence(shard))
        if self._shards is not None:
            folder = self._shards / _digest(shard.strings["keys"])
            # Another job may have stored the same sentences, and a third be reading them.
            if not is_model(folder):
                save_model(folder, _KIND, shard)


def _digest(strings: list[str]) -> str:
    return hashlib.blake2b(json.dumps(strings).encode(), digest_size=16).hexdigest()


def _by_sentence(shard: Bundle) -> dict[str, np.ndarray]:
    keys, vectors = shard.strings["keys"], shard.array("vectors", np.float16, [None, None])
    offsets = shard.array("offsets", np.int64, [len(keys) + 1])
    shard.require(are_offsets(offsets, len(vectors)), "offsets")
    return dict(zip(keys, np.split(vectors, offsets[1:-1]), strict=True))
