"""The side panel of an exercise."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from perceptron_gui.files.experiment.exercise import Exercise
from perceptron_gui.gui.exercises.task_text import task_label
from perceptron_gui.gui.kit.widgets import STRETCH, label, push_button, row, tool_button
from perceptron_gui.gui.panel_parts.setting_fields import SettingsForm
from perceptron_gui.gui.panel_parts.task_panel import TaskPanel, card, what_is_free, wrapped
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _
from perceptron_gui.lessons.challenge import challenge_of

_ON_THE_DIAGRAM = ("features", "columns_off", "bias", "hidden", "activation", "output")


class ExercisePanel(TaskPanel):
    def __init__(
        self,
        controller: Controller,
        exercise: Exercise,
        hand_in: Callable[[], Any],
        leave: Callable[[], Any],
    ) -> None:
        super().__init__(controller, _("Exercise"), (_("Close the exercise"), "", leave))
        self.exercise = exercise
        self.title.setText(exercise.sheet.title)
        self.again_button = tool_button(
            _("Start over"),
            _("Go back to what your teacher gave you. Undo brings your work back."),
            partial(controller.loader.restart_exercise, exercise),
        )
        tip = _("Save your work, with your name and notes, as a file for your teacher.")
        self.hand_in_button = push_button(_("Hand in…"), tip, hand_in, "primary")
        free = challenge_of(exercise).free_settings
        self.form = SettingsForm(controller, [n for n in free if n not in _ON_THE_DIAGRAM])
        foot = row(self.again_button, STRETCH, self.hand_in_button, spacing=2)
        self.lay_out(row(label(_("Exercise"), "note")), foot)
        self.show_page(list(self._parts()), (), (self.again_button, self.hand_in_button))

    def _parts(self) -> Iterator[QWidget]:
        sheet = self.exercise.sheet
        if sheet.text:
            yield task_label(sheet.text, sheet.markdown)
        if sheet.student:
            name = wrapped(_("The work of {name}").format(name=sheet.student), "heading")
            notes = [wrapped(sheet.notes)] if sheet.notes else []
            yield card("outcome", name, *notes)
        yield what_is_free(challenge_of(self.exercise), self.form)
        yield self.form
