"""The main window. Its state lives in the controller, so its contents can be rebuilt at will."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from perceptron_gui.gui.actions import Actions
from perceptron_gui.gui.documents.dialog_parts import dragged_files
from perceptron_gui.gui.documents.documents import Documents
from perceptron_gui.gui.exercises.exercises import Exercises
from perceptron_gui.gui.kit.keys import ENTER_KEYS
from perceptron_gui.gui.kit.preferences import is_on, preferences
from perceptron_gui.gui.kit.theme import apply_theme, theme
from perceptron_gui.gui.language import NO_FONT, apply_language, has_font
from perceptron_gui.gui.lecture.lectures import Lectures
from perceptron_gui.gui.panel_parts.audience import HiddenFromAudience
from perceptron_gui.gui.panels.boundary.panel import BoundaryPanel
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.tutor.tutor import Tutor
from perceptron_gui.gui.workspace import Workspace

_SIZE = QSize(1366, 768)
_TITLE_BAR = 30
_RETRY_MS = 300


class Window(QMainWindow):
    def __init__(self, controller: Controller | None = None) -> None:
        super().__init__()
        self.controller = controller or Controller()
        self.documents = Documents(self.controller, self)
        self.tutor = Tutor(self.controller, self)
        self.exercises = Exercises(self.controller, self, self.documents)
        self.lectures = Lectures(self.controller, self, self.documents)
        self.lectures.presenting_wanted.connect(self._set_presenting)
        self._rebuilding = QTimer(self, singleShot=True)  # many changes in a row make one rebuild
        self._rebuilding.timeout.connect(self._rebuild)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self.setAcceptDrops(True)
        self._build()
        self._default_size()
        if preferences().contains("layout/window"):
            self.restoreGeometry(preferences().value("layout/window"))
        self._present()

    @property
    def boundary(self) -> BoundaryPanel:
        return self.workspace.area.boundary

    def prefer(self, key: str, value: object) -> None:
        """Change the language, the theme or presentation mode. None takes a choice back."""
        if key == "language" and not has_font(str(value)):
            self.controller.notified.emit(NO_FONT)
            self.commands.named["en"].setChecked(True)
            return
        if value is None:
            preferences().remove(key)
        else:
            preferences().setValue(key, value)
        if key == "language":
            apply_language(str(value))
        self._rebuilding.start()  # not while a menu that goes is still at work

    def reset_layout(self) -> None:
        self.controller.view.choose(hidden=frozenset(), maximised=None, details=None)
        self.prefer("presenting", False)
        self.showNormal()
        self._default_size()

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter and Ctrl+letter start work, so they act once, however long they are held."""
        if not (isinstance(event, QKeyEvent) and event.isAutoRepeat()):
            return False
        control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        letter = Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z
        return event.key() in ENTER_KEYS or (control and letter)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dragged_files(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = dragged_files(event)
        # Later, so that a question does not hold up the program that the file came from.
        QTimer.singleShot(0, self, lambda: self.documents.open_paths(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.documents.confirm_close():
            event.ignore()
            return
        self.lectures.presenter.end()  # which keeps what was changed live
        preferences().setValue("layout/window", self.saveGeometry())
        self.controller.close()

    def _set_presenting(self, presenting: bool) -> None:
        self.prefer("presenting", presenting)

    def _follow_system(self) -> None:
        if is_on("dark") == theme().dark:
            return
        # A rebuild would delete the widgets that an open menu, a question or an export works for.
        waiting = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        if waiting or self.thread().loopLevel() > 1:
            QTimer.singleShot(_RETRY_MS, self, self._follow_system)
        else:
            self._rebuilding.start()

    def _build(self) -> None:
        self.commands = Actions(
            self.controller, self, self.documents, self.tutor, self.exercises, self.lectures
        )
        self.commands.preferred.connect(self.prefer)
        self.commands.layout_reset.connect(self.reset_layout)
        self.workspace = Workspace(self.controller, self.commands.named)
        self.setCentralWidget(self.workspace)
        self._menu_bar_guard = HiddenFromAudience(self.controller, self.menuBar())
        self.tutor.attach()
        self.exercises.attach()
        self.lectures.attach()
        self.boundary.canvas.setFocus()

    def _rebuild(self) -> None:
        self.controller.editor.interrupted.emit()
        self.workspace.hide()
        for menu in self.commands.menus.values():
            menu.deleteLater()
        self.menuBar().clear()
        self.menuBar().show()
        self._menu_bar_guard.deleteLater()
        self.commands.deleteLater()
        # Gone before the theme changes, or each of their widgets would be styled once more.
        self.takeCentralWidget()
        self.workspace.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        apply_theme(is_on("dark"), is_on("presenting"))
        self._build()
        self._present()

    def _present(self) -> None:
        """Presentation mode takes the whole screen."""
        if theme().presenting != self.isFullScreen():
            self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _default_size(self) -> None:
        room = self.screen().availableSize()
        self.resize(_SIZE.expandedTo(room * 0.85).boundedTo(room))
        if self.height() + _TITLE_BAR > room.height():
            self.setWindowState(Qt.WindowState.WindowMaximized)
