"""Worked examples from the textbooks, and small networks whose whole loss surface can be drawn."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings, TaskName
from perceptron_gui.i18n import N_, _

# Books take the points as they are written: all of them, and in their order.
BY_THE_BOOK = {"standardize": False, "validation": 0, "shuffle": False, "epochs": None}
_AS_USUAL = {"standardize": True, "validation": 0.3, "shuffle": True}


class Example(NamedTuple):
    """Its texts are in English. Translate them to show them."""

    title: str
    credit: str
    remark: str
    task: TaskName
    points: Sequence[Sequence[float]]
    labels: Sequence[Any]
    settings: Mapping[str, Any]
    starts: Sequence[Mapping[str, Any]] = ({},)  # given weights and biases
    race: Sequence[Mapping[str, Any]] = ()  # the changes for each of the runs that open together
    recipe: Recipe | None = None  # built-in data, in the place of `points` and `labels`

    def dataset(self) -> Dataset:
        if self.recipe:
            return generate(self.recipe, Settings.of(**self.settings).seed)
        return Dataset.from_arrays(self.points, self.labels, self.task, title=_(self.title))

    def run(self, start: int = 0) -> Run:
        """At step 0, from one of its `starts`. Of a race, the first run."""
        return self.runs(start)[0]

    def runs(self, start: int = 0) -> tuple[Run, ...]:
        """Those of its `race`, or else its only run, at step 0."""
        shared = Settings.of(**{**BY_THE_BOOK, **self.settings, **self.starts[start]})
        dataset = self.dataset().split(shared.validation, shared.seed)
        return tuple(Run.start(shared.changed(**own), dataset) for own in self.race or [{}])


def race_at(**rates: float) -> list[dict[str, Any]]:
    """A run for each optimiser that is named, at its own learning rate."""
    return [{"optimizer": name, "lr": rate} for name, rate in rates.items()]


EXAMPLES = {
    "li-hang": Example(
        N_("The perceptron rule (Li Hang)"),
        N_("Li Hang, Statistical Learning Methods, example 2.1."),
        N_(
            "Seven corrections lead from zeros to w = (1, 1) and b = −3. As in the book, a point "
            "with z = 0 counts as a mistake. Each step looks at one point. Class −1 has y = 0."
        ),
        "classification",
        [[3, 3], [4, 3], [1, 1]],
        [1, 1, -1],
        {"optimizer": "perceptron", "lr": 1, "zero_is_mistake": True},
    ),
    "mazur": Example(
        N_("One step of backpropagation (Mazur)"),
        N_("Matt Mazur, A Step by Step Backpropagation Example."),
        N_(
            "The loss starts at 0.298371109, and the first step gives his new weights. He does not "
            "update the biases. Here they are updated too, so later steps differ from his."
        ),
        "regression",
        [[0.05, 0.10]],
        [[0.01, 0.99]],
        {"hidden": 2, "activation": "sigmoid", "output": "sigmoid", "lr": 0.5},
        starts=[
            {
                "weights": [[[0.15, 0.25], [0.20, 0.30]], [[0.40, 0.50], [0.45, 0.55]]],
                "biases": [[0.35, 0.35], [0.60, 0.60]],
            }
        ],
    ),
    "nielsen": Example(
        N_("A saturated neuron learns slowly (Nielsen)"),
        N_("Michael Nielsen, Neural Networks and Deep Learning, chapter 3."),
        N_(
            "The target is 0. From w = 0.6 and b = 0.9, the output falls from 0.82 to 0.09 in 300 "
            "epochs. From w = b = 2 it starts at 0.98, where the sigmoid is almost flat, and only "
            "reaches 0.20."
        ),
        "regression",
        [[1]],
        [0],
        {"output": "sigmoid", "lr": 0.15, "epochs": 300},
        starts=[{"weights": [[[0.6]]], "biases": [[0.9]]}, {"weights": [[[2]]], "biases": [[2]]}],
    ),
    "nielsen-losses": Example(
        N_("Cross-entropy against squared error (Nielsen)"),
        N_("Michael Nielsen, Neural Networks and Deep Learning, chapter 3."),
        N_(
            "In 300 epochs, the output falls from 0.98 to 0.20 with squared error, and to 0.01 "
            "with cross-entropy. Click each run to see its own loss surface."
        ),
        "regression",
        [[1]],
        [0],
        {"output": "sigmoid", "lr": 0.15, "epochs": 300},
        starts=[{"weights": [[[2]]], "biases": [[2]]}],
        race=[{"loss": "squared-error"}, {"loss": "cross-entropy"}],
    ),
    "goodfellow": Example(
        N_("XOR with two ReLUs (Goodfellow)"),
        N_("Ian Goodfellow, Yoshua Bengio and Aaron Courville, Deep Learning, section 6.1."),
        N_(
            "These weights already solve XOR. The hidden layer moves both points of class 1 to "
            "(1, 0), and there one line separates the classes."
        ),
        "classification",
        [[0, 0], [0, 1], [1, 0], [1, 1]],
        [0, 1, 1, 0],
        {"hidden": 2, "activation": "relu", "output": "identity"},
        starts=[{"weights": [[[1, 1], [1, 1]], [[1], [-2]]], "biases": [[0, -1], [0]]}],
    ),
    "three-spirals": Example(
        N_("Three spirals with 100 ReLUs (CS231n)"),
        N_("Stanford's course CS231n, Minimal Neural Network Case Study."),
        N_(
            "Straight boundaries get about half of these points right. Press Play, and one hidden "
            "layer of 100 ReLUs bends the boundaries around the three arms."
        ),
        "classification",
        [],
        [],
        {**_AS_USUAL, "hidden": 100, "activation": "relu", "lr": 1},
        recipe=Recipe.of(name="three-spirals"),
    ),
    "valley": Example(
        N_("A narrow valley"),
        N_("The model is w·x + b, on four points."),
        N_(
            "Gradient descent zigzags across the valley, and then moves slowly along it. Momentum "
            "needs less than half as many steps to reach the minimum."
        ),
        "regression",
        [[1], [2], [3], [4]],
        [2, 2.5, 3.5, 4],
        {"momentum": 0.7, "epochs": 300},
        starts=[{"weights": [[[-0.6]]], "biases": [[-2]]}],
        race=race_at(sgd=0.22, momentum=0.15, rmsprop=0.06, adam=0.3),
    ),
    "saddle": Example(
        N_("A saddle point"),
        N_("The model is w₂·w₁·x, on two points."),
        N_(
            "Near the origin the gradient is almost 0, but the origin is not a minimum. Every "
            "method slows down there, and then turns."
        ),
        "regression",
        [[-1], [1]],
        [-1, 1],
        {"hidden": 1, "activation": "identity", "bias": False, "momentum": 0.7, "epochs": 300},
        starts=[{"weights": [[[-1.5]], [[1.49]]]}],
        race=race_at(sgd=0.03, momentum=0.02, rmsprop=0.025, adam=0.05),
    ),
    "plateau": Example(
        N_("A plateau"),
        N_("The model is σ(w·x + b), on one point."),
        N_(
            "The sigmoid is saturated, so the surface is almost flat. Gradient descent needs over "
            "200 steps to halve the loss, and the other methods need fewer than 50."
        ),
        "regression",
        [[1]],
        [0],
        {"output": "sigmoid", "epochs": 300},
        starts=[{"weights": [[[2]]], "biases": [[2]]}],
        race=race_at(sgd=0.15, momentum=0.15, rmsprop=0.01, adam=0.04),
    ),
    "two-minima": Example(
        N_("Two minima"),
        N_("The model is σ(w·x + b), on six points."),
        N_(
            "Gradient descent and RMSprop stop in the nearer, local minimum. Momentum and Adam "
            "move past it, and reach the lower one."
        ),
        "regression",
        [[-6], [-1], [-0.5], [0.5], [1], [6]],
        [0.5, 0.05, 0.1, 0.9, 0.95, 0.5],
        {"output": "sigmoid", "epochs": 300},
        starts=[{"weights": [[[-2]]], "biases": [[1]]}],
        race=race_at(sgd=1, momentum=1, rmsprop=0.03, adam=0.3),
    ),
}

BLANK_TITLE = N_("Your own example")
BLANK_REMARK = N_(
    "Type in the points and the weights from your book. Nothing is standardised, held out or "
    "shuffled."
)


def blank(inputs: int = 2, targets: int = 0) -> Run:
    """No points yet: for two classes, or with `targets` for regression."""
    points = np.empty((0, inputs))
    title = _(BLANK_TITLE)
    if targets:
        dataset = Dataset.of_values(points, np.empty((0, targets)), title=title)
    else:
        dataset = Dataset.of(points, np.empty(0, dtype=int), (0, 1), title=title)
    return Run.start(Settings.of(**BY_THE_BOOK), dataset)
