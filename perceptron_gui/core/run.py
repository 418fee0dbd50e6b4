"""A training run with its whole timeline. A Run never changes: each operation returns a new one.

That is what lets a worker thread, undo, saving and comparing hold the same run without locks.
"""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from time import perf_counter
from typing import Self

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.features import Scaler
from perceptron_gui.core.history import EPOCH_ROWS, GRADIENT_ROWS, Checkpoints, Logged, Series
from perceptron_gui.core.loop import Loop, StopReason
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.recording import EpochRecorder, GradientRecorder, signal_sizes
from perceptron_gui.core.rescaling import carried_over
from perceptron_gui.core.settings import LIVE, MAX_EPOCHS, Settings
from perceptron_gui.core.training import (
    Score,
    State,
    Trace,
    checked_parameters,
    initial_state,
    score,
    step,
)
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

Progress = Callable[[float], None]  # is told the share done; raises to cancel

ENDLESS = 2**62  # steps, for training that only a stop rule or a deadline ends
_PROGRESS_SECONDS = 0.1


def unwatched(share: float) -> None:
    """The progress report for work that nobody watches."""


@dataclass(frozen=True, eq=False)
class Segment:
    """A stretch of the timeline with fixed settings and points. An edit begins a new one."""

    settings: Settings
    dataset: Dataset
    scaler: Scaler
    state: State  # at its first step
    edits: frozenset[str] = frozenset()  # what began it: "points", "parameters", settings' names
    target_scaler: Scaler | None = None  # in regression

    @classmethod
    def of(cls, problem: Problem, state: State) -> Self:
        return cls(
            problem.settings,
            problem.dataset,
            problem.scaler,
            state,
            target_scaler=problem.target_scaler,
        )

    @property
    def problem(self) -> Problem:
        return _prepared_pictures(self) if self.dataset.picture else _prepared(self)


def _prepare(segment: Segment) -> Problem:
    return Problem(segment.settings, segment.dataset, segment.scaler, segment.target_scaler)


# A run with many edits keeps their points, but not their prepared inputs.
_prepared = lru_cache(maxsize=32)(_prepare)
_prepared_pictures = lru_cache(maxsize=12)(_prepare)  # each has up to 32 MB


