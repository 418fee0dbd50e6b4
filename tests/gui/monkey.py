"""A seeded monkey that works every control of the real window, and answers its dialogs."""

import gc
import random
from collections import Counter

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QSlider,
    QSpinBox,
    QTableView,
    QWidget,
)

from perceptron_gui.gui.app import open_window
from perceptron_gui.gui.panel_parts.waiting import WaitDialog
from tests.gui.answers import submenu_of

Key, Button = Qt.Key, Qt.MouseButton
TEXTS = ("0", "1", "2", "10", "30", "0.5", "0,03", "1e-3", "-1", "", "x", "1e300", "<b>=1", "3,4")
KEYS = (Key.Key_Space,) * 4 + (
    *(Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Return, Key.Key_Delete, Key.Key_Tab),
    *(Key.Key_E, Key.Key_Plus, Key.Key_Minus, Key.Key_1, Key.Key_2, Key.Key_Escape),
)
TABLE = "a;b;kind\n1;2;是\n2;1,5;否\n3;3;是\n4;;否\n5;1;否\n"


class Monkey:
    def __init__(self, seed, folder):
        self.random, self.folder, self.done = random.Random(seed), folder, Counter()
        (folder / "table.csv").write_text(TABLE, encoding="utf-8")
        self.window = open_window("en")
        self._answering = QTimer(interval=20)
        self._answering.timeout.connect(self._answer)
        self._answering.start()

    def play(self, actions):
        moves = {self.draw: 5, self.poke: 10, self.key: 3, self.menu: 3, self.undo: 1.5}
        moves |= {self.scrub: 1, self.save_or_open: 0.3, self.close: 0.05}
        for count in range(actions):
            move = self.random.choices(list(moves), list(moves.values()))[0]
            self.done[move.__name__] += 1
            if not self.window.isActiveWindow():
                self.window.activateWindow()
            move()
            QTest.qWait(self.random.choice((1, 1, 1, 20)))
            while QApplication.activeModalWidget() or QApplication.activePopupWidget():
                QTest.qWait(5)
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if count % 100 == 0:
                gc.collect()

    def stop(self):
        self._answering.stop()
        self.window.controller.close()
        self.window.hide()
        self.window.deleteLater()

    def draw(self):
        self._drag(self.window.boundary.canvas.viewport())

    def scrub(self):
        self._drag(self.window.workspace.timeline.slider)

    def undo(self):
        self.window.commands.named[self.random.choice(("undo", "undo", "redo"))].trigger()

    def key(self):
        modifier = self.random.choice(
            [Qt.KeyboardModifier(0)] * 4 + [Qt.KeyboardModifier.ShiftModifier]
        )
        QTest.keyClick(self.window.focusWidget() or self.window, self.random.choice(KEYS), modifier)

    def menu(self):
        QApplication.clipboard().setText(self.random.choice((TABLE, "x")))
        self._pick_from(self.random.choice(list(self.window.commands.menus.values())))

    def save_or_open(self):
        path = self.folder / "work.perceptron"
        if path.exists() and self.random.random() < 0.5:
            self.window.documents.open_path(path)
        else:
            assert self.window.documents.save_to(path)

    def close(self):
        self.window.controller.set_playing(True)
        QTest.qWait(20)
        if self.window.close():
            self.window.deleteLater()
            self.window = open_window()

    def poke(self, within=None):
        kinds = (
            QAbstractButton,
            QComboBox,
            QLineEdit,
            QSlider,
            QSpinBox,
            QTableView,
            QGraphicsView,
        )
        widgets = (within or self.window).findChildren(QWidget)
        usable = [w for w in widgets if isinstance(w, kinds) and w.isVisible() and w.isEnabled()]
        if not usable:
            return
        widget = self.random.choice(usable)
        if isinstance(widget, QComboBox):
            index = self.random.randrange(max(1, widget.count()))
            if widget.model().flags(widget.model().index(index, 0)) & Qt.ItemFlag.ItemIsEnabled:
                widget.setCurrentIndex(index)
                widget.activated.emit(index)
        elif isinstance(widget, QLineEdit | QSpinBox):
            self._type(widget)
        elif isinstance(widget, QTableView):
            self._drag(widget.viewport())
            QTest.keyClick(widget, Key.Key_F2)
            if editor := widget.viewport().findChild(QLineEdit):
                self._type(editor)
        elif isinstance(widget, QAbstractButton):
            QTest.mouseClick(widget, Button.LeftButton, pos=QPoint(8, widget.height() // 2))
        else:
            self._drag(widget.viewport() if isinstance(widget, QGraphicsView) else widget)

    def _type(self, field):
        field.selectAll()
        QTest.keyClick(field, Key.Key_Delete)
        QTest.keyClicks(field, self.random.choice(TEXTS))
        QTest.keyClick(field, Key.Key_Return)

    def _drag(self, widget):
        def somewhere():
            return QPoint(*(self.random.randint(1, max(1, s - 1)) for s in widget.size().toTuple()))

        button, at = self.random.choice([Button.LeftButton] * 3 + [Button.RightButton]), somewhere()
        QTest.mousePress(widget, button, pos=at)
        for _ in range(self.random.choice((0, 0, 1, 4))):
            QTest.mouseMove(widget, at := somewhere())
        QTest.mouseRelease(widget, button, pos=at)

    def _pick_from(self, menu):
        menu.aboutToShow.emit()
        quit_action = self.window.commands.named["quit"]  # `close` does that
        actions = [a for a in menu.actions() if a.isEnabled() and a.text() and a is not quit_action]
        if actions:
            action = self.random.choice(actions)
            if submenu := submenu_of(action, self.window):
                self._pick_from(submenu)
            else:
                action.trigger()

    def _answer(self):
        # From a timer of its own, because the answer may open the next dialog.
        QTimer.singleShot(0, self._answering, self._answer_now)

    def _answer_now(self):
        if popup := QApplication.activePopupWidget():
            popup.close()
            if isinstance(popup, QMenu):
                self._pick_from(popup)
        elif isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            name = f"out{self.done.total()}" if saving else self.random.choice(self._files())
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder / name))
            dialog.done(self.random.random() < 0.8)
        elif dialog and self.random.random() < 0.1:
            dialog.reject() if isinstance(dialog, WaitDialog) else dialog.close()
        elif dialog and not isinstance(dialog, WaitDialog):
            self.poke(dialog)

    def _files(self):
        return sorted(path.name for path in self.folder.iterdir())
