"""Both `best` tiers and a student beside a fine-tuned encoder, on one sample of each language.

It reads the corpora and links of a finished run, and needs the `encoder` extra.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
import transformers
from timing import Cost, print_table, time_call

import clausewise as cw
from clausewise.cache import Work
from clausewise.corpus.bitext import Bitext, read_bitext
from clausewise.corpus.formats.io import read_roles
from clausewise.corpus.roles import RoleCorpus
from clausewise.evaluation.role_scores import score_roles
from clausewise.learning.linear import log_softmax
from clausewise.roles.best.encoder.encoder import DEFAULT_ENCODER, best_device, precision
from clausewise.roles.best.method import prepare
from clausewise.roles.bootstrap.pairing import ParallelWords
from clausewise.roles.bootstrap.procedure import Bootstrapping, SupervisedModel
from clausewise.roles.labeller.classification import RoleScores
from clausewise.roles.labeller.frames import Frames
from clausewise.roles.labeller.pipeline import Labeller, train_labeller
from clausewise.roles.methods import TargetLanguage, open_encoder, with_encoder
from clausewise.roles.sampling import sample_sentences, thinned_sentences
from clausewise.settings.methods import Given

Predict = Callable[[RoleCorpus, Given], RoleCorpus]
PATH_BUCKETS = 1021
BATCH_SENTENCES = 4


class FineTuned(torch.nn.Module):
    """All layers of the encoder, under a classifier of a word and a predicate. Class 0 is no role.

    It reads their first pieces and the tree path between them. The word embeddings stay frozen: a
    few sentences touch almost none of them.
    """

    def __init__(self, name: str, labels: list[str]) -> None:
        super().__init__()
        self.labels, self.device = labels, best_device()
        self.tokeniser = transformers.AutoTokenizer.from_pretrained(name)
        self.encoder = transformers.AutoModel.from_pretrained(name, dtype=torch.float32)
        self.encoder.get_input_embeddings().requires_grad_(False)
        size = self.encoder.config.hidden_size
        self.paths = torch.nn.Embedding.from_pretrained(torch.zeros(PATH_BUCKETS, size), False)
        self.head = torch.nn.Sequential(
            torch.nn.Linear(3 * size, size),
            torch.nn.GELU(),
            torch.nn.Dropout(0.1),
            torch.nn.Linear(size, 1 + len(labels)),
        )
        self.to(self.device)

    def forward(self, frames: Frames) -> torch.Tensor:
        trees, tokens = frames.words.trees, frames.words.trees.tokens()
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
        ends = frames.arguments, frames.governors
        paths = torch.from_numpy((frames.atom("path.relation") % PATH_BUCKETS).astype(np.int64))
        with torch.autocast(self.device, torch.bfloat16, precision(self.device) == torch.bfloat16):
            states = self.encoder(**batch.to(self.device)).last_hidden_state
            pairs = [states[trees.sentence_of[words], first_piece[words]] for words in ends]
            return self.head(torch.cat([*pairs, 10 * self.paths(paths.to(self.device))], 1)).float()


def fine_tune(name: str, plain: Labeller, corpus: RoleCorpus, epochs: int, seed: int) -> FineTuned:
    """A model of the words that the `plain` labeller would consider as arguments."""
    torch.manual_seed(seed)
    model = FineTuned(name, plain.roles.scorer.labels).train()
    groups = [
        {"params": model.encoder.parameters(), "lr": 5e-5},
        {"params": [*model.head.parameters(), *model.paths.parameters()]},
    ]
    optimiser = torch.optim.AdamW(groups, lr=1e-3, fused=True)
    random = np.random.default_rng(seed)
    batches = [batch for _ in range(epochs) for batch in _batches(corpus, random)]
    schedule = transformers.get_linear_schedule_with_warmup(
        optimiser, len(batches) // 10, len(batches)
    )
    for batch in batches:
        gold = Frames.of(batch)
        roles = dict(zip(gold.edges, 1 + batch.roles.recode(model.labels), strict=True))
        candidates = plain.arguments.candidates(gold)
        targets = torch.tensor([int(roles.get(edge, 0)) for edge in candidates.edges])
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(model(candidates), targets.to(model.device)).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    return model.eval()


def _batches(corpus: RoleCorpus, random: np.random.Generator) -> Iterator[RoleCorpus]:
    """Sentences of roughly like length, in random order."""
    order = np.argsort(corpus.trees.lengths * random.uniform(0.8, 1.2, len(corpus)))
    for start in random.permutation(np.arange(0, len(order), BATCH_SENTENCES)):
        yield corpus.select(order[start : start + BATCH_SENTENCES])


def decode_like(plain: Labeller, model: FineTuned, corpus: RoleCorpus, given: Given) -> RoleCorpus:
    """The fine-tuned model's frames, decoded as the other systems decode theirs."""

    def examples(some: RoleCorpus) -> Frames:
        frames = Frames.of(some)
        return frames if given == "arguments" else plain.arguments.candidates(frames)

    frames, order = examples(corpus), np.argsort(corpus.trees.lengths)
    sentence_of = corpus.trees.sentence_of[frames.arguments]
    scores = np.empty((len(frames.arguments), 1 + len(model.labels)), np.float32)
    with torch.inference_mode():
        for chosen in map(np.sort, np.array_split(order, len(order) // 32 + 1)):
            found = model(examples(corpus.select(chosen)))
            scores[np.isin(sentence_of, chosen)] = found.cpu().numpy()
    roles = RoleScores(frames, model.labels, log_softmax(scores[:, 1:]), plain.roles.unique_roles)
    if given == "arguments":
        return roles.labelled()
    odds = np.logaddexp.reduce(scores[:, 1:], axis=1) - scores[:, 0]
    return roles.keep_arguments(roles.worth_proposing(odds, plain.least_chance or 0.5)).labelled()


def labels_by(labeller: Labeller) -> Predict:
    """The labeller as a user would load it, so with no vectors at hand."""
    loaded = Labeller.from_bundle(labeller.to_bundle())
    return lambda corpus, given: loaded.label(corpus, given).corpus


@dataclass(frozen=True)
class Comparison:
    options: argparse.Namespace

    def rows(self, language: str) -> Iterator[list[str]]:
        gold = self._roles(language, self.options.part)
        gold = gold.select(np.arange(min(len(gold), self.options.sentences)))
        for system, predict, cost in self._systems(language):
            accuracy = score_roles(gold, predict(gold, "arguments")).accuracy  # and all is loaded
            found, labelling = time_call(partial(predict, gold, "predicates"))
            f1, speed = score_roles(gold, found).arguments.f1, len(gold.trees.head) / labelling.cpu
            figures = f"{accuracy:.1f}", f"{f1:.1f}", f"{cost.cpu:.0f}", f"{speed:,.0f}"
            yield [language, system, *figures]

    def _systems(self, language: str) -> Iterator[tuple[str, Predict, Cost]]:
        """Each system with the cost of all that it rests on. Only `best` learns from the links."""
        options, seed = self.options, self.options.seed
        train, english = self._roles(language, "train"), self._roles("en", "train")
        sample = train.select(sample_sentences(train, options.size, options.sample, seed))
        plain, shared = time_call(lambda: train_labeller(sample, seed=seed))
        alone, bitext = SupervisedModel(plain, sample), self._bitext(language)
        yield "roles train", labels_by(plain), shared

        def train_best() -> Labeller:
            source, settings = train_labeller(english, seed=seed), Bootstrapping(seed=seed)
            return prepare(ParallelWords.of(bitext), source, settings)(alone)

        def train_teacher() -> Labeller:
            encoder, target = open_encoder(options.encoder), TargetLanguage(options.size)
            return with_encoder(encoder, Work.done(english), target, seed)(alone)

        best, cost = time_call(train_best)
        yield "best", labels_by(best), shared.then(cost)
        teacher, cost = time_call(train_teacher)
        yield "best-encoder", labels_by(teacher), shared.then(cost)
        more = bitext.target.select(thinned_sentences(bitext.target, options.bitext_words))
        text = [cw.Corpus(RoleCorpus.unlabelled(trees)) for trees in (train.trees, more)]
        distil = partial(cw.distil, cw.RoleModel(teacher), text, seed=seed, threads=1, cache=False)
        student, teaching = time_call(distil)
        yield "student", labels_by(student.labeller), shared.then(cost).then(teaching)
        tuned, cost = time_call(
            lambda: fine_tune(options.encoder, plain, sample, options.epochs, seed)
        )
        yield "fine-tuned", partial(decode_like, plain, tuned), cost

    def _roles(self, language: str, part: str) -> RoleCorpus:
        return read_roles(self.options.run / f"corpora/roles/{language}.{part}.parquet")

    def _bitext(self, language: str) -> Bitext:
        trees = (f"corpora/bitext/{language}/train.{side}.parquet" for side in ("en", language))
        files = *trees, f"alignments/{language}/train.intersection.parquet"
        return read_bitext(*(self.options.run / file for file in files))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--run", type=Path, default=Path("results/benchmark"))
    parser.add_argument("--languages", nargs="+", default=["es", "cs"])
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    parser.add_argument("--part", choices=["dev", "test", "ood"], default="dev")
    parser.add_argument("--sentences", type=int, default=700, help="how many of them to label")
    parser.add_argument("--size", type=int, default=600, help="labelled arguments")
    parser.add_argument("--sample", type=int, default=1)
    parser.add_argument(
        "--bitext-words",
        type=int,
        default=750_000,
        help="that the student learns from, besides the unlabelled training sentences",
    )
    parser.add_argument("--epochs", type=int, default=15)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(1)
    comparison = Comparison(options)
    header = ["Language", "System", "Accuracy", "F1", "Training, CPU s", "Words a CPU second"]
    print_table(header, (row for name in options.languages for row in comparison.rows(name)))


if __name__ == "__main__":
    main()
