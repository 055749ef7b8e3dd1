"""The orders in which an older `best` reads the German. An input's note has tree indices."""

from itertools import pairwise

import numpy as np

from clausewise.clauses.atoms import ClauseAtoms
from clausewise.clauses.order import OrderModel, Orders
from clausewise.clauses.order_search import MAX_PARTS
from clausewise.clauses.table import ClauseTable
from clausewise.corpus.ragged import row_of
from clausewise.corpus.treebank import Treebank
from clausewise.phrases.inputs import Input

# Orders this far below the best, in log odds, are not worth decoding.
MAX_LOSS = 3.0


def single_order(trees: Treebank, order: np.ndarray) -> list[list[Input]]:
    words = trees.form.take(order).strings()
    return [
        [Input(words[start:end], note=(order[start:end] - start).tolist())]
        for start, end in pairwise(trees.offsets.tolist())
    ]


def order_proposals(atoms: ClauseAtoms, model: OrderModel, count: int) -> list[list[Input]]:
    """Each sentence's best order, and up to `count` - 1 that differ from it in one clause.

    Each comes with the model's odds for every departure from it that the decoder may make.
    """
    table, trees = atoms.table, atoms.table.trees
    orders = model.orders(atoms, count)
    words, bounds = trees.form.strings(), trees.offsets.tolist()
    odds = _word_odds(table, orders)
    inputs: list[list[Input]] = [[] for _ in range(len(trees))]
    for ranks, losses in _deviations(table, orders, count):
        parts = orders.parts[ranks[table.clause_of], np.arange(len(table.clause_of))]
        permutation = table.permutation(parts)
        for row in np.flatnonzero(losses <= MAX_LOSS).tolist():
            order = permutation[bounds[row] : bounds[row + 1]]
            places = order - bounds[row]
            inputs[row].append(
                Input(
                    [words[word] for word in order.tolist()],
                    features={"clause_order": -float(losses[row])},
                    precedence=odds[row][np.ix_(places, places)],
                    note=places.tolist(),
                )
            )
    return inputs


def _deviations(
    table: ClauseTable, orders: Orders, count: int
) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each proposal: the rank of the order of every clause, and the loss of every sentence."""
    losses = (orders.scores[0] - orders.scores[1:]).ravel()
    ranks, clauses = np.divmod(np.arange(len(losses)), max(len(table), 1))
    sentences = table.sentence[clauses]
    by_loss = np.lexsort((losses, sentences))
    places = np.arange(len(by_loss)) - np.searchsorted(sentences[by_loss], sentences[by_loss])
    proposals = [(np.zeros(len(table), np.int64), np.zeros(len(table.trees)))]
    for place in range(count - 1):
        chosen = by_loss[places == place]
        proposal = np.zeros(len(table), np.int64), np.full(len(table.trees), np.inf)
        proposal[0][clauses[chosen]] = ranks[chosen] + 1
        proposal[1][sentences[chosen]] = losses[chosen]
        proposals.append(proposal)
    return proposals


def _word_odds(table: ClauseTable, orders: Orders) -> list[np.ndarray]:
    """For each sentence, the log odds that the head of one part precedes the head of another."""
    clauses = row_of(orders.pair_offsets)
    number = np.arange(len(clauses)) - orders.pair_offsets[clauses]
    sentences = table.sentence[clauses]
    later, earlier = (
        table.head[table.offsets[clauses] + side[number]] - table.trees.offsets[sentences]
        for side in np.tril_indices(MAX_PARTS, -1)
    )
    bounds = np.searchsorted(sentences, np.arange(len(table.trees) + 1))
    matrices = []
    for row, size in enumerate(table.trees.lengths.tolist()):
        pairs, matrix = slice(bounds[row], bounds[row + 1]), np.zeros((size, size), np.float32)
        matrix[later[pairs], earlier[pairs]] = orders.swap_odds[pairs]
        matrices.append(matrix - matrix.T)
    return matrices
