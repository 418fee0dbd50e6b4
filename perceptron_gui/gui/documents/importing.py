"""Bringing a table into the window: read it in the background, then show the preview."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QMessageBox, QProgressDialog, QWidget

from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.reading import pasted_table, penguins, read_tables
from perceptron_gui.gui.documents.import_dialog import ImportDialog, Preview, preview_of
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.jobs import Job
from perceptron_gui.i18n import _

_QUIET_MILLISECONDS = 400  # a shorter read shows no progress window


class Importer(QObject):
    """It changes nothing itself, and a new request replaces one that is unfinished."""

    imported = Signal(object)  # the Dataset that the user accepted

    def __init__(self, controller: Controller, parent_widget: QWidget) -> None:
        super().__init__(parent_widget)
        self._jobs, self._window = controller.jobs, parent_widget
        self._job: Job[Any] | None = None
        self._slow = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._slow.timeout.connect(self._show_progress)
        self.dialog: QDialog | None = None  # the progress, the preview or the refusal on show

    def open_table(self, path: Path) -> None:
        self._read(lambda: read_tables(Path(path)))

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        if text.strip():
            self._read(lambda: [pasted_table(text)])
        else:
            self._refuse(_("There are no cells to paste. Copy some in a spreadsheet first."))

    def open_penguins(self) -> None:
        self._read(lambda: [penguins()])

    def _read(self, read: Callable[[], list[Table]]) -> None:
        def work(progress: Callable[[float], None]) -> tuple[list[Table], Preview]:
            tables = read()
            progress(0.5)
            return tables, preview_of(tables[0])

        self._abandon()
        self._job = self._jobs.start(self, work, self._preview, self._refuse)
        self._slow.start()

    def _abandon(self) -> None:
        self._slow.stop()
        if self._job:
            self._job.cancel()
        dialog, self.dialog, self._job = self.dialog, None, None
        if dialog:
            dialog.hide()
            dialog.deleteLater()

    def _show(self, dialog: QDialog) -> None:
        self.dialog = dialog
        dialog.finished.connect(self._finish)
        dialog.open()

    def _finish(self, result: int) -> None:
        dialog = self.dialog
        if dialog is not self.sender():
            return
        self._abandon()
        accepted = result == QDialog.DialogCode.Accepted
        if accepted and isinstance(dialog, ImportDialog) and dialog.dataset is not None:
            self.imported.emit(dialog.dataset)

    def _show_progress(self) -> None:
        progress = QProgressDialog(_("Reading the table…"), _("Cancel"), 0, 0, self._window)
        progress.setWindowTitle(_("Import"))
        progress.canceled.connect(progress.reject)
        self._show(progress)

    def _preview(self, read: tuple[list[Table], Preview]) -> None:
        self._abandon()
        self._show(ImportDialog(*read, self._jobs, self._window))

    def _refuse(self, cause: str) -> None:
        self._abandon()
        box = QMessageBox(QMessageBox.Icon.Warning, _("Import"), "", parent=self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(_("Nothing was imported. {cause}").format(cause=cause))
        self._show(box)
