"""Try remedies from the start of a failing run, and keep one only if it really does better."""

import math
from time import perf_counter
from typing import Any, NamedTuple

from perceptron_gui.analysis.compare.common_loss import common_loss
from perceptron_gui.analysis.diagnosis.diagnose import diagnose
from perceptron_gui.analysis.diagnosis.examination import Examination
from perceptron_gui.analysis.diagnosis.finding import Code, Finding
from perceptron_gui.analysis.diagnosis.remedies import Changes, remedies
from perceptron_gui.analysis.workload import work_per_point
from perceptron_gui.core.features import usable
from perceptron_gui.core.problem import same_loss_scale
from perceptron_gui.core.run import Progress, Run, unwatched
from perceptron_gui.core.settings import MAX_EPOCHS, NOT_GIVEN, Settings, show_value
from perceptron_gui.i18n import _

_SLICE_SECONDS = 0.004  # between calls of `progress`, in which the window lets other threads work
_WORK_PER_LAYER_STEP = 2_000  # Python's own share of an update, in the units of `work_per_point`
_GROWN_WORK_PER_POINT = 40  # of the hidden layers that a remedy may add
_QUICK_WORK = 100_000_000  # of one trial that nobody asked for: about a second
_EPOCHS = (200, 1_000)  # the least and the usual length of a trial, where the run has no end
_LOWER = 0.98  # a loss has to fall to this share of the old one
_SLACK = 0.03  # the accuracy that a lower loss may cost: the two never move quite together


class Fix(NamedTuple):
    changes: Changes
    message: str  # the changes, such as "Learning rate 10 → 1", and what the trial showed


class Search(NamedTuple):
    fix: Fix | None
    tried: int  # trial runs made

    @property
    def message(self) -> str:
        if self.fix:
            return self.fix.message
        return _("Nothing that was tried did better (trial runs: {count}).").format(
            count=self.tried
        )


def quick_to_try(run: Run, finding: Finding) -> bool:
    """Whether the trials are small enough to be run without being asked for."""
    return _trial_epochs(run, finding.code) <= _quick_epochs(run)


def _quick_epochs(run: Run) -> int:
    problem = run.problem
    work = 3 * len(problem.dataset) * max(work_per_point(problem.network), _GROWN_WORK_PER_POINT)
    work += (problem.steps_per_epoch + 1) * len(problem.network.layers) * _WORK_PER_LAYER_STEP
    return _QUICK_WORK // work


def _trial_epochs(run: Run, code: Code) -> int:
    if run.settings.epochs is not None:
        return run.settings.epochs
    least, usual = _EPOCHS
    # A shorter trial would always look less overfitted; for other faults it is only a handicap.
    if code == "overfitting":
        return max(least, min(run.state.epoch + 1, MAX_EPOCHS))
    return max(least, min(max(usual, run.state.epoch + 1), _quick_epochs(run)))


def find_fix(run: Run, finding: Finding, progress: Progress = unwatched) -> Search:
    """The first remedy that leaves no fault, or else the best of those that did better.

    Trials keep the points, the split and the seed. The run itself is first trained on for as long
    as they are, so that no remedy is credited with what mere time would have done.
    """
    if not finding.fault:
        return Search(None, 0)
    code, exam, epochs = finding.code, Examination(run), _trial_epochs(run, finding.code)
    ideas = remedies(exam, code)
    settings, dataset = run.settings.changed(epochs=epochs), run.problem.dataset

    def trained(trial: Run, done: int) -> Run:
        while not trial.stopped:
            trial = trial.advance(2**62, perf_counter() + _SLICE_SECONDS)
            share = min(1.0, trial.epoch_of(trial.state) / max(1, epochs))
            progress((done + share) / (len(ideas) + 1))
        return trial

    failed = run if run.stopped else trained(run.edited(settings, dataset), 0)
    helped: list[tuple[float, Fix]] = []
    for count, changes in enumerate(ideas, 1):
        trial = trained(Run.start(settings.changed(**changes), dataset), count)
        outcome = _gain(failed, trial, code)
        faults = {found.code for found in diagnose(trial) if found.fault} if outcome else set()
        if not outcome or code in faults or faults & {"diverged", "oscillating"}:
            continue
        change = _summary(run, trial, changes)
        fix = Fix(changes, _("{change}: {outcome}").format(change=change, outcome=outcome))
        if not faults and _fits(trial, code):
            return Search(fix, count)
        validation = trial.score.validation_metric
        helped.append((trial.score.metric if math.isnan(validation) else validation, fix))
    return Search(max(helped, key=lambda it: it[0])[1] if helped else None, len(ideas))


