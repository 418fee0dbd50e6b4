"""An opened neuron of the first layer, as an equation of pictures."""

from collections.abc import Iterator

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.gui.kit.pixel_images import draw_picture
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.geometry import LINE
from perceptron_gui.gui.panels.network.labels import TEXT, DiagramLabel, LabelWriter, Tone
from perceptron_gui.gui.panels.network.picture_scene import Term
from perceptron_gui.i18n import _

# Pixels of width, at a zoom of 1.
_SIGN = 24
_NUMBER = 56
_MARGINS = 12
_LINES_OF_TEXT = 5.4  # under the pictures


def _zoom(box: QRectF) -> float:
    return min(max(min(box.width() / 440, box.height() / 220), 0.85), 1.7)


def term_boxes(terms: list[Term], box: QRectF) -> list[QRectF]:
    zoom = _zoom(box)
    pictures = sum(term.image is not None for term in terms)
    signs_and_numbers = ((len(terms) - 1) * _SIGN + (len(terms) - pictures) * _NUMBER) * zoom
    for_pictures = box.width() - signs_and_numbers - _MARGINS * zoom
    text_height = _LINES_OF_TEXT * LINE * zoom
    side = max(8.0, min(for_pictures / pictures, box.height() - text_height))
    x = box.center().x() - (signs_and_numbers + pictures * side) / 2
    top = box.top() + max(0.0, (box.height() - side - text_height) / 2)
    boxes = []
    for term in terms:
        boxes.append(QRectF(x, top, _NUMBER * zoom if term.image is None else side, side))
        x = boxes[-1].right() + _SIGN * zoom
    return boxes


def draw_equation(painter: QPainter, terms: list[Term], box: QRectF) -> None:
    for term, place in zip(terms, term_boxes(terms, box), strict=True):
        if term.image is not None:
            draw_picture(painter, term.image, place)


def equation_labels(scene: DiagramScene, neuron: Neuron, box: QRectF) -> list[DiagramLabel]:
    assert scene.pictures
    writer = _EquationWriter(scene, _zoom(box))
    terms = scene.pictures.equation
    boxes = term_boxes(terms, box)
    labels: list[DiagramLabel] = []
    for term, place in zip(terms, boxes, strict=True):
        labels += writer.of_term(term, place)
    if scene.flow not in ("backward", "update"):
        labels += writer.sum_and_output(neuron, box, boxes[0].bottom() + 3.3 * writer.line)
    return labels


class _EquationWriter(LabelWriter):
    def _fitted(
        self, text: str, x: float, y: float, tone: Tone, *, room: float, size: float = TEXT
    ) -> DiagramLabel:
        label = self.put(text, x, y, tone, size=size)
        if label.box.width() <= room:
            return label
        return self.put(text, x, y, tone, size=max(8, int(size * room / label.box.width())))

    def of_term(self, term: Term, place: QRectF) -> Iterator[DiagramLabel]:
        line = self.line
        x, y = place.center().toTuple()
        yield self.put(term.sign, place.left() - _SIGN * self.zoom / 2, y, "name", size=19)
        if term.image is None:
            yield self.put(term.name, x, y - 0.6 * line, "backward", size=16)
            yield self._fitted(term.note, x, y + 0.6 * line, "backward", room=place.width())
        else:
            room = place.width() + 0.8 * _SIGN * self.zoom
            yield self._fitted(term.name, x, place.bottom() + 0.75 * line, "name", room=room)
            yield self._fitted(
                term.note, x, place.bottom() + 1.75 * line, "note", room=room, size=11
            )

    def sum_and_output(self, neuron: Neuron, box: QRectF, y: float) -> Iterator[DiagramLabel]:
        """A line for z, and one for a."""
        if self.point is None:
            return
        layer = self.network.layers[0]
        z, a = self.point.z[0][neuron.number], self.point.a[1][neuron.number]
        terms = _("sum of the products")
        if self.network.bias:
            bias = self.scene.frame.run.state.parameters[layer.biases][neuron.number]
            terms += f" + b = {self.number(z - bias)} + {self.scene.notation.operand(bias)}"
        total = f"{symbols.neuron(self.problem, 'z', neuron)} = {terms} = {self.number(z)}"
        output = self.equation(symbols.neuron(self.problem, "a", neuron), a)
        output = f"{_(layer.activation.label)} → {output}"
        x, room = box.center().x(), box.width() - 20
        yield self._fitted(total, x, y, "forward", room=room, size=15)
        yield self._fitted(output, x, y + 1.35 * self.line, "forward", room=room, size=15)
