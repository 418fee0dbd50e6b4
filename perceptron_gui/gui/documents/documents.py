"""The File menu, and the dialogs in which the document asks about unsaved work."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from perceptron_gui.core.cancelling import Cancelled
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Progress
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import (
    SUFFIX,
    Experiment,
    is_experiment,
    load_experiment,
    save_experiment,
)
from perceptron_gui.files.guard import check_output
from perceptron_gui.files.lecture import is_lecture
from perceptron_gui.gui.documents.dialog_parts import PICTURE_SET_PATTERNS
from perceptron_gui.gui.documents.recent import RecentMenu, remember
from perceptron_gui.gui.documents.recovery import Autosave, Copy, describe_copy, orphans
from perceptron_gui.gui.kit.dialogs import (
    Role,
    ask,
    file_to_open,
    file_to_write,
    folder_to_open,
    warn,
)
from perceptron_gui.gui.panel_parts.waiting import Waiter, wait_for
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.document import Origin, Stamp, Work, stamp_of
from perceptron_gui.gui.state.edits import as_opened
from perceptron_gui.gui.state.opening import first_experiment
from perceptron_gui.gui.state.own_work import own_points, own_text
from perceptron_gui.i18n import _

if TYPE_CHECKING:
    from perceptron_gui.gui.documents.importing import Importer


class Documents(QObject):
    lecture_opened = Signal(object)  # the path of a folder of scenes

    def __init__(self, controller: Controller, window: QMainWindow) -> None:
        super().__init__(window)
        self._controller, self._document, self._window = controller, controller.document, window
        self._importer: Importer | None = None
        self._table: Path | None = None  # that is being imported
        self._stored = True  # that table is in a file, and not pasted
        self._autosaves = [Autosave(controller, self, in_lesson) for in_lesson in (False, True)]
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
        from perceptron_gui.files.tables.reading import TABLE_SUFFIXES

        tables = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
        known = f"*{SUFFIX} {tables} {PICTURE_SET_PATTERNS}"
        kinds = {_("Experiments, tables and pictures"): known, _("All files"): "*"}
        if path := file_to_open(self._window, [f"{k} ({names})" for k, names in kinds.items()]):
            self.open_path(path)

    def open_folder(self) -> None:
        if folder := folder_to_open(
            self._window, _("Choose a folder with a subfolder for each class")
        ):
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
        stamp, experiment = stamp_of(path), self._read(path)
        if experiment and self.open_experiment(experiment, path, stamp):
            remember(path)

    def open_experiment(
        self, experiment: Experiment, path: Path | None = None, stamp: Stamp = None
    ) -> bool:
        experiment = as_opened(experiment)
        origin = Origin.of(experiment, path, stamp)
        if (exercise := experiment.exercise) and exercise.sheet.student is None:
            # From here on it is a student's work, which has no file yet.
            experiment = replace(experiment, exercise=exercise.signed("", ""))
            origin = Origin.of(experiment)
        return self._controller.loader.open(experiment, origin)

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
            answer = self._ask_to_overwrite(path)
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

        def write(progress: Progress) -> None:
            check_output(path, SUFFIX, reading)
            save_experiment(path, experiment)

        text = _("Saving {name}…").format(name=path.name)
        try:
            with Waiter(self._controller.jobs, self._window, text, cancellable=False) as waiter:
                waiter.run(write)
        except Cancelled:
            return False
        except UserError as error:
            message = _("Nothing was saved, and no file was changed. {cause}")
            warn(self._window, _("Save"), message.format(cause=error))
            return False
        remember(path)
        return True

    def confirm_close(self) -> bool:
        self._controller.editor.finish_edits()
        document = self._document
        if not (document.releases(document.shown) and document.releases(document.aside)):
            return False
        for autosave in self._autosaves:
            autosave.stop()
        return True

    def offer_recovery(self) -> bool:
        """Whether work was restored. What is put off is offered again at the next start."""
        restored = False
        copies = list(orphans())
        for number, (copy, time) in enumerate(copies, 1):
            experiment = self._read(copy.path)
            answer = self._ask_to_restore(copy, time, experiment, number, len(copies))
            if answer == "discard":
                copy.discard()
            elif answer == "restore" and experiment and self._restore(copy, experiment, restored):
                restored = True
            else:
                copy.release()
        return restored

    def _ask_to_restore(
        self, copy: Copy, time: float, experiment: Experiment | None, number: int, count: int
    ) -> str | None:
        when = f"{datetime.fromtimestamp(time):%Y-%m-%d %H:%M}"
        answers = {
            "restore": (_("Restore"), Role.AcceptRole),
            "discard": (_("Discard"), Role.DestructiveRole),
            "later": (_("Not now"), Role.RejectRole),
        }
        if experiment:
            question = _(
                "Perceptron GUI closed before your work from {time} was saved. Restore it?"
            )
            parts = [question.format(time=when), describe_copy(copy, experiment)]
        else:
            question = _("The recovery copy from {time} could not be read. Keep it?")
            parts = [question.format(time=when)]
            keep = (_("Keep"), Role.AcceptRole)
            answers = {"keep": keep, "discard": answers["discard"], "later": answers["later"]}
        if count > 1:
            parts.append(_("This is copy {number} of {count}.").format(number=number, count=count))
        return ask(self._window, _("Recover work"), "\n\n".join(parts), answers)

    def _restore(self, copy: Copy, experiment: Experiment, over_another: bool) -> bool:
        shown = self._document.shown
        # Training alone is not worth a question, unless the user has just asked to have it back.
        if over_another and not shown.unsaved and not self._ask_to_save(shown):
            return False
        origin = Origin(typed=True, exercise=experiment.exercise)
        if not self._controller.loader.open(as_opened(experiment), origin):
            return False
        self._autosaves[0].adopt(copy)
        self._controller.editor.forget_history()  # undo would delete the work, and its only copy
        return True

    def _ask_to_save(self, work: Work) -> bool:
        if work is self._document.aside and self._document.in_lesson:
            question = _("Your work from before the lesson is not saved. Save it first?")
        elif work is self._document.aside:
            question = _("Your own experiment is not saved. Save it first?")
        elif work.origin.guards_changes:
            question = _("{name} has unsaved changes. Save them first?").format(name=work.name)
        elif work.only_here & own_points(work.experiment) and work.experiment.run.dataset.picture:
            question = _("Your pictures are not saved. Save them first?")
        elif work.only_here & own_points(work.experiment):
            question = _("Your points are not saved. Save them first?")
        elif work.only_here & own_text(work.experiment):
            question = _("What you typed into the form is not saved. Save it first?")
        elif work.only_here:
            question = _("The weights that you typed are not saved. Save them first?")
        else:
            question = _("The work that you restored is not saved. Save it first?")
        answers = {
            "save": (_("Save"), Role.AcceptRole),
            "discard": (_("Discard"), Role.DestructiveRole),
            "cancel": (_("Cancel"), Role.RejectRole),
        }
        answer = ask(self._window, _("Unsaved work"), question, answers)
        return answer == "discard" or (answer == "save" and self.save(work))

    def _ask_to_overwrite(self, path: Path) -> str | None:
        question = _(
            "Another window or program has changed {name}. If you replace it, those changes "
            "are lost."
        )
        answers = {
            "copy": (_("Save as…"), Role.AcceptRole),
            "replace": (_("Replace"), Role.DestructiveRole),
            "cancel": (_("Cancel"), Role.RejectRole),
        }
        return ask(self._window, _("Save"), question.format(name=path.name), answers)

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
        self._table, self._stored = table, stored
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
