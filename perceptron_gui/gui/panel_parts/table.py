"""A table that formats only the cells on screen, and copies to the clipboard."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from perceptron_gui.core.run import Progress
from perceptron_gui.files.spreadsheet import as_cell
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.i18n import _

Index = QModelIndex | QPersistentModelIndex
Cell = Callable[[int, int], str]  # the text at (row, column)
_Role = Qt.ItemDataRole
_ROW = 21  # pixels


class _Model(QAbstractTableModel):
    edited = Signal(int, int, str)

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.header: Sequence[str] = ()
        self.rows = 0
        self.cell: Cell = lambda row, column: ""
        self.editable: Sequence[int] = ()

    def rowCount(self, parent: Index | None = None) -> int:
        return self.rows

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.header)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        shown = role in (
            0,
            2,
        )  # display and edit; comparing enums is slow, and this is called a lot
        return self.cell(index.row(), index.column()) if shown else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        return self.header[section] if role == 0 and orientation.value == 1 else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() in self.editable else flags

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        if value != self.cell(index.row(), index.column()):
            self.edited.emit(index.row(), index.column(), value)
        return True


class LazyTable(QTableView):
    edited = Signal(int, int, str)  # row, column, and what was typed
    row_chosen = Signal(int)  # by the user

    def __init__(self, name: str) -> None:
        super().__init__()
        self._model = _Model(self)
        self._choosing = False
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(theme().px(_ROW))
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        # A header that shares the selection asks about every selected row at each repaint.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self._model, self))
        self._model.edited.connect(self.edited)
        self.selectionModel().currentRowChanged.connect(self._on_current_row)
        copy = QAction(_("Copy"), self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self.copy)
        self.addAction(copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def show_cells(
        self, header: Sequence[str], rows: int, cell: Cell, editable: Sequence[int] = ()
    ) -> None:
        """Selection and scrolling stay while the table keeps its header and number of rows."""
        model = self._model
        new_header = list(header) != list(model.header)
        reshaped = new_header or rows != model.rows
        if reshaped:
            model.beginResetModel()
        model.header, model.rows, model.cell, model.editable = header, rows, cell, editable
        if reshaped:
            model.endResetModel()
        self._fit_columns(new_header)
        self.viewport().update()

    def text(self, row: int, column: int) -> str:
        return self._model.cell(row, column)

    @property
    def header(self) -> list[str]:
        return list(self._model.header)

    def choose(self, row: int | None) -> None:
        """Select `row` and scroll to it, without `row_chosen`."""
        self._choosing = True
        if row is None:
            self.selectionModel().clear()
        elif row != self.currentIndex().row():
            self.selectRow(row)
        self._choosing = False

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(self.copier()(lambda share: None))

    def copier(self) -> Callable[[Progress], str]:
        """Makes text of the selected rows if there are several, or else of the whole table."""
        selection = self.selectionModel().selection()
        parts = (selection.at(k) for k in range(selection.count()))
        spans = [range(part.top(), part.bottom() + 1) for part in parts]
        chosen = sorted({row for span in spans for row in span})
        rows = chosen if len(chosen) > 1 else range(self._model.rows)
        header, cell = self.header, self._model.cell

        def make(progress: Progress) -> str:
            lines = ["\t".join(map(_for_spreadsheet, header))]
            for row in rows:
                lines.append("\t".join(_for_spreadsheet(cell(row, c)) for c in range(len(header))))
                progress(len(lines) / (len(rows) + 1))
            return "\n".join(lines) + "\n"

        return make

    def _fit_columns(self, shrink: bool) -> None:
        # Columns only grow while the numbers run, so that nothing jitters.
        advance, model = self.fontMetrics().horizontalAdvance, self._model
        first = max(0, self.rowAt(0))
        sample = range(first, min(model.rows, first + 1 + self.height() // theme().px(_ROW)))
        for column, title in enumerate(model.header):
            texts = [title, max((model.cell(row, column) for row in sample), key=len, default="")]
            width = max(map(advance, texts)) + theme().px(16)
            if shrink or width > self.columnWidth(column):
                self.setColumnWidth(column, width)

    def _on_current_row(self, current: QModelIndex) -> None:
        if current.isValid() and not self._choosing:
            self.row_chosen.emit(current.row())


def _for_spreadsheet(cell: str) -> str:
    plain = " ".join(cell.split()).replace("−", "-")
    try:
        float(plain)
    except ValueError:
        return str(as_cell(" ".join(cell.split())))
    return plain
