"""Training the network of `network.py` with PyTorch, on one thread so that a seed fixes it."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from clausewise.learning.levels import rounded
from clausewise.progress import track
from clausewise.runtime.repeatable import repeatable
from clausewise.settings.methods import ParserSettings
from clausewise.syntax.fast.network import (
    DISTANCE_CLASSES,
    SPELLING_STEP,
    SPELLINGS,
    Network,
    distance_classes,
)
from clausewise.syntax.fast.tagset import UNLABELLED

WARM_UP = 0.03
TASK_WEIGHTS = {"heads": 1.0, "relations": 1.0, "upos": 0.5, "morphology": 0.5, "xpos": 0.25}


class TrainingTrees(NamedTuple):
    """A treebank as the arrays that training reads."""

    offsets: NDArray[np.int64]
    forms: NDArray[np.int32]  # for each word, its row in `spellings` and `vectors`
    spellings: NDArray[np.int64]
    vectors: NDArray[np.float32]
    heads: NDArray[np.int64]  # within the sentence; the root is its own head
    classes: dict[str, NDArray[np.int64]]  # for each output layer, each word's class


class ParserModule(nn.Module):
    """The network as a PyTorch module."""

    def __init__(self, spellings: int, classes: dict[str, int], settings: ParserSettings) -> None:
        super().__init__()
        self.settings = settings
        hidden, small = settings.hidden_size, settings.projection_size
        self.spellings = nn.EmbeddingBag(spellings, settings.spelling_size, mode="sum")
        nn.init.normal_(self.spellings.weight, std=0.1)
        widths = [settings.spelling_size + settings.vector_size]
        widths += [2 * hidden] * (settings.layers - 1)
        # One module for each direction: padding then always comes last, and packing is slow.
        self.forwards = nn.ModuleList(nn.LSTM(width, hidden) for width in widths)
        self.backwards = nn.ModuleList(nn.LSTM(width, hidden) for width in widths)
        self.dependents = nn.Linear(2 * hidden, small)
        self.heads = nn.Linear(2 * hidden, small)
        self.biaffine = nn.Linear(small, small)
        self.distances = nn.Linear(small, DISTANCE_CLASSES)
        self.as_dependent = nn.Linear(2 * hidden, small)
        self.as_head = nn.Linear(2 * hidden, small)
        self.relations = nn.Linear(small, classes["relations"])
        self.tags = nn.Linear(2 * hidden, small)
        self.upos = nn.Linear(small, classes["upos"])
        self.morphology = nn.Linear(small, classes["morphology"])
        self.xpos = nn.Linear(small, classes["xpos"])

    def to_network(self) -> Network:
        weights = {name: value.numpy() for name, value in self.state_dict().items()}
        return Network(weights, self.settings.layers)

    def embed(self, spellings: Tensor, vectors: Tensor) -> Tensor:
        """Inputs [positions, sentences, width]. Training hides words, to prepare for new ones."""
        if self.training:
            rate = self.settings.word_dropout
            spellings = spellings.clone()
            spellings[..., 0] *= torch.rand(spellings.shape[:2]) > rate
            vectors = vectors * (torch.rand(*vectors.shape[:2], 1) > rate / 2)
        embedded = self.spellings(spellings.flatten(0, 1)).unflatten(0, spellings.shape[:2])
        if self.training:
            embedded = embedded * (torch.rand(*embedded.shape[:2], 1) > rate / 2)
        return torch.cat([embedded, vectors], dim=2)

    def encode(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """The top layer's states [sentences, positions, width]."""
        positions, sentences = torch.arange(len(inputs))[:, None], torch.arange(len(lengths))
        mirror = (((lengths - 1 - positions) % len(inputs)) * len(lengths) + sentences).flatten()

        def reverse(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, mirror).view_as(values)

        states = inputs
        for layer, (ahead, back) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            dropped = self._drop(states, shared_along=0)
            output = torch.cat([ahead(dropped)[0], reverse(back(reverse(dropped))[0])], dim=2)
            states = states + output if layer else output
        return self._drop(states, shared_along=0).transpose(0, 1).contiguous()

    def arc_scores(self, states: Tensor) -> Tensor:
        dependents = self._drop(self.dependents(states).relu())
        heads = self._drop(self.heads(states).relu())
        # Single precision: a new shape costs a compilation in half precision.
        with torch.autocast("cpu", enabled=False):
            dependents, heads = dependents.float(), heads.float()
            scores = self.biaffine(dependents) @ heads.transpose(1, 2)
            classes = torch.from_numpy(distance_classes(states.shape[1])).expand_as(scores)
            return scores + self.distances(dependents).gather(2, classes)

    def class_scores(self, states: Tensor, heads: Tensor) -> dict[str, Tensor]:
        governors = heads + torch.arange(len(heads))[:, None] * heads.shape[1]
        as_head = self.as_head(states).flatten(0, 1).index_select(0, governors.flatten())
        as_dependent = self.as_dependent(states)
        pairs = self._drop((as_dependent + as_head.view_as(as_dependent)).relu())
        tags = self.tags(states).relu()
        return {
            "relations": self.relations(pairs),
            "upos": self.upos(tags),
            "morphology": self.morphology(tags),
            "xpos": self.xpos(tags),
        }

    def loss(self, examples: TrainingTrees, sentences: NDArray[np.int64]) -> Tensor:
        starts = examples.offsets[sentences, None]
        lengths = examples.offsets[sentences + 1, None] - starts
        positions = np.arange(lengths.max())
        present = positions < lengths
        words = starts + positions * present
        forms = examples.forms[words.T]
        inputs = self.embed(
            *map(torch.from_numpy, (examples.spellings[forms], examples.vectors[forms]))
        )
        states = self.encode(inputs, torch.from_numpy(lengths[:, 0]))
        scores = self.class_scores(states, torch.from_numpy(examples.heads[words]))
        scores["heads"] = self.arc_scores(states) - torch.from_numpy(~present[:, None]) * 1e4
        total = torch.zeros(())
        for name, truth in {"heads": examples.heads, **examples.classes}.items():
            target = torch.from_numpy(np.where(present, truth[words], UNLABELLED)).flatten()
            total += TASK_WEIGHTS[name] * functional.cross_entropy(
                scores[name].flatten(0, 1), target, ignore_index=UNLABELLED, reduction="sum"
            )
        return total / self.settings.batch_words

    def _drop(self, values: Tensor, shared_along: int = 1) -> Tensor:
        """Dropout with one mask for all the words of a sentence."""
        if not self.training:
            return values
        shape = list(values.shape)
        shape[shared_along] = 1
        return values * functional.dropout(values.new_ones(shape), self.settings.dropout)


