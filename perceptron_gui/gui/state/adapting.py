"""How the other settings follow when one is changed in the window."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import NOT_GIVEN, SHAPES_THE_START, Settings

_POOR_WEIGHTS = (((-7.0,), (3.0,)),)


def first_run() -> Run:
    """Blobs and a poor, confident line, which takes some seconds to swing into place."""
    settings = Settings.of(epochs=None, weights=_POOR_WEIGHTS, biases=[[2.0]])
    return Run.start(settings, generate(Recipe.of(), settings.seed))


def adapted(old: Settings, changes: Mapping[str, Any], was: int, classes: int) -> Settings:
    """`old` with `changes`, on data that had `was` classes and now has `classes`.

    What is asked for always stands, so the result can still have a `conflict`.
    """
    asked = old.changed(**{"activation": old.activation[:1], **changes})
    changed = set(asked.differences(old))
    follow: dict[str, Any] = {}
    if len(old.activation) > 1:
        extended = old.activation + old.activation[-1:] * len(asked.hidden)
        follow["activation"] = extended[: max(1, len(asked.hidden))]
    if changed & SHAPES_THE_START or was != classes:
        follow |= NOT_GIVEN
    if not asked.bias:
        follow["biases"] = None
    if (was > 2) != (classes > 2):
        follow |= {"output": None, "loss": None}

    one_unit = not asked.hidden and classes == 2
    if "output" in changed and asked.output == "step" and one_unit:
        follow["optimizer"] = "perceptron"
    elif old.perceptron_rule and (not one_unit or asked.output not in ("step", None)):
        follow |= {"optimizer": "sgd", "output": None}
    elif old.perceptron_rule and not asked.perceptron_rule:
        follow["output"] = "step"  # descent forced on the step unit
    if {**dict(asked), **follow, **changes}["optimizer"] == "perceptron":
        follow |= {"output": "step", "loss": None, "l1": 0.0, "l2": 0.0, "target_loss": None}
        if asked.weights == _POOR_WEIGHTS:  # the rule starts from zeros unless the user says not
            follow |= NOT_GIVEN
    if "output" in changed and asked.loss == "cross-entropy":
        follow["loss"] = None
    return asked.changed(**{name: value for name, value in follow.items() if name not in changes})


def was_edited(dataset: Dataset, seed: int) -> bool:
    """Whether built-in points were moved, erased or relabelled. Added ones do not count."""
    if dataset.recipe is None:
        return False
    fresh, kept = generate(dataset.recipe, seed), dataset.without(dataset.drawn)
    return not (np.array_equal(fresh.points, kept.points) and (fresh.labels == kept.labels).all())


def regenerated(dataset: Dataset, recipe: Recipe, seed: int) -> Dataset:
    """The same kind of built-in data made anew; what the user drew on it stays."""
    fresh = generate(recipe, seed)
    while len(fresh.classes) < len(dataset.classes):
        fresh = fresh.with_class()
    if len(fresh.classes) == len(dataset.classes):
        fresh = replace(fresh, classes=dataset.classes)
    return fresh.added(dataset.points[dataset.drawn], dataset.labels[dataset.drawn])
