"""Our learner and CoNLL-U reader beside libraries, in one process after a warm-up."""

from argparse import Namespace
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from timing import Comparison, time_call

from clausewise.corpus.column import Column
from clausewise.corpus.formats.io import read_roles, read_treebank
from clausewise.files import read_lines, write_lines
from clausewise.learning.hashing import FeatureIndex
from clausewise.learning.logistic import Training, train_logistic
from clausewise.progress import note
from clausewise.roles.labeller import templates
from clausewise.roles.labeller.classification import FEWEST_EPOCHS
from clausewise.roles.labeller.frames import Frames

ROLE_LANGUAGES = ("en", "es", "cs", "de", "zh")


def compare_learners(options: Namespace, folder: Path) -> Iterator[Comparison]:
    """No one corpus has 150,000 arguments, so one classifier learns all five."""
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier

    (train, roles), (dev, dev_roles) = (_arguments(options.data, part) for part in ("train", "dev"))
    sample = np.random.default_rng(0).permutation(len(train))[: options.arguments]
    train, roles = train[sample], roles.take(sample).compacted()
    labels, truth, count = roles.ids, dev_roles.recode(roles.vocabulary), len(roles.vocabulary)
    training = Training(fewest_epochs=FEWEST_EPOCHS)
    train_logistic(train[:100], labels[:100], count)
    model, ours = time_call(lambda: train_logistic(train, labels, count, training))

    index, keys, columns = FeatureIndex.build(train)

    def matrix(numbers: np.ndarray) -> csr_matrix:
        present = numbers >= 0
        cells = np.ones(present.sum()), (np.nonzero(present)[0], numbers[present])
        return csr_matrix(cells, shape=(len(numbers), len(keys)))

    # The primal form, which here is the faster.
    peer = OneVsRestClassifier(LogisticRegression(solver="liblinear", random_state=0))
    examples = matrix(columns)
    _, theirs = time_call(lambda: peer.fit(examples, labels))
    guesses = model.scores(dev).argmax(axis=1), peer.predict(matrix(index.numbers(dev)))
    accuracy = " / ".join(f"{100 * np.mean(guess == truth):.2f}" for guess in guesses)
    work = f"train on {len(train):,} arguments, {count} roles"
    yield Comparison(work, "liblinear", ours, theirs, f"dev accuracy {accuracy}")


def _arguments(data: Path, part: str) -> tuple[np.ndarray, Column]:
    corpora = [read_roles(data / f"roles/{code}.{part}.conllu.xz") for code in ROLE_LANGUAGES]
    features = np.vstack([Frames.of(corpus).features(templates.ROLE) for corpus in corpora])
    return features, Column.concatenate([corpus.roles for corpus in corpora])


def compare_readers(options: Namespace, folder: Path) -> Iterator[Comparison]:
    if not find_spec("conllu"):
        note("skipped reading: the conllu package is not installed")
        return
    import conllu

    path = folder / "trees.conllu"
    write_lines(path, read_lines(options.data / "bitext/en-zh/train.en.conllu.xz"))
    read_treebank(options.data / "treebanks/en.pud.conllu.xz")
    trees, ours = time_call(lambda: read_treebank(path))
    with path.open(encoding="utf-8") as stream:
        # Streamed and dropped, which spares the peer the garbage collector.
        sentences, theirs = time_call(lambda: sum(1 for _ in conllu.parse_incr(stream)))
    work = f"read {len(trees.head):,} words of CoNLL-U"
    yield Comparison(work, "conllu", ours, theirs, f"sentences {len(trees):,} / {sentences:,}")
