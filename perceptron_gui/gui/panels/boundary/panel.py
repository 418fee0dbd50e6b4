"""The points, the regions that the network predicts, and the boundary between them."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter

from perceptron_gui.analysis.boundary import line
from perceptron_gui.analysis.boundary.confusion import predictions
from perceptron_gui.analysis.boundary.surfaces import Extent, neuron_lines, surface
from perceptron_gui.analysis.neurons.edges import neuron_of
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
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.widgets import Readout, column, row
from perceptron_gui.gui.panel_parts.followed_point import followed_row
from perceptron_gui.gui.panel_parts.option_controls import option_box
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panel_parts.point_marks import point_marks, ring
from perceptron_gui.gui.panels.boundary import annotations
from perceptron_gui.gui.panels.boundary.canvas import Canvas
from perceptron_gui.gui.panels.boundary.colour_scale import ColourScale
from perceptron_gui.gui.panels.boundary.toolstrip import ToolStrip
from perceptron_gui.gui.state.controller import MAX_PINS, Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.trainer import Compute
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.i18n import _

_STILL_GRID, _MOVING_GRID, _LARGE_MOVING_GRID = 144, 80, 56  # cells along each axis
_LARGE_NETWORK = 2_000  # parameters
_MANY_POINTS = 1_500
_MANY_RINGS = 25  # more are drawn faintly, or they would hide the points


class _View(NamedTuple):
    extent: Extent
    image: QImage | None
    boundary: list[Floats]
    ends: Floats | None  # of a single neuron's straight line
    trail: list[Floats]
    pinned: list[list[Floats]]
    wrong: Floats  # misclassified points
    neuron_lines: dict[int, list[Floats]]  # by their numbers in the first layer
    selected_neuron: int | None = None
    undecided: bool = False


@lru_cache(maxsize=MAX_PINS)
def _pinned_boundary(pin: Run, extent: Extent) -> list[Floats]:
    return surface(pin.problem, pin.state.parameters, extent, _MOVING_GRID).boundary


def _view(extent: Extent, options: ViewOptions, frame: Frame) -> _View:
    problem, parameters, dataset = frame.problem, frame.run.state.parameters, frame.problem.dataset
    if problem.obstacle and not frame.run.head.step:  # leave the sheet blank for drawing
        return _View(extent, None, [], None, [], [], np.empty((0, 2)), {})
    size = _MOVING_GRID if frame.moving else _STILL_GRID
    if problem.network.size > _LARGE_NETWORK:
        size = _LARGE_MOVING_GRID if frame.moving else _MOVING_GRID
    regions = surface(problem, parameters, extent, size)
    ends, boundary, trail = None, regions.boundary, []
    if line.draws_a_line(problem) and not regions.undecided:
        ends = line.visible_ends(problem, parameters, extent)
        trail = annotations.trail(frame, extent)
        boundary = [] if ends is None else [ends]
    pinned = [_pinned_boundary(pin, extent) for pin in frame.pins if options.pinned_boundaries]
    wrong = (frame.predicted != dataset.labels) & (options.validation | ~dataset.validating)
    neuron = None if options.part is None else neuron_of(problem.network, options.part)
    selected = neuron.number if neuron and neuron.layer == 0 else None
    first = range(problem.settings.hidden[0] if problem.settings.hidden else 0)
    wanted = [k for k in first if options.neuron_lines or k == selected]
    return _View(
        *(extent, heat_map(regions), boundary, ends, trail, pinned),
        dataset.points[wrong & options.wrong_rings],
        neuron_lines(problem, parameters, extent, wanted),
        selected,
        regions.undecided,
    )


class BoundaryPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.canvas = canvas = Canvas(controller)
        canvas.setAccessibleName(_("Decision boundary"))
        canvas.setAccessibleDescription(_("Shift+arrows move the cursor; Enter adds a point."))
        self.tools, self.scale = ToolStrip(controller), ColourScale()
        self.key, self.readout = Readout(theme().muted), Readout(theme().muted)
        tip = _("Draw where each neuron of the first hidden layer has z = 0.")
        self.lines_box = option_box(_("Neurons' lines"), tip, controller.view, "neuron_lines")
        self.lines_box.setFixedHeight(self.readout.sizeHint().height())
        self.lines_box.hide()
        self.controls = [self.tools, self.lines_box, self.readout]
        foot = row(self.key, self.scale), row(self.readout, self.lines_box)
        self.setLayout(column(self.tools, canvas, *foot, spacing=0, margin=6))
        layers = Picture(), Sketch(), Markers(), Sketch(), Sketch()
        self.regions, origin, self._wrong, self.points, self._overlay = map(canvas.add, layers)
        origin.set_paint(self._paint_origin)
        self.beside_network = False  # whose numbers are those of one point
        self.notice = ""  # written across the plot
        self.shown: tuple[Frame, _View] | None = None
        self._marked: tuple[Dataset, bool] | None = None  # the points, and if with validation
        canvas.view_changed.connect(controller.refresh)
        canvas.sketched.connect(self._show_points)
        controller.view.changed.connect(self._show_points)
        controller.changed.connect(self._show_points)
        controller.selection_changed.connect(self._show_points)
        controller.interrupted.connect(canvas.finish_gesture)

    def request(self) -> Compute:
        return partial(_view, self.canvas.extent, self.controller.view.options)

    def draw(self, frame: Frame, view: _View) -> None:
        self.shown, t, dataset = (frame, view), theme(), frame.problem.dataset
        undecided = _("The model is undecided everywhere, so there is no boundary to draw.")
        self.notice = undecided if view.undecided else ""
        self.regions.setVisible(view.image is not None)
        if view.image is not None:
            self.regions.set_image(view.image, view.extent)
        colour = faded(t.danger, 0.4 if len(view.wrong) > _MANY_RINGS else 1)
        around = ring(len(dataset), 1.65, colour.name(colour.NameFormat.HexArgb), 1.1)
        self._wrong.set_markers([(view.wrong, around)])
        self.canvas.handles = None
        if view.ends is not None and not frame.moving and line.can_be_dragged(frame.problem):
            self.canvas.handles = np.array([[0.85, 0.15], [0.15, 0.85]]) @ view.ends
        self.scale.describe(frame.problem)
        self.lines_box.setVisible(bool(frame.problem.settings.hidden) and not self.tools.isHidden())
        self._show_dataset(dataset)

    def _show_points(self) -> None:
        """At once, without waiting for the worker."""
        self._show_dataset(self.controller.run.points_now)

    def _show_dataset(self, dataset: Dataset) -> None:
        dataset = self.canvas.stroke.dataset if self.canvas.stroke else dataset
        validation = self.controller.view.options.validation
        if (dataset, validation) != self._marked:
            self._marked, shown = (dataset, validation), validation | ~dataset.validating
            self.canvas.set_labels(*dataset.columns)
            hollow = dataset.validating[shown]
            self.points.set_paint(point_marks(dataset.points[shown], dataset.labels[shown], hollow))
            self.points.keep_picture(len(dataset) > _MANY_POINTS)
        self._overlay.set_paint(self._paint_overlay)
        self._show_key(dataset)
        self._describe_pointer()

    def _show_key(self, dataset: Dataset) -> None:
        t, options, size = theme(), self.controller.view.options, theme().px(9)
        key: list[tuple[Marker | str, str]] = []
        if options.validation and dataset.validating.any():
            key.append((Marker("o", size, t.muted, None), _("training")))
            key.append((Marker("o", size * 0.9, t.paper, t.muted, 1.5), _("validation")))
        if options.wrong_rings and len(dataset):
            key.append((Marker("o", size * 1.3, None, t.danger), _("wrong")))
        self.key.set_entries(key, key[1:] or key, key[1:2] or key)

    def _describe_pointer(self) -> None:
        at = self.canvas.pointer
        if at is None or not self.shown or self.shown[1].image is None:
            self.readout.setText(
                _("Click to add a point; right-click for the other class."),
                _("Click or right-click to add a point."),
                _("Click to add a point."),
            )
            return
        problem, parameters = self.shown[0].problem, self.shown[0].run.state.parameters
        z, a = problem.network.outputs(parameters, problem.inputs_at(at[None]))
        label = int(predictions(problem, parameters, at[None])[0])
        output = label if z.shape[1] > 1 else 0
        parts = [
            f"({figure(at[0])}, {figure(at[1])})",
            f"z = {figure(z[0, output])}   a = {figure(a[0, output])}",
            _("predicts {name}").format(name=problem.dataset.class_names[label]),
        ]
        self.readout.setText(*("   ".join(some) for some in (parts, parts[:2], parts[1:2])))

    def _paint_origin(self, painter: QPainter, to_pixels: ToPixels) -> None:
        annotations.paint_origin(painter, to_pixels, self.canvas.box.size())

    def _paint_overlay(self, painter: QPainter, to_pixels: ToPixels) -> None:
        canvas, t = self.canvas, theme()
        if canvas.pen.snap:
            annotations.paint_grid(painter, to_pixels, canvas.extent, canvas.grid)
        if self.shown:
            self._paint_boundaries(painter, to_pixels, *self.shown)
            self._paint_marks(painter, to_pixels, self.shown[0])
        if self.notice:
            annotations.paint_notice(painter, canvas.box.size(), self.notice)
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
        t, canvas = theme(), self.canvas
        annotations.paint_trail(painter, to_pixels, view.trail)
        annotations.paint_neuron_lines(painter, to_pixels, view.neuron_lines, view.selected_neuron)
        for k, lines in enumerate(view.pinned):
            for points in lines:
                draw_line(painter, to_pixels(points), t.pen(t.pin(k), 1.6))
        for points in view.boundary:
            draw_line(painter, to_pixels(points), t.pen(t.ink, 2))
        if view.image is not None and line.draws_a_line(frame.problem):
            # From the middle of the line; with no line in sight, from the middle of the view.
            ends = np.reshape(view.extent, (2, 2)).T if view.ends is None else view.ends
            room = canvas.box.height()
            arrows = annotations.weight_arrows(frame, view.undecided, canvas.pixel, room)
            annotations.paint_arrows(painter, to_pixels(ends.mean(axis=0)), arrows)

    def _paint_marks(self, painter: QPainter, to_pixels: ToPixels, frame: Frame) -> None:
        t, canvas, dataset, newest = theme(), self.canvas, frame.problem.dataset, frame.run.dataset

        def circle(points: Floats, factor: float, colour: str, width: float) -> None:
            draw_markers(painter, to_pixels(points), ring(len(dataset), factor, colour, width))

        if frame.trace and frame.problem.batch_size < frame.problem.size:
            circle(dataset.points[frame.trace.batch.rows], 2.1, t.ink, 1.4)
        drawn, options = self._marked[0] if self._marked else dataset, self.options_for(frame)
        selected = self.controller.selected_in(drawn)
        followed = followed_row(frame, None, options.phase) if self.beside_network else None
        if selected is not None:
            circle(drawn.points[[selected]], 2.7, t.accent, 2.2)
        elif followed is not None:
            circle(dataset.points[[followed]], 2.7, t.accent, 2.2)
        if newest is not dataset and not canvas.stroke:  # rewound to before they were drawn
            circle(newest.points[newest.drawn][np.count_nonzero(dataset.drawn) :], 0.7, t.muted, 1)
        handles = canvas.handles if canvas.held_handles is None else canvas.held_handles
        if handles is not None and canvas.pen.tool == "point" and self.tools.isVisible():
            draw_markers(painter, to_pixels(handles), Marker("s", t.px(9), t.paper, t.ink, 2))
