"""The bar with Play and its neighbours, and the timeline."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFont, QResizeEvent
from PySide6.QtWidgets import QSlider, QToolButton, QWidget

from perceptron_gui.gui.kit.slider_field import JumpSlider
from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.gui.kit.widgets import Readout, explain, label, row, show_name, tool_button
from perceptron_gui.gui.state.clock import SPEEDS
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

BUTTONS = ("play", "back", "step", "epoch", "reset", "new_start")
_NAMED_FIRST = ("play", "step", "back", "reset", "epoch", "new_start")
_WITHOUT_NAMES = 850  # pixels


def _speed_name(speed: float) -> str:
    if speed == SPEEDS[-1]:
        return _("Top speed")
    if speed == 1:
        return _("1 step a second")
    return _("{count} steps a second").format(count=f"{round(speed, -1 if speed > 10 else 0):g}")


class Transport(QWidget):
    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._controller = controller
        self.buttons: dict[str, QToolButton] = {}
        for name in BUTTONS:
            action = actions[name]
            self.buttons[name] = tool_button(
                action.iconText(), action.toolTip(), action.trigger, symbol=action.data()
            )
        self.buttons["play"].setProperty("role", "primary")
        self.buttons["play"].setFixedWidth(theme().px(96))
        self.speed = QSlider(Qt.Orientation.Horizontal)
        self.speed.setMaximum(len(SPEEDS) - 1)
        self.speed.setPageStep(1)
        self.speed.setFixedWidth(theme().px(100))
        explain(
            self.speed, _("Speed"), _("How fast Play trains. Try the far right on the spirals.")
        )
        self._speed_text = label(role="note")
        advance = self._speed_text.fontMetrics().horizontalAdvance
        self._speed_text.setFixedWidth(max(advance(_speed_name(each)) for each in SPEEDS) + 4)
        self.status = Readout(right=True)
        font = QFont(self.status.font())
        font.setPixelSize(theme().px(14))
        self.status.setFont(font)
        self.sidebar_button = tool_button(
            _("Show or hide the settings"), "", actions["show_sidebar"].trigger, symbol="tune"
        )
        self.sidebar_button.setVisible(False)
        layout = row(*self.buttons.values(), self.speed, self._speed_text, self.status, margin=5)
        layout.insertSpacing(len(BUTTONS), 12)
        layout.insertWidget(0, self.sidebar_button)
        self.setLayout(layout)
        self.speed.valueChanged.connect(self._set_speed)
        controller.clock.playing_changed.connect(self._show_playing)
        controller.clock.frame_ready.connect(self._show_frame)
        controller.clock.delay_changed.connect(self._drop_outdated)
        controller.view.changed.connect(self._show_speed)
        self._show_speed()
        self._show_playing()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The buttons' names make way for the loss and the accuracy, the rarest first."""
        spare = self.width() - theme().px(_WITHOUT_NAMES)
        for name in sorted(BUTTONS, key=_NAMED_FIRST.index):
            button = self.buttons[name]
            spare -= button.fontMetrics().horizontalAdvance(button.text()) + theme().px(8)
            show_name(button, spare >= 0 or name == "play")

    def _set_speed(self, index: int) -> None:
        self._controller.view.choose(speed=SPEEDS[index])

    def _show_speed(self) -> None:
        speed = self._controller.view.options.speed
        self.speed.setValue(SPEEDS.index(speed))
        self._speed_text.setText(_speed_name(speed))

    def _show_playing(self) -> None:
        playing, button = self._controller.clock.playing, self.buttons["play"]
        button.setText(_("Pause") if playing else _("Play"))
        button.setAccessibleName(button.text())
        button.setIcon(icon("pause" if playing else "play", theme().on_accent))

    def _drop_outdated(self) -> None:
        frame = self._controller.clock.frame
        if frame and not frame.shows(self._controller.run):
            self.status.setText("")

    def _show_frame(self, frame: Frame) -> None:
        parts = frame.summary
        held_out = frame.held_out_summary * self._controller.view.options.validation
        without_loss = [parts[0], *parts[2:]] if frame.problem.dataset.regression else parts
        versions = [parts + held_out, without_loss + held_out, without_loss]
        self.status.set_entries(*([(None, "  ·  ".join(each) + " ")] for each in versions))


class Timeline(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.slider = JumpSlider()
        explain(self.slider, _("Timeline"), _("Drag to any earlier step. Every panel follows."))
        self.position = Readout(theme().muted, right=True)
        self.position.setFixedWidth(theme().px(200))
        self.setLayout(row(label(_("Timeline"), "note"), self.slider, self.position, spacing=10))
        if layout := self.layout():
            layout.setContentsMargins(8, 2, 8, 2)
        self.slider.actionTriggered.connect(self._scrub)
        self.slider.sliderPressed.connect(self._scrub)
        controller.clock.frame_ready.connect(self._show_frame)

    def _scrub(self) -> None:
        self._controller.clock.go_to(self.slider.sliderPosition())

    def _show_frame(self, frame: Frame) -> None:
        step, last = frame.run.state.step, frame.run.head.step
        if not self.slider.isSliderDown():
            self.slider.setMaximum(last)
            self.slider.setPageStep(max(1, last // 10))
            self.slider.setValue(step)
        self.position.setText(_("Step {step:,} of {last:,}").format(step=step, last=last))
