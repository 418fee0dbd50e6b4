"""The ground as a block that can be turned, painted without OpenGL.

Each column of the picture is one cut through the block, from front to back. Along it, a sample is
seen only if it stands higher on the screen than all the samples before it: than their horizon.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.gui.kit.colours import mixed
from perceptron_gui.gui.kit.items import as_image, draw_line, draw_segments
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.ticks import round_ticks
from perceptron_gui.gui.panels.landscape.ground_job import TEXELS, Ground
from perceptron_gui.gui.panels.landscape.projection import draw_text_at

# The block reaches from −1 to 1 along both axes. In the same units:
_BASE = 0.03  # the height of the lowest loss
_RISE = 0.72  # from there to the highest
_DIAGONAL = 2 * math.sqrt(2)
_WIDEST = 1.45  # times its true width, so that it fills a wide panel
_SIDE, _FOOT = 30, 26  # pixels of room for the numbers
_SLACK = 0.025  # by which a point may lie under the horizon, and still count as seen
_CORNERS = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])


class Solid:
    shows_height = True

    def __init__(
        self, ground: Ground, room: QRectF, angles: tuple[float, float], sharpness: float
    ) -> None:
        """`sharpness` is the number of the picture's columns for each pixel."""
        self.ground, px = ground, theme().px
        turn, tilt = map(math.radians, angles)
        # From the block's x and y to u, which goes to the right, and v, which goes away.
        self._turning = np.array(
            [[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]]
        )
        self._sin, self._cos = math.sin(tilt), math.cos(tilt)
        self._reach = abs(math.cos(turn)) + abs(math.sin(turn))  # of both u and v
        top = (_BASE + _RISE) * self._cos
        # The same at every turn, or the block would seem to breathe.
        width, height = max(1.0, room.width() - 2 * px(_SIDE)), max(1.0, room.height() - px(_FOOT))
        up = min(height / (_DIAGONAL * self._sin + top), width / _DIAGONAL)
        self._scale = np.array([min(_WIDEST * up, width / _DIAGONAL), -up])
        self._origin = np.array([room.center().x(), room.top() + (height + top * up) / 2])
        self._lowest, self._highest = -self._reach * self._sin, self._reach * self._sin + top
        self._image = self._cut(sharpness)

    def pixels(self, places: Floats, heights: Floats) -> Floats:
        return self._on_screen(self._in_block(places), _BASE + _RISE * heights)

    def hidden(self, places: Floats, heights: Floats) -> Bools:
        u, v = np.nan_to_num(self._in_block(places) @ self._turning).T
        columns, samples = self._horizon.shape
        column = ((u / self._reach + 1) / 2 * columns).clip(0, columns - 1).astype(np.intp)
        along = (v - self._near[column]) / (self._far[column] - self._near[column] + 1e-9)
        sample = (along * samples - 3).clip(0, samples - 1).astype(np.intp)
        level = v * self._sin + (_BASE + _RISE * heights) * self._cos
        hidden: Bools = (self._horizon[column, sample] > level + _SLACK) & (sample > 0)
        return hidden

    def place_at(self, pixel: QPointF) -> Floats | None:
        u, level = ((pixel.x(), pixel.y()) - self._origin) / self._scale
        columns, samples = self._horizon.shape
        column = math.floor((u / self._reach + 1) / 2 * columns)
        if not 0 <= column < columns:
            return None
        sample = int(np.searchsorted(self._horizon[column], level))
        if not 0 < sample < samples:
            return None
        v = self._near[column] + (self._far[column] - self._near[column]) * sample / (samples - 1)
        return self._in_plane(self._turning @ (u, v))

    def paint_ground(self, painter: QPainter, names: Sequence[str]) -> None:
        t, relief = theme(), self.ground.relief
        bounds = np.array([(-self._reach, self._highest), (self._reach, self._lowest)])
        first, second = (QPointF(*corner) for corner in bounds * self._scale + self._origin)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawImage(QRectF(first, second), self._image)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw_seen(painter, relief.contours, 0.28)
        self._draw_seen(painter, relief.rim, 0.5)
        corners = self._in_plane(_CORNERS)
        feet = self._on_screen(_CORNERS, np.zeros(4))
        heads = self.pixels(corners, relief.height_at(corners))
        for k in range(4):
            ends = [k, (k + 1) % 4]
            if (_CORNERS[ends].sum(axis=0) @ self._turning)[1] < -0.02:  # this side faces the eye
                edges = np.vstack([feet[ends].ravel(), np.hstack([feet[ends], heads[ends]])])
                draw_segments(painter, edges, t.pen(faded(t.ink, 0.5)))
                self._paint_axis(painter, _CORNERS[ends], k % 2, names[k % 2])

    def _cut(self, sharpness: float) -> QImage:
        """Makes the picture, and keeps each column's near end, far end and horizon."""
        t, reach = theme(), self._reach
        across, down = self._scale * sharpness
        columns = max(2, round(2 * reach * across))
        rows = max(2, round((self._lowest - self._highest) * down))
        u = (np.arange(columns) + 0.5) / columns * 2 * reach - reach
        # x = u·a + v·b along each axis of the block, so each limits v to a stretch.
        a = self._turning[:, 0]
        b = np.where(np.abs(self._turning[:, 1]) < 1e-6, 1e-6, self._turning[:, 1])
        ends = (np.array([-1, 1])[:, None, None] - a[:, None] * u) / b[:, None]
        entries = ends.min(axis=0)
        self._near = entries.max(axis=0)
        self._far = ends.max(axis=0).min(axis=0)
        # The samples are in float32, which is faster.
        shares = np.linspace(0, 1, max(2, round(0.8 * rows)), dtype=np.float32)
        near, depth = (x.astype(np.float32)[:, None] for x in (self._near, self._far - self._near))
        v = near + depth * shares
        half = (TEXELS - 0.01) / 2

        def texel_along(axis: int) -> Any:
            at_zero = ((a[axis] * u + 1) * half).astype(np.float32)[:, None]
            return (at_zero + v * np.float32(b[axis] * half)).astype(np.int32)

        texels = texel_along(1) * TEXELS + texel_along(0)
        level = self.ground.heights.take(texels, mode="clip") * np.float32(_RISE * self._cos)
        level += v * np.float32(self._sin) + np.float32(_BASE * self._cos)
        self._horizon = np.maximum.accumulate(level, axis=1)
        # Upwards, each column is paper, then the block's side, then the samples, and paper again.
        tops = np.column_stack([near * self._sin, self._horizon]) - np.float32(self._lowest)
        tops = np.rint(tops * np.float32(rows / (self._highest - self._lowest))).astype(np.int32)
        counts = np.diff(tops.clip(0, rows), axis=1, prepend=0, append=rows)
        colours = np.full(counts.shape, QColor(t.paper).rgb(), dtype=np.uint32)
        colours[:, 1:-1] = self.ground.lit_colours.take(texels, mode="clip")
        sides = [QColor(mixed(t.paper, t.muted, share)).rgb() for share in (0.2, 0.1)]
        colours[:, 1] = np.take(sides, entries.argmax(axis=0))
        return as_image(np.repeat(colours, counts.ravel()).reshape(columns, rows).T[::-1])

    def _draw_seen(self, painter: QPainter, line: Floats, opacity: float) -> None:
        places, heights = line[:, :2], line[:, 2]
        pixels = self.pixels(places, heights)
        pixels[self.hidden(places, heights)] = np.nan
        draw_line(painter, pixels, theme().pen(faded(theme().ink, opacity)))

    def _paint_axis(self, painter: QPainter, ends: Floats, axis: int, name: str) -> None:
        t, (low, high) = theme(), self.ground.relief.extent.corners[:, axis]
        first, last = self._on_screen(ends, np.zeros(2))
        length = float(np.hypot(*(last - first)))
        outwards = np.array([first[1] - last[1], last[0] - first[0]]) / max(length, 1)
        outwards *= 1 if outwards[1] >= 0 else -1
        advance, widest = painter.fontMetrics().horizontalAdvance, 0.0

        def beside(at: Floats, gap: float, text: str) -> Floats:
            away: Floats = at + outwards * (gap + advance(text) / 2, gap + t.px(6))
            return away

        painter.setPen(QColor(t.muted))
        for value, text in round_ticks(low, high, int(length / t.px(55))):
            place = ends[0].copy()
            place[axis] = 2 * (value - low) / (high - low) - 1
            if abs(place[axis]) < 0.9:  # or the numbers of the two axes would meet at the corner
                draw_text_at(painter, beside(self._on_screen(place, np.zeros(())), 4, text), text)
                widest = max(widest, advance(text))
        painter.setPen(QColor(t.ink))
        gap = 8 + abs(outwards[0]) * widest + abs(outwards[1]) * t.px(12)
        draw_text_at(painter, beside((first + last) / 2, gap, name), name)

    def _on_screen(self, in_block: Floats, z: Floats) -> Floats:
        u, v = (in_block @ self._turning).T
        pixels: Floats = np.stack([u, v * self._sin + z * self._cos], axis=-1) * self._scale
        pixels += self._origin
        return pixels

    def _in_block(self, places: Floats) -> Floats:
        low, high = self.ground.relief.extent.corners
        in_block: Floats = 2 * (places - low) / (high - low) - 1
        return in_block

    def _in_plane(self, in_block: Floats) -> Floats:
        low, high = self.ground.relief.extent.corners
        places: Floats = low + (in_block + 1) / 2 * (high - low)
        return places
