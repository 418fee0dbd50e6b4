"""The strokes and the text of a network whose input is a picture."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.neurons.maps import position
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.arrays import Floats
from perceptron_gui.formatting import two_decimals
from perceptron_gui.gui.kit.items import draw_rectangles, draw_squares
from perceptron_gui.gui.kit.pixel_images import draw_picture
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.panels.network import network_paint
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.labels import DiagramLabel, LabelWriter, Tone
from perceptron_gui.gui.panels.network.network_layout import NetworkLayout
from perceptron_gui.gui.panels.network.picture_layout import (
    BESIDE_A_TEMPLATE,
    BESIDE_AN_OUTPUT,
    PictureLayout,
)
from perceptron_gui.gui.state.view_options import Part
from perceptron_gui.i18n import _

_NAME_LETTERS = 8


def draw_input(painter: QPainter, scene: DiagramScene, places: PictureLayout) -> None:
    """With a beam to the first layer, in the place of a line from every pixel to every neuron."""
    assert scene.pictures
    picture, block = QRectF(*places.picture), QRectF(*places.block)
    beam = [picture.topRight(), block.topLeft(), block.bottomLeft(), picture.bottomRight()]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme().window))
    painter.drawPolygon(
        QPolygonF([QPointF(p.x() - (3 if 0 < k < 3 else 0), p.y()) for k, p in enumerate(beam)])
    )
    draw_picture(painter, scene.pictures.input, picture)


def _shows_both(scene: DiagramScene) -> bool:
    """Templates have room for their gradient or change beside them."""
    return len(scene.network.layers) == 1 and not scene.opened


def draw_neurons(painter: QPainter, scene: DiagramScene, layout: NetworkLayout) -> None:
    pictures, network, t = scene.pictures, scene.network, theme()
    assert pictures
    inputs, count, outputs = network.sizes[0], network.sizes[1], network.sizes[-1]
    tiles = layout.tiles[inputs:]
    outline = t.pen(faded(t.muted, 0.45 if tiles[0, 2] > 16 else 0.15))
    has_hidden = len(network.layers) > 1
    squares = tiles[:-outputs] if has_hidden else tiles
    draw_squares(painter, pictures.squares, squares, outline, smooth=False)
    if pictures.flows and not scene.opened:
        x, y, side = tiles[:count].T
        small = np.minimum(0.72 * side, 44 * layout.zoom)
        beside = np.column_stack([x + side + 3, y + side - small, small]).round()
        places = beside if _shows_both(scene) else tiles[:count]
        draw_squares(painter, pictures.flows, places, outline, smooth=False)
    _mark_selected_pixel(painter, scene, tiles)
    predicted = pictures.followed.predicted if pictures.followed else None
    if has_hidden:
        for k, (x, y, side) in enumerate(tiles[-outputs:].tolist()):
            chosen = outputs > 1 and k == predicted
            painter.setPen(QPen(QColor(t.accent if chosen else t.muted), 2.5 if chosen else 1.2))
            painter.setBrush(QColor(t.tint if chosen else t.paper))
            painter.drawEllipse(QRectF(x, y, side, side))
    x, y, side = tiles[network_paint.aside(scene)[inputs:]].T
    draw_rectangles(
        painter, np.column_stack([x - 1, y - 1, side + 3, side + 3]), faded(t.paper, 0.72)
    )


def _mark_selected_pixel(painter: QPainter, scene: DiagramScene, tiles: Floats) -> None:
    picture = scene.frame.problem.dataset.picture
    if not (picture and isinstance(scene.part, int)):
        return
    layer, source, number = scene.network.locate(scene.part)
    if layer or source is None:
        return
    (x, y, side), longer = tiles[number].tolist(), max(picture.shape)
    down, across = divmod(source, picture.width)
    down, across = down + (longer - picture.height) // 2, across + (longer - picture.width) // 2
    pixel = side / longer
    painter.setPen(QPen(QColor(theme().accent), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(QRectF(x + across * pixel - 1, y + down * pixel - 1, pixel + 2, pixel + 2))


def picture_labels(
    scene: DiagramScene, layout: NetworkLayout, places: PictureLayout, asked: set[Part | None]
) -> list[DiagramLabel]:
    writer = _PictureWriter(scene, layout)
    found = [*writer.under_the_input(places), *writer.outputs()]
    for part in asked:
        if isinstance(part, Neuron) and 0 <= part.layer < len(scene.network.layers) - 1:
            found += writer.on_request(part)
        elif isinstance(part, int):
            text, tone = writer.parameter_text(part, named=True)
            x, y = layout.segments[part].reshape(2, 2).mean(axis=0).tolist()
            layer, _source, number = scene.network.locate(part)
            if layer == 0:  # it has no line, so it stands under its neuron's picture
                left, top, side = layout.tiles[position(scene.network, Neuron(0, number))].tolist()
                x, y = left + side / 2, top + side + 0.8 * writer.line
            found.append(writer.put(text, x, y, tone, 0.5, True, part))
    return found


def _beginnings(text: str) -> Iterator[str]:
    """Longest first."""
    return (text[:count] for count in range(max(1, len(text)), 0, -1))


def _first_within(labels: Iterator[DiagramLabel], width: float) -> DiagramLabel:
    """Or else the last."""
    for label in labels:
        if label.box.width() <= width:
            break
    return label


class _PictureWriter(LabelWriter):
    def __init__(self, scene: DiagramScene, layout: NetworkLayout) -> None:
        super().__init__(scene, layout.zoom)
        self.layout = layout

    def under_the_input(self, places: PictureLayout) -> Iterator[DiagramLabel]:
        assert self.scene.pictures and self.problem.dataset.picture
        picture, followed = QRectF(*places.picture), self.scene.pictures.followed
        height, width = self.problem.dataset.picture.shape
        size = _("{width} × {height} pixels").format(width=width, height=height)
        x, y = picture.center().x(), picture.bottom() + 0.8 * self.line
        sizes = (self.put(text, x, y, "note", size=12) for text in (size, f"{width} × {height}"))
        yield _first_within(sizes, places.block[0])
        for k, text in enumerate(followed.name.split(" · ", 1)[::-1] if followed else ()):
            level = picture.top() - (0.8 + k) * self.line
            # With a sign of the cut, or a picture's number would read as another.
            texts = [text, *(f"{each}…" for each in _beginnings(text[:16]))]
            cut = (self.put(each, x, level, "note", size=12) for each in texts)
            yield _first_within(cut, places.block[0])
        if self.point and self.scene.phase == "loss":
            yield self.verdict(picture.left(), y + 1.6 * self.line, 0, size=15)

    def _value(self, neuron: Neuron) -> tuple[float, Tone]:
        assert self.point
        if self.scene.shows_gradient:
            return float(self.point.delta[neuron.layer][neuron.number]), "backward"
        return float(self.point.a[neuron.layer + 1][neuron.number]), "forward"

    def outputs(self) -> Iterator[DiagramLabel]:
        """Each with its class and its value."""
        assert self.scene.pictures
        network, pictures, line = self.network, self.scene.pictures, self.line
        names, last = self.problem.dataset.class_names, len(network.layers) - 1
        predicted = pictures.followed.predicted if pictures.followed else None
        in_circles = all(len(name) == 1 for name in names)
        for k, (x, y, side) in enumerate(self.layout.tiles[-network.sizes[-1] :].tolist()):
            label = k if network.sizes[-1] > 1 else 1  # a single output is that of the second class
            name = names[label][:_NAME_LETTERS]
            if network.sizes[-1] == 1 and network.output.gives_probability and not last:
                name = f"P({name})"
            value = ""
            value_tone: Tone = "note"
            if self.point:
                number, tone = self._value(Neuron(last, k))
                value = two_decimals(number)
                value_tone = tone if label == predicted or self.scene.phase else "note"
            # A single template has no neighbour for its name to run into.
            edge = x + side + BESIDE_A_TEMPLATE * self.zoom if network.sizes[-1] > 1 else np.inf
            if last:
                level = y + side / 2
                if in_circles:
                    size = min(14, 0.6 * side / self.zoom)
                    yield self.put(name, x + side / 2, level, "name", size=size)
                else:
                    edge = x + side + 1 + BESIDE_AN_OUTPUT * self.zoom
                    apart = min(max(side / 4, 0.38 * line), 0.5 * line)
                    yield self._name(name, x + side + 1, level - apart, edge, 11)
                    level += apart
                yield self.put(
                    value, x + side + 3, level, value_tone, 0, size=12 if in_circles else 11
                )
            elif pictures.flows:
                size = min(13, 0.27 * side / self.zoom)
                yield self._name(name, x + side + 3, y + 0.11 * side, edge, size)
            else:
                left, size = (
                    x + side + min(side / 7, 8 * self.zoom) + 3,
                    min(17, 0.4 * side / self.zoom),
                )
                size = size if len(name) < 3 else 11
                yield self._name(name, left, y + side / 2 - 0.55 * line, edge, size)
                yield self.put(value, left, y + side / 2 + 0.55 * line, value_tone, 0, size=12)

    def _name(self, name: str, x: float, y: float, edge: float, size: float) -> DiagramLabel:
        """As much of an output's name as has room before `edge`."""
        cut = (self.put(text, x, y, "name", 0, size=size) for text in _beginnings(name))
        return _first_within(cut, edge - x)

    def on_request(self, neuron: Neuron) -> list[DiagramLabel]:
        if not self.point:
            return []
        x, y, side = self.layout.tiles[position(self.network, neuron)].tolist()
        value, tone = self._value(neuron)
        name = symbols.neuron(self.problem, "δ" if tone == "backward" else "a", neuron)
        return [
            self.put(
                self.equation(name, value),
                x + side / 2,
                y + side + 0.7 * self.line,
                tone,
                backed=True,
            )
        ]
