"""A number that can be typed or slid."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSlider, QStyle, QWidget

from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import NumberField, row


class JumpSlider(QSlider):
    """Jumps to a click, as a video's timeline does, and lets the wheel scroll past it."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.presses = 0  # so far; the changes of one press are one undo
        self.held = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:  # no `sliderReleased` would follow
            event.ignore()
            return
        self.presses += 1
        self.held = True
        grip = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength, None, self)
        x = round(event.position().x()) - grip // 2
        span = self.width() - grip
        self.setSliderPosition(QStyle.sliderValueFromPosition(0, self.maximum(), x, span))
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.held = False

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class SliderField(QWidget):
    committed = Signal(str)  # ready for `float`, or empty

    def __init__(self, stops: Sequence[float]) -> None:
        """The slider moves among `stops`; the field takes any number."""
        super().__init__()
        self._stops = stops
        self.slider = JumpSlider()
        self.field = NumberField()
        self.slider.setMaximum(len(stops) - 1)
        self.slider.setPageStep(2)
        self.slider.setMinimumWidth(theme().px(50))
        self.field.setFixedWidth(theme().px(48))
        self.setLayout(row(self.slider, self.field, spacing=4))
        self.field.committed.connect(self.committed)
        self.slider.valueChanged.connect(self._on_slide)

    def show_value(self, value: float | None) -> None:
        self.field.show_value(value)
        gaps = [abs(stop - (value or 0)) for stop in self._stops]
        self.slider.blockSignals(True)
        self.slider.setValue(gaps.index(min(gaps)))
        self.slider.blockSignals(False)

    def _on_slide(self, index: int) -> None:
        self.committed.emit(f"{self._stops[index]:g}")
