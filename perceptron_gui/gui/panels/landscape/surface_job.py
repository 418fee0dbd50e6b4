"""Works out a landscape in the background: coarse at once, and fine when the run rests."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.loss_surface import (
    Landscape,
    ParameterPlane,
    Relief,
    affordable,
    loss_grid,
    relief,
)
from perceptron_gui.core.run import Progress
from perceptron_gui.gui.state.jobs import Jobs
from perceptron_gui.gui.state.latest_job import LatestJob

_COARSE_WORK, _FINE_WORK = 2_000_000, 150_000_000  # see `work_per_point`


class SurfaceRequest(NamedTuple):
    plane: ParameterPlane
    extent: Extent
    aspect: float  # the picture's width over its height
    moving: bool


class ComputedSurface(NamedTuple):
    landscape: Landscape
    relief: Relief
    fine: bool

    def answers(self, wanted: SurfaceRequest) -> bool:
        return self.landscape.extent == wanted.extent and self.landscape.plane.same_as(wanted.plane)


def _compute(wanted: SurfaceRequest, fine: bool, progress: Progress) -> ComputedSurface:
    detail = affordable(wanted.plane.problem, _FINE_WORK if fine else _COARSE_WORK, wanted.aspect)
    landscape = loss_grid(wanted.plane, wanted.extent, *detail, progress)
    return ComputedSurface(landscape, relief(landscape), fine)


class SurfaceJob(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self.computed: ComputedSurface | None = None
        self.job = LatestJob(self, jobs)
        self._wanted: SurfaceRequest | None = None
        self._refining = False

    def follow(self, wanted: SurfaceRequest) -> None:
        self._wanted = wanted
        known = self.computed if self.computed and self.computed.answers(wanted) else None
        done = known is not None and (known.fine or wanted.moving)
        # A coarse grid is let finish, or a moving run would never get a picture.
        if done or (self._refining and not known):
            self.job.cancel()
        self._refining = known is not None
        if not done:
            self.job.follow(
                partial(_compute, wanted, self._refining), self._on_computed, wanted.moving
            )

    def forget(self) -> None:
        self.job.cancel()
        self.computed = None
        self.changed.emit()

    def _on_computed(self, computed: ComputedSurface) -> None:
        assert self._wanted
        self.computed = computed
        self.changed.emit()
        self.follow(self._wanted)
