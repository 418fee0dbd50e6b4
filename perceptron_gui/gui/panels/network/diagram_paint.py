"""The strokes of the network diagram."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from perceptron_gui.analysis.neurons import edges
from perceptron_gui.analysis.neurons.maps import position
from perceptron_gui.analysis.neurons.response import Neuron, curve
from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.gui.kit.charts import round_up
from perceptron_gui.gui.kit.items import (
    Marker,
    draw_line,
    draw_markers,
    draw_segments,
    draw_squares,
)
from perceptron_gui.gui.kit.theme import Theme, faded, theme
from perceptron_gui.gui.panels.network.diagram_labels import DiagramLabel
from perceptron_gui.gui.panels.network.diagram_layout import DiagramLayout, as_in_a_textbook
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.thumbnails import NEGATIVE, POSITIVE
from perceptron_gui.gui.state.view_options import Part

SMALLEST_TILE_WITH_BIAS = 18  # pixels
_LEVELS = 8
_THICK_EDGES = 44  # a thick line is many times slower than a hairline, so only the strongest are
_SIGNS = (None, POSITIVE, NEGATIVE)  # a value of exactly 0 is grey


@lru_cache(maxsize=512)
def _pen(t: Theme, sign: int, level: int, thickness: float, dimmed: bool) -> QPen:
    strength = level / (_LEVELS - 1)
    opacity = 0.35 + 0.65 * strength if thickness else 0.14 + 0.86 * strength
    colour = faded(_SIGNS[sign] or t.muted, opacity * (0.55 if dimmed else 1))
    pen = QPen(colour, 1 + thickness * strength)
    pen.setCosmetic(not thickness * strength)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    return pen


def _batches(values: Floats, strengths: Floats) -> Floats:
    """A number for each pen, by which the strongest come last."""
    batches: Floats = np.rint(strengths * (_LEVELS - 1)) * 3 + (values > 0) + 2 * (values < 0)
    return batches


def draw_edges(
    painter: QPainter, scene: DiagramScene, layout: DiagramLayout, shown: Bools, part: Part | None
) -> None:
    """With a `part`, all but its path is dimmed."""
    network, values = scene.network, scene.edge_values
    strengths = edges.strengths(values, logarithmic=not scene.shows_weights)
    bright = shown if part is None or as_in_a_textbook(network) else shown & scene.path(part)
    thick = bright.copy()
    if (thin := np.count_nonzero(bright) - _THICK_EDGES) > 0:
        thick[np.flatnonzero(bright)[np.argpartition(strengths[bright], thin)[:thin]]] = False
    thickness = round(layout.zoom * (6 if np.count_nonzero(shown) <= 40 else 3), 1)
    for which, width in ((shown & ~bright, 0), (bright & ~thick, 0), (thick, thickness)):
        batches, segments = _batches(values[which], strengths[which]), layout.segments[which]
        for batch in np.unique(batches).tolist():
            level, sign = divmod(int(batch), 3)
            pen = _pen(theme(), sign, level, width, not bright[which].all())
            draw_segments(painter, segments[batches == batch], pen)


def draw_halo(painter: QPainter, layout: DiagramLayout, part: Part, scene: DiagramScene) -> None:
    """Under what is selected or pointed at."""
    pen = QPen(faded(theme().accent, 0.3), 11 * layout.zoom, c=Qt.PenCapStyle.RoundCap)
    if not isinstance(part, Neuron):
        draw_segments(painter, layout.segments[[part]] + (0, 0, 0.1, 0), pen)
        return
    x, y, side = layout.tiles[position(scene.network, part)].tolist()
    reach = min(4 * layout.zoom, 1 + side / 8)
    box = QRectF(x, y, side, side).adjusted(-reach, -reach, reach, reach)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme().accent))
    rounding = box.width() / 2 if layout.curve else reach
    painter.drawRoundedRect(box, rounding, rounding)


def draw_tiles(painter: QPainter, scene: DiagramScene, layout: DiagramLayout) -> None:
    """Each neuron's thumbnail, and its bias as a small square on the left."""
    assert scene.thumbnails
    t, network = theme(), scene.network
    draw_squares(painter, scene.thumbnails, layout.tiles, t.pen(faded(t.muted, 0.55)))
    sides = layout.tiles[edges.ends(network)[1], 2]
    biases = ~network.is_weight & (sides >= SMALLEST_TILE_WITH_BIAS)
    values, places = scene.edge_values[biases], layout.segments[biases, :2]
    size = round(float(np.clip(sides.min() / 4.5, 5, 9 * layout.zoom)))
    batches = _batches(values, edges.strengths(values, not scene.shows_weights))
    _draw_dots(painter, places, batches, "s", size)


def _draw_dots(painter: QPainter, places: Floats, batches: Floats, shape: str, size: int) -> None:
    t = theme()
    draw_markers(painter, places, Marker(shape, size, t.paper, t.muted))
    for batch in np.unique(batches).tolist():
        level, sign = divmod(int(batch), 3)
        colour = _pen(t, sign, level, 0, False).color().name(QColor.NameFormat.HexArgb)
        draw_markers(painter, places[batches == batch], Marker(shape, size, colour, None))


