"""Pictures in rows, each with its class and what the network took it for."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from perceptron_gui.core.arrays import Ints
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.gui.kit.keys import ARROWS, DELETE_KEYS
from perceptron_gui.gui.kit.pixel_images import draw_picture, picture_image
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.i18n import _

_CELL_WIDTH = 52  # pixels, at least
_CAPTION = 17  # the height of one of its lines
_GAP = 6


class Listed(NamedTuple):
    dataset: Dataset
    rows: Ints  # in the order in which they are shown
    predicted: Ints | None  # for every picture of the data; None while the network is undecided
    notice: str  # in the place of no pictures


class PictureGrid(QAbstractScrollArea):
    chosen = Signal(object)  # a row of the data, or None
    removed = Signal()  # the user wants the chosen picture gone

    def __init__(self) -> None:
        super().__init__()
        self.listed: Listed | None = None
        self.selected: int | None = None
        self.setAccessibleName(_("Pictures"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_pictures(self, listed: Listed, selected: int | None) -> None:
        self.listed = listed
        self.selected = selected
        self._fit_scroll_bar()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll_bar()

    @property
    def _columns(self) -> int:
        # From the whole width, so that the scroll bar's coming and going moves nothing.
        return max(1, self._room // theme().px(_CELL_WIDTH))

    @property
    def _room(self) -> int:
        return self.width() - self.verticalScrollBar().sizeHint().width()

    @property
    def _caption_lines(self) -> int:
        """Two names have room on one line only if they are as short as digits."""
        names = self.listed.dataset.class_names if self.listed else []
        return 2 if any(len(name) > 1 for name in names) else 1

    @property
    def _cell_width(self) -> float:
        return self._room / self._columns

    @property
    def _cell_height(self) -> float:
        return self._cell_width + theme().px(self._caption_lines * _CAPTION - _GAP + 2)

    @property
    def _lines_in_sight(self) -> int:
        return max(1, int(self.viewport().height() // self._cell_height))

    def _fit_scroll_bar(self) -> None:
        lines = math.ceil(len(self.listed.rows) / self._columns) if self.listed else 0
        self.verticalScrollBar().setPageStep(self._lines_in_sight)
        self.verticalScrollBar().setMaximum(max(0, lines - self._lines_in_sight))

    def boxes(self) -> dict[int, QRectF]:
        """Of the pictures in sight, by their rows in the data."""
        if not self.listed:
            return {}
        width, height, columns = self._cell_width, self._cell_height, self._columns
        first = self.verticalScrollBar().value() * columns
        rows = self.listed.rows[first : first + self._lines_in_sight * columns].tolist()
        side = width - theme().px(_GAP)
        return {
            row: QRectF(k % columns * width + 2, k // columns * height + 2, side, side)
            for k, row in enumerate(rows)
        }

    def _is_wrong(self, row: int) -> bool:
        assert self.listed
        predicted = self.listed.predicted
        return predicted is not None and bool(predicted[row] != self.listed.dataset.labels[row])

    def caption(self, row: int) -> str:
        assert self.listed
        dataset, predicted = self.listed.dataset, self.listed.predicted
        names = dataset.class_names
        true = names[int(dataset.labels[row])]
        if predicted is None or not self._is_wrong(row):
            return true
        gap = "\n" if self._caption_lines > 1 else " "
        return f"{true}{gap}→ {names[predicted[row]]}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self._row_at(event.position())
        self.chosen.emit(None if row == self.selected else row)

    def _row_at(self, at: QPointF) -> int | None:
        below = theme().px(self._caption_lines * _CAPTION)
        hits = (
            row for row, box in self.boxes().items() if box.adjusted(0, 0, 0, below).contains(at)
        )
        return next(hits, None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in DELETE_KEYS:
            self.removed.emit()
        elif key in ARROWS and self.listed and len(self.listed.rows):
            self._move_selection(self.listed.rows, *ARROWS[key])
        else:
            super().keyPressEvent(event)

    def _move_selection(self, rows: Ints, across: int, up: int) -> None:
        """And scroll just far enough to show it."""
        now = np.flatnonzero(rows == self.selected)
        place = int(now[0]) + across - up * self._columns if len(now) else 0
        place = min(max(place, 0), len(rows) - 1)
        line = place // self._columns
        bar = self.verticalScrollBar()
        bar.setValue(min(max(bar.value(), line - self._lines_in_sight + 1), line))
        self.chosen.emit(int(rows[place]))

    def paintEvent(self, event: QPaintEvent) -> None:
        t, listed = theme(), self.listed
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), t.paper)
            if not (listed and listed.dataset.picture):
                return
            painter.setPen(QColor(t.muted))
            if not len(listed.rows):
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect(), flags, listed.notice)
            for row, box in self.boxes().items():
                form = listed.dataset.picture
                image = picture_image(listed.dataset.points[row].reshape(form.shape), form)
                draw_picture(painter, image, box)
                if row == self.selected:
                    painter.setPen(QPen(QColor(t.accent), 3))
                    painter.drawRect(box)
                self._paint_caption(painter, row, box)

    def _paint_caption(self, painter: QPainter, row: int, picture: QRectF) -> None:
        t = theme()
        painter.setPen(QColor(t.danger if self._is_wrong(row) else t.muted))
        under = QRectF(picture.left() - 3, picture.bottom(), picture.width() + 6, t.px(_CAPTION))
        elide = painter.fontMetrics().elidedText
        for line in self.caption(row).splitlines():
            text = elide(line, Qt.TextElideMode.ElideRight, int(under.width()))
            painter.drawText(under, Qt.AlignmentFlag.AlignCenter, text)
            under.translate(0, under.height() - 2)
