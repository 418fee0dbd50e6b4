"""A piece of text on the diagram: how it is placed, worded and drawn."""

import re
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.explain.explanation import Phase
from perceptron_gui.analysis.explain.notation import NEARLY_ZERO, nearly
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.typeset import Typeset, typeset
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.lines import phase_colour
from perceptron_gui.gui.panels.network.network_layout import LINE
from perceptron_gui.gui.state.view_options import Part
from perceptron_gui.i18n import _

Tone = Literal["name", "note", "forward", "loss", "backward", "update"]

TEXT, _SMALLEST = 13, 10


class DiagramLabel(NamedTuple):
    box: QRectF
    text: str
    set_text: Typeset
    tone: Tone
    backed: bool  # it lies on lines
    parameter: int | None  # that it stands for, and so lets the user edit
    explained_in: Phase | None = None  # to which a click on it leads


def _shortened(text: str) -> str:
    """With one letter less in the name, and the value after it whole."""
    name, equals, value = text.partition(" = ")
    if re.fullmatch(r"[−≈\d][−\d.e ]*", text):  # a value alone is never cut
        return text
    name = name.removesuffix("…")
    return text if len(name) <= 2 else f"{name[:-1]}…{equals}{value}"


class LabelWriter:
    def __init__(self, scene: DiagramScene, zoom: float) -> None:
        self.scene = scene
        self.problem = scene.frame.problem
        self.network = scene.network
        self.point = scene.point
        self.zoom = zoom
        self.line = LINE * zoom

    def put(
        self,
        text: str,
        x: float,
        y: float,
        tone: Tone = "forward",
        align: float = 0.5,
        backed: bool = False,
        parameter: int | None = None,
        size: float = TEXT,
    ) -> DiagramLabel:
        """With its middle at `y`. `align` is the share of its width that lies left of `x`."""
        set_text = typeset(text, round(size * self.zoom))
        width, height = set_text.width + 4 * self.zoom, self.line
        if parameter is not None:
            width, height = width + 6 * self.zoom, height + 3 * self.zoom
        box = QRectF(x - align * width, y - height / 2, width, height)
        return DiagramLabel(box, text, set_text, tone, backed, parameter)

    def squeezed(
        self, text: str, x: float, y: float, tone: Tone, size: float = TEXT, edge: float = 0
    ) -> DiagramLabel:
        """Between `edge` and `x`: smaller if need be, and then with a shorter name."""
        while True:
            label = self.put(text, x, y, tone, 1, size=size)
            if label.box.left() >= edge or (size <= _SMALLEST and text == _shortened(text)):
                return label
            if size > _SMALLEST:
                size -= 1
            else:
                text = _shortened(text)

    def number(self, value: float) -> str:
        return self.scene.notation.brief(value)

    def equation(self, name: str, value: float) -> str:
        return nearly(f"{name} = {self.number(value)}")

    def error_of(self, neuron: Neuron) -> str:
        """Its δ, or what the perceptron rule has in the place of one."""
        assert self.point
        delta = self.point.delta[neuron.layer][neuron.number]
        if self.problem.rule.descends:
            return self.equation("δ", delta)
        return self.equation(symbols.direction(self.problem), 0.0 - delta)

    def parameter_text(self, index: int, named: bool) -> tuple[str, Tone]:
        scene, value = self.scene, self.scene.edge_values[index]
        name = symbols.parameter(self.network, index) if named else ""
        if not (named or self.network.is_weight[index]):
            name = "b"
        number = self.number(value)
        tone: Tone = "name"
        if scene.carries_delta and not name:
            return f"◀ × {number}", tone
        if not scene.shows_weights and scene.shows_gradient:
            name, tone = name and f"∂L/∂{name}", "backward"
        elif not scene.shows_weights:
            name, tone = name and f"Δ{name}", "update"
            number = f"+{number}" if value > 0 and number != NEARLY_ZERO else number
        return nearly(f"{name} = {number}") if name else number, tone

    def verdict(self, x: float, y: float, align: float, size: float = TEXT) -> DiagramLabel:
        assert self.point
        text = _("wrong") if self.point.loss else _("right")
        if self.problem.rule.descends:
            text = self.equation(_("loss"), self.point.loss)
        return self.put(text, x, y, "loss", align, backed=True, size=size)


def draw_labels(painter: QPainter, labels: list[DiagramLabel], part: Part | None) -> None:
    t = theme()
    for label in labels:
        box = label.box
        if label.backed:
            edge = t.accent if label.parameter == part else t.rule
            painter.setPen(Qt.PenStyle.NoPen if label.parameter is None else QPen(QColor(edge)))
            painter.setBrush(faded(t.paper, 0.88 if label.parameter is None else 1))
            painter.drawRoundedRect(box, box.height() / 2.5, box.height() / 2.5)
        if label.tone == "name" or label.tone == "note":
            painter.setPen(QColor(t.ink if label.tone == "name" else t.muted))
        else:
            painter.setPen(QColor(phase_colour(t, label.tone)))
        size = label.set_text.pieces[0][2].pixelSize() if label.text else 0
        corner = box.center() + QPointF(-label.set_text.width / 2, 0.36 * size)
        label.set_text.draw(painter, corner.x(), corner.y())
