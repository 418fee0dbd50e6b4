"""Works the ground out in the background: coarse at once, and fine when the runs rest."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.surface.plane import Plane, Terrain
from perceptron_gui.analysis.surface.relief import Relief, affordable_cells, enlarged, relief
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.run import Progress
from perceptron_gui.gui.kit.colours import terrain_shades
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.state.jobs import Jobs
from perceptron_gui.gui.state.latest_job import LatestJob

SHADES, TEXELS = 256, 480
_COARSE_WORK, _FINE_WORK = 2_000_000, 60_000_000  # see `work_per_point`
_LIGHTS = 32  # steps from shadow to full light
_DEEPEST_SHADOW = 0.72


class GroundRequest(NamedTuple):
    terrain: Terrain
    plane: Plane
    extent: Extent
    moving: bool


class Ground(NamedTuple):
    """A relief with its textures, which are (TEXELS, TEXELS) from the bottom left."""

    relief: Relief
    heights: Floats
    colours: Any
    lit_colours: Any
    fine: bool

    def answers(self, wanted: GroundRequest) -> bool:
        made = self.relief
        return (
            made.terrain is wanted.terrain
            and made.extent == wanted.extent
            and made.plane.same_as(wanted.plane)
        )


def _ground(wanted: GroundRequest, fine: bool, progress: Progress) -> Ground:
    coarse, finest = (affordable_cells(wanted.terrain, work) for work in (_COARSE_WORK, _FINE_WORK))
    cells = finest if fine else coarse
    made = relief(wanted.terrain, wanted.plane, wanted.extent, cells, progress)
    heights = enlarged(made.heights, TEXELS)
    shades = (heights * (SHADES - 1)).astype(np.intp)
    up, across = np.gradient(made.heights * len(made.heights))
    light = enlarged(0.62 + 0.38 * np.tanh((across + up) / 3), TEXELS)
    lights = (light * (_LIGHTS - 1)).astype(np.intp)
    colours = terrain_shades(theme(), SHADES)
    lit = _in_each_light(colours).take(lights * SHADES + shades)
    return Ground(made, heights, colours.take(shades), lit, cells == finest)


def _in_each_light(colours: Any) -> Any:
    """All the colours in the deepest shadow, and so on up to full light."""
    factors = np.linspace(_DEEPEST_SHADOW, 1.1, _LIGHTS).clip(max=1)[:, None]
    red, green, blue = (
        ((colours >> shift & 255) * factors).astype(np.uint32) for shift in (16, 8, 0)
    )
    return (0xFF000000 | red << 16 | green << 8 | blue).ravel()


class GroundJob(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self.ground: Ground | None = None
        self.job = LatestJob(self, jobs)
        self._wanted: GroundRequest | None = None
        self._refining = False

    def follow(self, wanted: GroundRequest) -> None:
        self._wanted = wanted
        known = self.ground if self.ground and self.ground.answers(wanted) else None
        done = known is not None and (known.fine or wanted.moving)
        # A coarse grid is let finish, or a moving run would never get a picture.
        if done or (self._refining and not known):
            self.job.cancel()
        self._refining = known is not None
        if not done:
            work = partial(_ground, wanted, self._refining)
            self.job.follow(work, self._on_computed, wanted.moving)

    def forget(self) -> None:
        self.job.cancel()
        self.ground = None
        self.changed.emit()

    def _on_computed(self, ground: Ground) -> None:
        assert self._wanted
        self.ground = ground
        self.changed.emit()
        self.follow(self._wanted)
