"""Each word in its context, as a frozen multilingual encoder sees it. Needs the `encoder` extra."""

import hashlib
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from isal import isal_zlib

from clausewise.corpus.tokens import Tokens
from clausewise.errors import ClausewiseError, InputError
from clausewise.patterns import Between
from clausewise.progress import track
from clausewise.runtime.extras import require_extra
from clausewise.settings.methods import Encoding
from clausewise.store import Bundle

DEFAULT_ENCODER = Encoding.name
# A word's vector is the mean over its pieces in the layers at these shares of the encoder's depth.
DEPTHS = (2 / 3, 5 / 6)
_BATCH_PIECES = {"cpu": 1024, "cuda": 16384}
_LONGEST_WINDOW = 512
_MOST_PIECES_IN_WORD = 16

Window = list[list[int]]  # the pieces of some consecutive words of a sentence


def require_encoder() -> None:
    for module in ("torch", "transformers"):
        require_extra(module, "encoder", "the `best-encoder` labeller")


class Encoder:
    """A frozen encoder from the Hugging Face hub or a folder, loaded at its first use."""

    def __init__(self, name: str = DEFAULT_ENCODER, depths: Sequence[float] = DEPTHS) -> None:
        require_encoder()
        self.name = str(Path(name).resolve()) if Path(name).is_dir() else name
        self.depths = tuple(depths)
        self._lock = threading.RLock()  # the tokeniser cannot be shared, and PyTorch has threads

    def vectors(self, sentences: Tokens) -> np.ndarray:
        """Each word's vector, as float16[words, dimensions]. Long sentences are read in windows."""
        with self._lock:
            return self._encode(list(self._windows(sentences)))

    def _encode(self, windows: Sequence[Window]) -> np.ndarray:
        starts = np.cumsum([0, *map(len, windows)])
        vectors = np.empty((starts[-1], self._network.model.config.hidden_size), np.float16)
        for batch in track(list(self._batches(windows)), "Encoding"):
            encoded = self._network.encode([windows[at] for at in batch])
            for at, rows in zip(batch, encoded, strict=True):
                vectors[starts[at] : starts[at + 1]] = rows
        return vectors

    @property
    def fingerprint(self) -> str:
        """A hash of every weight in the layers that are read, the same on every machine."""
        return self._network.fingerprint

    def to_metadata(self) -> dict[str, Any]:
        """What a model stores of its encoder."""
        return {"encoder": self.name, "depths": list(self.depths), "fingerprint": self.fingerprint}

    def _load(self) -> "_Network":
        return _Network(self.name, self.depths)

    @cached_property
    def _network(self) -> "_Network":
        try:
            return self._load()
        except (OSError, ValueError) as error:
            cause = str(error).strip().split("\n")[0]
            raise ClausewiseError(f"cannot load the encoder {self.name!r}: {cause}") from None

    def _windows(self, sentences: Tokens) -> Iterator[Window]:
        words = sentences.words.compacted()
        pieces = self._network.pieces(words.vocabulary)
        for start, stop in zip(sentences.offsets[:-1], sentences.offsets[1:], strict=True):
            window: Window = []
            size = 0
            for word in words.ids[start:stop]:
                if size + len(pieces[word]) > self._network.room:
                    yield window
                    window, size = [], 0
                window.append(pieces[word])
                size += len(pieces[word])
            if window:
                yield window

    def _batches(self, windows: Sequence[Window]) -> Iterator[np.ndarray]:
        """Windows of like length, so that little is padded."""
        sizes = np.array([sum(map(len, window)) + 2 for window in windows], np.int64)
        order = np.argsort(-sizes, kind="stable")
        while len(order):
            count = max(1, _BATCH_PIECES[self._network.device] // sizes[order[0]])
            yield order[:count]
            order = order[count:]


class StoredEncoder(Encoder):
    """The encoder that a model names. Its weights must be those that the model learnt from.

    A model of format 1 has no fingerprint, and learnt from pieces with no space before a word.
    """

    def __init__(self, bundle: Bundle, dimensions: int) -> None:
        super().__init__(bundle.value("encoder", str), bundle.value("depths", [Between(0, 1)]))
        bundle.require(self.depths, "depths", "is empty")
        self._bundle, self._dimensions = bundle, dimensions
        self._expected = (
            bundle.value("fingerprint", str) if "fingerprint" in bundle.metadata else None
        )

    def to_metadata(self) -> dict[str, Any]:
        return dict(self._bundle.metadata)

    def _load(self) -> "_Network":
        network = _Network(self.name, self.depths, mark_words=self._expected is not None)
        is_same = self._expected in (None, network.fingerprint)
        if not is_same or network.model.config.hidden_size != self._dimensions:
            cause = f"was trained with other weights than the encoder {self.name!r} has now"
            raise InputError(self._bundle.folder, None, f"{cause}; restore them, or train again")
        return network


def best_device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def precision(device: str) -> Any:
    """The type to compute in: bfloat16 where the hardware has it, since it is slow elsewhere."""
    import torch

    if device == "cuda":
        half = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        half = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if half else torch.float32


def _fingerprint(layers: list[int], tensors: Iterable[Any]) -> str:
    """A hash of float32 weights, before they are rounded for a device."""
    checksums = [isal_zlib.crc32(tensor.contiguous().numpy()) for tensor in tensors]
    return hashlib.blake2b(repr((layers, checksums)).encode(), digest_size=8).hexdigest()


class _Network:
    """The tokeniser, and the layers up to the last one that is read."""

    def __init__(self, name: str, depths: Sequence[float], mark_words: bool = True) -> None:
        import torch
        import transformers

        # The layers that are left out would be reported as unexpected weights.
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.device = best_device()
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        self.layers = [max(1, round(share * config.num_hidden_layers)) for share in depths]
        config.num_hidden_layers = max(self.layers)
        model, report = transformers.AutoModel.from_pretrained(
            name,
            config=config,
            dtype=torch.float32,
            output_loading_info=True,
            use_safetensors=True,
            trust_remote_code=False,
        )
        # The pooler is never read, and a checkpoint that lacks one gets random weights for it.
        for missing in sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise ValueError(f"it has no weights for {missing}")
        named = {key: value for key, value in model.named_parameters() if "pooler" not in key}
        self.fingerprint = _fingerprint(self.layers, (named[key].detach() for key in sorted(named)))
        for weights in model.parameters():
            weights.data = weights.data.to(precision(self.device))
        self.model: Any = model.to(self.device).eval()
        self.tokeniser: Any = transformers.AutoTokenizer.from_pretrained(
            name, split_special_tokens=True, trust_remote_code=False
        )
        if None in (self.tokeniser.cls_token_id, self.tokeniser.sep_token_id):
            raise ValueError("it is not an encoder in the manner of BERT")
        # Two pieces mark the ends, and RoBERTa keeps two positions for padding.
        self.room = min(_LONGEST_WINDOW, config.max_position_embeddings - 2) - 2
        # A byte-level tokeniser sees that a word starts only by the space before it.
        alone, second, both = self._split(["a", "word", "a word"])
        self.word_start = " " if mark_words and alone + second != both else ""

    def _split(self, texts: list[str]) -> list[list[int]]:
        return self.tokeniser(texts, add_special_tokens=False)["input_ids"] if texts else []

    def pieces(self, words: list[str]) -> list[list[int]]:
        split = self._split([self.word_start + word for word in words])
        return [ids[:_MOST_PIECES_IN_WORD] or [self.tokeniser.unk_token_id] for ids in split]

    def encode(self, windows: Sequence[Window]) -> Iterator[np.ndarray]:
        import torch

        first, last = self.tokeniser.cls_token_id, self.tokeniser.sep_token_id
        rows = [[first, *chain.from_iterable(window), last] for window in windows]
        batch = self.tokeniser.pad({"input_ids": rows}, padding_side="right", return_tensors="pt")
        with torch.inference_mode():
            hidden = self.model(**batch.to(self.device), output_hidden_states=True).hidden_states
            states = torch.stack([hidden[layer].float() for layer in self.layers]).mean(0).cpu()
        for window, row, state in zip(windows, rows, states.numpy(), strict=True):
            sizes = np.array([len(pieces) for pieces in window])
            yield (
                np.add.reduceat(state[1 : len(row) - 1], np.cumsum(sizes) - sizes) / sizes[:, None]
            )
