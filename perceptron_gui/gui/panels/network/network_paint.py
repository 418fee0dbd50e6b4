"""The strokes of a network of squares."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from perceptron_gui.analysis.neurons import edges
from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.gui.kit.items import Marker, draw_markers, draw_rectangles, draw_squares
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.panels.network import lines
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.geometry import bar_width, boxes_around
from perceptron_gui.gui.panels.network.network_layout import NetworkLayout, curves

_THICK_EDGES = 40  # a thick line is many times slower than a hairline, so only the strongest are
_DROPPED = "#0b0d12"  # dark in either theme
_SMALLEST_WITH_BAR = 14  # pixels of a tile


def places_along(scene: DiagramScene, drawn: Bools) -> Floats:
    """Where a curve bends. Many lines that move get fewer pieces, to keep up the frames."""
    count = np.count_nonzero(drawn)
    if count <= 100:
        return np.linspace(0, 1, 9 if scene.frame.moving else 19)
    if count <= 200:
        return np.linspace(0, 1, 6 if scene.frame.moving else 13)
    return np.linspace(0, 1, 2)


def draw_edges(painter: QPainter, scene: DiagramScene, layout: NetworkLayout, drawn: Bools) -> None:
    """All but the path of a selected part is dimmed. In the phase of the loss, all are."""
    values = scene.line_values
    strengths = scene.strengths(values)
    bright = drawn
    if scene.phase == "loss":
        bright = np.zeros_like(drawn)
    elif scene.part is not None:
        bright = drawn & scene.path(scene.part)
    thick = bright.copy()
    too_many = np.count_nonzero(bright) - _THICK_EDGES
    if too_many > 0:
        weakest = np.argpartition(strengths[bright], too_many)[:too_many]
        thick[np.flatnonzero(bright)[weakest]] = False
    few = np.count_nonzero(drawn) <= _THICK_EDGES and not scene.pictures
    along = places_along(scene, drawn)

    def draw(which: Bools, thickness: float = 0.0, dimmed: bool = False) -> None:
        paths = curves(layout.segments[which], along)
        lines.draw_lines(
            painter,
            paths,
            values[which],
            strengths[which],
            scene.colouring,
            thickness=thickness,
            dimmed=dimmed,
        )

    draw(drawn & ~bright, dimmed=True)
    draw(bright & ~thick)
    draw(thick, thickness=round(layout.zoom * (5.5 if few else 3), 1))


def draw_frame_around(painter: QPainter, tile: Floats, zoom: float) -> None:
    """Under a neuron that is selected or pointed at."""
    x, y, side = tile.tolist()
    reach = max(2.0, min(3 * zoom, 1 + side / 8))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme().accent))
    box = QRectF(x, y, side, side).adjusted(-reach, -reach, reach, reach)
    painter.drawRoundedRect(box, reach, reach)


def outline(opacity: float = 0.55) -> QPen:
    """Around a square."""
    return theme().pen(faded(theme().muted, opacity))


def draw_tiles(painter: QPainter, scene: DiagramScene, layout: NetworkLayout) -> None:
    """Each neuron's picture."""
    assert scene.thumbnails
    draw_squares(painter, scene.thumbnails, layout.tiles, outline())
    fade(painter, layout.tiles[scene.faded_squares()])


def fade(painter: QPainter, tiles: Floats, margin: float = 0) -> None:
    draw_rectangles(painter, boxes_around(tiles, margin), faded(theme().paper, 0.72))


def draw_dropped(painter: QPainter, scene: DiagramScene, layout: NetworkLayout) -> None:
    tiles = layout.tiles[scene.network.sizes[0] + np.flatnonzero(scene.dropped)]
    draw_rectangles(painter, boxes_around(tiles), faded(_DROPPED, 0.9))


def draw_bars(painter: QPainter, scene: DiagramScene, layout: NetworkLayout) -> None:
    """Beside each neuron: its a on the side where that leaves, or its δ."""
    point, network = scene.point, scene.network
    if point is None:
        return
    first = network.sizes[0]
    x, y, side = layout.tiles[first:].T
    width = bar_width(side, layout.zoom)
    if scene.carries_outputs:  # each layer has its own scale, which is 1 unless its a are larger
        values = np.concatenate(point.a[1:])
        shares = np.concatenate([np.abs(a) / max(1.0, np.abs(a).max()) for a in point.a[1:]])
        left = x + side + 1.5
    elif scene.flow == "backward" and not scene.pictures:
        values = np.concatenate(point.delta) * (1 if scene.shows_gradient else -1)  # y − ŷ is −δ
        shares = edges.strengths(values, logarithmic=True)
        left = x - width - 1
    else:
        return
    large = side >= _SMALLEST_WITH_BAR
    if scene.pictures:  # only the first layer's squares do not show their own output
        shown = np.arange(len(side)) < network.sizes[1]
    else:
        shown = large & ~scene.faded_squares()[first:] & np.isfinite(shares)
    height = side + 1
    tracks = np.column_stack([left, y, width, height])
    draw_rectangles(painter, tracks[shown & large], QColor(theme().rule))
    bars = np.column_stack([left, y + height * (1 - shares), width, height * shares])
    positive, negative = lines.sign_colours(theme(), scene.colouring)
    draw_rectangles(painter, bars[shown & (values > 0)], QColor(positive))
    draw_rectangles(painter, bars[shown & (values < 0)], QColor(negative))


def draw_direction(painter: QPainter, scene: DiagramScene, layout: NetworkLayout, y: float) -> None:
    """An arrowhead between each two layers, the way that the phase's numbers go."""
    if scene.flow and scene.travels and not scene.pictures:
        middles = np.array(layout.middles)
        places = np.column_stack([(middles[:-1] + middles[1:]) / 2, [y] * (len(middles) - 1)])
        triangle = "t2" if scene.flow == "forward" else "t3"  # pointing right, or left
        colour = lines.phase_colour(theme(), scene.flow)
        draw_markers(painter, places, Marker(triangle, round(13 * layout.zoom), colour, None))


def pulse_places(
    scene: DiagramScene, layout: NetworkLayout, drawn: Bools, progress: float
) -> Floats:
    """Layer by layer. `progress` goes from 0 at the inputs to 1 at the output."""
    layers = scene.network.layers
    number, along = divmod(min(progress, 0.999) * len(layers), 1)
    weights = layers[int(number)].weights
    return curves(layout.segments[weights][drawn[weights]], np.array([along]))[:, 0]
