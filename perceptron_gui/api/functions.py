"""`train` and `load`."""

from os import PathLike
from pathlib import Path
from typing import Any, get_args

from numpy.typing import ArrayLike

from perceptron_gui.api.result import Result
from perceptron_gui.core.adapting import with_stable_rate
from perceptron_gui.core.data_defaults import defaults_beside
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate, recipe_for
from perceptron_gui.core.recipe import RECIPE_OPTIONS
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings, TaskName
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import load_experiment
from perceptron_gui.files.pictures.dataset import as_array_of_pictures, dataset_of_arrays
from perceptron_gui.i18n import _
from perceptron_gui.progress import progress_bar


def train(
    X: ArrayLike | str, y: ArrayLike | None = None, *, task: TaskName | None = None, **settings: Any
) -> Result:
    """Train on points `X` (n, d) with labels `y` (n,), or on the built-in data that `X` names.

    `X` may also be pictures (n, height, width). They, and "digits", have defaults of their own.
    `task` is "classification" or "regression", in which `y` may be (n, targets). Left out, it
    follows from `y`: words, two numbers, or a few small whole numbers that repeat are classes.
    The other keywords are the fields of `Settings`, such as hidden=(4,), activation="tanh", lr=0.1,
    epochs=200 and batch_size=None; built-in data also takes `points`, and `noise` or `digits`.
    Bad input raises ValueError.
    """
    if task is not None and task not in get_args(TaskName):
        raise UserError(_("The task must be “classification” or “regression”."))
    if isinstance(X, str) and y is None:
        recipe = recipe_for(X, **{name: settings.pop(name, None) for name in RECIPE_OPTIONS})
        dataset = generate(recipe, Settings.of(**settings).seed)
    elif y is None:
        raise UserError(_("The labels y are missing."))
    else:
        dataset = _dataset(X, y, task)
    chosen = Settings.of(**settings, **defaults_beside(settings, dataset))
    if "lr" not in settings:
        chosen = with_stable_rate(chosen, dataset)
    run = Run.start(chosen, dataset)
    if task not in (None, run.problem.task.name):
        raise UserError(_("The built-in data “{name}” is for the other task.").format(name=X))
    # One point, or given weights, mean a worked example, if its labels tell which class is which.
    by_hand = (len(dataset) == 1 or chosen.weights is not None) and len(dataset.classes) != 1
    if not by_hand and (flaw := run.dataset.flaw()):
        raise UserError(flaw)
    return Result(trained(run))


def _dataset(X: ArrayLike, y: ArrayLike, task: TaskName | None) -> Dataset:
    pictures = as_array_of_pictures(X)
    if pictures is None:
        return Dataset.from_arrays(X, y, task)
    if task == "regression":
        raise UserError(_("Pictures are for classification, and not for regression."))
    return dataset_of_arrays(pictures, y)


def trained(run: Run) -> Run:
    """To its stop rule, with a bar on the terminal if that takes long."""
    with progress_bar(_("Training")) as progress:
        return run.complete(progress)


def load(path: str | PathLike[str]) -> Result:
    """Open a .perceptron file. One that cannot be read raises ValueError."""
    experiment = load_experiment(Path(path))
    return Result(experiment.run, experiment)
