"""A challenge's goal and limits in words, each with its present value and a tick."""

from functools import partial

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
    GOAL_FIGURES,
    LIMITS,
    Challenge,
    show_goal_value,
    wanted_in_words,
)
from perceptron_gui.lessons.figures import LessonState, value_of

_Progress = tuple[Challenge, list[tuple[str, bool]], bool]  # each value and tick; all is met


def _progress(challenge: Challenge, frame: Frame) -> _Progress:
    state = LessonState(frame.run, challenge.given)
    parts = [
        (show_goal_value(each.figure, value_of(each.figure, state)), each.holds(state))
        for each in challenge.goal
    ]
    return challenge, parts, all(holds for _value, holds in parts) and challenge.is_met(frame.run)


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
        self._challenge, self._card = challenge, QFrame(self)
        self._marks, self.values, self.ticks = [], [], []
        px = theme().px
        self._card.setProperty("role", "card")
        grid = QGridLayout(self._card)
        grid.setContentsMargins(px(9), px(5), px(9), px(7))
        grid.setHorizontalSpacing(px(6))
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(1, 1)
        grid.addWidget(self.heading, 0, 0, 1, 3)
        self.heading.setText(_("Goal"))
        for k, condition in enumerate(challenge.goal if challenge else ()):
            mark, value = label(), Readout(right=True, bold=True)
            mark.setFixedWidth(px(16))
            value.setFixedWidth(px(62))
            words = label(wrap=True)
            name = _(GOAL_FIGURES[condition.figure])
            words.setText(f"{name}\n{wanted_in_words(condition)}".strip())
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

    def draw(self, frame: Frame, computed: _Progress | None) -> None:
        if computed is None or computed[0] is not self._challenge:
            return
        t, (challenge, parts, met) = theme(), computed
        self.heading.setText(_("The goal is met") if met else _("Goal"))
        for readout, (value, _holds) in zip(self.values, parts, strict=True):
            readout.setText(value)
            # It only grows, so that the words beside it do not jitter.
            readout.setFixedWidth(max(readout.width(), readout.width_of(readout.entries)))
        if (ticks := [holds for _value, holds in parts]) != self.ticks:
            self.ticks = ticks
            for mark, holds, each in zip(self._marks, ticks, challenge.goal, strict=True):
                broken = each.figure in LIMITS and each.comparison.startswith("<")
                missed = icon("alert", t.danger) if broken else icon("radiobox-blank", t.muted)
                sign = icon("check-circle", t.good) if holds else missed
                mark.setPixmap(sign.pixmap(t.px(16), t.px(16)))
                mark.setAccessibleName(_("yes") if holds else _("no"))
