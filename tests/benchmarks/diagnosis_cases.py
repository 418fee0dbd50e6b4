"""Set-ups drawn at random, as a student might click them together, and how each run turned out.

Nothing is planted, nothing is left out, and nothing here consults the diagnosis.
"""

import warnings
from functools import partial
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

BUILT_IN = [
    name for name, entry in GENERATORS.items() if not (entry.pictures or name.startswith("empty"))
]
DRAWN = ("blobs", "xor-clouds", "circles", "moons", "three-classes", "line", "sine")
NOISY = (*DRAWN, "overlapping", "plane", "bumps")
WITH_A_RARE_CLASS = ("overlapping", "moons", "circles", "three-classes", "three-classes")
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
MOST_REFERENCE_POINTS = 1_000


def pick_from(random, options):
    return options[random.integers(len(options))]


def built_in(random, seed):
    name = pick_from(random, BUILT_IN)
    noise = GENERATORS[name].noise
    noise = noise and noise * pick_from(random, (1, 1, 1, 0.5, 2))
    points = pick_from(random, (None, None, None, 60, 400))
    return name, generate(Recipe.of(name=name, points=points, noise=noise), seed)


def drawn(random, seed):
    name = pick_from(random, DRAWN)
    made = generate(Recipe.of(name=name, points=int(random.integers(8, 25))), seed)
    return name, made.without(slice(None)).added(made.points, made.labels)


def real_table(random, seed):
    name = pick_from(random, TABLES)
    return name, Dataset.from_arrays(*getattr(datasets, f"load_{name}")(return_X_y=True))


def few_noisy(random, seed):
    name = pick_from(random, NOISY)
    noise = GENERATORS[name].noise * pick_from(random, (1, 1.5, 2))
    points = int(random.integers(30, 51))
    return name, generate(Recipe.of(name=name, points=points, noise=noise), seed)


def large(random, seed):
    name = pick_from(random, NOISY)
    points = int(random.integers(6_000, 12_001))
    return name, generate(Recipe.of(name=name, points=points), seed)


def rare_class(random, seed):
    """The last class is thinned until it has 3 to 10 % of the points."""
    name = pick_from(random, WITH_A_RARE_CLASS)
    made = generate(Recipe.of(name=name, points=600), seed)
    last = np.flatnonzero(made.labels == made.labels.max())
    share = random.uniform(0.03, 0.1)
    kept = round((len(made) - len(last)) * share / (1 - share))
    return name, made.without(random.permutation(last)[kept:])


# Each kind of data, and its share of the set-ups.
KINDS = {
    built_in: 0.5,
    drawn: 0.1,
    real_table: 0.1,
    few_noisy: 0.15,
    large: 0.05,
    rare_class: 0.1,
}


def draw(seed):
    """The kind of data, its name, and a run that has not begun."""
    random = np.random.default_rng([seed, 14])
    pick = partial(pick_from, random)
    kind = random.choice(list(KINDS), p=list(KINDS.values()))
    name, data = kind(random, seed)
    settings, classes = Settings.of(seed=seed), len(data.classes)
    clicks = {key: pick(values) for key, (p, values) in CLICKS.items() if random.random() < p}
    if random.random() < 0.04 and len(data.columns) > 1:
        clicks["columns_off"] = (pick(data.columns),)
    for key, value in clicks.items():
        changed = with_changes(settings, {key: value}, classes, classes)
        if not changed.conflict(classes):  # the window refuses such a click
            settings = changed
    fewest = 2 if kind is large else 20
    most = max(fewest, MOST_UPDATES // Run.start(settings, data).problem.steps_per_epoch)
    run = Run.start(settings.changed(epochs=min(settings.epochs, most)), data)
    return kind.__name__, name, run


class Reference(NamedTuple):
    training: float  # cross-validated on the training points
    validation: float  # of the same model on the validation points; NaN without any


def measure_for(problem):
    """R², or the accuracy; balanced if two classes of ten points or more are as 70 to 30."""
    if problem.dataset.regression:
        return r2_score
    counts = np.unique(problem.training.labels, return_counts=True)[1]
    lopsided = problem.size >= 10 and 3 * counts.max() >= 7 * counts.min()
    return balanced_accuracy_score if lopsided else accuracy_score


def reference(problem):
    """The best of some scikit-learn models, given all the columns."""
    dataset, measure = problem.dataset, measure_for(problem)
    if problem.size == 4:  # a truth table cannot be cross-validated, and is there to be learned
        return Reference(1.0, np.nan)
    rows, held = problem.training.rows, problem.validation.rows
    if len(rows) > MOST_REFERENCE_POINTS:
        rows = np.random.default_rng(1).choice(rows, MOST_REFERENCE_POINTS, replace=False)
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
        found = [measure(y[rows], cross_val_predict(m, x[rows], y[rows], cv=folds)) for m in models]
        best = models[np.argmax(found)].fit(x[rows], y[rows])
        return Reference(
            max(found), measure(y[held], best.predict(x[held])) if len(held) else np.nan
        )


def unstable(run):
    """It overflowed, or in its last 20 epochs the loss rose twice, by half that of guessing."""
    problem = run.problem
    if run.stop_reason == "diverged":
        return True
    if not problem.rule.descends:
        return False
    rises = np.maximum(np.diff(run.epochs[Logged.LOSS][-21:]), 0)
    guessing = problem.task.baseline(problem.training.labels, problem.loss)[0]
    return np.count_nonzero(rises) >= 2 and rises.sum() > guessing / 2


def scores(run):
    """In training and in validation, by scikit-learn; NaN without validation points."""
    problem, found = run.problem, [np.nan, np.nan]
    for k, sample in enumerate((problem.training, problem.validation)):
        if len(sample.rows):
            with warnings.catch_warnings(action="ignore"):
                z = problem.network.outputs(run.state.parameters, sample.inputs)[0]
                predicted = np.clip(np.nan_to_num(problem.task.predict(z)), -1e100, 1e100)
                found[k] = measure_for(problem)(sample.labels, predicted)
    return np.array(found)


def grade(run, reference):
    if unstable(run):
        return "bad"
    training, validation = np.nan_to_num(np.round(reference - scores(run), 9))
    if max(training, validation) >= 0.1:
        return "bad"
    return "good" if training <= 0.03 and validation <= 0.05 else "between"
