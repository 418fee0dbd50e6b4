"""The same run, trained again with some settings changed: the same points, split and seed."""

from dataclasses import dataclass, field

import numpy as np

from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.outcome import READINGS, Outcome, jumps, runs_away
from perceptron_gui.analysis.workload import at_most, work_per_point
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.loop import Loop
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Progress, Run
from perceptron_gui.core.settings import MAX_EPOCHS, Settings
from perceptron_gui.core.training import State, Trace, initial_state

# Work is counted as in `work_per_point`, so that a diagnosis is the same on any machine.
_WORK_PER_LAYER_STEP = 2_000  # Python's own share of an update
_GROWN_WORK_PER_POINT = 20  # of the hidden layers that a remedy may add
_OPEN_TRIAL = 10_000_000  # for a run with no end, with small batches or beyond `_OPEN_EPOCHS`
_QUICK_TRIAL = 70_000_000  # the most for one trial that nobody asked for
_QUICK_PICTURE_TRIAL = 100_000_000  # enough for the built-in digits with 32 hidden neurons
_QUICK_CONFIRMATION = 250_000_000  # the same for a trial on all the points, after a sample
_QUICK_SEARCH = 1_000_000_000  # and for all trials
_ASKED_TRIALS = 25  # a large search may cost as much as so many trials
_SHARE_OF_ONE_TRIAL = 1 / 8  # of the budget, for a trial with more epochs
_OPEN_EPOCHS = 300  # of a trial for a run with no end: five seconds in the window
_SAMPLE = 1_000  # training points, and as many validation points


def _epoch_work(problem: Problem, points: int, per_point: int = 0) -> int:
    work = 3 * points * max(work_per_point(problem.network), per_point)
    return work + problem.steps_per_epoch * len(problem.network.layers) * _WORK_PER_LAYER_STEP


def _searched_points(problem: Problem) -> int:
    """With small batches, a sample would also make fewer updates, and so be another run."""
    sampled = problem.steps_per_epoch == 1 and problem.size > 2 * _SAMPLE
    return _SAMPLE if sampled else problem.size


def sample_to_search(problem: Problem) -> Dataset | None:
    """Some of the training and validation points, if all would be too many."""
    if _searched_points(problem) == problem.size:
        return None
    dropped = np.ones(len(problem.dataset), dtype=bool)
    for sample in (problem.training, problem.validation):
        dropped[at_most(sample, _SAMPLE).rows] = False
    return problem.dataset.without(dropped)


