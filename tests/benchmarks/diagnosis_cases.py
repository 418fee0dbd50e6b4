"""Set-ups drawn at random, as a student might click them together, and how each run turned out.

Nothing is planted, nothing is left out, and nothing here consults the diagnosis.
"""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn import datasets
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, balanced_accuracy_score, r2_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import GENERATORS, generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings

BUILT_IN = [name for name in GENERATORS if not name.startswith("empty")]
DRAWN = ("blobs", "xor-clouds", "circles", "moons", "three-classes", "line", "sine")
TABLES = ("iris", "wine", "breast_cancer", "diabetes")
LAYERS = ((1,), (2,), (3,), (4,), (4,), (8,), (8,), (16,), (4, 4), (8, 8), (4, 6, 32), (4,) * 5)
INPUTS = ("x1", "x1,x2,x1*x2", "x1,x2,x1^2,x2^2", "x1^2,x2^2", "x1,x2,sin(x1),sin(x2)")
# Each setting: the chance that it is touched, and what it may then become.
CLICKS = {
    "hidden": (0.7, LAYERS),
    "activation": (0.5, ("sigmoid", "sigmoid", "relu", "relu", "leaky-relu", "identity", "step")),
    "optimizer": (0.4, ("momentum", "rmsprop", "adam", "adam", "perceptron")),
    "lr": (0.7, (0.001, 0.003, 0.01, 0.03, 0.03, 0.3, 0.3, 0.5, 1, 1, 3, 10)),
    "epochs": (0.7, (20, 50, 100, 300, 500, 500, 1000)),
    "output": (0.12, ("tanh", "relu", "identity", "step", "sigmoid")),
    "loss": (0.1, ("squared-error",)),
    "features": (0.12, INPUTS),
    "standardize": (0.15, (False,)),
    "validation": (0.2, (0, 0, 0.2, 0.5)),
    "bias": (0.08, (False,)),
    "init": (0.12, ("small", "large", "zeros")),
    "start": (0.2, (1, 2, 3)),
    "batch_size": (0.2, (1, 10, 10, 32, 32, 50)),
    "shuffle": (0.05, (False,)),
    "decay": (0.08, (0.9, 0.5, 0.1)),
    "decay_every": (0.08, (10, 100)),
    "l1": (0.06, (0.001, 0.01, 0.1)),
    "l2": (0.12, (0.001, 0.01, 0.1, 1)),
    "class_weight": (0.05, ("balanced",)),
    "zero_is_mistake": (0.05, (True,)),
    "target_loss": (0.03, (0.3, 0.1, 0.03)),
}
MOST_UPDATES = 5_000  # a student with small batches stops after fewer epochs


def draw(seed):
    """The name of the data, and a run that has not begun."""
    random = np.random.default_rng([seed, 14])

    def pick(options):
        return options[random.integers(len(options))]

    kind = random.random()
    if kind < 0.7:
        name = pick(BUILT_IN)
        noise = GENERATORS[name].noise
        noise = noise and noise * pick((1, 1, 1, 0.5, 2))
        points = pick((None, None, None, 60, 400))
        data = generate(Recipe.of(name=name, points=points, noise=noise), seed)
    elif kind < 0.85:
        made = generate(Recipe.of(name=pick(DRAWN), points=int(random.integers(8, 25))), seed)
        name = f"drawn {made.recipe.name}"
        data = made.without(slice(None)).added(made.points, made.labels)
    else:
        name = pick(TABLES)
        data = Dataset.from_arrays(*getattr(datasets, f"load_{name}")(return_X_y=True))
    settings, classes = Settings.of(seed=seed), len(data.classes)
    clicks = {key: pick(values) for key, (p, values) in CLICKS.items() if random.random() < p}
    if random.random() < 0.04 and len(data.columns) > 1:
        clicks["columns_off"] = (pick(data.columns),)
    for key, value in clicks.items():
        changed = with_changes(settings, {key: value}, classes, classes)
        if not changed.conflict(classes):  # the window refuses such a click
            settings = changed
    most = max(20, MOST_UPDATES // Run.start(settings, data).problem.steps_per_epoch)
    return name, Run.start(settings.changed(epochs=min(settings.epochs, most)), data)


class Reference(NamedTuple):
    training: float  # cross-validated on the training points
    validation: float  # of the same model on the validation points; NaN without any


def measure_for(problem):
    """R², or the accuracy; balanced accuracy if one class has 70 % of ten points or more."""
    if problem.dataset.regression:
        return r2_score
    lopsided = (
        problem.size >= 10 and np.bincount(problem.training.labels).max() >= 0.7 * problem.size
    )
    return balanced_accuracy_score if lopsided else accuracy_score


def reference(problem):
    """The best of some scikit-learn models, given all the columns."""
    dataset, measure = problem.dataset, measure_for(problem)
    if problem.size == 4:  # a truth table cannot be cross-validated, and is there to be learned
        return Reference(1.0, np.nan)
    rows, held = problem.training.rows, problem.validation.rows
    x = StandardScaler().fit(dataset.points[rows]).transform(dataset.points)
    y, widths = dataset.labels.ravel(), np.array([0.3, 2, 10]) / x.shape[1]
    if dataset.regression:
        y = (y - y[rows].mean()) / y[rows].std()
        models = [Ridge(0.1), KNeighborsRegressor(3), *(SVR(C=3, gamma=g) for g in widths)]
    else:
        weights = "balanced" if measure is balanced_accuracy_score else None
        models = [LogisticRegression(C=10, class_weight=weights, max_iter=500)]
        models += [KNeighborsClassifier(3)]
        models += [SVC(C=10, gamma=g, class_weight=weights) for g in widths]
    folds = KFold(min(10, len(rows)), shuffle=True, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        scores = [
            measure(y[rows], cross_val_predict(m, x[rows], y[rows], cv=folds)) for m in models
        ]
        best = models[np.argmax(scores)].fit(x[rows], y[rows])
        return Reference(
            max(scores), measure(y[held], best.predict(x[held])) if len(held) else np.nan
        )


def unstable(run):
    """In its last 20 epochs the loss rose twice or more, in all by half that of guessing."""
    problem = run.problem
    if not problem.rule.descends:
        return False
    rises = np.maximum(np.diff(run.epochs[Logged.LOSS][-21:]), 0)
    guessing = problem.task.baseline(problem.training.labels, problem.loss)[0]
    return np.count_nonzero(rises) >= 2 and rises.sum() > guessing / 2


def shortfalls(run, reference):
    """By how much the run is under the reference: in training, and in validation."""
    problem, found = run.problem, []
    for sample, goal in zip((problem.training, problem.validation), reference, strict=True):
        if not len(sample.rows):
            return found[0], 0.0
        z = problem.network.outputs(run.state.parameters, sample.inputs)[0]
        with warnings.catch_warnings(action="ignore"):
            found.append(goal - measure_for(problem)(sample.labels, problem.task.predict(z)))
    return tuple(found)


def grade(run, reference):
    if run.stop_reason == "diverged" or unstable(run):
        return "bad"
    training, validation = np.round(shortfalls(run, reference), 9)
    if not max(training, validation) < 0.1:
        return "bad"
    return "good" if training <= 0.03 and validation <= 0.05 else "between"
