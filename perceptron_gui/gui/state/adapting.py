"""How the other settings follow when one is changed in the window."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_gui.core.activations import ACTIVATIONS
from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.rules import PERCEPTRON_RULE
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings

_OPENING_PARAMETERS = (-0.6, 1.6, 0.1)  # w₁, w₂ and b


def first_run() -> Run:
    """Blobs and a tilted line: few points are wrong, and it visibly swings into place.

    Its weights are in no setting, so nothing that is made from the settings can inherit them.
    """
    settings = Settings.of(epochs=None)
    run = Run.start(settings, generate(Recipe.of(), settings.seed))
    return _starting_at(run, np.array(_OPENING_PARAMETERS))


def with_start_of(old: Run, new: Run) -> Run:
    """If `new` begins again with the first settings of `old`, it begins at the same weights."""
    first = old.segments[0]
    same = new.settings == first.settings and new.dataset.outline == first.dataset.outline
    again = same and new is not old and not new.head.step
    return _starting_at(new, first.state.parameters) if again else new


def _starting_at(run: Run, parameters: Floats) -> Run:
    state = run.state._replace(parameters=parameters)
    return replace(run, segments=(replace(run.segments[0], state=state),), state=state, head=state)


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
    return with_changes(old, {**implied, **changes}, was, classes)


def empty_like(dataset: Dataset) -> str:
    """The name of the empty canvas for the same task."""
    return "empty-regression" if dataset.regression else "empty"


def was_edited(dataset: Dataset, seed: int) -> bool:
    """Whether built-in points were moved, erased or relabelled. Added ones do not count."""
    if dataset.recipe is None:
        return False
    return not generate(dataset.recipe, seed).same_points(dataset.without(dataset.drawn))


def regenerated(dataset: Dataset, recipe: Recipe, seed: int) -> Dataset:
    """The same kind of built-in data made anew; what the user drew on it stays."""
    fresh = generate(recipe, seed)
    while len(fresh.classes) < len(dataset.classes):
        fresh = fresh.with_class()
    if len(fresh.classes) == len(dataset.classes):
        fresh = replace(fresh, classes=dataset.classes)
    return fresh.added(dataset.points[dataset.drawn], dataset.labels[dataset.drawn])
