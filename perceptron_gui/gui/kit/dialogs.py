"""Plain-text messages and questions, and the choice of files."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QDir, QFileInfo, QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QToolButton, QWidget

from perceptron_gui.gui.kit.preferences import preferences
from perceptron_gui.gui.kit.theme import icon
from perceptron_gui.i18n import _

Role = QMessageBox.ButtonRole
_ARROWS = {"backButton": "arrow-left", "forwardButton": "arrow-right", "toParentButton": "arrow-up"}


def ask(
    window: QWidget, title: str, text: str, answers: Mapping[str, tuple[str, Role]]
) -> str | None:
    """The key of the chosen answer. The first is the default, and Escape chooses the last."""
    sign = QMessageBox.Icon.Question if len(answers) > 1 else QMessageBox.Icon.Warning
    box = QMessageBox(sign, title, "", parent=window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    buttons = {box.addButton(*answer): key for key, answer in answers.items()}
    for button, key in buttons.items():
        button.setObjectName(key)
    box.setDefaultButton(next(iter(buttons)))
    box.setEscapeButton(next(reversed(buttons)))
    box.exec()
    box.deleteLater()
    return next((key for button, key in buttons.items() if button is box.clickedButton()), None)


def warn(window: QWidget, title: str, text: str) -> None:
    ask(window, title, text, {"ok": (_("OK"), Role.AcceptRole)})


def file_to_open(window: QWidget, filters: list[str]) -> Path | None:
    dialog = file_dialog(window, _("Open"), filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def files_to_open(window: QWidget, title: str, filters: list[str]) -> list[Path]:
    dialog = file_dialog(window, title, filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    return _all_chosen(dialog)


def folder_to_open(window: QWidget, title: str) -> Path | None:
    dialog = file_dialog(window, title, [])
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return _chosen(dialog)


def file_to_write(window: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` names each possible suffix. The path that is returned ends in one of them."""
    suffixes = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    dialog = file_dialog(window, title, list(suffixes))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(name + next(iter(kinds)))
    path = _chosen(dialog)
    if path is None or path.suffix.lower() in kinds:
        return path
    path = path.with_name(path.name + suffixes.get(dialog.selectedNameFilter(), next(iter(kinds))))
    if not path.exists():
        return path
    # The dialog looked for the name without its suffix.
    question = _("{name} already exists. Replace it?").format(name=path.name)
    answers = {"replace": (_("Replace"), Role.AcceptRole), "cancel": (_("Cancel"), Role.RejectRole)}
    return path if ask(window, title, question, answers) == "replace" else None


def file_dialog(window: QWidget, title: str, filters: list[str]) -> QFileDialog:
    dialog = QFileDialog(window, title, _first_folder(window))
    dialog.setNameFilters(filters)
    # Where the desktop has no dialog, Qt's own has gaps in its Chinese and black arrows on dark.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Files of type:"))
    dialog.setViewMode(QFileDialog.ViewMode.List)
    for button in dialog.findChildren(QToolButton):
        if symbol := _ARROWS.get(button.objectName()):
            button.setIcon(icon(symbol))
    return dialog


def _first_folder(widget: QWidget) -> str:
    """The open document's, or the last used, or Documents: the first that still exists."""
    while parent := widget.parentWidget():
        widget = parent
    document = widget.windowFilePath()
    folders = (
        document and str(Path(document).parent),
        str(preferences().value("folder", "")),
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation),
    )
    return next((each for each in folders if QFileInfo(each).isDir()), QDir.homePath())


def _chosen(dialog: QFileDialog) -> Path | None:
    paths = _all_chosen(dialog)
    return paths[0] if paths else None


def _all_chosen(dialog: QFileDialog) -> list[Path]:
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        return []
    paths = [Path(name) for name in dialog.selectedFiles()]
    preferences().setValue("folder", str(paths[0].parent))
    return paths
