"""An exercise's task as students see it."""

from PySide6.QtWidgets import QLabel

from perceptron_gui.gui.panel_parts.task_panel import wrapped
from perceptron_gui.gui.tutor.passage import passage, plain_text
from perceptron_gui.lessons.text import as_typed


def has_markdown(text: str) -> bool:
    """A task without any is saved as plain text, which older programs can open too."""
    return _letters(plain_text(as_typed(text))) != _letters(text)


def task_label(text: str, markdown: bool) -> QLabel:
    return passage(as_typed(text)) if markdown else wrapped(text)


def _letters(text: str) -> str:
    return "".join(text.replace("\N{WORD JOINER}", "").split())
