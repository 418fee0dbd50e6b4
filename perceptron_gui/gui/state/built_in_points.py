"""Built-in data that the user may have drawn on."""

from dataclasses import replace

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe


def empty_like(dataset: Dataset) -> str:
    """The name of the empty canvas for the same task."""
    if dataset.picture:
        return "empty-pictures"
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
