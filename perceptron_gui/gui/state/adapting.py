"""How the other settings follow when one is changed in the window."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_gui.core.activations import ACTIVATIONS
from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.rules import PERCEPTRON_RULE
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import NOT_GIVEN, Settings

_POOR_WEIGHTS = (((-7.0,), (3.0,)),)


def first_run() -> Run:
    """Blobs and a poor, confident line, which takes some seconds to swing into place."""
    settings = Settings.of(epochs=None, weights=_POOR_WEIGHTS, biases=[[2.0]])
    return Run.start(settings, generate(Recipe.of(), settings.seed))


def adapted(old: Settings, changes: Mapping[str, Any], was: int, classes: int) -> Settings:
    """`with_changes`, where the step function and the perceptron rule also choose each other."""
    asked, implied = old.changed(**changes), {}
    one_neuron = not asked.hidden and classes == 2
    steps = ACTIVATIONS[asked.output_for(classes)].jumps
    if one_neuron and steps and asked.output != old.output and asked.output:
        implied["optimizer"] = "perceptron"
    elif not old.rule.descends and not (one_neuron and (steps or asked.output is None)):
        implied["optimizer"] = "sgd"
    elif not (old.rule.descends and asked.rule.descends):
        implied["output"] = PERCEPTRON_RULE.output  # also when descent is forced on it
    new = with_changes(old, {**implied, **changes}, was, classes)
    # The rule starts from zeros unless the user says not.
    poor = not new.rule.descends and new.weights == _POOR_WEIGHTS and "weights" not in changes
    return new.changed(**NOT_GIVEN) if poor else new


def was_edited(dataset: Dataset, seed: int) -> bool:
    """Whether built-in points were moved, erased or relabelled. Added ones do not count."""
    if dataset.recipe is None:
        return False
    fresh, kept = generate(dataset.recipe, seed), dataset.without(dataset.drawn)
    return not (
        np.array_equal(fresh.points, kept.points) and np.array_equal(fresh.labels, kept.labels)
    )


def regenerated(dataset: Dataset, recipe: Recipe, seed: int) -> Dataset:
    """The same kind of built-in data made anew; what the user drew on it stays."""
    fresh = generate(recipe, seed)
    while len(fresh.classes) < len(dataset.classes):
        fresh = fresh.with_class()
    if len(fresh.classes) == len(dataset.classes):
        fresh = replace(fresh, classes=dataset.classes)
    return fresh.added(dataset.points[dataset.drawn], dataset.labels[dataset.drawn])
