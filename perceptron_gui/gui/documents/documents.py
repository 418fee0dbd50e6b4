"""The File menu: which file the window holds, opening and saving, and never losing work."""

import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import GENERATORS
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import (
    SUFFIX,
    Experiment,
    load_experiment,
    save_experiment,
)
from perceptron_gui.gui.documents.recent import RecentMenu, remember
from perceptron_gui.gui.documents.recovery import Autosave, Copy, orphans
from perceptron_gui.gui.documents.unsaved import datasets_of, has_own_points, same_work
from perceptron_gui.gui.export.exporting import Exporter
from perceptron_gui.gui.kit.dialogs import Role, ask, file_to_open, file_to_write, warn
from perceptron_gui.gui.panel_parts.waiting import Waiter
from perceptron_gui.gui.state.adapting import first_run
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.jobs import Cancelled
from perceptron_gui.i18n import _

if TYPE_CHECKING:
    from perceptron_gui.gui.documents.importing import Importer
    from perceptron_gui.gui.window import Window


class Documents(QObject):
    wanted_back = Signal()  # the work that is set aside must return to the window now

    def __init__(self, controller: Controller, window: "Window") -> None:
        super().__init__(window)
        self._controller, self._window = controller, window
        self.path: Path | None = None  # where Save writes
        self._aside: Experiment | None = None
        self._clean = self._experiment()  # as last opened or saved
        self._stored: list[Dataset] = []  # points that can be had again from a file
        self._importer: Importer | None = None
        self._table: Path | None = None  # that is being imported
        self._pasted = False
        self.exporter = Exporter(controller, window, self._file_stem)
        self._autosave = Autosave(controller, self._at_risk, self)
        controller.changed.connect(self._show_title)
        controller.frame_ready.connect(self._after_frame)
        controller.data_replaced.connect(self._leave_file)

    def fill_menu(self, menu: QMenu) -> None:
        """Also called anew after a change of language or theme."""

        def add(text: str, do: Callable[[], Any], key: str = "") -> None:
            action = menu.addAction(text)
            action.setShortcut(QKeySequence(key))
            action.triggered.connect(lambda: do())

        add(_("New"), self.new, "Ctrl+N")
        add(_("Open…"), self.open, "Ctrl+O")
        menu.addMenu(RecentMenu(menu, self.open_path))
        add(_("Open the penguins sample"), lambda: self._import().open_penguins())
        add(_("Paste a table"), lambda: self._import(pasted=True).paste(), "Ctrl+V")
        menu.addSeparator()
        add(_("Save"), self.save, "Ctrl+S")
        add(_("Save as…"), self.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        self.exporter.fill_menu(menu)
        self._show_title()

    @property
    def unsaved(self) -> bool:
        """Own points, or any change to a file. Built-in data is not worth a question."""
        now = self._aside or self._experiment()
        return not same_work(now, self._clean) if self.path else has_own_points(now, self._stored)

    def set_aside(self, work: Experiment | None) -> None:
        """While a lesson borrows the window, `work` is what must not be lost."""
        self._aside = work
        self._show_title()

    def new(self) -> None:
        if self.confirm_discard():
            self._controller.load_run(first_run(), ())
            self._mark_clean(None)

    def open(self) -> None:
        from perceptron_gui.files.tables.reading import TABLE_SUFFIXES

        tables = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
        kinds = {_("Experiments and tables"): f"*{SUFFIX} {tables}", _("All files"): "*"}
        if path := file_to_open(self._window, [f"{k} ({names})" for k, names in kinds.items()]):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        if path.suffix.lower() != SUFFIX:
            self._import(path).open_table(path)
            return
        experiment, before = self._read(path), self._clean
        if experiment is None or not self.confirm_discard():
            return
        if self._clean is not before:  # the question was answered by saving, perhaps to `path`
            experiment = self._read(path)
        if experiment and self._controller.load_run(experiment.run, experiment.pins):
            self._mark_clean(path)

    def save(self) -> bool:
        return self.save_to(self.path) if self.path and not self._aside else self.save_as()

    def save_as(self) -> bool:
        kinds = {SUFFIX: _("Experiment")}
        path = file_to_write(self._window, _("Save as"), self._file_stem(), kinds)
        return path is not None and self.save_to(path)

    def save_to(self, path: Path) -> bool:
        self._finish_edits()
        experiment, text = self._experiment(), _("Saving {name}…").format(name=path.name)
        try:
            with Waiter(self._controller.jobs, self._window, text, cancellable=False) as waiter:
                waiter.run(lambda progress: save_experiment(path, experiment))
        except Cancelled:
            return False
        except UserError as error:
            message = _("Nothing was saved, and no file was changed. {cause}")
            warn(self._window, _("Save"), message.format(cause=error))
            return False
        if not self._aside:
            self._mark_clean(path, experiment)
        self._controller.notified.emit(_("Saved {name}.").format(name=path.name))
        return True

    def confirm_discard(self) -> bool:
        """Whether the work may go: it is not precious, or the user saved it or gave it up."""
        self.wanted_back.emit()
        self._finish_edits()
        if not self.unsaved:
            return True
        question = _("Your points are not saved. Save them first?")
        if self.path:
            question = _("{name} has unsaved changes. Save them first?").format(name=self.path.name)
        answers = {
            "save": (_("Save"), Role.AcceptRole),
            "discard": (_("Discard"), Role.DestructiveRole),
            "cancel": (_("Cancel"), Role.RejectRole),
        }
        answer = ask(self._window, _("Unsaved work"), question, answers)
        return answer == "discard" or (answer == "save" and self.save())

    def confirm_close(self) -> bool:
        if not self.confirm_discard():
            return False
        self._autosave.stop()
        return True

    def offer_recovery(self) -> None:
        """Work that is neither restored nor discarded is offered again at the next start."""
        for copy, time in orphans():
            when = f"{datetime.fromtimestamp(time):%Y-%m-%d %H:%M}"
            question = _("Perceptron GUI ended before your work of {time} was saved. Restore it?")
            answers = {
                "restore": (_("Restore"), Role.AcceptRole),
                "discard": (_("Discard"), Role.DestructiveRole),
                "later": (_("Not now"), Role.RejectRole),
            }
            answer = ask(self._window, _("Recover work"), question.format(time=when), answers)
            if answer == "discard":
                copy.discard()
            elif answer == "restore" and self._restore(copy):
                return
            else:
                copy.release()

    def _restore(self, copy: Copy) -> bool:
        experiment = self._read(copy.path)
        if not (experiment and self.confirm_discard()):
            return False
        if not self._controller.load_run(experiment.run, experiment.pins):
            return False
        self._stored = []
        self._autosave.adopt(copy)
        self._show_title()
        return True

    def _read(self, path: Path) -> Experiment | None:
        text = _("Opening {name}…").format(name=path.name)

        def work(progress: Callable[[float], None]) -> Experiment:
            experiment = load_experiment(path)
            progress(1.0)
            for dataset in datasets_of(experiment):
                if len(dataset.columns) != 2:
                    message = _("The window shows data with two columns; this has {count}.")
                    raise UserError(message.format(count=len(dataset.columns)))
            return experiment

        try:
            with Waiter(self._controller.jobs, self._window, text) as waiter:
                return waiter.run(work)
        except Cancelled:
            return None
        except UserError as error:
            warn(self._window, _("Open"), str(error))
            return None

    def _import(self, table: Path | None = None, pasted: bool = False) -> "Importer":
        from perceptron_gui.gui.documents.importing import Importer

        if self._importer is None:
            self._importer = Importer(self._controller, self._window)
            self._importer.imported.connect(self._take_table)
        self._table, self._pasted = table, pasted
        return self._importer

    def _take_table(self, dataset: Dataset) -> None:
        if self.confirm_discard() and self._controller.load_data(dataset):
            if not self._pasted:
                self._stored.append(dataset)
            if self._table:
                remember(self._table)
            self._show_title()

    def _experiment(self) -> Experiment:
        return Experiment(self._controller.run, self._controller.pins)

    def _finish_edits(self) -> None:
        self._controller.interrupted.emit()
        self._controller.settle()

    def _at_risk(self) -> Experiment | None:
        now = self._aside or self._experiment()
        trained = (now.run.head.step or now.pins) and not same_work(now, self._clean)
        return now if trained or self.unsaved else None

    def _mark_clean(self, path: Path | None, experiment: Experiment | None = None) -> None:
        self.path = path and path.absolute()
        self._clean = experiment or self._experiment()
        self._stored = datasets_of(self._clean)
        self._autosave.discard()
        if path:
            remember(path)
        self._show_title()

    def _leave_file(self) -> None:
        """Other data is another experiment: Save must not write it over the old one's points."""
        if not self._aside:
            self.path = None
        self._show_title()

    def _name(self) -> str:
        dataset = self._controller.run.dataset
        if self.path and not self._aside:
            return self.path.name
        if dataset.recipe:
            return _(GENERATORS[dataset.recipe.name].title)
        return dataset.title or _("Untitled")

    def _file_stem(self) -> str:
        return Path(re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", self._name())).stem

    def _after_frame(self) -> None:
        if self.path and not self._window.isWindowModified():
            self._show_title()

    def _show_title(self) -> None:
        name = self._name().replace("[*]", "[*][*]")  # Qt's mark for where the * goes
        self._window.setWindowTitle(f"{name}[*] – Perceptron GUI")
        self._window.setWindowModified(not self._aside and self.unsaved)
