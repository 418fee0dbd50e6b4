"""Things to draw in a Plot. They take whole arrays, and are cheap to replace on every frame."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPen, QPixmap, QTransform

from perceptron_gui.analysis.boundary.surfaces import Extent, Surface, value_range
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.settings import MAX_CLASSES
from perceptron_gui.gui.kit.colours import blend, marker_colour, region_colour, shades_of
from perceptron_gui.gui.kit.theme import CLASS_COLOURS, CLASS_SHAPES, Theme, faded, theme

_FAR = 1e5  # pixels; Qt draws wrongly, or for ever, far outside a widget
_SHADES = 64  # of each class on a heat map
_VALUE_SHADES = 33  # of a regression's points
_MAX_VECTOR_MARKERS = 2_500  # of one kind; more become one picture, or the SVG would be huge

ToPixels = Callable[[Any], Floats]  # (..., 2) in the plot's units to the same in pixels
Paint = Callable[[QPainter, ToPixels], None]


class Sketch(pg.GraphicsObject):
    """Fills the view, and paints in pixels with the function that it was last given."""

    def __init__(self) -> None:
        super().__init__()
        self._paint: Paint | None = None
        self._bounds = QRectF()

    def set_paint(self, paint: Paint | None) -> None:
        if paint or self._paint:
            self._paint = paint
            self.update()

    def keep_picture(self, keep: bool) -> None:
        """For what is slow to paint and seldom changes."""
        modes = self.CacheMode
        self.setCacheMode(modes.DeviceCoordinateCache if keep else modes.NoCache)

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()
        self._bounds = self.getViewBox().viewRect()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *options: Any) -> None:
        if self._paint:
            # From the view's size, because Qt takes a transform with a tiny scale for none at all.
            view = self._bounds
            box = self.getViewBox().rect()
            corner = painter.transform().map(view.bottomLeft())
            far_corner = painter.transform().map(view.topRight())
            zoom = (far_corner.x() - corner.x()) / box.width() if box.width() else 1.0
            scale = np.array([box.width() / view.width(), -box.height() / view.height()])
            origin = np.array([view.left(), view.bottom()])

            @np.errstate(all="ignore")
            def to_pixels(points: Any) -> Floats:
                pixels: Floats = np.clip((np.asarray(points) - origin) * scale, -_FAR, _FAR)
                return pixels

            painter.setTransform(QTransform(zoom, 0, 0, zoom, corner.x(), corner.y()))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint(painter, to_pixels)


def _primitives(kind: type, numbers: Floats) -> Any:
    """A `kind` for each row of `numbers`, in one array that a painter draws in one call."""
    made = PrimitiveArray(kind, numbers.shape[1])
    made.resize(len(numbers))
    made.ndarray()[:] = numbers
    return made


def _stamp(painter: QPainter, pixmap: QPixmap, centres: Floats, scales: Any, tops: Any = 0) -> None:
    """Squares as wide as `pixmap`, cut from it at `tops`, each drawn at its centre and scale."""
    side = pixmap.width()
    stamps = PrimitiveArray(QPainter.PixmapFragment, 10)
    stamps.resize(len(centres))
    # Qt's fields: x and y; left, top, width and height of the cut; two scales; turn and opacity.
    fields = stamps.ndarray()
    fields[:] = (0, 0, 0, 0, side, side, 0, 0, 0, 1)
    fields[:, :2] = centres
    fields[:, 3] = tops
    fields[:, 6:8] = scales
    painter.drawPixmapFragments(*stamps.drawargs(), pixmap)  # type: ignore[call-arg]


def draw_segments(painter: QPainter, segments: Floats, pen: QPen) -> None:
    """Straight pieces (n, 4) as x₀, y₀, x₁, y₁ in pixels. Those with a NaN are left out."""
    segments = segments[~np.isnan(segments.sum(axis=1))]
    if len(segments):
        lines = _primitives(QLineF, segments)
        painter.setPen(pen)
        painter.drawLines(*lines.drawargs())


def draw_line(painter: QPainter, pixels: Floats, pen: QPen) -> None:
    """A line through (n, 2) pixels, broken at NaN. In pieces, since a thick path is slow."""
    if pen.style() != Qt.PenStyle.SolidLine or not _is_raster(painter):
        painter.strokePath(pg.arrayToQPath(*pixels.T, connect="finite"), pen)
    else:
        draw_segments(painter, np.hstack([pixels[:-1], pixels[1:]]), pen)


def _is_raster(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


class Lines(Sketch):
    def set_lines(self, lines: Sequence[tuple[Floats, QPen]]) -> None:
        """Each line is (points, 2) in the plot's units, with its pen."""

        def paint(painter: QPainter, to_pixels: ToPixels) -> None:
            for points, pen in lines:
                draw_line(painter, to_pixels(points), pen)

        self.set_paint(paint if lines else None)


