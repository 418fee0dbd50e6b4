"""The points, the regions that the network predicts, and the boundary between them."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from perceptron_gui.analysis.boundary import curves, line
from perceptron_gui.analysis.boundary.slices import Slice
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.gui.kit.items import (
    Marker,
    Markers,
    Picture,
    Sketch,
    ToPixels,
    colour_codes,
    draw_line,
    draw_markers,
)
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.widgets import LegendEntry, Readout, boxed, column, row
from perceptron_gui.gui.panel_parts.audience import HiddenFromAudience
from perceptron_gui.gui.panel_parts.followed_point import followed_row
from perceptron_gui.gui.panel_parts.option_controls import option_box
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panel_parts.point_marks import TEST_SIZE, point_marks, ring, sets_of
from perceptron_gui.gui.panels.boundary import annotations
from perceptron_gui.gui.panels.boundary.axis_choices import AxisChoices
from perceptron_gui.gui.panels.boundary.backdrop import Backdrop, backdrop
from perceptron_gui.gui.panels.boundary.canvas import Canvas
from perceptron_gui.gui.panels.boundary.captions import about_slice, prediction_at
from perceptron_gui.gui.panels.boundary.colour_scale import ColourScale
from perceptron_gui.gui.panels.boundary.toolstrip import TOOLS, ToolStrip
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

_MANY_POINTS = 300  # the picture of more is kept between frames
_MOVING_POINTS = 3_000  # at most, where they move with the predictions
_HANDLE_SHARES = np.array([[0.85, 0.15], [0.15, 0.85]])  # of the two ends of the line
_MANY_RINGS = 25  # more would hide the points


class BoundaryPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.canvas = canvas = Canvas(controller)
        canvas.setAccessibleName(_("Decision boundary"))
        canvas.setAccessibleDescription(_("Shift+arrows move the cursor; Enter adds a point."))
        self.tools = ToolStrip(controller, self)
        self.scale = ColourScale()
        self.key = Readout(theme().muted)
        self.mark_key = Readout(theme().muted)
        self.readout = Readout(theme().muted)
        tip = _(
            "Draw what each neuron of the last hidden layer adds to the bias (the dashed line)."
        )
        self.parts_box = option_box(_("Contributions"), tip, controller.view, "contributions")
        self.axes = AxisChoices(controller)
        self.slice_note = Readout()
        boxes = (self.parts_box, self.axes.against_true)
        for box in (*boxes, self.slice_note):
            box.setFixedHeight(self.readout.sizeHint().height())
        self.controls = [self.tools, self.axes, *boxes, self.readout]
        hints = boxed(row(self.readout, *boxes))
        foot = self.slice_note, row(self.key, self.scale), self.mark_key, hints
        self.setLayout(column(self.tools, self.axes, canvas, *foot, spacing=0, margin=6))
        for widget in (self.tools, hints):
            HiddenFromAudience(controller, widget)
        self.axes.follow()
        self.regions = canvas.add(Picture())
        canvas.add(Sketch()).set_paint(self._paint_origin)
        self._wrong = canvas.add(Markers())
        self.points = canvas.add(Sketch())
        self._overlay = canvas.add(Sketch())
        self.beside_network = False  # the diagram, which shows the numbers of one point
        self.notice = ""  # written across the plot
        self.shown: tuple[Frame, Backdrop] | None = None
        self._marked: tuple[object, ...] = ()  # all that the marks of the points depend on
        self._drawn: Dataset | None = None
        canvas.view_changed.connect(controller.clock.refresh)
        canvas.sketched.connect(self._show_points)
        controller.view.changed.connect(self._show_points)
        controller.changed.connect(self._show_points)
        controller.selection.changed.connect(self._show_points)
        controller.editor.data_replaced.connect(canvas.narrow_axis)
        controller.editor.interrupted.connect(canvas.finish_gesture)

    def request(self) -> Compute:
        return partial(
            backdrop,
            self.canvas.extent,
            self.controller.view.options,
            self.controller.selection.row,
        )

    def draw(self, frame: Frame, view: Backdrop) -> None:
        self.shown = (frame, view)
        self.canvas.frame = frame
        problem = frame.problem
        dataset = problem.dataset
        undecided = _("The model is undecided everywhere, so there is no boundary to draw.")
        self.notice = undecided if view.undecided else ""
        self.regions.setVisible(view.image is not None)
        if view.image is not None:
            self.regions.set_image(view.image, view.extent)
        colour = faded(theme().danger, 0.4 if len(view.wrong) > _MANY_RINGS else 1)
        around = ring(len(dataset), 1.65, colour.name(colour.NameFormat.HexArgb), 1.1)
        self._wrong.set_markers([(view.wrong, around)] if _rings_wrong_points(view) else [])
        self.canvas.handles = None
        still = not (frame.moving or self.controller.locks.locked("weights"))
        if view.ends is not None and still and line.can_be_dragged(problem):
            self.canvas.handles = _HANDLE_SHARES @ view.ends
        over_a_plane = len(view.cut.columns) > 1 and not view.compares
        self.scale.describe(problem, view.cut.target)
        self.scale.setVisible(over_a_plane or not dataset.regression)
        has_parts = bool(view.curve) and curves.has_contributions(problem)
        self.parts_box.setVisible(has_parts and not self.tools.isHidden())
        self.slice_note.setVisible(bool(view.cut.held) and not view.compares)
        self.slice_note.setText(*about_slice(view.cut, dataset.regression))
        self._show_dataset(dataset)

    def _show_points(self) -> None:
        """At once, without waiting for the worker."""
        self._show_dataset(self.controller.run.points_now)

    def _show_dataset(self, dataset: Dataset) -> None:
        if self.canvas.stroke:
            dataset = self.canvas.stroke.dataset
        options = self.controller.view.options
        problem = self.controller.run.problem
        if dataset.picture or dataset.outline != problem.dataset.outline:  # or replaced data
            return
        cut = options.cut(problem)
        compares = options.compares(problem)
        predictions_of = compares and self.canvas.frame
        wanted = (dataset, options.validation, cut.columns, cut.target, predictions_of)
        if wanted != self._marked:
            self._marked = wanted
            self._name_axes(dataset, cut, compares)
            self._mark_points(dataset, cut, compares)
        self._overlay.set_paint(self._paint_overlay)
        self._show_key(dataset)
        self._explain_marks()
        self._describe_pointer()

    def _name_axes(self, dataset: Dataset, cut: Slice, compares: bool) -> None:
        if compares:
            name = cut.label_name(dataset)
            self.canvas.set_labels(
                _("true {name}").format(name=name), _("predicted {name}").format(name=name)
            )
        else:
            self.canvas.set_labels(*cut.axis_names(dataset))
        classes_go_up = len(cut.columns) == 1 and not dataset.regression
        ticks = [(k, name[:10]) for k, name in enumerate(dataset.class_names)]
        self.canvas.left_axis.show_names(ticks if classes_go_up else [])

    def _mark_points(self, dataset: Dataset, cut: Slice, compares: bool) -> None:
        self._drawn = dataset
        shown = self.controller.view.options.shown_rows(dataset)
        if compares and self.controller.clock.playing:
            shown = shown[:: 1 + len(shown) // _MOVING_POINTS]
        codes = colour_codes(dataset, cut.target)
        if dataset.regression and (compares or len(cut.columns) == 1):
            codes = np.zeros_like(codes)  # its height shows a point's value
        places = self.canvas.places(dataset)[shown]
        self.points.set_paint(point_marks(places, codes[shown], sets_of(dataset)[shown]))
        self.points.keep_picture(len(dataset) > _MANY_POINTS and not compares)

    def _show_key(self, dataset: Dataset) -> None:
        t = theme()
        size = t.px(9)
        shows_held_out = self.controller.view.options.validation
        hollow = Marker("o", size * 0.9, t.paper, t.muted, 1.5)
        if dataset.regression and self.scale.isVisibleTo(self):
            hollow = Marker("d", size * 1.3, t.muted, None)
        held_out: list[LegendEntry] = []
        if shows_held_out and dataset.validating.any():
            held_out.append((hollow, _("validation")))
        if shows_held_out and dataset.testing.any():
            held_out.append((hollow._replace(size=hollow.size * TEST_SIZE), _("test")))
        lines: list[LegendEntry] = []
        if self.shown and self.shown[1].compares:
            lines.append((t.ink, _("predicted = true")))
        training = [(Marker("o", size, t.muted, None), _("training"))] if held_out else []
        self.key.set_entries([*training, *held_out, *lines], [*held_out, *lines])

    def _explain_marks(self) -> None:
        """Each ring and handle that is on the plot just now."""
        if not self.shown:
            return
        frame, view = self.shown
        t = theme()
        size = t.px(10)
        marks: list[tuple[str | Marker | None, str, str]] = []  # each with a text and a shorter one
        if view.curve:
            marks += [(sign, text, text) for sign, text in view.curve.key()]
        if len(view.wrong) and _rings_wrong_points(view):
            marks.append((Marker("o", size, None, t.danger), _("wrong"), _("wrong")))
        if self._ringed_row(frame):
            texts = _("the point in the diagram"), _("followed")
            if not self.beside_network:
                texts = _("selected"), _("selected")
            marks.append((Marker("o", size, None, t.accent, 2), *texts))
        if _next_batch(frame) is not None:
            marks.append((Marker("o", size, None, t.ink, 1.4), _("next batch"), _("batch")))
        if self._shown_handles() is not None:
            marks.append((_handle(), _("drag to move the line"), _("drag")))
        if view.trail and frame.run.state.step:
            marks.append((t.rule, _("earlier lines"), _("earlier")))
        if view.neuron_lines:
            colour = t.muted if view.selected_neuron is None else t.accent
            marks.append((colour, _("z = 0 of a hidden neuron"), "z = 0"))
        if frame.run.dataset.drawn.sum() > frame.problem.dataset.drawn.sum():
            marks.append((Marker("o", size / 2, None, t.muted), _("drawn later"), _("later")))
        self.mark_key.set_entries(
            [(sign, text) for sign, text, _short in marks],
            [(sign, short) for sign, _text, short in marks],
        )

    def _ringed_row(self, frame: Frame) -> tuple[Dataset, int] | None:
        """The selected point, or else the one whose numbers the diagram shows."""
        drawn = frame.problem.dataset if self._drawn is None else self._drawn
        if (selected := self.controller.selection.row_in(drawn)) is not None:
            return drawn, selected
        options = self.options_for(frame)
        numbered = options.phase or options.part is not None or frame.problem.network.single_neuron
        if not (self.beside_network and numbered):
            return None
        followed = followed_row(frame, None, options.phase)
        return None if followed is None else (frame.problem.dataset, followed)

    def _shown_handles(self) -> Floats | None:
        canvas = self.canvas
        if canvas.brushing or not self.tools.isVisible():
            return None
        return canvas.handles if canvas.held_handles is None else canvas.held_handles

    def _describe_pointer(self) -> None:
        at = self.canvas.pointer
        if self.canvas.brushing:
            self.readout.setText(_(TOOLS[self.canvas.options.tool].tip))
        elif at is not None and self.shown and self.shown[1].image is not None:
            self.readout.setText(*prediction_at(at, self.shown[0], self.shown[1].cut))
        elif not self.canvas.drawing:
            self.readout.setText(_("Click a point to select it."))
        elif self.controller.run.dataset.regression:
            self.readout.setText(_("Click or drag to add points."))
        else:
            self.readout.setText(_(TOOLS["point"].tip), _("Click or drag to add points."))

    def _paint_origin(self, painter: QPainter, to_pixels: ToPixels) -> None:
        annotations.paint_origin(painter, to_pixels, self.canvas.box.size())

    def _paint_overlay(self, painter: QPainter, to_pixels: ToPixels) -> None:
        canvas, t = self.canvas, theme()
        if canvas.options.snap:
            annotations.paint_grid(painter, to_pixels, canvas.extent, canvas.grid)
        if self.shown:
            self._paint_boundaries(painter, to_pixels, *self.shown)
            self._paint_marks(painter, to_pixels, self.shown[0])
        if self.notice:
            canvas.paint_notice(painter, self.notice)
        if canvas.pointer is not None:
            at = to_pixels(canvas.pointer)
            if canvas.by_keyboard:
                Marker("crosshair", t.px(12), None, t.ink).draw(painter, *at)
            if canvas.brushing:
                painter.setPen(t.pen(t.ink))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawEllipse(QPointF(*at), canvas.options.radius, canvas.options.radius)

    def _paint_boundaries(
        self, painter: QPainter, to_pixels: ToPixels, frame: Frame, view: Backdrop
    ) -> None:
        t, canvas = theme(), self.canvas
        annotations.paint_trail(painter, to_pixels, view.trail)
        annotations.paint_neuron_lines(painter, to_pixels, view.neuron_lines, view.selected_neuron)
        if view.curve:
            view.curve.paint(painter, to_pixels)
        for points in view.boundary:
            draw_line(painter, to_pixels(points), t.pen(t.ink, 2))
        if view.image is not None and line.draws_a_line(frame.problem):
            # From the middle of the line; with no line in sight, from the middle of the view.
            ends = view.extent.corners if view.ends is None else view.ends
            room = canvas.box.height()
            arrows = annotations.weight_arrows(frame, view.undecided, canvas.pixel, room)
            annotations.paint_arrows(painter, to_pixels(ends.mean(axis=0)), arrows)

    def _paint_marks(self, painter: QPainter, to_pixels: ToPixels, frame: Frame) -> None:
        t, canvas = theme(), self.canvas
        dataset = frame.problem.dataset
        newest = frame.run.dataset
        if dataset.outline != self.controller.run.dataset.outline:
            return

        def circle(among: Dataset, rows: Any, factor: float, colour: str, width: float) -> None:
            pixels = to_pixels(canvas.places(among)[rows])
            draw_markers(painter, pixels, ring(len(dataset), factor, colour, width))

        if (batch := _next_batch(frame)) is not None:
            circle(dataset, batch, 2.1, t.ink, 1.4)
        if ringed := self._ringed_row(frame):
            among, followed = ringed
            circle(among, [followed], 2.7, t.accent, 2.2)
        if newest is not dataset and not canvas.stroke:  # rewound to before they were drawn
            later = np.flatnonzero(newest.drawn)[np.count_nonzero(dataset.drawn) :]
            circle(newest, later, 0.7, t.muted, 1)
        if (handles := self._shown_handles()) is not None:
            draw_markers(painter, to_pixels(handles), _handle())


def _handle() -> Marker:
    t = theme()
    return Marker("s", t.px(9), t.paper, t.ink, 2)


def _next_batch(frame: Frame) -> Ints | None:
    """Its rows, unless it is all of the training points."""
    if frame.trace and frame.problem.batch_size < frame.problem.size:
        return frame.trace.batch.rows
    return None


def _rings_wrong_points(view: Backdrop) -> bool:
    """Many wrong points are plain from the colour under them, unless that is only a slice."""
    return len(view.wrong) <= _MANY_RINGS or bool(view.cut.held)
