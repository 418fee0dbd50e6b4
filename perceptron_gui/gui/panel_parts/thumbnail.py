"""A small picture of what one network has learned: its boundary, its fit, or its weights."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from perceptron_gui.analysis.boundary.curves import true_curve
from perceptron_gui.analysis.boundary.slices import Slice
from perceptron_gui.analysis.boundary.surfaces import Extent, surface
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.lineup import MAX_RUNS
from perceptron_gui.core.problem import Problem
from perceptron_gui.gui.kit.colours import truth_colour
from perceptron_gui.gui.kit.items import (
    ToPixels,
    colour_codes,
    draw_line,
    draw_markers,
    draw_segments,
    heat_map,
)
from perceptron_gui.gui.kit.pixel_images import draw_picture, signed_image
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.panel_parts.point_marks import set_marker, sets_of

_MOST_POINTS = 400
_MOST_WITH_VALIDATION = 200
_MOST_NEURONS = 12
_FULL_OVER_USUAL = 2.6  # times the weights' root mean square gets full colour
_FEW_POINTS = 12  # have their residuals drawn
_FAR = 3_000  # pixels; a line beyond is out of sight anyway


class Dots(NamedTuple):
    """Some of the points, in groups that share a marker."""

    groups: Sequence[tuple[Floats, int, int]] = ()  # places, colour code and set
    total: int = 0


class Thumbnail(NamedTuple):
    extent: Extent
    image: QImage | None  # None over one column, where the fit is a curve
    lines: Sequence[Floats] = ()
    dots: Dots = Dots()
    truth: Floats | None = None
    of_weights: bool = False  # the image shows the first layer's weights, and has no axes


@lru_cache(maxsize=MAX_RUNS)
def _dots(dataset: Dataset, cut: Slice, validation: bool) -> Dots:
    """The training points. The validation points join them only where they would not hide them."""
    rows: Ints = np.flatnonzero(dataset.training)
    both = np.flatnonzero(dataset.training | dataset.validating)
    if validation and len(both) <= min(2 * len(rows), _MOST_WITH_VALIDATION):
        rows = both
    if len(rows) > _MOST_POINTS:
        rows = np.random.default_rng(0).choice(rows, _MOST_POINTS, replace=False)
    places = cut.places(dataset)[rows]
    sets = sets_of(dataset)[rows]
    codes = colour_codes(dataset, cut.target)[rows]
    if dataset.regression and len(cut.columns) == 1:  # its height shows a point's value
        codes = np.zeros_like(codes)
    kinds = sorted(set(zip(sets.tolist(), codes.tolist(), strict=True)))
    return Dots([(places[(sets == s) & (codes == c)], c, s) for s, c in kinds], len(rows))


def thumbnail(
    problem: Problem, parameters: Floats, cut: Slice, extent: Extent, grid: int, validation: bool
) -> Thumbnail:
    """Safe on any thread."""
    dataset = problem.dataset
    if dataset.picture:
        return Thumbnail(extent, _weight_pictures(problem, parameters), of_weights=True)
    made = surface(problem, parameters, extent, grid, cut)
    is_curve = dataset.regression and len(cut.columns) == 1
    image = None if is_curve else heat_map(made)
    return Thumbnail(
        extent, image, made.boundary, _dots(dataset, cut, validation), true_curve(dataset, extent)
    )


@np.errstate(all="ignore")
def _weight_pictures(problem: Problem, parameters: Floats) -> QImage:
    assert problem.dataset.picture
    height, width = problem.dataset.picture.shape
    weights = problem.network.layers[0].weight_matrix(parameters)[:, :_MOST_NEURONS].T
    full = _FULL_OVER_USUAL * np.sqrt(np.square(weights).mean()) or 1.0
    columns = math.ceil(math.sqrt(len(weights)))
    sheet = np.zeros((math.ceil(len(weights) / columns), height + 1, columns, width + 1))
    for k, neuron in enumerate(weights):
        sheet[k // columns, :height, k % columns, :width] = neuron.reshape(height, width) / full
    return signed_image(sheet.reshape(-1, columns * (width + 1))[:-1, :-1])


def pixels_in(box: QRectF, extent: Extent) -> ToPixels:
    """For a picture of `extent` that fills `box`."""
    left, right, bottom, top = extent
    scale = np.array([box.width() / (right - left), box.height() / (bottom - top)])

    @np.errstate(all="ignore")
    def to_pixels(points: Any) -> Floats:
        pixels: Floats = (np.asarray(points) - (left, top)) * scale + (box.left(), box.top())
        return pixels.clip(-_FAR, _FAR)

    return to_pixels


def paint_thumbnail(painter: QPainter, box: QRectF, picture: Thumbnail, colour: str) -> None:
    """`colour` is that of a fitted curve."""
    t = theme()
    side = min(box.width(), box.height())
    if picture.of_weights and picture.image is not None:
        draw_picture(painter, picture.image, box)
        return
    to_pixels = pixels_in(box, picture.extent)
    painter.save()
    painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
    if picture.image is not None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(box, picture.image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if picture.truth is not None:
        draw_line(painter, to_pixels(picture.truth), t.pen(truth_colour(), 3))
    if picture.image is None and picture.dots.total <= _FEW_POINTS:
        _paint_residuals(painter, picture, to_pixels)
    size = round(float(np.clip(side / 3.2 / math.sqrt(picture.dots.total + 20), 2, t.px(11))))
    for places, code, which in picture.dots.groups:
        draw_markers(painter, to_pixels(places), set_marker(code, size, which))
    roomy = side > t.px(90)
    pen = t.pen(t.ink, 1.5 if roomy else 1)
    if picture.image is None:
        pen = t.pen(colour, 2.4 if roomy else 1.3)
    for line in picture.lines:
        draw_line(painter, to_pixels(line), pen)
    painter.restore()


def _paint_residuals(painter: QPainter, picture: Thumbnail, to_pixels: ToPixels) -> None:
    for places, _code, _set in picture.dots.groups:
        fitted = np.column_stack([places[:, 0], np.interp(places[:, 0], *picture.lines[0].T)])
        segments = np.hstack([to_pixels(places), to_pixels(fitted)])
        draw_segments(painter, segments, theme().pen(theme().muted))
