"""The strokes of a network of squares."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from perceptron_gui.analysis.neurons import edges
from perceptron_gui.analysis.neurons.maps import position
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.gui.kit.items import Marker, draw_markers, draw_rectangles, draw_squares
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.panels.network import lines
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.network_layout import NetworkLayout, curves
from perceptron_gui.gui.state.view_options import Part

_THICK_EDGES = 40  # a thick line is many times slower than a hairline, so only the strongest are
DROPPED = "#0b0d12"  # dark in either theme
_SMALLEST_WITH_BAR = 14  # pixels of a tile


def places_along(scene: DiagramScene, lines_drawn: int) -> Floats:
    """Where a curve bends. Many lines that move get fewer pieces, to keep up the frames."""
    if lines_drawn <= 100:
        return np.linspace(0, 1, 9 if scene.frame.moving else 19)
    if lines_drawn <= 200:
        return np.linspace(0, 1, 6 if scene.frame.moving else 13)
    return np.linspace(0, 1, 2)


def draw_edges(
    painter: QPainter, scene: DiagramScene, layout: NetworkLayout, shown: Bools, part: Part | None
) -> None:
    """With a `part`, all but its path is dimmed. In the phase of the loss, all are."""
    values = scene.line_values
    strengths = scene.strengths(values)
    bright = shown if part is None else shown & scene.path(part)
    if scene.phase == "loss":
        bright = np.zeros_like(shown)
    thick = bright.copy()
    if (thin := np.count_nonzero(bright) - _THICK_EDGES) > 0:
        thick[np.flatnonzero(bright)[np.argpartition(strengths[bright], thin)[:thin]]] = False
    count = int(np.count_nonzero(shown))
    thickness = round(layout.zoom * (5.5 if count <= 40 and not scene.pictures else 3), 1)
    along = places_along(scene, count)
    flow = None if scene.pictures else scene.flow  # whose squares have the signs' usual colours
    kinds = (shown & ~bright, 0.0, True), (bright & ~thick, 0.0, False), (thick, thickness, False)
    for which, width, dimmed in kinds:
        paths = curves(layout.segments[which], along)
        lines.draw_lines(painter, paths, values[which], strengths[which], flow, width, dimmed)


def draw_frame_around(painter: QPainter, tile: Floats, zoom: float) -> None:
    """Under a neuron that is selected or pointed at."""
    x, y, side = tile.tolist()
    reach = max(2.0, min(3 * zoom, 1 + side / 8))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme().accent))
    box = QRectF(x, y, side, side).adjusted(-reach, -reach, reach, reach)
    painter.drawRoundedRect(box, reach, reach)


def draw_tiles(painter: QPainter, scene: DiagramScene, layout: NetworkLayout) -> None:
    """Each neuron's picture. Those that have no part in what is explained are faded."""
    assert scene.thumbnails
    t, tiles = theme(), layout.tiles
    draw_squares(painter, scene.thumbnails, tiles, t.pen(faded(t.muted, 0.55)))
    x, y, side = tiles[aside(scene)].T
    draw_rectangles(painter, np.column_stack([x, y, side + 1, side + 1]), faded(t.paper, 0.72))


def draw_dropped(painter: QPainter, scene: DiagramScene, layout: NetworkLayout) -> None:
    x, y, side = layout.tiles[scene.network.sizes[0] + np.flatnonzero(scene.dropped)].T
    draw_rectangles(painter, np.column_stack([x, y, side + 1, side + 1]), faded(DROPPED, 0.9))


def aside(scene: DiagramScene) -> Bools:
    network, part = scene.network, scene.part
    places = np.arange(sum(network.sizes))
    if scene.opened:
        found = places != position(network, scene.opened)
    elif scene.phase == "loss":
        found = places < len(places) - network.sizes[-1]
    elif scene.carries_delta and isinstance(part, Neuron):
        later = places >= position(network, Neuron(part.layer + 1, 0))
        found = ~later & (places != position(network, part))
    else:
        found = np.zeros(len(places), dtype=bool)
    return np.asarray(found)


def draw_bars(painter: QPainter, scene: DiagramScene, layout: NetworkLayout) -> None:
    """Beside each neuron: its a on the side where that leaves, or its δ."""
    point, flow, network = scene.point, scene.flow, scene.network
    forward = scene.carries_outputs
    if point is None or not (forward or (flow == "backward" and not scene.pictures)):
        return
    if forward:  # each layer has its own scale, which is 1 unless its values are larger
        values = np.concatenate(point.a[1:])
        shares = np.concatenate([np.abs(a) / max(1.0, np.abs(a).max()) for a in point.a[1:]])
    else:
        values = np.concatenate(point.delta) * (1 if scene.shows_gradient else -1)  # y − ŷ is −δ
        shares = edges.strengths(values, logarithmic=True)
    first = network.sizes[0]
    x, y, side = layout.tiles[first:].T
    shown = (side >= _SMALLEST_WITH_BAR) & ~aside(scene)[first:] & np.isfinite(shares)
    if scene.pictures:  # only the first layer's squares do not show their own output
        shown = np.arange(len(side)) < network.sizes[1]
    width = np.clip(side / 7, 2, 8 * layout.zoom)
    left = x + side + 1.5 if forward else x - width - 1
    t = theme()
    tracks = np.column_stack([left, y, width, side + 1])
    draw_rectangles(painter, tracks[shown & (side >= _SMALLEST_WITH_BAR)], QColor(t.rule))
    bars = np.column_stack([left, y + (side + 1) * (1 - shares), width, (side + 1) * shares])
    colours = lines.sign_colours(t, None if scene.pictures else flow)
    for colour, signed in zip(colours, (values > 0, values < 0), strict=True):
        draw_rectangles(painter, bars[shown & signed], QColor(colour))


def draw_direction(painter: QPainter, scene: DiagramScene, layout: NetworkLayout, y: float) -> None:
    """An arrowhead between each two layers, the way that the phase's numbers go."""
    if scene.flow in ("forward", "backward") and not scene.pictures:
        middles = np.array(layout.middles)
        places = np.column_stack([(middles[:-1] + middles[1:]) / 2, [y] * (len(middles) - 1)])
        shape = "t2" if scene.flow == "forward" else "t3"
        colour = lines.phase_colour(theme(), scene.flow)
        draw_markers(painter, places, Marker(shape, round(13 * layout.zoom), colour, None))


def pulse_places(
    scene: DiagramScene, layout: NetworkLayout, shown: Bools, progress: float
) -> Floats:
    """Layer by layer. `progress` goes from 0 at the inputs to 1 at the output."""
    layers = scene.network.layers
    number, along = divmod(min(progress, 0.999) * len(layers), 1)
    weights = layers[int(number)].weights
    return curves(layout.segments[weights][shown[weights]], np.array([along]))[:, 0]
