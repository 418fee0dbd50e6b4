"""The Landscape view: the loss surface over two parameters, and the path that training took."""

from functools import partial
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis import loss_surface
from perceptron_gui.analysis.explain import symbols
from perceptron_gui.analysis.explain.phases import parameter_of
from perceptron_gui.analysis.loss_surface import Pair, ParameterPlane
from perceptron_gui.analysis.neurons.edges import into, neuron_of
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.colour_bar import ColourBar
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    Readout,
    boxed,
    column,
    label,
    lay_across,
    row,
    show_name,
    tool_button,
)
from perceptron_gui.gui.panel_parts.choosers import ParameterChooser
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import ResponsivePanel
from perceptron_gui.gui.panels.landscape.key import LandscapeKey, downhill, height_name, scale_ticks
from perceptron_gui.gui.panels.landscape.plot import LandscapePlot, shades
from perceptron_gui.gui.panels.landscape.surface_job import SurfaceJob, SurfaceRequest
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.i18n import _

_ROOM_FOR_WORDS, _WIDE = 560, 860  # pixels; the key stands beside a wide picture
_LEAST_REACH = 2.0
_CLOSER_WHEN_FREE = 0.03  # without equal scales, a short path fills the picture too
_HIDDEN_BY_ITS_DOT = 0.05  # of the reach: a finished path this short is shown from closer
_LEAST_CORRECTIONS = 3  # the perceptron rule's weights are on the scale of its rate
_ZOOM_A_NOTCH, _MOST_NOTCHES = 1.5, 30


class _View(NamedTuple):
    pair: Pair
    path: Floats
    zigzag: bool


def _pair(problem: Problem, options: ViewOptions) -> Pair:
    """Across is what is selected. Up is, unless chosen, the next parameter of the same neuron."""
    network, part = problem.network, options.part
    across, up = parameter_of(network, part), options.surface_up
    reads_pixels = part is None or (isinstance(part, Neuron) and part.layer == 0)
    if problem.dataset.picture and reads_pixels:
        across += loss_surface.liveliest_input(problem) * network.sizes[1]
    if up is None or up == across or up >= network.size:
        own = np.flatnonzero(into(network, neuron_of(network, across))).tolist()
        up = (
            own[(own.index(across) + 1) % len(own)] if len(own) > 1 else (across + 1) % network.size
        )
    return across, up


def _view(options: ViewOptions, frame: Frame) -> _View | None:
    if frame.problem.network.size < 2:
        return None
    pair = _pair(frame.problem, options)
    path = loss_surface.path_taken(frame.run, pair)
    return _View(pair, path, loss_surface.is_flat_zigzag(path))


