"""Labelled sentences as JSON records."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

import numpy as np

from clausewise.corpus.roles import RoleCorpus
from clausewise.corpus.spans import argument_spans


def sentence_records(corpus: RoleCorpus, confidence: np.ndarray | None) -> Iterator[dict[str, Any]]:
    """One JSON-ready record for each sentence. Words count from 0, and `end` is exclusive."""
    offsets = corpus.trees.offsets.tolist()
    chances = repeat(None) if confidence is None else (round(c, 4) for c in confidence.tolist())
    spans = zip(argument_spans(corpus).tolist(), chances, strict=False)
    for sentence in range(len(corpus)):
        opening = offsets[sentence]
        words = corpus.trees.form.strings(opening, offsets[sentence + 1])
        frames = []
        for frame in corpus.frames(sentence):
            arguments = [
                {
                    "head": head,
                    "role": role,
                    "start": start - opening,
                    "end": end - opening,
                    "text": " ".join(words[start - opening : end - opening]),
                    "confidence": chance,
                }
                for (head, role), ((start, end), chance) in zip(
                    frame.arguments, spans, strict=False
                )
            ]
            frames.append(
                {"predicate": frame.predicate, "sense": frame.sense, "arguments": arguments}
            )
        yield {"words": words, "frames": frames}
