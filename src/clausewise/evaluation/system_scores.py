"""All the scores of one system's roles, and the paired test of two systems."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.treebank import NO_HEAD
from clausewise.evaluation.role_scores import Counts, Items, judged_predicates, score_roles
from clausewise.evaluation.span_scores import span_items, with_shared_heads
from clausewise.evaluation.word_matching import WordMatch

if TYPE_CHECKING:
    from clausewise.evaluation.permutation import Difference

SpanSource = Literal["stated", "derived"]
CONFUSION_KEYS = ("gold", "system", "count")
_HEAD_SCORES = ("arguments", "unlabelled_arguments", "senses", "predicates")


@dataclass(frozen=True, eq=False)
class SystemScores:
    """A system's scores. Sentences are the gold corpus's, and hold the predicates in them."""

    by_sentence: dict[str, np.ndarray]  # for each score, int64[sentences, 3] as in `Counts`
    accuracy_by_sentence: np.ndarray
    arguments: dict[str, Items]  # placed by `heads` and, if there are any, by `spans`
    words: Counts  # those with a match are correct
    skipped_words: int  # the system's, outside the gold sentences
    gold_spans: SpanSource | None
    system_spans: SpanSource | None
    heads_in_spans: bool  # some spans have no head, so any of their words counts as that

    @classmethod
    def of(
        cls, gold: RoleCorpus, system: RoleCorpus, match: WordMatch, partial: bool
    ) -> "SystemScores":
        headed = with_shared_heads(gold, system, match)
        items = score_roles(*headed, partial=partial, match=match).items
        scored = {name: items[name] for name in (*_HEAD_SCORES, "cells")}
        arguments = {"heads": items["arguments"]}
        sources = _span_source(gold), _span_source(system)
        if all(sources):
            known = judged_predicates(gold, system, match, partial)
            scored["spans"] = arguments["spans"] = span_items(gold, system, match, known)
        counts = {
            name: one.counts_by(match.sentences[one.predicates], len(gold))
            for name, one in scored.items()
        }
        # Accuracy is a recall, which is the F1 of a system with as many items as the gold.
        cells = counts.pop("cells")[:, [0, 1, 1]]
        size = len(gold.trees.head)
        inside = int(np.count_nonzero(match.sentences[match.words] >= 0))
        return cls(
            {"conll2009": counts["arguments"] + counts["senses"], **counts},
            cells,
            arguments,
            Counts(int(np.count_nonzero(match.words < size)), size, inside),
            len(match.words) - inside,
            *sources,
            gold.guessed_heads or system.guessed_heads,
        )

    @property
    def accuracy(self) -> float:
        return _total(self.accuracy_by_sentence).recall

    def parts(self) -> dict[str, Counts]:
        """Each score's counts. `words` is among them only if the two sides' words differ."""
        parts = {name: _total(counts) for name, counts in self.by_sentence.items()}
        return parts | ({"words": self.words} if self.words.f1 < 100 else {})

    def compared_with(self, other: "SystemScores", seed: int) -> dict[str, "Difference"]:
        """This system's accuracy and F1 scores, less the other's."""
        from clausewise.evaluation.permutation import f1_test  # SciPy is slow to import

        ours, theirs = (
            {"accuracy": one.accuracy_by_sentence, **one.by_sentence} for one in (self, other)
        )
        return {name: f1_test(ours[name], theirs[name], seed) for name in ours if name in theirs}

    def as_dict(self, by: str) -> dict[str, Any]:
        """The scores as JSON. Its own `precision`, `recall` and `f1` are CoNLL-2009's."""
        parts = {name: counts.as_dict() for name, counts in self.parts().items()}
        pooled = {name: parts["conll2009"][name] for name in ("precision", "recall", "f1")}
        items = self.arguments[by]
        return {
            "accuracy": self.accuracy,
            **pooled,
            **parts,
            "words": self.words.as_dict(),
            "skipped_words": self.skipped_words,
            "gold_spans": self.gold_spans,
            "system_spans": self.system_spans,
            "heads_in_spans": self.heads_in_spans,
            "by": by,
            "roles": {role: counts.as_dict() for role, counts in items.by_label().items()},
            "confusions": [
                dict(zip(CONFUSION_KEYS, one, strict=True)) for one in items.confusions()
            ],
        }


def _total(by_sentence: np.ndarray) -> Counts:
    return Counts(*by_sentence.sum(axis=0).tolist())


def _span_source(corpus: RoleCorpus) -> SpanSource | None:
    if corpus.spans is not None:
        return "stated"
    return None if (corpus.trees.head[corpus.arguments] == NO_HEAD).any() else "derived"
