"""A pyqtgraph plot in the app's style, with labelled axes."""

import html
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QMouseEvent, QPainter
from PySide6.QtWidgets import QFrame

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.core.arrays import Floats
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.ticks import decade, digits_to_tell_apart

_ONE_LINE = 24  # pixels: the height of an axis whose ticks and title share a line


class ZeroBreak(NamedTuple):
    """Where a log axis has a place for an exact 0, under its lowest decade."""

    place: float
    lowest_decade: float


class Axis(pg.AxisItem):
    """With `decades` set, positions are base-10 logarithms and the ticks are powers of ten."""

    def __init__(self, side: str) -> None:
        t = theme()
        self.decades = False
        self.zero: ZeroBreak | None = None
        super().__init__(side, pen=t.pen(t.rule), textPen=t.pen(t.muted), maxTickLength=4)
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTextLevel=0, hideOverlappingLabels=t.px(30))  # how far one may stick out

    def use_small_type(self) -> None:
        font = QFont(self.font())
        font.setPixelSize(theme().px(11))
        self.setFont(font)
        self.setTickFont(font)
        self.label.setFont(font)
        self.resizeEvent()

    def resizeEvent(self, event: Any = None) -> None:
        super().resizeEvent(event)
        if (
            self.label
            and self.orientation == "bottom"
            and self.height() < theme().px(_ONE_LINE + 4)
        ):
            self.label.setPos(-self.label.boundingRect().width() - 1, 0)  # before the ticks

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((low, high))
        zeros = []
        if self.zero:
            zeros = [self.zero.place]
            low = self.zero.lowest_decade
        room = float(theme().px(60))
        if self.orientation == "left":  # closer on a flat chart
            room = float(np.clip(size / 8, theme().px(26), theme().px(44)))
        wanted = (high - low) * min(1, room / max(size, 1))
        if not wanted > 0:
            return []
        if self.decades:
            spacings: list[float] = [max(1, math.ceil(wanted / parts)) for parts in (1, 2, 4)]
        else:
            spacings = [m * 10.0 ** decade(wanted) for m in (10, 5, 2, 1, 0.5, 0.2)]
            closest_with_room = min(each for each in spacings if each >= wanted * 0.999)
            spacings = [each for each in spacings if each <= closest_with_room]
        for spacing in spacings:  # closer than wanted only to get two ticks
            first = math.ceil(low / spacing - 1e-9)
            last = math.floor(high / spacing + 1e-9)
            if last > first:
                break
        return [(spacing, [*zeros, *(k * spacing for k in range(first, last + 1))])]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self.decades:
            texts = [f"{10**v:g}" if -3 <= v <= 3 else f"1e{figure(v)}" for v in values]
            return ["0", *texts[1:]] if self.zero and texts else texts
        largest = max((abs(v) for v in values), default=0) or spacing
        digits = digits_to_tell_apart(largest, spacing)
        return [figure(v, max(digits, 6)) for v in values]

    def show_names(self, ticks: Sequence[tuple[float, str]]) -> None:
        """In the place of numbers. With none, the numbers come back."""
        self.setTicks([ticks] if ticks else None)
        self._widen(text for _place, text in ticks)

    def _widen(self, texts: Iterable[str]) -> None:
        """An axis leaves out any text wider than itself. It only grows, or it would jitter."""
        widest = max(map(QFontMetrics(self.font()).horizontalAdvance, texts), default=0)
        needed = widest + theme().px(28 if self.labelText else 9)
        if needed > self.maximumWidth():
            self.setWidth(needed)

    def setRange(self, low: float, high: float) -> None:
        super().setRange(low, high)
        if self.orientation == "left":
            levels = self.tickValues(low, high, max(self.height(), theme().px(300)))
            self._widen(text for gap, at in levels for text in self.tickStrings(at, 1, gap))


class Plot(pg.PlotWidget):
    """No menu, no buttons and no ranges of its own: call `show_extent`."""

    hovered = Signal(object)  # a QPointF in the plot's units, or None outside it

    def __init__(self, x_label: str = "", y_label: str = "") -> None:
        axes = {side: Axis(side) for side in ("left", "bottom")}
        super().__init__(background=theme().paper, axisItems=axes, enableMenu=False)
        self.destroyed.connect(self.plotItem.ctrlMenu.deleteLater)  # it has no parent
        self.left_axis = axes["left"]
        self.bottom_axis = axes["bottom"]
        self.box = self.getPlotItem().getViewBox()
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self.getPlotItem().hideButtons()
        self.getPlotItem().layout.setContentsMargins(0, theme().px(9), theme().px(16), 0)
        self.left_axis.setWidth(theme().px(58 if y_label else 42))
        self.bottom_axis.setHeight(theme().px(40 if x_label else _ONE_LINE))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(60, 60)
        self.set_labels(x_label, y_label)

    def set_labels(self, x_label: str, y_label: str) -> None:
        """They are shown as plain text."""
        for axis, text in ((self.bottom_axis, x_label), (self.left_axis, y_label)):
            if html.escape(text) != axis.labelText:
                axis.setLabel(html.escape(text), color=theme().muted)
                axis.showLabel(bool(text))
                axis.resizeEvent()  # centres the label

    def add(self, item: Any) -> Any:
        self.box.addItem(item, ignoreBounds=True)
        return item

    @property
    def extent(self) -> Extent:
        (left, right), (bottom, top) = self.box.viewRange()
        return Extent(left, right, bottom, top)

    @property
    def box_size(self) -> Floats:
        return np.array([max(1.0, self.box.width()), max(1.0, self.box.height())])

    @property
    def pixel(self) -> Floats:
        """The width and height of a pixel, in the plot's units."""
        left, right, bottom, top = self.extent
        return np.array([right - left, top - bottom] / self.box_size)

    def show_extent(self, extent: Extent) -> None:
        """A new range is slow to paint, so change it in steps and not on every frame."""
        if extent != self.extent:
            self.box.setRange(xRange=extent[:2], yRange=extent[2:], padding=0)

    def paint_notice(self, painter: QPainter, text: str) -> None:
        """Across the top of the plot."""
        painter.setPen(theme().pen(theme().ink))
        box = QRectF(8, 8, self.box.width() - 16, self.box.height())
        painter.drawText(box, Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap, text)

    def position_of(self, event: QMouseEvent) -> QPointF | None:
        """In the plot's units; None on an axis or outside."""
        scene = self.mapToScene(event.position().toPoint())
        inside = self.box.sceneBoundingRect().contains(scene)
        return self.box.mapSceneToView(scene) if inside else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.hovered.emit(self.position_of(event))

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)
