"""The table of the hand-ins in a folder."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QWidget

from perceptron_gui.errors import UserError
from perceptron_gui.files.guard import check_output
from perceptron_gui.files.system_errors import reason
from perceptron_gui.gui.kit.dialogs import file_to_write, warn
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.widgets import STRETCH, column, label, push_button, row
from perceptron_gui.gui.panel_parts.table import LEFT, LazyTable
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _
from perceptron_gui.lessons.report import Report

_CELL_LETTERS = 48  # the whole text of a row stands under the table


class ReportDialog(QDialog):
    """It is not modal, so that a teacher can open one hand-in after another."""

    def __init__(
        self,
        controller: Controller,
        window: QWidget,
        folder: Path,
        report: Report,
        open_path: Callable[[Path], Any],
    ) -> None:
        super().__init__(window)
        self._folder, self._report, self._open_path = folder, report, open_path
        self.setWindowTitle(_("Hand-ins in {folder}").format(folder=folder.name))
        self._columns = report.table()
        cells = list(self._columns.values())
        self.table = LazyTable(controller, _("Hand-ins"), alignment=LEFT)
        self.table.shade, self.table.in_full = self._shade, lambda r, c: cells[c][r]
        titles = ["\n".join(title.rsplit(" ", 1)) for title in self._columns]
        self.table.show_cells(
            titles, len(report.rows), lambda r, c: _cut(cells[c][r], _CELL_LETTERS)
        )
        self.table.resizeColumnsToContents()
        self.table.row_chosen.connect(self._show_row)
        self.table.doubleClicked.connect(self._open)
        self.details = label(role="note", wrap=True)
        self.details.setMinimumWidth(1)
        self.open_button = push_button(
            _("Open this file"), _("Show the selected work in the window."), self._open
        )
        self.csv_button = push_button(
            _("Save as CSV…"), _("Save the table for a spreadsheet."), self._save
        )
        close = push_button(_("Close"), "", self.reject)
        self.summary = label(report.summary, "heading", wrap=True)
        foot = row(self.open_button, self.csv_button, STRETCH, close)
        parts = (self.summary, self.table, self.details, foot)
        self.setLayout(column(*parts, spacing=8, margin=theme().px(12), stretch=(0, 1)))
        self.resize(round(0.9 * window.width()), round(0.65 * window.height()))
        self.table.selectRow(0)

    def _shade(self, index: int, column: int) -> QColor | None:
        hand_in, t = self._report.rows[index], theme()
        if hand_in.error or hand_in.warning:
            return faded(t.danger, 0.15)
        return faded(t.good, 0.15) if hand_in.goal_met else None

    def _show_row(self, index: int) -> None:
        self.open_button.setEnabled(not self._report.rows[index].error)
        texts = {t: self._columns[t][index] for t in self._report.long_titles if t in self._columns}
        lines = (
            _("{title}: {text}").format(title=t, text=_cut(x, 500)) for t, x in texts.items() if x
        )
        self.details.setText("\n".join(lines))

    def _open(self) -> None:
        self._open_path(self._folder / self._report.rows[self.table.currentIndex().row()].file)
        if window := self.parentWidget():
            window.activateWindow()

    def _save(self) -> None:
        if path := file_to_write(self, _("Save as CSV"), self._folder.name, {".csv": "CSV"}):
            try:
                check_output(path, ".csv")
                self._report.write(path)
            except (UserError, OSError) as error:
                warn(self, _("Save"), reason(error) if isinstance(error, OSError) else str(error))


def _cut(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1] + "…"
