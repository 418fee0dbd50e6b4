"""The main window. Its state lives in the controller, so its contents can be rebuilt at will."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow, QSplitter

from perceptron_gui.gui.actions import Actions
from perceptron_gui.gui.documents.documents import Documents
from perceptron_gui.gui.kit.preferences import is_on, preferences
from perceptron_gui.gui.kit.theme import apply_theme
from perceptron_gui.gui.language import NO_FONT, apply_language, has_font
from perceptron_gui.gui.panels.boundary.panel import BoundaryPanel
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.tutor.tutor import Tutor
from perceptron_gui.gui.workspace import Workspace

_SIZE = QSize(1366, 768)
_TITLE_BAR = 30


class Window(QMainWindow):
    def __init__(self, controller: Controller | None = None) -> None:
        super().__init__()
        self.controller = controller or Controller()
        self.documents = Documents(self.controller, self)
        self.tutor = Tutor(self.controller, self)
        self._rebuilding = QTimer(self, singleShot=True)  # many changes in a row make one rebuild
        self._rebuilding.timeout.connect(self._rebuild)
        self.setAcceptDrops(True)
        self._build()
        self._default_size()
        self._restore_layout()

    @property
    def boundary(self) -> BoundaryPanel:
        return self.workspace.plots.boundary

    def prefer(self, key: str, value: object) -> None:
        """Change the language, the theme or presentation mode."""
        if key == "language" and not has_font(str(value)):
            self.controller.notified.emit(NO_FONT)
            self.commands.named["en"].setChecked(True)
            return
        preferences().setValue(key, value)
        if key == "language":
            apply_language(str(value))
        self._rebuilding.start()  # not while a menu that goes is still at work

    def reset_layout(self) -> None:
        self.workspace.drawer.open(None)
        self.showNormal()
        self._default_size()
        self.workspace.share_out()

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter and Ctrl+letter start work, so they act once, however long they are held."""
        if not (isinstance(event, QKeyEvent) and event.isAutoRepeat()):
            return False
        control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        letter = Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z
        return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or (control and letter)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        # Later, so that a question does not hold up the program that the file came from.
        QTimer.singleShot(0, self, lambda: self.documents.open_path(path))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.documents.confirm_close():
            event.ignore()
            return
        self._save_layout()
        self.controller.close()

    def _build(self) -> None:
        self.commands = Actions(self.controller, self, self.documents, self.tutor)
        self.commands.preferred.connect(self.prefer)
        self.commands.layout_reset.connect(self.reset_layout)
        self.workspace = Workspace(self.controller, self.commands.named)
        self.setCentralWidget(self.workspace)
        self.tutor.attach()
        self.boundary.canvas.setFocus()

    def _rebuild(self) -> None:
        self.controller.interrupted.emit()
        old, old_boundary = self.workspace, self.boundary
        self._save_layout()
        old.hide()
        for menu in self.commands.menus.values():
            menu.deleteLater()
        self.menuBar().clear()
        self.commands.deleteLater()
        apply_theme(is_on("dark"), is_on("presenting"))
        self._build()
        self._restore_panels()
        self.boundary.canvas.look_like(old_boundary.canvas)

    def _default_size(self) -> None:
        room = self.screen().availableSize()
        self.resize(_SIZE.expandedTo(room * 0.85).boundedTo(room))
        if self.height() + _TITLE_BAR > room.height():
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _splitters(self) -> dict[str, QSplitter]:
        plots = self.workspace.plots
        return {"curves": plots.curves, "plots": plots, "stack": self.workspace.stack}

    def _save_layout(self) -> None:
        saved = preferences()
        saved.setValue("layout/window", self.saveGeometry())
        saved.setValue("layout/tab", self.workspace.drawer.current or "")
        for name, splitter in self._splitters().items():
            saved.setValue(f"layout/{name}", splitter.saveState())

    def _restore_layout(self) -> None:
        if preferences().contains("layout/window"):
            self.restoreGeometry(preferences().value("layout/window"))
            self._restore_panels()

    def _restore_panels(self) -> None:
        saved, drawer = preferences(), self.workspace.drawer
        tab = str(saved.value("layout/tab"))
        drawer.open(tab if tab in drawer.tabs else None)
        for name, splitter in self._splitters().items():
            splitter.restoreState(saved.value(f"layout/{name}"))
