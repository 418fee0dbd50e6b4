"""The user's own work, set aside while a lesson borrows the window."""

from typing import TYPE_CHECKING

from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.gui.state.undo import UndoStack

if TYPE_CHECKING:
    from perceptron_gui.gui.window import Window


class OwnWork:
    def __init__(self, window: "Window") -> None:
        controller, workspace = window.controller, window.workspace
        controller.interrupted.emit()
        controller.settle()
        self._window = window
        self._work = Experiment(controller.run, controller.pins)
        self._undo_stack, controller.undo_stack = controller.undo_stack, UndoStack()
        self._speed = workspace.transport.speed.value()
        self._tab = workspace.drawer.current
        loss = workspace.plots.loss
        self._log, self._accuracy = loss.log_button.isChecked(), loss.accuracy_button.isChecked()
        window.documents.set_aside(self._work)

    def bring_back(self) -> None:
        controller, workspace = self._window.controller, self._window.workspace
        controller.interrupted.emit()
        controller.settle()
        controller.load_run(self._work.run, self._work.pins)
        controller.undo_stack = self._undo_stack
        self._window.documents.set_aside(None)
        controller.changed.emit()
        workspace.transport.speed.setValue(self._speed)
        workspace.drawer.open(self._tab)
        workspace.plots.loss.log_button.setChecked(self._log)
        workspace.plots.loss.accuracy_button.setChecked(self._accuracy)
