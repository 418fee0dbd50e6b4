"""Random mouse and key events for any of Qt's controls."""

import re
from collections import Counter

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QSlider,
    QSpinBox,
    QTableView,
    QWidget,
)
from shiboken6 import isValid

from perceptron_gui.i18n import _
from tests.gui.answers import submenu_of

Key, Button, Modifier = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier
ARROWS = (Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down)
MODIFIERS = (Modifier.NoModifier, Modifier.ShiftModifier, Modifier.ControlModifier)
TEXTS = ("0", "1", "2", "10", "30", "0.5", "0,03", "1e-3", "-1", "", "x", "1e300", "<b>=1", "3,4")
_CONTROLS = (
    QAbstractButton,
    QComboBox,
    QLineEdit,
    QSlider,
    QSpinBox,
    QAbstractItemView,
    QGraphicsView,
)
_WHERE_POINTS_ARE_ERASED = ("BoundaryPanel", "PicturesPanel", "PointsPanel")
_REPLACEMENTS = ("change of data", "change of the compared runs", "fix")


def is_usable(widget):
    """A lecture that ends builds the widgets anew, also in the middle of a move."""
    return isValid(widget) and widget.isVisible() and widget.isEnabled()


def entries_of(menu, window):
    """Those that can be chosen while it is open, with those of its submenus."""
    menu.aboutToShow.emit()
    enabled = [action for action in menu.actions() if action.isEnabled() and action.text()]
    menu.aboutToHide.emit()
    for action in enabled:
        if submenu := submenu_of(action, window):
            yield from entries_of(submenu, window)
        else:
            yield action


def _name_of(control):
    """Of a widget or a menu entry. It stays the same when the window is built anew."""
    text = control.property("accessibleName") or control.property("text") or ""
    owner = control.parent()
    return type(owner), owner and owner.property("title"), type(control), re.sub(r"\d+", "", text)


class Hands:
    def __init__(self, random, pace):
        self.random = random
        self._pace = pace
        self._chosen = Counter()
        self.edited = False  # this action is the user's own edit, so what it erases is not lost

    def poke(self, within):
        widgets = within.findChildren(QWidget)
        if usable := [each for each in widgets if isinstance(each, _CONTROLS) and is_usable(each)]:
            self.work(self._choose(usable))

    def _choose(self, controls):
        """It much prefers those that it has seldom chosen, so that it gets round to all."""
        names = list(map(_name_of, controls))
        weights = [(1 + self._chosen[name]) ** -4 for name in names]
        [number] = self.random.choices(range(len(controls)), weights)
        self._chosen[names[number]] += 1
        return controls[number]

    def work(self, widget):
        self.touch(widget)
        if isinstance(widget, QComboBox):
            index = self.random.randrange(max(1, widget.count()))
            if widget.model().flags(widget.model().index(index, 0)) & Qt.ItemFlag.ItemIsEnabled:
                widget.setCurrentIndex(index)
                widget.activated.emit(index)
        elif isinstance(widget, QLineEdit | QSpinBox):
            self.type(widget)
        elif isinstance(widget, QTableView):
            self.drag(widget.viewport())
            QTest.keyClick(widget, Key.Key_F2)
            if editor := widget.viewport().findChild(QLineEdit):
                self.type(editor)
        elif isinstance(widget, QAbstractButton):
            QTest.mouseClick(widget, Button.LeftButton, pos=QPoint(8, widget.height() // 2))
        elif isinstance(widget, QGraphicsView | QAbstractItemView):
            self.drag(widget.viewport())
        else:
            self.drag(widget)

    def work_one_of(self, *widgets):
        """Of those that the user could reach."""
        if usable := list(filter(is_usable, widgets)):
            self.work(self.random.choice(usable))

    def touch(self, widget):
        while widget:
            self.edited |= type(widget).__name__ in _WHERE_POINTS_ARE_ERASED
            widget = widget.parentWidget()

    def type(self, field, text=None):
        field.selectAll()
        QTest.keyClick(field, Key.Key_Delete)
        QTest.keyClicks(field, text or self.random.choice(TEXTS))
        QTest.keyClick(field, Key.Key_Return)

    def somewhere(self, widget):
        return QPoint(*(self.random.randint(1, max(1, s - 1)) for s in widget.size().toTuple()))

    def drag(self, widget, at=None):
        button = self.random.choice([Button.LeftButton] * 3 + [Button.RightButton])
        at = at or self.somewhere(widget)
        QTest.mousePress(widget, button, pos=at)
        for _move in range(self.random.choice((0, 0, 1, 4))):
            QTest.mouseMove(widget, at := self.somewhere(widget))
        QTest.mouseRelease(widget, button, pos=at)

    def drag_slowly(self, widget, at):
        """Frames arrive while the button is down."""
        QTest.mousePress(widget, Button.LeftButton, pos=at)
        for _move in range(self.random.randint(1, 3)):
            at = at + QPoint(self.random.randint(-40, 40), self.random.randint(-40, 40))
            QTest.mouseMove(widget, at)
            self._pace.pause()
        QTest.mouseRelease(widget, Button.LeftButton, pos=at)

    def pick_from(self, menus, window):
        quit_action = window.commands.named["quit"]  # the move `close` does that
        entries = [entry for menu in menus for entry in entries_of(menu, window)]
        if entries := [entry for entry in entries if entry is not quit_action]:
            self.trigger(self._choose(entries), window)

    def trigger(self, action, window):
        """Undo takes back the user's own edit, but may not lose work across a replacement."""
        named = window.commands.named
        if action in (named["undo"], named["redo"]):
            self.edited = not any(_(label) in action.text() for label in _REPLACEMENTS)
        action.trigger()
