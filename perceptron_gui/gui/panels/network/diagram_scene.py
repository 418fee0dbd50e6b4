"""What the network diagram shows of one frame."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage

from perceptron_gui.analysis.explain.explanation import Phase, PointPass
from perceptron_gui.analysis.explain.notation import Notation
from perceptron_gui.analysis.neurons import edges
from perceptron_gui.analysis.neurons.maps import position
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.core.network import Network
from perceptron_gui.gui.panels.network.neuron_layout import as_in_a_textbook
from perceptron_gui.gui.panels.network.picture_scene import PictureScene
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import Part

_PICTURE_LINES = 16  # drawn in each layer after the first, if the input is a picture


class DiagramScene(NamedTuple):
    frame: Frame
    phase: Phase | None
    part: Part | None  # that is selected
    point: PointPass | None  # the one that is followed; None if there are no points
    thumbnails: QImage | None  # from `atlas`; a single neuron has none
    notation: Notation = Notation()
    opened: Neuron | None = None
    pictures: PictureScene | None = None  # if the input is a picture

    @property
    def network(self) -> Network:
        return self.frame.problem.network

    @property
    def flow(self) -> Phase | None:
        """The phase whose numbers run along the lines. With None, the lines are the weights."""
        return self.phase if self.phase != "loss" and self.point else None

    @property
    def opened_as_equation(self) -> bool:
        """The opened neuron's inputs are pixels, so it is shown as an equation of pictures."""
        return bool(self.pictures and self.opened and self.opened.layer == 0)

    @property
    def travels(self) -> bool:
        """The phase's numbers go from one end of the network to the other."""
        return self.flow in ("forward", "backward")

    @property
    def colouring(self) -> Phase | None:
        """The phase whose colour the lines take. On pictures they keep the squares' colours."""
        return None if self.pictures else self.flow

    @property
    def shows_weights(self) -> bool:
        """If not, the numbers on the lines are the gradient or the change."""
        return self.carries_delta or self.flow in (None, "forward")

    @property
    def carries_outputs(self) -> bool:
        """A network on pictures always shows how the followed picture passes through it."""
        at_rest = self.flow is None and self.pictures is not None and not self.opened
        return self.flow == "forward" or at_rest

    @property
    def followed_row(self) -> int | None:
        """Of the followed picture."""
        return self.pictures.followed.row if self.pictures and self.pictures.followed else None

    @property
    def predicted(self) -> int | None:
        """The class that the network reads in the followed picture."""
        if self.pictures and self.pictures.followed:
            return self.pictures.followed.predicted
        return None

    @property
    def dropped(self) -> Bools:
        """The hidden neurons that the followed point's pass leaves out. An update has none."""
        masks = self.point.masks if self.point and self.phase != "update" else ()
        return ~np.concatenate(masks) if masks else np.zeros(0, dtype=bool)

    def square_of(self, neuron: Neuron) -> int:
        """Its place in `thumbnails`, which have no squares for pixels."""
        return position(self.network, neuron) - (self.network.sizes[0] if self.pictures else 0)

    @property
    def carries_delta(self) -> bool:
        """A selected neuron's δ comes back along the weights."""
        if self.opened or self.flow != "backward" or as_in_a_textbook(self.network):
            return False
        if not self.frame.problem.rule.descends:  # nothing goes back
            return False
        return isinstance(self.part, Neuron) and self.part.layer != INPUTS

    @property
    def shows_gradient(self) -> bool:
        return self.phase == "backward" and self.frame.problem.rule.descends

    @property
    def edge_values(self) -> Floats:
        """The number that goes with each parameter."""
        trace = self.frame.trace
        if self.shows_weights or trace is None:
            return self.frame.run.state.parameters
        return trace.gradient if self.shows_gradient else trace.change

    @property
    @np.errstate(all="ignore")
    def line_values(self) -> Floats:
        """What each line's colour and width stand for: in a pass, what the line carries."""
        point, values = self.point, self.edge_values
        sources, targets = edges.ends(self.network)
        if point and self.carries_outputs:
            values = values * np.concatenate([*point.a, [1.0]])[sources]  # a bias's source is −1
        elif point and self.carries_delta:
            values = values * np.concatenate(point.delta)[targets - self.network.sizes[0]]
        return values

    @property
    def logarithmic(self) -> bool:
        return self.flow in ("backward", "update")

    def strengths(self, values: Floats) -> Floats:
        """Of `line_values`, from 0 to 1. Products with inputs are smaller than weights."""
        return edges.strengths(values * 3 if self.carries_outputs else values, self.logarithmic)

    def drawn_weights(self) -> Bools:
        """Those that get a line: the strongest of each layer, and the selected part's."""
        network, values = self.network, self.line_values
        most = _PICTURE_LINES if self.pictures else edges.EDGES_PER_LAYER
        if self.predicted is not None and self.carries_outputs and network.sizes[-1] > 1:
            # Into the outputs, only what speaks for or against the class that is read.
            others = ~edges.into(network, Neuron(len(network.layers) - 1, self.predicted))
            others[: network.layers[-1].weights.start] = False
            drawn = edges.strongest(network, np.where(others, 0, values), most) & ~others
        else:
            drawn = edges.strongest(network, values, most)
        if self.part is not None:
            drawn |= self.lit(self.opened or self.part) & network.is_weight
        if self.pictures:  # the first layer's weights are the pictures
            drawn[network.layers[0].weights] = False
        return drawn

    def faded_squares(self) -> Bools:
        """The inputs and neurons that have no part in what is explained."""
        network, part = self.network, self.part
        places = np.arange(sum(network.sizes))
        if self.opened:
            return np.asarray(places != position(network, self.opened))
        if self.phase == "loss":
            return places < len(places) - network.sizes[-1]
        if self.carries_delta and isinstance(part, Neuron):
            later = places >= position(network, Neuron(part.layer + 1, 0))
            return np.asarray(~later & (places != position(network, part)))
        return np.zeros(len(places), dtype=bool)

    def lit(self, part: Part) -> Bools:
        """The parameters that the formula of `part` names."""
        network = self.network
        if not isinstance(part, Neuron):
            return np.isin(np.arange(network.size), part)
        if self.phase == "backward" or part.layer == INPUTS:
            return edges.out_of(network, part)
        return edges.into(network, part)

    def path(self, part: Part) -> Bools:
        """The parameters through which the numbers of `part` come to it."""
        network, neuron = self.network, edges.neuron_of(self.network, part)
        if self.opened:
            return edges.into(network, self.opened) | edges.out_of(network, self.opened)
        if self.phase == "backward":
            return self.lit(part) | edges.path_from(network, neuron)
        if self.phase == "forward" and isinstance(part, Neuron):
            return self.lit(part) | edges.path_to(network, neuron)
        if self.phase is None and isinstance(part, Neuron):
            return self.lit(part) | edges.out_of(network, neuron)
        return self.lit(part)
