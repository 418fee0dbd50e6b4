"""The head of an exported picture: how far the run is, its settings and its classes."""

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from perceptron_gui.analysis.compare.naming import data_title
from perceptron_gui.analysis.scoring import loss_title
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings, describe
from perceptron_gui.formatting import class_label
from perceptron_gui.gui.kit.items import Marker
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

_MARGIN, _LINE, _SYMBOL, _GAP = 14, 20, 16, 14
_STATUS_WIDTH, _LONGEST_NAME = 560, 220
_WRAP = Qt.TextFlag.TextWordWrap.value
_ALWAYS_NAMED = ("optimizer", "lr")
_SAID_OTHERWISE = ("hidden", "activation", "output", "loss", "weights", "biases", "epochs")


class Caption:
    """The classes stand at the right if they fit there, and else on lines of their own."""

    def __init__(self, run: Run, with_classes: bool, width: int, font: QFont) -> None:
        px, metrics = theme().px, QFontMetrics(font)
        self._font = font
        names = map(class_label, run.dataset.classes if with_classes else ())
        elide = Qt.TextElideMode.ElideRight
        self._names = [metrics.elidedText(name, elide, px(_LONGEST_NAME)) for name in names]
        spans = [px(_SYMBOL + _GAP) + metrics.horizontalAdvance(name) for name in self._names]
        x, line = width - sum(spans), 0
        if spans and x < px(_STATUS_WIDTH):
            x, line = px(_MARGIN), 1
        self._places = []
        for span in spans:
            if x + span > width:
                x, line = px(_MARGIN), line + 1
            self._places.append(QPoint(x, _middle(line)))
            x += span
        self._settings = QRect(px(_MARGIN), _middle(line) + px(10), width - 2 * px(_MARGIN), 0)
        lines = metrics.boundingRect(self._settings, _WRAP, settings_line(run)).height()
        self._settings.setHeight(lines)
        self.height = self._settings.bottom() + px(6)

    def paint(self, painter: QPainter, frame: Frame, title: str) -> None:
        px, ink = theme().px, QColor(theme().ink)
        drop = QFontMetrics(self._font).capHeight() // 2
        painter.setFont(self._font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(ink)
        painter.drawText(px(_MARGIN), _middle(0) + drop, title)
        painter.setPen(QColor(theme().muted))
        painter.drawText(self._settings, _WRAP, settings_line(frame.run))
        for label, (name, place) in enumerate(zip(self._names, self._places, strict=True)):
            Marker.of_class(label, px(10)).draw(painter, place.x() + px(5), place.y())
            painter.setPen(ink)
            painter.drawText(place + QPoint(px(_SYMBOL), drop), name)


def _middle(line: int) -> int:
    return theme().px(_LINE * (line + 1))


def status(frame: Frame, validation: bool) -> str:
    parts, state = frame.summary, frame.run.state
    if state.cursor:
        parts.insert(1, _("step {step:,}").format(step=state.step))
    return " · ".join(parts + frame.held_out_summary * validation)


def settings_line(run: Run) -> str:
    """The data, the network and the method, and any other setting that is not the default."""
    problem, settings = run.problem, run.settings
    functions = dict.fromkeys(_(layer.activation.label) for layer in problem.network.layers)
    shape = _("{sizes} network ({functions})").format(
        sizes="-".join(map(str, problem.network.sizes)), functions=", ".join(functions)
    )
    changed = settings.differences(Settings.of())
    named = {name: getattr(settings, name) for name in _ALWAYS_NAMED}
    named |= {name: value for name, value in changed.items() if name not in _SAID_OTHERWISE}
    loss = [loss_title(problem)] if problem.rule.descends else []
    return " · ".join([data_title(run.dataset), shape, *loss, describe(named)])
