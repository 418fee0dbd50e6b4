"""Paragraphs of text that may change often."""

import html
from collections.abc import Iterable

from PySide6.QtWidgets import QFrame, QTextBrowser

from perceptron_gui.gui.kit.theme import theme


def paragraph(text: str, colour: str | None = None, bold: bool = False) -> str:
    """Plain text as HTML."""
    style = f"color: {colour or theme().ink}; font-weight: {'bold' if bold else 'normal'}"
    return f'<p style="{style}">{html.escape(text)}</p>'


class Prose(QTextBrowser):
    """Text that can be selected and copied, and that keeps its place when it changes."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._html = ""
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)
        self.document().setDocumentMargin(2)
        gap, indent = theme().px(4), theme().px(18)
        self.document().setDefaultStyleSheet(
            f"p {{ margin-top: 0; margin-bottom: {gap}px; }}"
            f".formula {{ margin-left: {indent}px; text-indent: -{indent}px; }}"
        )

    def show_paragraphs(self, paragraphs: Iterable[str]) -> None:
        text = "".join(paragraphs)
        if text != self._html:
            self._html = text
            place = self.verticalScrollBar().value()
            self.setHtml(text)
            self.document().size()  # lays it out, so that the scroll bar has its range
            self.verticalScrollBar().setValue(place)
