"""Worked examples from the textbooks, ready to step through."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings, TaskName
from perceptron_gui.i18n import N_, _

# Books take the points as they are written: all of them, and in their order.
BY_THE_BOOK = {"standardize": False, "validation": 0, "shuffle": False, "epochs": None}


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

    def run(self, start: int = 0) -> Run:
        """At step 0, from one of its `starts`."""
        settings = Settings.of(**{**BY_THE_BOOK, **self.settings, **self.starts[start]})
        dataset = Dataset.from_arrays(self.points, self.labels, self.task, title=_(self.title))
        return Run.start(settings, dataset)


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
}

BLANK_TITLE = N_("Your own example")
BLANK_REMARK = N_(
    "Type in the points and the weights from your book. Nothing is standardised, held out or "
    "shuffled."
)


def blank(inputs: int = 2, targets: int = 0) -> Run:
    """No points yet: for two classes, or with `targets` for regression."""
    points, title = np.empty((0, inputs)), _(BLANK_TITLE)
    if targets:
        dataset = Dataset.of_values(points, np.empty((0, targets)), title=title)
    else:
        dataset = Dataset.of(points, np.empty(0, dtype=int), (0, 1), title=title)
    return Run.start(Settings.of(**BY_THE_BOOK), dataset)
