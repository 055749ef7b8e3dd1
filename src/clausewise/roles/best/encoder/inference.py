"""A trained network, applied to frames."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from clausewise.corpus.column import Column
from clausewise.corpus.roles import RoleCorpus
from clausewise.learning.linear import log_softmax
from clausewise.roles.best.encoder.encoder import Encoder
from clausewise.roles.best.encoder.fitting import SHAPES
from clausewise.roles.best.encoder.inputs import (
    PREDICATE_TEMPLATES,
    ROLE_TEMPLATES,
    Batch,
    EncodedText,
    Pairs,
    PairTable,
)
from clausewise.roles.best.encoder.network import Network, Reading
from clausewise.roles.best.encoder.spans import best_edges, edges_of
from clausewise.roles.labeller.arguments import candidate_arguments
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.words import Words

_BATCH_WORDS = 2000


@dataclass(frozen=True)
class Reader:
    """A network with the encoder whose vectors it reads."""

    encoder: Encoder
    network: Network
    # Each sentence's states, kept while its words are, so that all the stages share them.
    _states: WeakKeyDictionary[Words, dict[int, Tensor]] = field(
        default_factory=WeakKeyDictionary, init=False, repr=False, compare=False
    )

    def predicate_odds(self, frames: Frames) -> np.ndarray:
        return self._outputs(frames, PREDICATE_TEMPLATES, self.network.predicate_odds)

    def argument_odds(self, frames: Frames) -> np.ndarray:
        return self._outputs(frames, (), self.network.argument_odds)

    def roles(self, frames: Frames) -> tuple[np.ndarray, np.ndarray]:
        """Each argument's last hidden layer, and the log-probabilities of its roles."""
        output = self.network.role_output
        states = self._outputs(frames, ROLE_TEMPLATES, self.network.role_states, output.in_features)
        with torch.inference_mode():
            scores = output(torch.from_numpy(states).to(output.weight.device))
        return states, log_softmax(scores.cpu().numpy())

    @torch.inference_mode()
    def spans(self, corpus: RoleCorpus, frames: Frames) -> np.ndarray:
        """The spans of the corpus's arguments, as `RoleCorpus.spans`. `frames` are its own."""
        trees, edges = corpus.trees, edges_of(replace(corpus, spans=None))
        for batch, reading, pairs in self._read(frames, ROLE_TEMPLATES):
            states, ruled = (
                self.network.role_states(reading, pairs),
                batch.tensor(edges[pairs.rows]),
            )
            scores = self.network.edge_scores(reading, pairs, states, ruled).cpu().numpy()
            numbers = frames.frame_of[pairs.rows]
            for own in np.split(np.arange(len(numbers)), np.flatnonzero(np.diff(numbers)) + 1):
                rows, predicate = pairs.rows[own], frames.predicates[numbers[own[0]]]
                start, end = trees.offsets[trees.sentence_of[predicate] :][:2]
                heads = (frames.arguments[rows] - start).tolist()
                edges[rows] = best_edges(predicate - start, heads, scores[own, :, : end - start])
        return edges + trees.offsets[trees.sentence_of[corpus.arguments], None] + [0, 1]

    def annotated(self, words: Words) -> RoleCorpus:
        """The words with the frames that the network alone finds."""
        every = Frames.of_words(words, np.arange(words.count))
        predicates = np.flatnonzero(self.predicate_odds(every) > 0)
        candidates = candidate_arguments(Frames.of_words(words, predicates), SHAPES)
        found = candidates.keep_arguments(self.argument_odds(candidates) > 0)
        roles = self.roles(found)[1].argmax(axis=1).astype(np.int32)
        return found.labelled(Column(roles, self.network.labels))

    def standardised_on(self, words: Words) -> "Reader":
        """The same network, for the language of these words."""
        stored = self.network.to_bundle()
        stored.arrays["scaling"] = EncodedText.whole(self.encoder, words).scaling().half().numpy()
        return replace(self, network=Network.from_bundle(stored))

    @torch.inference_mode()
    def _outputs(
        self,
        frames: Frames,
        templates: Sequence[str],
        layer: Callable[[Reading, Pairs], Tensor],
        *shape: int,
    ) -> np.ndarray:
        outputs = np.empty((len(frames.arguments), *shape), np.float32)
        for _, reading, pairs in self._read(frames, templates):
            outputs[pairs.rows] = layer(reading, pairs).cpu().numpy()
        return outputs

    def _read(
        self, frames: Frames, templates: Sequence[str]
    ) -> Iterator[tuple[Batch, Reading, Pairs]]:
        text = EncodedText.around(self.encoder, frames.words, frames.arguments)
        table, known = PairTable(frames, templates), self._states.setdefault(frames.words, {})
        for sentences in text.groups(_BATCH_WORDS):
            batch = text.batch(sentences, self.network.scaling)
            if not known.keys() >= set(sentences.tolist()):
                rows = zip(self.network.states(batch), batch.lengths.tolist(), strict=True)
                own = (row[:length] for row, length in rows)
                known.update(zip(sentences.tolist(), own, strict=True))
            states = pad_sequence([known[at] for at in sentences.tolist()], batch_first=True)
            yield batch, self.network.reading(batch, states), table.of(batch)
