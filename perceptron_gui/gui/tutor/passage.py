"""A lesson's Markdown as a label."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QApplication, QLabel

from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    label,
)

# Spaces at which a line must not break: in "z = 0", "(3, 1)", "ln 2" and "90 %".
_TIES = re.compile(r" [=≈<>≥←] (?!\*\*)|(?<=[0-9₁]), (?=[^ ]+\))| %| [×/] |(?<=\S )[+−=≈] |\bln ")
_JOINTS = re.compile(r"(?<=/)(?=[∂n])|(?<=′)(?=\()")  # nor inside "∂L/∂b", "1/n" and "f′(z)"
_MARKDOWN = QTextDocument.MarkdownFeature.MarkdownNoHTML  # CommonMark, in which tags stay text


def _document(markdown: str) -> QTextDocument:
    document = QTextDocument()
    document.setDefaultFont(QApplication.font())
    unbroken = _TIES.sub(lambda tie: tie[0].replace(" ", "\N{NO-BREAK SPACE}"), markdown)
    unbroken = _JOINTS.sub("\N{WORD JOINER}", unbroken)
    document.setMarkdown(unbroken, _MARKDOWN)
    return document


def plain_text(markdown: str) -> str:
    return _document(markdown).toPlainText()


def passage(markdown: str, role: str = "") -> QLabel:
    document = _document(markdown)
    block = document.firstBlock()
    while block.isValid():
        form = block.blockFormat()
        form.setTopMargin(theme().px(7) if block.blockNumber() else 0)
        form.setBottomMargin(0)
        QTextCursor(block).setBlockFormat(form)
        block = block.next()
    made = label(role=role, wrap=True)
    made.setTextFormat(Qt.TextFormat.RichText)
    made.setText(document.toHtml())
    made.setAccessibleName(document.toPlainText())
    made.setMinimumWidth(1)  # a long word is cut rather than widening the page
    return made
