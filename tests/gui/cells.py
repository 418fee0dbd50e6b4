"""Reading and working a table as a user does."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driver import LEFT, NO_MODIFIER


def column_of(table, title):
    column = table.header.index(title)
    return [table.model().index(row, column).data() for row in range(table.model().rowCount())]


def numbers_of(table, title):
    return [float(text.replace("−", "-")) for text in column_of(table, title)]


def click_cell(table, row, title, modifier=NO_MODIFIER, double=False):
    index = table.model().index(row, table.header.index(title))
    table.scrollTo(index)
    centre = table.visualRect(index).center()
    table.setFocus()
    QTest.mouseClick(table.viewport(), LEFT, modifier, centre)
    if double:
        QTest.mouseDClick(table.viewport(), LEFT, modifier, centre)


def press(user, *keys):
    """Through the window's own event queue, so that shortcuts get their chance at each key."""
    for key in keys:
        QTest.keyClick(user.window.windowHandle(), key)
        QApplication.processEvents()


def type_in_cell(user, table, row, title, text):
    click_cell(table, row, title)
    press(user, *text, Qt.Key.Key_Return)
    user.settle()


def pick(combo, text):
    combo.showPopup()
    combo.view().setCurrentIndex(combo.model().index(combo.findText(text), 0))
    QTest.keyClick(combo.view(), Qt.Key.Key_Return)
    combo.hidePopup()
    assert combo.currentText() == text
    combo.window().activateWindow()  # without a window manager, a popup keeps the keyboard
    QApplication.processEvents()


def prose(widget):
    return widget.toPlainText().replace("\xa0", " ")


def add_point(user, panel, x1, x2, name):
    pick(panel.entry.class_box, f"Class {name}")
    user.click(panel.entry.fields[0])
    panel.entry.fields[0].setFocus()
    press(user, *x1, Qt.Key.Key_Return, *x2, Qt.Key.Key_Return)
    user.settle()
