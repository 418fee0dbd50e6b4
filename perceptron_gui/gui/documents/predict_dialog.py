"""Predicting the rows of tables, or pictures, with the network that is on screen."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from perceptron_gui.core.run import Progress, Run
from perceptron_gui.files.file_names import file_stem
from perceptron_gui.files.predicting.predictions import Line, Predictions, predict_files
from perceptron_gui.files.suffixes import IMAGE_SUFFIXES
from perceptron_gui.files.tables.points import listed
from perceptron_gui.gui.documents.dialog_parts import (
    PICTURE_SET_PATTERNS,
    TABLE_PATTERNS,
    Notes,
    dragged_files,
    file_filters,
    resize_within_screen,
)
from perceptron_gui.gui.documents.prediction_table import PredictionTable
from perceptron_gui.gui.documents.saving import save_file
from perceptron_gui.gui.kit.dialogs import file_to_write, files_to_open, folder_to_open
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import STRETCH, check_box, column, label, push_button, row
from perceptron_gui.gui.panel_parts.waiting import wait_for
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _


class PredictDialog(QDialog):
    def __init__(self, controller: Controller, parent: QWidget) -> None:
        super().__init__(parent)
        self._controller = controller
        self._run = run = controller.run
        self._paths: Sequence[Path] = ()
        self._filled = False  # the gaps, in what is shown
        self.predictions: Predictions | None = None
        self.finished.connect(self.deleteLater)
        self.setWindowTitle(_("Predict"))
        self.setAcceptDrops(True)
        tip = _("The files to predict. You can also drop them here.")
        self.files_button = push_button(_("Choose files…"), tip, self._choose_files)
        tip = _("Predict every PNG and JPEG file in a folder and its subfolders.")
        self.folder_button = push_button(_("Choose a folder…"), tip, self._choose_folder)
        self.invitation = label(_invitation(run), "note", wrap=True)
        self.invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.table = PredictionTable(controller)
        self.table.row_chosen.connect(self._show_notes)
        self.notes = Notes(_("How the files were read."))
        tip = _("A gap gets the median, or the most common word, of the training points.")
        self.fill_box = check_box(_("Fill gaps from the training points"), tip, self._on_fill)
        self.summary = label(role="heading")
        tip = _("Save the table with all its digits.")
        self.save_button = push_button(_("Save as CSV…"), tip, self._save, "primary")
        self.close_button = push_button(_("Close"), "", self.reject)
        self._lay_out()
        self.files_button.setDefault(True)
        self.files_button.setFocus()

    def predict(self, paths: Sequence[Path]) -> None:
        """After a refusal or Cancel, the table stays as it was."""
        run = self._run
        fill = self.fill_box.isChecked()

        def work(progress: Progress) -> Predictions:
            return predict_files(run, paths, fill, progress=progress)

        refusal = _("Nothing was predicted. {cause}")
        found = wait_for(self._controller.jobs, self, _("Predict"), _("Predicting…"), work, refusal)
        if found is None:
            self.fill_box.setChecked(self._filled)
            return
        self.predictions = found
        self._paths = paths
        self._filled = fill
        self.invitation.hide()
        self.table.show()
        self.table.show_predictions(found)
        self._show_notes()
        self.fill_box.setVisible(fill or found.fillable > 0)
        self.summary.setText(found.summary)
        self.save_button.setEnabled(True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dragged_files(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        # Later, so that the work does not hold up the program that the files came from.
        QTimer.singleShot(0, self, partial(self.predict, dragged_files(event)))

    def _lay_out(self) -> None:
        px = theme().px
        step = _("With the weights of step {step:,}").format(step=self._run.state.step)
        head = row(self.files_button, self.folder_button, STRETCH, label(step, "note"))
        buttons = QDialogButtonBox()  # it puts them in the platform's order
        buttons.addButton(self.save_button, QDialogButtonBox.ButtonRole.ActionRole)
        buttons.addButton(self.close_button, QDialogButtonBox.ButtonRole.RejectRole)
        foot = row(self.summary, STRETCH, self.fill_box, buttons, spacing=px(12))
        parts = (head, self.invitation, self.table, self.notes, foot)
        self.setLayout(column(*parts, spacing=px(10), margin=px(14), stretch=(0, 1, 1)))
        self.notes.setFixedHeight(px(76))
        self.save_button.setEnabled(False)
        self.folder_button.setVisible(self._run.dataset.picture is not None)
        for widget in (self.table, self.notes, self.fill_box):
            widget.hide()
        resize_within_screen(self, 1000, 620)

    def _show_notes(self, chosen: int | None = None) -> None:
        """The chosen line's note comes first, since the table may have no room for all of it."""
        assert self.predictions
        lines, notes = self.predictions.lines, self.predictions.notes
        candidates = lines if chosen is None else [lines[chosen]]
        noted = (line for line in candidates if line.reason or line.remark)
        own = [_note_on(line) for line in islice(noted, 1)]
        self.notes.show_notes([*own, *notes])
        if chosen is None:  # so that the table keeps its size
            self.notes.setVisible(bool(own or notes))

    def _on_fill(self) -> None:
        self.predict(self._paths)

    def _choose_files(self) -> None:
        filters = file_filters(_("Tables"), TABLE_PATTERNS)
        if self._run.dataset.picture:
            images = " ".join(f"*{suffix}" for suffix in IMAGE_SUFFIXES)
            kind = _("Pictures and tables")
            filters = file_filters(kind, images, PICTURE_SET_PATTERNS, TABLE_PATTERNS)
        if paths := files_to_open(self, _("Predict"), filters):
            self.predict(paths)

    def _choose_folder(self) -> None:
        if folder := folder_to_open(self, _("Predict")):
            self.predict([folder])

    def _save(self) -> None:
        predictions = self.predictions
        assert predictions
        name = f"{file_stem(self._paths[0].stem)}-predictions"
        path = file_to_write(self, _("Save as"), name, {".csv": _("CSV table")})
        if not path:
            return
        reading = [*self._paths, *self._controller.document.tables]
        jobs = self._controller.jobs
        if save_file(jobs, self, path, predictions.write, suffix=".csv", reading=reading):
            saved = _("Saved {name}.").format(name=path.name)
            self.summary.setText(f"{predictions.summary} · {saved}")


def _note_on(line: Line) -> str:
    note = line.reason or line.remark
    if note.startswith(line.id):  # a file's name
        return note
    return _("ID {name}: {message}").format(name=line.id, message=note)


def _invitation(run: Run) -> str:
    if run.dataset.picture:
        return _(
            "Choose PNG or JPEG files, a folder of them, an idx or .npz file, or a table of pixels."
            "\nYou can also drop them here."
        )
    names = [name for name in run.dataset.source_names if name not in run.settings.columns_off]
    message = _("Choose a table, or drop it here. It needs no labels, only these columns:\n{names}")
    return message.format(names=listed(names))
