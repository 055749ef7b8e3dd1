"""Repeatable training with PyTorch, which is an extra."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """One thread and a fixed seed, without changing either for the caller."""
    threads = torch.get_num_threads()
    gpus = [torch.cuda.current_device()] if torch.cuda.is_initialized() else []
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=gpus):
            for generator in (
                torch.default_generator,
                *(torch.cuda.default_generators[at] for at in gpus),
            ):
                generator.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)
