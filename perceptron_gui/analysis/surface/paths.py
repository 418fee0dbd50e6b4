"""The paths of runs, as a plane sees them: where they are, how high, and how far off the plane."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.surface.plane import Plane, Terrain
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.history import CHECKPOINTS
from perceptron_gui.core.run import Run, Segment
from perceptron_gui.core.settings import LIVE, NOT_GIVEN
from perceptron_gui.core.training import State

_PATH_WORK = 8_000_000  # see `work_per_point`
_FEWEST_STATES = 40
_MOST_VALUES = 4_000_000  # in all the parameters of a path
# These decide where a run goes, and not what the loss is there. A split is compared by its points.
_NOT_OF_THE_SURFACE = (LIVE - {"l1", "l2"}).union(
    NOT_GIVEN, ("optimizer", "init", "init_scale", "start", "seed", "validation")
)


class Path(NamedTuple):
    states: Sequence[State]
    places: Floats  # (states, 2)
    losses: Floats  # at the states' own parameters, wherever these lie
    distances: Floats  # from the plane

    @property
    def steps(self) -> Ints:
        return np.fromiter((state.step for state in self.states), int, len(self.states))


@lru_cache(maxsize=32)
def same_surface(one: Segment, other: Segment) -> bool:
    """Whether the loss is the same function of the same parameters in both."""
    if one is other:
        return True
    a, b = (s.settings.in_force(len(s.dataset.classes)) for s in (one, other))
    if one.settings.rule is not other.settings.rule:
        return False
    if any(a[name] != b[name] for name in a.keys() - _NOT_OF_THE_SURFACE):
        return False
    return (
        np.array_equal(one.dataset.training, other.dataset.training)
        and np.array_equal(one.scaler, other.scaler)
        and np.array_equal(one.target_scaler or (), other.target_scaler or ())
        and one.dataset.same_points(other.dataset)
    )


def states_on_its_surface(run: Run, limit: int) -> list[State]:
    """Before and after the position, up to any edit that changed the surface."""
    segments = run.segments
    here = run.segment_at(run.state.step)
    first = last = segments.index(here)
    while first and same_surface(segments[first - 1], here):
        first -= 1
    while last + 1 < len(segments) and same_surface(segments[last + 1], here):
        last += 1
    states = run.states_up_to(run.head, limit)
    if (first, last) == (0, len(segments) - 1):
        return states
    start = segments[first].state
    end = segments[last + 1].state.step if last + 1 < len(segments) else run.head.step + 1
    return [start, *(state for state in states if start.step < state.step < end)]


def most_states(terrain: Terrain) -> int:
    affordable = min(_PATH_WORK // terrain.work, _MOST_VALUES // terrain.problem.network.size)
    return int(np.clip(affordable, _FEWEST_STATES, CHECKPOINTS))


@np.errstate(all="ignore")
def path_through(states: Sequence[State], terrain: Terrain, plane: Plane) -> Path:
    places = np.empty((len(states), 2))
    losses = np.empty(len(states))
    distances = np.empty(len(states))
    for members in terrain.parts(len(states)):
        parameters = np.array([state.parameters for state in states[members]])
        places[members] = plane.places_of(parameters)
        losses[members] = terrain.loss_of(parameters)
        off = parameters - plane.parameters_at(places[members])
        distances[members] = np.linalg.norm(off, axis=1)
    return Path(states, places, losses, distances)


def extended(known: Path, states: Sequence[State], terrain: Terrain, plane: Plane) -> Path:
    """The path through `states`. `known` is on this terrain and plane, and saves work."""
    same = min(len(known.states), len(states))

    def differs_at_the_end() -> bool:
        return same > 0 and known.states[same - 1] is not states[same - 1]

    if same == len(known.states) and differs_at_the_end():  # the last state moves on with the run
        same -= 1
    if differs_at_the_end():  # a long path keeps fewer of the earlier states
        same = 0
    if same == len(states) == len(known.states):
        return known
    more = path_through(states[same:], terrain, plane)
    return Path(
        states,
        places=np.concatenate([known.places[:same], more.places]),
        losses=np.concatenate([known.losses[:same], more.losses]),
        distances=np.concatenate([known.distances[:same], more.distances]),
    )


@np.errstate(all="ignore")
def share_held(paths: Sequence[Path]) -> float:
    """Of the paths' variance, by the plane. NaN while they have none."""
    places = np.concatenate([path.places for path in paths])
    distances = np.concatenate([path.distances for path in paths])
    within = np.square(places - places.mean(axis=0)).sum()
    return float(within / (within + np.square(distances).sum())) if within else np.nan
