"""Hints for a learner whose try has missed the task, or who changed the run after doing it."""

import numpy as np

from perceptron_gui.formatting import figure
from perceptron_gui.gui.tutor.passage import plain_text
from perceptron_gui.i18n import _
from perceptron_gui.lessons.figures import LessonState
from perceptron_gui.lessons.judging import TaskStatus
from perceptron_gui.lessons.schema import Stage, StageText
from perceptron_gui.lessons.text import filled


def word_on_attempt(stage: Stage, words: StageText, scene: LessonState) -> TaskStatus:
    """For a task that still waits. It says nothing to a learner who is on the way."""
    if miss := _miss(stage, scene):
        return TaskStatus("astray", plain_text(filled(words.miss, scene)) or miss)
    asked = stage.task.step_stage
    if asked and scene.step_stage not in (1, asked):
        message = _("This is not yet phase {number}, which the task asks for.")
        return TaskStatus("waiting", message.format(number=asked))
    return TaskStatus("waiting")


def word_afterwards(result: LessonState, scene: LessonState) -> TaskStatus:
    """The explanation stays, although a slider or the start may have changed the picture."""
    if [run.settings for run in scene.runs] == [run.settings for run in result.runs]:
        return TaskStatus("waiting")
    message = _("The explanation is of the run before your change. Start over to see it again.")
    return TaskStatus("waiting", message)


def _miss(stage: Stage, scene: LessonState) -> str:
    task = stage.task
    run = scene.run
    before = scene.before
    if scene.stopped and run.head.step > before.head.step:
        return _("This run has ended, and the task is not done yet. Try again.")
    if stage.goal:  # its list shows what each change does
        return ""
    if task.draw and len(run.dataset) >= len(before.dataset) + len(task.draw):
        return _("These are not the points that the task asks for. Undo that, or press Start over.")
    if task.weights and _has_other_weights(stage, scene):
        return _("These numbers are not what the task asks for. Try again.")
    if task.select and scene.selected not in (None, task.select - 1):
        if run.dataset.picture:
            message = _("That is another picture. Click picture {number:,}.")
            return message.format(number=task.select)
        places = np.column_stack([run.dataset.points, run.dataset.labels])[:, :2]
        place = ", ".join(map(figure, places[task.select - 1]))
        return _("That is another point. Click the one at ({place}).").format(place=place)
    if task.open and scene.opened not in (None, task.open - 1):
        message = _("That is another neuron. Open neuron {number} of the first layer.")
        return message.format(number=task.open)
    if task.uses_pad and stage.strokes and scene.drawing is None:
        return _("The pad is empty. Press Start over to get the drawing back.")
    if task.check and scene.check and (scene.check.bug or "none") != task.check:
        return _("That check had another choice of planted bug. Change it, and check again.")
    return ""


def _has_other_weights(stage: Stage, scene: LessonState) -> bool:
    """Whether one of them is neither as it was nor as in the task."""
    now, before = scene.run.state.parameters, scene.before.state.parameters
    if not len(now) == len(before) == len(stage.task.weights):
        return False
    return bool(np.any((now != before) & (now != stage.task.weights)))
