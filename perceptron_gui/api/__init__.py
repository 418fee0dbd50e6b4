"""The Python interface: `train`, `load`, and the result that they return."""

from perceptron_gui.api.finding import RunFinding
from perceptron_gui.api.functions import load, train, trained
from perceptron_gui.api.result import Result

__all__ = ["Result", "RunFinding", "load", "train", "trained"]
