"""How a run has behaved up to its position: whether it diverges, jumps about or zigzags."""

import math
from itertools import islice

import numpy as np

from perceptron_gui.core.history import Logged
from perceptron_gui.core.run import Run

_FAR_ABOVE = 10.0  # times the initial loss; below this, nothing counts as running away
_BEYOND_DOUBT = 1e12  # times the initial loss
_STRETCHES = 4  # the peak of a runaway loss grows in each of so many equal stretches of its rise
_GROWTH = 1.5  # by at least this factor

_PEAKS = 3  # of a loss that keeps jumping, in the second half of its epochs
_JUMPED_SHARE = 0.2  # of its values, which lie above the lowest so far by the sum of these two:
_JUMP_OF_LOWEST = 0.1  # a share of that lowest value
_JUMP_OF_SCALE = 0.01  # a share of the loss of ignoring the inputs

_ZIGZAG_STEPS = 60  # the first so many stored steps are looked at
_TURNS = 10  # sharp turns that make a zigzag
_SHARP = -0.5  # the cosine of such a turn
_VISIBLE = 0.02  # of the longest step
_MOST_PARAMETERS = 50_000


def is_diverging(run: Run, loss: float) -> bool:
    """Whether the run has overflowed or is plainly running away; `loss` is that at its position.

    A high loss is not enough, since a loss can jump about at any height. It must keep growing.
    """
    if run.stopped and run.stop_reason == "diverged":
        return True
    if run.state.step == 0 or not len(run.epochs) or not run.settings.rule.descends:
        return False
    if not math.isfinite(loss):
        return not run.problem.obstacle  # without points, there is no loss
    steps = run.epochs[Logged.STEP]
    losses = run.epochs[Logged.LOSS]
    last_edit = run.segment_at(run.state.step).state.step
    first = max(0, int(np.searchsorted(steps, last_edit, "right")) - 1)
    initial = max(losses[0], losses[first])
    if not 0 < _FAR_ABOVE * initial < loss:
        return False
    if loss > _BEYOND_DOUBT * initial:
        return True
    if run.problem.optimizer.adaptive:  # its steps do not grow with the gradient
        return False
    curve = np.append(losses[first : np.searchsorted(steps, run.state.step)], loss)
    rise = curve[np.argmin(curve) :]
    if len(rise) <= _STRETCHES:
        return False
    marks = np.linspace(0, len(rise) - 1, _STRETCHES + 1).round().astype(int)
    peaks = np.maximum.accumulate(rise)[marks[1:]]
    return bool((peaks[1:] > _GROWTH * peaks[:-1]).all())


def keeps_jumping(run: Run) -> bool:
    """Whether the loss goes up and down, by enough to see, in the later half since any edit."""
    problem = run.problem
    recorded = run.epochs.until(run.state.step)
    since_edit = recorded[Logged.STEP] >= run.segment_at(run.state.step).state.step
    losses = recorded[Logged.LOSS][since_edit]
    losses = losses[len(losses) // 2 :]
    peaks = (losses[1:-1] > losses[:-2]) & (losses[1:-1] > losses[2:])
    if not problem.rule.descends or np.count_nonzero(peaks) < _PEAKS:
        return False
    lowest = np.minimum.accumulate(losses)
    scale = problem.task.baseline(problem.training.labels, problem.loss)[0]
    visible = _JUMP_OF_LOWEST * lowest + _JUMP_OF_SCALE * (scale or recorded[Logged.LOSS][0])
    return bool(np.mean(losses - lowest > visible) >= _JUMPED_SHARE)


def zigzags(run: Run) -> bool:
    """Whether its long steps kept turning back, as they can while the loss falls smoothly.

    Stored states are an odd number of steps apart, so they zigzag too.
    """
    if run.problem.noisy_updates or run.problem.network.size > _MOST_PARAMETERS:
        return False
    first = run.segment_at(run.state.step).state
    later = (s for s in run.checkpoints.until(run.state.step).states if s.step > first.step)
    path = [state.parameters for state in (first, *islice(later, _ZIGZAG_STEPS))]
    if len(path) <= _TURNS:
        return False
    moves = np.diff(path, axis=0)
    lengths = np.linalg.norm(moves, axis=1)
    sharp = np.vecdot(moves[1:], moves[:-1]) < _SHARP * lengths[1:] * lengths[:-1]
    turns = sharp & (lengths[1:] > _VISIBLE * lengths.max())
    return bool(np.convolve(turns, np.ones(_TURNS), "valid").max() == _TURNS)
