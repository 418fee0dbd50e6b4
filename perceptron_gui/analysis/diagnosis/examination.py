"""The measurements that symptoms are judged by. Each is taken only if a symptom asks for it."""

import math
from functools import cached_property

import numpy as np

from perceptron_gui.analysis.diagnosis.difficulty import difficulty
from perceptron_gui.analysis.neurons.health import LayerHealth, unit_health
from perceptron_gui.analysis.workload import at_most
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.history import Logged, epoch_row
from perceptron_gui.core.run import Run, Segment
from perceptron_gui.core.settings import STOP_RULES
from perceptron_gui.core.training import penalty_gradient, score

_STALLED_PACE = 1e-3  # a loss that falls by less than this share an epoch has stalled
LONG_EPOCHS = 1_000  # from here, a plateau is no longer an early one
_GRADIENT_POINTS = 4_000


def last_edit(run: Run) -> Segment:
    """The segment from which the run has come to its position undisturbed."""
    earlier = (s for s in reversed(run.segments[1:]) if s.state.step <= run.state.step)
    return next((s for s in earlier if not s.edits <= STOP_RULES), run.segments[0])


class Examination:
    """Of a run at its position. Curves count from the last edit, so its jump is no symptom."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.problem = run.problem
        self.settings = run.settings
        self.parameters = run.state.parameters
        self.regression = self.problem.dataset.regression
        self.loss, self.metric = run.score.loss, run.score.metric
        self.data = difficulty(self.problem)
        self.stretch = last_edit(run)
        self.epochs = run.state.epoch - self.stretch.state.epoch
        self.updates = run.state.step - self.stretch.state.step
        self.descends = self.problem.rule.descends
        self.rate = self.settings.rate_at(run.state.epoch)
        self.usual_rate = self.problem.optimizer.usual_rate
        self.mini_batches = self.problem.steps_per_epoch > 1

    @cached_property
    def rows(self) -> Floats:
        """The stretch's rows of `run.epochs`, after one for its very beginning."""
        first = self.stretch.state
        rows = self.run.epochs.until(self.run.state.step).rows
        if first.step == 0 and len(rows):
            return rows
        beginning = epoch_row(first._replace(mistakes=0), score(self.problem, first.parameters))
        return np.vstack([beginning, rows[rows[:, Logged.STEP] > first.step]])

    @property
    def losses(self) -> Floats:
        return self.rows[:, Logged.LOSS]

    def lasted(self, epochs: int) -> bool:
        """Whether the stretch is that long. Many updates an epoch make up for some epochs."""
        return self.epochs >= epochs or (self.epochs >= epochs / 5 and self.updates >= 50 * epochs)

    @cached_property
    def pace(self) -> float:
        """The share by which the loss fell an epoch, over the later half of the stretch."""
        recent = self.rows[len(self.rows) // 2 :]
        if len(recent) < 2:
            return math.inf
        # Medians, so that neither batch noise nor one spike decides.
        early, late = (np.median(half, axis=0) for half in np.array_split(recent[:, :3], 2))
        fall = math.log(max(early[Logged.LOSS], 1e-300) / max(late[Logged.LOSS], 1e-300))
        return fall / max(1.0, float(late[Logged.EPOCH] - early[Logged.EPOCH]))

    @property
    def unlearned(self) -> bool:
        """The loss is hardly below that of ignoring the inputs."""
        return self.descends and self.loss > 0.85 * self.data.baseline_loss

    @property
    def held_back(self) -> bool:
        """The run does clearly worse than its kind of model could on these points."""
        data = self.data
        if data.clearly_below(self.metric, data.attainable - 0.02):
            return True
        return self.unlearned and data.clearly_below(data.baseline_metric, data.attainable - 0.1)

    @property
    def far_behind(self) -> bool:
        """Layers that are not narrow, at a high rate, have had time and still miss many points."""
        hidden, data = self.settings.hidden, self.data
        able = min(hidden, default=0) >= 4 and self.rate >= 5 * self.usual_rate
        behind = data.points >= 100 and self.metric < data.attainable - 0.2
        return able and behind and self.lasted(LONG_EPOCHS // 5)

    def stuck_for(self, epochs: int) -> bool:
        return self.lasted(epochs) and self.pace < _STALLED_PACE and self.held_back

    @cached_property
    def z(self) -> Floats:
        """The last layer's, for the training points."""
        return self.problem.network.outputs(self.parameters, self.problem.training.inputs)[0]

    @cached_property
    def health(self) -> list[LayerHealth]:
        return unit_health(self.problem, self.parameters)

    @cached_property
    def backward(self) -> tuple[list[Floats], Floats]:
        """Each layer's δ and the gradient, over the training points or a fixed sample of them."""
        problem, network = self.problem, self.problem.network
        sample = at_most(problem.training, _GRADIENT_POINTS)
        forward = network.forward(self.parameters, sample.inputs)
        delta = problem.loss.delta(forward.z[-1], forward.a[-1], sample.targets, network.output)
        deltas, gradient = network.backward(forward, delta)
        return deltas, gradient + penalty_gradient(problem, self.parameters)
