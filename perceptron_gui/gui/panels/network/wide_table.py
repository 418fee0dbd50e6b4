"""A table too wide for its place: the names of the rows stay while the columns scroll."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QStyleOptionHeader

from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import label
from perceptron_gui.gui.panel_parts.table import RIGHT, Cell, LazyTable
from perceptron_gui.gui.state.controller import Controller

_NAMED_ROWS = 100


class _RowNames(QHeaderView):
    def initStyleOptionForIndex(self, option: QStyleOptionHeader, row: int) -> None:
        super().initStyleOptionForIndex(option, row)
        table: Any = self.parent()
        option.text = table.text(row, 0)
        option.textAlignment = RIGHT


class WideTable(LazyTable):
    """Column 0 is copied like any other, but is shown as the rows' header."""

    def __init__(
        self, controller: Controller, name: str, tip: str = "", narrowest: int = 0
    ) -> None:
        super().__init__(controller, name, tip, narrowest)
        names = _RowNames(Qt.Orientation.Vertical, self)
        names.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        names.setMinimumSectionSize(1)
        names.setDefaultSectionSize(self.verticalHeader().defaultSectionSize())
        names.setSectionsClickable(True)
        self.setVerticalHeader(names)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerItem)
        self._corner = label()
        self._corner.setParent(self)
        self._corner.setAlignment(RIGHT)

    def show_cells(
        self, header: Sequence[str], rows: int, cell: Cell, editable: Sequence[int] = ()
    ) -> None:
        super().show_cells(header, rows, cell, editable)
        names, gap = self.verticalHeader(), theme().px(4)
        self.setColumnHidden(0, True)
        self._corner.setText(header[0] if header else "")
        # Long lists are numbered, and there the last name is the longest.
        measured = [*range(min(rows, _NAMED_ROWS)), rows - 1] if rows else []
        longest = max((cell(row, 0) for row in measured), key=len, default="")
        texts = [self._corner.text(), longest]
        width = max(map(self.fontMetrics().horizontalAdvance, texts)) + 4 * gap
        if width != names.maximumWidth():
            names.setFixedWidth(width)
            self.updateGeometries()
        self._corner.setGeometry(0, 1, width - gap, self.horizontalHeader().sizeHint().height())
        names.viewport().update()

    def reveal(self, first: int, last: int) -> None:
        """Scroll sideways just far enough to show `last`, but never past `first`."""
        self.executeDelayedItemsLayout()
        self.updateGeometries()
        header, room = self.horizontalHeader(), self.viewport().width()
        end = header.sectionPosition(last) + header.sectionSize(last)
        fitting = (k for k in range(1, first) if end - header.sectionPosition(k) <= room)
        self.horizontalScrollBar().setValue(next(fitting, first) - 1)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        # At the far end Qt aligns the last column, and cuts the leading digits off the first.
        header = self.horizontalHeader()
        edge = header.sectionPosition(self.horizontalScrollBar().value() + 1)
        if edge >= 0 and edge != header.offset():
            header.setOffset(edge)
            self.viewport().update()
