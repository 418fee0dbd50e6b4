"""A table of numbers: aligned on the right, with shaded cells and headers that explain."""

import html
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, Qt
from PySide6.QtGui import QColor, QGuiApplication, QHelpEvent, QKeyEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QToolTip, QWidget

from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import explain
from perceptron_gui.gui.panel_parts.table import Index, LazyTable
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _

Shade = Callable[[int, int], QColor | None]  # the background at (row, column)

RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_NUMBER_KEYS = frozenset("0123456789+-.,")
_CELLS_AT_ONCE = 10_000  # more are copied in the background


class FigureDelegate(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        table: Any = self.parent()
        option.displayAlignment = RIGHT
        if colour := table.shade(index.row(), index.column()):
            option.backgroundBrush = colour

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        # Qt commits a moment after Enter, by when a frame may have reset the table.
        pressed = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if pressed and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # type: ignore[attr-defined]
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


class FigureTable(LazyTable):
    def __init__(
        self, controller: Controller, name: str, tip: str = "", narrowest: int = 0
    ) -> None:
        """No column is narrower than `narrowest`, so that a small table does not look cramped."""
        super().__init__(name)
        self._controller = controller
        self.shade: Shade = lambda row, column: None
        self.meanings: Sequence[str] = ()  # a tooltip for each column
        explain(self, name, tip or _("Ctrl+C copies the table, or the selected rows."))
        self.setItemDelegate(FigureDelegate(self))
        self.horizontalHeader().setDefaultAlignment(RIGHT)
        self.horizontalHeader().setStretchLastSection(False)
        self.horizontalHeader().setMinimumSectionSize(theme().px(narrowest))
        self.horizontalHeader().viewport().installEventFilter(self)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if dy:
            self._fit_columns(shrink=False)  # longer numbers may have come into view

    def copy(self) -> None:
        if self.model().rowCount() * len(self.header) <= _CELLS_AT_ONCE:
            super().copy()
            return
        self._controller.notified.emit(_("Copying…"))
        self._controller.jobs.start(self, self.copier(), self._copied)

    def _copied(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        message = _("Rows copied: {count:,}.").format(count=text.count("\n") - 1)
        self._controller.notified.emit(message)

    def event(self, event: QEvent) -> bool:
        # On a cell that can be edited, a digit begins a number; it is not the window's shortcut.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            editable = self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable
            if editable and event.text() in _NUMBER_KEYS:
                event.accept()
                return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and watched is self.horizontalHeader().viewport():
            column = self.horizontalHeader().logicalIndexAt(event.pos())
            if 0 <= column < len(self.meanings):
                tip = f"<qt>{html.escape(self.meanings[column])}</qt>"
                QToolTip.showText(event.globalPos(), tip, self)
                return True
        return super().eventFilter(watched, event)
