"""A piece of text on the diagram: how it is placed, worded and drawn."""

import re
from typing import Literal, NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.explain.explanation import Phase
from perceptron_gui.analysis.explain.notation import NEARLY_ZERO, nearly
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.typeset import Typeset, typeset
from perceptron_gui.gui.panels.network.diagram_scene import DiagramScene
from perceptron_gui.gui.panels.network.geometry import LINE
from perceptron_gui.gui.panels.network.lines import phase_colour
from perceptron_gui.gui.state.view_options import Part
from perceptron_gui.i18n import _

Tone = Literal["name", "note", "forward", "loss", "backward", "update"]
Align = Literal["left", "centre", "right"]  # the part of a label that stands at its x

TEXT = 13  # pixels of type, at a zoom of 1
_SMALLEST = 10
_SHARE_LEFT_OF_X = {"left": 0, "centre": 0.5, "right": 1}


class DiagramLabel(NamedTuple):
    box: QRectF
    text: str
    set_text: Typeset
    type_size: int  # pixels
    tone: Tone
    backed: bool  # it has paper behind it, since it lies on lines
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
    """The base of the writers of each kind of diagram."""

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
        *,
        align: Align = "centre",
        backed: bool = False,
        parameter: int | None = None,
        size: float = TEXT,
    ) -> DiagramLabel:
        """With its middle at `y`. A parameter's number is always backed, and has a frame."""
        type_size = round(size * self.zoom)
        set_text = typeset(text, type_size)
        width = set_text.width + 4 * self.zoom
        height = self.line
        if parameter is not None:
            width += 6 * self.zoom
            height += 3 * self.zoom
        box = QRectF(x - _SHARE_LEFT_OF_X[align] * width, y - height / 2, width, height)
        backed = backed or parameter is not None
        return DiagramLabel(box, text, set_text, type_size, tone, backed, parameter)

    def squeezed(
        self, text: str, x: float, y: float, tone: Tone, *, size: float = TEXT, edge: float = 0
    ) -> DiagramLabel:
        """Between `edge` and `x`: smaller if need be, and then with a shorter name."""
        while True:
            label = self.put(text, x, y, tone, align="right", size=size)
            if label.box.left() >= edge:
                return label
            if size > _SMALLEST:
                size -= 1
            elif text != _shortened(text):
                text = _shortened(text)
            else:
                return label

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
        """Its value, its gradient or its change. A bias is called b even if it is not `named`."""
        scene = self.scene
        value = scene.edge_values[index]
        number = self.number(value)
        tone: Tone
        if scene.shows_weights:
            prefix, tone = "", "name"
        elif scene.shows_gradient:
            prefix, tone = "∂L/∂", "backward"
        else:
            prefix, tone = "Δ", "update"
            if value > 0 and number != NEARLY_ZERO:
                number = f"+{number}"
        if named or not self.network.is_weight[index]:
            name = symbols.parameter(self.network, index) if named else "b"
            return nearly(f"{prefix}{name} = {number}"), tone
        if scene.carries_delta:
            return f"◀ × {number}", tone
        return number, tone

    def verdict(self, x: float, y: float, align: Align) -> DiagramLabel:
        """The followed point's loss, or what the perceptron rule has in the place of one."""
        assert self.point
        if self.problem.rule.descends:
            text = self.equation(_("loss"), self.point.loss)
        else:
            text = _("wrong") if self.point.loss else _("right")
        return self.put(text, x, y, "loss", align=align, backed=True, size=15)


def _colour_of(tone: Tone) -> str:
    if tone == "name":
        return theme().ink
    if tone == "note":
        return theme().muted
    return phase_colour(theme(), tone)


def draw_labels(painter: QPainter, labels: list[DiagramLabel], selected: Part | None) -> None:
    t = theme()
    for label in labels:
        box = label.box
        if label.backed:
            if label.parameter is None:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faded(t.paper, 0.88))
            else:
                painter.setPen(QPen(QColor(t.accent if label.parameter == selected else t.rule)))
                painter.setBrush(QColor(t.paper))
            painter.drawRoundedRect(box, box.height() / 2.5, box.height() / 2.5)
        painter.setPen(QColor(_colour_of(label.tone)))
        left = box.center().x() - label.set_text.width / 2
        baseline = box.center().y() + 0.36 * label.type_size
        label.set_text.draw(painter, left, baseline)
