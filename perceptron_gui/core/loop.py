"""The one loop that drives `step`. It notices divergence and applies the stop rules.

    loop = Loop(problem, initial_state(problem))
    loop.run(to_epoch=50)  # it can be run on later
    loop.state, loop.stop, loop.measure().loss

A network has diverged when the sum of its squared parameters overflows, or a measured loss does.
"""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from perceptron_gui.core import fast
from perceptron_gui.core.arrays import Bools, Floats
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.training import Score, State, Trace, score, step

StopReason = Literal["finished", "converged", "diverged"]
# Called after each update with the state before it, and its trace; the loop's `state` is the one
# after it. It returns True to pause the loop, and raises to cancel.
Watch = Callable[[State, Trace], bool | None]


class Loop:
    """Trains one network on from `state`. It keeps no past: that is for its `Watch` to do."""

    def __init__(self, problem: Problem, state: State) -> None:
        self.problem = problem
        self.state = state  # an update that overflows is dropped, so its parameters are finite
        self.score: Score | None = None  # of `state`, if it has been measured
        self.stop: StopReason | None = None  # why it can go no further
        self._rates: Floats | None = None
        self._stops_by_score = problem.rule.converged or problem.settings.target_loss is not None
        self._check_last_epoch()

    @np.errstate(all="ignore")
    def run(
        self, watch: Watch | None = None, *, to_step: float = math.inf, to_epoch: float = math.inf
    ) -> None:
        """Train until that step or epoch, until `stop` is set, or until `watch` pauses."""
        state = self.state
        update = fast.inside_errstate(step)
        while not self.stop and state.step < to_step and state.epoch < to_epoch:
            after, trace = update(self.problem, state, self._rates)
            if self._overflows(after.parameters):
                self.stop = "diverged"
                return
            self.state = after
            self.score = None
            if not after.cursor:  # an epoch has ended
                self._apply_stop_rules()
            if watch and watch(state, trace):
                return
            state = after

    def measure(self) -> Score:
        """The score of `state`, worked out once. A loss that has overflowed stops the loop."""
        if self.score is None:
            self.score = score(self.problem, self.state.parameters)
            if not math.isfinite(self.score.loss):
                self.stop = "diverged"
        return self.score

    def _overflows(self, parameters: Floats) -> bool:
        return not math.isfinite(parameters.dot(parameters))

    def _apply_stop_rules(self) -> None:
        """At the end of an epoch. The score is measured only if a rule needs it."""
        if self._stops_by_score:
            result = self.measure()
            if not self.stop and self._converged(result):
                self.stop = "converged"
        self._check_last_epoch()

    def _converged(self, result: Score) -> bool:
        converged = self.problem.rule.converged
        target = self.problem.settings.target_loss
        if converged and converged(self.state.mistakes, result.loss, result.metric):
            return True
        return target is not None and result.loss <= target

    def _check_last_epoch(self) -> None:
        last = self.problem.settings.epochs
        if not self.stop and last is not None and self.state.epoch >= last:
            self.stop = "finished"


class StackLoop(Loop):
    """Trains a stack, with a column of learning rates, for as long as `run` is told to.

    Members share no sum, so an overflow stays in its own row, and the others train on.
    """

    def __init__(self, problem: Problem, state: State, rates: Floats) -> None:
        super().__init__(problem, state)
        self._rates = rates
        self._largest = np.zeros(len(rates))  # each member's sum of squares, at its worst

    def diverged(self, losses: Floats) -> Bools:
        """Which members have diverged, now or earlier, given their losses at `state`."""
        self._largest[~np.isfinite(losses)] = np.inf
        return ~np.isfinite(self._largest)

    def _overflows(self, parameters: Floats) -> bool:
        np.maximum(self._largest, np.vecdot(parameters, parameters), out=self._largest)
        return False

    def _apply_stop_rules(self) -> None:
        """None applies, since all the members must make the same number of updates."""
