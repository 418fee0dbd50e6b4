"""Formulas and remarks that follow the timeline, at a pace at which they can be read."""

import html
from collections.abc import Iterable
from time import perf_counter

from PySide6.QtWidgets import QFrame, QTextBrowser

from perceptron_gui.analysis.explain.notation import Formula, Line, short
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.state.frame import Frame

_READING_SECONDS = 0.08


class Pace:
    """Digits that change 60 times a second cannot be read, and are slow to draw."""

    def __init__(self) -> None:
        self._next = 0.0

    def skips(self, frame: Frame) -> bool:
        if frame.moving and perf_counter() < self._next:
            return True
        self._next = perf_counter() + _READING_SECONDS
        return False


def paragraph(text: str, colour: str | None = None, bold: bool = False) -> str:
    """Plain text as HTML."""
    style = f"color: {colour or theme().ink}; font-weight: {'bold' if bold else 'normal'}"
    return f'<p style="{style}">{html.escape(text)}</p>'


def worked(line: Line) -> str:
    """A remark, or a formula in symbols and then in numbers, as HTML."""
    if not isinstance(line, Formula):
        return paragraph(line, theme().muted)
    symbols = html.escape(f" = {line.symbols}") if line.symbols else ""
    # With spaces that do not break, a long line wraps between terms and before an equals sign.
    terms = html.escape(line.numbers).replace(" ", "&nbsp;").replace("&nbsp;+", " +")
    numbers = f' =&nbsp;<span style="color: {theme().accent}">{terms}</span>' if terms else ""
    return (
        f'<p class="formula"><b>{html.escape(line.name)}</b>{symbols}{numbers}'
        f" =&nbsp;<b>{short(line.value)}</b></p>"
    )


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
            self._html, place = text, self.verticalScrollBar().value()
            self.setHtml(text)
            self.document().size()  # lays it out, so that the scroll bar has its range
            self.verticalScrollBar().setValue(place)
