"""The Landscape tab: the loss over two parameters, and the path that training took across it."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QCheckBox

from perceptron_gui.analysis.landscape import (
    FULL_WORK,
    QUICK_WORK,
    Landscape,
    Pair,
    Relief,
    Slice,
    affordable,
    holds,
    path_taken,
    relief,
    room_for,
    survey,
)
from perceptron_gui.analysis.surfaces import Extent
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.network import Network
from perceptron_gui.core.run import Progress
from perceptron_gui.gui.colour_bar import ColourBar
from perceptron_gui.gui.controller import Controller
from perceptron_gui.gui.follower import Follower
from perceptron_gui.gui.frame import Frame
from perceptron_gui.gui.landscape_key import LandscapeKey, downhill, height_name
from perceptron_gui.gui.landscape_plot import LandscapePlot, shades
from perceptron_gui.gui.panel import Panel
from perceptron_gui.gui.prose import Pace
from perceptron_gui.gui.theme import theme
from perceptron_gui.gui.trainer import Compute
from perceptron_gui.gui.unit_chooser import ParameterChooser
from perceptron_gui.gui.widgets import (
    STRETCH,
    Readout,
    boxed,
    column,
    explain,
    figure,
    label,
    row,
    tool_button,
)
from perceptron_gui.i18n import N_, _

_LEAST_REACH = 1.5
_LEAST_CORRECTIONS = 3  # the perceptron rule's weights are on the scale of its rate
_ZOOM_A_NOTCH, _MOST_NOTCHES = 1.5, 30


class _View(NamedTuple):
    pair: Pair
    path: Floats


class _Ground(NamedTuple):
    landscape: Landscape
    relief: Relief
    work: int


def _view(sizes: tuple[int, ...], wanted: Pair, frame: Frame) -> _View | None:
    network = frame.problem.network
    if network.size < 2:
        return None
    pair = wanted if sizes == network.sizes and max(wanted) < network.size else _first_pair(network)
    return _View(pair, path_taken(frame.run, pair))


def _first_pair(network: Network) -> Pair:
    """The first unit's first two parameters, so w₁ and w₂ in a single unit."""
    second = network.sizes[1]
    return 0, second if second < network.layers[0].biases.stop else 1


def _ground(
    plane: Slice, extent: Extent, aspect: float, work: int, progress: Progress | None
) -> _Ground:
    landscape = survey(plane, extent, *affordable(plane.problem, work, aspect), progress)
    return _Ground(landscape, relief(landscape), work)


