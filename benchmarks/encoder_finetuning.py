"""Both `best` tiers beside a fine-tuned encoder, on one sample of each language.

It reads the corpora and links of a finished run, and needs the `encoder` extra.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
import transformers
from timing import Cost, print_table, time_call

from clausewise.cache import Work
from clausewise.corpus.bitext import read_bitext
from clausewise.corpus.column import Column
from clausewise.corpus.formats.io import read_roles
from clausewise.corpus.roles import RoleCorpus
from clausewise.evaluation.role_scores import same_roles
from clausewise.roles.best.encoder.encoder import DEFAULT_ENCODER, best_device, precision
from clausewise.roles.best.method import prepare
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.bootstrap.procedure import Bootstrapping, SupervisedModel
from clausewise.roles.labeller.classification import RoleScores
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller, train_initial_labeller, train_labeller
from clausewise.roles.labeller.scorers import used_labels
from clausewise.roles.methods import TargetLanguage, open_encoder, with_encoder
from clausewise.roles.sampling import draw_sample

Predict = Callable[[RoleCorpus], Column]
BATCH_SENTENCES = 4


class FineTuned(torch.nn.Module):
    """All layers of the encoder, under a classifier of the argument's and predicate's first pieces.

    The word embeddings stay frozen: a few sentences touch almost none of them.
    """

    def __init__(self, name: str, labels: list[str]) -> None:
        super().__init__()
        self.labels, self.device = labels, best_device()
        self.tokeniser = transformers.AutoTokenizer.from_pretrained(name)
        self.encoder = transformers.AutoModel.from_pretrained(name, dtype=torch.float32)
        self.encoder.get_input_embeddings().requires_grad_(False)
        size = self.encoder.config.hidden_size
        self.head = torch.nn.Sequential(
            torch.nn.Linear(2 * size, size),
            torch.nn.GELU(),
            torch.nn.Dropout(0.1),
            torch.nn.Linear(size, len(labels)),
        )
        self.to(self.device)

    def forward(self, corpus: RoleCorpus) -> torch.Tensor:
        tokens = corpus.trees.tokens()
        sentences = [tokens[at] for at in range(len(tokens))]
        batch = self.tokeniser(
            sentences, is_split_into_words=True, padding=True, return_tensors="pt"
        )
        # A word with no piece reads the sentence's first token.
        first_piece = np.zeros(len(tokens.words), np.int64)
        for sentence, start in enumerate(tokens.offsets[:-1]):
            for piece, word in reversed(list(enumerate(batch.word_ids(sentence)))):
                if word is not None:
                    first_piece[start + word] = piece
        ends = corpus.arguments, corpus.predicates[corpus.predicate_of]
        with torch.autocast(self.device, torch.bfloat16, precision(self.device) == torch.bfloat16):
            states = self.encoder(**batch.to(self.device)).last_hidden_state
            pairs = [states[corpus.trees.sentence_of[words], first_piece[words]] for words in ends]
            return self.head(torch.cat(pairs, dim=1)).float()


def fine_tune(name: str, corpus: RoleCorpus, epochs: int, seed: int) -> FineTuned:
    torch.manual_seed(seed)
    model = FineTuned(name, used_labels(corpus.roles)).train()
    groups = [
        {"params": model.encoder.parameters(), "lr": 5e-5},
        {"params": model.head.parameters()},
    ]
    optimiser = torch.optim.AdamW(groups, lr=1e-3, fused=True)
    random = np.random.default_rng(seed)
    batches = [batch for _ in range(epochs) for batch in _batches(corpus, random)]
    schedule = transformers.get_linear_schedule_with_warmup(
        optimiser, len(batches) // 10, len(batches)
    )
    for batch in batches:
        targets = torch.from_numpy(batch.roles.recode(model.labels)).long().to(model.device)
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(model(batch), targets).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    return model.eval()


def _batches(corpus: RoleCorpus, random: np.random.Generator) -> Iterator[RoleCorpus]:
    """Sentences of roughly like length, in random order."""
    order = np.argsort(corpus.trees.lengths * random.uniform(0.8, 1.2, len(corpus)))
    for start in random.permutation(np.arange(0, len(order), BATCH_SENTENCES)):
        yield corpus.select(order[start : start + BATCH_SENTENCES])


def decode_like(initial: Labeller, model: FineTuned, corpus: RoleCorpus) -> Column:
    """The fine-tuned model's roles, under the same uniqueness constraint as the other systems."""
    scores = np.empty((len(corpus.arguments), len(model.labels)), np.float32)
    sentence_of, order = (
        corpus.trees.sentence_of[corpus.arguments],
        np.argsort(corpus.trees.lengths),
    )
    with torch.inference_mode():
        for chosen in map(np.sort, np.array_split(order, len(order) // 32 + 1)):
            found = model(corpus.select(chosen)).log_softmax(dim=1)
            scores[np.isin(sentence_of, chosen)] = found.cpu().numpy()
    return RoleScores(Frames.of(corpus), model.labels, scores, initial.roles.unique_roles).best


def roles_by(labeller: Labeller) -> Predict:
    return lambda corpus: labeller.label(corpus, "arguments").corpus.roles


class Comparison:
    """The work on English is done once, and charged in full to each language."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        english = self._roles("en", "train")
        self.source, self.source_cost = time_call(
            lambda: train_labeller(english, seed=options.seed)
        )
        source, target = Work.done(english), TargetLanguage(options.size)
        self.trainer, self.network_cost = time_call(
            lambda: with_encoder(open_encoder(options.encoder), source, target, options.seed)
        )

    def rows(self, language: str) -> Iterator[list[str]]:
        gold = self._roles(language, self.options.part)
        gold = gold.select(np.arange(min(len(gold), self.options.sentences)))
        for system, predict, cost in self._systems(language):
            roles, labelling = time_call(partial(predict, gold))
            accuracy = 100 * same_roles(gold.roles, roles).mean()
            speed = len(gold.trees.head) / labelling.cpu
            yield [language, system, f"{accuracy:.1f}", f"{cost.cpu:.1f}", f"{speed:,.0f}"]

    def _systems(self, language: str) -> Iterator[tuple[str, Predict, Cost]]:
        options = self.options
        sample = draw_sample(
            self._roles(language, "train"), options.size, options.sample, options.seed
        )
        labeller, cost = time_call(lambda: train_initial_labeller(sample, seed=options.seed))
        yield "INIT", roles_by(labeller), cost
        labeller, cost = time_call(lambda: train_labeller(sample, seed=options.seed))
        initial, settings = SupervisedModel(labeller, sample), Bootstrapping(seed=options.seed)
        prepared, shared = time_call(lambda: prepare(self._bitext(language), self.source, settings))
        shared = shared.then(self.source_cost).then(cost)
        best, cost = time_call(lambda: prepared(initial))
        yield "best", roles_by(best), shared.then(cost)
        mixed, more = time_call(lambda: self.trainer(SupervisedModel(best, sample)))
        yield "best-encoder", roles_by(mixed), shared.then(cost).then(self.network_cost).then(more)
        tuned, cost = time_call(
            lambda: fine_tune(options.encoder, sample, options.epochs, options.seed)
        )
        yield "fine-tuned", partial(decode_like, labeller, tuned), cost

    def _roles(self, language: str, part: str) -> RoleCorpus:
        return read_roles(self.options.run / f"corpora/roles/{language}.{part}.parquet")

    def _bitext(self, language: str) -> ParallelWords:
        trees = (f"corpora/bitext/{language}/train.{side}.parquet" for side in ("en", language))
        files = *trees, f"alignments/{language}/train.intersection.parquet"
        return ParallelWords.of(read_bitext(*(self.options.run / file for file in files)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--run", type=Path, default=Path("results/benchmark"))
    parser.add_argument("--languages", nargs="+", default=["es", "cs"])
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    parser.add_argument("--part", choices=["dev", "test", "ood"], default="dev")
    parser.add_argument("--sentences", type=int, default=700, help="how many of them to label")
    parser.add_argument("--size", type=int, default=600, help="labelled arguments")
    parser.add_argument("--sample", type=int, default=1)
    parser.add_argument("--epochs", type=int, default=15)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(1)
    comparison = Comparison(options)
    header = ["Language", "System", "Accuracy", "Training, CPU s", "Words a CPU second"]
    print_table(header, (row for name in options.languages for row in comparison.rows(name)))


if __name__ == "__main__":
    main()
