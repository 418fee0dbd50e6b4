"""Arranges the window for a stage of a lesson, and reports what the learner does in its panels.

No other part of the lessons knows how the window is laid out.
"""

from collections.abc import Iterator
from typing import get_args

import shiboken6
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QFrame, QMainWindow, QWidget

from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.panel_parts.followed_picture import drawn_inputs
from perceptron_gui.gui.panels.network.panel import NetworkPanel
from perceptron_gui.gui.state.clock import SPEEDS
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.gui.workspace import Workspace, workspace_in
from perceptron_gui.lessons.figures import LessonState
from perceptron_gui.lessons.schema import Activity, Stage
from perceptron_gui.lessons.setup import Speed
from perceptron_gui.panel_names import VIEW_SETUPS


class Ring(QFrame):
    """An outline on a control that the task needs."""

    def __init__(self, control: QWidget) -> None:
        super().__init__(control)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        accent = theme().accent
        fill = faded(accent, 0.14).name(QColor.NameFormat.HexArgb)
        self.setStyleSheet(f"background: {fill}; border: 1px solid {accent}; border-radius: 4px;")
        self.setGeometry(control.rect())
        control.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        return False


class StageArranger(QObject):
    def __init__(self, controller: Controller, window: QMainWindow) -> None:
        super().__init__(window)
        self._controller = controller
        self._window = window
        self._rings: list[Ring] = []

    @property
    def _workspace(self) -> Workspace:
        return workspace_in(self._window)

    @property
    def dragging(self) -> bool:
        canvas = self._workspace.area.boundary.canvas
        on_the_plot = bool(canvas.stroke) or canvas.held_handles is not None
        return on_the_plot or self._controller.editor.in_gesture

    @property
    def drawing(self) -> bool:
        """Whether a stroke, or a move of the pad's slider, may be unfinished."""
        held = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        return held and self._controller.locks.activity.uses_pad

    def show_panel(self, panel: QWidget | None) -> None:
        self._workspace.show_beside("lesson", panel)

    def set_up(self, stage: Stage, answered: bool) -> None:
        view = self._controller.view
        options = ViewOptions(
            speed=SPEEDS[get_args(Speed).index(stage.setup.speed)],
            hidden=stage.hidden | stage.concealed,
            findings=False,  # until the task is done, they would give the answer away
            log_loss_axis=stage.curve == "log",
            accuracy_curve=stage.curve == "accuracy",
            gallery=stage.gallery,
            strokes=stage.strokes,
            side_by_side=bool(stage.race),
            arrows=stage.arrows,
            two_weights=not stage.principal,
            **VIEW_SETUPS[stage.tab or "network"],
        )
        page: str = stage.page or "map"
        if page == "3d":  # the window has another name for it
            page = "solid"
        view.restore(options._replace(turned=options.turned | {page}))
        view.fit()
        view.check = None
        if answered:
            self.reveal(stage)

    def reveal(self, stage: Stage) -> None:
        view = self._controller.view
        view.choose(hidden=view.options.hidden - (stage.concealed - stage.hidden))
        if stage.follow:
            self._controller.selection.choose(stage.follow - 1)

    def work_controls(self, task: Activity) -> Iterator[bool]:
        """The part of “Show me” that takes place on the controls. Yields after each move."""
        view, transport = self._controller.view, self._workspace.transport
        for name in task.press:
            if name == "new_start":  # which is in a menu
                self._controller.new_start()
            else:
                transport.buttons[name].click()
            yield True
        if task.step_stage:
            view.choose(view="network", phase=PHASES[task.step_stage - 1])
            yield True
        if task.check:
            bug = None if task.check == "none" else task.check
            view.choose(**VIEW_SETUPS["check"], bug=bug, checking=True)
        if task.open:
            neuron = Neuron(0, task.open - 1)
            view.choose(view="network", part=neuron, opened=neuron)
            yield True
        yield from self._work_pad(task)

    def _work_pad(self, task: Activity) -> Iterator[bool]:
        view = self._controller.view
        if task.uses_pad:
            self._controller.selection.choose(None)
        if task.strokes:
            view.choose(strokes=(*view.options.strokes, *task.strokes))
            yield True
        if task.centring is not None:
            view.choose(centring=task.centring)
            yield True
        if task.shift is not None:
            view.choose(shift=task.shift)

    def scene(self, opening: LessonState) -> LessonState:
        controller, options = self._controller, self._controller.view.options
        phase = options.phase
        opened = options.opened
        picture = controller.run.dataset.picture
        lineup = controller.clock.lineup
        # A sweep of the learner's own is a race too, which takes the place of the stage's runs.
        raced = lineup.varied is not None and bool(opening.race or opening.pin)
        return opening._replace(
            run=lineup.runs[0] if raced else lineup.run,
            race=lineup.runs if raced else (),
            selected=controller.selection.row,
            step_stage=PHASES.index(phase) + 1 if phase else 0,
            check=controller.view.check,
            opened=opened.number if opened and opened.layer == 0 else None,
            drawing=drawn_inputs(options, picture) if picture and options.strokes else None,
            centring=options.centring,
            shift=options.shift,
        )

    def point_at(self, task: Activity | None) -> None:
        """Outline the controls of `task`, and no others. Its settings are in the lesson itself."""
        for ring in filter(shiboken6.isValid, self._rings):
            ring.hide()
            ring.deleteLater()
        self._rings = [Ring(control) for control in self._controls(task)] if task else []

    def _controls(self, task: Activity) -> Iterator[QWidget]:
        workspace = self._workspace
        buttons = {**workspace.transport.buttons, "new_start": workspace.transport.reset_menu}
        yield from (buttons[name] for name in task.press if name != "play")
        network = workspace.area.views.panel("network")
        assert isinstance(network, NetworkPanel)
        if "hidden" in task.set and not self._controller.run.settings.hidden:
            yield network.layer_controls.count.add_button
        if task.step_stage:
            yield network.foot.phases.buttons[PHASES[task.step_stage - 1]]
            if not self._controller.view.options.phase:
                yield network.foot.next_button
