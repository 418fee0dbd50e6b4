"""The share of each layer's neurons that are dead or saturated, over the epochs."""

from time import perf_counter

import numpy as np
from PySide6.QtGui import QHideEvent, QPen, QShowEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.neurons.health import can_fail
from perceptron_gui.analysis.neurons.health_history import HealthHistory, health_history
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.gui.kit.charts import Chart, EpochPlot, last_epoch
from perceptron_gui.gui.kit.colours import layer_colour
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import Readout, column
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.jobs import Jobs
from perceptron_gui.gui.state.latest_job import LatestJob
from perceptron_gui.i18n import _

_SLICE_SECONDS = 0.1  # of judging, before what is known so far is shown
_PERCENT_AXIS = (0, 104)  # with room for a line at 100


class HealthChart(QWidget):
    """A layer's neurons can die or saturate but never both, so each layer has one solid curve."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.heading = Readout()
        self.legend = Readout(theme().muted)
        self.plot = EpochPlot()
        self.plot.setAccessibleName(_("Dead and saturated neurons over time"))
        self.plot.setToolTip(
            _(
                "A neuron counts as saturated, or nearly dead, if this is true on at least 95 % of "
                "the training points."
            )
        )
        self.setLayout(column(self.heading, self.legend, self.plot, spacing=0))
        self.history = HealthHistory()
        self.job = LatestJob(self, jobs)
        self._frame: Frame | None = None
        self._layer = 0

    def follow(self, frame: Frame, layer: int) -> None:
        """`layer` is drawn boldly."""
        old, run = self._frame, frame.run
        same_layer = layer == self._layer
        self._frame = frame
        self._layer = layer
        rewritten = not old or old.run.segments != run.segments or old.run.head.step > run.head.step
        if rewritten:
            self.job.cancel()
            self.history = self.history.still_true_of(run)
        training_goes_on = frame.moving and run.at_head and same_layer and not rewritten
        if not training_goes_on:  # if it does, the answer draws the chart
            self._draw(frame)
        self._ask(frame)

    def showEvent(self, event: QShowEvent) -> None:
        if self._frame:
            self._draw(self._frame)
            self._ask(self._frame)

    def hideEvent(self, event: QHideEvent) -> None:
        self.job.cancel()

    def _ask(self, frame: Frame) -> None:
        run, known = frame.run, self.history
        if known.complete and known.moments[-1].state.step == run.head.step:
            self.job.cancel()
        elif self.isVisible():
            self.job.follow(
                lambda progress: health_history(run, known, perf_counter() + _SLICE_SECONDS),
                self._on_history,
                frame.moving,
            )

    def _on_history(self, history: HealthHistory) -> None:
        assert self._frame
        self.history = history
        self._draw(self._frame)
        self._ask(self._frame)

    def _draw(self, frame: Frame) -> None:
        run, network = frame.run, frame.problem.network
        layers = [k for k in range(len(network.layers)) if can_fail(frame.problem, k)]
        lines = []
        for k in sorted(layers, key=lambda k: k == self._layer):  # the bold one lies on top
            lines += self._lines_of(network, k)
        self.plot.notice = self._notice(frame, layers)
        chart = Chart([], last_epoch([run]), _PERCENT_AXIS, log=False)
        self.plot.show_chart(chart, _("% of neurons"), None if run.at_head else frame.epoch)
        self.plot.lines.set_lines(lines)
        self._show_legend(network, layers, dashes=len(lines) > len(layers))

    def _lines_of(self, network: Network, layer: int) -> list[tuple[Floats, QPen]]:
        """A solid one, and a dashed one if any of its neurons has been nearly dead."""
        moments = self.history.moments
        if not moments:
            return []
        epochs = [moment.epoch for moment in moments]
        failed = np.array([moment.dead[layer] + moment.saturated[layer] for moment in moments])
        nearly = np.array([moment.nearly_dead[layer] for moment in moments])
        colour = layer_colour(layer, len(network.layers))
        bold = layer == self._layer
        solid = theme().pen(colour, 2.4 if bold else 1)
        lines = [(np.column_stack([epochs, 100 * failed]), solid)]
        if nearly.any():
            dashed = theme().pen(colour, 1.6 if bold else 1, dashed=True)
            lines.append((np.column_stack([epochs, 100 * (failed + nearly)]), dashed))
        return lines

    def _notice(self, frame: Frame, layers: list[int]) -> str:
        if not layers:
            return _("No neuron of this model can die or saturate.")
        if not self.history.complete and not frame.moving:
            return _("Checking the neurons in each epoch…")
        return "" if frame.run.head.step else _("Train to see neurons die or saturate.")

    def _show_legend(self, network: Network, layers: list[int], dashes: bool) -> None:
        can_die = {network.layers[k].activation.can_die for k in layers}
        if can_die == {True}:
            heading = _("Dead neurons")
        elif can_die == {False}:
            heading = _("Saturated neurons")
        else:
            heading = _("Dead or saturated neurons")
        if dashes:
            heading += " · " + _("Dashed: including the nearly dead")
        self.heading.setText(heading)
        colours = {k + 1: layer_colour(k, len(network.layers)) for k in layers}
        self.legend.set_entries(
            [(colour, _("Layer {number}").format(number=k)) for k, colour in colours.items()],
            [(colour, str(k)) for k, colour in colours.items()],
        )
