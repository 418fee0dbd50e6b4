"""Marks that the monkey types into the text fields of any dialog, and finds again anywhere."""

import re
from typing import NamedTuple

from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QInputDialog,
    QLineEdit,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)

from perceptron_gui.gui.lecture.dialog import LectureDialog

TEXT_FIELDS = (QLineEdit, QPlainTextEdit, QTextEdit)


class Mark(NamedTuple):
    digits: str

    @classmethod
    def numbered(cls, number):
        return cls(f"77{number:05}9")

    @property
    def text(self):
        """It suits a field for words and one for a number."""
        return f"98.{self.digits}"


def marks_in(*things):
    return set(map(Mark, re.findall(r"77\d{5}9", repr(things))))


def text_fields(dialog):
    """Without the editors that Qt puts inside other controls."""
    fields = [each for each in dialog.findChildren(QWidget) if isinstance(each, TEXT_FIELDS)]
    return [
        field
        for field in fields
        if field.window() is dialog
        and not field.isReadOnly()
        and not isinstance(field.parent(), QAbstractSpinBox | QComboBox)
        and not isinstance(field.parent().parent(), QAbstractItemView)
    ]


def marks_shown(dialog):
    fields = text_fields(dialog)
    return marks_in([field.property("plainText") or field.property("text") for field in fields])


def is_given_up(dialog):
    """Whoever cancels a one-line prompt does not want that line."""
    return isinstance(dialog, QInputDialog | LectureDialog) and not dialog.result()
