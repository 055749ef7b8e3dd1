"""Training the fast parser from a treebank and unlabelled text. Needs PyTorch."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clausewise.corpus.documents.characters import clean_line, visible
from clausewise.corpus.repeats import sentence_keys
from clausewise.corpus.scheme import Scheme
from clausewise.corpus.tokens import Tokens
from clausewise.corpus.treebank import Treebank
from clausewise.errors import ClausewiseError
from clausewise.evaluation.attachment import attachment_scores
from clausewise.progress import note
from clausewise.runtime.extras import require_extra
from clausewise.settings.methods import ParserSettings
from clausewise.syntax.fast.analyser import Analyser
from clausewise.syntax.fast.lemmas import learn_lemmatiser
from clausewise.syntax.fast.parser import TrainedParser
from clausewise.syntax.fast.recombination import with_recombined
from clausewise.syntax.fast.spelling import Spellings
from clausewise.syntax.fast.tagset import learn_tagset
from clausewise.syntax.fast.tokeniser.tokeniser import Tokeniser
from clausewise.syntax.fast.tokeniser.training import learn_tokeniser
from clausewise.syntax.fast.vectors import WordVectors, learn_vectors

TEXT_CHUNK_LINES = 5_000
LARGE_TREEBANK_WORDS = 100_000
HELD_BACK_ONE_IN, HELD_BACK_RUN, MOST_HELD_BACK_WORDS = 32, 25, 10_000
LONGEST_EXAMPLE = 250  # the cost of a sentence grows with the square of its length


def train_parser(
    trees: Treebank, text: Sequence[str] = (), settings: ParserSettings | None = None
) -> TrainedParser:
    """A fast parser. A million words of raw `text` in the same language add several points."""
    settings = settings or ParserSettings()
    require_extra("torch", "train-parser", "Training a parser")
    trees = trees.select((trees.lengths > 0) & (trees.lengths <= LONGEST_EXAMPLE))
    if not (trees.head >= 0).any():
        raise ClausewiseError(
            f"the treebank has no tree of 2 to {LONGEST_EXAMPLE} words to learn from"
        )
    lines = text[:: max(1, math.ceil(len(text) / settings.max_text_lines))]
    tokeniser = learn_tokeniser(trees, settings.seed, lines)
    keys = sentence_keys(trees)
    is_held = _held_back(keys, len(trees.head))
    held_back, trees = trees.select(is_held), trees.select(~is_held)
    words = Tokens.concatenate([trees.tokens(), *_tokenised(lines, tokeniser)])
    vectors = learn_vectors(words, settings.vector_size, settings.seed)
    analyser = train_analyser(trees, vectors, settings)
    parser = TrainedParser(tokeniser, analyser, Scheme.of(trees), np.unique(keys[~is_held]))
    if len(held_back):
        score = attachment_scores(held_back, parser.reparse(held_back))["LAS"]
        note(f"LAS is {score:.1f} on {len(held_back):,} trees that were held back.")
    return parser


def _held_back(keys: np.ndarray, words: int) -> np.ndarray:
    """A few sentences of a large treebank, on which the parser and labellers can be measured.

    They come in runs, since a sentence is easier when the rest of its document has been seen.
    """
    one_in = max(HELD_BACK_ONE_IN, words // MOST_HELD_BACK_WORDS)
    chosen = np.arange(len(keys)) // HELD_BACK_RUN % one_in == one_in // 2
    return np.isin(keys, keys[chosen]) & (words >= LARGE_TREEBANK_WORDS)


def _tokenised(lines: Sequence[str], tokeniser: Tokeniser) -> list[Tokens]:
    return [
        tokeniser.segment(
            [visible(clean_line(line)) for line in lines[start : start + TEXT_CHUNK_LINES]]
        ).lines
        for start in range(0, len(lines), TEXT_CHUNK_LINES)
    ]


def train_analyser(trees: Treebank, vectors: WordVectors, settings: ParserSettings) -> Analyser:
    from clausewise.syntax.fast.fitting import TrainingTrees, fit_network

    known = trees.form.vocabulary
    spellings = Spellings.learn(known, np.bincount(trees.form.ids, minlength=len(known)).tolist())
    tagset, classes = learn_tagset(trees)
    words = min(settings.max_training_words, settings.max_passes * len(trees.head))
    text = with_recombined(trees, words, settings.seed)
    examples = TrainingTrees(
        text.offsets,
        text.forms.ids,
        spellings.rows(text.forms.vocabulary),
        vectors.lookup(text.forms.vocabulary),
        text.heads,
        {
            name: truth[text.places if name == "relations" else text.words]
            for name, truth in classes.items()
        },
    )
    settings = replace(settings, max_training_words=words)  # the text has many passes in one
    network = fit_network(examples, len(spellings.names), tagset.sizes(), settings)
    return Analyser(spellings, vectors, network, tagset, learn_lemmatiser(trees))
