"""The strokes of one neuron."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from perceptron_gui.analysis.neurons.response import Neuron, curve, curve_of
from perceptron_gui.core.activations import softmax_log_odds
from perceptron_gui.core.arrays import Floats
from perceptron_gui.gui.kit.charts import round_up
from perceptron_gui.gui.kit.items import Marker, draw_line, draw_segments, draw_squares
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.panels.network import lines
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.network_paint import outline
from perceptron_gui.gui.panels.network.neuron_layout import NeuronLayout


def draw_card(painter: QPainter, card: QRectF, tile: Floats) -> None:
    """Behind an opened neuron, with a beam from its square in the network."""
    t = theme()
    x, y, side = tile.tolist()
    beam = [QPointF(x + side, y), card.topLeft(), card.bottomLeft(), QPointF(x + side, y + side)]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(t.accent, 0.09))
    painter.drawPolygon(QPolygonF(beam))
    painter.setPen(QPen(QColor(t.accent), 1))
    painter.setBrush(QColor(t.paper))
    painter.drawRoundedRect(card.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)


def draw_neuron(painter: QPainter, scene: DiagramScene, layout: NeuronLayout) -> None:
    values = scene.line_values[layout.parameters]
    lines.draw_lines(
        painter,
        layout.paths,
        values,
        scene.strengths(values),
        scene.flow,
        thickness=round(6 * layout.zoom, 1),
        dimmed=scene.phase == "loss",
    )
    _draw_arrow(painter, scene, layout)
    _draw_outlines(painter, scene, layout)
    _draw_curve(painter, scene, layout)
    _draw_pictures(painter, scene, layout)


def _draw_arrow(painter: QPainter, scene: DiagramScene, layout: NeuronLayout) -> None:
    """From Σ to the output, or back."""
    t, total = theme(), QRectF(*layout.total)
    y, head = total.center().y(), 5 * layout.zoom
    if scene.flow == "backward":
        tip, barbs = total.right(), total.right() + head
    else:
        tip, barbs = layout.tip, layout.tip - head
    strokes = [
        (total.right(), y, layout.tip, y),
        (barbs, y - head, tip, y),
        (barbs, y + head, tip, y),
    ]
    colour = t.muted if scene.flow in (None, "update") else lines.phase_colour(t, scene.flow)
    draw_segments(painter, np.array(strokes), QPen(QColor(colour), 1.5 * layout.zoom))


def _draw_outlines(painter: QPainter, scene: DiagramScene, layout: NeuronLayout) -> None:
    """Of the inputs that have no picture, of the activation function and of Σ."""
    t, zoom = theme(), layout.zoom
    painter.setPen(QPen(QColor(t.muted), 1.4 * zoom))
    painter.setBrush(QColor(t.paper))
    circles = layout.inputs[len(layout.sources) :] if layout.opened else layout.inputs
    for x, y, side in circles.tolist():
        painter.drawEllipse(QRectF(x, y, side, side))
    painter.drawRoundedRect(QRectF(*layout.curve), 8 * zoom, 8 * zoom)
    if scene.part == layout.neuron and not layout.opened:
        painter.setPen(QPen(QColor(t.accent), 3 * zoom))
    else:
        painter.setPen(QPen(QColor(t.ink), 1.8 * zoom))
    painter.drawEllipse(QRectF(*layout.total))


def _draw_pictures(painter: QPainter, scene: DiagramScene, layout: NeuronLayout) -> None:
    """The squares of an opened neuron's inputs, and its own."""
    if not (layout.picture and scene.thumbnails):
        return
    shown = [Neuron(layout.neuron.layer - 1, k) for k in layout.sources]
    squares = layout.inputs[: len(shown)]
    if not scene.pictures:  # on pictures, a neuron after the first layer has no square of its own
        shown.append(layout.neuron)
        squares = np.vstack([squares, layout.picture.square])
    numbers = np.array([scene.square_of(each) for each in shown])
    draw_squares(painter, scene.thumbnails, squares, outline(), numbers)


def _place_on_curve(scene: DiagramScene, neuron: Neuron) -> float:
    """The followed point's z. For softmax, the log-odds against the other outputs' z."""
    if scene.point is None:
        return 0.0
    sums = scene.point.z[neuron.layer]
    if scene.network.layers[neuron.layer].activation.joint:
        return float(softmax_log_odds(sums[None], neuron.number)[0])
    return float(sums[neuron.number])


@np.errstate(all="ignore")
def _draw_curve(painter: QPainter, scene: DiagramScene, layout: NeuronLayout) -> None:
    """The activation function, with the followed point on it, and in Backward its tangent."""
    t, zoom, box = theme(), layout.zoom, QRectF(*layout.curve)
    activation = curve_of(scene.network, layout.neuron.layer)
    z = _place_on_curve(scene, layout.neuron)
    reach = 1.5 * activation.saturation if activation.saturation < np.inf else 2.0
    line = curve(activation, max(reach, round_up(1.05 * abs(np.nan_to_num(z)))))
    low = np.array([line.z[0], min(0, line.a.min())])
    high = np.array([line.z[-1], line.a.max()])
    inner = box.adjusted(7 * zoom, 10 * zoom, -7 * zoom, -10 * zoom)

    def pixels(points: Floats) -> Floats:
        shares = (points - low) / (high - low)
        placed: Floats = shares * (inner.width(), -inner.height()) + (inner.left(), inner.bottom())
        return placed

    x, y = pixels(np.zeros(2))
    axes = [(x, box.top() + 3, x, box.bottom() - 3), (box.left() + 3, y, box.right() - 3, y)]
    draw_segments(painter, np.array(axes), t.pen(t.rule))
    draw_line(painter, pixels(np.column_stack([line.z, line.a])), QPen(QColor(t.ink), 1.8 * zoom))
    if not (scene.point and np.isfinite(z)):
        return
    height = activation.f(np.array([z]))[0]  # and not the point's a, which dropout may have changed
    at = pixels(np.array([z, height]))
    if scene.shows_gradient:
        slope = activation.slope_at(np.array([z]))[0]
        along = pixels(np.array([z + 1, height + slope])) - at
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
    routes = layout.paths
    x = routes[0, 0, 0] + along * (routes[0, -1, 0] - routes[0, 0, 0])
    return np.array([(x, np.interp(x, *route.T)) for route in routes])
