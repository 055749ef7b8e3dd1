"""Training the classifier of `transfer.py`. Needs the `encoder` extra."""

import numpy as np
import torch

from clausewise.corpus.column import Column
from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.treebank import Treebank
from clausewise.roles.best.encoder.encoder import Encoder
from clausewise.roles.best.encoder.transfer import (
    ModelTransfer,
    contextual_views,
    inputs_of,
    scaling_of,
)
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller
from clausewise.roles.labeller.scorers import used_labels
from clausewise.roles.sampling import thinned_sentences
from clausewise.runtime.repeatable import repeatable

_MOST_WORDS = 150_000  # of the source language, since encoding is the slow part
_UNITS = 256
_BATCH = 256
_EPOCHS = 3
_FEWEST_STEPS = 100


def labelled_by(source: Labeller, trees: Treebank) -> RoleCorpus:
    """A stand-in for the source corpus, when there is only a model."""
    chosen = trees.select(thinned_sentences(trees, _MOST_WORDS))
    return source.label(RoleCorpus.unlabelled(chosen)).corpus


def learn_transfer(encoder: Encoder, source_corpus: RoleCorpus, seed: int) -> ModelTransfer:
    examples = source_corpus.select(thinned_sentences(source_corpus.trees, _MOST_WORDS))
    inputs = inputs_of(contextual_views(encoder, Frames.of(examples)))
    scaling = scaling_of(inputs)
    inputs -= scaling[0]
    inputs *= scaling[1]
    with repeatable(seed):
        return ModelTransfer(encoder, scaling, *_fit(torch.from_numpy(inputs), examples.roles))


def _fit(inputs: torch.Tensor, roles: Column) -> list[np.ndarray]:
    """The weights of both layers, fitted by AdamW with a rate that falls in a line to zero."""
    labels = used_labels(roles)
    targets = torch.from_numpy(roles.recode(labels).astype(np.int64))
    hidden, output = torch.nn.Linear(inputs.shape[1], _UNITS), torch.nn.Linear(_UNITS, len(labels))
    network = torch.nn.Sequential(hidden, torch.nn.ReLU(), torch.nn.Dropout(0.2), output)
    epochs = max(_EPOCHS, _FEWEST_STEPS * min(_BATCH, len(inputs)) // len(inputs))
    batches = [rows for _ in range(epochs) for rows in torch.randperm(len(inputs)).split(_BATCH)]
    optimiser = torch.optim.AdamW(network.parameters(), lr=1e-3, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, len(batches))
    for rows in batches:
        optimiser.zero_grad()
        scores = network(inputs[rows])
        torch.nn.functional.cross_entropy(scores, targets[rows], label_smoothing=0.05).backward()
        optimiser.step()
        schedule.step()
    return [
        torch.vstack([layer.weight.T, layer.bias]).detach().numpy() for layer in (hidden, output)
    ]