def _trial_epochs(exam: Examination) -> int:
    if exam.settings.epochs is not None:
        return exam.settings.epochs
    work = _epoch_work(exam.problem, exam.problem.size, _GROWN_WORK_PER_POINT)
    so_far = exam.run.state.epoch
    usual = _OPEN_EPOCHS
    if exam.mini_batches:
        usual = min(usual, max(READINGS, _OPEN_TRIAL // work))
    # A shorter trial would always look less overfitted; for other faults it is only a handicap.
    if exam.outcome.trouble == "overfit":
        return max(usual, min(so_far, MAX_EPOCHS))
    return max(usual, min(so_far, _OPEN_TRIAL // work))


def _trial_work(exam: Examination, points: int) -> int:
    return _trial_epochs(exam) * _epoch_work(exam.problem, points, _GROWN_WORK_PER_POINT)


def quick_to_try(run: Run) -> bool:
    """Whether the trials are small enough to be run without being asked for."""
    exam = Examination(run)
    quick = _QUICK_PICTURE_TRIAL if run.dataset.picture else _QUICK_TRIAL
    return (
        _trial_work(exam, _searched_points(exam.problem)) <= quick
        and _trial_work(exam, exam.problem.size) <= _QUICK_CONFIRMATION
    )


@dataclass
class _Trial:
    """It keeps no timeline, which makes it twice as fast as a `Run`, with the same weights."""

    loop: Loop
    losses: list[float]  # the first, and those of the epochs before each look at it
    outcomes: dict[int, Outcome] = field(default_factory=dict)  # by the epoch of the look

    def has_passed(self, epochs: int) -> bool:
        """Whether it has gone beyond that epoch without a look."""
        return epochs < self.loop.state.epoch and epochs not in self.outcomes


class Trials:
    """Trains each set-up once, and goes on from where it was when more epochs are asked for."""

    def __init__(self, exam: Examination, progress: Progress) -> None:
        self.epochs = _trial_epochs(exam)
        self._exam = exam
        self._progress = progress
        self._trials: dict[tuple[Settings, Dataset], _Trial] = {}
        self._points = _searched_points(exam.problem)
        work = _trial_work(exam, self._points)
        self._budget = _QUICK_SEARCH if work <= _QUICK_TRIAL else _ASKED_TRIALS * work
        self._work = 0
        self._own = self._copy_of_the_run()

    @property
    def spent(self) -> float:
        """The share of the budget."""
        return self._work / self._budget

    def longer(self) -> list[int]:
        """Round numbers of epochs that count as more time: about five times as many at most."""
        now = max(1, self._exam.settings.epochs or 0, self._exam.run.state.epoch)
        rounds = [m * 10**power for power in range(2, 7) for m in (1, 2, 5)]
        soon = 1_000
        # With small batches, a run with no end would take minutes to play a thousand epochs.
        if self._exam.settings.epochs is None:
            soon = min(soon, 5 * self.epochs)
        last = min(MAX_EPOCHS, max(soon, 5 * now))
        found = [epochs for epochs in rounds if 1.5 * now <= epochs <= last]
        affordable = (
            _SHARE_OF_ONE_TRIAL * self._budget / _epoch_work(self._exam.problem, self._points)
        )
        return found[:1] + [epochs for epochs in found[1:] if epochs <= affordable]

    def unchanged(self, epochs: int) -> Outcome:
        """The run itself, trained on to `epochs` if it has not come so far."""
        run = self._exam.run
        if epochs <= run.state.epoch or run.stopped:
            return self._exam.outcome
        if self._own.has_passed(epochs):
            self._own = self._copy_of_the_run()
        return self._look(self._own, epochs)

    def outcome(self, settings: Settings, dataset: Dataset) -> Outcome:
        """Of a new run, at the settings' last epoch."""
        endless = settings.changed(epochs=None)
        epochs = settings.epochs or 0
        trial = self._trials.get((endless, dataset))
        if not trial or trial.has_passed(epochs):
            problem = Problem(endless, dataset)
            loop = Loop(problem, initial_state(problem))
            trial = self._trials[endless, dataset] = _Trial(loop, [loop.measure().loss])
        return self._look(trial, epochs)

    def _copy_of_the_run(self) -> _Trial:
        exam = self._exam
        own = self._exam.problem
        endless = exam.settings.changed(epochs=None)
        problem = Problem(endless, own.dataset, own.scaler, own.target_scaler)
        return _Trial(Loop(problem, exam.run.state), exam.losses.tolist())

    @np.errstate(all="ignore")
    def _look(self, trial: _Trial, epochs: int) -> Outcome:
        if epochs in trial.outcomes:
            return trial.outcomes[epochs]
        loop = trial.loop
        problem = trial.loop.problem
        # The budget is for the search. What confirms it on more points costs no more of it.
        work = _epoch_work(problem, self._points)

        def watch(_before: State, _trace: Trace) -> None:
            self._progress(min(1.0, self.spent))
            if not loop.state.cursor:
                self._work += work
                if loop.score or loop.state.epoch > epochs - READINGS:
                    trial.losses.append(loop.measure().loss)

        loop.run(watch, to_epoch=epochs)
        losses = np.array(trial.losses[-READINGS:])
        overflowed = loop.stop == "diverged"
        unstable = (
            overflowed or runs_away(problem, trial.losses[0], losses) or jumps(problem, losses)
        )
        goal = self._exam.outcome.goal
        state = loop.state
        outcome = Outcome(problem, state.parameters, goal, state.epoch, unstable, overflowed)
        trial.outcomes[epochs] = outcome
        return outcome
