"""The table of the hand-ins in a folder."""

import math
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QMenu, QPlainTextEdit, QPushButton

from perceptron_gui.files.experiment.archive import SUFFIX
from perceptron_gui.gui.documents.dialog_parts import (
    PICTURE_SET_PATTERNS,
    TABLE_PATTERNS,
    file_filters,
)
from perceptron_gui.gui.documents.saving import save_file
from perceptron_gui.gui.kit.dialogs import file_to_open, file_to_write, folder_to_open
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.widgets import STRETCH, column, explain, label, push_button, row
from perceptron_gui.gui.panel_parts.table import LEFT, LazyTable
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _
from perceptron_gui.lessons.report_table import SCORE_TITLES, Report

_CELL_LETTERS = 24  # the whole text of a row stands under the table


class ReportFiles(NamedTuple):
    folder: Path
    original: Path | None = None  # the teacher's exercise
    test: Path | None = None  # the teacher's points


class ReportDialog(QDialog):
    """A window of its own, so that a teacher can open one hand-in after another."""

    opened = Signal(Path)
    files_chosen = Signal(object)  # the ReportFiles for a new report

    def __init__(self, controller: Controller, files: ReportFiles, report: Report) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setWindowTitle(_("Hand-ins in {folder}").format(folder=files.folder.name))
        self._controller = controller
        self._files = files
        self._report = report
        self._sorted_by: int | None = None  # the column, while its order is ascending
        self.table = LazyTable(controller, _("Hand-ins"), alignment=LEFT)
        self.table.shade = self._shade
        self.table.horizontalHeader().sectionClicked.connect(self._sort)
        self._fill()
        self.table.row_chosen.connect(self._show_row)
        self.table.doubleClicked.connect(self._open)
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName(_("Notes"))
        self.open_button = push_button(
            _("Open this file"), _("Show the selected work in the window."), self._open
        )
        self.csv_button = push_button(
            _("Save as CSV…"), _("Save the table for a spreadsheet."), self._save
        )
        tip = _("Choose your exercise file. A hand-in with another goal then cannot pass.")
        self.original_button = push_button(_("Compare with my file…"), tip, self._choose_original)
        tip = _("Score every hand-in on points with labels that the students did not have.")
        self.test_button = QPushButton(_("Score on my points"), autoDefault=False)
        explain(self.test_button, self.test_button.text(), tip)
        menu = QMenu(self.test_button)
        menu.addAction(_("A table or a file of pictures…"), self._choose_test_file)
        menu.addAction(_("A folder of pictures…"), self._choose_test_folder)
        self.test_button.setMenu(menu)
        close = push_button(_("Close"), "", self.reject)
        self.summary = label(report.summary, "heading", wrap=True)
        self.about_test = label(report.about_test, wrap=True)
        buttons = (self.open_button, self.csv_button, self.original_button, self.test_button)
        foot = row(*buttons, STRETCH, close)
        parts = (self.summary, self.about_test, self.table, self.details, foot)
        self.setLayout(column(*parts, spacing=8, margin=theme().px(12), stretch=(0, 0, 2, 1)))
        self.about_test.setVisible(bool(report.about_test))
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
        score = next((name for name in SCORE_TITLES if _(SCORE_TITLES[name]) == title), None)
        rows = self._report.rows
        again = column == self._sorted_by
        keys: list[Any] = [row.scores.get(score, -math.inf) for row in rows] if score else cells
        order = sorted(range(len(rows)), key=keys.__getitem__, reverse=again)
        self._report = self._report._replace(rows=[rows[k] for k in order])
        self._sorted_by = None if again else column
        self._fill()
        self._show_row(self.table.currentIndex().row())

    def _choose_original(self) -> None:
        if path := file_to_open(self, [f"{_('Exercise')} (*{SUFFIX})"]):
            self.files_chosen.emit(self._files._replace(original=path))

    def _choose_test_file(self) -> None:
        filters = file_filters(_("Pictures and tables"), TABLE_PATTERNS, PICTURE_SET_PATTERNS)
        if path := file_to_open(self, filters):
            self.files_chosen.emit(self._files._replace(test=path))

    def _choose_test_folder(self) -> None:
        if path := folder_to_open(self, _("Choose a folder with a subfolder for each class")):
            self.files_chosen.emit(self._files._replace(test=path))

    def _shade(self, index: int, column: int) -> QColor | None:
        hand_in = self._report.rows[index]
        t = theme()
        if hand_in.error or hand_in.warning or hand_in.teacher_error:
            return faded(t.danger, 0.15)
        return faded(t.good, 0.15) if hand_in.goal_met else None

    def _show_row(self, index: int) -> None:
        self.open_button.setEnabled(not self._report.rows[index].error)
        lines = [
            _("{title}: {text}").format(title=title, text=self._columns[title][index])
            for title in self._report.long_titles
            if title in self._columns and self._columns[title][index]
        ]
        self.details.setPlainText("\n".join(lines))

    def _open(self) -> None:
        hand_in = self._report.rows[self.table.currentIndex().row()]
        self.opened.emit(self._files.folder / hand_in.file)

    def _save(self) -> None:
        if path := file_to_write(self, _("Save as CSV"), self._files.folder.name, {".csv": "CSV"}):
            reading = [self._files.test, *self._controller.document.tables]
            jobs = self._controller.jobs
            save_file(jobs, self, path, self._report.write, suffix=".csv", reading=reading)


def _cut(text: str, letters: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= letters else text[: letters - 1] + "…"
