"""Works the File menu and answers its dialogs, with mouse and key events."""

from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLineEdit,
    QListView,
    QMenu,
    QMessageBox,
)

from perceptron_gui.gui.documents.import_dialog import ImportDialog
from perceptron_gui.gui.panel_parts.waiting import WaitDialog
from tests.gui.driver import LEFT, NO_MODIFIER

CELLS = "height\tweight\tkind\n1.5\t2.5\ta\n2.5\t1.5\tb\n3.5\t0.5\tb\n"


def accept_preview(user):
    user.until(lambda: isinstance(QApplication.activeModalWidget(), ImportDialog))
    QApplication.activeModalWidget().accept()


def drop(widget, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    rest = (Qt.DropAction.CopyAction, data, LEFT, NO_MODIFIER)
    QApplication.sendEvent(widget, QDragEnterEvent(QPointF(9, 9), *rest))
    QApplication.sendEvent(widget, QDropEvent(QPointF(9, 9), *rest))


def submenu_of(action, window):
    # Not `action.menu()`: PySide6 6.10 then takes the menu for deleted when `action` is let go.
    return next((m for m in window.findChildren(QMenu) if m.menuAction() is action), None)


def choose(window, *texts):
    """Go down the File menu by the shortest entries that begin with `texts`."""
    menu = window.commands.menus["file"]
    for text in texts:
        menu.aboutToShow.emit()
        matches = [each for each in menu.actions() if each.text().startswith(text)]
        action = min(matches, key=lambda each: len(each.text()))
        menu = submenu_of(action, window)
    action.trigger()


@contextmanager
def _meanwhile(act):
    """Calls `act` again and again, also while a dialog has the event loop."""
    timer = QTimer(interval=5)
    timer.timeout.connect(act)
    timer.start()
    try:
        yield
    finally:
        timer.stop()


@contextmanager
def answering(*answers):
    """A path is typed into a file dialog, and a word is a button. Yields the texts shown."""
    waiting, texts = list(answers), []

    def answer():
        dialog = QApplication.activeModalWidget()
        if not isinstance(dialog, QFileDialog | QMessageBox):
            return
        given = waiting.pop(0) if waiting else None
        if isinstance(dialog, QMessageBox):
            texts.append(dialog.text())
        if isinstance(given, Path) and isinstance(dialog, QFileDialog):
            # Typing does this; a file that stayed selected would count for more than the text.
            dialog.findChild(QListView, "listView").clearSelection()
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            field.setText(str(given))
            QTest.keyClick(field, Qt.Key.Key_Return)
        elif isinstance(given, str) and (button := dialog.findChild(QAbstractButton, given)):
            QTest.mouseClick(button, LEFT)
        else:
            if given != "escape":
                waiting.append(f"unexpected dialog: {texts}")
            QTest.keyClick(dialog, Qt.Key.Key_Escape)

    with _meanwhile(answer):
        yield texts
    assert not waiting


@contextmanager
def filling(fill):
    """`fill` works the form that opens. The form is closed if it is still open then."""
    failures, done = [], []

    def work():
        dialog = QApplication.activeModalWidget()
        try:
            fill(dialog)
        except BaseException as error:
            failures.append(error)
        dialog.reject()
        done.append(True)

    QTimer.singleShot(0, work)
    yield
    if failures:
        raise failures[0]
    assert done


def discarding():
    """For setting a scene: any unsaved work is given up."""

    def answer():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            box.findChild(QAbstractButton, "discard").click()

    return _meanwhile(answer)


def cancelling():
    """Cancel is clicked as soon as the window asks to wait."""

    def cancel():
        if isinstance(dialog := QApplication.activeModalWidget(), WaitDialog):
            QTest.mouseClick(dialog.cancel_button, LEFT)

    return _meanwhile(cancel)


def hand_in(user, path, name, notes=""):
    def fill(dialog):
        QTest.keyClicks(dialog.name, name)
        QTest.keyClicks(dialog.notes, notes)
        with answering(path):
            user.click(dialog.save_button)
        assert not dialog.isVisible()

    with filling(fill):
        user.click(user.window.exercises.panel.hand_in_button)
    user.activate()
