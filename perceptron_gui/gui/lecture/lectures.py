"""The Lecture menu. Made once, so that a lecture outlasts the rebuilding of the window."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from perceptron_gui.core.cancelling import Cancelled
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import load_experiment
from perceptron_gui.files.file_names import file_stem
from perceptron_gui.files.guard import check_output
from perceptron_gui.files.lecture import Scene, add_scene, as_scene, read_lecture, scene_files
from perceptron_gui.gui.documents.documents import Documents
from perceptron_gui.gui.kit.dialogs import file_to_write, folder_to_open, warn
from perceptron_gui.gui.kit.preferences import is_on, preferences
from perceptron_gui.gui.lecture import live_changes
from perceptron_gui.gui.lecture.dialog import LectureDialog
from perceptron_gui.gui.lecture.presenter import Presenter
from perceptron_gui.gui.lecture.scene_bar import SceneBar
from perceptron_gui.gui.panel_parts.waiting import Waiter, wait_for
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.jobs import JobFunction, T
from perceptron_gui.gui.state.own_work import own_items
from perceptron_gui.gui.workspace import workspace_in
from perceptron_gui.i18n import _
from perceptron_gui.panel_names import VIEWS


class Lectures(QObject):
    presenting_wanted = Signal(bool)

    def __init__(self, controller: Controller, window: QMainWindow, documents: Documents) -> None:
        super().__init__(window)
        self._controller = controller
        self._window = window
        self._documents = documents
        self.presenter = Presenter(controller)
        self.bar: SceneBar | None = None
        self.named: dict[str, QAction] = {}
        self._was_presenting = False
        self._left_at: dict[Path | None, int] = {}  # the scene at which each lecture goes on
        self.presenter.changed.connect(self._note_the_place)
        documents.lecture_opened.connect(self.present)
        self.presenter.ended.connect(self._after_the_lecture)

    @property
    def active(self) -> bool:
        return bool(self.presenter.scenes)

    @property
    def folder(self) -> Path | None:
        """The one that was used last, if it is still there."""
        name = str(preferences().value("lecture", ""))
        with suppress(OSError):
            if name and Path(name).is_dir():
                return Path(name)
        return None

    def fill_menu(self, menu: QMenu) -> None:
        """Also called anew after a change of language or theme."""

        def add(name: str, text: str, do: Callable[[], object], key: str = "") -> None:
            self.named[name] = menu.addAction(text, QKeySequence(key), lambda: do())

        add("add_scene", _("Add this scene, or edit the list…"), self.add_scene, "Ctrl+L")
        add("present", _("Present"), self.present, "Shift+F5")
        add("export_lecture", _("Export as PDF…"), self.export)
        add("choose_lecture", _("Choose the lecture's folder…"), self._choose_folder)
        menu.addSeparator()
        add("keep_scene", _("Keep as a new scene"), self._keep_scene)
        add("end_lecture", _("End the lecture"), self.presenter.end)
        self._changes = menu.addMenu(_("Scenes that you changed live"))
        menu.aboutToShow.connect(self._refresh_menu)
        self._refresh_menu()

    def attach(self) -> None:
        """To a workspace that was just built."""
        self.bar = None
        if self.active:
            self._show_bar()

    def add_scene(self) -> None:
        controller = self._controller
        controller.editor.finish_edits()
        controller.clock.set_playing(False)
        if self.active and self.presenter.scene.folder:
            self._keep_scene()
        elif folder := self.folder or self._choose_folder():
            dialog = LectureDialog(
                controller,
                self._window,
                folder,
                controller.editor.with_view(controller.document.shown),
            )
            dialog.renumbered.connect(self._follow_renaming)
            dialog.added.connect(self._after_adding)
            dialog.edit_asked.connect(self._documents.open_path)
            dialog.folder_asked.connect(partial(self._change_folder, dialog))
            dialog.open()

    def present(self, folder: Path | None = None) -> None:
        folder = folder or self.folder or self._choose_folder()
        if folder:
            preferences().setValue("lecture", str(folder.absolute()))
            self._begin(self._wait(partial(read_lecture, folder)), self._left_at.get(folder, 0))

    def take_the_tour(self) -> None:
        from perceptron_gui.lessons.tour import tour

        self._begin(self._wait(tour))

    def export(self) -> None:
        from perceptron_gui.gui.export.slides import export_slides

        folder = self.folder or self._choose_folder()
        if not folder:
            return
        scenes = self._wait(partial(read_lecture, folder))
        if not scenes:
            return
        path = file_to_write(
            self._window, _("Export"), file_stem(folder.name), {".pdf": _("PDF document")}
        )
        if not path:
            return
        self._controller.clock.set_playing(False)
        text = _("Exporting {name}…").format(name=path.name)
        try:
            with Waiter(self._controller.jobs, self._window, text) as waiter:
                check_output(path, ".pdf")
                export_slides(path, scenes, waiter)
        except Cancelled:
            self._controller.notified.emit(_("The export was cancelled."))
        except UserError as error:
            warn(self._window, _("Export"), _("Nothing was exported. {cause}").format(cause=error))
        else:
            self._controller.notified.emit(_("Exported {name}.").format(name=path.name))

    def _wait(self, work: JobFunction[T]) -> T | None:
        return wait_for(
            self._controller.jobs, self._window, _("Lecture"), _("Opening the lecture…"), work
        )

    def _begin(self, scenes: Sequence[Scene] | None, index: int = 0) -> None:
        was_active = self.active
        if not (scenes and self.presenter.begin(scenes, min(index, len(scenes) - 1))):
            return
        if not was_active:
            self._was_presenting = is_on("presenting")
        if is_on("presenting"):
            self._show_bar()
        else:
            self.presenting_wanted.emit(True)

    def _note_the_place(self) -> None:
        """A lecture that was shown to its end begins again."""
        presenter = self.presenter
        if self.active:
            is_last = presenter.index == len(presenter.scenes) - 1
            self._left_at[presenter.scene.folder] = 0 if is_last else presenter.index

    def _show_bar(self) -> None:
        workspace = workspace_in(self._window)
        if self.bar is None:
            self.bar = SceneBar(self._controller, self.presenter, self._keep_scene)
            workspace.show_on_top(self.bar)
        self.bar.show()
        for name in VIEWS:  # now, so that no scene waits for its view to be built
            workspace.area.views.panel(name)

    def _after_the_lecture(self) -> None:
        if self.bar:
            self.bar.hide()
        if is_on("presenting") != self._was_presenting:
            self.presenting_wanted.emit(self._was_presenting)

    def _choose_folder(self) -> Path | None:
        if folder := folder_to_open(self._window, _("Choose or make a folder for the lecture")):
            preferences().setValue("lecture", str(folder.absolute()))
        return folder

    def _change_folder(self, dialog: LectureDialog) -> None:
        if folder := self._choose_folder():
            dialog.show_folder(folder)

    def _follow_renaming(self, files: list[Path]) -> None:
        self._controller.document.follow_renaming(files)
        self._controller.changed.emit()

    def _after_adding(self, path: Path) -> None:
        document = self._controller.document
        document.mark_stored(own_items(as_scene(document.shown.experiment)))
        files = scene_files(path.parent)
        message = _("Added as scene {number} of {count}. Shift+F5 presents the lecture.")
        self._controller.notified.emit(
            message.format(number=files.index(path) + 1, count=len(files))
        )

    def _keep_scene(self) -> None:
        presenter, controller = self.presenter, self._controller
        folder = presenter.scene.folder if self.active else None
        if not folder:
            return
        controller.editor.finish_edits()
        live = as_scene(controller.editor.with_view(controller.document.shown))
        title = _("{title} (changed)").format(title=presenter.scene.title)
        add = partial(add_scene, folder, title, live, presenter.index + 1)
        with (
            controller.showing_refusals(),
            Waiter(
                controller.jobs, self._window, _("Saving the scene…"), cancellable=False
            ) as waiter,
        ):
            waiter.run(lambda progress: add())
            presenter.insert(Scene(title, live, folder))

    def _refresh_menu(self) -> None:
        name = self.folder.name.replace("&", "&&") if self.folder else ""
        self.named["present"].setText(
            _("Present “{name}”").format(name=name) if name else _("Present…")
        )
        self.named["keep_scene"].setEnabled(self.active and self.presenter.scene.folder is not None)
        self.named["end_lecture"].setEnabled(self.active)
        self._changes.clear()
        for path in live_changes.copies():
            self._changes.addAction(
                live_changes.describe(path).replace("&", "&&"), partial(self._open_copy, path)
            )
        self._changes.setEnabled(not self._changes.isEmpty())

    def _open_copy(self, path: Path) -> None:
        if experiment := self._wait(lambda progress: load_experiment(path)):
            self._documents.open_unsaved(experiment)
