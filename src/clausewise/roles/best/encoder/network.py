"""The network over the encoder's vectors. It parses, and scores predicates, arguments and roles.

Its own parse is a distribution over heads, and owes nothing to the given tree. Each scorer sees
both, which is how the labeller recovers from the parser's errors.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from clausewise.corpus.scheme import UD_RELATIONS
from clausewise.patterns import at_least
from clausewise.roles.best.encoder.encoder import best_device
from clausewise.roles.best.encoder.inputs import BUCKETS, TREE_TEMPLATES, Batch, Pairs
from clausewise.roles.labeller.scorers import stored_labels
from clausewise.store import Bundle

RELATIONS = sorted(UD_RELATIONS)
NEVER = -1e4  # the score of what cannot be
_WIDTH = 256
_NARROW = 128
_FEATURE_WIDTH = 48
_RELATION_WIDTH = 16
_FARTHEST = 12
_KINDS_OF_KIN = 6
_VECTOR_DROPOUT, _DROPOUT = 0.15, 0.2


class Reading(NamedTuple):
    """A batch as the network has read it. A flat tensor has a row for each place in the batch."""

    vectors: Tensor  # flat
    states: Tensor  # flat
    heads: Tensor  # scores[sentences, dependent, head]; a root is its own head
    relations: Tensor  # flat scores
    kinship: Tensor  # flat chances[predicate, word of its sentence, kind]
    trusted: Tensor  # flat: whether the given tree is shown
    is_word: Tensor  # [sentences, longest]: false for padding


def _dropped(values: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout with one mask along the last axis but one, since drawing masks is slow."""
    if not training:
        return values
    mask = values.new_ones(*values.shape[:-2], 1, values.shape[-1])
    return values * functional.dropout(mask, rate)


