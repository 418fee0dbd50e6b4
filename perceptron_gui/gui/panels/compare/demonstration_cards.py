"""What Compare offers before there is anything to compare."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from perceptron_gui.analysis.compare.variants import PRESETS
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    column,
    draw_elided,
    explain,
    font_like,
    label,
    row,
    tool_button,
)
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _

_COLUMNS = 3


class Card(QToolButton):
    """A button with a title, and a question under it if there is room."""

    def __init__(self, title: str, question: str) -> None:
        super().__init__()
        self._title, self._question = title, question
        explain(self, title, question)
        self.setProperty("role", "switch")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMaximumHeight(theme().px(72))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme().px(80), theme().px(26))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        px = theme().px
        box = self.rect().toRectF().adjusted(px(8), px(4), -px(6), -px(2))
        with QPainter(self) as painter:
            painter.setFont(font_like(self, 13, bold=True))
            draw_elided(
                painter, box.adjusted(0, 0, 0, px(18) - box.height()), self._title, theme().ink
            )
            painter.setFont(font_like(self, 12))
            painter.setPen(QColor(theme().muted))
            rest, flags = box.adjusted(0, px(19), 0, 0), Qt.TextFlag.TextWordWrap
            if painter.boundingRect(rest, flags, self._question).height() <= rest.height():
                painter.drawText(rest, flags, self._question)


class DemonstrationCards(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.cards: dict[str, Card] = {}
        grid = QGridLayout()
        grid.setSpacing(theme().px(5))
        for k, (name, preset) in enumerate(PRESETS.items()):
            card = self.cards[name] = Card(_(preset.title), _(preset.demonstration.question))
            card.clicked.connect(partial(_demonstrate, controller, name))
            grid.addWidget(card, *divmod(k, _COLUMNS))
        heading = label(
            _("Or watch a demonstration. Your own experiment stays as it is."), "note", wrap=True
        )
        tip = _("Keep this run as it is. Then change something, and train both side by side.")
        self.keep_button = tool_button(
            _("Keep this run for comparison"),
            tip,
            controller.comparing.keep,
            symbol="pin-outline",
            with_text=True,
        )
        self.setLayout(
            column(heading, grid, row(self.keep_button, STRETCH), STRETCH, stretch=(0, 100))
        )
        self.setContentsMargins(0, theme().px(8), 0, 0)


def _demonstrate(controller: Controller, name: str, _checked: bool = False) -> None:
    controller.comparing.demonstrate(name)
