"""Seeded runs with a planted fault, and healthy ones. Nothing here consults the diagnosis.

Planting does not always take: a rate meant to be too large may train well. So each plant says
how its fault shows in the plain results, and a run in which it does not is left out and counted.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import GENERATORS, generate
from perceptron_gui.core.history import Logged
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings

LINEAR = ("blobs", "overlapping", "three-classes")
CURVED = ("xor-clouds", "circles", "moons")


class Case(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    settings: dict[str, Any]
    took: Callable[[Run], bool] = lambda run: True

    def run(self, **changes):
        settings = Settings.of(**{**self.settings, **changes})
        return Run.start(settings, Dataset.from_arrays(self.x, self.y)).complete()


class Draw:
    def __init__(self, seed, kind):
        self.seed = seed
        self.random = np.random.default_rng([seed, *kind.encode()])

    def pick(self, *options):
        return options[self.random.integers(len(options))]

    def between(self, low, high):
        """Evenly on a log scale, to two digits."""
        return float(f"{np.exp(self.random.uniform(np.log(low), np.log(high))):.2g}")

    def hidden(self):
        return self.pick((4,), (6,), (8,), (16,), (6, 4), (8, 8))

    def case(self, names, took=lambda run: True, points=(80, 500), noise=(0.7, 1.3), **settings):
        name = self.pick(*names)
        usual = GENERATORS[name].noise
        recipe = Recipe.of(
            name=name,
            points=int(self.between(*points)),
            noise=usual and usual * self.between(*noise),
        )
        data = generate(recipe, self.seed)
        settings = {"seed": self.seed, "epochs": self.pick(200, 300, 500), **settings}
        return Case(data.points, data.labels, settings, took)


def losses(run):
    return run.epochs[Logged.LOSS]


def fails(run):
    return run.score.metric < 0.8


def step_no_gradient(draw):
    if draw.pick(True, False):
        return draw.case(("blobs", "overlapping", "and", "or", "moons"), output="step")
    optimizer = draw.pick("sgd", "momentum", "adam")
    return draw.case(CURVED, hidden=draw.hidden(), activation="step", optimizer=optimizer)


def rate_too_small(draw):
    def took(run):
        return losses(run)[-1] > 0.85 * losses(run)[0]

    optimizer = draw.pick("sgd", "sgd", "sgd", "momentum", "adam", "rmsprop")
    lr = draw.between(1e-6, 1e-3 if optimizer == "sgd" else 1e-4)
    common = {"lr": lr, "optimizer": optimizer, "batch_size": draw.pick(None, None, 32)}
    if draw.pick(True, False):
        return draw.case(LINEAR, took, **common)
    activation = draw.pick("tanh", "relu")
    return draw.case(LINEAR + CURVED, took, hidden=draw.hidden(), activation=activation, **common)


def oscillating(draw):
    def took(run):
        late = losses(run)[-60:]
        bounded = late.min() < 3 * losses(run)[0]  # beyond that, "diverged" is as fair a name
        return bounded and np.mean(np.diff(late) > 0) > 0.25 and late.max() > 1.25 * late.min()

    if draw.pick(True, False):
        return draw.case(("overlapping",), took, lr=draw.between(20, 80))
    if draw.pick(True, False):
        return draw.case(("overlapping",), took, lr=draw.between(10, 30), batch_size=16)
    return draw.case(("overlapping", "spirals"), took, hidden=draw.hidden(), lr=draw.between(4, 12))


def diverged(draw):
    def took(run):
        return run.stop_reason == "diverged" or losses(run)[-20:].min() > 30 * losses(run)[0]

    if draw.pick(True, False):
        batch = draw.pick(None, None, 20)
        names = ("blobs", "overlapping")
        return draw.case(
            names, took, output="identity", lr=draw.between(1.3, 100), batch_size=batch
        )
    return draw.case(
        ("blobs", *CURVED),
        took,
        hidden=draw.hidden(),
        activation=draw.pick("tanh", "leaky-relu"),
        output="identity",
        lr=draw.between(3, 100),
    )


def unscaled_features(draw):
    hidden = draw.pick((), (), draw.hidden())
    case = draw.case(
        ("blobs", "three-classes", "moons") if hidden else ("blobs", "three-classes"),
        hidden=hidden,
        activation=draw.pick("tanh", "relu"),
        standardize=False,
    )
    big, small = draw.between(30, 1000), draw.between(0.001, 0.02)
    scale, shift = draw.pick(
        ((big, 0.1), (3 * big, 0)), ((1, 1), (big, big)), ((small, small), (0, 0)), (big, 2 * big)
    )

    def took(run):
        return run.score.metric < case.run(standardize=True).score.metric - 0.1

    return case._replace(x=case.x * scale + shift, took=took)


def not_separable(draw):
    model = draw.pick(
        {},
        {},
        {"optimizer": "adam", "lr": 0.03},
        {"loss": "squared-error"},
        {"optimizer": "perceptron", "epochs": 20},
        {"hidden": draw.hidden(), "activation": "identity"},
    )
    return draw.case(("xor", "spirals", *CURVED), lambda run: run.score.metric < 1, **model)


def dead_units(draw):
    if draw.pick(True, False):
        bias = -draw.between(0.05, 3)
        return draw.case(("blobs", "overlapping"), fails, output="relu", biases=[[bias]])
    hidden = draw.hidden()
    biases = [[-draw.between(5, 10)] * hidden[0], *([0.0] * n for n in (*hidden[1:], 1))]
    if draw.pick(True, False):
        return draw.case(CURVED, fails, hidden=hidden, activation="relu", biases=biases)

    def killed(run):  # by a rate so large that one output is left for all points
        a = run.problem.network.outputs(run.state.parameters, run.problem.training.inputs)[1]
        return np.ptp(a) == 0 and np.ptp(losses(run)[-20:]) < 1e-3

    lr = draw.between(1, 3)
    return draw.case(CURVED, killed, hidden=hidden, activation="relu", optimizer="adam", lr=lr)


def saturated(draw):
    if draw.pick(True, False):
        weights = [[[-draw.between(4, 12)], [-draw.between(4, 12)]]]
        output = draw.pick("sigmoid", "tanh")
        return draw.case(("blobs",), fails, output=output, loss="squared-error", weights=weights)
    units = draw.pick(3, 4, 6)
    first = draw.random.normal(size=(2, units)) * draw.between(30, 100)
    weights = [first, draw.random.normal(size=(units, 1)) * 0.5]
    activation = draw.pick("tanh", "sigmoid")
    names = ("circles", "xor-clouds")
    return draw.case(names, fails, hidden=(units,), activation=activation, weights=weights)


def vanishing_gradient(draw):
    hidden = (draw.pick(4, 6, 8, 12),) * draw.pick(4, 5, 6, 7, 8)
    cause = draw.pick({"activation": "sigmoid"}, {"activation": "sigmoid"}, {"init": "small"})
    return draw.case(("blobs", *CURVED), fails, hidden=hidden, lr=draw.between(0.03, 0.3), **cause)


def symmetric_start(draw):
    hidden, value = draw.hidden(), draw.between(0.05, 1)
    shapes = zip((2, *hidden), (*hidden, 1), strict=True)
    start = draw.pick({"init": "zeros"}, {"weights": [np.full(shape, value) for shape in shapes]})
    return draw.case(
        ("xor", "xor-clouds", "circles", "spirals"),
        fails,
        hidden=hidden,
        activation=draw.pick("tanh", "sigmoid", "relu"),
        lr=draw.between(0.05, 0.5),
        **start,
    )


def imbalanced(draw):
    count, share = int(draw.between(200, 800)), draw.between(0.04, 0.15)
    y = (np.arange(count) < share * count).astype(int)
    x = draw.random.normal(size=(count, 2)) + y[:, None] * draw.between(0.2, 1)
    settings = {"seed": draw.seed, "epochs": draw.pick(200, 300, 500)}
    settings |= {"hidden": draw.pick((), (), (4,), (8,)), "lr": draw.between(0.1, 0.5)}
    return Case(x, y, settings, lambda run: run.score.metric <= 1 - y.mean() + 0.01)


def overfitting(draw):
    def took(run):
        validation = run.epochs[Logged.VALIDATION_LOSS]
        gap = run.score.metric - run.score.validation_metric
        return validation[-1] > 1.5 * validation.min() and gap > 0.1

    name, noise = draw.pick(("overlapping", (1, 1.5)), ("moons", (3, 5)), ("circles", (3, 4)))
    return draw.case(
        (name,),
        took,
        points=(30, 100),
        noise=noise,
        hidden=draw.pick((16, 16), (32,), (32, 32), (8, 8, 8)),
        activation=draw.pick("tanh", "relu"),
        optimizer="adam",
        lr=draw.between(0.01, 0.03),
        validation=draw.pick(0.3, 0.5),
        epochs=draw.pick(400, 600),
    )


def healthy(draw):
    """A model that suits its data, at a usual rate. It counts if it ends as well as it should."""
    optimizer, lr = draw.pick(
        ("sgd", draw.between(0.1, 1)),
        ("sgd", 0.1),
        ("momentum", draw.between(0.02, 0.1)),
        ("adam", draw.between(0.005, 0.05)),
        ("rmsprop", draw.between(0.003, 0.01)),
    )
    common = {"optimizer": optimizer, "lr": lr, "batch_size": draw.pick(None, None, None, 32, 10)}
    common |= {"standardize": draw.pick(True, True, False), "l2": draw.pick(0, 0, 0, 0.001)}
    if common["batch_size"]:
        common |= {"epochs": 100, "lr": min(lr, 0.3)}

    def good(run):
        return run.score.metric >= 0.95 and not run.score.validation_metric < 0.9

    kind = draw.pick("line", "overlap", "net", "net", "net", "other")
    if kind == "line":
        return draw.case(("blobs", "three-classes", "and", "or"), good, **common)
    if kind == "overlap":
        return draw.case(("overlapping",), lambda run: run.score.metric > 0.7, **common)
    if kind == "net":
        activation = draw.pick("tanh", "tanh", "relu", "leaky-relu", "sigmoid")
        names = ("blobs", "three-classes", "xor", *CURVED, *CURVED)
        return draw.case(names, good, hidden=draw.hidden(), activation=activation, **common)
    name, settings = draw.pick(
        ("blobs", {"weights": [[[-7], [2]]], "biases": [[3]], "epochs": 500}),
        ("blobs", {"output": draw.pick("sigmoid", "tanh", "relu"), "loss": "squared-error"}),
        ("blobs", {"decay": 0.5}),
        (draw.pick("and", "or"), {"optimizer": "perceptron"}),
        ("circles", {"features": ("x1^2", "x2^2")}),
        ("spirals", {"hidden": (8, 8), "optimizer": "adam", "lr": 0.03}),
    )
    return draw.case((name,), good, **settings)


PLANTS = {
    plant.__name__.replace("_", "-"): plant
    for plant in (
        step_no_gradient,
        rate_too_small,
        oscillating,
        diverged,
        unscaled_features,
        not_separable,
        dead_units,
        saturated,
        vanishing_gradient,
        symmetric_start,
        imbalanced,
        overfitting,
    )
}