class LandscapePanel(Panel):
    title = N_("Landscape")

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.across = ParameterChooser(_("Across"), _("The parameter on the horizontal axis."))
        self.up = ParameterChooser(_("Up"), _("The parameter on the vertical axis."))
        self.equal = QCheckBox(_("Equal scales"))
        self.equal.setChecked(True)
        explain(
            self.equal,
            _("Equal scales"),
            _(
                "On, shapes are true and the arrow is square to the contours. Off, the path fills the picture."
            ),
        )
        self.zoom_in = tool_button(
            _("Zoom in"), "", partial(self._zoom_by, 1), symbol="magnify-plus-outline"
        )
        self.zoom_out = tool_button(
            _("Zoom out"), "", partial(self._zoom_by, -1), symbol="magnify-minus-outline"
        )
        self.fit = tool_button(_("Fit the path"), "", self._fit, symbol="fit-to-screen-outline")
        zooms = row(self.zoom_in, self.zoom_out, self.fit, STRETCH, spacing=0)
        captions = label(_("Across"), "note"), label(_("Up"), "note")
        side = boxed(
            column(
                captions[0],
                self.across,
                captions[1],
                self.up,
                self.equal,
                zooms,
                STRETCH,
                spacing=3,
            )
        )
        side.setFixedWidth(theme().px(150))
        self.controls = [side]
        self.plot, self.bar, self.key = LandscapePlot(), ColourBar(76), LandscapeKey()
        self.readout = Readout(theme().muted)
        picture = column(row(self.plot, self.bar, spacing=0), self.readout, spacing=0)
        self.setLayout(row(side, picture, self.key, margin=6))

        self.ground: _Ground | None = None
        self.follower = Follower(self, controller.jobs, self._on_ground)
        self._shown: tuple[Frame, _View] | None = None
        self._sizes: tuple[int, ...] = ()
        self._pair: Pair = (0, 1)
        self._notches = 0.0
        self._refining = False
        self._framed: object = None  # all that the plot's extent was chosen for
        self._pace = Pace()
        self.across.chosen.connect(self._choose_across)
        self.up.chosen.connect(self._choose_up)
        self.equal.toggled.connect(self._redraw)
        self.plot.box.sigResized.connect(self._redraw)
        self.plot.picked.connect(self._restart_at)
        self.plot.zoomed.connect(self._zoom_by)
        self.plot.pointer_moved.connect(self._read_out)

    def request(self) -> Compute:
        return partial(_view, self._sizes, self._pair)

    def draw(self, frame: Frame, view: _View | None) -> None:
        for widget in (*self.controls, self.key):
            widget.setEnabled(view is not None)
        if view is None:
            return self._show_nothing(_("A landscape needs two parameters; this model has one."))
        sizes, before = frame.problem.network.sizes, self._shown
        if sizes != self._sizes or max(self._pair) >= frame.problem.network.size:
            self._sizes, self._pair, self._notches = sizes, view.pair, 0
        self.across.offer(frame.problem, self._pair[0])
        self.up.offer(frame.problem, self._pair[1])
        if not frame.problem.size:
            return self._show_nothing(_("There are no points, so there is no loss."))
        if not before or _subject(*before) != _subject(frame, view):
            self._forget_ground()
        self._shown = frame, view
        return self._redraw()

    def draw_now(self, frame: Frame) -> None:
        super().draw_now(frame)
        self.follower.cancel()
        if self._shown:
            work = QUICK_WORK if frame.moving else FULL_WORK
            self._on_ground(_ground(self._plane(), self.plot.extent, self.plot.aspect, work, None))

    def detach(self) -> None:
        super().detach()
        self.follower.cancel()

    def _plane(self) -> Slice:
        assert self._shown
        frame, view = self._shown
        return Slice(frame.problem, frame.run.state.parameters, view.pair)

    def _redraw(self) -> None:
        if not self._shown:
            return
        frame, view = self._shown
        self.plot.set_labels(*map(frame.problem.network.parameter_name, view.pair))
        self._frame_path(frame, view)
        self.plot.show_path(view.path, downhill(frame, view.pair))
        if not self._pace.skips(frame):
            self._describe(frame, view)
        self._survey(frame)

    def _frame_path(self, frame: Frame, view: _View) -> None:
        """The view stands still for as long as the path is in it, through rewinds and restarts."""
        settings, zoom = frame.run.settings, _ZOOM_A_NOTCH**self._notches
        aspect = self.plot.aspect if self.equal.isChecked() else None
        framed = (_subject(frame, view), settings.lr, zoom, self.plot.box.height(), aspect)
        if framed != self._framed or not holds(
            self.plot.extent, view.path[-1 if zoom > 1 else 0 :]
        ):
            self._framed = framed
            least = _LEAST_CORRECTIONS * settings.lr if settings.perceptron_rule else _LEAST_REACH
            self.plot.show_extent(room_for(view.path, least, aspect, zoom))

    def _survey(self, frame: Frame) -> None:
        """Coarse at once, and fine when the run rests."""
        plane, extent, work = self._plane(), self.plot.extent, QUICK_WORK
        known = self.ground
        if known and known.landscape.extent == extent and known.landscape.plane.same_as(plane):
            if known.work == FULL_WORK or frame.moving:
                return self.follower.cancel()
            work = FULL_WORK
        elif self._refining:
            self.follower.cancel()
        self._refining = work == FULL_WORK
        return self.follower.ask(
            partial(_ground, plane, extent, self.plot.aspect, work), frame.moving
        )

    def _on_ground(self, ground: _Ground) -> None:
        assert self._shown
        (frame, view), self.ground, drawn = self._shown, ground, ground.relief
        self.plot.show_relief(drawn, ground.landscape.extent)
        flat = _("Flat: these two parameters change nothing here.")
        self.plot.notice = (
            ""
            if drawn.high > drawn.low
            else flat
            if drawn.low < np.inf
            else _("The loss overflows here.")
        )
        ticks = [
            figure(drawn.level(height), 3)
            for height in ((0, 0.5, 1) if drawn.high > drawn.low else (0,))
        ]
        self.bar.show_scale(height_name(frame.problem), shades(theme()), ticks)
        self._describe(frame, view)
        self._survey(frame)

    def _forget_ground(self) -> None:
        self.follower.cancel()
        self.ground, self.plot.notice = None, ""
        self.plot.clear_relief()
        self.bar.show_scale("", shades(theme()), ())

    def _show_nothing(self, why: str) -> None:
        self._forget_ground()
        self._shown, self.plot.notice = None, why
        self.plot.show_path(np.empty((0, 2)), np.zeros(2))
        self.key.hide()
        self.readout.setText("")

    def _describe(self, frame: Frame, view: _View) -> None:
        self.key.show()
        self.key.describe(frame, view.pair, self.ground.landscape if self.ground else None)
        self._read_out()

    def _read_out(self) -> None:
        place = self.plot.pointer
        if place is None or not self.ground:
            return self.readout.setText(
                _("Click anywhere to restart from there.") * bool(self._shown)
            )
        plane, sample = self._plane(), self.ground.landscape.sample
        names = [*map(plane.problem.network.parameter_name, plane.pair), height_name(plane.problem)]
        values = [*place, float(plane.loss_at(place, sample))]
        return self.readout.setText(
            "    ".join(f"{n} = {figure(v)}" for n, v in zip(names, values, strict=True))
        )

    def _restart_at(self, place: Floats) -> None:
        # The picture may be a frame behind a change of network.
        if self._shown and self._shown[0].problem is self.controller.run.problem:
            self.controller.restart_from(self._plane().parameters_at(place))

    def _choose_across(self, parameter: int) -> None:
        across, up = self._pair
        self._choose((parameter, across if parameter == up else up))

    def _choose_up(self, parameter: int) -> None:
        across, up = self._pair
        self._choose((up if parameter == across else across, parameter))

    def _choose(self, pair: Pair) -> None:
        self._pair, self._notches = pair, 0
        self.controller.refresh()

    def _zoom_by(self, notches: float) -> None:
        self._notches = max(-_MOST_NOTCHES, min(self._notches + notches, _MOST_NOTCHES))
        self._redraw()

    def _fit(self) -> None:
        self._notches, self._framed = 0, None
        self._redraw()


def _subject(frame: Frame, view: _View) -> object:
    """While this stays the same, an older picture is near enough to stand in for the next."""
    settings, dataset = frame.run.settings, frame.problem.dataset
    model = {name: value for name, value in settings if name not in ("weights", "biases", "lr")}
    return view.pair, model, dataset.recipe, dataset.title, len(dataset.classes)