class LandscapePanel(ResponsivePanel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.across = ParameterChooser(_("Across"), _("The parameter on the horizontal axis."))
        self.up = ParameterChooser(_("Up"), _("The parameter on the vertical axis."))
        tip = _(
            "With equal scales, shapes and angles are not distorted. Otherwise the path fills the "
            "plot."
        )
        self.equal = tool_button(
            _("Equal scales"), tip, self._on_scales, symbol="equal-box", checkable=True
        )
        self.zoom_in = tool_button(
            _("Zoom in"), "", partial(self._zoom_by, 1), symbol="magnify-plus-outline"
        )
        self.zoom_out = tool_button(
            _("Zoom out"), "", partial(self._zoom_by, -1), symbol="magnify-minus-outline"
        )
        self.fit = tool_button(_("Fit the path"), "", self._fit, symbol="fit-to-screen-outline")
        across, up = label(_("Across"), "note"), label(_("Up"), "note")
        tools = row(self.equal, self.zoom_in, self.zoom_out, self.fit, spacing=0)
        self.controls = [boxed(row(across, self.across, up, self.up, STRETCH, tools, spacing=4))]
        self.plot, self.bar, self.key = LandscapePlot(), ColourBar(52), LandscapeKey()
        self.readout = Readout(theme().muted)
        picture = column(row(self.plot, self.bar, spacing=0), self.readout, spacing=0)
        self._body = row(picture, self.key, stretch=(1,))
        self.setLayout(column(*self.controls, self._body, margin=6, spacing=2))

        self.surface_job = SurfaceJob(self, controller.jobs)
        self._shown: tuple[Frame, _View] | None = None
        self._notches = 0.0
        self._scales_chosen = False  # by the user, for this subject
        self._framed: object = None  # all that the plot's extent was chosen for
        self._pace = Pace()
        controller.editor.data_replaced.connect(self._forget)
        self.across.chosen.connect(partial(self.choose, 0))
        self.up.chosen.connect(partial(self.choose, 1))
        self.plot.box.sigResized.connect(self._redraw)
        self.surface_job.changed.connect(self._show_surface)
        self.plot.picked.connect(self._restart_at)
        self.plot.zoomed.connect(self._zoom_by)
        self.plot.pointer_moved.connect(self._read_out)

    def request(self) -> Compute:
        return partial(_view, self.controller.view.options)

    def draw(self, frame: Frame, view: _View | None) -> None:
        self.controls[0].setEnabled(view is not None)
        if view is None:
            return self._show_nothing(_("A loss surface needs two parameters; this model has one."))
        before = self._shown
        self.across.offer(frame.problem, view.pair[0])
        self.up.offer(frame.problem, view.pair[1])
        if not frame.problem.size:
            return self._show_nothing(_("There are no points, so there is no loss."))
        if not before or _subject(*before) != _subject(frame, view):
            self.surface_job.forget()
            self.equal.setChecked(True)
            self._scales_chosen, self._notches = False, 0
        if view.zigzag and not self._scales_chosen:
            self.equal.setChecked(False)
        self._shown = frame, view
        return self._redraw()

    def arrange(self) -> None:
        beside = self.has_room(width=_WIDE)
        lay_across(self._body, beside)
        self._body.setSpacing(10 if beside else 0)
        self.key.arrange(beside)
        show_name(self.equal, self.has_room(_ROOM_FOR_WORDS))
        self._redraw()

    def detach(self) -> None:
        super().detach()
        self.surface_job.job.cancel()

    def _forget(self) -> None:
        """Another run, such as a lesson's next stage, is framed afresh."""
        self._shown = self._framed = None

    def _plane(self) -> ParameterPlane:
        assert self._shown
        frame, view = self._shown
        return ParameterPlane(frame.problem, frame.run.state.parameters, view.pair)

    def _redraw(self) -> None:
        if not self._shown:
            return
        frame, view = self._shown
        self.plot.set_labels(*map(partial(symbols.parameter, frame.problem.network), view.pair))
        self._frame_path(frame, view)
        self.plot.show_path(view.path, downhill(frame, view.pair))
        if not self._pace.skips(frame):
            self._describe(frame, view)
        if self.isVisible():
            wanted = SurfaceRequest(self._plane(), self.plot.extent, self.plot.aspect, frame.moving)
            self.surface_job.follow(wanted)

    def _frame_path(self, frame: Frame, view: _View) -> None:
        """The view stands still for as long as the path is in it, through rewinds and restarts."""
        settings, zoom = frame.run.settings, _ZOOM_A_NOTCH**self._notches
        aspect = self.plot.aspect if self.equal.isChecked() else None
        least = _LEAST_REACH if settings.rule.descends else _LEAST_CORRECTIONS * settings.lr
        least *= 1 if aspect else _CLOSER_WHEN_FREE
        span = float(np.ptp(view.path, axis=0).max())
        if frame.run.stopped and 0 < span < _HIDDEN_BY_ITS_DOT * least:
            least = 2 * span
        framed = (_subject(frame, view), settings.lr, least, zoom, self.plot.box.height(), aspect)
        in_view = view.path[-1:] if zoom > 1 else view.path
        if framed != self._framed or not loss_surface.holds(self.plot.extent, in_view):
            self._framed = framed
            self.plot.show_extent(loss_surface.room_for(view.path, least, aspect, zoom))

    def _show_surface(self) -> None:
        computed = self.surface_job.computed
        if not computed or not self._shown:
            self.plot.clear_relief()
            return self.bar.show_scale("", shades(theme()), ())
        self.plot.show_relief(computed.relief, computed.landscape.extent)
        name = height_name(computed.landscape.plane.problem)
        self.bar.show_scale(name, shades(theme()), scale_ticks(computed.relief))
        return self._describe(*self._shown)

    def _show_nothing(self, why: str) -> None:
        self.surface_job.forget()
        self._shown, self.plot.notice = None, why
        self.plot.show_path(np.empty((0, 2)), np.zeros(2))
        self.key.hide()
        self.readout.setText("")

    def _describe(self, frame: Frame, view: _View) -> None:
        self.key.show()
        computed, notation = self.surface_job.computed, self.options_for(frame).notation_for(frame)
        self.key.describe(frame, view.pair, computed.landscape if computed else None, notation)
        self._read_out()

    def _read_out(self) -> None:
        place, computed = self.plot.pointer, self.surface_job.computed
        clickable = self._shown and self.fit.isVisible()  # an exported picture has no controls
        text = _("Click a place to train again from there.") if clickable else ""
        if place is not None and computed:
            plane = computed.landscape.plane
            name = partial(symbols.parameter, plane.problem.network)
            names = [*map(name, plane.pair), height_name(plane.problem)]
            values = [*place, float(plane.loss_at(place, computed.landscape.sample))]
            text = "    ".join(f"{n} = {figure(v)}" for n, v in zip(names, values, strict=True))
        self.readout.setText(text)

    def _restart_at(self, place: Floats) -> None:
        # The picture may be a frame behind a change of network.
        if self._shown and self._shown[0].problem is self.controller.run.problem:
            self.controller.restart_from(self._plane().parameters_at(place))

    def choose(self, axis: int, parameter: int) -> None:
        """Axis 0 is across, and 1 is up. Choosing the other axis's parameter swaps the two."""
        view = self.controller.view
        pair = _pair(self.controller.run.problem, view.options)
        other = pair[axis] if parameter == pair[1 - axis] else pair[1 - axis]
        across, up = (other, parameter) if axis else (parameter, other)
        view.choose(part=across, surface_up=up)

    def _zoom_by(self, notches: float) -> None:
        self._notches = max(-_MOST_NOTCHES, min(self._notches + notches, _MOST_NOTCHES))
        self._redraw()

    def _on_scales(self) -> None:
        self._scales_chosen = True
        self._redraw()

    def _fit(self) -> None:
        self._notches, self._framed = 0, None
        self._redraw()


def _subject(frame: Frame, view: _View) -> object:
    """While this stays the same, an older picture is near enough to stand in for the next."""
    settings, dataset = frame.run.settings, frame.problem.dataset
    model = {name: value for name, value in settings if name not in ("weights", "biases", "lr")}
    return view.pair, model, dataset.recipe, dataset.title, len(dataset.classes)