def draw_values_as_colours(painter: QPainter, scene: DiagramScene, layout: DiagramLayout) -> None:
    """Where a layer has no room for numbers, a dot on each neuron carries its a or its δ."""
    if scene.point is None or scene.phase not in ("forward", "backward"):
        return
    backward, sizes = scene.phase == "backward", scene.network.sizes
    crowded = np.repeat([captions is None for captions in layout.captions[1:]], sizes[1:])
    values = np.concatenate(scene.point.delta if backward else scene.point.a[1:])[crowded]
    tiles = layout.tiles[sizes[0] :][crowded]
    batches = _batches(values, edges.strengths(values * (1 if backward else 6), backward))
    for side in np.unique(tiles[:, 2]).tolist():
        alike = tiles[:, 2] == side
        _draw_dots(painter, tiles[alike, :2] + side / 2, batches[alike], "o", round(0.75 * side))


def draw_one_neuron(painter: QPainter, scene: DiagramScene, layout: DiagramLayout) -> None:
    """The circles, and the activation function with the followed point on it."""
    assert layout.curve
    t, zoom, box = theme(), layout.zoom, QRectF(*layout.curve)
    *circles, total = (QRectF(x, y, side, side) for x, y, side in layout.tiles.tolist())
    if scene.network.bias:
        circles.append(circles[0].translated(0, layout.segments[-1, 1] - layout.segments[0, 1]))
    y, tip, head = total.center().y(), box.right() + 64 * zoom, 5 * zoom
    wires = [(total.right(), y, tip, y), *((tip - head, y + s * head, tip, y) for s in (-1, 1))]
    draw_segments(painter, np.array(wires), QPen(QColor(t.muted), 1.4 * zoom))
    painter.setBrush(QColor(t.paper))
    for circle in circles:
        painter.drawEllipse(circle)
    painter.drawRoundedRect(box, 8 * zoom, 8 * zoom)
    painter.setPen(QPen(QColor(t.ink), 1.8 * zoom))
    painter.drawEllipse(total)

    activation = scene.network.output
    at = (scene.point.z[0][0], scene.point.a[1][0]) if scene.point else (0.0, 0.0)
    reach = 1.5 * activation.saturation if activation.saturation < np.inf else 2.0
    line = curve(activation, max(reach, round_up(1.05 * abs(np.nan_to_num(at[0])))))
    low, high = np.array([line.z[0], min(0, line.a.min())]), np.array([line.z[-1], line.a.max()])
    inner = box.adjusted(7 * zoom, 11 * zoom, -7 * zoom, -11 * zoom)

    def pixels(points: Floats) -> Floats:
        shares = (points - low) / (high - low)
        placed: Floats = shares * (inner.width(), -inner.height()) + (inner.left(), inner.bottom())
        return placed

    x, y = pixels(np.zeros(2))
    axes = [(x, box.top() + 3, x, box.bottom() - 3), (box.left() + 3, y, box.right() - 3, y)]
    draw_segments(painter, np.array(axes), t.pen(t.rule))
    draw_line(painter, pixels(np.column_stack([line.z, line.a])), QPen(QColor(t.ink), 1.8 * zoom))
    if scene.point and np.isfinite(at).all():
        Marker("o", 10 * zoom, t.accent, t.paper).draw(painter, *pixels(np.array(at)))


def draw_pulses(
    painter: QPainter, scene: DiagramScene, layout: DiagramLayout, shown: Bools, progress: float
) -> None:
    """Dots that travel along the edges, layer by layer, the way that the phase's numbers go."""
    t, backward, layers = theme(), scene.phase == "backward", scene.network.layers
    stages = len(layers) + bool(layout.curve)  # one neuron also has the stretch from Σ to a
    layer, along = divmod((1 - progress if backward else progress) * stages, 1)
    if layer < len(layers):
        parameters = slice(layers[int(layer)].weights.start, layers[int(layer)].biases.stop)
        segments = layout.segments[parameters][shown[parameters]]
    elif layout.curve:
        x, y = layout.segments[0, 2:]
        segments = np.array([[x, y, layout.curve[0] + layout.curve[2] + 60 * layout.zoom, y]])
    else:
        return
    places = segments[:, :2] + along * (segments[:, 2:] - segments[:, :2])
    size = round((10 if len(places) < 20 else 5) * layout.zoom)
    draw_markers(painter, places, Marker("o", size, t.curve(2) if backward else t.accent, t.paper))


def draw_labels(painter: QPainter, labels: list[DiagramLabel], part: Part | None) -> None:
    t = theme()
    tones = {"note": t.muted, "value": t.accent, "gradient": t.curve(2), "change": t.good}
    for label in labels:
        box = label.box
        if label.backed:
            edge = t.accent if label.parameter == part else t.rule
            painter.setPen(Qt.PenStyle.NoPen if label.parameter is None else QPen(QColor(edge)))
            painter.setBrush(faded(t.paper, 0.88 if label.parameter is None else 1))
            painter.drawRoundedRect(box, box.height() / 2.5, box.height() / 2.5)
        painter.setPen(QColor(tones.get(label.tone, t.ink)))
        size = label.set_text.pieces[0][2].pixelSize() if label.text else 0
        corner = box.center() + QPointF(-label.set_text.width / 2, 0.36 * size)
        label.set_text.draw(painter, corner.x(), corner.y())
