"""What the network diagram shows of one frame."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage

from perceptron_gui.analysis.explain.explanation import Phase, PointPass
from perceptron_gui.analysis.explain.notation import Notation
from perceptron_gui.analysis.neurons import edges
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.core.network import Network
from perceptron_gui.gui.panels.network.diagram_layout import as_in_a_textbook
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import Part


class DiagramScene(NamedTuple):
    frame: Frame
    phase: Phase | None
    part: Part | None  # that is selected
    point: PointPass | None  # the one that is followed; None if there are no points
    thumbnails: QImage | None  # from `atlas`; a single neuron has none
    notation: Notation = Notation()

    @property
    def network(self) -> Network:
        return self.frame.problem.network

    @property
    def shows_weights(self) -> bool:
        """If not, the lines show the gradient or the change."""
        updating = self.phase in ("backward", "update") and self.frame.trace is not None
        return self.carries_delta or not updating

    @property
    def carries_delta(self) -> bool:
        """A selected neuron's δ comes back along the weights, so those are what the lines show."""
        selected = isinstance(self.part, Neuron) and self.part.layer != INPUTS
        return selected and self.phase == "backward" and not as_in_a_textbook(self.network)

    @property
    def shows_gradient(self) -> bool:
        return self.phase == "backward" and self.frame.problem.rule.descends

    @property
    def edge_values(self) -> Floats:
        trace = self.frame.trace
        if self.shows_weights or trace is None:
            return self.frame.run.state.parameters
        return trace.gradient if self.shows_gradient else trace.change

    def lit(self, part: Part) -> Bools:
        """The parameters that the formula of `part` names."""
        network = self.network
        if not isinstance(part, Neuron):
            return np.isin(np.arange(network.size), part)
        if self.phase == "backward":
            return edges.out_of(network, part)
        return edges.into(network, part) if part.layer >= 0 else edges.out_of(network, part)

    def path(self, part: Part) -> Bools:
        """The parameters through which the numbers of `part` come to it."""
        network, neuron = self.network, edges.neuron_of(self.network, part)
        if self.phase == "backward":
            return self.lit(part) | edges.path_from(network, neuron)
        if self.phase == "forward" and isinstance(part, Neuron):
            return self.lit(part) | edges.path_to(network, neuron)
        if self.phase is None and isinstance(part, Neuron):
            return self.lit(part) | edges.out_of(network, neuron)
        return self.lit(part)
