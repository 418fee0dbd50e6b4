"""What lies under the pointer in the diagram."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from perceptron_gui.analysis.explain.explanation import Phase
from perceptron_gui.analysis.neurons.maps import all_neurons
from perceptron_gui.analysis.neurons.response import INPUTS, Neuron
from perceptron_gui.core.arrays import Floats
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.panels.network.diagram import Diagram
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.geometry import distances_to, square_at
from perceptron_gui.gui.panels.network.network_layout import NetworkLayout, curves
from perceptron_gui.gui.panels.network.network_paint import places_along
from perceptron_gui.gui.panels.network.neuron_layout import NeuronLayout
from perceptron_gui.gui.state.view_options import Part

_REACH = 6  # pixels from a line at which the pointer is on it


def number_at(diagram: Diagram, point: QPointF) -> int | None:
    """The weight or bias whose number stands there."""
    for label in reversed(diagram.labels):
        if label.parameter is not None and label.box.contains(point):
            return label.parameter
    return None


def phase_at(diagram: Diagram, point: QPointF) -> Phase | None:
    """The phase that explains the number which stands there."""
    for label in diagram.labels:
        if label.explained_in and label.box.contains(point):
            return label.explained_in
    return None


def part_at(diagram: Diagram, point: QPointF) -> Part | None:
    if not diagram.scene:
        return None
    parameter = number_at(diagram, point)
    if parameter is not None:
        return parameter
    on_card = diagram.card is not None and diagram.card.contains(point)
    if diagram.places and not on_card:
        return _part_of_network(diagram.scene, diagram.places, np.array(point.toTuple()))
    return _part_of_neuron(diagram.neuron, point) if diagram.neuron else None


def _part_of_neuron(layout: NeuronLayout, point: QPointF) -> Part | None:
    if QRectF(*layout.curve).contains(point) or QRectF(*layout.total).contains(point):
        return layout.neuron
    at = np.array(point.toTuple())
    k = square_at(layout.inputs, at)
    if k is None:
        return _nearest_in_reach(layout.parameters, distances_to(layout.paths, at))
    if k == len(layout.sources):  # the 1 of the bias
        return layout.parameters[k]
    return Neuron(layout.neuron.layer - 1, layout.sources[k])


def _part_of_network(scene: DiagramScene, places: NetworkLayout, at: Floats) -> Part | None:
    k = square_at(places.tiles, at)
    if k is not None:
        neuron = all_neurons(scene.network)[k]
        return None if scene.pictures and neuron.layer == INPUTS else neuron
    if scene.opened:  # its lines are too small to point at
        return None
    drawn = scene.drawn_weights()
    if not drawn.any():
        return None
    distances = distances_to(curves(places.segments[drawn], places_along(scene, drawn)), at)
    if scene.part is not None:  # where lines cross, those that are lit come first
        distances[scene.lit(scene.part)[drawn]] -= 2
    return _nearest_in_reach(np.flatnonzero(drawn).tolist(), distances)


def _nearest_in_reach(parameters: list[int], distances: Floats) -> int | None:
    return parameters[distances.argmin()] if distances.min() <= theme().px(_REACH) else None