class Marker(NamedTuple):
    shape: str  # one of pyqtgraph's symbols
    size: float  # pixels
    fill: str | None
    outline: str | None
    outline_width: float = 1.0

    @classmethod
    def of_class(cls, label: int, size: float, hollow: bool = False) -> "Marker":
        """Training points are solid, and validation points hollow. `label` is a colour code."""
        if label >= MAX_CLASSES:
            fill = _value_colour(label)
            if hollow:  # a hollow point could not show its value, so it is a diamond
                return cls("d", size * 1.3, fill, theme().ink, 0.7)
            return cls("o", size, fill, theme().ink, 0.7)
        shape = CLASS_SHAPES[label]
        colour = marker_colour(theme(), label)
        if shape not in ("o", "s"):  # pointed shapes look smaller
            size *= 1.25
        if hollow:
            return cls(shape, size * 0.9, theme().paper, colour, min(1.6, size / 4))
        return cls(shape, size, colour, theme().paper if size > 5 else None, 0.8)

    def draw(self, painter: QPainter, x: float, y: float) -> None:
        painter.setPen(
            QPen(QColor(self.outline), self.outline_width) if self.outline else Qt.PenStyle.NoPen
        )
        painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)
        painter.drawPath(QTransform(self.size, 0, 0, self.size, x, y).map(Symbols[self.shape]))

    def pixmap(self, sharpness: float = 2.0) -> QPixmap:
        side = int(np.ceil((self.size + self.outline_width + 1) * sharpness))
        pixmap = QPixmap(side, side)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(sharpness, sharpness)
            self.draw(painter, side / 2 / sharpness, side / 2 / sharpness)
        return pixmap


_sprite = lru_cache(maxsize=200)(Marker.pixmap)


def draw_markers(painter: QPainter, pixels: Floats, marker: Marker) -> None:
    """`marker` at each of (n, 2) pixels: stamped on screen, and as shapes in an SVG."""
    pixels = pixels[(np.abs(pixels) < _FAR).all(axis=1)]
    if not _is_raster(painter) and len(pixels) > _MAX_VECTOR_MARKERS:
        sheet = QPixmap(2 * painter.device().width(), 2 * painter.device().height())
        sheet.setDevicePixelRatio(2)
        sheet.fill(Qt.GlobalColor.transparent)
        with QPainter(sheet) as stamper:
            draw_markers(stamper, pixels, marker)
        painter.drawPixmap(QRectF(QPointF(), sheet.deviceIndependentSize()), sheet, sheet.rect())
    elif not _is_raster(painter):
        for x, y in pixels.tolist():
            marker.draw(painter, x, y)
    elif len(pixels):
        sharpness = round(painter.deviceTransform().m11(), 2)
        _stamp(painter, _sprite(marker, sharpness), pixels, 1 / sharpness)


def draw_rectangles(painter: QPainter, boxes: Floats, colour: QColor) -> None:
    """Filled, at (n, 4) x, y, width and height."""
    if len(boxes):
        rectangles = _primitives(QRectF, boxes)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRects(*rectangles.drawargs())


def draw_squares(
    painter: QPainter,
    atlas: QImage,
    squares: Floats,
    outline: QPen,
    numbers: Ints | None = None,
    smooth: bool = True,
) -> None:
    """The square pictures that stand one below another in `atlas`, at (n, 3) x, y and side.

    `numbers` chooses some of the pictures. Without `smooth`, enlarged pixels stay sharp.
    """
    count = len(squares)
    size = atlas.width()
    tops = size * (np.arange(count) if numbers is None else numbers)
    frames = _primitives(QRectF, squares[:, [0, 1, 2, 2]])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    enlarged = bool(count) and squares[:, 2].min() >= 1.5 * size
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth or not enlarged)
    if _is_raster(painter):
        corners, sides = squares[:, :2], squares[:, 2:]
        _stamp(painter, QPixmap.fromImage(atlas), corners + sides / 2, sides / size, tops)
    else:
        for top, frame in zip(tops.tolist(), frames.ndarray().tolist(), strict=True):
            painter.drawImage(QRectF(*frame), atlas.copy(0, top, size, size))
    painter.setPen(outline)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRects(*frames.drawargs())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


