"""The File menu: opening, saving and recovering the document."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.files.experiment.archive import (
    SUFFIX,
    Experiment,
    is_experiment,
    load_experiment,
    save_experiment,
)
from perceptron_gui.files.lecture import is_lecture
from perceptron_gui.gui.documents.dialog_parts import (
    PICTURE_SET_PATTERNS,
    TABLE_PATTERNS,
    file_filters,
)
from perceptron_gui.gui.documents.questions import ask_to_overwrite, ask_to_restore, ask_to_save
from perceptron_gui.gui.documents.recent import RecentMenu, remember
from perceptron_gui.gui.documents.recovery import Autosave, Copy, describe_copy, orphans
from perceptron_gui.gui.documents.saving import save_file
from perceptron_gui.gui.kit.dialogs import (
    file_to_open,
    file_to_write,
    folder_to_open,
    warn,
)
from perceptron_gui.gui.panel_parts.waiting import wait_for
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.document import Origin, Stamp, Work, stamp_of
from perceptron_gui.gui.state.edits import as_opened
from perceptron_gui.gui.state.opening import first_experiment
from perceptron_gui.i18n import _

if TYPE_CHECKING:
    from perceptron_gui.gui.documents.importing import Importer


class Documents(QObject):
    lecture_opened = Signal(object)  # the path of a folder of scenes

    def __init__(self, controller: Controller, window: QMainWindow) -> None:
        super().__init__(window)
        self._controller = controller
        self._document = controller.document
        self._window = window
        self._importer: Importer | None = None
        self._table: Path | None = None  # that is being imported
        self._stored = True  # that table is in a file, and not pasted
        self._own_autosave = Autosave(controller, self, of_visit=False)
        self._visit_autosave = Autosave(controller, self, of_visit=True)
        self._document.ask = self._ask_to_save
        controller.changed.connect(self._show_title)
        controller.clock.frame_ready.connect(self._after_frame)

    def fill_menu(self, menu: QMenu) -> None:
        """Also called anew after a change of language or theme."""
        menu.addAction(_("New"), QKeySequence("Ctrl+N"), lambda: self.new())
        menu.addAction(_("Open…"), QKeySequence("Ctrl+O"), self.open)
        menu.addAction(_("Open a folder of pictures…"), self.open_folder)
        menu.addMenu(RecentMenu(menu, self.open_path))
        menu.addAction(_("Open the penguins sample"), lambda: self._import().open_penguins())
        menu.addAction(
            _("Paste a table"), QKeySequence("Ctrl+V"), lambda: self._import(stored=False).paste()
        )
        menu.addSeparator()
        menu.addAction(_("Predict…"), lambda: self.predict())
        menu.addSeparator()
        menu.addAction(_("Save"), QKeySequence("Ctrl+S"), lambda: self.save())
        menu.addAction(_("Save as…"), QKeySequence("Ctrl+Shift+S"), lambda: self.save_as())
        self._show_title()

    def new(self) -> bool:
        opening = first_experiment()
        return self._controller.loader.open(opening, Origin.of(opening))

    def open(self) -> None:
        kind = _("Experiments, tables and pictures")
        filters = file_filters(kind, f"*{SUFFIX}", TABLE_PATTERNS, PICTURE_SET_PATTERNS)
        if path := file_to_open(self._window, filters):
            self.open_path(path)

    def open_folder(self) -> None:
        title = _("Choose a folder with a subfolder for each class")
        if folder := folder_to_open(self._window, title):
            self.open_path(folder)

    def open_path(self, path: Path) -> None:
        self.open_paths([path])

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Single pictures are predicted. Of other files, the first is opened."""
        from perceptron_gui.files.pictures.reading import is_picture_set
        from perceptron_gui.files.predicting.reading import is_picture_file

        path = paths[0]
        if is_lecture(path):
            self.lecture_opened.emit(path)
        elif is_picture_file(path):
            self._predict_pictures(paths)
        elif is_picture_set(path):
            self._import(path).open_pictures(path)
        elif is_experiment(path):
            self._open_experiment(path)
        else:
            self._import(path).open_table(path)

    def predict(self, paths: Sequence[Path] = ()) -> None:
        from perceptron_gui.gui.documents.predict_dialog import PredictDialog

        self._controller.editor.finish_edits()
        self._controller.clock.set_playing(False)
        dialog = PredictDialog(self._controller, self._window)
        dialog.open()
        if paths:
            dialog.predict(paths)

    def _predict_pictures(self, paths: Sequence[Path]) -> None:
        if self._controller.run.dataset.picture:
            self.predict(paths)
            return
        message = _(
            "A single picture can be predicted once a network is trained on pictures. "
            "To train on your own, open a folder that has a subfolder of pictures for each class."
        )
        warn(self._window, _("Open"), message)

    def _predict_unlabelled(self, path: Path) -> None:
        self.predict([path])

    def _open_experiment(self, path: Path) -> None:
        stamp = stamp_of(path)
        experiment = self._read(path)
        if experiment and self.open_experiment(experiment, path, stamp):
            remember(path)

    def open_experiment(
        self, experiment: Experiment, path: Path | None = None, stamp: Stamp = None
    ) -> bool:
        experiment = as_opened(experiment)
        origin = Origin.of(experiment, path, stamp)
        exercise = experiment.exercise
        if exercise and exercise.sheet.student is None:
            # From here on it is a student's work, which has no file yet.
            experiment = replace(experiment, exercise=exercise.signed("", ""))
            origin = Origin.of(experiment)
        return self._controller.loader.open(experiment, origin)

    def open_unsaved(self, experiment: Experiment) -> bool:
        """From one of the app's own copies, which do not last."""
        origin = Origin(typed=True, exercise=experiment.exercise)
        return self._controller.loader.open(as_opened(experiment), origin)

    def save(self, work: Work | None = None) -> bool:
        """`work` defaults to what is on screen."""
        path = (work or self._document.shown).origin.path
        return self.save_to(path, work) if path else self.save_as(work)

    def save_as(self, work: Work | None = None) -> bool:
        stem = (work or self._document.shown).stem
        path = file_to_write(self._window, _("Save as"), stem, {SUFFIX: _("Experiment")})
        return path is not None and self.save_to(path, work)

    def save_to(self, path: Path, work: Work | None = None) -> bool:
        self._controller.editor.finish_edits()
        work = work or self._document.shown
        again = path.absolute() == work.origin.path
        if again and path.exists() and work.origin.overwritten:
            answer = ask_to_overwrite(self._window, path)
            if answer != "replace":
                return answer == "copy" and self.save_as(work)
        if not self.write(path, self._controller.editor.with_view(work), again):
            return False
        self._document.mark_saved(work, path)
        self._controller.changed.emit()
        self._controller.notified.emit(_("Saved {name}.").format(name=path.name))
        return True

    def write(self, path: Path, experiment: Experiment, again: bool = False) -> bool:
        """If it fails, the user is told. With `again`, `path` is the experiment's own file."""
        reading, visit = self._document.tables, self._document.visit
        if visit and visit.folder and not again:  # nothing done live replaces a scene
            reading.append(visit.folder / path.name)
        write = partial(save_experiment, experiment=experiment)
        jobs = self._controller.jobs
        saved = save_file(jobs, self._window, path, write, suffix=SUFFIX, reading=reading)
        if saved:
            remember(path)
        return saved

    def confirm_close(self) -> bool:
        self._controller.editor.finish_edits()
        document = self._document
        if not (document.releases(document.shown) and document.releases(document.aside)):
            return False
        self._own_autosave.stop()
        self._visit_autosave.stop()
        return True

    def offer_recovery(self) -> bool:
        """Whether work was restored. What is put off is offered again at the next start."""
        restored = False
        copies = list(orphans())
        for number, (copy, time) in enumerate(copies, 1):
            experiment = self._read(copy.path)
            description = describe_copy(copy, experiment) if experiment else None
            answer = ask_to_restore(self._window, description, time, number, len(copies))
            if answer == "discard":
                copy.discard()
            elif answer == "restore" and experiment and self._restore(copy, experiment, restored):
                restored = True
            else:
                copy.release()
        return restored

    def _restore(self, copy: Copy, experiment: Experiment, over_another: bool) -> bool:
        shown = self._document.shown
        # Training alone is not worth a question, unless the user has just asked to have it back.
        if over_another and not shown.unsaved and not self._ask_to_save(shown):
            return False
        if not self.open_unsaved(experiment):
            return False
        self._own_autosave.adopt(copy)
        self._controller.editor.forget_history()  # undo would delete the work, and its only copy
        return True

    def _ask_to_save(self, work: Work) -> bool:
        """Whether the user has saved `work`, or given it up."""
        answer = ask_to_save(self._window, self._document, work)
        return answer == "discard" or (answer == "save" and self.save(work))

    def _read(self, path: Path) -> Experiment | None:
        text = _("Opening {name}…").format(name=path.name)
        jobs = self._controller.jobs
        return wait_for(jobs, self._window, _("Open"), text, lambda progress: load_experiment(path))

    def _import(self, table: Path | None = None, stored: bool = True) -> "Importer":
        from perceptron_gui.gui.documents.importing import Importer

        if self._importer is None:
            self._importer = Importer(self._controller, self._window)
            self._importer.imported.connect(self._take_table)
            self._importer.unlabelled.connect(self._predict_unlabelled)
        self._table = table
        self._stored = stored
        return self._importer

    def _take_table(self, dataset: Dataset) -> None:
        if self._controller.loader.load_table(dataset, self._table, self._stored) and self._table:
            remember(self._table)

    def _after_frame(self) -> None:
        if self._document.origin.guards_changes and not self._window.isWindowModified():
            self._show_title()

    def _show_title(self) -> None:
        name = self._document.shown.name.replace("[*]", "[*][*]")  # Qt's mark for where the * goes
        self._window.setWindowTitle(f"{name}[*] – Perceptron GUI")
        file = self._document.path or self._document.origin.table
        self._window.setWindowFilePath(str(file.absolute()) if file else "")  # for file dialogs
        self._window.setWindowModified(self._document.unsaved)
