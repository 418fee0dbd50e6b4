"""The plane as a drawing surface: mouse and keys become edits of the points or the line."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from perceptron_gui.analysis.boundary import line
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import MAX_MAGNITUDE, Dataset
from perceptron_gui.gui.kit.keys import ARROWS, DELETE_KEYS, ENTER_KEYS, TAB_REASONS
from perceptron_gui.gui.panel_parts.point_marks import nearest_point
from perceptron_gui.gui.panels.boundary.drawing import (
    Stroke,
    can_draw,
    grid_spacing,
    on_grid,
    rounded_to_pixel,
    with_points,
)
from perceptron_gui.gui.panels.boundary.plane import Plane
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.history import Reach
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.i18n import N_

_GRAB_PIXELS = 7
_CLICK_PIXELS = 12  # a hand may wander this far and still mean a click
_PAN_PIXELS = 3  # the same, where a drag would move the view
_KEY_PIXELS = 16
_Key = Qt.Key
_Button = Qt.MouseButton
_Modifier = Qt.KeyboardModifier
_ZOOMS = {_Key.Key_Plus: 1.25, _Key.Key_Equal: 1.25, _Key.Key_Minus: 0.8}


class Canvas(Plane):
    sketched = Signal()  # the pointer moved, or a stroke changed the points

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller.view)
        self.controller = controller
        self.stroke: Stroke | None = None
        self.handles: Floats | None = None  # two points on a line that can be dragged
        self.held_handles: Floats | None = None  # the same, while one is being dragged
        self.pointer: Floats | None = None  # of the mouse or the keyboard, in the data's units
        self.by_keyboard = False
        self.frame: Frame | None = None  # that is shown
        self._pressed: QMouseEvent | None = None
        self._drag: Callable[[QMouseEvent], None] | None = None
        self._click: Callable[[], object] | None = None
        self._slack = 0  # pixels of movement before a press becomes a drag
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(False)  # files go to the window
        self.viewport().setAcceptDrops(False)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    @property
    def options(self) -> ViewOptions:
        return self.controller.view.options

    @property
    def grid(self) -> Floats:
        """The spacing that points snap to, along each axis."""
        return np.array([grid_spacing(size) for size in self.pixel * self.box.height()])

    @property
    def drawing(self) -> bool:
        return can_draw(self.controller)

    @property
    def brushing(self) -> bool:
        return self.drawing and self.options.tool != "point"

    def places(self, dataset: Dataset) -> Floats:
        """Where the points stand on the plot. A prediction that has not come yet is NaN."""
        problem = self.controller.run.problem
        cut = self.options.cut(problem)
        if not self.options.compares(problem):
            return cut.places(dataset)
        predicted = np.full(len(dataset), np.nan)
        if self.frame and self.frame.problem.dataset is dataset:
            predicted = self.frame.predicted[:, cut.target]
        return np.column_stack([cut.labels(dataset), predicted])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._pressed or self.position_of(event) is None:
            return
        self._pressed = event.clone()
        self.by_keyboard = False
        at = self.point_at(event.position())
        other = event.button() == _Button.RightButton  # draws the other class
        # Unless something below applies, a drag moves the view and a click does nothing.
        self._drag = partial(self._pan_to, at)
        self._click = None
        self._slack = _PAN_PIXELS
        pans = event.modifiers() & (_Modifier.ControlModifier | _Modifier.ShiftModifier)
        if pans or event.button() not in (_Button.LeftButton, _Button.RightButton):
            return
        if self.brushing:
            self._drag = lambda moved: self._brush(self.point_at(moved.position()), other)
            self._drag(event)
        elif not other and (handle := self._nearest(self.handles, at)) is not None:
            self._drag = partial(self._move_handle, handle)
        elif not self.drawing:
            self._click = partial(self._select_near, at)
        elif (row := self._point_near(at)) is not None:
            if not other:
                self._drag = partial(self._move_point, row)
            self.controller.selection.choose(row, self.controller.run.dataset)
        else:
            self._click = partial(self._add, at, other)
            self._slack = _CLICK_PIXELS
            self._drag = partial(self._draw_to, at, other)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click of the two has already done what was meant."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed and self._drag:
            travelled = (event.position() - self._pressed.position()).manhattanLength()
            if travelled > self._slack:
                self._click = None
                self._slack = -1  # it stays a drag, even back where it began
                self._drag(event)
        inside = self.position_of(event) is not None
        self._point_to(self.point_at(event.position()) if inside else None, by_keyboard=False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed and event.button() == self._pressed.button():
            click = self._click
            self.finish_gesture()
            if click:
                click()

    def leaveEvent(self, event: QEvent) -> None:
        if not self.by_keyboard:
            self._point_to(None, by_keyboard=False)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in TAB_REASONS:
            self._nudge((0, 0))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.finish_gesture()
        self._point_to(None, by_keyboard=False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._pressed:
            return
        key = _Key(event.key())
        modifiers = event.modifiers()
        if key in ARROWS and modifiers & _Modifier.ControlModifier:
            self.pan(ARROWS[key] * self.pixel * 3 * _KEY_PIXELS)
        elif key in ARROWS:
            self._nudge(ARROWS[key])
        elif key in _ZOOMS:
            self.zoom(_ZOOMS[key])
        elif key in ENTER_KEYS:
            self._use_tool(other=bool(modifiers & _Modifier.ShiftModifier))
        elif key in DELETE_KEYS:
            self._erase_one()
        else:
            event.ignore()

    def finish_gesture(self) -> None:
        stroke = self.stroke
        held = self.held_handles
        self._pressed = self._drag = self._click = self.stroke = self.held_handles = None
        if stroke:
            stroke.finish()
        if held is not None:
            self.controller.editor.end_gesture()

    def _point_to(self, at: Floats | None, by_keyboard: bool) -> None:
        self.pointer = at
        self.by_keyboard = by_keyboard
        self.sketched.emit()

    def _nudge(self, direction: tuple[int, int]) -> None:
        low, high = self.extent.corners
        at = (low + high) / 2 if self.pointer is None else self.pointer
        stride = self.grid if self.options.snap else self.pixel * _KEY_PIXELS
        self._point_to(self._snapped(np.clip(at + direction * stride, low, high)), by_keyboard=True)

    def _use_tool(self, other: bool) -> None:
        if self.pointer is None:
            self._nudge((0, 0))
        elif not self.drawing:
            self._select_near(self.pointer, _KEY_PIXELS)
        elif self.options.tool == "point":
            self._add(self.pointer, other)
        else:
            self._brush(self.pointer, other)
            self.finish_gesture()

    def _select_near(self, at: Floats, reach: int = _GRAB_PIXELS) -> None:
        self.controller.selection.choose(self._point_near(at, reach), self.controller.run.dataset)

    def _erase_one(self) -> None:
        dataset = self.controller.run.dataset
        row = self.controller.selection.row_in(dataset)
        if row is None and self.pointer is not None:
            row = self._point_near(self.pointer, _KEY_PIXELS)
        if row is not None:
            self.controller.edit_points(dataset.without(row))

    def _point_near(self, at: Floats, reach: int = _GRAB_PIXELS) -> int | None:
        dataset = self.controller.run.dataset
        shown = self.options.shown_rows(dataset)
        found = self._nearest(self.places(dataset)[shown], at, reach)
        return None if found is None else int(shown[found])

    def _nearest(self, points: Floats | None, at: Floats, reach: int = _GRAB_PIXELS) -> int | None:
        return None if points is None else nearest_point((points - at) / self.pixel, reach)

    def _snapped(self, at: Floats) -> Floats:
        """To the grid, or else to the round number within the same pixel."""
        return on_grid(at, self.grid) if self.options.snap else rounded_to_pixel(at, self.pixel)

    def _stroke(self) -> Stroke:
        self.stroke = self.stroke or Stroke(self.controller)
        return self.stroke

    def _add(self, at: Floats, other: bool) -> None:
        dataset = self.controller.run.dataset
        at = self._snapped(at)
        if (there := self._point_near(at, reach=1)) is not None:  # as on a grid, or by keyboard
            self.controller.selection.choose(there, dataset)
            return
        with self.controller.showing_refusals():
            added = with_points(dataset, at, self.options, other)
            self.controller.selection.choose(None)
            self.controller.edit_points(added)

    def _brush(self, at: Floats, other: bool) -> None:
        with self.controller.showing_refusals():
            self._stroke().brush(self.options, at, self.pixel, other)
        self.sketched.emit()

    def _draw_to(self, start: Floats, other: bool, event: QMouseEvent) -> None:
        """Points along the pointer's way, from where the button was pressed."""
        low, high = self.extent.corners
        at = np.clip(self.point_at(event.position()), low, high)
        self.controller.selection.choose(None)
        with self.controller.showing_refusals():
            self._stroke().trace(self.options, (start, at), self.pixel, other, self._snapped)
        self.sketched.emit()

    def _pan_to(self, grabbed: Floats, event: QMouseEvent) -> None:
        self.pan(grabbed - self.point_at(event.position()))

    def _move_point(self, row: int, event: QMouseEvent) -> None:
        at = np.clip(self._snapped(self.point_at(event.position())), -MAX_MAGNITUDE, MAX_MAGNITUDE)
        self._stroke().move_point(row, at)

    def _move_handle(self, handle: int, event: QMouseEvent) -> None:
        if self.held_handles is None:
            if self.handles is None:
                return
            self.controller.editor.begin_gesture(N_("edit of weights"), Reach.RUN)
            self.held_handles = self.handles
        ends = self.held_handles = self.held_handles.copy()
        ends[handle] = self._snapped(self.point_at(event.position()))
        if (pivot := line.pivot(self.controller.run.problem)) is not None:
            ends[1 - handle] = 2 * pivot - ends[handle]  # the line can only turn about the pivot
        self.controller.editor.stage(
            lambda run: run.with_parameters(line.through(run.problem, run.state.parameters, ends))
        )
