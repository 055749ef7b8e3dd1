"""Each word in its context, as a frozen multilingual encoder sees it. Needs the `encoder` extra."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from clausewise.corpus.tokens import Tokens
from clausewise.errors import ClausewiseError
from clausewise.progress import track
from clausewise.syntax.extras import require_extra

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"
# A word's vector is the mean over its pieces in the layers at these shares of the encoder's depth.
DEPTHS = (2 / 3, 5 / 6)
_BATCH_PIECES = {"cpu": 1024, "cuda": 16384}
_LONGEST_WINDOW = 512
_MOST_PIECES_IN_WORD = 16

Window = list[list[int]]  # the pieces of some consecutive words of a sentence


class Encoder:
    """`name` is a model on the Hugging Face hub, or a folder. It is loaded at its first use."""

    def __init__(self, name: str = DEFAULT_ENCODER, depths: Sequence[float] = DEPTHS) -> None:
        for module in ("torch", "transformers"):
            require_extra(module, "encoder", "the `best-encoder` labeller")
        self.name = str(Path(name).resolve()) if Path(name).is_dir() else name
        self.depths = tuple(depths)
        self._lock = threading.RLock()  # the tokeniser cannot be shared, and PyTorch has threads

    def vectors(self, sentences: Tokens) -> np.ndarray:
        """float16[words, dimensions]. A sentence too long for the encoder is read in windows."""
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

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the weights, their precision and the layers that are read."""
        digest = hashlib.blake2b(repr(self._network.layers).encode(), digest_size=8)
        for name, weights in self._network.model.named_parameters():
            if "pooler" not in name:
                digest.update(weights.detach().flatten()[-256:].float().cpu().numpy().tobytes())
        return digest.hexdigest()

    @cached_property
    def _network(self) -> "_Network":
        try:
            return _Network(self.name, self.depths)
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


def best_device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def precision(device: str) -> Any:
    """Half precision is faster where the hardware has it, and far slower elsewhere."""
    import torch

    if device == "cuda":
        half = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        half = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if half else torch.float32


class _Network:
    """The tokeniser, and the layers up to the last one that is read."""

    def __init__(self, name: str, depths: Sequence[float]) -> None:
        import transformers

        # The layers that are left out would be reported as unexpected weights.
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.device = best_device()
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        self.layers = [max(1, round(share * config.num_hidden_layers)) for share in depths]
        config.num_hidden_layers = max(self.layers)
        model = transformers.AutoModel.from_pretrained(
            name,
            config=config,
            dtype=precision(self.device),
            use_safetensors=True,
            trust_remote_code=False,
        )
        self.model: Any = model.to(self.device).eval()
        self.tokeniser: Any = transformers.AutoTokenizer.from_pretrained(
            name, split_special_tokens=True, trust_remote_code=False
        )
        if None in (self.tokeniser.cls_token_id, self.tokeniser.sep_token_id):
            raise ValueError("it is not an encoder in the manner of BERT")
        # Two pieces mark the ends, and RoBERTa keeps two positions for padding.
        self.room = min(_LONGEST_WINDOW, config.max_position_embeddings - 2) - 2

    def pieces(self, words: list[str]) -> list[list[int]]:
        split = self.tokeniser(words, add_special_tokens=False)["input_ids"] if words else []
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
