"""The settings that choose each other in the window."""

from collections.abc import Mapping
from typing import Any

from perceptron_gui.core.activations import ACTIVATIONS
from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.rules import PERCEPTRON_RULE
from perceptron_gui.core.settings import Settings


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
