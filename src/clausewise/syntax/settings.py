"""The size of the trained parser and the length of its training."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ParserSettings:
    spelling_size: int = 96
    vector_size: int = 128
    hidden_size: int = 160
    layers: int = 2
    projection_size: int = 128
    # Training stops at whichever comes first.
    max_passes: int = 45
    max_training_words: int = 5_000_000
    batch_words: int = 600
    learning_rate: float = 4e-3
    weight_decay: float = 0.05
    dropout: float = 0.3
    word_dropout: float = 0.2
    max_text_lines: int = 500_000  # of unlabelled text, for the word vectors
    seed: int = 1
