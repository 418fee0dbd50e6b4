"""What a run's training loss has done up to its position, read from its recorded curve."""

import math

import numpy as np

from perceptron_gui.core.history import Logged
from perceptron_gui.core.run import Run

_FAR_ABOVE = 10.0  # times the initial loss; below this, nothing counts as running away
_BEYOND_DOUBT = 1e12  # times the initial loss
_STRETCHES = 4  # the peak of a runaway loss grows in each of so many equal stretches of its rise
_GROWTH = 1.5  # by at least this factor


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
    steps, losses = run.epochs[Logged.STEP], run.epochs[Logged.LOSS]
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
