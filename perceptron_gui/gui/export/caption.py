"""The head of an exported picture: its title, how far the run is, its settings and a legend."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from perceptron_gui.analysis.compare.naming import data_title, run_names
from perceptron_gui.analysis.scoring import loss_title
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings, describe, show_value
from perceptron_gui.formatting import class_label
from perceptron_gui.gui.kit.items import Marker
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

MARGIN = 20  # pixels around the whole picture
_LINE = 23
_SYMBOL = 16  # the room for a marker
_GAP = 14
_TITLE_SIZE = 19
_LONGEST_NAME = 300
_WRAP = Qt.TextFlag.TextWordWrap.value
_ALWAYS_NAMED = ("lr",)
_SAID_OTHERWISE = (
    "hidden",
    "activation",
    "output",
    "loss",
    "optimizer",
    "weights",
    "biases",
    "epochs",
)


class Entry(NamedTuple):
    marker: Marker
    name: str


def legend_of_classes(run: Run) -> list[Entry]:
    size = theme().px(10)
    classes = enumerate(run.dataset.classes)
    return [Entry(Marker.of_class(k, size), class_label(label)) for k, label in classes]


def legend_of_runs(runs: Sequence[Run]) -> list[Entry]:
    t = theme()
    names = enumerate(run_names(runs))
    return [Entry(Marker("o", t.px(10), t.run(k), None), name.full) for k, name in names]


class Caption:
    """A title, then the scores and the settings. The legend stands beside the title if it fits."""

    def __init__(
        self, run: Run, legend: Sequence[Entry], width: int, font: QFont, title: str = ""
    ) -> None:
        """With a `title` of its own it heads a slide, which has no room for the settings."""
        self._with_settings = not title
        px = theme().px
        metrics = QFontMetrics(font)
        self._font = font
        self._title_font = QFont(font)
        self._title_font.setPixelSize(px(_TITLE_SIZE))
        self._title_font.setBold(True)
        left = px(MARGIN)
        right = width - px(MARGIN)
        elide = Qt.TextElideMode.ElideRight
        title_metrics = QFontMetrics(self._title_font)
        self.title = title_metrics.elidedText(title or title_of(run), elide, right - left)
        self._markers = [entry.marker for entry in legend]
        self._names = [metrics.elidedText(entry.name, elide, px(_LONGEST_NAME)) for entry in legend]
        spans = [px(_SYMBOL + _GAP) + metrics.horizontalAdvance(name) for name in self._names]
        x, line = right + px(_GAP) - sum(spans), 0  # flush right, on the title's line
        if spans and x < left + title_metrics.horizontalAdvance(self.title) + px(_GAP):
            x, line = left, 1
        self._places = []
        for span in spans:
            if x + span > right + px(_GAP):
                x, line = left, line + 1
            self._places.append(QPoint(x, _middle(line)))
            x += span
        self._status_level = _middle(line + 1)
        self._settings = QRect(left, self._status_level + px(10), right - left, 0)
        lines = metrics.boundingRect(self._settings, _WRAP, settings_line(run)).height()
        self._settings.setHeight(lines if self._with_settings else 0)
        self.height = self._settings.bottom() + px(8)

    def paint(self, painter: QPainter, frame: Frame, scores: str) -> None:
        px = theme().px
        ink = QColor(theme().ink)
        drop = QFontMetrics(self._font).capHeight() // 2
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(ink)
        painter.setFont(self._title_font)
        painter.drawText(px(MARGIN), _middle(0) + drop, self.title)
        painter.setFont(self._font)
        painter.drawText(px(MARGIN), self._status_level + drop, scores)
        painter.setPen(QColor(theme().muted))
        if self._with_settings:
            painter.drawText(self._settings, _WRAP, settings_line(frame.run))
        for marker, name, place in zip(self._markers, self._names, self._places, strict=True):
            marker.draw(painter, place.x() + px(5), place.y())
            painter.setPen(ink)
            painter.drawText(place + QPoint(px(_SYMBOL), drop), name)


def _middle(line: int) -> int:
    return theme().px(MARGIN + _LINE * line + 12)


def title_of(run: Run) -> str:
    network = run.problem.network
    data = data_title(run.dataset)
    if network.single_neuron:
        return _("One neuron on {data}").format(data=data)
    sizes = "-".join(map(str, network.sizes))
    return _("A network of {sizes} on {data}").format(sizes=sizes, data=data)


def status(frame: Frame, validation: bool) -> str:
    parts = [f"{score.title} {score.value}" for score in frame.shown_scores(validation)]
    state = frame.run.state
    if state.cursor:
        parts.insert(1, _("step {step:,}").format(step=state.step))
    return " · ".join(parts)


def settings_line(run: Run) -> str:
    """The functions, the loss and the method, and any other setting that is not the default."""
    problem, settings = run.problem, run.settings
    functions = dict.fromkeys(_(layer.activation.label) for layer in problem.network.layers)
    changed = settings.differences(Settings.of())
    named = {name: getattr(settings, name) for name in _ALWAYS_NAMED}
    named |= {name: value for name, value in changed.items() if name not in _SAID_OTHERWISE}
    loss = [loss_title(problem)] if problem.rule.descends else []
    return " · ".join(
        [", ".join(functions), *loss, show_value("optimizer", settings.optimizer), describe(named)]
    )
