"""The points, the regions that the network predicts, and the boundary between them."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter

from perceptron_gui.analysis.boundary import line
from perceptron_gui.analysis.boundary.confusion import predictions
from perceptron_gui.analysis.boundary.surfaces import Extent, surface
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Run
from perceptron_gui.formatting import figure
from perceptron_gui.gui.kit.items import (
    Marker,
    Markers,
    Picture,
    Sketch,
    ToPixels,
    draw_line,
    draw_markers,
    heat_map,
)
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import Readout, column
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panels.boundary import annotations
from perceptron_gui.gui.panels.boundary.canvas import Canvas
from perceptron_gui.gui.panels.boundary.toolstrip import ToolStrip
from perceptron_gui.gui.state.controller import MAX_PINS, Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.trainer import Compute
from perceptron_gui.i18n import N_, _

_STILL_GRID, _MOVING_GRID, _LARGE_MOVING_GRID = 144, 80, 56  # cells along each axis
_LARGE_NETWORK = 2_000  # parameters
_MANY_POINTS = 1_500


class _View(NamedTuple):
    extent: Extent
    image: QImage | None
    boundary: list[Floats]
    ends: Floats | None  # of a single unit's straight line
    trail: list[Floats]
    pinned: list[list[Floats]]
    wrong: Floats  # misclassified points
    undecided: bool = False


@lru_cache(maxsize=MAX_PINS)
def _pinned_boundary(pin: Run, extent: Extent) -> list[Floats]:
    return surface(pin.problem, pin.state.parameters, extent, _MOVING_GRID).boundary


def _view(extent: Extent, with_pins: bool, frame: Frame) -> _View:
    problem, parameters = frame.problem, frame.run.state.parameters
    if problem.obstacle and not frame.run.head.step:  # leave the sheet blank for drawing
        return _View(extent, None, [], None, [], [], np.empty((0, 2)))
    size = _MOVING_GRID if frame.moving else _STILL_GRID
    if problem.network.size > _LARGE_NETWORK:
        size = _LARGE_MOVING_GRID if frame.moving else _MOVING_GRID
    regions = surface(problem, parameters, extent, size)
    ends, boundary, trail = None, regions.boundary, []
    if line.draws_a_line(problem) and not regions.undecided:
        ends = line.visible_ends(problem, parameters, extent)
        trail = annotations.trail(frame, extent)
        boundary = [] if ends is None else [ends]
    pinned = [_pinned_boundary(pin, extent) for pin in frame.pins if with_pins]
    wrong = problem.dataset.points[frame.predicted != problem.dataset.labels]
    return _View(extent, heat_map(regions), boundary, ends, trail, pinned, wrong, regions.undecided)


class BoundaryPanel(Panel):
    title = N_("Decision boundary")

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.canvas = canvas = Canvas(controller)
        canvas.setAccessibleName(_("Decision boundary"))
        canvas.setAccessibleDescription(_("Shift+arrows move the cursor; Enter adds a point."))
        self.tools = ToolStrip(controller, canvas.pen, self.fit)
        self.readout = Readout(theme().muted)
        self.controls = [self.tools]
        self.setLayout(column(self.tools, canvas, self.readout, spacing=0, margin=6))
        layers = Picture(), Markers(), Markers(), Sketch()
        self.regions, self._wrong, self.points, self._overlay = map(canvas.add, layers)
        self._shown: tuple[Frame, _View] | None = None
        self._dataset: Dataset | None = None
        self.notice = ""  # written across the plot
        canvas.view_changed.connect(controller.refresh)
        canvas.sketched.connect(self._show_points)
        self.tools.pen_changed.connect(self._show_points)
        controller.changed.connect(self._show_points)
        controller.selection_changed.connect(self._show_points)
        controller.data_replaced.connect(self.fit)
        controller.interrupted.connect(canvas.finish_gesture)
        self.fit()

    def fit(self) -> None:
        self.canvas.fit(self.controller.run.dataset)

    def request(self) -> Compute:
        return partial(_view, self.canvas.extent, self.controller.show_pinned_boundaries)

    def draw(self, frame: Frame, view: _View) -> None:
        self._shown = (frame, view)
        undecided = _("The model is undecided everywhere, so there is no boundary to draw.")
        self.notice = undecided if view.undecided else ""
        self.regions.setVisible(view.image is not None)
        if view.image is not None:
            self.regions.set_image(view.image, view.extent)
        self._wrong.set_markers([(view.wrong, annotations.ring(frame, 1.65, theme().danger, 1.1))])
        self.canvas.handles = None
        if view.ends is not None and not frame.moving and line.can_be_dragged(frame.problem):
            self.canvas.handles = np.array([[0.85, 0.15], [0.15, 0.85]]) @ view.ends
        self._show_dataset(frame.problem.dataset)

    def _show_points(self) -> None:
        """At once, without waiting for the worker."""
        self._show_dataset(self.controller.run.points_now)

    def _show_dataset(self, dataset: Dataset) -> None:
        dataset = self.canvas.stroke.dataset if self.canvas.stroke else dataset
        if dataset is not self._dataset:
            self._dataset = dataset
            self.canvas.set_labels(*dataset.columns)
            self.points.set_markers(annotations.point_groups(dataset))
            self.points.keep_picture(len(dataset) > _MANY_POINTS)
        self._overlay.set_paint(self._paint_overlay)
        self._describe(dataset)

    def _describe(self, dataset: Dataset) -> None:
        at = self.canvas.pointer
        if at is None or not self._shown or self._shown[1].image is None:
            self.readout.set_entries(
                *([(None, text)] for text in _keys(dataset, not self.tools.isHidden()))
            )
            return
        frame = self._shown[0]
        problem = frame.problem
        z, a = problem.network.outputs(frame.run.state.parameters, problem.inputs_at(at[None]))
        label = int(predictions(problem, frame.run.state.parameters, at[None])[0])
        unit = label if z.shape[1] > 1 else 0
        self.readout.setText(
            f"({figure(at[0])}, {figure(at[1])})    z = {figure(z[0, unit])}    "
            f"a = {figure(a[0, unit])}    "
            + _("predicts {name}").format(name=problem.dataset.class_names[label])
        )

    def _paint_overlay(self, painter: QPainter, to_pixels: ToPixels) -> None:
        canvas, t = self.canvas, theme()
        if canvas.pen.snap:
            annotations.paint_grid(painter, to_pixels, canvas.extent, canvas.grid)
        if self._shown:
            self._paint_boundaries(painter, to_pixels, *self._shown)
            self._paint_marks(painter, to_pixels, self._shown[0])
        if canvas.pointer is not None:
            at = to_pixels(canvas.pointer)
            if canvas.by_keyboard:
                Marker("crosshair", t.px(12), None, t.ink).draw(painter, *at)
            if canvas.pen.tool != "point":
                painter.setPen(t.pen(t.ink))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawEllipse(QPointF(*at), canvas.pen.radius, canvas.pen.radius)

    def _paint_boundaries(
        self, painter: QPainter, to_pixels: ToPixels, frame: Frame, view: _View
    ) -> None:
        t = theme()
        annotations.paint_trail(painter, to_pixels, view.trail)
        for k, lines in enumerate(view.pinned):
            for points in lines:
                draw_line(painter, to_pixels(points), t.pen(t.pin(k), 1.6))
        for points in view.boundary:
            draw_line(painter, to_pixels(points), t.pen(t.ink, 2))
        if self.notice:
            annotations.paint_notice(painter, self.canvas.box.size(), self.notice)
        if view.image is not None and line.draws_a_line(frame.problem):
            # From the middle of the line; with no line in sight, from the middle of the view.
            ends = np.reshape(view.extent, (2, 2)).T if view.ends is None else view.ends
            arrows = annotations.weight_arrows(
                frame, view.undecided, self.canvas.pixel, self.canvas.box.height()
            )
            annotations.paint_arrows(painter, to_pixels(ends.mean(axis=0)), arrows)

    def _paint_marks(self, painter: QPainter, to_pixels: ToPixels, frame: Frame) -> None:
        t, canvas, dataset = theme(), self.canvas, frame.problem.dataset
        newest = frame.run.dataset

        def ring(points: Floats, factor: float, colour: str, width: float) -> None:
            draw_markers(painter, to_pixels(points), annotations.ring(frame, factor, colour, width))

        if frame.trace and frame.problem.batch_size < frame.problem.size:
            ring(dataset.points[frame.trace.batch.rows], 2.2, t.accent, 2.2)
        if self._dataset and (row := self.controller.selected_in(self._dataset)) is not None:
            ring(self._dataset.points[row : row + 1], 2.8, t.ink, 2)
        if newest is not dataset and not canvas.stroke:  # rewound to before they were drawn
            ring(newest.points[newest.drawn][np.count_nonzero(dataset.drawn) :], 0.7, t.muted, 1)
        handles = canvas.handles if canvas.held_handles is None else canvas.held_handles
        if handles is not None and canvas.pen.tool == "point" and self.tools.isVisible():
            draw_markers(painter, to_pixels(handles), Marker("s", t.px(9), t.paper, t.ink, 2))


def _keys(dataset: Dataset, drawable: bool) -> list[str]:
    """The line under the plot when the pointer is elsewhere: longest wording first."""
    if not len(dataset):
        return [_("Click to add a point; right-click for the other class.") if drawable else ""]
    keys = [_("Red ring: wrong")]
    if dataset.validating.any():
        keys.insert(0, _("Solid: training · Hollow: validation · Red ring: wrong"))
    return [keys[0] + " · " + _("Click to add a point"), *keys] if drawable else keys
