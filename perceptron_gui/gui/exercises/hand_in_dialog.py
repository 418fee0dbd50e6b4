"""Asks a student for a name and notes."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.exercise import MAX_LINE, ExerciseSheet
from perceptron_gui.gui.exercises.form_dialog import FormDialog, TextBox
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import explain, label
from perceptron_gui.gui.state.own_work import Draft
from perceptron_gui.i18n import _


class HandInDialog(FormDialog):
    def __init__(
        self,
        window: QWidget,
        sheet: ExerciseSheet,
        draft: Draft,
        why_not: str,
        save: Callable[[], bool],
    ) -> None:
        super().__init__(window, _("Hand in"), save)
        self.name = QLineEdit(sheet.student or "", maxLength=MAX_LINE)
        explain(self.name, _("Your name"))
        self.notes = TextBox(
            _("Notes"), sheet.notes, _("What did you try, and what did you learn?")
        )
        if why_not:
            state = _("The goal is not met yet. You can still hand in your work.")
            self.form.addRow(label(state, "heading", wrap=True))
            self.form.addRow(label(why_not, wrap=True))
        else:
            self.form.addRow(label(_("The goal is met."), "heading", wrap=True))
        self.form.addRow(_("Your name"), self.name)
        self.form.addRow(_("Notes"), self.notes)
        note = _("This saves your work as one file. Send that file to your teacher.")
        self.form.addRow(label(note, "note", wrap=True))
        self.resize(theme().px(460), theme().px(280))
        self.keep_as_draft({"name": self.name, "notes": self.notes}, draft)
        self.name.setFocus()

    def checked_name(self) -> str:
        if not (name := self.name.text().strip()):
            self.name.setFocus()
            raise UserError(_("Type your name, so that your teacher knows whose work this is."))
        return name
