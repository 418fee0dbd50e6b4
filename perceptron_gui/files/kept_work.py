"""What a saved experiment holds that a person made, and that training again cannot bring back."""

import os
import zipfile
from pathlib import Path

import numpy as np

from perceptron_gui.core.run import Run
from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment, load_experiment
from perceptron_gui.i18n import _


def check_keeps_work(path: Path, new: Experiment, trained: bool = True) -> None:
    """Raise UserError if the experiment at `path` holds work that `new` lacks.

    If `new` is not yet `trained`, this checks all that is known so far.
    """
    target = Path(os.path.realpath(path))  # where the writing would happen
    if not (target.is_file() and zipfile.is_zipfile(target)):
        return  # nothing in it could be opened
    try:
        old = load_experiment(target)
    except UserError as error:
        message = _(
            "This would overwrite {name}, which may hold somebody's work. {cause} "
            "Choose another name."
        )
        raise UserError(message.format(name=path, cause=error)) from None
    if lost := _lost_exercise(old, new, trained) or _lost_work(old, new):
        message = _("This would overwrite {name}, and lose {work}. Choose another name.")
        raise UserError(message.format(name=path, work=lost))


def _lost_exercise(old: Experiment, new: Experiment, trained: bool) -> str | None:
    """Its run counts too: students start from it, or it is what a student handed in."""
    if old.exercise is None:
        return None
    sheet = old.exercise.sheet
    if (
        new.exercise
        and new.exercise.sheet == sheet
        and _same_run(old.exercise.given, new.exercise.given)
        and (not trained or _same_run(old.run, new.run))
    ):
        return None
    if sheet.student is None:
        return _("a teacher's exercise")
    return _("a student's hand-in")


def _lost_work(old: Experiment, new: Experiment) -> str | None:
    if len(old.run.segments) > 1 and not _same_run(old.run, new.run):
        return _("its edits in mid-run")
    if _has_given_start(old.run) and not _has_given_start(new.run):
        return _("its given initial weights")
    if old.run.dataset.drawn.any() and not old.run.dataset.same_points(new.run.dataset):
        return _("the points that were drawn or typed in it")
    if not all(any(_same_run(pin, other) for other in new.pins) for pin in old.pins):
        return _("its runs that are kept for comparison")
    if any(new.drafts.get(form) != typed for form, typed in old.drafts.items()):
        return _("what was typed into its forms")
    return None


def _has_given_start(run: Run) -> bool:
    return run.settings.weights is not None or run.settings.biases is not None


def _same_run(one: Run, other: Run) -> bool:
    return (
        [each.settings for each in one.segments] == [each.settings for each in other.segments]
        and (one.state.step, one.head.step) == (other.state.step, other.head.step)
        and np.array_equal(one.head.parameters, other.head.parameters)
        and one.dataset.same_points(other.dataset)
    )
