"""The bar with Play and its neighbours, and the timeline."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFont, QMouseEvent
from PySide6.QtWidgets import QSlider, QStyle, QToolButton, QWidget

from perceptron_gui.formatting import percent
from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.gui.kit.widgets import Readout, explain, label, row, tool_button
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.trainer import ONE_A_TICK, SPEEDS
from perceptron_gui.i18n import _

BUTTONS = ("play", "back", "step", "epoch", "reset", "new_start")


def _speed_name(speed: float) -> str:
    if speed == SPEEDS[-1]:
        return _("Top speed")
    if speed < ONE_A_TICK:
        text = _("1 step a second") if speed == 1 else _("{count} steps a second")
    else:
        text = _("1 step a tick") if speed == ONE_A_TICK else _("{count} steps a tick")
        speed /= ONE_A_TICK
    return text.format(count=f"{speed:g}")


class Transport(QWidget):
    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._controller = controller
        self.buttons: dict[str, QToolButton] = {}
        for name in BUTTONS:
            action = actions[name]
            with_text = name == "play" or not theme().presenting
            self.buttons[name] = tool_button(
                action.iconText(),
                action.toolTip(),
                action.trigger,
                symbol=action.data(),
                with_text=with_text,
            )
        self.buttons["play"].setProperty("role", "primary")
        self.buttons["play"].setFixedWidth(theme().px(96))
        self.speed = QSlider(Qt.Orientation.Horizontal)
        self.speed.setMaximum(len(SPEEDS) - 1)
        self.speed.setPageStep(1)
        self.speed.setFixedWidth(theme().px(100))
        self.speed.setValue(SPEEDS.index(controller.speed))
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
        layout = row(*self.buttons.values(), self.speed, self._speed_text, self.status, margin=5)
        layout.insertSpacing(len(BUTTONS), 12)
        self.setLayout(layout)
        self.speed.valueChanged.connect(self._set_speed)
        controller.playing_changed.connect(self._show_playing)
        controller.frame_ready.connect(self._show_frame)
        self._set_speed(self.speed.value())
        self._show_playing()

    def _set_speed(self, index: int) -> None:
        self._controller.speed = SPEEDS[index]
        self._speed_text.setText(_speed_name(SPEEDS[index]))

    def _show_playing(self) -> None:
        playing, button = self._controller.playing, self.buttons["play"]
        button.setText(_("Pause") if playing else _("Play"))
        button.setAccessibleName(button.text())
        button.setIcon(icon("pause" if playing else "play", theme().on_accent))

    def _show_frame(self, frame: Frame) -> None:
        versions = [parts := frame.summary]
        if len(frame.problem.validation.rows):
            share = percent(frame.score.validation_metric)
            versions = [[*parts, _("validation {share}").format(share=share)], parts]
        self.status.set_entries(*([(None, "  ·  ".join(each) + " ")] for each in versions))


class _Scrubber(QSlider):
    """Jumps to a click, as a video's timeline does."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        grip = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength, None, self)
        x, span = round(event.position().x()) - grip // 2, self.width() - grip
        self.setSliderPosition(QStyle.sliderValueFromPosition(0, self.maximum(), x, span))
        super().mousePressEvent(event)


class Timeline(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.slider = _Scrubber(Qt.Orientation.Horizontal)
        explain(self.slider, _("Timeline"), _("Drag to any earlier step. Every panel follows."))
        self.position = Readout(theme().muted, right=True)
        self.position.setFixedWidth(theme().px(200))
        self.setLayout(row(label(_("Timeline"), "note"), self.slider, self.position, spacing=10))
        if layout := self.layout():
            layout.setContentsMargins(8, 2, 8, 2)
        self.slider.actionTriggered.connect(self._scrub)
        self.slider.sliderPressed.connect(self._scrub)
        controller.frame_ready.connect(self._show_frame)

    def _scrub(self) -> None:
        self._controller.go_to(self.slider.sliderPosition())

    def _show_frame(self, frame: Frame) -> None:
        step, last = frame.run.state.step, frame.run.head.step
        if not self.slider.isSliderDown():
            self.slider.setMaximum(last)
            self.slider.setPageStep(max(1, last // 10))
            self.slider.setValue(step)
        self.position.setText(_("Step {step:,} of {last:,}").format(step=step, last=last))
