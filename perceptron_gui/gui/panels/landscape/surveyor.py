"""Works out a landscape in the background: coarse at once, and fine when the run rests."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.loss_surface import (
    Landscape,
    Relief,
    Slice,
    affordable,
    relief,
    survey,
)
from perceptron_gui.core.run import Progress
from perceptron_gui.gui.state.jobs import Jobs
from perceptron_gui.gui.state.latest_job import LatestJob

_COARSE_WORK, _FINE_WORK = 2_000_000, 150_000_000  # see `work_per_point`


class Order(NamedTuple):
    plane: Slice
    extent: Extent
    aspect: float  # the picture's width over its height
    moving: bool


class Ground(NamedTuple):
    landscape: Landscape
    relief: Relief
    fine: bool

    def fills(self, order: Order) -> bool:
        return self.landscape.extent == order.extent and self.landscape.plane.same_as(order.plane)


def _ground(order: Order, fine: bool, progress: Progress | None = None) -> Ground:
    detail = affordable(order.plane.problem, _FINE_WORK if fine else _COARSE_WORK, order.aspect)
    landscape = survey(order.plane, order.extent, *detail, progress)
    return Ground(landscape, relief(landscape), fine)


class Surveyor(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self.ground: Ground | None = None
        self.job = LatestJob(self, jobs)
        self._order: Order | None = None
        self._refining = False

    def follow(self, order: Order) -> None:
        self._order = order
        known = self.ground if self.ground and self.ground.fills(order) else None
        done = known is not None and (known.fine or order.moving)
        # A coarse survey is let finish, or a moving run would never get a picture.
        if done or (self._refining and not known):
            self.job.cancel()
        self._refining = known is not None
        if not done:
            self.job.follow(partial(_ground, order, self._refining), self._on_ground, order.moving)

    def forget(self) -> None:
        self.job.cancel()
        self.ground = None
        self.changed.emit()

    def _on_ground(self, ground: Ground) -> None:
        assert self._order
        self.ground = ground
        self.changed.emit()
        self.follow(self._order)
