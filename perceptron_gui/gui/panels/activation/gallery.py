"""Every activation function side by side, on the same axes, with its derivative and formulas."""

from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.neurons.response import Response, curve
from perceptron_gui.core.activations import ACTIVATIONS, Activation
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.items import draw_line
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.i18n import _

# The axes that all charts share.
_REACH = 5.0
_LOW = -1.25
_HIGH = 2.25
_Z_TICKS = (-4, 0, 4)
_VALUE_TICKS = (-1, 0, 1, 2)

# Pixels.
_TEXT = 12
_LINE = 16
_PAD = 5
_TICK_ROOM = 20

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def formulas(activation: Activation) -> list[str]:
    templates = f"f(z) = {activation.formula}", f"f′(z) = {activation.slope_formula}"
    return [each.format(z="z", a="a", S="Σ exp(z)").replace(" × ", "·") for each in templates]


def plotted(activation: Activation) -> Response:
    """A softmax needs other outputs, so it gets two whose z is 0."""
    line = curve(activation, _REACH)
    if not activation.joint:
        return line
    a = activation.f(np.outer(line.z, (1, 0, 0)))[:, 0]
    return Response(line.z, a, activation.slope(line.z, a))


def _notes() -> str:
    notes = (each.note or each.slope_note for each in ACTIVATIONS.values())
    softmax = _("Softmax is drawn for three classes, with the other two z at 0.")
    return "\n".join([*(_(note) for note in dict.fromkeys(notes) if note), softmax])


def _pens() -> tuple[QPen, QPen]:
    """For f and for f′."""
    t = theme()
    return t.pen(t.ink, 1.6), t.pen(t.curve(2), 1.8, dashed=True)


class Gallery(QWidget):
    """It is painted again only when its size or the network's activations change."""

    def __init__(self) -> None:
        super().__init__()
        self.in_use: set[str] = set()
        self.setAccessibleName(_("All activations"))
        entries = (", ".join([_(each.label), *formulas(each)]) for each in ACTIVATIONS.values())
        self.setAccessibleDescription("; ".join(entries))
        self.setStyleSheet(f"Gallery {{ font-size: {theme().px(_TEXT)}px; }}")

    def mark(self, network: Network) -> None:
        used = [layer.activation for layer in network.layers]
        names = {name for name, each in ACTIVATIONS.items() if each in used}
        if names != self.in_use:
            self.in_use = names
            self.update()

    def cells(self) -> list[QRectF]:
        """One for each activation, and then what is left of the last row, for the legend."""
        count, px = len(ACTIVATIONS), theme().px
        texts = (text for each in ACTIVATIONS.values() for text in formulas(each))
        widest = max(map(self.fontMetrics().horizontalAdvance, texts)) + px(2 * _PAD + 2)

        def size(columns: int) -> tuple[float, float]:
            return self.width() / columns, self.height() / ceil((count + 1) / columns)

        def chart_side(columns: int) -> float:
            width, height = size(columns)
            return min(width, height - px(2 * _LINE))

        most_columns = max(2, int(self.width() / widest))
        columns = max(range(1, most_columns + 1), key=chart_side)
        width, height = size(columns)
        cells = [
            QRectF(k % columns * width, k // columns * height, width, height)
            for k in range(count + 1)
        ]
        cells[-1].setRight(self.width())
        return cells

    def paintEvent(self, event: QPaintEvent) -> None:
        *cells, rest = self.cells()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (name, activation), cell in zip(ACTIVATIONS.items(), cells, strict=True):
                _paint_card(painter, cell.adjusted(1, 1, -1, -1), activation, name in self.in_use)
            _paint_legend(painter, rest)


def _write(painter: QPainter, box: QRectF, flags: int, text: str, colour: str) -> None:
    painter.setPen(QColor(colour))
    painter.drawText(box, flags | Qt.TextFlag.TextDontClip, text)


def _paint_card(painter: QPainter, card: QRectF, activation: Activation, in_use: bool) -> None:
    t = theme()
    line, pad = t.px(_LINE), t.px(_PAD)
    painter.setPen(t.pen(t.accent, 1.5) if in_use else t.pen(t.rule))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(card.adjusted(1, 1, -1, -1), 5, 5)
    inside = card.adjusted(pad, pad - 1, -pad, 1 - pad)
    head = QRectF(inside.left(), inside.top(), inside.width(), line)
    plain = QFont(painter.font())
    bold = QFont(plain)
    bold.setBold(True)
    painter.setFont(bold)
    _write(painter, head, _LEFT, _(activation.label), t.ink)
    painter.setFont(plain)
    if in_use:
        _write(painter, head, _RIGHT, _("in use"), t.accent)
    for k, (text, pen) in enumerate(zip(formulas(activation), _pens(), strict=True)):
        place = head.translated(0, inside.height() - (2 - k) * line)
        _write(painter, place, _LEFT, text, pen.color().name())
    _paint_chart(painter, inside.adjusted(t.px(_TICK_ROOM), line + 2, 0, -3 * line), activation)


def _paint_chart(painter: QPainter, box: QRectF, activation: Activation) -> None:
    t, line = theme(), theme().px(_LINE)
    scale = np.array([box.width() / (2 * _REACH), -box.height() / (_HIGH - _LOW)])

    def pixels(z: Floats | list[float], values: Floats | list[float]) -> Floats:
        places = np.column_stack([z, values]) - (-_REACH, _HIGH)
        result: Floats = places * scale + (box.left(), box.top())
        return result

    for z in _Z_TICKS:
        ends = pixels([z, z], [_LOW, _HIGH])
        draw_line(painter, ends, t.pen(t.rule))
        place = QRectF(ends[0, 0], box.bottom(), 0, line)
        _write(painter, place, Qt.AlignmentFlag.AlignCenter, figure(z), t.muted)
    corner = QRectF(box.left() - t.px(_TICK_ROOM), box.bottom(), 0, line)
    _write(painter, corner, _LEFT, "z", t.muted)
    between_ticks = max(1, box.height() / (_HIGH - _LOW))
    for value in _VALUE_TICKS[:: ceil(t.px(_TEXT) / between_ticks)]:  # as many as fit
        ends = pixels([-_REACH, _REACH], [value, value])
        draw_line(painter, ends, t.pen(t.rule))
        _write(painter, QRectF(box.left() - 3, ends[0, 1], 0, 0), _RIGHT, figure(value), t.muted)
    z_values, *curves = plotted(activation)
    painter.save()
    painter.setClipRect(box)
    for values, pen in zip(curves, _pens(), strict=True):
        draw_line(painter, pixels(z_values, values), pen)
    painter.restore()


def _paint_legend(painter: QPainter, cell: QRectF) -> None:
    t = theme()
    line = t.px(_LINE)
    sample = t.px(26)  # the length of a pen's stroke
    box = cell.adjusted(t.px(2 * _PAD), t.px(_PAD), 0, 0)
    names = _("a = f(z), the activation"), _("f′(z), its derivative")
    for name, pen in zip(names, _pens(), strict=True):
        middle = QPointF(box.left(), box.top() + line / 2)
        painter.setPen(pen)
        painter.drawLine(middle, middle + QPointF(sample, 0))
        _write(painter, QRectF(middle.x() + sample + 6, box.top(), 0, line), _LEFT, name, t.ink)
        box.setTop(box.top() + line)
    box.setTop(box.top() + t.px(_PAD))
    if painter.boundingRect(box, Qt.TextFlag.TextWordWrap, _notes()).height() <= box.height():
        _write(painter, box, Qt.TextFlag.TextWordWrap, _notes(), t.muted)
