"""A challenge's goal and limits in words, each with its present value and a tick."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel

from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.gui.kit.widgets import Readout, column, label
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _
from perceptron_gui.lessons.challenge import (
    LIMITS,
    Challenge,
    show_goal_value,
    wanted_in_words,
)


class _Progress(NamedTuple):
    challenge: Challenge
    values: list[str]  # one for each condition of the goal
    ticks: list[bool]
    met: bool


def _progress(challenge: Challenge, frame: Frame) -> _Progress:
    values = []
    ticks = []
    for condition in challenge.goal:
        value = challenge.value(condition.figure, frame.run)
        values.append(show_goal_value(condition.figure, value))
        ticks.append(condition.is_reached_by(value))
    return _Progress(challenge, values, ticks, met=all(ticks) and challenge.is_met(frame.run))


def _goal_texts(challenge: Challenge) -> list[str]:
    return [
        f"{challenge.figure_title(each.figure)}\n{wanted_in_words(each)}".strip()
        for each in challenge.goal
    ]


class GoalList(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._challenge: Challenge | None = None
        self._card: QFrame | None = None
        self._pace = Pace()
        self._marks: list[QLabel] = []
        self.values: list[Readout] = []
        self.ticks: list[bool] = []
        self.heading = Readout(bold=True)
        self.heading.setParent(self)
        self._box = column()
        self.setLayout(self._box)
        self.hide()

    def follow(self, challenge: Challenge | None) -> None:
        self.setVisible(bool(challenge and challenge.goal))
        if challenge is self._challenge:
            return
        if self._card:
            self._card.hide()
            self._card.deleteLater()
        self._challenge = challenge
        self._card = QFrame(self)
        self._marks = []
        self.values = []
        self.ticks = []
        px = theme().px
        self._card.setProperty("role", "card")
        grid = QGridLayout(self._card)
        grid.setContentsMargins(px(9), px(5), px(9), px(7))
        grid.setHorizontalSpacing(px(6))
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(1, 1)
        grid.addWidget(self.heading, 0, 0, 1, 3)
        self.heading.setText(_("Goal"))
        for k, text in enumerate(_goal_texts(challenge) if challenge else ()):
            mark = label()
            mark.setFixedWidth(px(16))
            value = Readout(right=True, bold=True)
            value.setFixedWidth(px(62))
            words = label(text, wrap=True)
            words.setContentsMargins(0, px(3), 0, 0)
            middle = Qt.AlignmentFlag.AlignVCenter
            grid.addWidget(mark, k + 1, 0, middle)
            grid.addWidget(words, k + 1, 1, middle)
            grid.addWidget(value, k + 1, 2, middle | Qt.AlignmentFlag.AlignRight)
            self._marks.append(mark)
            self.values.append(value)
        self._box.addWidget(self._card)
        self.controller.clock.refresh()

    def request(self) -> Compute | None:
        if self._challenge is None or self._pace.waits(self.controller.clock.playing):
            return None
        return partial(_progress, self._challenge)

    def draw(self, frame: Frame, progress: _Progress | None) -> None:
        if progress is None or progress.challenge is not self._challenge:
            return
        t = theme()
        self.heading.setText(_("The goal is met") if progress.met else _("Goal"))
        for readout, value in zip(self.values, progress.values, strict=True):
            readout.setText(value)
            # It only grows, so that the words beside it do not jitter.
            readout.setFixedWidth(max(readout.width(), readout.width_of(readout.entries)))
        if progress.ticks != self.ticks:
            self.ticks = progress.ticks
            goal = progress.challenge.goal
            for mark, holds, each in zip(self._marks, self.ticks, goal, strict=True):
                broken = each.figure in LIMITS and each.comparison.startswith("<")
                missed = icon("alert", t.danger) if broken else icon("radiobox-blank", t.muted)
                sign = icon("check-circle", t.good) if holds else missed
                mark.setPixmap(sign.pixmap(t.px(16), t.px(16)))
                mark.setAccessibleName(_("yes") if holds else _("no"))
