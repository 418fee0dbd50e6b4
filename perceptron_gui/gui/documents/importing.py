"""Bringing a table or pictures into the window: read in the background, then show the preview."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Progress
from perceptron_gui.errors import UserError
from perceptron_gui.files.file_names import title_of_path
from perceptron_gui.files.pictures.dataset import dataset_of, notes_on
from perceptron_gui.files.pictures.reading import read_picture_set
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.reading import pasted_table, penguins, read_tables
from perceptron_gui.gui.documents.dialog_parts import PreviewDialog
from perceptron_gui.gui.documents.import_dialog import ImportDialog
from perceptron_gui.gui.documents.picture_dialog import PictureDialog
from perceptron_gui.gui.documents.preview import Previewer, Read, Wishes
from perceptron_gui.gui.panel_parts.waiting import wait_for
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.jobs import JobFunction, T
from perceptron_gui.gui.state.opening import first_experiment
from perceptron_gui.i18n import _


class Importer(QObject):
    """It only offers the data. Whoever listens to its signals changes the experiment."""

    imported = Signal(object)  # the Dataset that the user accepted
    unlabelled = Signal(object)  # the Path of pictures that the open network can only predict

    def __init__(self, controller: Controller, window: QWidget) -> None:
        super().__init__(window)
        self._controller = controller
        self._window = window

    def open_table(self, path: Path) -> None:
        self._read(partial(read_tables, path))

    def open_pictures(self, path: Path) -> None:
        can_predict = self._controller.run.dataset.picture is not None
        title = title_of_path(path)

        def read(progress: Progress) -> tuple[Dataset | None, tuple[str, ...]]:
            found = read_picture_set(path)
            if found.labels is None and can_predict:
                return None, ()
            return dataset_of(found, title), notes_on(found)

        if result := self._wait(_("Reading the pictures…"), read):
            dataset, notes = result
            if dataset is None:
                self.unlabelled.emit(path)
            else:
                self._offer(PictureDialog(dataset, notes, self._window))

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
        preview = self._wait(_("Reading the table…"), lambda progress: previewer.preview(Wishes()))
        if preview:
            self._offer(ImportDialog(previewer, preview, self._controller, self._window))

    def _wait(self, text: str, work: JobFunction[T]) -> T | None:
        refusal = _("Nothing was imported. {cause}")
        return wait_for(self._controller.jobs, self._window, _("Import"), text, work, refusal)

    def _offer(self, dialog: PreviewDialog) -> None:
        dialog.imported.connect(self.imported)
        dialog.open()
