"""The run that an edit leads to."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from perceptron_gui.core.adapting import for_columns
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import GENERATORS, generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import NOT_GIVEN, Settings
from perceptron_gui.gui.state.adapting import (
    adapted,
    empty_like,
    regenerated,
    was_edited,
)
from perceptron_gui.gui.state.automatic import rate_for


def with_value(parameters: Floats, index: int, value: float) -> Floats:
    changed = parameters.copy()
    changed[index] = value
    return changed


def settings_for(run: Run, changes: Mapping[str, Any], dataset: Dataset, rated: bool) -> Settings:
    """If `rated`, the learning rate follows too."""
    classes = len(dataset.classes)
    settings = for_columns(run.settings, run.dataset, dataset)
    settings = adapted(settings, changes, len(run.dataset.classes), classes)
    follows = rated and "lr" not in changes
    return settings.changed(lr=rate_for(settings, dataset)) if follows else settings


def with_edits(run: Run, changes: Mapping[str, Any], dataset: Dataset, rated: bool) -> Run:
    settings = settings_for(run, changes, dataset, rated)
    recipe = dataset.recipe
    reseeded = settings.seed != run.settings.seed and not was_edited(dataset, run.settings.seed)
    if reseeded and recipe and GENERATORS[recipe.name].noise is not None:
        dataset = regenerated(dataset, recipe, settings.seed)
        settings = settings_for(run, changes, dataset, rated)
    return edited(run, settings, dataset)


def edited(run: Run, settings: Settings, dataset: Dataset) -> Run:
    unchanged = settings == run.settings and dataset is run.dataset
    return run if unchanged else run.edited(settings, dataset)


def cleared(run: Run) -> Run:
    recipe = Recipe.of(name=empty_like(run.dataset))
    blank = run.dataset.without(slice(None))
    plain = generate(recipe, 0).points.shape == blank.points.shape and len(blank.target_names) < 2
    blank = replace(blank, recipe=recipe if plain else None, title="", test_title="")
    return Run.start(run.settings.changed(**NOT_GIVEN), blank)
