"""Has the learner done a stage's task? An explanation is only ever shown for a run that fits it."""

import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import Settings, show_value
from perceptron_gui.formatting import rounded
from perceptron_gui.i18n import _
from perceptron_gui.lessons.challenge import comparable, describe_changes
from perceptron_gui.lessons.figures import LessonState
from perceptron_gui.lessons.schema import Activity, Stage
from perceptron_gui.lessons.setup import MAX_POINTS


class TaskStatus(NamedTuple):
    state: Literal["waiting", "astray", "overshot", "done"]
    hint: str = ""


def judge(stage: Stage, wanted: Sequence[Settings], state: LessonState) -> TaskStatus:
    """`wanted` are the settings of each run once the task's changes are made."""
    run = state.run
    task = stage.task
    if (stage.race or stage.pin) and len(state.race) != len(stage.race):
        return TaskStatus("astray", _("The runs have changed. Undo that, or press Start over."))
    given = [setup.dataset for setup in stage.race] or [state.before.dataset]
    for own, settings, dataset in zip(state.runs, wanted, given, strict=True):
        if deviation := _deviation(task, own, settings, dataset):
            return deviation

    if task.check and not (state.check and (state.check.bug or "none") == task.check):
        return TaskStatus("waiting")
    if stage.at_step is not None and run.state.step != stage.at_step:
        return TaskStatus("overshot" if run.state.step > stage.at_step else "waiting")
    if not all(condition.holds(state) for condition in stage.until):
        return TaskStatus("waiting")
    if not all(claim.holds(state) for claim in stage.claims):
        return TaskStatus(
            "astray", _("This run is not the one that the stage explains. Press Start over.")
        )
    return TaskStatus("done")


def _deviation(task: Activity, run: Run, wanted: Settings, given: Dataset) -> TaskStatus | None:
    """How a run's set-up differs from the one that the task asks for."""
    if not _fitting_points(run.dataset, given, bool(task.draw)):
        return TaskStatus("astray", _("The points have changed. Undo that, or press Start over."))

    now, goal = (comparable(each, len(run.dataset.classes)) for each in (run.settings, wanted))
    missing = [name for name in task.set if now[name] != goal[name]]
    if missing:
        return TaskStatus("waiting", "\n".join(_to_set(name, goal[name]) for name in missing))
    free = {"weights", "biases"} if task.weights else set()
    if "new_start" in task.press:
        if now["start"] == goal["start"]:
            return TaskStatus("waiting")
        free |= {"start", "init", "weights", "biases"}
    changed = {name: now[name] for name in now if now[name] != goal[name] and name not in free}
    if changed:
        if changed.keys() <= {"weights", "biases"}:
            message = _("The initial weights have changed. Undo that, or press Start over.")
            return TaskStatus("astray", message)
        message = _("This stage does not ask for: {settings}. Undo that, or press Start over.")
        return TaskStatus("astray", message.format(settings=describe_changes(changed)))
    if len(run.segments) > 1 and not (task.weights or task.draw):
        return TaskStatus(
            "astray", _("Something was changed during training. Press Reset and train again.")
        )
    return None


def _to_set(name: str, value: Any) -> str:
    message = _("“{setting}” is not yet set to “{value}”.")
    return message.format(setting=Settings.title(name), value=show_value(name, value))


def _fitting_points(now: Dataset, given: Dataset, drawing: bool) -> bool:
    if len(now.classes) != len(given.classes):
        return False
    if drawing:
        return now.recipe == given.recipe and len(now) <= MAX_POINTS
    return now.same_points(given)


def is_right(typed: float, value: float) -> bool:
    """Whether a number worked out by hand is `value`, within 1 % or rounded to two digits."""
    close = math.isclose(typed, value, rel_tol=0.01, abs_tol=1e-9)
    return close or typed == rounded(value, digits=2)
