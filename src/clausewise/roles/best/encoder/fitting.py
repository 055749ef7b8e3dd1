"""Training the network on all that a corpus shows: its trees, frames and spans."""

import threading
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from clausewise.corpus.roles import RoleCorpus
from clausewise.progress import track
from clausewise.roles.best.encoder.encoder import Encoder, best_device
from clausewise.roles.best.encoder.inputs import (
    PREDICATE_TEMPLATES,
    ROLE_TEMPLATES,
    Batch,
    EncodedText,
    PairTable,
)
from clausewise.roles.best.encoder.network import RELATIONS, Network, Reading
from clausewise.roles.best.encoder.spans import edges_of
from clausewise.roles.labeller.arguments import are_arguments, candidate_arguments
from clausewise.roles.labeller.frames import Frames
from clausewise.runtime.repeatable import repeatable

SHAPES = [(up, down) for up in range(5) for down in range(5) if up + down <= 5]
"""The tree paths that are searched for arguments: far enough to get round a wrong attachment."""

_UNKNOWN = -1
_WARM_UP = 0.05
_RANDOM_STATE = threading.Lock()  # PyTorch has one for all threads


class Schedule(NamedTuple):
    """How a corpus is learnt."""

    epochs: int
    rate: float
    batch_words: int
    syntax_weight: float  # of the loss on the corpus's trees
    tree_share: float  # of the sentences whose tree the scorers are shown
    output_haste: float = 1.0  # multiplies the rate of the roles' output layer


class _Lesson:
    """What the network should say of a corpus."""

    def __init__(self, corpus: RoleCorpus, gold: Frames, labels: list[str]) -> None:
        trees, words = corpus.trees, np.arange(gold.words.count)
        heads = np.where(trees.parent < 0, words, trees.parent) - trees.offsets[trees.sentence_of]
        relations = trees.deprel.map(lambda name: name.partition(":")[0]).recode(
            RELATIONS, _UNKNOWN
        )
        self.syntax = heads, relations.astype(np.int64)
        self.words = PairTable(Frames.of_words(gold.words, words), PREDICATE_TEMPLATES)
        self.is_predicate = np.isin(words, corpus.predicates)
        self.candidates = PairTable(candidate_arguments(gold, SHAPES))
        self.is_argument = are_arguments(self.candidates.frames, gold)
        self.arguments = PairTable(gold, ROLE_TEMPLATES)
        self.roles = corpus.roles.recode(labels).astype(np.int64)
        self.edges = None
        if corpus.spans is not None:
            stated, ruled = edges_of(corpus), edges_of(replace(corpus, spans=None))
            own = (corpus.arguments - trees.offsets[trees.sentence_of[corpus.arguments]])[:, None]
            stated[((stated - own) * [-1, 1] < 0).any(axis=1)] = _UNKNOWN  # without its head
            self.edges = stated, ruled

    def loss(self, network: Network, batch: Batch, schedule: Schedule) -> Tensor:
        reading = network.read(batch, schedule.tree_share)
        total = schedule.syntax_weight * self._syntax_loss(reading, batch)
        for weight, table, odds_of, truth in (
            (0.5, self.words, network.predicate_odds, self.is_predicate),
            (1.0, self.candidates, network.argument_odds, self.is_argument),
        ):
            if len((pairs := table.of(batch)).rows):
                odds, wanted = odds_of(reading, pairs), batch.tensor(truth[pairs.rows]).float()
                total = total + weight * functional.binary_cross_entropy_with_logits(
                    odds, wanted, reduction="sum"
                )
        if len((pairs := self.arguments.of(batch)).rows):
            states, roles = network.role_states(reading, pairs), self.roles[pairs.rows]
            total = total + _surprise(network.role_scores(states), batch.tensor(roles), 0.05)
            if self.edges is not None:
                stated, ruled = (batch.tensor(edges[pairs.rows]) for edges in self.edges)
                scores = network.edge_scores(reading, pairs, states, ruled)
                total = total + 0.5 * _surprise(scores, stated)
        return total

    def _syntax_loss(self, reading: Reading, batch: Batch) -> Tensor:
        heads, relations = (
            batch.tensor(known[batch.words]).masked_fill(~reading.is_word, _UNKNOWN)
            for known in self.syntax
        )
        return _surprise(reading.heads, heads) + _surprise(reading.relations, relations)


def _surprise(scores: Tensor, truth: Tensor, smoothing: float = 0.0) -> Tensor:
    return functional.cross_entropy(
        scores.flatten(0, -2),
        truth.flatten(),
        ignore_index=_UNKNOWN,
        reduction="sum",
        label_smoothing=smoothing,
    )


def fit_network(
    encoder: Encoder,
    start: Network | None,
    corpus: RoleCorpus,
    labels: list[str],
    schedule: Schedule,
    seed: int,
) -> Network:
    """A network for these roles, trained on the corpus from a copy of `start`, or from nothing."""
    gold = Frames.of(corpus)
    text, lesson = EncodedText.whole(encoder, gold.words), _Lesson(corpus, gold, labels)
    random, steps = np.random.default_rng(seed), []
    for _ in range(schedule.epochs):
        groups = list(text.groups(schedule.batch_words, random))
        steps += [groups[at] for at in random.permutation(len(groups))]
    with _RANDOM_STATE, repeatable(seed):
        if start is None:
            scaling = text.scaling()
            network = Network(scaling.shape[1], labels)
            network.scaling.copy_(scaling)
        else:
            network = start.for_roles(labels)
        network.sees_trees.fill_(schedule.tree_share > 0)
        optimiser = _optimiser(network.to(best_device()).train(), schedule)
        rates = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (_WARM_UP * len(steps)), 1 - step / len(steps))
        )
        for sentences in track(steps, "Training the network"):
            optimiser.zero_grad()
            loss = lesson.loss(network, text.batch(sentences, network.scaling), schedule)
            (loss / schedule.batch_words).backward()
            optimiser.step()
            rates.step()
    return Network.from_bundle(network.to_bundle())  # rounded as it will be stored


def _optimiser(network: Network, schedule: Schedule) -> torch.optim.Optimizer:
    rest = [one for name, one in network.named_parameters() if "role_output" not in name]
    output = {
        "params": network.role_output.parameters(),
        "lr": schedule.rate * schedule.output_haste,
    }
    return torch.optim.AdamW(
        [{"params": rest}, output], schedule.rate, (0.9, 0.98), weight_decay=0.05, fused=True
    )