def fit_network(
    examples: TrainingTrees, spellings: int, classes: dict[str, int], settings: ParserSettings
) -> Network:
    """The network, trained by AdamW at a rate that warms up and then falls in a line to zero."""
    batches = _schedule(np.diff(examples.offsets), settings)
    # Half precision is faster where the processor has it, and far slower elsewhere.
    half = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    with repeatable(settings.seed):
        module = ParserModule(spellings, classes, settings)
        optimiser = torch.optim.AdamW(
            module.parameters(), betas=(0.9, 0.95), weight_decay=settings.weight_decay, fused=True
        )
        for step, sentences in enumerate(track(batches, "Training the parser")):
            done = (step + 0.5) / len(batches)
            optimiser.param_groups[0]["lr"] = settings.learning_rate * min(done / WARM_UP, 1 - done)
            with torch.autocast("cpu", torch.bfloat16, enabled=half):
                loss = module.loss(examples, sentences)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
    # Rounding makes the stored weights small, and costs no accuracy.
    network = module.half().float().to_network()
    network.weights[SPELLINGS] = rounded(network.weights[SPELLINGS], SPELLING_STEP)
    return network


def _schedule(lengths: NDArray[np.int64], settings: ParserSettings) -> list[NDArray[np.int64]]:
    """Every batch of the training, each of sentences of about one length."""
    random = np.random.default_rng(settings.seed)
    words = min(settings.max_training_words, settings.max_passes * int(lengths.sum()))
    steps = max(settings.max_passes, words // settings.batch_words)
    batches: list[NDArray[np.int64]] = []
    while len(batches) < steps:
        order = random.permutation(len(lengths))
        order = order[np.argsort(lengths[order], kind="stable")]
        batch_of = np.cumsum(lengths[order]) // settings.batch_words
        groups = np.split(order, np.flatnonzero(np.diff(batch_of)) + 1)
        batches += [groups[group] for group in random.permutation(len(groups))]
    return batches[:steps]
