"""The same run, trained again with some settings changed: the same points, split and seed."""

import math
from dataclasses import dataclass

import numpy as np

from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.outcome import (
    READINGS,
    Outcome,
    jumps,
    outcome_of,
    runs_away,
)
from perceptron_gui.analysis.workload import work_per_point
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Progress, Run, StopReason, stop_rule
from perceptron_gui.core.settings import MAX_EPOCHS, Settings
from perceptron_gui.core.training import State, initial_state, measure, score, step

# Work is counted as in `work_per_point`, so that a diagnosis is the same on any machine.
_WORK_PER_LAYER_STEP = 2_000  # Python's own share of an update
_GROWN_WORK_PER_POINT = 20  # of the hidden layers that a remedy may add
_GLANCE = 3_000_000  # after so much work, a trial that is getting nowhere may be given up
_SHORT_TRIAL = 10_000_000
_QUICK_TRIAL = 70_000_000  # the most for one trial that nobody asked for
_QUICK_SEARCH = 500_000_000  # and for all of them
_ASKED_TRIALS = 25  # a large search may cost as much as so many whole trials
_OPEN_EPOCHS = 300  # of a trial for a run with no end: five seconds in the window
_LEAST_UPDATES = 100


def _epoch_work(problem: Problem, per_point: int = 0) -> int:
    work = 3 * problem.size * max(work_per_point(problem.network), per_point)
    return work + problem.steps_per_epoch * len(problem.network.layers) * _WORK_PER_LAYER_STEP


def trial_epochs(exam: Examination) -> int:
    return short_epochs(exam) if exam.settings.epochs is None else exam.settings.epochs


def short_epochs(exam: Examination) -> int:
    """Of a trial that does not go to a stop epoch."""
    work, so_far = _epoch_work(exam.problem, _GROWN_WORK_PER_POINT), exam.run.state.epoch
    usual = _OPEN_EPOCHS
    if exam.mini_batches:
        usual = min(usual, max(READINGS, _SHORT_TRIAL // work))
    # A shorter trial would always look less overfitted; for other faults it is only a handicap.
    if exam.outcome.trouble == "overfit":
        return max(usual, min(so_far, MAX_EPOCHS))
    return max(usual, min(so_far, _SHORT_TRIAL // work))


def _trial_work(exam: Examination) -> int:
    return trial_epochs(exam) * _epoch_work(exam.problem, _GROWN_WORK_PER_POINT)


def quick_to_try(run: Run) -> bool:
    """Whether the trials are small enough to be run without being asked for."""
    return _trial_work(Examination(run)) <= _QUICK_TRIAL


@dataclass
class _Trial:
    """It keeps no timeline, which makes it twice as fast as a `Run`, with the same weights."""

    problem: Problem
    state: State
    losses: list[float]  # the first, and those of the epochs before each look at it
    outcomes: dict[int, Outcome]  # by the epoch of the look
    stop: StopReason | None = None

    def has_passed(self, epochs: int) -> bool:
        """Whether it has gone beyond that epoch without a look."""
        return epochs < self.state.epoch and epochs not in self.outcomes


class Trials:
    """Trains each set-up once, and goes on from where it was when more epochs are asked for."""

    def __init__(self, exam: Examination, epochs: int, progress: Progress) -> None:
        self._exam, self.epochs, self._progress = exam, epochs, progress
        self._trials: dict[Settings, _Trial] = {}
        work = _trial_work(exam)
        self._budget = _QUICK_SEARCH if work <= _QUICK_TRIAL else _ASKED_TRIALS * work
        self._work = 0
        self._own = self._copy_of_the_run()

    def __len__(self) -> int:
        return len(self._trials)

    @property
    def spent(self) -> float:
        """The share of the budget."""
        return self._work / self._budget

    def longer(self) -> list[int]:
        """Round numbers of epochs that count as more time: about five times as many at most."""
        now = max(1, self._exam.settings.epochs or 0, self._exam.run.state.epoch)
        rounds = [m * 10**power for power in range(2, 7) for m in (1, 2, 5)]
        # With small batches, a run with no end would take minutes to play a thousand epochs.
        soon = min(1_000, 5 * self.epochs) if self._exam.settings.epochs is None else 1_000
        last = min(MAX_EPOCHS, max(soon, 5 * now))
        found = [epochs for epochs in rounds if 1.5 * now <= epochs <= last]
        affordable = self._budget / 8 / _epoch_work(self._exam.problem)
        return found[:1] + [epochs for epochs in found[1:] if epochs <= affordable]

    def unchanged(self, epochs: int) -> Outcome:
        """The run itself, trained on to `epochs` if it has not come so far."""
        run = self._exam.run
        if epochs <= run.state.epoch or (run.stopped and run.stop_reason != "finished"):
            return self._exam.outcome
        if self._own.has_passed(epochs):
            self._own = self._copy_of_the_run()
        return self._look(self._own, epochs)

    def outcome(self, settings: Settings, patient: bool) -> Outcome:
        """At the settings' last epoch; or, unless `patient`, where it stopped making headway."""
        key, epochs = settings.changed(epochs=None), settings.epochs or 0
        trial = self._trials.get(key)
        if not trial or trial.has_passed(epochs):
            trial = self._trials[key] = self._begun(key)
        least = max(
            READINGS,
            _GLANCE // _epoch_work(trial.problem),
            _LEAST_UPDATES // trial.problem.steps_per_epoch,
        )
        looks = [epochs >> k for k in range(20, 0, -1) if epochs >> k >= least and not patient]
        before = math.inf
        for look in looks:
            if look in trial.outcomes or look > trial.state.epoch:
                found = self._look(trial, look)
                if found.trouble and not found.lag < 0.8 * before:
                    return found
                before = max(found.lag, 0.0)
        return self._look(trial, epochs)

    def _copy_of_the_run(self) -> _Trial:
        exam, own = self._exam, self._exam.problem
        endless = exam.settings.changed(epochs=None)
        problem = Problem(endless, own.dataset, own.scaler, own.target_scaler)
        return _Trial(problem, exam.run.state, exam.losses.tolist(), {})

    def _begun(self, settings: Settings) -> _Trial:
        problem = Problem(settings, self._exam.problem.dataset)
        state = initial_state(problem)
        first = float(measure(problem, state.parameters, problem.training)[0])
        return _Trial(problem, state, [first], {})

    @np.errstate(all="ignore")
    def _look(self, trial: _Trial, epochs: int) -> Outcome:
        if epochs in trial.outcomes:
            return trial.outcomes[epochs]
        problem, work = trial.problem, _epoch_work(trial.problem)
        watched = problem.rule.converged or problem.settings.target_loss is not None
        while trial.state.epoch < epochs and not trial.stop:
            state = trial.state = step(problem, trial.state)[0]
            self._progress(min(1.0, self.spent))
            if state.cursor:
                continue
            self._work += work
            if not math.isfinite(state.parameters.dot(state.parameters)):
                trial.stop = "diverged"
            elif watched or state.epoch > epochs - READINGS:
                result = score(problem, state.parameters)
                trial.losses.append(result.loss)
                trial.stop = stop_rule(problem, state, result)
        losses = np.array(trial.losses[-READINGS:])
        unstable = runs_away(problem, trial.losses[0], losses) or jumps(problem, losses)
        trial.outcomes[epochs] = outcome_of(
            problem, trial.state.parameters, trial.state.epoch, unstable, trial.stop == "diverged"
        )
        return trial.outcomes[epochs]
