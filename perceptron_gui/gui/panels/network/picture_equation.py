"""An opened neuron of the first layer, as an equation of pictures."""

from collections.abc import Iterator

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.gui.kit.pixel_images import draw_picture
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.labels import TEXT, DiagramLabel, LabelWriter, Tone
from perceptron_gui.gui.panels.network.network_layout import LINE
from perceptron_gui.gui.panels.network.picture_scene import Term
from perceptron_gui.i18n import _

_SIGN, _NUMBER = 24, 56  # pixels of width
_LINES_OF_TEXT = 5.4


def _zoom(box: QRectF) -> float:
    return min(max(min(box.width() / 440, box.height() / 220), 0.85), 1.7)


def term_boxes(terms: list[Term], box: QRectF) -> list[QRectF]:
    zoom = _zoom(box)
    pictures = sum(term.image is not None for term in terms)
    taken = ((len(terms) - 1) * _SIGN + (len(terms) - pictures) * _NUMBER + 12) * zoom
    text = _LINES_OF_TEXT * LINE * zoom
    side = max(8.0, min((box.width() - taken) / pictures, box.height() - text))
    x = box.center().x() - (taken - 12 * zoom + pictures * side) / 2
    top, boxes = box.top() + max(0.0, (box.height() - side - text) / 2), []
    for term in terms:
        boxes.append(QRectF(x, top, _NUMBER * zoom if term.image is None else side, side))
        x = boxes[-1].right() + _SIGN * zoom
    return boxes


def draw_equation(painter: QPainter, terms: list[Term], box: QRectF) -> None:
    for term, place in zip(terms, term_boxes(terms, box), strict=True):
        if term.image is not None:
            draw_picture(painter, term.image, place)


def equation_labels(scene: DiagramScene, neuron: Neuron, box: QRectF) -> Iterator[DiagramLabel]:
    assert scene.pictures
    writer, terms = LabelWriter(scene, _zoom(box)), scene.pictures.equation
    line, boxes = writer.line, term_boxes(terms, box)

    def fitted(text: str, x: float, y: float, tone: Tone, room: float, size: float) -> DiagramLabel:
        label = writer.put(text, x, y, tone, size=size)
        if label.box.width() <= room:
            return label
        return writer.put(text, x, y, tone, size=max(8, int(size * room / label.box.width())))

    for term, place in zip(terms, boxes, strict=True):
        (x, y), room = place.center().toTuple(), place.width() + 0.8 * _SIGN * writer.zoom
        yield writer.put(term.sign, place.left() - _SIGN * writer.zoom / 2, y, "name", size=19)
        if term.image is None:
            yield writer.put(term.name, x, y - 0.6 * line, "backward", size=16)
            yield fitted(term.note, x, y + 0.6 * line, "backward", place.width(), TEXT)
        else:
            yield fitted(term.name, x, place.bottom() + 0.75 * line, "name", room, TEXT)
            yield fitted(term.note, x, place.bottom() + 1.75 * line, "note", room, 11)
    if scene.point is None or scene.flow in ("backward", "update"):
        return
    point, network, k = scene.point, scene.network, neuron.number
    z, y = point.z[0][k], boxes[0].bottom() + 3.3 * line
    bias = scene.frame.run.state.parameters[network.layers[0].biases][k] if network.bias else 0.0
    text = _("sum of the products") + (" + b" if network.bias else "")
    if network.bias:
        text += f" = {writer.number(z - bias)} + {scene.notation.operand(bias)}"
    name, room = symbols.neuron(writer.problem, "z", neuron), box.width() - 20
    yield fitted(f"{name} = {text} = {writer.number(z)}", box.center().x(), y, "forward", room, 15)
    output = writer.equation(symbols.neuron(writer.problem, "a", neuron), point.a[1][k])
    text = f"{_(network.layers[0].activation.label)} → {output}"
    yield fitted(text, box.center().x(), y + 1.35 * line, "forward", room, 15)
