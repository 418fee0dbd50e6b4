"""One of the compared runs, measured up to its position by the loss that all runs share."""

import math
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from perceptron_gui.analysis.compare.behaviour import is_diverging
from perceptron_gui.analysis.compare.common_loss import common_loss, trains_on_log_loss
from perceptron_gui.analysis.compare.error_curve import new_sample
from perceptron_gui.analysis.compare.stacks import in_parts
from perceptron_gui.analysis.scoring import SampleScore, samples_by_prefix, score_on
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.history import CHECKPOINTS, Logged
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.core.training import State

_MARKS = 200  # the most states at which a run's past is measured, unless every epoch is asked for
_FEWEST_MARKS = 4
_MARKS_WORK = 200_000_000  # points × parameters, over all those states


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    run: Run
    epochs: Floats  # at which `common_losses` were taken
    common_losses: Floats  # on the training points
    common_loss: float  # at the position; infinite if the run has diverged or run away
    validation_loss: float  # the same on the validation points; NaN without any
    new_points_loss: float  # NaN unless new points stand in for the validation points
    scores: dict[str, SampleScore]  # at the position, by the prefix of each set
    seconds: float = math.nan  # of processor time, which other threads do not inflate

    @property
    def held_out_loss(self) -> float:
        """On the validation points, or else on new points; NaN without either."""
        return self.new_points_loss if math.isnan(self.validation_loss) else self.validation_loss

    def epochs_to(self, target: float) -> int | None:
        """The first epoch after which the common loss was under `target`."""
        if math.isinf(self.common_loss):
            return None  # on its way to overflowing, a clipped output can pass any target
        under = np.flatnonzero(self.common_losses < target)
        if not len(under):
            return None
        if under[0] == 0:
            return int(self.epochs[0])
        earlier, found = self.epochs[under[0] - 1 : under[0] + 1]
        recorded = self.run.epochs.until(self.run.state.step)
        skipped = (earlier < recorded[Logged.EPOCH]) & (recorded[Logged.EPOCH] < found)
        visit = self.run
        for row in recorded.rows[skipped]:
            visit = visit.seek(int(row[Logged.STEP]))
            if _training_loss_at(visit) < target:
                return int(row[Logged.EPOCH])
        return math.ceil(float(found))

    @property
    def ending(self) -> str:
        """The run's stop reason; or "runaway" short of overflow, or "paused"."""
        reason = self.run.stop_reason if self.run.stopped else None
        if math.isinf(self.common_loss) and reason != "diverged":
            return "runaway"
        return reason or "paused"


def measure_run(
    name: str,
    run: Run,
    progress: Progress = unwatched,
    seconds: float = math.nan,
    every_epoch: bool = False,
) -> Entry:
    """Measure a run at its position. Only `every_epoch` can make this replay its past."""
    problem = run.problem
    parameters = run.state.parameters
    epochs, curve = _curve(run, progress, every_epoch)
    samples = samples_by_prefix(problem)
    if not run.dataset.test_title:
        del samples["test_"]
    final = _training_loss_at(run)
    validated = float(common_loss(problem, parameters, problem.validation))
    on_new_points = math.nan
    if (fresh := new_sample(problem)) is not None:
        samples["new_points_"] = fresh
        on_new_points = float(common_loss(problem, parameters, fresh))
    if is_diverging(run, run.score.loss) or math.isinf(final):
        final = math.inf
        validated = math.inf if len(problem.validation.rows) else math.nan
        on_new_points = math.nan if fresh is None else math.inf
        # Its outputs are on the right side only by chance, so it has no scores.
        unknown = SampleScore(rmse_by_target=(math.nan,) * len(run.dataset.target_names))
        scores = dict.fromkeys(samples, unknown)
    else:
        scores = {key: score_on(problem, parameters, sample) for key, sample in samples.items()}
    progress(1.0)
    return Entry(
        name,
        run,
        epochs,
        common_losses=curve,
        common_loss=final,
        validation_loss=validated,
        new_points_loss=on_new_points,
        scores=scores,
        seconds=seconds,
    )


def _curve(run: Run, progress: Progress, every_epoch: bool) -> tuple[Floats, Floats]:
    """Epochs, and the common loss on the training points at each."""
    recorded = run.epochs.until(run.state.step)
    if run.dataset.regression:
        r2 = recorded[Logged.METRIC]
        with np.errstate(over="ignore"):
            squared_error = np.square(recorded[Logged.RMSE])
        return recorded[Logged.EPOCH], np.where(np.isnan(r2), squared_error, 1 - r2)
    if trains_on_log_loss(run.problem):
        return recorded[Logged.EPOCH], recorded[Logged.LOSS]
    # A run records only its own loss, so its past has to be visited.
    if not every_epoch:
        states = _marks(run)
        return np.array([run.epoch_of(s) for s in states], float), _measured(run, states, progress)
    curve = np.empty(len(recorded))
    visit = run
    for k, at in enumerate(recorded[Logged.STEP]):
        visit = visit.seek(int(at))
        curve[k] = _training_loss_at(visit)
        progress(k / len(recorded))
    return recorded[Logged.EPOCH], curve


def _marks(run: Run) -> list[State]:
    """Stored states from the first to the position, and more of the early ones."""
    states = run.states_up_to(run.state, CHECKPOINTS)
    work = max(1, len(run.points_now) * run.problem.network.size)
    count = max(_FEWEST_MARKS, min(_MARKS, _MARKS_WORK // work))
    if len(states) <= count:
        return states
    last = len(states) - 1
    places = np.append(np.linspace(0, last, count // 2), np.geomspace(1, last, count // 2))
    return [states[k] for k in np.unique(places.round().astype(int))]


def _measured(run: Run, states: list[State], progress: Progress) -> Floats:
    parts = []
    for segment, own in groupby(states, lambda state: run.segment_at(state.step)):
        problem = segment.problem
        stack = np.array([state.parameters for state in own])
        parts.append(in_parts(common_loss, problem, stack, problem.training, lambda: progress(0.0)))
    return np.concatenate(parts)


def _training_loss_at(run: Run) -> float:
    return float(common_loss(run.problem, run.state.parameters, run.problem.training))
