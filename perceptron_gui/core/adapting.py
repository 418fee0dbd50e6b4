"""How the other settings follow when some are changed: in the window, a comparison or a command."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from perceptron_gui.core.activations import ACTIVATIONS
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.features import PLAIN
from perceptron_gui.core.losses import LOSSES
from perceptron_gui.core.optimizers import OPTIMIZERS
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.settings import NOT_GIVEN, REGRESSION, SHAPES_THE_START, Settings
from perceptron_gui.formatting import rounded

_POWER_ROUNDS = 12  # of the power method, which finds the largest eigenvalue


def with_changes(old: Settings, changes: Mapping[str, Any], was: int, classes: int) -> Settings:
    """`old` with `changes`, on data that had `was` classes and now has `classes`.

    What is asked for always stands, so the result can still have a `conflict`.
    """
    asked = old.changed(**changes)
    becomes_regression = classes == REGRESSION and was != REGRESSION
    if becomes_regression and not asked.rule.descends and "optimizer" not in changes:
        asked = asked.changed(optimizer="sgd")
    changed = asked.differences(old).keys()
    follow: dict[str, Any] = {}
    if len(old.activation) > 1:
        extended = old.activation + old.activation[-1:] * len(asked.hidden)
        follow["activation"] = extended[: max(1, len(asked.hidden))]
    if changed & SHAPES_THE_START or was != classes:
        follow |= NOT_GIVEN
    if not asked.bias:
        follow["biases"] = None
    if _kind_of_output(was) != _kind_of_output(classes) or asked.rule is not old.rule:
        follow |= {"output": None, "loss": None, **asked.rule.requires}
    if classes == REGRESSION:
        follow["class_weight"] = None
    output = ACTIVATIONS[asked.output_for(classes)]
    if "output" in changed and not LOSSES[asked.loss_for(classes)].fits(output):
        follow["loss"] = None
    return asked.changed(**{name: value for name, value in follow.items() if name not in changes})


def _kind_of_output(classes: int) -> str:
    if classes == REGRESSION:
        return "values"
    return "one for each class" if classes > 2 else "one for two classes"


def for_columns(settings: Settings, old: Dataset, new: Dataset) -> Settings:
    """Settings that were made for `old`, without what only its columns and targets allowed."""
    if (old.columns, old.target_names) == (new.columns, new.target_names):
        return settings
    follow: dict[str, Any] = {"columns_off": ()}
    if old.outline != new.outline or settings.columns_off:
        follow |= NOT_GIVEN
    # A choice of inputs for one column would leave a second column out, unseen.
    if len(old.columns) != len(new.columns) or len(new.columns) > 2:
        follow |= {"features": PLAIN, **NOT_GIVEN}
    return settings.changed(**follow)


def with_stable_rate(settings: Settings, dataset: Dataset) -> Settings:
    """For a learning rate that nobody chose: a lower one, where a regression would diverge at it.

    Descent on a linear regression is stable below 2 / λ, where λ is the largest eigenvalue of the
    inputs' correlations. Many columns that are much alike make λ large.
    """
    if not (dataset.regression and settings.standardize) or OPTIMIZERS[settings.optimizer].adaptive:
        return settings
    x = Problem(settings, dataset).training.inputs
    if not x.any():
        return settings
    direction = np.random.default_rng(0).standard_normal(x.shape[1])
    for _round in range(_POWER_ROUNDS):
        direction = x @ (direction / np.linalg.norm(direction)) @ x / len(x)
    largest = float(np.linalg.norm(direction))
    # The margin below 2 is for hidden layers, whose curvature grows as they learn.
    if settings.lr * largest < 1:
        return settings
    return settings.changed(lr=rounded(0.5 / largest, digits=1))
