"""A lesson's Markdown as a label."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QApplication, QLabel

from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import label

# Spaces at which a line must not break: in "z = 0", "(3, 1)", "ln 2" and "90 %".
_TIES = re.compile(r" [=≈<>≥←] (?!\*\*)|(?<=[0-9₁]), (?=[^ ]+\))| %| [×/] |(?<=\S )[+−=≈] |\bln ")
_JOINTS = re.compile(r"(?<=/)(?=[∂n])|(?<=′)(?=\()")  # nor inside "∂L/∂b", "1/n" and "f′(z)"
_PHASE = re.compile(r"(?<=\*\*[1-4]) (?=[A-Z\u4e00-\u9fff])")  # nor in "3 Backward"
_CHINESE_TERM = re.compile(r"[\u4e00-\u9fff]{2,6}")  # nor, if it is bold, in a term
_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_MARKDOWN = QTextDocument.MarkdownFeature.MarkdownNoHTML  # CommonMark, in which tags stay text


def _document(markdown: str) -> QTextDocument:
    document = QTextDocument()
    document.setDefaultFont(QApplication.font())
    unbroken = _TIES.sub(lambda tie: tie[0].replace(" ", "\N{NO-BREAK SPACE}"), markdown)
    unbroken = _JOINTS.sub("\N{WORD JOINER}", unbroken)
    unbroken = _PHASE.sub("\N{NO-BREAK SPACE}", unbroken)
    document.setMarkdown(_with_whole_terms(unbroken), _MARKDOWN)
    return document


def _with_whole_terms(markdown: str) -> str:
    parts = markdown.split("**")
    for k in range(1, len(parts), 2):
        if _CHINESE_TERM.fullmatch(parts[k]):
            parts[k] = "\N{WORD JOINER}".join(parts[k])
        # CommonMark wants a space beside bold text that ends in punctuation. Chinese has none.
        beside = parts[k - 1][-1:] + "".join(parts[k + 1 : k + 2])[:1]
        if (
            k + 1 < len(parts)
            and _CHINESE.search(beside)
            and not (parts[k][:1] + parts[k][-1:]).isalnum()
        ):
            parts[k] = "\N{WORD JOINER}" + parts[k] + "\N{WORD JOINER}"
    return "**".join(parts)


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
