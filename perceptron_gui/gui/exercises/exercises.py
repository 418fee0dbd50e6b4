"""The commands for exercises, and the panel of the one that is open."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow, QMenu

from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import SUFFIX, Experiment
from perceptron_gui.files.file_names import file_stem
from perceptron_gui.files.guard import same_file
from perceptron_gui.gui.documents.documents import Documents
from perceptron_gui.gui.exercises.exercise_dialog import ExerciseDialog
from perceptron_gui.gui.exercises.form_dialog import FormDialog
from perceptron_gui.gui.exercises.hand_in_dialog import HandInDialog
from perceptron_gui.gui.exercises.panel import ExercisePanel
from perceptron_gui.gui.kit.dialogs import file_to_write, folder_to_open, warn
from perceptron_gui.gui.panel_parts.waiting import wait_for
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.document import Work
from perceptron_gui.gui.state.own_work import EXERCISE_FORM, HAND_IN_FORM, own_text, without_hand_in
from perceptron_gui.gui.workspace import workspace_in
from perceptron_gui.i18n import _

# The report brings all the readers with it, which would delay the first frame.
if TYPE_CHECKING:
    from perceptron_gui.gui.exercises.report_dialog import ReportDialog, ReportFiles


class Exercises(QObject):
    def __init__(self, controller: Controller, window: QMainWindow, documents: Documents) -> None:
        super().__init__(window)
        self._controller = controller
        self._window = window
        self._documents = documents
        self.panel: ExercisePanel | None = None
        self.report: ReportDialog | None = None
        controller.changed.connect(self._follow)

    def add_commands(self, menu: QMenu) -> None:
        menu.addAction(_("Save as exercise…"), self.save_as_exercise)
        menu.addAction(_("Report on hand-ins…"), self.choose_folder)

    def attach(self) -> None:
        """Show the panel again, in a workspace that was just built."""
        self.panel = None
        self._follow()

    def save_as_exercise(self) -> None:
        controller, document = self._controller, self._controller.document
        controller.clock.set_playing(False)
        controller.editor.finish_edits()
        if obstacle := controller.run.dataset.obstacle():
            warn(self._window, _("Save as exercise"), obstacle)
            return

        def save() -> bool:
            exercise = dialog.exercise()
            stem = file_stem(exercise.sheet.title)
            kinds = {SUFFIX: _("Exercise")}
            path = file_to_write(dialog, dialog.windowTitle(), stem, kinds)
            if not path:
                return False
            if same_file(path, document.path) or same_file(path, document.own.origin.path):
                message = _("{name} holds your own work. Choose another name for the exercise.")
                raise UserError(message.format(name=path.name))
            if not self._documents.write(path, Experiment(exercise.given, exercise=exercise)):
                return False
            document.mark_stored(own_text(document.shown.experiment, EXERCISE_FORM))
            controller.changed.emit()
            message = _("Saved {name}. Give this file to your students, or open it to try it.")
            controller.notified.emit(message.format(name=path.name))
            return True

        old = self.panel.exercise.sheet if self.panel else None
        draft = document.drafts.get(EXERCISE_FORM, {})
        dialog = ExerciseDialog(self._window, controller.run, old, draft, save)
        self._ask(dialog, EXERCISE_FORM)

    def hand_in(self) -> None:
        controller, document = self._controller, self._controller.document
        controller.clock.set_playing(False)
        controller.editor.finish_edits()
        exercise, challenge = document.origin.exercise, controller.locks.challenge
        if not (exercise and challenge):
            return

        def save() -> bool:
            signed = exercise.signed(dialog.checked_name(), dialog.notes.toPlainText().strip())
            experiment, origin = document.shown
            drafts = without_hand_in(experiment.drafts)
            experiment = replace(experiment, exercise=signed, drafts=drafts)
            saved = self._documents.save_as(Work(experiment, origin._replace(exercise=signed)))
            if saved:
                controller.notified.emit(_("Your work is saved. Send that file to your teacher."))
            return saved

        draft = document.drafts.get(HAND_IN_FORM, {})
        why_not = challenge.why_not_met(controller.run)
        dialog = HandInDialog(self._window, exercise.sheet, draft, why_not, save)
        self._ask(dialog, HAND_IN_FORM)

    def _ask(self, dialog: FormDialog, form: str) -> None:
        dialog.drafted.connect(partial(self._controller.keep_draft, form))
        dialog.exec()
        dialog.deleteLater()

    def leave(self) -> None:
        if self._documents.new():
            self._controller.notified.emit(_("The exercise is closed. Ctrl+Z brings it back."))

    def choose_folder(self) -> None:
        if folder := folder_to_open(self._window, _("Choose the folder of the hand-ins")):
            self.show_report(folder)

    def show_report(self, folder: Path) -> None:
        from perceptron_gui.gui.exercises.report_dialog import ReportFiles

        self._report_on(ReportFiles(folder))

    def _report_on(self, files: "ReportFiles") -> None:
        from perceptron_gui.gui.exercises.report_dialog import ReportDialog
        from perceptron_gui.lessons.report import report_on

        controller = self._controller
        text = _("Reading the hand-ins…")
        work = partial(report_on, files.folder, original=files.original, test=files.test)
        report = wait_for(controller.jobs, self._window, _("Hand-ins"), text, work)
        if not report:
            return
        if self.report:
            self.report.close()
            self.report.deleteLater()
        # It has no parent, or it would always cover the work that it opens.
        self.report = ReportDialog(controller, files, report)
        self.report.opened.connect(self._open)
        self.report.files_chosen.connect(self._report_on)
        self._window.destroyed.connect(self.report.deleteLater)
        self.report.resize(round(0.95 * self._window.width()), round(0.75 * self._window.height()))
        self.report.show()

    def _open(self, path: Path) -> None:
        self._window.raise_()
        self._window.activateWindow()
        self._documents.open_path(path)

    def _follow(self) -> None:
        exercise, old = self._controller.document.origin.exercise, self.panel
        shown = old.exercise if old else None
        if exercise is shown:
            return
        self.panel = None
        if exercise:
            self.panel = ExercisePanel(self._controller, exercise, self.hand_in, self.leave)
        workspace_in(self._window).show_beside("exercise", self.panel)
        if old:
            old.deleteLater()
