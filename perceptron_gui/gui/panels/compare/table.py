"""The sortable table of a comparison, with a small boundary picture in each row."""

import math
import re
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QModelIndex, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyleOptionViewItem, QToolTip

from perceptron_gui.analysis.compare.comparison import Comparison
from perceptron_gui.analysis.compare.many_starts import ManyStarts
from perceptron_gui.analysis.compare.results import FIELDS, shown_fields
from perceptron_gui.core.settings import Settings
from perceptron_gui.gui.kit.items import Marker, draw_line, heat_map
from perceptron_gui.gui.kit.keys import DELETE_KEYS, ENTER_KEYS
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import rich_tip, tool_button
from perceptron_gui.gui.panel_parts.table import LEFT, CellDelegate, Index, LazyTable
from perceptron_gui.gui.panels.compare.drawable import DrawableResult, Thumbnail
from perceptron_gui.gui.panels.compare.plot import row_colours
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _

_ROW_HEIGHTS = (28, 72)
_NAME_WIDTHS = (104, 170)
_STRIPE = 4
_ONE_OF_TWO = (
    *(("accuracy", "validation_accuracy"), ("epochs", "seconds")),
    *(("rmse", "validation_rmse"), ("r2", "validation_r2"), ("unexplained", "unexplained")),
    *(("log_loss", "validation_log_loss"), ("test_rmse", "test_r2")),
)


def paint_thumbnail(painter: QPainter, square: QRect, thumbnail: Thumbnail) -> None:
    left, right, bottom, top = thumbnail.surface.extent
    scale = (square.width() / (right - left), square.height() / (bottom - top))

    def to_pixels(points: Any) -> Any:
        return (points - (left, top)) * scale + (square.left(), square.top())

    painter.save()
    painter.setClipRect(square, Qt.ClipOperation.IntersectClip)
    painter.setRenderHints(
        QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
    )
    painter.drawImage(square, heat_map(thumbnail.surface))
    dot = square.width() / (20 if len(thumbnail.points) > 10 else 7)
    for (x, y), label in zip(to_pixels(thumbnail.points), thumbnail.labels, strict=True):
        colour = QColor(Marker.of_class(label, dot).fill or "")
        painter.fillRect(QRectF(x - dot / 2, y - dot / 2, dot, dot), colour)
    for line in thumbnail.surface.boundary:
        draw_line(painter, to_pixels(line), theme().pen(theme().ink))
    painter.restore()


def _shared_title(names: list[str]) -> str:
    """The title of the setting that alone names every run: it can head the column instead."""
    titles = map(Settings.title, Settings.model_fields)
    shared = (t for t in titles if all(n.startswith(f"{t} ") and " · " not in n for n in names))
    return next(shared, "")


def _by_number(name: str) -> list[str | float]:
    """A sort key under which "Batch size 2" comes before "Batch size 10"."""
    parts = re.split(r"(\d+\.?\d*(?:e[+-]\d+)?)", name)
    return [float(part) if k % 2 else part for k, part in enumerate(parts)]


