"""The run that a new window opens with, and the settings that count as its defaults."""

from dataclasses import replace

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.data_defaults import defaults_for
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import LIVE, Settings
from perceptron_gui.files.experiment.archive import Experiment

DEFAULT_SETTINGS = Settings.of(epochs=None)  # the window trains until the user stops it
_OPENING_PARAMETERS = (-3.0, 2.5, 0.5)  # w₁, w₂ and b


def default_settings(dataset: Dataset) -> Settings:
    """The blobs are centred and small already, so they keep the books' formula in x."""
    if dataset.recipe and dataset.recipe.name == "blobs":
        return DEFAULT_SETTINGS.changed(standardize=False)
    return DEFAULT_SETTINGS.changed(**defaults_for(dataset))


def first_run() -> Run:
    """Blobs and a line that is plainly wrong, and swings into place slowly enough to watch.

    Its weights are in no setting, so nothing that is made from the settings can inherit them.
    """
    dataset = generate(Recipe.of(), DEFAULT_SETTINGS.seed)
    run = Run.start(default_settings(dataset), dataset)
    return _starting_at(run, np.array(_OPENING_PARAMETERS))


def first_experiment() -> Experiment:
    return Experiment(first_run(), automatic_rate=True)


def with_start_of(old: Run, new: Run) -> Run:
    """If `new` begins again with the network of `old`, it begins at the same weights."""
    first = old.segments[0]
    same = (
        new.settings.differences(first.settings).keys() <= LIVE
        and new.dataset.outline == first.dataset.outline
    )
    again = same and new is not old and not new.head.step
    return _starting_at(new, first.state.parameters) if again else new


def _starting_at(run: Run, parameters: Floats) -> Run:
    state = run.state._replace(parameters=parameters)
    return replace(run, segments=(replace(run.segments[0], state=state),), state=state, head=state)
