"""Which plane to show for some runs, and which part of it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.compare.behaviour import is_diverging
from perceptron_gui.analysis.surface.paths import states_on_its_surface
from perceptron_gui.analysis.workload import work_per_point
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.run import Run

SCOUTED_STEPS = 300
_SCOUTING_WORK = 6_000_000  # for each run; see `work_per_point`
_MOST_STATES = 150  # of each run
_FEWEST_STATES = 6
_MOST_VALUES = 1_000_000  # in all the parameters of those states
_STATES_OF_A_RUNAWAY = 3
_ROOM = 0.68  # of the paths' span, each way from their middle
_LEAST_REACH = 1.0
_LEAST_SHARE = 0.1  # of the reach, which even a very short path spans
_UNEQUAL = 8  # paths that are so many times longer than wide are stretched to fill the picture
_MARGIN = 0.02  # of the reach, which paths must keep from the edges
_LEAST_FILLED = 0.2  # of the reach; paths that need less get a new framing


def scouted(run: Run) -> Run:
    """A copy that has trained a little further, so that the picture need not grow with the path."""
    problem = run.problem
    affordable = _SCOUTING_WORK // (work_per_point(problem.network) * problem.batch_size)
    steps = min(SCOUTED_STEPS, max(2, affordable)) - run.head.step
    on_newest_points = run.segment_at(run.state.step) is run.segments[-1]
    if steps <= 0 or not on_newest_points:
        return run
    return run.advance(run.head.step - run.state.step + steps)


def outlines(runs: Sequence[Run]) -> list[Floats]:
    """Some (states, parameters) of each run. A run that diverges would leave no room for others."""
    found = []
    for run in runs:
        limit = np.clip(_MOST_VALUES // run.problem.network.size, _FEWEST_STATES, _MOST_STATES)
        states = states_on_its_surface(run, int(limit))
        # A zigzag is widest in its first steps, which a thinned path would miss.
        early = [
            s for s in run.checkpoints.states[:_STATES_OF_A_RUNAWAY] if s.step > states[0].step
        ]
        end = run.seek(run.head.step)
        later = states[1:]
        if is_diverging(end, end.score.loss):
            later = []
            if len(runs) > 1:
                early = early[:1]
        found.append(np.array([state.parameters for state in (states[0], *early, *later)]))
    return found


class Framing(NamedTuple):
    centre: Floats
    reach: Floats  # each way, along each axis
    focus: Floats  # on which zooming closes in
    equal_scales: bool

    @classmethod
    def around(cls, places: Floats, focus: Floats) -> Self:
        low, high = places.min(axis=0), places.max(axis=0)
        span = high - low
        least = _LEAST_REACH
        if span.max() > 0:
            least = min(least, span.max() / _LEAST_SHARE)
        long_and_thin = span.max() > _UNEQUAL * span.min() > 0
        equal = not long_and_thin or _ROOM * span.max() < least
        reach = np.maximum(_ROOM * span, least if equal else span.max() / _UNEQUAL**3)
        centre = (low + high) / 2
        return cls(centre, np.maximum(reach, 1e-9 * np.abs(centre)), focus, bool(equal))

    def suits(self, places: Floats) -> bool:
        """Whether they are inside, clear of the edges, and not lost in the middle."""
        reach = np.full(2, self.reach.max()) if self.equal_scales else self.reach
        shares = np.abs(places - self.centre) / reach
        wanted = Framing.around(places, self.focus).reach.max()
        return bool((shares < 1 - _MARGIN).all() and wanted > _LEAST_FILLED * reach.max())

    def extent(self, aspect: float, zoom: float) -> Extent:
        """For a picture that is `aspect` times as wide as it is high."""
        reach = self.reach
        if self.equal_scales:
            reach = reach.max() * np.array([aspect, 1]) / min(aspect, 1)
        centre = self.focus + (self.centre - self.focus) / max(zoom, 1)
        reach = np.maximum(reach / zoom, 1e-9 * np.abs(centre))  # or round-off would swallow it
        return Extent.between(centre - reach, centre + reach)
