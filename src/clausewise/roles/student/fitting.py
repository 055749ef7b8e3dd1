"""Training the student's network with PyTorch, on one thread so that a seed fixes it."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from clausewise.corpus.ragged import row_of, select_rows
from clausewise.progress import track
from clausewise.roles.best.encoder.encoder import precision
from clausewise.roles.student.examples import Sentences
from clausewise.roles.student.exercises import Exercise, Worksheet
from clausewise.roles.student.lessons import HINT_SIZE, HINT_STEP
from clausewise.roles.student.network import WIDTH, Layers, Network, Shape
from clausewise.runtime.repeatable import repeatable
from clausewise.syntax.fast.analyser import batches_by_length

_RATE, _WARM_UP, _DECAY = 4e-3, 0.04, 0.05
_DROPOUT, _FEATURE_DROPOUT = 0.15, 0.1
_WEIGHTS = {"predicates": 0.5, "senses": 0.5, "arguments": 1.0, "roles": 1.0, "edges": 0.5}
_HINT_WEIGHT = 2.0
_BATCH_WORDS = range(200, 1001)  # a short text gets small batches, so that it has enough of them
_BATCHES = 100
_ROWS = 64  # A new shape costs a compilation in half precision, so rows come in multiples of this.
_MASK_SIZE = 1 << 22


class Learner(Layers):
    """The network as PyTorch's modules, with one more output that guesses the teacher's hints."""

    def __init__(self, shape: Shape, random: np.random.Generator) -> None:
        self.random = random
        modules: dict[str, nn.Module] = {"hints": nn.Linear(WIDTH, HINT_SIZE)}
        for name, size in shape.embeddings().items():
            modules[name] = nn.EmbeddingBag.from_pretrained(
                0.05 * torch.randn(size), freeze=False, mode="sum"
            )
        for name, (outputs, inputs) in shape.linear_layers().items():
            modules[name] = nn.Linear(inputs, outputs)
        for name in ("forwards", "backwards"):
            modules[name] = nn.ModuleDict({"0": nn.LSTM(WIDTH, WIDTH // 2)})
        self.modules = nn.ModuleDict(modules)
        # Drawing masks is slow, so each is a random stretch of this one.
        self._mask = functional.dropout(torch.ones(_MASK_SIZE), _DROPOUT)

    def to_network(self) -> Network:
        """The network, rounded as it will be stored."""
        weights = {name: one.half().numpy() for name, one in self.modules.state_dict().items()}
        return Network({name: one for name, one in weights.items() if "hints" not in name})

    def dropped(self, values: Tensor) -> Tensor:
        start = int(self.random.integers(_MASK_SIZE - values.numel()))
        return values * self._mask[start : start + values.numel()].view_as(values).to(values.dtype)

    def linear(self, name: str, inputs: Tensor) -> Tensor:
        padded = functional.pad(inputs, (0, 0, 0, -len(inputs) % _ROWS))
        return self.modules[name](padded)[: len(inputs)]

    def bag(self, name: str, rows: np.ndarray) -> Tensor:
        shown = self.random.random(rows.shape) >= _FEATURE_DROPOUT
        return self.modules[name](torch.from_numpy(rows * shown).long())

    def context(self, inputs: Tensor, lengths: np.ndarray) -> Tensor:
        count, steps = len(lengths), np.arange(lengths[0])[:, None]
        sentence, step = np.nonzero((steps < lengths).T)
        ends, outputs = np.cumsum(lengths), []
        # Padding comes last in either direction, so it never reaches a word.
        for name, words, places in (
            ("forwards", (ends - lengths + steps) % len(inputs), step),
            ("backwards", (ends - 1 - steps) % len(inputs), lengths[sentence] - 1 - step),
        ):
            lstm = self.modules.get_submodule(f"{name}.0")
            states = lstm(self.taken(inputs, words.ravel()).view(len(steps), count, -1))[0]
            outputs.append(self.taken(states.flatten(0, 1), places * count + sentence))
        return self.joined(*outputs)

    def taken(self, values: Tensor, rows: np.ndarray) -> Tensor:
        return values.index_select(0, torch.from_numpy(rows))

    def summed(self, values: Tensor, groups: np.ndarray, count: int) -> Tensor:
        totals = values.new_zeros(count, values.shape[1])
        return totals.index_add(0, torch.from_numpy(groups), values)

    def joined(self, left: Tensor, right: Tensor) -> Tensor:
        return torch.cat([left, right], dim=1)

    def relu(self, values: Tensor) -> Tensor:
        return values.relu()

    def loss(self, sheet: Worksheet, chosen: np.ndarray) -> Tensor:
        sentences = Sentences.of(sheet.trees, chosen)
        vectors = torch.from_numpy(sheet.vectors[sheet.forms[sentences.words]]).float()
        states = self.states(sentences, sheet.features[sentences.words], vectors)
        shifts = np.cumsum(sentences.lengths) - sentences.lengths - sheet.trees.offsets[chosen]
        total = 0 * states[0, 0].float()
        if sheet.hints is not None:
            hints = HINT_STEP * torch.from_numpy(sheet.hints[sentences.words])
            total += _HINT_WEIGHT * (self.linear("hints", states) - hints).square().mean(1).sum()
        for stage, exercise in sheet.exercises.items():
            owners = sheet.trees.sentence_of[exercise.examples.words[:, 0]]
            bounds = np.searchsorted(owners, np.arange(len(sheet.trees) + 1))
            offsets, rows = select_rows(bounds, chosen)
            if len(rows):
                some = exercise.examples.take(rows)
                some = some._replace(words=some.words + shifts[row_of(offsets), None])
                scores = self.scores(stage, states, some).float()
                total += _WEIGHTS[stage] * self._surprise(scores, exercise, rows, some.groups)
        return total

    def _surprise(
        self, scores: Tensor, exercise: Exercise, rows: np.ndarray, groups: np.ndarray
    ) -> Tensor:
        """The cross-entropy with the teacher: among labels, within groups, or of yes and no."""
        chances = torch.from_numpy(exercise.chances[rows]).float().view(len(rows), -1)
        if exercise.labels is not None:
            labels = torch.from_numpy(exercise.labels[rows].astype(np.int64))
            return -(chances * scores.log_softmax(1).gather(1, labels)).sum()
        if exercise.priors is None:
            return functional.binary_cross_entropy_with_logits(scores, chances, reduction="sum")
        scores = scores + torch.from_numpy(exercise.priors[rows, None])
        firsts = np.flatnonzero(np.diff(groups, prepend=-1))
        scores = scores - torch.from_numpy(
            np.maximum.reduceat(scores.numpy(force=True), firsts)[groups]
        )
        totals = self.taken(self.summed(scores.exp(), groups, len(firsts)), groups)
        return -(chances * (scores - totals.log())).sum()


def fit_network(sheets: Sequence[Worksheet], shape: Shape, passes: int, seed: int) -> Network:
    """The network, trained by AdamW at a rate that warms up and then falls in a line to zero."""
    random = np.random.default_rng(seed)
    words = sum(len(sheet.forms) for sheet in sheets)
    size = int(np.clip(words // _BATCHES, _BATCH_WORDS[0], _BATCH_WORDS[-1]))
    steps = [step for _ in range(passes) for step in _one_pass(sheets, size, random)]
    with repeatable(seed):
        learner = Learner(shape, random)
        optimiser = torch.optim.AdamW(
            learner.modules.parameters(), betas=(0.9, 0.98), weight_decay=_DECAY, fused=True
        )
        half = precision("cpu") == torch.bfloat16
        for step, (sheet, sentences) in enumerate(track(steps, "Training the student")):
            done = (step + 0.5) / len(steps)
            optimiser.param_groups[0]["lr"] = _RATE * min(done / _WARM_UP, 1 - done)
            with torch.autocast("cpu", torch.bfloat16, enabled=half):
                loss = learner.loss(sheet, sentences)
            optimiser.zero_grad()
            (loss / size).backward()
            optimiser.step()
    return learner.to_network()


def _one_pass(
    sheets: Sequence[Worksheet], size: int, random: np.random.Generator
) -> list[tuple[Worksheet, np.ndarray]]:
    """Every sentence once, in shuffled batches of about `size` words."""
    batches = []
    for sheet in sheets:
        order = random.permutation(len(sheet.trees))
        groups = batches_by_length(sheet.trees.lengths[order], size)
        batches += [(sheet, order[group]) for group in groups]
    return [batches[at] for at in random.permutation(len(batches))]
