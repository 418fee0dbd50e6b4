"""A stage's task, done out of sight, so that a learner's number can be judged before they do it."""

import math

import numpy as np

from perceptron_gui.analysis.gradcheck.check import check_gradient
from perceptron_gui.core.run import Progress, Run
from perceptron_gui.core.settings import Settings
from perceptron_gui.gui.state.implied_settings import adapted
from perceptron_gui.lessons.figures import LessonState, value_of
from perceptron_gui.lessons.judging import judge
from perceptron_gui.lessons.schema import Stage

_MOST_STEPS = 5_000  # of one Play


def asked_settings(stage: Stage) -> list[Settings]:
    """Of each run, as they are once the task's changes are made."""
    classes = len(stage.setup.dataset.classes)
    setups = stage.race or [stage.setup]
    return [adapted(setup.settings, stage.task.set, classes, classes) for setup in setups]


def expected_answer(stage: Stage, opening: LessonState, progress: Progress) -> float:
    """NaN if it cannot be known beforehand, as in a race or with new random weights."""
    task = stage.task
    settings = asked_settings(stage)
    if not stage.answer or stage.race or {"new_start", "back", "reset"} & set(task.press):
        return math.nan
    state = opening._replace(
        run=_edited(opening.run, stage, settings[0]),
        selected=task.select - 1 if task.select else None,
        step_stage=task.step_stage or opening.step_stage,
    )
    for button in task.press:
        for _step in range(_steps_for(button, state.run)):
            if state.run.stopped or judge(stage, settings, state).state == "done":
                break
            progress(state.run.state.step / _MOST_STEPS)
            state = state._replace(run=state.run.advance(1))
    if task.check:
        bug = None if task.check == "none" else task.check
        state = state._replace(check=check_gradient(state.run.problem, state.run.state, bug))
    done = judge(stage, settings, state).state == "done"
    return value_of(stage.answer, state) if done else math.nan


def _edited(run: Run, stage: Stage, settings: Settings) -> Run:
    task, dataset = stage.task, run.dataset
    for x1, x2, label in task.draw:
        dataset = dataset.added((x1, x2), label)
    if task.set or task.draw:
        run = run.edited(settings, dataset)
    if len(task.weights) == run.problem.network.size:
        run = run.with_parameters(np.array(task.weights))
    return run


def _steps_for(button: str, run: Run) -> int:
    return {"step": 1, "epoch": run.problem.steps_per_epoch, "play": _MOST_STEPS}[button]
