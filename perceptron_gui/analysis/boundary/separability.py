"""Whether straight boundaries can split the training points: decided by a linear programme."""

from time import perf_counter
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.problem import Problem

# Constraints to begin with, and to add in each round. A few points decide the matter, so the
# programme stays small however many there are.
_BATCH = 600
# A few columns take milliseconds, but dozens of them with many classes can take minutes.
_PATIENCE_SECONDS = 3.0


class LinearSplit(NamedTuple):
    separable: bool
    accuracy: float  # on the training points, of the boundaries with the least hinge loss


def is_linear(problem: Problem) -> bool:
    """Layers without a bend add up to one layer, and any output cuts z at a single value."""
    return all(layer.activation.linear for layer in problem.network.layers[:-1])


def linear_split(problem: Problem, bias: bool) -> LinearSplit | None:
    """Can a linear model of the problem's inputs put every class strictly on its own side?

    None if the solver cannot tell in time: it never guesses.
    """
    if problem.dataset.picture:  # with hundreds of inputs it would only use up its time
        return None
    x, labels = problem.training.inputs, problem.training.labels.astype(int)
    classes = len(problem.dataset.classes)
    # Neither step changes the answer, and both keep the solver's tolerances meaningful.
    x = x - x.mean(axis=0) if bias else x
    reach = np.abs(x).max(axis=0)
    x = x / np.where(reach > 0, reach, 1.0)
    lower = np.full(x.shape[1], -np.inf)
    if bias or problem.network.output.threshold:
        # A ReLU or identity output cuts at z = 0.5, which acts as a bias that must be negative.
        x = np.column_stack([x, -np.ones(len(x))])
        lower = np.append(lower, -np.inf if bias else 1.0)
    elif classes == 2:
        # At the origin z is 0 whatever the weights, and that counts as class 1.
        undecided = x.any(axis=1) | (labels == 0)
        x, labels = x[undecided], labels[undecided]

    everyone = np.arange(len(x))
    batch = _BATCH // (classes - 1)
    chosen = np.random.default_rng(0).permutation(len(x))[:batch]
    deadline = perf_counter() + _PATIENCE_SECONDS
    while solved := _least_hinge(x[chosen], labels[chosen], classes, lower, deadline):
        weights, hinge = solved
        scores = x @ weights
        own = scores[everyone, labels]
        scores[everyone, labels] = -np.inf
        margins = own - scores.max(axis=1)
        # The least hinge loss is 0 if the points can be split, and otherwise at least 1.
        if hinge > 0.5:
            by_bias_alone = np.bincount(labels).max() if bias else 0
            right = max(np.count_nonzero(margins > 0), by_bias_alone) + problem.size - len(x)
            return LinearSplit(False, float(right / problem.size))
        margins[chosen] = np.inf
        wrong = np.flatnonzero(margins <= 0)
        if not len(wrong):
            return LinearSplit(True, 1.0)
        chosen = np.append(chosen, wrong[np.argsort(margins[wrong])[:batch]])
    return None


def _least_hinge(
    x: Floats, labels: Ints, classes: int, lower: Floats, deadline: float
) -> tuple[Floats, float] | None:
    """Minimise Σ slack, where x·(w[own class] − w[other class]) + slack ≥ 1 and w[0] = 0."""
    import highspy

    point, other = np.nonzero(labels[:, None] != np.arange(classes))
    sides = (np.eye(classes)[labels[point]] - np.eye(classes)[other])[:, 1:]
    dense = (sides[:, :, None] * x[point][:, None, :]).reshape(len(point), -1)
    rows, unknowns = dense.shape
    values = np.column_stack([dense, np.ones(rows)])
    columns = np.column_stack([np.tile(np.arange(unknowns), (rows, 1)), unknowns + point])
    used = values != 0
    counts = used.sum(axis=1)

    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("small_matrix_value", 1e-12)
    solver.setOptionValue("time_limit", max(0.0, deadline - perf_counter()))
    least = np.append(np.tile(lower, classes - 1), np.zeros(len(x)))
    solver.addVars(len(least), least, np.full(len(least), np.inf))
    solver.changeColsCost(len(x), np.arange(unknowns, len(least), dtype=np.int32), np.ones(len(x)))
    solver.addRows(
        rows,
        np.ones(rows),
        np.full(rows, np.inf),
        counts.sum(),
        (counts.cumsum() - counts).astype(np.int32),
        columns[used].astype(np.int32),
        values[used],
    )
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    solution = np.array(solver.getSolution().col_value)
    weights = np.vstack([np.zeros(x.shape[1]), solution[:unknowns].reshape(classes - 1, -1)])
    return weights.T, float(solution[unknowns:].sum())
