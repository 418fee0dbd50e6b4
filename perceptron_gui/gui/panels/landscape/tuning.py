"""The sliders under the loss surface. Moving one trains the whole of every path again."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from perceptron_gui.core.settings import Settings
from perceptron_gui.gui.kit.items import Marker
from perceptron_gui.gui.kit.slider_field import JumpSlider
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import Readout, boxed, explain, row
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _

_STOPS = {
    "lr": sorted({float(f"{10 ** (k / 50):.2g}") for k in range(-200, 76)}),
    "momentum": [k / 100 for k in range(100)],
}


def _nearest(stops: Sequence[float], value: float) -> int:
    return min(range(len(stops)), key=lambda k: abs(stops[k] - value))


class TuningSliders(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.held: str | None = None  # the setting that is being dragged
        self._shown: object = None
        self.sliders = {name: JumpSlider() for name in _STOPS}
        self.values = {name: Readout() for name in _STOPS}
        self._boxes = {}
        for name, slider in self.sliders.items():
            slider.setMaximum(len(_STOPS[name]) - 1)
            explain(
                slider, Settings.title(name), _("Drag it, and the whole path is trained again.")
            )
            slider.valueChanged.connect(partial(self._on_slide, name))
            slider.sliderReleased.connect(self._finish)
            self._boxes[name] = boxed(row(self.values[name], slider, spacing=2))
        self.setLayout(row(*self._boxes.values(), spacing=12, stretch=(1, 1)))
        controller.editor.interrupted.connect(self._finish)

    def follow(self) -> None:
        lineup, run = self._controller.clock.lineup, self._controller.run
        values = [getattr(run.settings, name) for name in _STOPS]
        shown = values, run.settings.optimizer, lineup.chosen, lineup.varied, len(lineup.runs)
        if shown == self._shown:
            return
        self._shown = shown
        for (name, slider), value in zip(self.sliders.items(), values, strict=True):
            self._boxes[name].setVisible(name not in run.settings.unused)
            own = lineup.several and (lineup.varied is None or name in lineup.varied)
            dot = Marker("o", theme().px(9), theme().run(lineup.chosen), None) if own else None
            title = Settings.title(name)
            readout = self.values[name]
            widest = readout.width_of([(dot, f"{title} {0.00015 if name == 'lr' else 0.88}")])
            readout.setFixedWidth(widest + 2)
            readout.set_entries([(dot, f"{title} {value:.3g}")])
            if name != self.held:
                slider.blockSignals(True)
                slider.setValue(_nearest(_STOPS[name], value))
                slider.blockSignals(False)

    def _on_slide(self, name: str, index: int) -> None:
        controller, slider = self._controller, self.sliders[name]
        if self.held is None:
            if not controller.begin_tuning(name):
                self._shown = None
                self.follow()
                return
            self.held = name
        controller.tune(name, _STOPS[name][index])
        if not slider.held:  # a key moved it
            self._finish()

    def _finish(self) -> None:
        if self.held:
            self.held = None
            self._controller.editor.end_gesture()
            self._shown = None  # the handle goes to the value that is really in force
            self.follow()