class _FirstColumn(CellDelegate):
    """The curve's colour, the picture, and then the text."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table = self.parent()
        assert isinstance(table, ResultTable) and table.drawable
        position = table.order[index.row()]
        colour, thumbnail = table.colours[position], table.drawable.thumbnails[position]
        cell, stripe = option.rect, theme().px(_STRIPE)
        side = cell.height() - 4
        painter.fillRect(cell.left(), cell.top() + 2, stripe, side, QColor(colour))
        square = QRect(cell.left() + stripe + 2, cell.top() + 2, side, side)
        if thumbnail:
            paint_thumbnail(painter, square, thumbnail)
        text = QStyleOptionViewItem(option)
        text.rect = cell.adjusted(stripe + (side if table.has_thumbnails else 0) + 5, 0, 0, 0)
        super().paint(painter, text, index)


class ResultTable(LazyTable):
    """Signals and `order` give positions in the result, whatever the sorting."""

    opened = Signal(int)
    highlighted = Signal(int)

    def __init__(self, controller: Controller) -> None:
        tip = _(
            "Click a row, or press Enter, to load its run. Click a heading, or press O, to sort."
        )
        super().__init__(controller, _("Compared runs"), tip, alignment=LEFT)
        self.drawable: DrawableResult | None = None
        self.order: list[int] = []
        self.keys: list[str] = []
        self._records: list[dict[str, Any]] = []
        self.colours: list[str] = []  # by position in the result
        self._removable = False
        self._sorting: tuple[str, bool] | None = None  # a key, and whether descending
        self.setItemDelegateForColumn(0, _FirstColumn(self))
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setWordWrap(True)
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.sectionClicked.connect(self._toggle_sorting)
        self.clicked.connect(self._on_click)
        self.row_chosen.connect(self._on_row)

    def show_result(self, drawable: DrawableResult) -> None:
        other_runs = not self.drawable or drawable.curves is not self.drawable.curves
        if other_runs:
            # The failures are what one wants to open, so they come first.
            self._sorting = ("outcome", False) if isinstance(drawable.result, ManyStarts) else None
            self.choose(None)
        self.drawable, self.colours = drawable, row_colours(drawable)
        self._removable = drawable.base is None
        self._records = drawable.result.records()
        self.keys = shown_fields(self._records)
        if isinstance(drawable.result, Comparison):  # there is room for one of each pair
            for spare, kept in _ONE_OF_TWO:
                complete = all(record.get(kept) is not None for record in self._records)
                if complete and spare in self.keys:
                    self.keys.remove(spare)
        self._fill()
        if other_runs:
            good = (k for k, row in enumerate(self._records) if row.get("verdict") == "good")
            self.scrollTo(self.model().index(next(good, 0), 0), self.ScrollHint.PositionAtTop)

    @property
    def has_thumbnails(self) -> bool:
        return self.drawable is not None and any(self.drawable.thumbnails)

    @property
    def current(self) -> int | None:
        row = self.currentIndex().row()
        return self.order[row] if 0 <= row < len(self.order) else None

    def _fill(self) -> None:
        current, current_column = self.current, self.currentIndex().column()
        self.order = order = self._sorted()
        records, keys = self._records, self.keys
        varied = _shared_title([record.get("name", "") for record in records])

        def cell(row: int, column: int) -> str:
            if column == len(keys):
                return ""
            text = FIELDS[keys[column]].show(records[order[row]].get(keys[column]))
            return text.removeprefix(varied).strip() if column == 0 else text

        fields = [FIELDS[key] for key in keys]
        self.meanings = [_(field.help) for field in fields]
        titles = [_(field.title) for field in fields] + [""] * self._removable
        self.show_cells([varied or titles[0], *titles[1:]], len(order), cell)
        if current in order:
            self.setCurrentIndex(self.model().index(order.index(current), current_column))
        self._show_sorting()
        for row in range(len(order) if self._removable else 0):
            index = self.model().index(row, len(keys))
            if not self.indexWidget(index):
                unpin = partial(self._unpin, row)
                button = tool_button(
                    _("Remove"), _("Remove this run from the comparison."), unpin, symbol="close"
                )
                self.setIndexWidget(index, button)
        self._fit()

    def _sorted(self) -> list[int]:
        rows = list(range(len(self._records)))
        if not self._sorting or not self.drawable:
            return rows
        (key, descending), result = self._sorting, self.drawable.result
        if key == "loss" and isinstance(result, Comparison) and not result.same_scale:
            key = "log_loss" if "log_loss" in self._records[0] else "unexplained"
        elif key == "verdict":  # the ranges go in the order of their rates
            key = "lr"
        values: list[Any] = [record.get(key) for record in self._records]
        if key == "name":
            values = [_by_number(name) for name in values]
        missing = [k for k in rows if values[k] is None or values[k] != values[k]]
        present = [k for k in rows if k not in missing]
        return sorted(present, key=values.__getitem__, reverse=descending) + missing

    def _toggle_sorting(self, column: int) -> None:
        if column < len(self.keys):
            self._sorting = (self.keys[column], self._sorting == (self.keys[column], False))
        self._fill()

    def _show_sorting(self) -> None:
        key, descending = self._sorting or ("", False)
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        column = self.keys.index(key) if key in self.keys else -1
        self.horizontalHeader().setSortIndicator(column, order)

    def _fit(self) -> None:
        """Pictures grow with the room, and the first column takes what the others leave."""
        if not self.order:
            return
        px, room = theme().px, self.viewport().size()
        name, *others = self.widths_for(range(0, len(self.order), math.ceil(len(self.order) / 50)))
        others[len(self.keys) - 1 :] = [px(28)] * self._removable
        free = room.width() - sum(others) - px(_STRIPE + 4)  # for the picture and the name
        low, high = map(px, _ROW_HEIGHTS)
        if not self.has_thumbnails:
            high = low
        narrow, wide = (min(name, px(width)) for width in _NAME_WIDTHS)
        if free - low < wide and narrow < name:  # a name may need two lines
            low = 2 * self.fontMetrics().height() + px(11)
        height = max(low, min(high, room.height() // min(len(self.order), 6), free - narrow))
        self.verticalHeader().setDefaultSectionSize(height)
        first = max(narrow, min(wide, free - height)) + height + px(_STRIPE + 4)
        spare = max(0, room.width() - first - sum(others))
        extra = min(spare // len(self.keys), px(12) if self.keys[0] == "name" else spare)
        others = [width + extra for width in others]
        for column, width in enumerate([first + spare - extra * len(others), *others]):
            self.setColumnWidth(column, width)

    def _on_click(self, index: QModelIndex) -> None:
        self.opened.emit(self.order[index.row()])

    def _on_row(self, row: int) -> None:
        self.highlighted.emit(self.order[row])

    def _unpin(self, row: int) -> None:
        assert self.drawable
        self._controller.kept_runs.remove(self.drawable.entries[self.order[row]].run)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index, key = self.currentIndex(), event.key()
        if index.isValid() and key in ENTER_KEYS:
            self._on_click(index)
        elif index.isValid() and key in DELETE_KEYS and self._removable:
            self._unpin(index.row())
        elif index.isValid() and key == Qt.Key.Key_O and not event.modifiers().value:
            self._toggle_sorting(index.column())
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (row := self.rowAt(event.y())) >= 0:
            lines = (self.text(row, 0), self.accessibleDescription())  # a long name may be cut
            QToolTip.showText(event.globalPos(), rich_tip(*lines), self)
            return True
        return super().viewportEvent(event)
