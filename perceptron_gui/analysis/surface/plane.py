"""A plane in the space of the parameters, and the loss on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from perceptron_gui.analysis.workload import at_most, work_per_point
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem, Sample
from perceptron_gui.core.run import Progress, unwatched
from perceptron_gui.core.training import measure, penalty

Pair = tuple[int, int]  # the positions of two parameters: across, then up

_FEWEST_POINTS = 200
_MOST_POINTS = 2_000
_WORK_A_PLACE = 60_000  # see `work_per_point`


@dataclass(frozen=True, eq=False)
class Plane:
    origin: Floats  # the parameters at the place (0, 0)
    axes: Floats  # (2, parameters), of length 1 and at right angles
    pair: Pair | None = None  # if the axes are two of the parameters

    @classmethod
    def of_pair(cls, parameters: Floats, pair: Pair) -> Self:
        """Through `parameters`. Only the pair changes along it."""
        origin = parameters.astype(float)
        axes = np.zeros((2, len(parameters)))
        origin[list(pair)] = 0
        axes[(0, 1), pair] = 1
        return cls(origin, axes, pair)

    @classmethod
    def principal(cls, paths: Sequence[Floats]) -> Self:
        """The one that lies closest to the paths, each (states, parameters). 3 states are needed.

        The first path goes to the right, and bends upwards, so that the picture never flips.
        """
        states = np.concatenate(paths, dtype=float)
        origin = states.mean(axis=0)
        axes = np.linalg.svd(states - origin, full_matrices=False)[2][:2]
        first = paths[0]
        onwards = first[-1] - first[0]
        bend = first.mean(axis=0) - (first[0] + first[-1]) / 2
        signs = np.where([axes[0] @ onwards < 0, axes[1] @ bend < 0], -1, 1)
        return cls(origin, axes * signs[:, None])

    def same_as(self, other: "Plane") -> bool:
        if self.pair is None or self.pair != other.pair:
            return self is other
        return np.array_equal(self.origin, other.origin)

    def parameters_at(self, places: Floats) -> Floats:
        """For one (x, y), or a stack for (members, 2)."""
        return self.origin + places @ self.axes

    def moved(self, parameters: Floats, place: Floats) -> Floats:
        """Along the plane, until they stand over `place`."""
        off_the_plane = parameters - self.parameters_at(self.places_of(parameters))
        return self.parameters_at(place) + off_the_plane

    def places_of(self, parameters: Floats) -> Floats:
        """The nearest places on the plane."""
        return (parameters - self.origin) @ self.axes.T


class Terrain(NamedTuple):
    """What training lowers: the loss with any penalty, as a mean over `sample`."""

    problem: Problem
    sample: Sample

    @np.errstate(all="ignore")
    def loss_of(self, parameters: Floats) -> Floats:
        """Of one network, or of each member of a stack that is small enough for one pass."""
        loss = measure(self.problem, parameters, self.sample)[0]
        return loss + penalty(self.problem, parameters) if self.problem.settings.penalised else loss

    def parts(self, members: int) -> list[slice]:
        return self.problem.network.stack_parts(members, len(self.sample.rows))

    def loss_on(self, plane: Plane, places: Floats, progress: Progress = unwatched) -> Floats:
        loss = np.empty(len(places))
        for members in self.parts(len(places)):
            loss[members] = self.loss_of(plane.parameters_at(places[members]))
            progress(members.start / len(places))
        return loss

    @property
    def work(self) -> int:
        """For one network."""
        return work_per_point(self.problem.network) * max(1, len(self.sample.rows))


@lru_cache(maxsize=2)
def terrain_of(problem: Problem) -> Terrain:
    points = _WORK_A_PLACE // work_per_point(problem.network)
    return Terrain(
        problem, at_most(problem.training, int(np.clip(points, _FEWEST_POINTS, _MOST_POINTS)))
    )


@lru_cache(maxsize=2)
def liveliest_input(problem: Problem) -> int:
    """The one that varies most. A picture's first pixel is blank, so its weight changes nothing."""
    if not problem.size:
        return 0
    return int(at_most(problem.training, _FEWEST_POINTS).inputs.std(axis=0).argmax())
