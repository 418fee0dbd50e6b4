"""The table of the hand-ins in a folder."""

import math
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog

from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import SUFFIX
from perceptron_gui.files.guard import check_output
from perceptron_gui.files.system_errors import reason
from perceptron_gui.gui.kit.dialogs import file_to_open, file_to_write, warn
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.widgets import STRETCH, column, label, push_button, row
from perceptron_gui.gui.panel_parts.table import LEFT, LazyTable
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _
from perceptron_gui.lessons.challenge import GOAL_FIGURES
from perceptron_gui.lessons.report import SCORES, Report

_CELL_LETTERS = 24  # the whole text of a row stands under the table


class ReportDialog(QDialog):
    """A window of its own, so that a teacher can open one hand-in after another."""

    opened = Signal(Path)
    original_chosen = Signal(Path, Path)  # the folder, and the teacher's exercise file

    def __init__(self, controller: Controller, folder: Path, report: Report) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setWindowTitle(_("Hand-ins in {folder}").format(folder=folder.name))
        self._folder, self._report, self._sorted_by = folder, report, -1
        self.table = LazyTable(controller, _("Hand-ins"), alignment=LEFT)
        self.table.shade = self._shade
        self.table.horizontalHeader().sectionClicked.connect(self._sort)
        self._fill()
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
        tip = _("Choose your exercise file. A hand-in with another goal then cannot pass.")
        self.original_button = push_button(_("Compare with my file…"), tip, self._choose_original)
        close = push_button(_("Close"), "", self.reject)
        self.summary = label(report.summary, "heading", wrap=True)
        foot = row(self.open_button, self.csv_button, self.original_button, STRETCH, close)
        parts = (self.summary, self.table, self.details, foot)
        self.setLayout(column(*parts, spacing=8, margin=theme().px(12), stretch=(0, 1)))
        self.table.selectRow(0)

    def _fill(self) -> None:
        self._columns = self._report.table()
        cells = list(self._columns.values())
        titles = ["\n".join(title.rsplit(" ", 1)) for title in self._columns]
        self.table.in_full = lambda r, c: cells[c][r]
        self.table.show_cells(titles, len(cells[0]), lambda r, c: _cut(cells[c][r], _CELL_LETTERS))
        self.table.resizeColumnsToContents()

    def _sort(self, column: int) -> None:
        """A second click turns the order round."""
        title, cells = list(self._columns.items())[column]
        score = next((name for name in SCORES if _(GOAL_FIGURES[name]) == title), None)
        rows, again = self._report.rows, column == self._sorted_by
        keys: list[Any] = [row.scores.get(score, -math.inf) for row in rows] if score else cells
        order = sorted(range(len(rows)), key=keys.__getitem__, reverse=again)
        self._report = self._report._replace(rows=[rows[k] for k in order])
        self._sorted_by = -1 if again else column
        self._fill()
        self._show_row(self.table.currentIndex().row())

    def _choose_original(self) -> None:
        if path := file_to_open(self, [f"{_('Exercise')} (*{SUFFIX})"]):
            self.original_chosen.emit(self._folder, path)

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
        self.opened.emit(self._folder / self._report.rows[self.table.currentIndex().row()].file)

    def _save(self) -> None:
        if path := file_to_write(self, _("Save as CSV"), self._folder.name, {".csv": "CSV"}):
            try:
                check_output(path, ".csv")
                self._report.write(path)
            except (UserError, OSError) as error:
                warn(self, _("Save"), reason(error) if isinstance(error, OSError) else str(error))


def _cut(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1] + "…"