@dataclass(frozen=True, eq=False)
class Run:
    """A network's training from its first step to its last, and a position on that timeline."""

    segments: tuple[Segment, ...]
    state: State  # at the timeline's position
    head: State  # at the furthest step trained
    epochs: Series  # before any update and after each epoch
    gradients: Series  # of each update: see `gradient_sizes`
    checkpoints: Checkpoints
    stop_reason: StopReason | None = None  # why the head can go no further

    @classmethod
    def start(cls, settings: Settings, dataset: Dataset) -> Self:
        problem = Problem(settings, dataset)
        state = initial_state(problem)
        network = problem.network
        curves = network.size if network.single_neuron else len(network.layers)
        return cls(
            (Segment.of(problem, state),),
            state,
            state,
            Series(np.empty((0, len(Logged))), Logged.EPOCH),
            Series(np.empty((0, 2 + curves)), Logged.STEP),
            Checkpoints(),
        )

    def _segment_index(self, at: int) -> int:
        return bisect_right(self.segments, at, key=lambda segment: segment.state.step) - 1

    def segment_at(self, at: int) -> Segment:
        return self.segments[self._segment_index(at)]

    @property
    def problem(self) -> Problem:
        """The settings and points in force at the position."""
        return self.segment_at(self.state.step).problem

    @property
    def settings(self) -> Settings:
        """Those in force at the position."""
        return self.segment_at(self.state.step).settings

    @property
    def dataset(self) -> Dataset:
        """The newest points, wherever the position is, so that no edit loses any."""
        return self.segments[-1].dataset

    @property
    def points_now(self) -> Dataset:
        """The points at the position."""
        return self.segment_at(self.state.step).dataset

    @cached_property
    def score(self) -> Score:
        return score(self.problem, self.state.parameters)

    @property
    def at_head(self) -> bool:
        return self.state.step == self.head.step

    @property
    def stopped(self) -> bool:
        return self.at_head and self.stop_reason is not None

    def epoch_of(self, state: State) -> float:
        """With the part of an epoch that is done as a fraction."""
        if not state.cursor:
            return state.epoch
        return state.epoch + state.cursor / max(1, self.segment_at(state.step).problem.size)

    def states_up_to(self, last: State, limit: int) -> list[State]:
        """About `limit` or fewer of the stored states, from the first to `last`, with no replay.

        The spacing doubles as the run grows, so most of an earlier choice is chosen again.
        """
        kept = self.checkpoints.until(last.step).states
        every = 1
        while len(kept) // every > limit:
            every *= 2
        # At the step of an edit, the checkpoint is from before it; the timeline shows what follows.
        edited = {segment.state.step: segment.state for segment in self.segments}
        states = [edited[0], *(edited.get(s.step, s) for s in kept[every - 1 :: every])]
        return states if states[-1].step == last.step else [*states, last]

    def restarted(self) -> Self:
        return self.start(self.settings, self.dataset)

    def seek(self, target: int, deadline: float = math.inf) -> Self:
        """Move to a step already trained: replay from the nearest known state.

        At `deadline`, a `perf_counter` time, it returns from as far as it has come.
        """
        target = max(0, min(target, self.head.step))
        segment = self.segment_at(target)
        checkpoint = self.checkpoints.until(target).states[-1:]
        # The segment comes first: at its first step, other states are from before its edit.
        known = (segment.state, self.head, *checkpoint, self.state)
        state = max((s for s in known if s.step <= target), key=lambda s: s.step)
        missed = []  # checkpoints that a file left out
        while state.step < target:
            state = step(segment.problem, state)[0]
            if segment.dataset.picture and state.step % self.checkpoints.stride == 0:
                missed.append(state)
            if perf_counter() > deadline:
                break
        if state is self.state:
            return self
        return replace(self, state=state, checkpoints=self.checkpoints.filled(missed))

    def advance(self, steps: int, deadline: float = math.inf, rows: int = EPOCH_ROWS) -> Self:
        """Go `steps` on: along the recorded timeline first, and from its end by training."""
        target = self.state.step + steps
        run = self.seek(target, deadline)
        while run.at_head and not run.stop_reason and not run.problem.obstacle:
            run = run._refined(rows)
            room = run.checkpoints.steps_until_full(run.head)
            run = run._train(min(target - run.head.step, room), deadline, rows)
            if run.head.step >= target or perf_counter() > deadline:
                break
        return run

    def complete(self, progress: Progress = unwatched) -> Self:
        """Train until a stop rule ends the run, and keep every epoch's figures."""
        run = self.seek(self.head.step)
        if obstacle := run.dataset.obstacle():
            raise UserError(obstacle)
        if (epochs := run.settings.epochs) is None:
            raise UserError(_("Say how many epochs to train for."))
        while not run.stop_reason:
            # Longer slices for longer runs, since each one copies the curves.
            seconds = _PROGRESS_SECONDS * (1 + len(run.epochs) / 100_000)
            run = run.advance(ENDLESS, perf_counter() + seconds, MAX_EPOCHS + 1)
            progress(min(1.0, run.epoch_of(run.head) / max(1, epochs)))
        return run

    @np.errstate(all="ignore")
    def _train(self, steps: int, deadline: float, rows: int) -> Self:
        loop = Loop(self.problem, self.head)
        epochs = EpochRecorder(self.problem)
        gradients = GradientRecorder(self.problem)
        checkpoints: list[State] = []
        if not len(self.epochs):
            epochs.add(self.head)

        def record(before: State, trace: Trace) -> bool:
            after = loop.state
            epochs.offer(before, trace)
            if before.step % self.gradients.stride == 0:
                gradients.add(before, trace)
            if after.step % self.checkpoints.stride == 0:
                checkpoints.append(after)
            if not after.cursor and after.epoch % self.epochs.stride == 0:
                epochs.add(after, loop.score)
            return perf_counter() > deadline

        loop.run(record, to_step=self.head.step + steps)
        scored = epochs.rows()
        run = replace(
            self,
            state=loop.state,
            head=loop.state,
            epochs=self.epochs.extended(scored, rows),
            gradients=self.gradients.extended(gradients.rows(), GRADIENT_ROWS),
            checkpoints=self.checkpoints.extended(checkpoints),
            stop_reason=loop.stop,
        )
        for row in scored:  # these losses were measured many at a time, after the loop
            if row[Logged.STEP] > self.head.step and not math.isfinite(row[Logged.LOSS]):
                return run.seek(int(row[Logged.STEP]))._last_finite()
        return run._last_finite() if loop.stop == "diverged" else run

    def _last_finite(self) -> Self:
        """The loss can overflow some steps before the weights do; end before either."""
        run = self
        first = self.segments[-1].state.step
        while not math.isfinite(run.score.loss) and run.state.step > first:
            run = run.seek(run.state.step - 1)
        return replace(run._cut(), stop_reason="diverged")

    def _cut(self) -> Self:
        """Without the timeline after the position."""
        at = self.state.step
        return replace(
            self,
            segments=self.segments[: self._segment_index(at) + 1],
            head=self.state,
            epochs=self.epochs.until(at),
            gradients=self.gradients.until(at - 1),
            checkpoints=self.checkpoints.until(at),
            stop_reason=None,
        )

    def must_restart(self, settings: Settings, dataset: Dataset) -> bool:
        if dataset.outline != self.dataset.outline or dataset.picture != self.dataset.picture:
            return True
        return not LIVE.issuperset(settings.differences(self.settings))

    def edited(self, settings: Settings, dataset: Dataset) -> Self:
        """Go on from the position with other settings or points, or restart where that must be."""
        if self.state.step == 0 or self.must_restart(settings, dataset):
            return self.start(settings, dataset)
        if conflict := settings.conflict(len(dataset.classes)):
            raise UserError(conflict)
        old = self.segment_at(self.state.step)
        edits = set(settings.differences(old.settings))
        if dataset.points is old.dataset.points and dataset.labels is old.dataset.labels:
            segment = replace(old, settings=settings, dataset=dataset, state=self.state)
            return self._branch(segment, edits)
        # Making up for another scaling takes a bias; without one, the old scaling stays.
        if settings.bias:
            problem = Problem(settings, dataset)
        else:
            problem = Problem(settings, dataset, old.scaler, old.target_scaler)
        parameters = self.state.parameters
        if settings.bias and settings.standardize:
            parameters = checked_parameters(problem, carried_over(parameters, old.problem, problem))
        cursor = max(0, min(self.state.cursor, problem.size - 1))
        state = self.state._replace(parameters=parameters, cursor=cursor)
        return self._branch(Segment.of(problem, state), edits | {"points"})

    def with_parameters(self, parameters: Floats) -> Self:
        """Go on from other weights. Before any update, they become the given start."""
        if self.state.step == 0:
            return self.started_from(parameters)
        state = self.state._replace(parameters=checked_parameters(self.problem, parameters))
        segment = replace(self.segment_at(state.step), state=state)
        return self._branch(segment, {"parameters"}).edited(self.settings, self.dataset)

    def started_from(self, parameters: Floats) -> Self:
        """A new run that has `parameters` as its given start."""
        weights, biases = self.problem.network.unpack(parameters)
        given = self.settings.changed(
            weights=weights, biases=biases if self.settings.bias else None
        )
        return self.start(given, self.dataset)

    def _branch(self, segment: Segment, edits: set[str]) -> Self:
        """With `segment` in the place of the timeline after the position."""
        run = self._cut()
        earlier = run.segments
        if earlier[-1].state.step == segment.state.step:
            edits = edits | earlier[-1].edits  # two edits at one step make one segment
            earlier = earlier[:-1]
        segments = (*earlier, replace(segment, edits=frozenset(edits)))
        return replace(run, segments=segments, state=segment.state, head=segment.state)

    def _refined(self, rows: int) -> Self:
        """After a cut, new steps are recorded as finely as in a run that never went further.

        What was thinned out before the cut does not come back.
        """
        epochs = self.epochs.refined(self.head.epoch, rows)
        gradients = self.gradients.refined(self.head.step - 1, GRADIENT_ROWS)
        checkpoints = self.checkpoints.refined(self.head)
        if (epochs, gradients, checkpoints) == (self.epochs, self.gradients, self.checkpoints):
            return self
        return replace(self, epochs=epochs, gradients=gradients, checkpoints=checkpoints)


@np.errstate(all="ignore")
def gradient_sizes(problem: Problem, trace: Trace) -> Floats:
    """One for each layer, or in a single neuron for each parameter.

    The perceptron rule has no gradient, so it gives the size of its correction.
    """
    sizes: Floats = signal_sizes(problem, [trace.signal(problem.rule)])[0]
    return sizes
