"""The bar with Play and its neighbours, and the timeline."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSlider, QToolButton, QWidget

from perceptron_gui.gui.kit.slider_field import JumpSlider
from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.gui.kit.widgets import (
    Readout,
    attach_menu,
    boxed,
    explain,
    label,
    row,
    show_name,
    tool_button,
)
from perceptron_gui.gui.panel_parts.audience import HiddenFromAudience
from perceptron_gui.gui.panel_parts.locked_menus import LockedEntries
from perceptron_gui.gui.scoreboard import Scoreboard
from perceptron_gui.gui.state.clock import SPEEDS
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

_WITHOUT_NAMES = 790  # the pixels that the bar needs if its buttons show only their icons


def _speed_name(speed: float) -> str:
    if speed == SPEEDS[-1]:
        return _("Top speed")
    if speed == 1:
        return _("1 step a second")
    rounded = round(speed, -1) if speed > 10 else speed
    return _("{count} steps a second").format(count=f"{rounded:g}")


class Transport(QWidget):
    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._controller = controller
        px = theme().px
        self.buttons: dict[str, QToolButton] = {}
        for name in ("play", "back", "step", "reset", "epoch"):
            action = actions[name]
            self.buttons[name] = tool_button(
                action.iconText(), action.toolTip(), action.trigger, symbol=action.data()
            )
        self.buttons["play"].setProperty("role", "primary")
        self.buttons["play"].setFixedSize(px(96), px(32))
        show_name(self.buttons["play"], True)
        self.reset_menu = tool_button(_("Ways to start again"), symbol="chevron-down")
        self.reset_menu.setProperty("role", "stepper")
        attach_menu(self.reset_menu).addActions([actions["reset"], actions["new_start"]])
        LockedEntries(self.reset_menu.menu(), controller)
        self.speed = QSlider(Qt.Orientation.Horizontal)
        self.speed.setMaximum(len(SPEEDS) - 1)
        self.speed.setPageStep(1)
        self.speed.setFixedWidth(px(90))
        explain(
            self.speed, _("Speed"), _("How fast Play trains. Try the far right on the spirals.")
        )
        self._speed_text = label(role="note")
        advance = self._speed_text.fontMetrics().horizontalAdvance
        self._speed_text.setFixedWidth(max(advance(_speed_name(each)) for each in SPEEDS) + 4)
        self.scores = Scoreboard()
        self.sidebar_button = tool_button(
            _("Show or hide the settings"), "", actions["show_sidebar"].trigger, symbol="tune"
        )
        self.leave_button = tool_button(
            _("Leave presentation mode"), "", actions["presenting"].trigger, symbol="close"
        )
        self._lay_out()
        self.speed.valueChanged.connect(self._set_speed)
        controller.clock.playing_changed.connect(self._show_playing)
        controller.clock.frame_ready.connect(self._show_frame)
        controller.clock.delay_changed.connect(self._drop_outdated)
        controller.view.changed.connect(self._show_speed)
        controller.changed.connect(self._arrange)
        self._show_speed()
        self._show_playing()

    def _lay_out(self) -> None:
        buttons = self.buttons
        gap = theme().px(12)
        reset = row(buttons["reset"], self.reset_menu, spacing=0)
        rest = row(buttons["back"], buttons["step"], reset, self.speed, self._speed_text)
        rest.insertSpacing(3, gap)
        rest.addWidget(buttons["epoch"])  # last, so that nothing moves when it comes
        rarer = boxed(rest)
        layout = row(self.sidebar_button, buttons["play"], rarer, self.scores, self.leave_button)
        layout.setStretchFactor(self.scores, 1)
        layout.setContentsMargins(6, 2, gap, 2)
        self.setLayout(layout)
        self.sidebar_button.hide()
        self.leave_button.setVisible(theme().presenting)
        HiddenFromAudience(self._controller, rarer)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """The buttons' names make way for the scores, the rarest first."""
        in_lecture = self._controller.document.in_lecture  # which has a button to end it
        self.leave_button.setVisible(theme().presenting and not in_lecture)
        # Where one step is a whole epoch, the two buttons would do the same.
        has_batches = self._controller.run.problem.steps_per_epoch > 1
        asked = "epoch" in self._controller.locks.activity.press
        self.buttons["epoch"].setVisible(has_batches or asked)
        spare = self.width() - theme().px(_WITHOUT_NAMES)
        for name in ("step", "back", "reset", "epoch"):
            button = self.buttons[name]
            spare -= button.fontMetrics().horizontalAdvance(button.text()) + theme().px(8)
            show_name(button, spare >= 0)

    def _set_speed(self, index: int) -> None:
        self._controller.view.choose(speed=SPEEDS[index])

    def _show_speed(self) -> None:
        speed = self._controller.view.options.speed
        self.speed.setValue(SPEEDS.index(speed))
        self._speed_text.setText(_speed_name(speed))

    def _show_playing(self) -> None:
        playing = self._controller.clock.playing
        button = self.buttons["play"]
        button.setText(_("Pause") if playing else _("Play"))
        button.setAccessibleName(button.text())
        button.setIcon(icon("pause" if playing else "play", theme().on_accent))

    def _drop_outdated(self) -> None:
        frame = self._controller.clock.frame
        if frame and not frame.shows(self._controller.run):
            self.scores.show_scores([])

    def _show_frame(self, frame: Frame) -> None:
        self.scores.show_scores(frame.shown_scores(self._controller.view.options.validation))


class Timeline(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.slider = JumpSlider()
        explain(self.slider, _("Timeline"), _("Drag to any earlier step. Every panel follows."))
        self.position = Readout(theme().muted, right=True)
        self.position.setFixedWidth(theme().px(200))
        self._parts = boxed(row(label(_("Timeline"), "note"), self.slider, self.position))
        self._parts.hide()  # until there is a step to go back to
        self.setLayout(row(self._parts))
        self.setContentsMargins(8, 2, 8, 0)
        self.setFixedHeight(theme().px(22))
        self.slider.actionTriggered.connect(self._scrub)
        self.slider.sliderPressed.connect(self._scrub)
        controller.clock.frame_ready.connect(self._show_frame)

    def _scrub(self) -> None:
        self._controller.clock.go_to(self.slider.sliderPosition())

    def _show_frame(self, frame: Frame) -> None:
        step, last = frame.lineup.step, frame.lineup.last
        self._parts.setVisible(last > 0)
        if not self.slider.isSliderDown():
            self.slider.setMaximum(last)
            self.slider.setPageStep(max(1, last // 10))
            self.slider.setValue(step)
        self.position.setText(_("Step {step:,} of {last:,}").format(step=step, last=last))
