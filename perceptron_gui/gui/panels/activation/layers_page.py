"""The page of the Activation view that shows every layer, with the initialisation to try."""

from functools import partial

from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.neurons.distributions import Distributions, layer_distributions
from perceptron_gui.gui.kit.remark import Remark
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import boxed, column, row
from perceptron_gui.gui.panel_parts.option_controls import option_box
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.setting_fields import SettingsForm
from perceptron_gui.gui.panels.activation.layers import LayerHistograms
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

_NUMBERS_SECONDS = 0.2  # between two changes while training, so that they can be read


def _distributions(shared: bool, frame: Frame) -> Distributions:
    return layer_distributions(frame.problem, frame.run.state.parameters, shared)


class LayersPage(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._pace = Pace(_NUMBERS_SECONDS)
        self.histograms = LayerHistograms()
        self.note = Remark(theme().muted)
        tip = _("With one range for all the layers, you see the values fade or explode.")
        self.same_range = option_box(_("Same range"), tip, controller.view, "same_range")
        self.forms = [
            SettingsForm(controller, [name], in_a_line=True) for name in ("init", "init_scale")
        ]
        self.controls = boxed(row(*self.forms, spacing=14, stretch=(2, 3)))
        under = row(self.note, self.same_range)
        self.setLayout(column(self.histograms, under, self.controls, spacing=2))

    def request(self) -> Compute:
        return partial(_distributions, self._controller.view.options.same_range)

    def draw(self, frame: Frame, distributions: Distributions) -> None:
        self.histograms.show_layers(distributions, with_numbers=not self._pace.skips(frame))
        text = _("There are no points, so there is nothing to show.")
        if distributions.layers:
            text = _(
                "Histograms over {count:,} training points, with 0 in the middle. The orange "
                "level is the RMS, or usual size, from 1e−6 to 1e6."
            ).format(count=distributions.points)
        self.note.setText(text)
