"""Works the File menu and answers its dialogs, with mouse and key events."""

from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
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

CELLS = "height\tweight\tkind\n1.5\t2.5\ta\n2.5\t1.5\tb\n3.5\t0.5\tb\n"


def accept_preview(user):
    user.until(lambda: isinstance(QApplication.activeModalWidget(), ImportDialog))
    QApplication.activeModalWidget().accept()


def submenu_of(action, window):
    # Not `action.menu()`: PySide6 6.10 then takes the menu for deleted when `action` is let go.
    return next((m for m in window.findChildren(QMenu) if m.menuAction() is action), None)


def _length(action):
    return len(action.text())


def choose(window, *texts):
    """Go down the File menu by the shortest entries that begin with `texts`."""
    menu = window.commands.menus["file"]
    for text in texts:
        menu.aboutToShow.emit()
        action = min((a for a in menu.actions() if a.text().startswith(text)), key=_length)
        menu = submenu_of(action, window)
    action.trigger()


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
            QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        else:
            waiting.extend([] if given == "escape" else [f"unexpected dialog: {texts}"])
            QTest.keyClick(dialog, Qt.Key.Key_Escape)

    timer = QTimer(interval=5)
    timer.timeout.connect(answer)
    timer.start()
    try:
        yield texts
    finally:
        timer.stop()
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


@contextmanager
def discarding():
    """For setting a scene: any unsaved work is given up."""

    def answer():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            box.findChild(QAbstractButton, "discard").click()

    timer = QTimer(interval=5)
    timer.timeout.connect(answer)
    timer.start()
    try:
        yield
    finally:
        timer.stop()