def _fits(trial: Run, code: Code) -> bool:
    """Good enough to look no further."""
    exam = Examination(trial)
    if code == "overfitting":  # the cure is meant to fit the training points less closely
        return not exam.held_back
    if exam.metric < exam.data.attainable - _SLACK:
        return False
    return (
        not exam.descends or exam.data.attainable < 0.95 or exam.loss < exam.data.baseline_loss / 3
    )


def _gain(failed: Run, trial: Run, code: Code) -> str | None:
    """In what way `trial` did better than `failed`, if it did."""
    old, new = failed.score, trial.score
    if trial.stop_reason == "diverged":
        return None
    old_loss, new_loss = _comparable_losses(failed, trial, validation=code == "overfitting")
    same_loss = same_loss_scale([failed.problem, trial.problem])
    if code == "overfitting":
        if new_loss > 0.9 * old_loss or new.validation_metric < old.validation_metric - _SLACK:
            return None
        words = _("the validation loss is {new:.3g} after {epochs:,} epochs, instead of {old:.3g}.")
        if trial.dataset.test_title:
            words = _("the test loss is {new:.3g} after {epochs:,} epochs, instead of {old:.3g}.")
    elif failed.stop_reason == "diverged":
        if Examination(trial).unlearned and new.metric <= old.metric:
            return None
        words = _("the loss is {new:.3g} after {epochs:,} epochs, instead of overflowing.")
        new_loss = new.loss
    else:
        gained = new.metric - old.metric
        # A step's outputs are all or nothing, so its accuracy is all there is to compare.
        graded = trial.dataset.regression or not any(
            run.problem.network.output.jumps for run in (failed, trial)
        )
        lower = graded and new_loss < _LOWER * old_loss
        if new.validation_metric < old.validation_metric - 2 * _SLACK:
            return None
        if code == "imbalanced" and new.validation_metric <= old.validation_metric:
            return None  # it has only memorised the rare points
        if (lower and gained > _SLACK) or (not graded and gained > 0):
            if trial.dataset.regression:
                words = _("R² is {new} after {epochs:,} epochs, instead of {old}.")
            else:
                words = _("the accuracy is {new} after {epochs:,} epochs, instead of {old}.")
            show = trial.problem.task.show_metric
            return words.format(
                new=show(new.metric), old=show(old.metric), epochs=trial.state.epoch
            )
        if not lower or gained < -_SLACK or code in ("not-separable", "no-better-than-chance"):
            return None
        if math.isinf(old_loss):
            words = _("the loss is {new:.3g} after {epochs:,} epochs, instead of running away.")
            new_loss = new.loss
        elif same_loss:
            words = _("the loss is {new:.3g} after {epochs:,} epochs, instead of {old:.3g}.")
        elif trial.dataset.regression:
            words = _("the RMSE is {new:.3g} after {epochs:,} epochs, instead of {old:.3g}.")
            old_loss, new_loss = old.rmse, new.rmse
        else:
            words = _("the log-loss is {new:.3g} after {epochs:,} epochs, instead of {old:.3g}.")
    return words.format(new=new_loss, old=old_loss, epochs=trial.state.epoch)


def _comparable_losses(failed: Run, trial: Run, validation: bool) -> list[float]:
    """Their own losses if those are on one scale, and otherwise their common losses."""
    runs = (failed, trial)
    if same_loss_scale(run.problem for run in runs):
        return [run.score.validation_loss if validation else run.score.loss for run in runs]
    return [float(common_loss(r.problem, r.state.parameters, r.problem.training)) for r in runs]


def _change(name: str, old: Any, new: Any) -> str:
    if name == "hidden" and not old and len(new) == 1:
        return _("Add a hidden layer of {count} neurons").format(count=new[0])
    return _("{setting} {old} → {new}").format(
        setting=Settings.title(name), old=show_value(name, old), new=show_value(name, new)
    )


def _summary(run: Run, trial: Run, changes: Changes) -> str:
    old, new = (each.settings.in_force(len(run.dataset.classes)) for each in (run, trial))
    for values in (old, new):
        values["features"] = usable(values["features"], len(run.problem.columns))
    parts = [
        _change(name, old[name], new[name])
        for name in changes
        if name not in NOT_GIVEN and old[name] != new[name]
    ]
    if changes.keys() & NOT_GIVEN:
        parts.append(_("Random initial weights"))
    return " · ".join(parts) or _("Start again with the present settings")
