"""Finds the controls in a window, and reads its text."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsTextItem,
    QGraphicsView,
    QHeaderView,
    QLabel,
    QLineEdit,
    QSlider,
    QTabBar,
    QTableView,
    QTextEdit,
    QWidget,
)

CONTROLS = (
    QAbstractButton,
    QComboBox,
    QLineEdit,
    QAbstractSpinBox,
    QSlider,
    QTabBar,
    QTableView,
    QTextEdit,
)
# Names, keys and mathematics, which Chinese textbooks leave in Latin letters too.
LATIN = {
    *("sigmoid", "tanh", "relu", "leaky", "softmax", "adam", "rmsprop", "xavier", "and", "xor"),
    *("exp", "log", "sin", "max", "ctrl", "shift", "enter", "csv", "png", "svg", "gif", "python"),
    *("nesterov", "pytorch", "float", "dropout", "pdf"),
}


def controls(root):
    """Those in sight, without the parts that Qt puts inside a control."""
    found = [each for each in root.findChildren(QWidget) if isinstance(each, CONTROLS)]
    return [
        each
        for each in found
        if each.isVisible() and not isinstance(each.parent(), (*CONTROLS, QHeaderView))
    ]


def texts_of(widget):
    yield from (widget.accessibleName(), re.sub("<.*?>|&.*?;", " ", widget.toolTip()))
    if isinstance(widget, QLabel | QAbstractButton):
        yield re.sub("<.*?>", " ", widget.text())
    elif isinstance(widget, QLineEdit):
        yield widget.placeholderText()
    elif isinstance(widget, QTextEdit):
        yield widget.toPlainText()
    elif isinstance(widget, QComboBox):
        yield from (widget.placeholderText(), *map(widget.itemText, range(widget.count())))
    elif isinstance(widget, QTabBar):
        yield from map(widget.tabText, range(widget.count()))
    elif isinstance(widget, QGraphicsView):
        items = widget.scene().items()
        yield from (item.toPlainText() for item in items if isinstance(item, QGraphicsTextItem))
    elif isinstance(widget, QTableView):
        model = widget.model()
        for column in range(model.columnCount()):
            yield model.headerData(column, Qt.Orientation.Horizontal) or ""
            yield from (model.index(row, column).data() or "" for row in range(3))


AUTHORS = {"mazur", "nielsen", "goodfellow"}


def english_in(texts):
    words = re.compile(r"(?!step\()\b[a-z]{3,}", re.ASCII)  # step(z) is a function
    return {text for text in texts if set(words.findall(text.lower())) - LATIN - AUTHORS}
