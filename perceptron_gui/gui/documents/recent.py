"""The files that were last opened or saved. All windows share the list."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from perceptron_gui.gui.kit.preferences import preferences
from perceptron_gui.i18n import _

_LENGTH = 8


def recent_files() -> list[Path]:
    names = (preferences().value(f"recent/{k}", "", type=str) for k in range(_LENGTH))
    return [Path(str(name)) for name in names if name]


def remember(path: Path) -> None:
    path = path.absolute()
    saved = preferences()
    saved.setValue("folder", str(path.parent))  # also of a file that no dialog chose
    paths = [path, *(other for other in recent_files() if other != path)]
    for k, each in enumerate(paths[:_LENGTH]):
        saved.setValue(f"recent/{k}", str(each))


class RecentMenu(QMenu):
    def __init__(self, parent: QMenu, open_path: Callable[[Path], None]) -> None:
        super().__init__(_("Open recent"), parent)
        self._open_path = open_path
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        paths = recent_files()
        for path in paths:
            text = f"{path.name}  ({path.parent})".replace("&", "&&")
            self.addAction(text, partial(self._open_path, path))
        if paths:
            self.addSeparator()
            self.addAction(_("Clear this list"), lambda: preferences().remove("recent"))
        else:
            self.addAction(_("No files yet")).setEnabled(False)
