"""The strokes of a network whose input is a picture."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from perceptron_gui.core.arrays import Floats
from perceptron_gui.gui.kit.items import draw_squares
from perceptron_gui.gui.kit.pixel_images import draw_picture
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.panels.network import network_paint
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.network_layout import NetworkLayout
from perceptron_gui.gui.panels.network.picture_layout import PictureLayout


def draw_input(painter: QPainter, scene: DiagramScene, places: PictureLayout) -> None:
    """With a beam to the first layer, in the place of a line from every pixel to every neuron."""
    assert scene.pictures
    picture = QRectF(*places.picture)
    block = QRectF(*places.block).translated(-3, 0)  # the beam stops short of the squares
    beam = [picture.topRight(), block.topLeft(), block.bottomLeft(), picture.bottomRight()]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme().window))
    painter.drawPolygon(QPolygonF(beam))
    draw_picture(painter, scene.pictures.input, picture)


def draw_neurons(painter: QPainter, scene: DiagramScene, layout: NetworkLayout) -> None:
    pictures, sizes = scene.pictures, scene.network.sizes
    assert pictures
    tiles = layout.tiles[sizes[0] :]
    first_layer = tiles[: sizes[1]]
    outline = network_paint.outline(0.45 if tiles[0, 2] > 16 else 0.15)
    has_hidden = len(scene.network.layers) > 1
    squares = tiles[: -sizes[-1]] if has_hidden else tiles
    draw_squares(painter, pictures.squares, squares, outline, smooth=False)
    if pictures.flows and not scene.opened:
        # The gradient or the change covers the weights, but templates have room for both.
        places = first_layer if has_hidden else _smaller_beside(first_layer, layout.zoom)
        draw_squares(painter, pictures.flows, places, outline, smooth=False)
    _mark_selected_pixel(painter, scene, first_layer)
    if has_hidden:
        _draw_outputs(painter, tiles[-sizes[-1] :], scene.predicted)
    network_paint.fade(painter, tiles[scene.faded_squares()[sizes[0] :]], margin=1)


def _smaller_beside(tiles: Floats, zoom: float) -> Floats:
    x, y, side = tiles.T
    small = np.minimum(0.72 * side, 44 * zoom)
    return np.column_stack([x + side + 3, y + side - small, small]).round()


def _draw_outputs(painter: QPainter, tiles: Floats, predicted: int | None) -> None:
    t = theme()
    for k, (x, y, side) in enumerate(tiles.tolist()):
        if len(tiles) > 1 and k == predicted:
            painter.setPen(QPen(QColor(t.accent), 2.5))
            painter.setBrush(QColor(t.tint))
        else:
            painter.setPen(QPen(QColor(t.muted), 1.2))
            painter.setBrush(QColor(t.paper))
        painter.drawEllipse(QRectF(x, y, side, side))


def _mark_selected_pixel(painter: QPainter, scene: DiagramScene, first_layer: Floats) -> None:
    picture = scene.frame.problem.dataset.picture
    if not (picture and isinstance(scene.part, int)):
        return
    layer, source, number = scene.network.locate(scene.part)
    if layer > 0 or source is None:
        return
    x, y, side = first_layer[number].tolist()
    longer = max(picture.shape)
    down, across = divmod(source, picture.width)
    down += (longer - picture.height) // 2  # an oblong picture stands in the middle of its square
    across += (longer - picture.width) // 2
    pixel = side / longer
    painter.setPen(QPen(QColor(theme().accent), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(QRectF(x + across * pixel - 1, y + down * pixel - 1, pixel + 2, pixel + 2))
