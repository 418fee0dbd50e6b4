"""Several runs on one timeline. Like a run, a lineup never changes.

The timeline counts the steps of the chosen run. The others keep level with it in epochs, so runs
with different batch sizes have seen the same number of points.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from time import perf_counter
from typing import NamedTuple, Self

from perceptron_gui.core.run import Run
from perceptron_gui.core.training import State

MAX_RUNS = 12
_MOST_GROWTH = 32  # a stride has at most so many times the steps of the one before


class Replay(NamedTuple):
    """Where runs that have begun again are to be brought."""

    step: int  # the position on the timeline
    last: int  # the step to which they are trained


@dataclass(frozen=True, eq=False)
class Lineup:
    runs: tuple[Run, ...]
    chosen: int = 0
    # What each run has a value of its own for; all else is shared. With None, nothing is shared.
    varied: frozenset[str] | None = None
    beyond: int = 0  # steps past the end of a chosen run that stopped before the others
    training: bool = False  # the others are to be trained, if they end before the position

    @classmethod
    def of(cls, runs: tuple[Run, ...], chosen: int, varied: frozenset[str] | None) -> Self:
        """At the position of the chosen run, or of the others if they have gone on without it."""
        lineup = cls(runs, chosen, varied if len(runs) > 1 else None)
        if not lineup.run.stopped:
            return lineup
        return replace(lineup, beyond=lineup._steps_beyond([run.state for run in runs]))

    @property
    def run(self) -> Run:
        return self.runs[self.chosen]

    @property
    def others(self) -> tuple[Run, ...]:
        return self.runs[: self.chosen] + self.runs[self.chosen + 1 :]

    @property
    def several(self) -> bool:
        return len(self.runs) > 1

    @property
    def step(self) -> int:
        return self.run.state.step + self.beyond

    @property
    def last(self) -> int:
        """The furthest step of the timeline."""
        ahead = self._steps_beyond([run.head for run in self.runs])
        return self.run.head.step + max(self.beyond, ahead)

    @property
    def epoch(self) -> Fraction:
        return _epoch(self.run, self.run.state) + Fraction(self.beyond, self._steps_per_epoch)

    @property
    def level(self) -> bool:
        """Whether every run is as near to the position as it can be."""
        return all(self._target(run) == run.state.step for run in self.others)

    @property
    def blocked(self) -> bool:
        """Whether the timeline can go no further."""
        if not _at_its_end(self.run):
            return False
        return not self._outlasts_chosen or all(map(_at_its_end, self.others))

    def with_run(self, run: Run) -> Self:
        """With another run in the place of the chosen one."""
        if run is self.run:
            return self
        runs = (*self.runs[: self.chosen], run, *self.runs[self.chosen + 1 :])
        return replace(self, runs=runs, beyond=0)

    def advanced(self, steps: int, deadline: float = math.inf) -> Self:
        """Go `steps` on, or back. At `deadline`, it returns from as far as it has come."""
        if not self.several:
            return self.with_run(self.run.advance(steps, deadline))
        if steps < 0:
            return replace(self, training=False)._moved(steps, deadline)._levelled(deadline)
        goal = self.step + steps
        # The others get twice the time, so that they are seldom left behind.
        grace = deadline + (deadline - perf_counter())
        lineup = replace(self, training=self.training or steps > 0)._levelled(deadline)
        stride = self.last - self.step + 1  # into new steps, however little time there is
        while lineup.step < goal and lineup.level and not lineup.blocked:
            stride = min(stride, goal - lineup.step)
            began = perf_counter()
            lineup = lineup._moved(stride, deadline)._levelled(grace)
            now = perf_counter()
            strides_left = (deadline - now) / max(now - began, 1e-9)
            affordable = stride * min(_MOST_GROWTH, strides_left)
            if affordable < 1:
                break
            stride = int(affordable)
        return replace(lineup, training=lineup.training and not lineup.level)

    def replayed(self, replay: Replay, deadline: float = math.inf) -> tuple[Self, bool]:
        """Trained as far as the time allows, and whether that was far enough."""
        ahead = self.advanced(max(replay.last, self.last) - self.step, deadline)
        trained = all(ahead._target(run) <= run.head.step for run in ahead.others)
        done = trained and (ahead.blocked or ahead.step >= replay.last)
        steps_back = max(0, ahead.step - replay.step)
        return ahead.advanced(-steps_back, math.inf if done else deadline), done

    @property
    def _steps_per_epoch(self) -> int:
        return max(1, self.run.problem.steps_per_epoch)

    @property
    def _outlasts_chosen(self) -> bool:
        """The other runs of a comparison go on after the chosen one has diverged or converged."""
        return self.varied is not None and self.run.stop_reason is not None

    def _steps_beyond(self, states: list[State]) -> int:
        if not self._outlasts_chosen:
            return 0
        furthest = max(map(_epoch, self.runs, states))
        epochs_beyond = furthest - _epoch(self.run, self.run.head)
        return max(0, math.ceil(epochs_beyond * self._steps_per_epoch))

    def _moved(self, steps: int, deadline: float) -> Self:
        goal = max(0, self.step + steps)
        moved = self.with_run(self.run.advance(goal - self.run.state.step, deadline))
        goes_on = moved.run.stopped and moved._outlasts_chosen
        return replace(moved, beyond=goal - moved.run.state.step if goes_on else 0)

    def _levelled(self, deadline: float) -> Self:
        runs = tuple(
            run if k == self.chosen else run.advance(self._target(run) - run.state.step, deadline)
            for k, run in enumerate(self.runs)
        )
        lineup = replace(self, runs=runs)
        if lineup.beyond and lineup.blocked:  # the timeline ends with its last run
            return replace(lineup, beyond=lineup._steps_beyond([run.head for run in runs]))
        return lineup

    def _target(self, run: Run) -> int:
        """The step of `run` that belongs to the position."""
        step = step_at(run, self.epoch)
        may_train = self.training and not (run.stop_reason or run.problem.obstacle)
        return step if may_train else min(step, run.head.step)


def _at_its_end(run: Run) -> bool:
    return run.stopped or (run.at_head and run.problem.obstacle)


def _epoch(run: Run, state: State) -> Fraction:
    """As `Run.epoch_of`, but exact."""
    if not state.cursor:
        return Fraction(state.epoch)
    return state.epoch + Fraction(state.cursor, max(1, run.segment_at(state.step).problem.size))


def step_at(run: Run, epoch: Fraction) -> int:
    """The last step of `run`, trained or not, that is not after `epoch`."""
    segment = next(s for s in reversed(run.segments) if _epoch(run, s.state) <= epoch)
    problem = segment.problem
    start = segment.state
    whole = math.floor(epoch)
    batch = problem.batch_size
    points = math.floor((epoch - whole) * problem.size)  # of the epoch that is under way
    if whole == start.epoch:
        return start.step + (points - start.cursor) // batch
    rest_of_first = math.ceil((problem.size - start.cursor) / batch)
    between = (whole - start.epoch - 1) * problem.steps_per_epoch
    return start.step + rest_of_first + between + points // batch
