"""The measurements that symptoms are judged by. Each is taken only if a symptom asks for it."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from perceptron_gui.analysis.diagnosis.attainable import Attainable, attainable
from perceptron_gui.analysis.diagnosis.difficulty import LinearLimit, baseline_loss, linear_limit
from perceptron_gui.analysis.diagnosis.outcome import READINGS, Outcome, jumps, runs_away
from perceptron_gui.analysis.neurons.health import LayerHealth, neuron_health
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.data_defaults import usual_rate
from perceptron_gui.core.history import Logged, epoch_row
from perceptron_gui.core.run import Run, Segment
from perceptron_gui.core.settings import STOP_RULES
from perceptron_gui.core.training import score
from perceptron_gui.i18n import N_

_PATIENCE = 200  # epochs before a run can count as stalled
_UNLEARNED = 0.85  # of the loss of ignoring the inputs
_VISIBLE_GAP = 0.001  # in R²
_FAR_FROM_BEST = 3  # times the RMSE of least squares


def _last_edit(run: Run) -> Segment:
    """The segment from which the run has come to its position undisturbed."""
    earlier = (s for s in reversed(run.segments[1:]) if s.state.step <= run.state.step)
    return next((s for s in earlier if not s.edits <= STOP_RULES), run.segments[0])


class Examination:
    """Of a run at its position. Curves count from the last edit, so its jump is no symptom."""

    def __init__(self, run: Run, validation_hidden: bool = False) -> None:
        self.run = run
        self.validation_hidden = validation_hidden  # so a finding has to say what it is
        self.problem = run.problem
        self.settings = run.settings
        self.parameters = run.state.parameters
        self.regression = self.problem.dataset.regression
        self.loss = run.score.loss
        self.metric = run.score.metric
        self.baseline_loss = baseline_loss(self.problem)
        self.ended = run.stopped
        self.stretch = _last_edit(run)
        self.epochs = run.state.epoch - self.stretch.state.epoch
        self.updates = run.state.step - self.stretch.state.step
        self.descends = self.problem.rule.descends
        self.rate = self.settings.rate_at(run.state.epoch)
        self.usual_rate = usual_rate(
            self.settings.optimizer, self.problem.dataset, self.settings.batch_size
        )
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
    def runs_away(self) -> bool:
        patient = not self.ended and self.epochs < 3  # the first steps may overshoot and recover
        return not patient and runs_away(self.problem, self.losses[0], self.losses)

    @cached_property
    def jumps(self) -> bool:
        """A run that goes on may yet settle, so it must have jumped for twice as long."""
        earlier = self.ended or jumps(self.problem, self.losses[: 1 - READINGS])
        return earlier and jumps(self.problem, self.losses)

    @cached_property
    def outcome(self) -> Outcome:
        overflowed = self.ended and self.run.stop_reason == "diverged"
        unstable = overflowed or self.runs_away or self.jumps
        goal = attainable(self.problem.dataset)
        epoch = self.run.state.epoch
        outcome = Outcome(self.problem, self.parameters, goal, epoch, unstable, overflowed)
        if not outcome.trouble and (exact := self._least_squares_goal()):
            return replace(outcome, goal=exact)
        return outcome

    def _least_squares_goal(self) -> Attainable | None:
        """Near R² = 1, a small gap is a large error. A linear model's best fit is known exactly."""
        if not (self.ended and self.regression) or self.run.stop_reason != "finished":
            return None
        best = None if self.settings.regularised else self.linear.cross_validated
        if best is None:
            return None
        gap = best - self.metric
        if not (gap > _VISIBLE_GAP and 1 - self.metric > _FAR_FROM_BEST**2 * (1 - best)):
            return None
        return Attainable(
            training=best,
            validation=np.nan,
            balanced=False,
            model=N_("least squares"),
            training_points=self.problem.size,
            unit=gap,
        )

    @property
    def edited(self) -> bool:
        return self.stretch is not self.run.segments[0]

    @property
    def stalled(self) -> bool:
        """Whether the later half of a long stretch has closed less than half of the gap."""
        if not self.lasted(_PATIENCE):
            return False
        halfway = np.median(self.rows[len(self.rows) * 2 // 5 : len(self.rows) // 2 + 1], axis=0)
        return bool(self.metric - halfway[Logged.METRIC] < self.outcome.lag)

    @property
    def unlearned(self) -> bool:
        """The loss is hardly below that of ignoring the inputs."""
        return self.descends and self.loss > _UNLEARNED * self.baseline_loss

    @property
    def linear(self) -> LinearLimit:
        return linear_limit(self.problem)

    @cached_property
    def health(self) -> list[LayerHealth]:
        return neuron_health(self.problem, self.parameters)

    @property
    def plot(self) -> str | None:
        """The picture of the fit, where it shows the points whole and not a slice of them."""
        dataset = self.problem.dataset
        return "boundary" if len(dataset.columns) <= 2 and not dataset.picture else None
