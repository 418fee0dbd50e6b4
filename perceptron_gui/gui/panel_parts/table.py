"""A table that formats only the cells on screen, and copies to the clipboard."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QGuiApplication, QHelpEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QToolTip,
    QWidget,
)

from perceptron_gui.core.run import Progress
from perceptron_gui.files.spreadsheet import as_cell
from perceptron_gui.gui.kit.keys import ENTER_KEYS, NUMBER_KEYS
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import explain, rich_tip
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _

Index = QModelIndex | QPersistentModelIndex
Cell = Callable[[int, int], str]  # the text at (row, column)
Shade = Callable[[int, int], QColor | None]  # the background at (row, column)

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_CELLS_AT_ONCE = 10_000  # more are copied in the background
MOST_TYPED = 8  # inputs of a point that has a field for each; it may have half as many targets
_ROW = 21  # pixels
# As plain numbers, because comparing Qt's enums is slow.
_DISPLAY_ROLE = Qt.ItemDataRole.DisplayRole.value
_EDIT_ROLE = Qt.ItemDataRole.EditRole.value
_HORIZONTAL = Qt.Orientation.Horizontal.value


class _Model(QAbstractTableModel):
    def __init__(self, table: "LazyTable") -> None:
        super().__init__(table)
        self._table = table
        self.header: Sequence[str] = ()
        self.rows = 0
        self.cell: Cell = lambda row, column: ""
        self.editable: Sequence[int] = ()

    def rowCount(self, parent: Index | None = None) -> int:
        return self.rows

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.header)

    def data(self, index: Index, role: int = _DISPLAY_ROLE) -> Any:
        shown = role in (_DISPLAY_ROLE, _EDIT_ROLE)
        return self.cell(index.row(), index.column()) if shown else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY_ROLE
    ) -> Any:
        shown = role == _DISPLAY_ROLE and orientation.value == _HORIZONTAL
        return self.header[section] if shown else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() in self.editable else flags

    def setData(self, index: Index, value: Any, role: int = _EDIT_ROLE) -> bool:
        self._table.edited.emit(index.row(), index.column(), value)
        return True


class CellDelegate(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        table: Any = self.parent()
        option.displayAlignment = table.alignment
        if colour := table.shade(index.row(), index.column()):
            option.backgroundBrush = colour

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        # Qt commits a moment after Enter, by when a frame may have reset the table.
        pressed = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if pressed and event.key() in ENTER_KEYS:  # type: ignore[attr-defined]
            self.finish(editor)
            return True
        return super().eventFilter(editor, event)

    def finish(self, editor: QObject) -> None:
        self.commitData.emit(editor)
        if isinstance(editor, QWidget) and editor.isVisible():  # or the edit has closed it
            self.closeEditor.emit(editor, self.EndEditHint.NoHint)

    def setModelData(self, editor: Any, model: QAbstractItemModel, index: Index) -> None:
        if editor.isModified():  # training may have moved the number while the editor was open
            super().setModelData(editor, model, index)


class LazyTable(QTableView):
    edited = Signal(int, int, str)  # row, column, and what was typed
    row_chosen = Signal(int)  # by the user

    def __init__(
        self,
        controller: Controller,
        name: str,
        tip: str = "",
        narrowest: int = 0,
        alignment: Qt.AlignmentFlag = RIGHT,
    ) -> None:
        """No column is narrower than `narrowest`, so that a small table does not look cramped."""
        super().__init__()
        self.alignment = alignment
        self.shade: Shade = lambda row, column: None
        self.in_full: Cell | None = None  # what is copied, where the cells show fewer digits
        self.meanings: Sequence[str] = ()  # a tooltip for each column
        self._controller = controller
        self._model = _Model(self)
        self._choosing = False
        self.setModel(self._model)
        explain(self, name, tip or _("Ctrl+C copies the table, or the selected rows."))
        self.setItemDelegate(CellDelegate(self))
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(theme().px(_ROW))
        self.horizontalHeader().setMinimumSectionSize(theme().px(narrowest))
        self.horizontalHeader().viewport().installEventFilter(self)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(alignment)
        # A header that shares the selection asks about every selected row at each repaint.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self._model, self))
        self.selectionModel().currentRowChanged.connect(self._on_current_row)
        self.add_action(
            _("Copy"), QKeySequence.keyBindings(QKeySequence.StandardKey.Copy), self.copy
        )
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
        model.header = header
        model.rows = rows
        model.cell = cell
        model.editable = editable
        if reshaped:
            model.endResetModel()
        self._fit_columns(shrink=new_header)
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

    def add_action(self, name: str, keys: list[QKeySequence], do: Callable[[], Any]) -> None:
        """An entry in the context menu, whose keys work while the table has the focus."""
        action = self.addAction(name)
        action.setShortcuts(keys)
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(do)

    def copy(self) -> None:
        if self._model.rows * len(self.header) <= _CELLS_AT_ONCE:
            QGuiApplication.clipboard().setText(self._copier()(lambda share: None))
        else:
            self._controller.notified.emit(_("Copying…"))
            self._controller.jobs.start(self, self._copier(), self._copied)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if dy:
            self._fit_columns(shrink=False)  # longer numbers may have come into view

    def event(self, event: QEvent) -> bool:
        # On a cell that can be edited, a digit begins a number; it is not the window's shortcut.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            editable = self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable
            if editable and event.text() in NUMBER_KEYS:
                event.accept()
                return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and watched is self.horizontalHeader().viewport():
            column = self.horizontalHeader().logicalIndexAt(event.pos())
            if 0 <= column < len(self.meanings):
                QToolTip.showText(event.globalPos(), rich_tip(self.meanings[column]), self)
                return True
        return super().eventFilter(watched, event)

    def _copied(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        message = _("Rows copied: {count:,}.").format(count=text.count("\n") - 1)
        self._controller.notified.emit(message)

    def _copier(self) -> Callable[[Progress], str]:
        """Makes text of the selected rows if there are several, or else of the whole table."""
        selection = self.selectionModel().selection()
        parts = (selection.at(k) for k in range(selection.count()))
        spans = [range(part.top(), part.bottom() + 1) for part in parts]
        chosen = sorted({row for span in spans for row in span})
        rows = chosen if len(chosen) > 1 else range(self._model.rows)
        header = self.header
        cell = self.in_full or self._model.cell

        def make(progress: Progress) -> str:
            lines = ["\t".join(map(_for_spreadsheet, header))]
            for row in rows:
                lines.append("\t".join(_for_spreadsheet(cell(row, c)) for c in range(len(header))))
                progress(len(lines) / (len(rows) + 1))
            return "\n".join(lines) + "\n"

        return make

    def widths_for(self, rows: Sequence[int]) -> list[int]:
        """What each column needs for its title and its cells in `rows`."""
        advance = self.fontMetrics().horizontalAdvance
        widths = []
        for column, title in enumerate(self.header):
            longest = max((self.text(row, column) for row in rows), key=len, default="")
            widths.append(max(advance(title), advance(longest)) + theme().px(16))
        return widths

    def _fit_columns(self, shrink: bool) -> None:
        # Columns only grow while the numbers run, so that nothing jitters.
        first = max(0, self.rowAt(0))
        end = min(first + 1 + self.height() // theme().px(_ROW), self._model.rows)
        for column, width in enumerate(self.widths_for(range(first, end))):
            if shrink or width > self.columnWidth(column):
                self.setColumnWidth(column, width)

    def _on_current_row(self, current: QModelIndex) -> None:
        if current.isValid() and not self._choosing:
            self.row_chosen.emit(current.row())


def _for_spreadsheet(cell: str) -> str:
    one_line = " ".join(cell.split())
    plain = one_line.replace("−", "-")
    try:
        float(plain)
    except ValueError:
        return str(as_cell(one_line))
    return plain
