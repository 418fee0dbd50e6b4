"""The runs that both the script and the notebook must repeat."""

import numpy as np

from perceptron_gui.core.activations import ACTIVATIONS
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.features import FEATURES
from perceptron_gui.core.generators import generate
from perceptron_gui.core.losses import LOSSES
from perceptron_gui.core.optimizers import OPTIMIZERS
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings


def start(data="moons", **settings):
    return Run.start(Settings.of(**{"epochs": 12, **settings}), generate(Recipe.of(name=data), 1))


def fractions():
    """A regression with cross-entropy."""
    random = np.random.default_rng(0)
    data = Dataset.from_arrays(random.normal(size=(30, 3)), random.random((30, 2)))
    return Run.start(Settings.of(output="sigmoid", loss="cross-entropy", epochs=9), data).complete()


MODELS = [
    *({"optimizer": name} for name in OPTIMIZERS),
    *({"hidden": (3,), "activation": name} for name, f in ACTIVATIONS.items() if not f.joint),
    *(
        {"output": name, "loss": loss, "data": "three-classes" if f.joint else "moons"}
        for name, f in ACTIVATIONS.items()
        for loss in LOSSES
        if LOSSES[loss].fits(f)
    ),
    {"features": list(FEATURES)[::-1], "bias": False},
    {"standardize": False, "batch_size": 7, "shuffle": False},
    {"batch_size": 5000, "l1": 0.01},
    {"hidden": (5, 3), "activation": "relu,tanh", "dropout": 0.4, "batch_size": 16, "init": "he"},
    {"hidden": (4,), "dropout": 0.2, "optimizer": "adam", "bias": False, "init": "xavier"},
    {"dropout": 0.5},  # it has no hidden layer to act on
    {"optimizer": "perceptron", "bias": False, "shuffle": False},
    {"data": "three-classes", "hidden": (4, 4), "activation": "relu,tanh", "l2": 0.1},
    *(
        {"data": "three-classes", "class_weight": weights, **model}
        for weights in (None, "balanced")
        for model in ({}, *({"output": "sigmoid", "loss": loss} for loss in LOSSES))
    ),
    {"data": "three-classes", "optimizer": "perceptron"},
    {"data": "three-classes", "optimizer": "perceptron", "zero_is_mistake": True},
    {"data": "three-classes", "optimizer": "perceptron", "bias": False},
]

ON_THE_LINE = {"standardize": False, "weights": [[[1], [1]]], "biases": [[-2]]}  # z = 0 at (1, 1)
# For each setting: a value, and the other settings with which that value changes the training.
SETTING_CASES = {
    "features": ("x1*x2,x2", {}),
    "columns_off": ("x₁", {}),
    "standardize": (False, {}),
    "validation": (0.6, {}),
    "seed": (7, {"batch_size": 16}),
    "hidden": (3, {}),
    "activation": ("relu", {"hidden": 3}),
    "output": ("tanh", {}),
    "loss": ("squared-error", {}),
    "class_weight": ("balanced", {"data": "imbalanced"}),
    "bias": (False, {}),
    "init": ("large", {}),
    "init_scale": (5, {}),
    "start": (1, {}),
    "weights": ([[[1], [-2]]], {}),
    "biases": ([[2]], {}),
    "optimizer": ("adam", {}),
    "zero_is_mistake": (True, {"data": "and", "optimizer": "perceptron", **ON_THE_LINE}),
    "lr": (0.5, {}),
    "momentum": (0.5, {"optimizer": "nesterov"}),
    "batch_size": (16, {}),
    "shuffle": (False, {"batch_size": 16}),
    "decay": (0.5, {"decay_every": 3}),
    "decay_every": (3, {"decay": 0.5}),
    "l1": (0.05, {}),
    "l2": (0.5, {}),
    "dropout": (0.3, {"hidden": 4}),
    "epochs": (5, {}),
    "target_loss": (0.6, {}),
    "dtype": ("float32", {"hidden": 8, "optimizer": "adam", "batch_size": 16}),
}
