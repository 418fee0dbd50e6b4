"""“Show me”: does a stage's task in the real window, slowly enough to follow."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QObject, QTimer

from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.tutor.stage_arranger import StageArranger
from perceptron_gui.lessons.schema import Activity

_PAUSE_MS = 700


class Demonstration(QObject):
    def __init__(self, controller: Controller, arranger: StageArranger) -> None:
        super().__init__(arranger)
        self._controller = controller
        self._arranger = arranger
        self._moves: Iterator[bool] = iter(())
        self.timer = QTimer(self, interval=_PAUSE_MS)
        self.timer.timeout.connect(self._move)

    def perform(self, task: Activity) -> None:
        self._moves = self._each_move(task)
        self.timer.start()

    def stop(self) -> None:
        self.timer.stop()

    def _move(self) -> None:
        if self._controller.clock.idle and not next(self._moves, False):
            self.stop()

    def _each_move(self, task: Activity) -> Iterator[bool]:
        """Yields after each move whether the window accepted it."""
        controller = self._controller
        if task.set:
            yield controller.change_settings(**task.set)
        for x1, x2, label in task.draw:
            dataset = controller.run.dataset
            yield controller.edit_points(dataset.added((x1, x2), label % len(dataset.classes)))
        if len(task.weights) == controller.run.problem.network.size:
            yield controller.set_parameters(np.array(task.weights))
        if task.select and task.select <= len(controller.run.dataset):
            controller.selection.choose(task.select - 1)
            yield True
        yield from self._arranger.work_controls(task)
