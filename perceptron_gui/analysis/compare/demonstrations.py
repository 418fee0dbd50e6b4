"""For each preset, a set-up in which its lesson is true."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.examples import EXAMPLES, race_at
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.i18n import N_, _


class Demonstration(NamedTuple):
    """Its texts are in English. Translate them to show them."""

    question: str
    lesson: str
    view: Literal["landscape", "compare", "layers"]
    speed: int  # steps of the first run a second
    data: Callable[[int], Dataset]  # from the seed
    settings: Mapping[str, Any]  # that the runs share
    changes: Sequence[Mapping[str, Any]]  # for each run

    @property
    def varied(self) -> frozenset[str]:
        return frozenset(name for own in self.changes for name in own)

    def runs(self) -> tuple[Run, ...]:
        """At step 0."""
        shared = Settings.of(**{"validation": 0, **self.settings})
        dataset = self.data(shared.seed).split(shared.validation, shared.seed)
        return tuple(Run.start(shared.changed(**own), dataset) for own in self.changes)


def _built_in(name: str, **options: Any) -> Callable[[int], Dataset]:
    return partial(generate, Recipe.of(name=name, **options))


def _four_points(seed: int) -> Dataset:
    """Their valley is wider than the narrow one, so that a zigzag gains nothing along it."""
    points, values = [[0], [1], [2], [3]], [2, 2.5, 3.5, 4]
    return Dataset.from_arrays(points, values, "regression", title=_("Four points"))


def _each(name: str, *values: Any) -> list[dict[str, Any]]:
    return [{name: value} for value in values]


DEMONSTRATIONS = {
    "rates": Demonstration(
        N_("What if the steps are too long?"),
        N_(
            "A learning rate of 0.01 is too slow, and 0.25 goes straight down the valley. At 0.46 "
            "each step jumps across the valley, and at 0.51 each jump is longer than the last."
        ),
        "landscape",
        10,
        _four_points,
        {"standardize": False, "weights": [[[0.5]]], "biases": [[-1]], "epochs": 60},
        _each("lr", 0.01, 0.25, 0.46, 0.51),
    ),
    "momentum": Demonstration(
        N_("What is momentum for?"),
        N_(
            "Momentum gains speed along the valley, so β = 0.8 reaches the minimum first. With "
            "β = 0.95 it overshoots the minimum, and oscillates for a long time."
        ),
        "landscape",
        30,
        lambda seed: EXAMPLES["valley"].dataset(),
        {
            **EXAMPLES["valley"].starts[0],
            "standardize": False,
            "optimizer": "momentum",
            "lr": 0.05,
            "epochs": 250,
        },
        _each("momentum", 0, 0.5, 0.8, 0.95),
    ),
    "batch-sizes": Demonstration(
        N_("How many points should one step use?"),
        N_(
            "Small batches make more steps in each epoch, so they need fewer epochs. But their "
            "steps are noisy: with one point a step, the run never settles at the minimum."
        ),
        "landscape",
        60,
        _built_in("line", points=20, noise=1),
        {"standardize": False, "weights": [[[-1]]], "biases": [[-1.5]], "epochs": 25},
        _each("batch_size", 1, 4, 10, None),
    ),
    "optimizers": Demonstration(
        N_("Does the optimiser matter?"),
        N_(
            "Momentum, RMSprop and Adam learn the spirals within 500 epochs. Gradient descent, at "
            "the same learning rate as momentum, still gets over a quarter of the points wrong."
        ),
        "compare",
        60,
        _built_in("spirals"),
        {"hidden": (8, 8), "epochs": 500},
        race_at(sgd=0.3, momentum=0.3, rmsprop=0.03, adam=0.03),
    ),
    "classic": Demonstration(
        N_("Why is cross-entropy used for classes?"),
        N_(
            "All four begin with every point wrong. Cross-entropy and the perceptron rule recover "
            "quickly, but with squared error the saturated sigmoid is slow, and the ReLU dies."
        ),
        "compare",
        60,
        _built_in("blobs"),
        {"weights": [[[-2], [-2]]], "epochs": 600},
        [
            {"output": "sigmoid", "loss": "cross-entropy"},
            {"output": "sigmoid", "loss": "squared-error"},
            {"output": "relu", "loss": "squared-error"},
            {"optimizer": "perceptron"},
        ],
    ),
    "activations": Demonstration(
        N_("Which activation function suits a deep network?"),
        N_(
            "With four hidden layers, ReLU and tanh learn the circles. With the sigmoid the "
            "gradient vanishes, and with the identity the boundary stays a straight line."
        ),
        "compare",
        60,
        _built_in("circles"),
        {"hidden": (8, 8, 8, 8), "epochs": 360},
        _each("activation", "relu", "tanh", "sigmoid", "identity"),
    ),
    "scaling": Demonstration(
        N_("Why standardise the inputs?"),
        N_(
            "Here x₁ is 1,000 times as spread out as x₂. Standardised inputs are learned at once, "
            "but raw inputs fail at all three learning rates."
        ),
        "compare",
        30,
        _built_in("badly-scaled"),
        {"epochs": 180},
        [
            {"standardize": True, "lr": 0.1},
            {"standardize": False, "lr": 0.1},
            {"standardize": False, "lr": 0.001},
            {"standardize": False, "lr": 0.00001},
        ],
    ),
}
