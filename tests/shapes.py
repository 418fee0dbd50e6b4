"""Data of every shape that the window takes, and a network worked out with plain numpy."""

import numpy as np
from sklearn.datasets import load_digits, load_iris

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe


def built_in(name):
    return generate(Recipe.of(name=name), 42)


def iris():
    table = load_iris()
    names = ("sepal length", "sepal width", "petal length", "petal width")
    return Dataset.from_arrays(table.data, table.target_names[table.target], columns=names)


def quantities(columns, targets=1):
    """Each column and each target has a scale of its own."""
    random = np.random.default_rng(columns)
    x = random.normal(size=(60, columns))
    y = x @ random.normal(size=(columns, targets)) + 0.3 * random.normal(size=(60, targets))
    x, y = x * np.arange(1, columns + 1) + 5, y * 10.0 ** np.arange(1, targets + 1) + 200
    names = tuple(f"size {k}" for k in range(columns))
    return Dataset.of_values(x, y, columns=names, target_names=("price", "rent", "tax")[:targets])


def one_column_classes():
    hours = np.linspace(0, 10, 30)
    return Dataset.from_arrays(hours[:, None], np.sin(hours * 7) + hours > 5, columns=("hours",))


def digits():
    table = load_digits()
    return Dataset.from_arrays(table.data[:150], table.target[:150], "classification")


def words():
    random = np.random.default_rng(0)
    sky, wind = random.integers(3, size=40), random.integers(2, size=40)
    return Dataset.from_arrays(
        np.column_stack([np.eye(3)[sky], wind]),
        np.where((sky == 2) | (wind == 0), "play", "stay"),
        columns=("sky=rain", "sky=cloud", "sky=sun", "wind=strong"),
        sources=("sky", "sky", "sky", "wind"),
    )


# The data, and the hidden layers to go with it.
SHAPES = {
    "line": (lambda: built_in("line"), ()),
    "sine": (lambda: built_in("sine"), (5,)),
    "bumps": (lambda: built_in("bumps"), (4, 3)),
    "no values": (lambda: built_in("empty-regression"), (2,)),
    "one point": (lambda: Dataset.of_values(np.ones((1, 1)), np.ones(1)), ()),
    "ten columns": (lambda: quantities(10), ()),
    "three targets": (lambda: quantities(3, 3), (3,)),
    "two curves": (lambda: quantities(1, 2), ()),
    "test file": (lambda: quantities(2).with_test_points([[1, 2]], [[3]], "test.csv"), (2,)),
    "iris": (iris, (3,)),
    "one column": (one_column_classes, (2,)),
    "digits": (digits, (6,)),
    "words": (words, ()),
}


def show(user, dataset, steps=0, **settings):
    user.controller.document.ask = lambda work: True
    assert user.controller.loader.load_data(dataset) and user.controller.change_settings(**settings)
    user.train(steps)
    return user.window.boundary


_FEATURES = {
    "x1": lambda x: x[:, 0],
    "x2": lambda x: x[:, 1],
    "x2^2": lambda x: x[:, 1] ** 2,
    "x1*x2": lambda x: x[:, 0] * x[:, 1],
    "sin(x2)": lambda x: np.sin(x[:, 1]),
    **{f"x1^{n}": lambda x, n=n: x[:, 0] ** n for n in range(2, 10)},
}


def layers_at(run, points):
    """Each layer's z, for tanh hidden layers. In regression the last is in the targets' units."""
    dataset, settings = run.problem.dataset, run.settings
    names, training = dataset.sources or dataset.columns, dataset.training

    def features(x):
        x = x[:, [name not in settings.columns_off for name in names]]
        usable = [name for name in settings.features if x.shape[1] > 1 or "x2" not in name]
        return np.column_stack([*(_FEATURES[name](x) for name in usable), x[:, 2:]])

    a = features(np.asarray(points, float))
    known = features(dataset.points[training])
    sums = []
    if settings.standardize:
        a = (a - known.mean(axis=0)) / np.where(known.std(axis=0), known.std(axis=0), 1)
    for weights, biases in zip(*run.problem.network.unpack(run.state.parameters), strict=True):
        sums.append(a @ weights + biases)
        a = np.tanh(sums[-1])
    if dataset.regression and settings.standardize:
        values = dataset.labels[training]
        sums[-1] = sums[-1] * values.std(axis=0) + values.mean(axis=0)
    return sums


def predicted_at(run, points):
    z = layers_at(run, points)[-1]
    if run.dataset.regression:
        return z
    return z.argmax(axis=1) if z.shape[1] > 1 else (z[:, 0] >= 0).astype(int)
