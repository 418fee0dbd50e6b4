"""How the other settings follow when some are changed: in the window, a comparison or a command."""

from collections.abc import Mapping
from typing import Any

from perceptron_gui.core.activations import ACTIVATIONS
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.features import PLAIN
from perceptron_gui.core.losses import LOSSES
from perceptron_gui.core.settings import NOT_GIVEN, REGRESSION, SHAPES_THE_START, Settings


def with_changes(old: Settings, changes: Mapping[str, Any], was: int, classes: int) -> Settings:
    """`old` with `changes`, on data that had `was` classes and now has `classes`.

    What is asked for always stands, so the result can still have a `conflict`.
    """
    asked = old.changed(**changes)
    if classes == REGRESSION != was and not asked.rule.descends and "optimizer" not in changes:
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
    other_kind = (was > 2, was == REGRESSION) != (classes > 2, classes == REGRESSION)
    if other_kind or asked.rule is not old.rule:
        follow |= {"output": None, "loss": None, **asked.rule.requires}
    output = ACTIVATIONS[asked.output_for(classes)]
    if "output" in changed and not LOSSES[asked.loss_for(classes)].fits(output):
        follow["loss"] = None
    return asked.changed(**{name: value for name, value in follow.items() if name not in changes})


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
