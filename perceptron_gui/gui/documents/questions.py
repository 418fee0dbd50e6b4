"""The questions that are asked before work is replaced, overwritten or restored."""

from datetime import datetime
from pathlib import Path

from PySide6.QtWidgets import QWidget

from perceptron_gui.gui.kit.dialogs import Role, ask
from perceptron_gui.gui.state.document import Document, Work
from perceptron_gui.gui.state.own_work import own_points, own_text
from perceptron_gui.i18n import _


def ask_to_save(window: QWidget, document: Document, work: Work) -> str | None:
    answers = {
        "save": (_("Save"), Role.AcceptRole),
        "discard": (_("Discard"), Role.DestructiveRole),
        "cancel": (_("Cancel"), Role.RejectRole),
    }
    return ask(window, _("Unsaved work"), _what_is_unsaved(document, work), answers)


def _what_is_unsaved(document: Document, work: Work) -> str:
    if work is document.aside:
        if document.in_lesson:
            return _("Your work from before the lesson is not saved. Save it first?")
        return _("Your own experiment is not saved. Save it first?")
    if work.origin.guards_changes:
        return _("{name} has unsaved changes. Save them first?").format(name=work.name)
    if work.only_here & own_points(work.experiment):
        if work.experiment.run.dataset.picture:
            return _("Your pictures are not saved. Save them first?")
        return _("Your points are not saved. Save them first?")
    if work.only_here & own_text(work.experiment):
        return _("What you typed into the form is not saved. Save it first?")
    if work.only_here:
        return _("The weights that you typed are not saved. Save them first?")
    return _("The work that you restored is not saved. Save it first?")


def ask_to_overwrite(window: QWidget, path: Path) -> str | None:
    question = _(
        "Another window or program has changed {name}. If you replace it, those changes are lost."
    )
    answers = {
        "copy": (_("Save as…"), Role.AcceptRole),
        "replace": (_("Replace"), Role.DestructiveRole),
        "cancel": (_("Cancel"), Role.RejectRole),
    }
    return ask(window, _("Save"), question.format(name=path.name), answers)


def ask_to_restore(
    window: QWidget, description: str | None, time: float, number: int, count: int
) -> str | None:
    """About recovery copy `number` of `count`. One that could not be read has no `description`."""
    when = f"{datetime.fromtimestamp(time):%Y-%m-%d %H:%M}"
    if description:
        question = _("Perceptron GUI closed before your work from {time} was saved. Restore it?")
        parts = [question.format(time=when), description]
        answers = {"restore": (_("Restore"), Role.AcceptRole)}
    else:
        question = _("The recovery copy from {time} could not be read. Keep it?")
        parts = [question.format(time=when)]
        answers = {"keep": (_("Keep"), Role.AcceptRole)}
    answers["discard"] = (_("Discard"), Role.DestructiveRole)
    answers["later"] = (_("Not now"), Role.RejectRole)
    if count > 1:
        parts.append(_("This is copy {number} of {count}.").format(number=number, count=count))
    return ask(window, _("Recover work"), "\n\n".join(parts), answers)
