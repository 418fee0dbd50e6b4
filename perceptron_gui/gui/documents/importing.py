"""Bringing a table into the window: read it in the background, then show the preview."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.reading import pasted_table, penguins, read_tables
from perceptron_gui.gui.documents.import_dialog import ImportDialog
from perceptron_gui.gui.documents.preview import Previewer, Read, Wishes
from perceptron_gui.gui.panel_parts.waiting import wait_for
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.opening import first_experiment
from perceptron_gui.i18n import _


class Importer(QObject):
    """It changes nothing itself."""

    imported = Signal(object)  # the Dataset that the user accepted

    def __init__(self, controller: Controller, window: QWidget) -> None:
        super().__init__(window)
        self._controller, self._window = controller, window

    def open_table(self, path: Path) -> None:
        self._read(partial(read_tables, Path(path)))

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()

        def read(encoding: str | None) -> list[Table]:
            if not text.strip():
                raise UserError(_("There are no cells to paste. Copy some in a spreadsheet first."))
            return [pasted_table(text)]

        self._read(read)

    def open_penguins(self) -> None:
        self._read(lambda encoding: [penguins()])

    def _read(self, read: Read) -> None:
        previewer = Previewer(read, first_experiment().run.settings)  # a table starts afresh
        text, refusal = _("Reading the table…"), _("Nothing was imported. {cause}")
        jobs, work = self._controller.jobs, lambda progress: previewer.preview(Wishes())
        if preview := wait_for(jobs, self._window, _("Import"), text, work, refusal):
            dialog = ImportDialog(previewer, preview, self._controller, self._window)
            dialog.imported.connect(self.imported)
            dialog.open()
