"""The settings that choose each other in the window."""

from collections.abc import Mapping
from typing import Any

from perceptron_gui.core.activations import ACTIVATIONS
from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.losses import LOSSES
from perceptron_gui.core.rules import PERCEPTRON_RULE
from perceptron_gui.core.settings import REGRESSION, Settings


def adapted(old: Settings, changes: Mapping[str, Any], was: int, classes: int) -> Settings:
    """`with_changes`, where the step function and the perceptron rule also choose each other.

    A loss that softmax cannot take chooses a sigmoid for each class.
    """
    asked = old.changed(**changes)
    implied = {}
    one_layer = not asked.hidden and classes != REGRESSION
    output = ACTIVATIONS[asked.output_for(classes)]
    if one_layer and output.jumps and asked.output != old.output and asked.output:
        implied["optimizer"] = "perceptron"
    elif not old.rule.descends and not (one_layer and (output.jumps or asked.output is None)):
        implied["optimizer"] = "sgd"
    elif not (old.rule.descends and asked.rule.descends):
        implied["output"] = PERCEPTRON_RULE.output  # also when descent is forced on it
    elif "loss" in changes and output.joint and not LOSSES[asked.loss_for(classes)].fits(output):
        implied["output"] = "sigmoid"
    return with_changes(old, {**implied, **changes}, was, classes)
