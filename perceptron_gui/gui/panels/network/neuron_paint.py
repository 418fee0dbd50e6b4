"""The strokes of one neuron."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from perceptron_gui.analysis.neurons.response import Neuron, curve, curve_of
from perceptron_gui.core.arrays import Floats
from perceptron_gui.gui.kit.charts import round_up
from perceptron_gui.gui.kit.items import Marker, draw_line, draw_segments, draw_squares
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.panels.network import lines
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.neuron_layout import NeuronLayout

BEND = 0.8  # how far a line runs level


def paths(layout: NeuronLayout) -> Floats:
    """(lines, places, 2). Many lines run level at first, so that each has room for its number."""
    x0, y0, x1, y1 = layout.segments.T
    if not has_level_lines(layout):
        return layout.segments.reshape(-1, 2, 2)
    bend = x0 + BEND * (x1 - x0)
    return np.column_stack([x0, y0, bend, y0, x1, y1]).reshape(-1, 3, 2)


def has_level_lines(layout: NeuronLayout) -> bool:
    return len(layout.parameters) > 4 or layout.picture is not None


def draw_card(painter: QPainter, card: QRectF, tile: Floats) -> None:
    """Behind an opened neuron, with a beam from its square in the network."""
    t, (x, y, side) = theme(), tile.tolist()
    beam = [QPointF(x + side, y), card.topLeft(), card.bottomLeft(), QPointF(x + side, y + side)]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(t.accent, 0.09))
    painter.drawPolygon(QPolygonF(beam))
    painter.setPen(QPen(QColor(t.accent), 1))
    painter.setBrush(QColor(t.paper))
    painter.drawRoundedRect(card.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)


def draw_neuron(painter: QPainter, scene: DiagramScene, layout: NeuronLayout) -> None:
    t, zoom = theme(), layout.zoom
    values = scene.line_values[layout.parameters]
    strengths = scene.strengths(values)
    thickness, dimmed = round(6 * zoom, 1), scene.phase == "loss"
    lines.draw_lines(painter, paths(layout), values, strengths, scene.flow, thickness, dimmed)

    total, box = QRectF(*layout.total), QRectF(*layout.curve)
    y, head = total.center().y(), 5 * zoom
    wires = [(total.right(), y, layout.tip, y)]
    if scene.flow == "backward":
        wires += [(total.right() + head, y + s * head, total.right(), y) for s in (-1, 1)]
    else:
        wires += [(layout.tip - head, y + s * head, layout.tip, y) for s in (-1, 1)]
    wire = t.muted if scene.flow in (None, "update") else lines.phase_colour(t, scene.flow)
    draw_segments(painter, np.array(wires), QPen(QColor(wire), 1.5 * zoom))

    painter.setPen(QPen(QColor(t.muted), 1.4 * zoom))
    painter.setBrush(QColor(t.paper))
    circles = layout.inputs[len(layout.sources) :] if layout.picture else layout.inputs
    for x, top, side in circles.tolist():
        painter.drawEllipse(QRectF(x, top, side, side))
    painter.drawRoundedRect(box, 8 * zoom, 8 * zoom)
    selected = scene.part == layout.neuron and not layout.picture
    painter.setPen(QPen(QColor(t.accent if selected else t.ink), (3 if selected else 1.8) * zoom))
    painter.drawEllipse(total)
    _draw_curve(painter, scene, layout)
    if layout.picture and scene.thumbnails:
        shown = [Neuron(layout.neuron.layer - 1, k) for k in layout.sources] + [layout.neuron]
        squares = np.vstack([layout.inputs[: len(layout.sources)], layout.picture[:3]])
        if scene.pictures:  # where a later neuron has no picture of its own
            shown, squares = shown[:-1], squares[:-1]
        numbers = np.array([scene.square_of(each) for each in shown])
        draw_squares(painter, scene.thumbnails, squares, t.pen(faded(t.muted, 0.55)), numbers)


@np.errstate(all="ignore")
def _draw_curve(painter: QPainter, scene: DiagramScene, layout: NeuronLayout) -> None:
    """The activation function, with the followed point on it, and in Backward its tangent."""
    t, zoom, box, point = theme(), layout.zoom, QRectF(*layout.curve), scene.point
    layer, k = layout.neuron
    activation = curve_of(scene.network, layer)
    z, a = (point.z[layer][k], point.a[layer + 1][k]) if point else (0.0, 0.0)
    if point and scene.network.layers[layer].activation.joint:  # as the other outputs stand now
        z -= np.logaddexp.reduce(np.delete(point.z[layer], k))
    reach = 1.5 * activation.saturation if activation.saturation < np.inf else 2.0
    line = curve(activation, max(reach, round_up(1.05 * abs(np.nan_to_num(z)))))
    low, high = np.array([line.z[0], min(0, line.a.min())]), np.array([line.z[-1], line.a.max()])
    inner = box.adjusted(7 * zoom, 10 * zoom, -7 * zoom, -10 * zoom)

    def pixels(points: Floats) -> Floats:
        shares = (points - low) / (high - low)
        placed: Floats = shares * (inner.width(), -inner.height()) + (inner.left(), inner.bottom())
        return placed

    x, y = pixels(np.zeros(2))
    axes = [(x, box.top() + 3, x, box.bottom() - 3), (box.left() + 3, y, box.right() - 3, y)]
    draw_segments(painter, np.array(axes), t.pen(t.rule))
    draw_line(painter, pixels(np.column_stack([line.z, line.a])), QPen(QColor(t.ink), 1.8 * zoom))
    if not (point and np.isfinite([z, a]).all()):
        return
    at = pixels(np.array([z, a]))
    if scene.shows_gradient:
        slope = activation.slope(np.array([z]), np.array([a]))[0]
        along = pixels(np.array([z + 1, a + slope])) - at
        along *= 0.26 * box.width() / np.hypot(*along)
        pen = QPen(QColor(lines.phase_colour(t, "backward")), 2.2 * zoom)
        draw_segments(painter, np.array([[*(at - along), *(at + along)]]), pen)
    Marker("o", 9 * zoom, t.accent, t.paper).draw(painter, *at)


def pulse_places(layout: NeuronLayout, progress: float) -> Floats:
    """Along the weights, and then from Σ to a. `progress` goes from 0 to 1."""
    stage, along = divmod(min(progress, 0.999) * 2, 1)
    if stage:
        x, y = layout.segments[0, 2:]
        return np.array([[x + along * (layout.tip - x), y]])
    routes = paths(layout)
    x = routes[0, 0, 0] + along * (routes[0, -1, 0] - routes[0, 0, 0])
    return np.array([(x, np.interp(x, *route.T)) for route in routes])
