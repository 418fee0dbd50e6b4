"""What the dialogs that read files share."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.files.suffixes import TABLE_SUFFIXES
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import explain, label, push_button
from perceptron_gui.i18n import _

TABLE_PATTERNS = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
PICTURE_SET_PATTERNS = "*.npz *ubyte *ubyte.gz *.idx *.idx.gz"


def file_filters(kind: str, *patterns: str) -> list[str]:
    """For a file dialog: files of this kind, and then all files."""
    return [f"{kind} ({' '.join(patterns)})", _("All files") + " (*)"]


def dragged_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


class Notes(QPlainTextEdit):
    def __init__(self, tip: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, placeholderText=tip)
        explain(self, _("Notes"), tip)

    def show_notes(self, notes: Sequence[str]) -> None:
        self.setPlainText("\n".join(f"• {note}" for note in notes))


class PreviewDialog(QDialog):
    """Shows data that is about to be imported. It changes nothing itself."""

    imported = Signal(object)  # the Dataset

    def __init__(self, name: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.finished.connect(self.deleteLater)
        self.setWindowTitle(_("Import {name}").format(name=name))
        self.summary = label(role="heading")
        tip = _("Replace the present points with these.")
        self.import_button = push_button(_("Import"), tip, self.accept, "primary")

    @property
    def dataset(self) -> Dataset | None:
        raise NotImplementedError

    def accept(self) -> None:
        if (dataset := self.dataset) is not None:
            self.hide()  # before any question about unsaved work
            self.imported.emit(dataset)
            super().accept()

    def _buttons(self) -> QDialogButtonBox:
        cancel = push_button(_("Cancel"), _("Keep the present points."), self.reject)
        buttons = QDialogButtonBox()  # it puts them in the platform's order
        buttons.addButton(self.import_button, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(cancel, QDialogButtonBox.ButtonRole.RejectRole)
        return buttons


def resize_within_screen(dialog: QDialog, width: int, height: int) -> None:
    room = dialog.screen().availableSize() * 0.92
    dialog.resize(min(theme().px(width), room.width()), min(theme().px(height), room.height()))
