"""Bringing a table into the window: read it in the background, then show the preview."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from perceptron_gui.core.run import Progress
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.reading import pasted_table, penguins, read_tables
from perceptron_gui.gui.documents.import_dialog import ImportDialog, Preview, preview_of
from perceptron_gui.gui.panel_parts.waiting import wait_for
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _


class Importer(QObject):
    """It changes nothing itself."""

    imported = Signal(object)  # the Dataset that the user accepted

    def __init__(self, controller: Controller, window: QWidget) -> None:
        super().__init__(window)
        self._controller, self._window = controller, window

    def open_table(self, path: Path) -> None:
        self._read(lambda: read_tables(Path(path)))

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()

        def read() -> list[Table]:
            if not text.strip():
                raise UserError(_("There are no cells to paste. Copy some in a spreadsheet first."))
            return [pasted_table(text)]

        self._read(read)

    def open_penguins(self) -> None:
        self._read(lambda: [penguins()])

    def _read(self, read: Callable[[], list[Table]]) -> None:
        def work(progress: Progress) -> tuple[list[Table], Preview]:
            tables = read()
            progress(0.5)
            return tables, preview_of(tables[0])

        text, refusal = _("Reading the table…"), _("Nothing was imported. {cause}")
        if found := wait_for(self._controller.jobs, self._window, _("Import"), text, work, refusal):
            dialog = ImportDialog(*found, self._controller, self._window)
            dialog.imported.connect(self.imported)
            dialog.open()