class Markers(Sketch):
    groups: Sequence[tuple[Floats, Marker]] = ()

    def set_markers(self, groups: Sequence[tuple[Floats, Marker]]) -> None:
        """Each group is (points, 2) in the plot's units, with its marker."""
        self.groups = groups

        def paint(painter: QPainter, to_pixels: ToPixels) -> None:
            for points, marker in groups:
                draw_markers(painter, to_pixels(points), marker)

        self.set_paint(paint if groups else None)


class Picture(Sketch):
    def set_image(self, image: QImage, extent: Extent) -> None:
        """Stretch `image`, whose first row is the top, smoothly over `extent`."""

        def paint(painter: QPainter, to_pixels: ToPixels) -> None:
            corners = to_pixels([(extent.left, extent.top), (extent.right, extent.bottom)])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRectF(QPointF(*corners[0]), QPointF(*corners[1])), image)

        self.set_paint(paint)


Band = tuple[float, float, str, str]  # from x, to x, its name and its colour


class Bands(Sketch):
    bands: Sequence[Band] = ()

    def set_bands(self, bands: Sequence[Band], name_height: float = 0.0) -> None:
        """Upright shaded stripes. Names stand `name_height` of the way down, where they fit."""
        self.bands = bands

        def paint(painter: QPainter, to_pixels: ToPixels) -> None:
            box = self.getViewBox().rect()
            for start, end, name, colour in bands:
                left, right = to_pixels([(start, 0), (end, 0)])[:, 0].clip(0, box.width()).tolist()
                band = QRectF(left, 0, right - left, box.height())
                painter.fillRect(band, faded(colour, 0.12))
                if painter.fontMetrics().horizontalAdvance(name) < band.width() - 2:
                    painter.setPen(QColor(colour))
                    band.setTop(name_height * box.height())
                    painter.drawText(band, Qt.AlignmentFlag.AlignHCenter, name)

        self.set_paint(paint)


def as_image(pixels: Any) -> QImage:
    """From uint32 (rows, columns), first row on top. Safe on any thread."""
    pixels = np.ascontiguousarray(pixels, dtype=np.uint32)
    rows, columns = pixels.shape
    return QImage(memoryview(pixels), int(columns), int(rows), QImage.Format.Format_RGB32).copy()


@lru_cache(maxsize=4)
def _shades(t: Theme, of_values: bool) -> Any:
    """`_SHADES` colours for each class in turn, or for low and then for high values."""
    if of_values:
        return np.concatenate([shades_of(t, label, _SHADES) for label in (0, 1)])
    shares = np.linspace(0.1, 1, _SHADES)
    regions = (region_colour(t, label) for label in range(len(CLASS_COLOURS)))
    return np.concatenate([blend(t.paper, colour, shares) for colour in regions])


def _value_colour(code: int) -> str:
    """Of one of the `colour_codes` of a regression."""
    signed = 2 * (code - MAX_CLASSES) / (_VALUE_SHADES - 1) - 1
    shade = round(abs(signed) * (_SHADES - 1))
    if signed > 0:
        shade += _SHADES
    return f"#{_shades(theme(), True)[shade]:08x}"


@lru_cache(maxsize=4)
def colour_codes(dataset: Dataset, target: int = 0) -> Ints:
    """For `Marker.of_class`: each point's class, or the shade of its value on the `heat_map`."""
    if not dataset.regression:
        return dataset.labels
    low, high = value_range(dataset, target)
    shares = (dataset.labels[:, target] - low) / (high - low)
    codes: Ints = MAX_CLASSES + np.rint(shares * (_VALUE_SHADES - 1)).astype(int)
    return codes


def heat_map(surface: Surface) -> QImage:
    """Each class's colour, deeper with confidence, on a fixed scale. Safe on any thread."""
    if surface.undecided:
        grey = blend(theme().paper, theme().muted, np.array([0.1]))[0]
        return as_image(np.full(surface.confidence.shape, grey))
    shade = (surface.confidence * (_SHADES - 1)).astype(np.intp)
    shade += surface.classes.astype(np.intp) * _SHADES
    return as_image(_shades(theme(), surface.of_values)[shade[::-1]])
