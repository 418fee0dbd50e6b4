"""Several runs side by side in the boundary's place, each with its own boundary or fit."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QToolTip

from perceptron_gui.analysis.boundary.surfaces import data_extent
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem
from perceptron_gui.gui.kit.keys import DELETE_KEYS
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import rich_tip
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.panel_parts.point_marks import nearest_point
from perceptron_gui.gui.panel_parts.thumbnail import pixels_in, thumbnail
from perceptron_gui.gui.panels.boundary.drawing import Stroke, can_draw, rounded_to_pixel
from perceptron_gui.gui.panels.boundary.tile_paint import (
    Tile,
    TilePlace,
    paint_plot,
    paint_words,
    tile_of,
    tile_places,
)
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.i18n import _

_GRAB_PIXELS = 9
_CELLS_MOVING, _CELLS_AT_REST = 7_000, 40_000  # of all the tiles together


class _Grab(NamedTuple):
    tile: int
    row: int  # of the point that is dragged


def _shares_axes(options: ViewOptions, problem: Problem, chosen: Problem) -> bool:
    """Whether the range of the chosen run's plot suits the tile of `problem` too."""
    if chosen.dataset.picture or options.compares(problem):
        return False
    one, other = problem.dataset, chosen.dataset
    same_data = one.columns == other.columns and one.target_names == other.target_names
    return same_data and options.cut(problem).columns == options.cut(chosen).columns


def _tiles(options: ViewOptions, frame: Frame) -> list[Tile]:
    cells = _CELLS_MOVING if frame.moving else _CELLS_AT_REST
    grid = round(np.sqrt(cells / len(frame.frames)))
    tiles = []
    for own, name in zip(frame.frames, frame.names, strict=True):
        problem = own.problem
        cut = options.cut(problem)
        extent = options.extent
        if not (problem.dataset.picture or _shares_axes(options, problem, frame.problem)):
            extent = data_extent(problem, cut)
        parameters = own.run.state.parameters
        picture = thumbnail(problem, parameters, cut, extent, grid, options.validation)
        axes = [] if picture.of_weights else cut.axis_names(problem.dataset)
        tiles.append(tile_of(own, name, picture, axes, frame.lineup, options.validation))
    return tiles


class RunTiles(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.tiles: list[Tile] = []
        self._pointed: int | None = None
        self._grab: _Grab | None = None
        self._stroke: Stroke | None = None
        self._exported = False
        self._pace = Pace()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(_("Runs side by side"))
        controller.editor.interrupted.connect(self._finish_drag)
        controller.changed.connect(self.update)

    @property
    def places(self) -> list[TilePlace]:
        return tile_places(self.rect(), self.tiles)

    def hide_controls(self) -> None:
        self._exported = True

    def request(self) -> Compute:
        return partial(_tiles, self.controller.view.options)

    def draw(self, frame: Frame, tiles: list[Tile]) -> None:
        same_runs = len(tiles) == len(self.tiles)
        self.tiles = tiles
        if not frame.moving:
            self.setAccessibleDescription("; ".join(tile.in_words for tile in tiles))
        if self._pace.skips(frame) and same_runs:
            self.update(self._plots(self.places))
        else:
            self.update()

    def _plots(self, places: Sequence[TilePlace]) -> QRegion:
        return sum((QRegion(place.plot.toRect()) for place in places), QRegion())

    def paintEvent(self, event: QPaintEvent) -> None:
        chosen = None if self._exported else self.controller.clock.lineup.chosen
        places = self.places
        with_words = not event.region().subtracted(self._plots(places)).isEmpty()
        with QPainter(self) as painter:
            for k, (tile, place) in enumerate(zip(self.tiles, places, strict=True)):
                colour = theme().run(k)
                removable = k == self._pointed and self._may_remove
                paint_plot(painter, self, tile, place, colour)
                if with_words:
                    paint_words(
                        painter, self, tile, place, colour, chosen=k == chosen, removable=removable
                    )

    @property
    def _may_remove(self) -> bool:
        return not self.controller.document.in_lesson

    def _tile_at(self, position: QPointF) -> int | None:
        count = len(self.controller.clock.lineup.runs)  # the tiles may be a frame behind
        places = self.places[:count]
        return next((k for k, place in enumerate(places) if place.whole.contains(position)), None)

    def _point_near(self, tile: int, position: QPointF) -> int | None:
        controller = self.controller
        picture = self.tiles[tile].picture
        problem = controller.clock.lineup.runs[tile].problem
        if picture.of_weights or not len(problem.dataset) or not can_draw(controller):
            return None
        options = controller.view.options
        rows = options.shown_rows(problem.dataset)
        to_pixels = pixels_in(self.places[tile].plot, picture.extent)
        pixels = to_pixels(options.cut(problem).places(problem.dataset)[rows])
        found = nearest_point(pixels - (position.x(), position.y()), _GRAB_PIXELS)
        return None if found is None else int(rows[found])

    def _place_at(self, tile: int, position: QPointF) -> Floats:
        """In the data's units, and as round as a pixel allows."""
        box = self.places[tile].plot
        low, high = self.tiles[tile].picture.extent.corners
        size = np.array([box.width(), box.height()])
        shares = np.array([position.x() - box.left(), box.bottom() - position.y()]) / size
        return rounded_to_pixel(low + shares.clip(0, 1) * (high - low), (high - low) / size)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        tile = self._tile_at(event.position())
        if tile is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if self._may_remove and self.places[tile].cross.contains(event.position()):
            self.controller.comparing.remove(tile)
            return
        self.controller.editor.choose_run(tile)
        row = self._point_near(tile, event.position())
        if row is not None and tile == self.controller.clock.lineup.chosen:
            self._grab = _Grab(tile, row)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        tile = self._tile_at(event.position())
        if tile is not None and not self.places[tile].cross.contains(event.position()):
            self.controller.view.choose(side_by_side=False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grab:
            self._stroke = self._stroke or Stroke(self.controller)
            place = self._place_at(self._grab.tile, event.position())
            self._stroke.move_point(self._grab.row, place)
            return
        tile = self._tile_at(event.position())
        on_point = tile is not None and self._point_near(tile, event.position()) is not None
        shapes = Qt.CursorShape
        self.setCursor(shapes.OpenHandCursor if on_point else shapes.PointingHandCursor)
        self._point_at(tile)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._finish_drag()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in DELETE_KEYS and self._may_remove:
            self.controller.comparing.remove(self.controller.clock.lineup.chosen)
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._show_tip(event):
            return True
        return super().event(event)

    def _show_tip(self, event: QHelpEvent) -> bool:
        position = event.pos().toPointF()
        tile = self._tile_at(position)
        if tile is None:
            return False
        tip = _("Click to show this run in the other views. Double-click to enlarge it.")
        if self._may_remove and self.places[tile].cross.contains(position):
            tip = _("Remove this run from the comparison.")
        QToolTip.showText(event.globalPos(), rich_tip(self.tiles[tile].in_words, tip), self)
        return True

    def _point_at(self, tile: int | None) -> None:
        if tile != self._pointed:
            self._pointed = tile
            self.update()

    def _finish_drag(self) -> None:
        stroke = self._stroke
        self._stroke = self._grab = None
        if stroke:
            stroke.finish()
