"""The list of a lecture's scenes, to which the present one can be added."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QInputDialog, QLineEdit, QListWidget, QWidget

from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.files.lecture import (
    MAX_TITLE,
    add_scene,
    name_of,
    put_in_order,
    remove_scene,
    rename_scene,
    scene_files,
)
from perceptron_gui.files.system_errors import in_words
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    Readout,
    column,
    explain,
    label,
    push_button,
    row,
)
from perceptron_gui.gui.panel_parts.waiting import Waiter
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _


class LectureDialog(QDialog):
    added = Signal(object)  # the new scene's path
    edit_asked = Signal(object)  # a scene's path
    folder_asked = Signal()
    renumbered = Signal(object)  # the paths that the scenes now have

    def __init__(
        self, controller: Controller, window: QWidget, folder: Path, scene: Experiment
    ) -> None:
        super().__init__(window)
        self._controller = controller
        self._scene = scene
        self.setWindowTitle(_("Add a scene to the lecture"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.title = QLineEdit(maxLength=MAX_TITLE)
        explain(self.title, _("Title"), _("It stands over the scene, and names its file."))
        self.add_button = push_button(_("Add"), "", self._add, "primary")
        self.add_button.setDefault(True)
        self.folder_name = Readout(theme().muted)
        self.error = label(role="error", wrap=True)
        self.scenes = QListWidget()
        explain(self.scenes, _("Scenes"), _("A new scene comes after the selected one."))
        self.up = self._button(_("Move up"), "", partial(self._move, -1))
        self.down = self._button(_("Move down"), "", partial(self._move, 1))
        self.edit = self._button(
            _("Open"), _("Open this scene, to change it and save it again."), self._edit
        )
        self.rename = self._button(_("Rename"), "", self._begin_renaming)
        self.remove = self._button(
            _("Remove"), _("Move this scene's file into the subfolder “removed”."), self._remove
        )
        other = self._button(_("Another folder…"), "", self.folder_asked.emit)
        close = self._button(_("Close"), "", self.reject)
        note = _("The new scene is what the window shows now.")
        listed = row(
            self.scenes, column(self.up, self.down, self.edit, self.rename, self.remove, STRETCH)
        )
        parts = (
            row(label(_("Title")), self.title),
            label(note, "note", wrap=True),
            row(self.folder_name, other),
            listed,
        )
        self.setLayout(
            column(*parts, self.error, row(STRETCH, self.add_button, close), spacing=8, margin=12)
        )
        self.resize(theme().px(520), theme().px(380))
        self.scenes.currentRowChanged.connect(self._enable)
        self.show_folder(folder)
        self.title.setFocus()

    def _button(self, name: str, tip: str, clicked: Callable[[], object]) -> QWidget:
        button = push_button(name, tip, lambda: clicked())
        button.setAutoDefault(False)
        return button

    def show_folder(self, folder: Path, selected: int | None = None) -> None:
        self._folder = folder
        self._files: list[Path] = []
        self.folder_name.setText(
            _("Lecture: {name}").format(name=folder), _("Lecture: {name}").format(name=folder.name)
        )
        try:
            self._files = scene_files(folder)
        except OSError as error:
            self.error.setText(in_words(error))
        self.scenes.clear()
        self.scenes.addItems([f"{k}. {name_of(path)}" for k, path in enumerate(self._files, 1)])
        self.scenes.setCurrentRow(len(self._files) - 1 if selected is None else selected)
        self._enable()

    def _enable(self) -> None:
        place = self.scenes.currentRow()
        self.up.setEnabled(place > 0)
        self.down.setEnabled(0 <= place < len(self._files) - 1)
        for button in (self.edit, self.rename, self.remove):
            button.setEnabled(place >= 0)

    def _move(self, by: int) -> None:
        files, place = self._files, self.scenes.currentRow()
        files.insert(place + by, files.pop(place))
        self._change_files(partial(put_in_order, files), place + by)

    def _begin_renaming(self) -> None:
        place = self.scenes.currentRow()
        path = self._files[place]
        title, accepted = QInputDialog.getText(self, _("Rename"), _("Title"), text=name_of(path))
        if accepted:
            self._change_files(partial(rename_scene, self._files, place, title), place)

    def _remove(self) -> None:
        place = self.scenes.currentRow()
        self._change_files(partial(remove_scene, self._files[place]), max(0, place - 1))

    def _change_files(self, change: Callable[[], object], selected: int) -> None:
        self.error.setText("")
        try:
            change()
        except (OSError, UserError) as error:
            self.error.setText(in_words(error))
        self.show_folder(self._folder, selected)
        self.renumbered.emit(self._files)

    def _edit(self) -> None:
        path = self._files[self.scenes.currentRow()]
        self.reject()
        self.edit_asked.emit(path)

    def _add(self) -> None:
        add = partial(
            add_scene, self._folder, self.title.text(), self._scene, self.scenes.currentRow() + 1
        )
        try:
            with Waiter(
                self._controller.jobs, self, _("Saving the scene…"), cancellable=False
            ) as waiter:
                path = waiter.run(lambda progress: add())
        except UserError as error:
            self.error.setText(str(error))
        else:
            self.renumbered.emit(scene_files(self._folder))
            self.added.emit(path)
            self.accept()
