"""Paths on the ground: their lines, their starts and the runs' present places."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter

from perceptron_gui.analysis.surface.relief import Relief
from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.gui.kit.items import Marker, draw_markers, draw_segments
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.panels.landscape.projection import Projection
from perceptron_gui.gui.panels.landscape.scene import Track

# In shares of the picture's side, or of its height.
_PIECE = 0.012  # a longer step is laid over the ground in pieces
_FARTHEST = 6  # a step that reaches further is not drawn
_OFF_THE_PLANE = 0.04  # a state that is further from the plane is drawn dashed
_OFF_THE_GROUND = 0.06  # and so is one whose loss is further from the ground's

_MOST_PIECES = 1_200
_THICK_TRAVEL = 2.5  # a longer path is a hairline, or its zigzags would cover the others
_DOTTED_STEP = 9  # pixels; a longer step ends in a dot
_MOST_DOTS = 80
_PLUMB_LINES = 10


class Laid(NamedTuple):
    """A path as it is drawn. A vertex outside the picture has NaN for its place."""

    places: Floats
    heights: Floats  # at the end of each step, that of the run's own loss
    off: Bools  # it does not lie on the ground
    is_step: Bools  # or else it only follows the ground between two steps
    now: int  # the vertex of the position
    travel: float  # the path's length, in sides of the picture


def start_marker() -> Marker:
    return Marker("s", theme().px(12), theme().paper, theme().ink, 2)


def now_marker(colour: str, chosen: bool = False) -> Marker:
    return Marker("o", theme().px(15 if chosen else 12), colour, theme().paper, 1.5)


@np.errstate(all="ignore")
def laid(track: Track, relief: Relief, two_parameters: bool) -> Laid:
    path, now = track
    at = int(np.searchsorted(path.steps, now.states[0].step))
    places = np.insert(path.places, at, now.places, axis=0)
    losses = np.insert(path.losses, at, now.losses)
    distances = np.insert(path.distances, at, now.distances)
    low, high = relief.extent.corners
    shares = (places - low) / (high - low)
    lifts = relief.scale.height(losses).clip(-0.1, 1.3) - relief.height_at(places)
    off = (distances > _OFF_THE_PLANE * (high - low).min()) | (np.abs(lifts) > _OFF_THE_GROUND)
    off &= not two_parameters
    # Each step is cut into pieces that follow the ground.
    in_reach = (np.abs(shares - 0.5) < _FARTHEST).all(axis=1)
    lifts[~_inside(shares)] = 0
    lengths = np.where(in_reach[1:] & in_reach[:-1], np.hypot(*np.diff(shares, axis=0).T), 0)
    pieces = np.ceil(lengths / max(_PIECE, lengths.sum() / _MOST_PIECES)).astype(int).clip(1)
    ends = np.append(0, pieces.cumsum())
    along = np.interp(np.arange(ends[-1] + 1), ends, np.arange(len(places)))
    x, y, lifts, any_off = (
        np.interp(along, np.arange(len(places)), values) for values in (*places.T, lifts, off)
    )
    places = np.column_stack([x, y])
    heights = relief.height_at(places) + lifts
    places[~_inside((places - low) / (high - low))] = np.nan
    return Laid(places, heights, any_off > 0, along % 1 == 0, int(ends[at]), float(lengths.sum()))


def _inside(shares: Floats) -> Bools:
    inside: Bools = (np.abs(shares - 0.5) <= 0.5).all(axis=1)
    return inside


def _at_either_end(of_vertices: Bools) -> Bools:
    return of_vertices[1:] | of_vertices[:-1]


def paint_path(painter: QPainter, view: Projection, path: Laid, colour: str) -> None:
    t = theme()
    pixels = view.pixels(path.places, path.heights)
    hidden = view.hidden(path.places, path.heights)
    cells = np.floor(pixels)  # vertices in the pixel of the one before are left out
    moved = np.append(True, (cells[1:] != cells[:-1]).any(axis=1))
    moved[path.now] = True
    past = (np.arange(len(pixels)) <= path.now)[moved][1:]
    line = pixels[moved]
    segments = np.hstack([line[:-1], line[1:]])
    behind = _at_either_end(hidden[moved])
    off = _at_either_end(path.off[moved])
    lengths = np.nan_to_num(np.hypot(*np.diff(line, axis=0).T))
    past_pen = t.pen(colour, 2)
    if path.travel > _THICK_TRAVEL:
        past_pen.setWidthF(1)
    draw_segments(painter, segments[behind], t.pen(faded(colour, 0.3)))
    # Dashes by length along the path, since a dashed pen would begin again at each piece.
    drawn = ~behind & ~(off & (lengths.cumsum() // t.px(6) % 2 == 1))
    draw_segments(painter, segments[drawn & ~past], t.pen(faded(colour, 0.85)))
    draw_segments(painter, segments[drawn & past], past_pen)
    steps = pixels[: path.now + 1][path.is_step[: path.now + 1]]
    apart = np.hypot(*np.diff(steps, axis=0).T) > _DOTTED_STEP
    draw_markers(painter, steps[1:][apart][-_MOST_DOTS:], Marker("o", t.px(4), colour, None))
    if view.shows_height and path.off.any():
        _paint_plumb_lines(painter, view, path, colour)


def _paint_plumb_lines(painter: QPainter, view: Projection, path: Laid, colour: str) -> None:
    """From a path that has left the ground, to the ground under or over it."""
    off = np.flatnonzero(path.off)
    some = off[np.linspace(0, len(off) - 1, _PLUMB_LINES).astype(int)]
    places = path.places[some]
    feet = view.pixels(places, view.ground.relief.height_at(places))
    lines = np.hstack([view.pixels(places, path.heights[some]), feet])
    draw_segments(painter, lines, theme().pen(faded(colour, 0.6)))
