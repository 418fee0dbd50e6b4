"""The loss on a grid over a plane, as heights from 0 to 1 with smooth contours."""

import math
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator
from PIL import Image

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.surface.plane import Plane, Terrain
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.run import Progress, unwatched

FINEST = 160  # cells along each axis
_COARSEST = 12
CONTOURS = 12
_PLATEAU = 0.6  # a surface with a fifth of its cells this high is not one that rises for ever
_NEARLY_LINEAR = 1e6  # times the range of the loss: a `soft` this large leaves no logarithmic part
_MOST_RATIO = 300  # of the range of the loss to `soft`


class Scale(NamedTuple):
    """From loss to height. It is linear up to about `soft` above `low`, and then logarithmic."""

    low: float
    high: float
    soft: float

    @property
    def flat(self) -> bool:
        return not self.high - self.low > 1e-12 * self.high  # what is left is round-off

    @np.errstate(all="ignore")
    def height(self, loss: Floats) -> Floats:
        """0 at `low` and 1 at `high`. An overflow is 1."""
        if self.flat:
            return np.where(np.isfinite(loss), 0.0, 1.0)
        above = (loss - self.low) / self.soft
        height = np.where(above < 0, above, np.log1p(above)) / self._span
        return np.where(np.isfinite(height), height, 1.0)

    def loss(self, height: float) -> float:
        return self.low if self.flat else self.low + self.soft * math.expm1(height * self._span)

    @property
    def _span(self) -> float:
        return math.log1p((self.high - self.low) / self.soft)


class Relief(NamedTuple):
    terrain: Terrain
    plane: Plane
    extent: Extent
    loss: Floats  # (cells, cells) at the centres of cells, from the bottom left
    scale: Scale
    heights: Floats  # like `loss`, but always at the finest
    contours: Floats  # (vertices, 3): place and height, with a row of NaN between two lines
    rim: Floats  # the same for the edge of the picture

    def height_at(self, places: Floats) -> Floats:
        """Between the cells' centres. Outside the extent it is that of the edge."""
        low, high = self.extent.corners
        cells = np.nan_to_num((places - low) / (high - low) * FINEST - 0.5).clip(0, FINEST - 1.001)
        x, y = cells.astype(np.intp).T
        dx, dy = (cells % 1).T
        below = self.heights[y, x] * (1 - dx) + self.heights[y, x + 1] * dx
        above = self.heights[y + 1, x] * (1 - dx) + self.heights[y + 1, x + 1] * dx
        height: Floats = below * (1 - dy) + above * dy
        return height


def affordable_cells(terrain: Terrain, work: int) -> int:
    return int(np.clip(math.isqrt(work // terrain.work), _COARSEST, FINEST))


def enlarged(heights: Floats, cells: int) -> Floats:
    picture = Image.fromarray(heights.astype(np.float32))
    return np.asarray(picture.resize((cells, cells), Image.Resampling.BICUBIC)).clip(0, 1)


def relief(
    terrain: Terrain, plane: Plane, extent: Extent, cells: int, progress: Progress = unwatched
) -> Relief:
    loss = terrain.loss_on(plane, extent.centres(cells), progress).reshape(cells, cells)
    scale = _scale_of(loss[np.isfinite(loss)])
    heights = enlarged(scale.height(loss), FINEST)
    generator = contour_generator(*extent.axes(FINEST), heights, line_type="ChunkCombinedNan")
    contours = [np.empty((0, 3))]
    for level in (np.arange(CONTOURS) + 0.5) / CONTOURS:
        if (lines := generator.lines(level)[0][0]) is not None:
            vertices = np.insert(_thinned(np.asarray(lines)), 2, level, axis=1)
            contours += [vertices, np.full((1, 3), np.nan)]
    return Relief(
        terrain,
        plane,
        extent,
        loss,
        scale,
        heights,
        contours=np.concatenate(contours),
        rim=_rim(extent, heights),
    )


def _rim(extent: Extent, heights: Floats) -> Floats:
    x, y = np.meshgrid(
        np.linspace(extent.left, extent.right, FINEST),
        np.linspace(extent.bottom, extent.top, FINEST),
    )
    grid = np.dstack([x, y, heights])
    return np.concatenate([grid[0], grid[:, -1], grid[-1, ::-1], grid[::-1, 0]])


def _thinned(lines: Floats) -> Floats:
    """A few pixels lie between two vertices. Each line keeps its ends."""
    breaks = np.pad(np.isnan(lines[:, 0]), 1, constant_values=True)
    kept: Floats = lines[breaks[:-2] | breaks[1:-1] | breaks[2:] | (np.arange(len(lines)) % 3 == 0)]
    return kept


def _scale_of(finite: Floats) -> Scale:
    if not len(finite):
        return Scale(math.inf, math.inf, 1.0)
    low, high = float(finite.min()), float(finite.max())
    middle, upper = (float(each) - low for each in np.quantile(finite, (0.5, 0.8)))
    span = high - low
    if upper > _PLATEAU * span or 2 * middle >= span:
        return Scale(low, high, _NEARLY_LINEAR * span or 1.0)
    # This gives the median loss half the height.
    return Scale(low, high, max(middle * (middle / (span - 2 * middle)), span / _MOST_RATIO))
