"""For each preset, a set-up in which its lesson is true."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from perceptron_gui.analysis.compare.training_sizes import nested_datasets
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.examples import EXAMPLES, race_at
from perceptron_gui.core.features import POWERS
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
    changes: Sequence[Mapping[str, Any]] = ()  # for each run
    sizes: Sequence[int] = ()  # or else each run's number of training points

    @property
    def varied(self) -> frozenset[str]:
        """The settings that differ, and "points" if the training points do."""
        names = frozenset(name for own in self.changes for name in own)
        return names | {"points"} if self.sizes else names

    def runs(self) -> tuple[Run, ...]:
        """At step 0."""
        shared = Settings.of(**{"validation": 0, **self.settings})
        dataset = self.data(shared.seed).split(shared.validation, shared.seed)
        if self.sizes:
            shared, datasets = nested_datasets(shared, dataset, self.sizes)
            return tuple(Run.start(shared, own) for own in datasets)
        return tuple(Run.start(shared.changed(**own), dataset) for own in self.changes)


def _built_in(name: str, **options: Any) -> Callable[[int], Dataset]:
    return partial(generate, Recipe.of(name=name, **options))


def _four_points(seed: int) -> Dataset:
    """Their valley is wider than the narrow one, so that a zigzag gains nothing along it."""
    points = [[0], [1], [2], [3]]
    values = [2, 2.5, 3.5, 4]
    return Dataset.from_arrays(points, values, "regression", title=_("Four points"))


def _each(name: str, *values: Any) -> list[dict[str, Any]]:
    return [{name: value} for value in values]


DEMONSTRATIONS = {
    "rates": Demonstration(
        question=N_("What if the steps are too long?"),
        lesson=N_(
            "A learning rate of 0.01 is too slow, and 0.25 goes straight down the valley. At 0.46 "
            "each step jumps across the valley, and at 0.51 each jump is longer than the last."
        ),
        view="landscape",
        speed=10,
        data=_four_points,
        settings={"standardize": False, "weights": [[[0.5]]], "biases": [[-1]], "epochs": 60},
        changes=_each("lr", 0.01, 0.25, 0.46, 0.51),
    ),
    "momentum": Demonstration(
        question=N_("What is momentum for?"),
        lesson=N_(
            "Momentum gains speed along the valley, so β = 0.8 reaches the minimum first. With "
            "β = 0.95 it overshoots the minimum, and oscillates for a long time."
        ),
        view="landscape",
        speed=30,
        data=lambda seed: EXAMPLES["valley"].dataset(),
        settings={
            **EXAMPLES["valley"].starts[0],
            "standardize": False,
            "optimizer": "momentum",
            "lr": 0.05,
            "epochs": 250,
        },
        changes=_each("momentum", 0, 0.5, 0.8, 0.95),
    ),
    "batch-sizes": Demonstration(
        question=N_("How many points should one step use?"),
        lesson=N_(
            "Small batches make more steps in each epoch, so they need fewer epochs. But their "
            "steps are noisy: with one point a step, the run never settles at the minimum."
        ),
        view="landscape",
        speed=60,
        data=_built_in("line", points=20, noise=1),
        settings={"standardize": False, "weights": [[[-1]]], "biases": [[-1.5]], "epochs": 25},
        changes=_each("batch_size", 1, 4, 10, None),
    ),
    "optimizers": Demonstration(
        question=N_("Does the optimiser matter?"),
        lesson=N_(
            "Momentum, RMSprop and Adam learn the spirals within 500 epochs. Gradient descent, at "
            "the same learning rate as momentum, still gets over a quarter of the points wrong."
        ),
        view="compare",
        speed=60,
        data=_built_in("spirals"),
        settings={"hidden": (8, 8), "epochs": 500},
        changes=race_at(sgd=0.3, momentum=0.3, rmsprop=0.03, adam=0.03),
    ),
    "classic": Demonstration(
        question=N_("Why is cross-entropy used for classes?"),
        lesson=N_(
            "All four begin with every point wrong. Cross-entropy and the perceptron rule recover "
            "quickly, but with squared error the saturated sigmoid is slow, and the ReLU dies."
        ),
        view="compare",
        speed=60,
        data=_built_in("blobs"),
        settings={"weights": [[[-2], [-2]]], "epochs": 600},
        changes=[
            {"output": "sigmoid", "loss": "cross-entropy"},
            {"output": "sigmoid", "loss": "squared-error"},
            {"output": "relu", "loss": "squared-error"},
            {"optimizer": "perceptron"},
        ],
    ),
    "activations": Demonstration(
        question=N_("Which activation function suits a deep network?"),
        lesson=N_(
            "With four hidden layers, ReLU and tanh learn the circles. With the sigmoid the "
            "gradient vanishes, and with the identity the boundary stays a straight line."
        ),
        view="compare",
        speed=60,
        data=_built_in("circles"),
        settings={"hidden": (8, 8, 8, 8), "epochs": 360},
        changes=_each("activation", "relu", "tanh", "sigmoid", "identity"),
    ),
    "scaling": Demonstration(
        question=N_("Why standardise the inputs?"),
        lesson=N_(
            "Here x₁ is 1,000 times as spread out as x₂. Standardised inputs are learned at once, "
            "but raw inputs fail at all three learning rates."
        ),
        view="compare",
        speed=30,
        data=_built_in("badly-scaled"),
        settings={"epochs": 180},
        changes=[
            {"standardize": True, "lr": 0.1},
            {"standardize": False, "lr": 0.1},
            {"standardize": False, "lr": 0.001},
            {"standardize": False, "lr": 0.00001},
        ],
    ),
    "width": Demonstration(
        question=N_("Are more neurons always better?"),
        lesson=N_(
            "One or two neurons underfit, and three are enough for the circles. Wider layers also "
            "learn the noise: their training error falls, but they do worse on new points."
        ),
        view="compare",
        speed=250,
        data=_built_in("circles", points=150, noise=0.75),
        settings={"optimizer": "adam", "lr": 0.03, "epochs": 2000},
        changes=_each("hidden", 1, 2, 3, 16, 64),
    ),
    "degree": Demonstration(
        question=N_("Can a curve fit the points too well?"),
        lesson=N_(
            "A line underfits the sine, and degrees 3 and 5 follow it. Degree 9 comes closest to "
            "the ten training points, but its error on new points is much larger."
        ),
        view="compare",
        speed=1000,
        data=_built_in("sine", points=10),
        # The powers of x are much alike, so it takes this much momentum to fit all nine.
        settings={"optimizer": "nesterov", "momentum": 0.999, "lr": 0.2, "seed": 5, "epochs": 6000},
        changes=_each("features", *(POWERS[:degree] for degree in (1, 3, 5, 7, 9))),
    ),
    "points": Demonstration(
        question=N_("Does more data help?"),
        lesson=N_(
            "The network gets ten training points all right, but it does badly on the validation "
            "points. With more training points, the two errors come together."
        ),
        view="compare",
        speed=60,
        data=_built_in("circles", points=1000, noise=0.5),
        settings={"hidden": 8, "optimizer": "adam", "lr": 0.03, "validation": 0.3, "epochs": 400},
        sizes=(10, 20, 50, 150, 400),
    ),
    "regularisation": Demonstration(
        question=N_("What helps against overfitting?"),
        lesson=N_(
            "Without regularisation, the network learns the noise in its training points. With L2 "
            "or dropout it gets more of them wrong, but fewer of the new points."
        ),
        view="compare",
        speed=60,
        data=_built_in("moons", points=100, noise=0.8),
        settings={
            "hidden": (32, 32),
            "activation": "relu",
            "optimizer": "adam",
            "lr": 0.01,
            "epochs": 500,
        },
        changes=[{}, {"l2": 0.01}, {"dropout": 0.5}],
    ),
    "initialisation": Demonstration(
        question=N_("Do the initial weights matter?"),
        lesson=N_(
            "With He, z keeps its size from layer to layer. Zeros give no gradient, small weights "
            "make z vanish, and large ones make it explode. Click each run, and then press Play."
        ),
        view="layers",
        speed=30,
        data=_built_in("circles"),
        settings={"hidden": (16, 16, 16, 16, 16), "activation": "relu", "lr": 0.05, "epochs": 200},
        changes=_each("init", "he", "zeros", "small", "large"),
    ),
}
