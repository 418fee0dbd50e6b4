"""A training run with its whole timeline. A Run never changes: each operation returns a new one.

That is what lets a worker thread, undo, saving and comparing hold the same run without locks.
"""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from time import perf_counter
from typing import Literal, Self

import numpy as np

from perceptron_gui.core import fast
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.features import Scaler
from perceptron_gui.core.history import EPOCH_ROWS, GRADIENT_ROWS, Checkpoints, Logged, Series
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.recording import EpochRecorder, GradientRecorder, signal_sizes
from perceptron_gui.core.rescaling import carried_over
from perceptron_gui.core.settings import LIVE, MAX_EPOCHS, Settings
from perceptron_gui.core.training import Score, State, Trace, initial_state, score, step
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

StopReason = Literal["finished", "converged", "diverged"]
Progress = Callable[[float], None]  # is told the share done; raises to cancel

_PROGRESS_SECONDS = 0.1


def unwatched(share: float) -> None:
    """The progress report for work that nobody watches."""


# What a replay after a cut may cost: in an edit, which the window waits for, and in training.
_EDIT_REPLAY_SECONDS, _TRAINING_REPLAY_SECONDS = 0.05, 1.0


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
        return _prepare(self)


@lru_cache(maxsize=16)  # a run with many edits keeps their points, but not their prepared inputs
def _prepare(segment: Segment) -> Problem:
    return Problem(segment.settings, segment.dataset, segment.scaler, segment.target_scaler)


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
        state, network = initial_state(problem), problem.network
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
        """About `limit` or fewer evenly spaced states, from the first to `last`, with no replay.

        The spacing doubles as the run grows, so most of an earlier choice is chosen again.
        """
        kept, every = self.checkpoints.until(last.step).states, 1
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
        while state.step < target:
            state = step(segment.problem, state)[0]
            if perf_counter() > deadline:
                break
        return self if state is self.state else replace(self, state=state)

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
            run = run.advance(2**62, perf_counter() + seconds, MAX_EPOCHS + 1)
            progress(min(1.0, run.epoch_of(run.head) / max(1, epochs)))
        return run

    @np.errstate(all="ignore")
    def _train(self, steps: int, deadline: float, rows: int) -> Self:
        problem, state = self.problem, self.head
        epochs, gradients, checkpoints = EpochRecorder(problem), GradientRecorder(problem), []
        if not len(self.epochs):
            epochs.add(state)
        watched = problem.rule.converged or problem.settings.target_loss is not None
        stop, update = stop_rule(problem, state, None), fast.inside_errstate(step)
        for _count in range(0 if stop else steps):
            after, trace = update(problem, state)
            epochs.offer(state, trace)
            if not math.isfinite(after.parameters.dot(after.parameters)):
                stop = "diverged"
                break
            if state.step % self.gradients.stride == 0:
                gradients.add(state, trace)
            state = after
            if state.step % self.checkpoints.stride == 0:
                checkpoints.append(state)
            if not state.cursor:
                result = score(problem, state.parameters) if watched else None
                if state.epoch % self.epochs.stride == 0:
                    epochs.add(state, result)
                stop = stop_rule(problem, state, result)
            if stop or perf_counter() > deadline:
                break
        scored = epochs.rows()
        run = replace(
            self,
            state=state,
            head=state,
            epochs=self.epochs.extended(scored, rows),
            gradients=self.gradients.extended(gradients.rows(), GRADIENT_ROWS),
            checkpoints=self.checkpoints.extended(checkpoints),
            stop_reason=stop,
        )
        for row in scored:
            if row[Logged.STEP] > self.head.step and not math.isfinite(row[Logged.LOSS]):
                return run.seek(int(row[Logged.STEP]))._last_finite()
        return run._last_finite() if stop == "diverged" else run

    def _last_finite(self) -> Self:
        """The loss can overflow some steps before the weights do; end before either."""
        run, first = self, self.segments[-1].state.step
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
        return not LIVE.issuperset(settings.differences(self.settings)) or (
            dataset.outline != self.dataset.outline
        )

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
        kept = () if settings.bias else (old.scaler, old.target_scaler)
        problem = Problem(settings, dataset, *kept)
        parameters = self.state.parameters
        if settings.bias and settings.standardize:
            parameters = carried_over(parameters, old.problem, problem)
        cursor = max(0, min(self.state.cursor, problem.size - 1))
        state = self.state._replace(parameters=parameters, cursor=cursor)
        return self._branch(Segment.of(problem, state), edits | {"points"})

    def with_parameters(self, parameters: Floats) -> Self:
        """Go on from other weights. Before any update, they become the given start."""
        if self.state.step == 0:
            return self.started_from(parameters)
        if not np.isfinite(parameters).all():
            raise UserError(_("Weights must be finite numbers."))
        state = self.state._replace(parameters=parameters)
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
        run = self._cut()
        earlier = run.segments
        if earlier[-1].state.step == segment.state.step:
            earlier, edits = earlier[:-1], edits | earlier[-1].edits
        segments = (*earlier, replace(segment, edits=frozenset(edits)))
        run = replace(run, segments=segments, state=segment.state, head=segment.state)
        return run._recorded_again(_EDIT_REPLAY_SECONDS, EPOCH_ROWS)

    def _finer_curves(self, rows: int) -> tuple[Series, Series]:
        return (
            self.epochs.refined(self.head.epoch, rows),
            self.gradients.refined(self.head.step - 1, GRADIENT_ROWS),
        )

    def _refined(self, rows: int) -> Self:
        """Ready to train on. Even where the past stays thinned, new rows are a fresh run's."""
        run = self._recorded_again(_TRAINING_REPLAY_SECONDS, rows)
        epochs, gradients = run._finer_curves(rows)
        if (epochs, gradients) == (run.epochs, run.gradients):
            return run
        return replace(run, epochs=epochs, gradients=gradients)

    def _recorded_again(self, seconds: float, rows: int) -> Self:
        """Replay records that were thinned for steps since cut off, if `seconds` should do."""
        thinned = self._finer_curves(rows) != (self.epochs, self.gradients)
        if not (thinned or self.checkpoints.too_sparse(self.head)):
            return self
        if self._replay_seconds() > seconds:
            return self
        # From each stored state to the next, as `seek` does. An edit overrides a checkpoint.
        states = {s.step: s for s in (*self.checkpoints.states, *(s.state for s in self.segments))}
        run = replace(self.restarted(), segments=self.segments)
        for begin, end in pairwise(sorted({*states, self.head.step})):
            run = replace(run, state=states[begin], head=states[begin], stop_reason=None)
            run = run._train(end - begin, math.inf, rows)
            if run.head.step < end:  # another machine's round-off has met a stop rule
                return self
        return replace(
            self, epochs=run.epochs, gradients=run.gradients, checkpoints=run.checkpoints
        )

    def _replay_seconds(self) -> float:
        """Estimated and not measured, so that a run's records are the same on any machine."""
        problem = self.problem
        network, points = problem.network, max(len(s.dataset) for s in self.segments)
        per_pass = 3e-8 * points * (sum(network.sizes) + network.size / 16)
        passes = self.head.epoch + 1 + len(self.segments)
        return 5e-5 * len(network.layers) * self.head.step + per_pass * passes


def stop_rule(problem: Problem, state: State, result: Score | None) -> StopReason | None:
    settings, converged = problem.settings, problem.rule.converged
    if result:
        if not math.isfinite(result.loss):
            return "diverged"
        if converged and converged(state.mistakes, result.metric):
            return "converged"
        if settings.target_loss is not None and result.loss <= settings.target_loss:
            return "converged"
    return "finished" if settings.epochs is not None and state.epoch >= settings.epochs else None


def gradient_sizes(problem: Problem, trace: Trace) -> Floats:
    """The perceptron rule has no gradient, so it gives the size of its correction."""
    return signal_sizes(problem, trace.signal(problem.rule))
