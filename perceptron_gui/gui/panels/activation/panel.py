"""The Activation view: the points on a neuron's f and f′, every layer, and neurons that fail."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from perceptron_gui.analysis.explain.phases import parameter_of
from perceptron_gui.analysis.neurons.distributions import Distributions
from perceptron_gui.analysis.neurons.edges import neuron_of
from perceptron_gui.analysis.neurons.response import Neuron, Response, curve, curve_of, response
from perceptron_gui.analysis.workload import at_most
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.network import Network
from perceptron_gui.core.problem import Problem
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.charts import round_up
from perceptron_gui.gui.kit.items import Band, Marker, colour_codes
from perceptron_gui.gui.kit.remark import Remark
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import STRETCH, boxed, column, drop_down, fill, lay_across, row
from perceptron_gui.gui.panel_parts.choosers import activation_name, neuron_name, neurons_of
from perceptron_gui.gui.panel_parts.health_watch import HealthWatch, Judgement
from perceptron_gui.gui.panel_parts.option_controls import PageSwitch
from perceptron_gui.gui.panel_parts.panel import ResponsivePanel
from perceptron_gui.gui.panels.activation.gallery import Gallery
from perceptron_gui.gui.panels.activation.health_chart import HealthChart
from perceptron_gui.gui.panels.activation.layers_page import LayersPage
from perceptron_gui.gui.panels.activation.response_plot import ResponsePlot
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import N_, _

_DOTS_MOVING = 500
_DOTS_RESTING = 3_000
_LEAST_REACH = 1e-6
_SPARE_REACH = 3  # while training, the z axis may be so many times longer than it need be
_WIDE = 1000  # pixels in which the curves and the chart fit side by side
_TALL = 540  # and one above the other
_PAGES = {
    "curves": (N_("f and f′"), N_("The activation function and its derivative, with the points.")),
    "layers": (N_("All layers"), N_("How large z, a and δ are in each layer.")),
    "chart": (N_("Over time"), N_("How many neurons are dead or saturated in each epoch.")),
    "activations": (N_("All activations"), N_("Every activation function, with its formulas.")),
}


class _NeuronView(NamedTuple):
    neuron: Neuron
    points: Response
    colours: Ints  # a code for each of the points
    selected: Response  # of the point selected in the window, or of none
    judgement: Judgement | None


def _neuron_view(wanted: Neuron, selected: int | None, frame: Frame) -> _NeuronView:
    problem, network = frame.problem, frame.problem.network
    neuron = wanted.nearest_in(network)
    sample = at_most(problem.training, _DOTS_MOVING if frame.moving else _DOTS_RESTING)
    respond = partial(response, network, frame.run.state.parameters, neuron=neuron)
    chosen = slice(0) if selected is None else slice(selected, selected + 1)
    return _NeuronView(
        neuron=neuron,
        points=respond(sample.inputs),
        colours=colour_codes(problem.dataset)[sample.rows],
        selected=respond(problem.inputs_at(problem.dataset.points[chosen])),
        judgement=Judgement.if_quick(frame),
    )


def _flat_bands(network: Network, layer: int) -> list[Band]:
    grey = theme().muted
    activation = network.layers[layer].activation
    if activation.can_die:
        return [(low, high, "f′ = 0", grey) for low, high in activation.flat]
    bound = activation.saturation
    if bound == np.inf:
        return []
    return [(-np.inf, -bound, _("saturated"), grey), (bound, np.inf, _("saturated"), grey)]


class ActivationPanel(ResponsivePanel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.chooser = drop_down(_("Neuron"), _("The neuron whose z and a are shown."), 14)
        self.pages = PageSwitch(controller.view, _PAGES, self._on_page)
        self.chooser.setMinimumWidth(theme().px(66))  # it gives way to the pages' names
        self.pages.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.layers = LayersPage(controller)
        head = boxed(row(self.chooser, STRETCH, self.pages))
        self.controls = [head, self.layers.controls, self.layers.same_range]
        self.summary = Remark()
        self.note = Remark(theme().muted)
        self.f = ResponsePlot(_("Activation function"))
        self.slope = ResponsePlot(_("Derivative"))
        self.chart = HealthChart(controller.jobs)
        self.health = HealthWatch(self, controller.jobs)
        self._shown: tuple[Frame, _NeuronView] | None = None
        self._reach = 0.0  # how far the z axis goes each way
        self._listed_for: object = None
        self._curves = boxed(column(row(self.f, self.slope, spacing=0), self.note, spacing=0))
        self._body = row(self._curves, self.chart, spacing=10, stretch=(3, 2))
        self._of_network = boxed(column(self.summary, self._body, spacing=2))
        self.gallery = Gallery()
        parts = head, self._of_network, self.layers, self.gallery
        self.setLayout(column(*parts, margin=6, spacing=2, stretch=(0, 1, 1, 1)))
        self.chooser.activated.connect(self._on_neuron)
        self.health.arrived.connect(self._describe)
        controller.selection.changed.connect(self._on_selection)

    def _on_neuron(self, index: int) -> None:
        neurons = neurons_of(self.controller.run.problem.network)
        self.controller.view.choose(part=neurons[min(index, len(neurons) - 1)])

    @property
    def _shows_gallery(self) -> bool:
        return "activations" in self.controller.view.options.turned

    def least_height(self) -> int:
        return theme().px(_TALL) if self._shows_gallery else super().least_height()

    def request(self) -> Compute | None:
        if self._shows_gallery:
            return None
        if self.pages.current == "layers":
            return self.layers.request()
        network, part = self.controller.run.problem.network, self.controller.view.options.part
        neuron = neuron_of(network, parameter_of(network, part))
        return partial(_neuron_view, neuron, self.controller.selection.row)

    def draw(self, frame: Frame, view: _NeuronView | Distributions | None) -> None:
        self.gallery.mark(frame.problem.network)
        if isinstance(view, Distributions):
            self.layers.draw(frame, view)
        elif view is not None:
            self._shown = (frame, view)
            self._show_choice(frame.problem, view.neuron)
            self.health.follow(frame, view.judgement)
            self.chart.follow(frame, view.neuron.layer)
            self._show_curves(frame, view)
            self._describe()

    def _show_choice(self, problem: Problem, chosen: Neuron) -> None:
        neurons = neurons_of(problem.network)
        wanted = (problem.network.sizes, problem.dataset.classes, problem.dataset.target_names)
        if wanted != self._listed_for:
            self._listed_for = wanted
            fill(self.chooser, [neuron_name(problem, each) for each in neurons], 0)
        self.chooser.setCurrentIndex(neurons.index(chosen))

    def _show_curves(self, frame: Frame, view: _NeuronView) -> None:
        network, layer = frame.problem.network, view.neuron.layer
        self._fit_reach(frame, view)
        line = curve(curve_of(network, layer), self._reach)
        bands = _flat_bands(network, layer)
        softmax = network.layers[layer].activation.joint
        across = _("z − log Σ exp(other z)") if softmax else "z"
        self.f.set_labels(across, "a = f(z)")
        self.slope.set_labels(across, "∂a/∂z" if softmax else "f′(z)")
        self.f.show_curve(line.z, line.a, bands)
        self.slope.show_curve(line.z, line.slope, bands)
        self.f.dots.set_markers(_groups(view, view.points.a, view.selected.a))
        self.slope.dots.set_markers(_groups(view, view.points.slope, view.selected.slope))

    def detach(self) -> None:
        super().detach()
        self.health.job.cancel()
        self.chart.job.cancel()

    def arrange(self) -> None:
        both = self.has_room(width=_WIDE) or self.has_room(height=_TALL)
        lay_across(self._body, self.has_room(width=_WIDE))
        self.pages.buttons["chart"].setVisible(not both or self.pages.current == "chart")
        self.gallery.setVisible(self._shows_gallery)
        for part in (self.chooser, self._of_network):
            part.setVisible(self.pages.current in ("curves", "chart"))
        self.layers.setVisible(self.pages.current == "layers")
        self._curves.setVisible(both or self.pages.current == "curves")
        self.chart.setVisible(both or self.pages.current == "chart")

    def _on_page(self) -> None:
        self.health.job.cancel()
        self.arrange()

    def _fit_reach(self, frame: Frame, view: _NeuronView) -> None:
        """The z axis stands still where it can, so that the points move."""
        z = np.abs(np.concatenate([view.points.z, view.selected.z]))
        farthest = float(z.max(initial=0, where=np.isfinite(z)))
        bound = curve_of(frame.problem.network, view.neuron.layer).saturation
        least = 2 * bound if bound < np.inf else _LEAST_REACH  # straight pieces have no scale
        needed = round_up(max(least, 1.03 * farthest if farthest else 1))
        stays = frame.moving and needed <= self._reach < _SPARE_REACH * needed
        if not stays:
            self._reach = needed

    def _describe(self) -> None:
        if not self._shown:
            return
        frame, view = self._shown
        judgement = self.health.judgement
        name = activation_name(frame.problem.network, view.neuron.layer)
        health = judgement.about(view.neuron) if judgement else ""
        self.summary.setText(" · ".join(filter(None, (name, health))), frame.moving)
        shown, total = len(view.colours), frame.problem.size
        notes = [self.health.caveat]
        if shown < total:
            message = _("The dots are {count:,} of the {total:,} training points.")
            notes.append(message.format(count=shown, total=total))
        else:
            notes.append(_("Each dot is a training point."))
        if len(view.selected.z):
            z, a, slope = (figure(values[0]) for values in view.selected)
            message = _("The ringed point is at {z}, with a = {a} and f′ = {slope}.")
            notes.append(message.format(z=z, a=a, slope=slope))
        self.note.setText(" ".join(filter(None, notes)), frame.moving)

    def _on_selection(self) -> None:
        if self.isVisible():
            self.controller.clock.refresh()


def _groups(view: _NeuronView, values: Floats, selected: Floats) -> list[tuple[Floats, Marker]]:
    t, points = theme(), np.column_stack([view.points.z, values])
    codes = np.unique(view.colours).tolist()
    groups = [(points[view.colours == k], Marker.of_class(k, t.px(8))) for k in codes]
    ring = Marker("o", t.px(18), None, t.ink, 2)
    return [*groups, (np.column_stack([view.selected.z, selected]), ring)]