class _Context(nn.Module):
    """A residual BiLSTM layer that padding does not reach."""

    def __init__(self) -> None:
        super().__init__()
        self.forwards = nn.LSTM(_WIDTH, _WIDTH // 2, batch_first=True)
        self.backwards = nn.LSTM(_WIDTH, _WIDTH // 2, batch_first=True)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        sentences, places = (torch.arange(size, device=states.device) for size in states.shape[:2])
        mirror = sentences[:, None], (lengths[:, None] - 1 - places) % len(places)
        inputs = _dropped(states, _DROPOUT, self.training)
        both = self.forwards(inputs)[0], self.backwards(inputs[mirror])[0][mirror]
        return functional.layer_norm(states + 2 * torch.cat(both, dim=2), [_WIDTH])


class _Parser(nn.Module):
    """Biaffine scores of heads, and each word's relation to its expected head."""

    def __init__(self) -> None:
        super().__init__()
        self.sides = nn.Linear(_WIDTH, 4 * _NARROW)
        self.bilinear = nn.Linear(_NARROW, _NARROW)
        self.distances = nn.Linear(_NARROW, 2 * _FARTHEST + 1)
        self.relations = nn.Linear(_NARROW, len(RELATIONS))

    def forward(self, states: Tensor, is_word: Tensor) -> tuple[Tensor, Tensor]:
        dependent, head, below, above = self.sides(states).chunk(4, dim=2)
        dependent, places = dependent.relu(), torch.arange(states.shape[1], device=states.device)
        distances = (places - places[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        heads = self.bilinear(dependent) @ head.relu().mT / 4
        heads = heads + self.distances(dependent).gather(2, distances.expand_as(heads))
        heads = heads.masked_fill(~is_word[:, None], NEVER)
        return heads, self.relations((below + heads.detach().softmax(2) @ above).relu())


def _kinship(heads: Tensor, is_word: Tensor) -> Tensor:
    """The chance that a word is another's child, grandchild, sibling, parent, and so on."""
    up = heads.detach().softmax(2) * is_word[:, :, None]
    up = up * (1 - torch.eye(up.shape[1], device=up.device))
    twice = up @ up
    return torch.stack([up.mT, twice.mT, up @ up.mT, up, twice, twice @ up.mT], dim=3)


def _applied(layer: nn.Linear, states: Tensor, places: Tensor) -> Tensor:
    """`layer(states[places])`, computed once for a place that repeats."""
    distinct, copies = places.unique(return_inverse=True)
    return layer(states[distinct]).index_select(0, copies)


class _PairLayer(nn.Module):
    """A hidden layer over a predicate and a word: their states, and their places in both trees."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.predicate, self.argument = nn.Linear(_WIDTH, 2 * width), nn.Linear(_WIDTH, 2 * width)
        self.embeddings = nn.Embedding(BUCKETS, _FEATURE_WIDTH)
        nn.init.normal_(self.embeddings.weight, std=0.02)
        self.relations = nn.Linear(len(RELATIONS), _RELATION_WIDTH)
        self.syntax = nn.Linear(_FEATURE_WIDTH + _KINDS_OF_KIN * (2 + _RELATION_WIDTH), width)

    def forward(self, reading: Reading, pairs: Pairs) -> Tensor:
        p, p_factor = _applied(self.predicate, reading.states, pairs.predicates).chunk(2, dim=1)
        a, a_factor = _applied(self.argument, reading.states, pairs.arguments).chunk(2, dim=1)
        shown = torch.ones_like(pairs.features, dtype=torch.float32)
        shown[:, : len(TREE_TEMPLATES)] = reading.trusted[pairs.arguments, None]
        features = functional.embedding_bag(
            pairs.features, self.embeddings.weight, mode="sum", per_sample_weights=shown
        )
        kin = reading.kinship[pairs.predicates, pairs.arguments % reading.kinship.shape[1]]
        relations = 4 * self.relations(reading.relations.detach().softmax(1))
        # Downwards the word's own relation tells most, and upwards the predicate's.
        down = kin[:, :3, None] * relations.index_select(0, pairs.arguments)[:, None]
        up = kin[:, 3:, None] * relations.index_select(0, pairs.predicates)[:, None]
        syntax = [4 * features, 2 * kin, (kin + 0.01).log() / 2 + 2, down.flatten(1), up.flatten(1)]
        return p + a + p_factor * a_factor + self.syntax(torch.cat(syntax, dim=1))


class Network(nn.Module):
    """The layers. `scaling` standardises the vectors of the language in hand."""

    scaling: Tensor
    sees_trees: Tensor  # 0 if the scorers are never shown the given tree, else 1

    def __init__(self, dimensions: int, roles: Sequence[str]) -> None:
        super().__init__()
        self.labels = list(roles)
        self.register_buffer("scaling", torch.ones(2, dimensions))
        self.register_buffer("sees_trees", torch.ones(1))
        self.projection = nn.Linear(dimensions, _WIDTH)
        self.context = nn.ModuleList([_Context(), _Context()])
        self.parser = _Parser()
        self.predicate_layer, self.predicate_output = _PairLayer(_NARROW), nn.Linear(_NARROW, 1)
        self.argument_layer, self.argument_output = _PairLayer(_NARROW), nn.Linear(_NARROW, 1)
        self.role_layer, self.role_words = _PairLayer(_WIDTH), nn.Linear(3 * dimensions, _WIDTH)
        self.frame_layer = nn.Linear(2 * _WIDTH, _WIDTH)
        self.role_output = nn.Linear(_WIDTH, len(roles))
        self.edges, self.edge_queries = nn.Linear(3 * _WIDTH, _NARROW), nn.Linear(_WIDTH, _NARROW)
        self.edge_rules = nn.Linear(_WIDTH, 2 * 3)

    def read(self, batch: Batch, tree_share: float = 1.0) -> Reading:
        """The given tree is shown for `tree_share` of the sentences."""
        batch = replace(batch, vectors=_dropped(batch.vectors, _VECTOR_DROPOUT, self.training))
        return self.reading(batch, self.states(batch), tree_share)

    def states(self, batch: Batch) -> Tensor:
        """The top BiLSTM layer, [sentences, longest, width], with zeros for padding."""
        states = self.projection(batch.vectors)
        for layer in self.context:
            states = layer(states, batch.lengths)
        return _dropped(states * batch.is_word[:, :, None], _DROPOUT, self.training)

    def reading(self, batch: Batch, states: Tensor, tree_share: float = 1.0) -> Reading:
        vectors, is_word = batch.vectors, batch.is_word
        heads, relations = self.parser(states, is_word)
        trusted = self.sees_trees.expand(len(states), 1)
        if self.training:
            trusted = torch.bernoulli(tree_share * trusted)
        flat = vectors, states, relations, _kinship(heads, is_word), trusted.expand_as(is_word)
        vectors, states, relations, kinship, trusted = (one.flatten(0, 1) for one in flat)
        return Reading(vectors, states, heads, relations, kinship, trusted, is_word)

    def predicate_odds(self, reading: Reading, pairs: Pairs) -> Tensor:
        return self.predicate_output(self.predicate_layer(reading, pairs).relu())[:, 0]

    def argument_odds(self, reading: Reading, pairs: Pairs) -> Tensor:
        return self.argument_output(self.argument_layer(reading, pairs).relu())[:, 0]

    def role_states(self, reading: Reading, pairs: Pairs) -> Tensor:
        """The last hidden layer of each argument, which has seen the rest of its frame."""
        places = torch.stack([pairs.arguments, pairs.predicates, pairs.introducers], dim=1)
        own = self.role_layer(reading, pairs) + self.role_words(reading.vectors[places].flatten(1))
        own = functional.dropout(own.relu(), _DROPOUT, self.training)
        others = torch.zeros_like(own).index_add(0, pairs.frames, own)[pairs.frames] - own
        return own + self.frame_layer(torch.cat([own, others / 2], dim=1)).relu()

    def role_scores(self, states: Tensor) -> Tensor:
        return self.role_output(functional.dropout(states, _DROPOUT, self.training))

    def edge_scores(self, reading: Reading, pairs: Pairs, states: Tensor, ruled: Tensor) -> Tensor:
        """Scores[argument, side, place] for its first and last word. `ruled` has the tree's."""
        count, longest, _ = reading.heads.shape
        words = reading.states.view(count, longest, -1)
        # The word beyond an edge tells as much as the word at it.
        padded = functional.pad(words, (0, 0, 1, 1))
        keys = self.edges(torch.cat([padded[:, :-2], words, padded[:, 2:]], dim=2)).relu()
        keys = keys.index_select(0, pairs.arguments // longest).unflatten(2, (2, -1))
        scores = (keys * self.edge_queries(states).view(len(states), 1, 2, -1)).sum(3).mT / 4
        places = torch.arange(longest, device=states.device)
        head = (pairs.arguments % longest)[:, None, None]
        rules = self.edge_rules(states).view(len(states), 2, 3, 1)
        trusted = reading.trusted[pairs.arguments, None, None]
        scores = scores + rules[:, :, 0] * trusted * (places == ruled[:, :, None])
        scores = scores + rules[:, :, 1] * (places == head)
        scores = scores + rules[:, :, 2] * (places - head).abs().log1p()
        is_padding = ~reading.is_word[pairs.arguments // longest, None]
        return scores.masked_fill(torch.cat([places > head, places < head], 1) | is_padding, NEVER)

    def for_roles(self, labels: Sequence[str]) -> "Network":
        """A copy for other roles. One that keeps its name starts from what was learnt of it."""
        copy = deepcopy(self)
        copy.labels = list(labels)
        rows = [self.labels.index(one) if one in self.labels else -1 for one in labels]
        for name, known in self.role_output.named_parameters():
            with_blank = torch.cat([known.detach(), torch.zeros_like(known[:1])])
            setattr(copy.role_output, name, nn.Parameter(with_blank[rows]))
        return copy.to(self.scaling.device)  # which lays a GPU's LSTM weights out again

    def to_bundle(self) -> Bundle:
        arrays = {name: one.cpu().half().numpy() for name, one in self.state_dict().items()}
        return Bundle(metadata={"labels": self.labels}, arrays=arrays)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Network":
        dimensions = bundle.array("scaling", np.float16, [2, at_least(1)]).shape[1]
        with torch.device("meta"):  # draws no random number, which another thread may need
            network = cls(dimensions, stored_labels(bundle))
        weights = {
            name: torch.tensor(bundle.array(name, np.float16, blank.shape), dtype=torch.float32)
            for name, blank in network.state_dict().items()
        }
        network.load_state_dict(weights, assign=True)
        return network.to(best_device()).eval()
