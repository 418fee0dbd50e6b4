"""The tile of one run: what it says, where its parts stand, and how it is painted."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter
from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.compare.error_curve import errors_of
from perceptron_gui.analysis.compare.naming import RunName
from perceptron_gui.core.lineup import Lineup, step_at
from perceptron_gui.formatting import figure, percent
from perceptron_gui.gui.kit.items import draw_segments
from perceptron_gui.gui.kit.theme import faded, icon, theme
from perceptron_gui.gui.kit.ticks import round_ticks
from perceptron_gui.gui.kit.widgets import draw_elided, font_like
from perceptron_gui.gui.panel_parts.thumbnail import Thumbnail, paint_thumbnail, pixels_in
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import _

# In pixels.
_LINE = 16
_PAD = 6
_LEFT_AXIS = 26
_BOTTOM_AXIS = 15
_ROOM_FOR_AXES = 110
# Limits on a plot's shape, or circles would look like ellipses.
_TALLEST = 1.1
_WIDEST = 1.7
_FLAGS = Qt.AlignmentFlag


class Tile(NamedTuple):
    name: RunName
    scores: Sequence[str]  # longest first
    state: str  # why the run is not level with the others, or that it diverges
    diverging: bool
    picture: Thumbnail
    axes: Sequence[str]

    @property
    def in_words(self) -> str:
        return " · ".join(filter(None, (self.name.full, self.scores[0], self.state)))


class TilePlace(NamedTuple):
    whole: QRectF
    plot: QRectF
    cross: QRectF
    has_axes: bool


def tile_of(
    frame: Frame,
    name: RunName,
    picture: Thumbnail,
    axes: Sequence[str],
    lineup: Lineup,
    validation: bool,
) -> Tile:
    run = frame.run
    state = ""
    if run.stopped and run.stop_reason == "diverged":
        state = _("Diverged in epoch {epoch:,}").format(epoch=run.state.epoch)
    elif frame.diverging:
        state = _("Diverging")
    elif run.state.step < step_at(run, lineup.epoch):
        words = _("Stopped at epoch {epoch:,}") if run.at_head else _("At epoch {epoch:,}")
        state = words.format(epoch=run.state.epoch)
    return Tile(name, _scores(frame, validation), state, frame.diverging, picture, axes)


def _scores(frame: Frame, validation: bool) -> list[str]:
    """Longest first."""
    problem, score = frame.problem, frame.score
    loss = _("loss {value}").format(value=figure(score.loss, 3, padded=True))
    if frame.diverging or not problem.size:  # an output that ran away can be right by chance
        return [loss]
    errors = errors_of(frame.run, score)
    regression = problem.dataset.regression
    held_out = validation and not math.isnan(errors.validation)
    if regression and not held_out:
        return [loss]
    if regression:
        own = figure(errors.training, 3, padded=True)
        other = figure(errors.validation, 3, padded=True)
        parts = [_("RMSE {value}").format(value=own)]
    else:
        own = percent(1 - errors.training)
        other = percent(1 - errors.validation)
        parts = [loss] if problem.rule.descends else []
        parts.append(_("accuracy {value}").format(value=own))
    if not held_out:
        return [" · ".join(parts), parts[-1], own]
    title = _("new points {value}") if errors.on_new_points else _("validation {value}")
    parts.append(title.format(value=other))
    return [" · ".join(parts), " · ".join(parts[-2:]), parts[-1], other]


def tile_places(room: QRect, tiles: Sequence[Tile]) -> list[TilePlace]:
    """In the grid that gives the largest pictures."""
    px = theme().px
    count = len(tiles)
    if not count:
        return []
    head = px(_LINE) * (3 if any(tile.name.detail for tile in tiles) else 2) + px(_PAD)

    def side(columns: int) -> float:
        return min(room.width() / columns, room.height() / math.ceil(count / columns) - head)

    columns = max(range(1, count + 1), key=side)
    width, height = room.width() / columns, room.height() / math.ceil(count / columns)
    height = min(height, head + _TALLEST * width)
    width = min(width, _WIDEST * (height - head) + px(_LEFT_AXIS))
    has_axes = side(columns) >= px(_ROOM_FOR_AXES) and all(tile.axes for tile in tiles)
    left, bottom = (px(_LEFT_AXIS), px(_BOTTOM_AXIS)) if has_axes else (0, 0)
    places = []
    for k in range(count):
        cell = QRectF(k % columns * width, k // columns * height, width, height)
        whole = QRectF(cell.toRect()).adjusted(2, 2, -2, -2)
        plot = whole.adjusted(px(_PAD) + left, head, -px(_PAD), -px(_PAD) - bottom)
        cross = QRectF(whole.right() - px(22), whole.top() + 2, px(20), px(20))
        places.append(TilePlace(whole, plot, cross, has_axes))
    return places


def paint_plot(
    painter: QPainter, widget: QWidget, tile: Tile, place: TilePlace, colour: str
) -> None:
    paint_thumbnail(painter, place.plot, tile.picture, colour)
    if tile.state:
        painter.setFont(font_like(widget, 12, bold=tile.diverging))
        _paint_state(painter, place.plot, tile)


def paint_words(
    painter: QPainter,
    widget: QWidget,
    tile: Tile,
    place: TilePlace,
    colour: str,
    *,
    chosen: bool,
    removable: bool,
) -> None:
    t, px = theme(), theme().px
    if chosen:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(t.pen(colour, 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(place.whole, px(5), px(5))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    line = place.whole.adjusted(px(_PAD), px(3), -px(_PAD), 0)
    line.setHeight(px(_LINE))
    painter.setFont(font_like(widget, 13 if place.whole.width() > px(150) else 12, bold=True))
    title = line.adjusted(0, 0, -px(16) if removable else 0, 0)
    names = (f"● {tile.name.title}", f"● {tile.name.short}")
    draw_elided(painter, title, _fitting(painter, title, names), colour)
    painter.setFont(font_like(widget, 12))
    if tile.name.detail:
        line.translate(0, px(_LINE))
        draw_elided(painter, line, tile.name.detail, t.muted)
    line.moveBottom(place.plot.top() - px(3))
    scores = _fitting(painter, line, tile.scores)
    draw_elided(painter, line, scores, t.danger if tile.diverging else t.ink)
    painter.setFont(font_like(widget, 11))
    if place.has_axes:
        _paint_axes(painter, place.plot, tile)
    if removable:
        icon("close", t.muted).paint(painter, place.cross.toRect())


def _fitting(painter: QPainter, box: QRectF, versions: Sequence[str]) -> str:
    advance = painter.fontMetrics().horizontalAdvance
    return next((text for text in versions if advance(text) <= box.width()), versions[-1])


def _paint_state(painter: QPainter, plot: QRectF, tile: Tile) -> None:
    t = theme()
    if tile.diverging:
        painter.fillRect(plot, faded(t.paper, 0.85 if tile.picture.image is not None else 0.3))
        painter.fillRect(plot, QBrush(faded(t.danger, 0.3), Qt.BrushStyle.BDiagPattern))
    width = min(plot.width(), painter.fontMetrics().horizontalAdvance(tile.state) + t.px(12))
    badge = QRectF(plot.center().x() - width / 2, plot.top() + t.px(2), width, t.px(19))
    painter.fillRect(badge, QColor(t.danger) if tile.diverging else faded(t.paper, 0.85))
    draw_elided(painter, badge, tile.state, t.paper if tile.diverging else t.ink, centred=True)


def _paint_axes(painter: QPainter, plot: QRectF, tile: Tile) -> None:
    """Each axis has its name at its far end, in the place of the numbers there."""
    t, px = theme(), theme().px
    extent = tile.picture.extent
    to_pixels = pixels_in(plot, extent)
    advance = painter.fontMetrics().horizontalAdvance
    left, right, top, bottom = plot.left() - 1, plot.right(), plot.top(), plot.bottom()
    edges = np.array([[left, top, left, bottom], [left, bottom, right, bottom]])
    draw_segments(painter, edges, t.pen(t.rule))
    across, up = (min(advance(name) + 2, plot.width() / 2) for name in tile.axes)
    draw_elided(
        painter, QRectF(right - across, bottom, across, px(_BOTTOM_AXIS)), tile.axes[0], t.ink
    )
    name_left = left - up - 2 if up <= px(_LEFT_AXIS) else left - px(_LEFT_AXIS)
    draw_elided(painter, QRectF(name_left, top, up, px(13)), tile.axes[1], t.ink)
    painter.setPen(QColor(t.muted))
    for x, text in round_ticks(extent.left, extent.right, int(plot.width() / px(40))):
        at = float(to_pixels((x, 0))[0])
        if at + advance(text) / 2 + 4 < right - across:
            painter.drawText(
                QRectF(at - 40, bottom, 80, px(_BOTTOM_AXIS)), _FLAGS.AlignCenter, text
            )
    room = px(_LEFT_AXIS + _PAD)
    for y, text in round_ticks(extent.bottom, extent.top, int(plot.height() / px(32))):
        at = float(to_pixels((0, y))[1])
        if at > top + px(20) and advance(text) <= room - 3:
            box = QRectF(left - room, at - 10, room - 3, 20)
            painter.drawText(box, _FLAGS.AlignRight | _FLAGS.AlignVCenter, text)
