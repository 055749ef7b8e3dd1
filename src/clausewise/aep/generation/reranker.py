"""Step 3 of the slides: an n-best list for each modifier, and a re-ranker to choose from it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from clausewise.aep.generation.planning import (
    Gap,
    GermanRun,
    Protection,
    SentencePlan,
    plan_sentences,
    slot_of,
    unprotected,
)
from clausewise.aep.model.predictor import AepModel
from clausewise.corpus.bitext import Bitext
from clausewise.corpus.column import Column
from clausewise.corpus.ragged import offsets_of, row_of
from clausewise.phrases.decoder.decoder import Decoder
from clausewise.phrases.inputs import VIOLATIONS, Input, Translation
from clausewise.store import Bundle

KIND = "aep-slides"
SCORE, LENGTH = "decoder score", "reward for a word"
UNTRAINED = {SCORE: 1.0}  # the weights that follow the decoder
WORD_REWARDS = (0.0, 0.3, 0.6, 0.9, 1.3)
REGULARISATION = 5.0
# Word links miss words, so an oracle that weighed precision as highly would favour short output.
RECALL_WEIGHT = 9.0


class Candidate(NamedTuple):
    """One translation of a run, with the re-ranker's features."""

    words: list[str]
    features: dict[str, float]


@dataclass(frozen=True, eq=False)
class RerankedModel:
    """The system of the slides: an AEP model with a re-ranker for its modifiers."""

    model: AepModel
    weights: dict[str, float]
    n_best: int

    def choose(self, candidates: list[Candidate]) -> list[str]:
        def score(candidate: Candidate) -> float:
            return sum(self.weights.get(name, 0.0) * v for name, v in candidate.features.items())

        reward = self.weights.get(LENGTH, 0.0)
        return max(candidates, key=lambda c: score(c) + reward * len(c.words)).words

    def to_bundle(self) -> Bundle:
        arrays = {"weights": np.array(list(self.weights.values()))}
        parts = {"model": self.model.to_bundle()}
        return Bundle({"n_best": self.n_best}, arrays, {"features": list(self.weights)}, parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "RerankedModel":
        features = bundle.strings["features"]
        weights = bundle.array("weights", np.float64, [len(features)]).tolist()
        return cls(
            AepModel.from_bundle(bundle.parts["model"]),
            dict(zip(features, weights, strict=True)),
            bundle.value("n_best", range(1, 10**5)),
        )


def runs_of(plans: Sequence[SentencePlan]) -> list[tuple[SentencePlan, GermanRun]]:
    return [
        (plan, piece) for plan in plans for piece in plan.pieces if isinstance(piece, GermanRun)
    ]


def candidate_lists(
    runs: list[tuple[SentencePlan, GermanRun]],
    decoder: Decoder,
    n_best: int,
    protect: Protection = unprotected,
) -> Iterator[list[Candidate]]:
    """Each run's `n_best` translations on its own, and its deletion where that is allowed."""
    sources = [
        protect(
            plan.row,
            Input(plan.sentence.forms[run.start : run.end], fragment=True),
            range(run.start, run.end),
        )
        for plan, run in runs
    ]
    keys = [repr((source.words, source.options)) for source in sources]
    distinct = dict(zip(keys, sources, strict=True))
    lists = decoder.translate([[source] for source in distinct.values()], n_best)
    translations = dict(zip(distinct, lists, strict=True))
    for (plan, run), key in zip(runs, keys, strict=True):
        # The re-ranker has no weight for a broken rule.
        fewest = translations[key][0].features.get(VIOLATIONS)
        lawful = [found for found in translations[key] if found.features.get(VIOLATIONS) == fewest]
        yield _candidates(plan, run, lawful)


def _candidates(
    plan: SentencePlan, run: GermanRun, translations: list[Translation]
) -> list[Candidate]:
    slot, german = slot_of(plan, run), plan.sentence.forms[run.start].lower()
    arrangement = plan.arrangements[run.clause]
    stem = arrangement.readings[0].aep.stem if run.modifier >= 0 else ""
    best = translations[0]
    candidates = []
    for rank, translation in enumerate(translations):
        words = translation.words
        first, last = (words[0], words[-1]) if words else ("", "")
        indicators = [
            f"rank {min(rank, 3)}",
            f"first {slot} {first}",
            f"last {slot} {last}",
            f"opening {german} {first}",
            f"government {stem} {slot} {first}",
            f"length {slot} {max(-2, min(len(words) - run.end + run.start, 2))}",
        ]
        features = dict.fromkeys(indicators, 1.0)
        features[SCORE] = translation.score - best.score
        for name, value in translation.features.items():
            features[name] = value - best.features.get(name, 0.0)
        candidates.append(Candidate(words, features))
    if slot not in ("outside", "subject", "object") and arrangement.may_delete[run.modifier]:
        candidates.append(Candidate([], {"deleted": 1.0, f"deleted {german}": 1.0, SCORE: -1.0}))
    return candidates


def train_reranker(model: AepModel, bitext: Bitext, decoder: Decoder, n_best: int) -> RerankedModel:
    """A re-ranker that picks the candidate closest to the aligned English phrase.

    The bitext is German first, and must be one that the phrase table has not seen.
    """
    planned = [
        (row, plans[0]) for row, plans in enumerate(plan_sentences(model, bitext.source)) if plans
    ]
    english = bitext.target.tokens().lowered()
    runs, references = [], []
    for row, plan in planned:
        words, links = english[row], bitext.links[row]
        for _, run in runs_of([plan]):
            runs.append((plan, run))
            references.append(_aligned_phrase(run, words, links))
    all_lists = list(candidate_lists(runs, decoder, n_best))
    lists, is_oracle = [], []
    for candidates, reference in zip(all_lists, references, strict=True):
        gains = [_similarity(candidate.words, reference) for candidate in candidates]
        if max(gains) > min(gains):
            lists.append(candidates)
            is_oracle += [gain == max(gains) for gain in gains]
    if not lists:
        return RerankedModel(model, UNTRAINED, n_best)
    system = RerankedModel(model, _fit(lists, np.array(is_oracle)), n_best)
    return _with_best_length(system, [(plan, english[row]) for row, plan in planned], all_lists)


def _with_best_length(
    system: RerankedModel,
    sentences: list[tuple[SentencePlan, list[str]]],
    lists: list[list[Candidate]],
) -> RerankedModel:
    """The system with the reward for a word that gives the best BLEU. The oracle runs short."""
    from sacrebleu import BLEU

    metric = BLEU(tokenize="none", force=True, references=[[" ".join(r) for _, r in sentences]])

    def bleu(other: RerankedModel) -> float:
        chosen = map(other.choose, lists)
        texts = [" ".join(chain(*wordings(plan, chosen))).lower() for plan, _ in sentences]
        return metric.corpus_score(texts, None).score

    others = [replace(system, weights={**system.weights, LENGTH: r}) for r in WORD_REWARDS]
    return max(others, key=bleu)


def wordings(plan: SentencePlan, translations: Iterator[list[str]]) -> list[list[str]]:
    """The English of each piece: the best AEP's own words, or the next of the translations."""
    return [
        next(iter(piece.wordings)).split() if isinstance(piece, Gap) else next(translations)
        for piece in plan.pieces
    ]


def _aligned_phrase(run: GermanRun, english: list[str], links: list[tuple[int, int]]) -> list[str]:
    """The run's linked words, and the unlinked ones that lead up to one of them."""
    own = {target for source, target in links if run.start <= source < run.end}
    linked = {target for _, target in links}
    for word in range(max(own, default=0), 0, -1):
        if word in own and word - 1 not in linked:
            own.add(word - 1)
    return [english[word] for word in sorted(own)]


def _similarity(words: list[str], reference: list[str]) -> float:
    """The F-measure of unigrams and bigrams."""
    ours, theirs = (Counter([*side, *pairwise(side)]) for side in (words, reference))
    total = ours.total() + RECALL_WEIGHT * theirs.total()
    return (1 + RECALL_WEIGHT) * (ours & theirs).total() / total if total else 1.0


def _fit(lists: list[list[Candidate]], is_oracle: np.ndarray) -> dict[str, float]:
    """The weights that maximise the probability of each list's oracles under a softmax."""
    from scipy.optimize import minimize
    from scipy.sparse import csr_array

    rows = [candidate.features for candidates in lists for candidate in candidates]
    names = Column.from_strings(name for row in rows for name in row)
    values = [value for row in rows for value in row.values()]
    matrix = csr_array((values, names.ids, offsets_of([len(row) for row in rows])))
    offsets = offsets_of([len(candidates) for candidates in lists])
    owner = row_of(offsets)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, offsets[:-1])[owner]) + 1e-30
        total, wanted = np.bincount(owner, odds), np.bincount(owner, odds * is_oracle)
        gradient = matrix.T @ (odds / total[owner] - odds * is_oracle / wanted[owner])
        penalty = REGULARISATION * weights
        return np.log(total / wanted).sum() + (penalty * weights).sum() / 2, gradient + penalty

    start = np.zeros(len(names.vocabulary))
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 100})
    return dict(zip(names.vocabulary, fitted.x.round(4).tolist(), strict=True))
