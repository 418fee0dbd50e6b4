"""What a run remembers of its past, in bounded memory."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Self

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.training import Score, State

# When a record is full, one entry in three stays. An even number would hide a loss that jumps
# between two values.
THINNING = 3
EPOCH_ROWS = 20_000
GRADIENT_ROWS = 6_000
CHECKPOINTS = 6_000
CHECKPOINT_BYTES = 48_000_000


class Logged(IntEnum):
    """The columns of a run's `epochs`. Its `gradients` have STEP, EPOCH and then the curves."""

    STEP = 0
    EPOCH = 1
    LOSS = 2
    METRIC = 3  # the task's: the accuracy, or R²
    VALIDATION_LOSS = 4
    VALIDATION_METRIC = 5
    MISTAKES = 6
    RMSE = 7  # NaN for classes
    VALIDATION_RMSE = 8


def epoch_row(state: State, score: Score) -> tuple[float, ...]:
    """In the order of `Logged`."""
    return (
        state.step,
        state.epoch,
        score.loss,
        score.metric,
        score.validation_loss,
        score.validation_metric,
        state.mistakes,
        score.rmse,
        score.validation_rmse,
    )


@dataclass(frozen=True, eq=False)
class Series:
    """Rows of numbers in step order, kept where the `key` column is a multiple of `stride`."""

    rows: Floats
    key: Logged
    stride: int = 1

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, column: int) -> Floats:
        return self.rows[:, column]

    def extended(self, new: Sequence[Any] | Floats, capacity: int) -> Self:
        if not len(new):
            return self
        rows = np.concatenate([self.rows, np.asarray(new)])
        stride = self.stride
        while len(rows) > capacity:
            stride *= THINNING
            rows = rows[rows[:, self.key] % stride == 0]
        return replace(self, rows=rows, stride=stride)

    def until(self, step: int) -> Self:
        """The rows up to and including `step`."""
        return replace(self, rows=self.rows[: np.searchsorted(self[Logged.STEP], step, "right")])

    def refined(self, last_key: int, capacity: int) -> Self:
        """With the stride of a record that never went beyond `last_key`. No row comes back."""
        stride = _finest(last_key, capacity - 1)  # one row is for key 0
        return replace(self, stride=stride) if stride < self.stride else self


@dataclass(frozen=True, eq=False)
class Checkpoints:
    """The states at every `stride`-th step. Any other step is a short replay away.

    Before a cut, they may be further apart: see `refined`.
    """

    states: tuple[State, ...] = ()
    stride: int = 1

    @staticmethod
    def capacity(like: State) -> int:
        size = like.parameters.nbytes * (1 + len(like.moments))
        return max(2 * THINNING, min(CHECKPOINTS, CHECKPOINT_BYTES // size))

    def refined(self, head: State) -> Self:
        """With the stride of a run that never went beyond `head`. No state comes back."""
        stride = _finest(head.step, self.capacity(head))
        return replace(self, stride=stride) if stride < self.stride else self

    def has_gaps(self, head: State) -> bool:
        return len(self.states) < head.step // self.stride

    def steps_until_full(self, like: State) -> int:
        return max(1, self.capacity(like) - len(self.states) + 1) * self.stride

    def extended(self, new: Sequence[State]) -> Self:
        if not new:
            return self
        states = (*self.states, *new)
        stride = self.stride
        while len(states) > self.capacity(new[0]):
            stride *= THINNING
            states = tuple(state for state in states if state.step % stride == 0)
        return replace(self, states=states, stride=stride)

    def filled(self, replayed: Sequence[State]) -> Self:
        """With states from a gap, so that the next rewind to there is short."""
        if not replayed or len(self.states) + len(replayed) > self.capacity(replayed[0]):
            return self
        return replace(self, states=tuple(sorted((*self.states, *replayed), key=lambda s: s.step)))

    def until(self, step: int) -> Self:
        """The states up to and including `step`."""
        count = bisect_right(self.states, step, key=lambda state: state.step)
        return replace(self, states=self.states[:count])


def _finest(last: int, capacity: int) -> int:
    """The smallest stride that has at most `capacity` multiples from 1 to `last`."""
    stride = 1
    while last // stride > capacity:
        stride *= THINNING
    return stride
