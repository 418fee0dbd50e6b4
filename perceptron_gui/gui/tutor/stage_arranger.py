"""Arranges the window for a stage of a lesson, and reports what the learner does in its tabs.

No other part of the lessons knows how the window is laid out.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

import shiboken6
from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QMainWindow, QToolButton, QWidget

from perceptron_gui.analysis.gradcheck.check import Check
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.workspace import Workspace, workspace_in
from perceptron_gui.lessons.figures import LessonState
from perceptron_gui.lessons.schema import Speed, Stage, Task

_ONCE = Qt.ConnectionType.UniqueConnection


class _View(NamedTuple):
    """The choices that a stage overrides, and that come back after the lesson."""

    speed: int
    tab: str | None
    log: bool
    accuracy: bool


def _view_of(stage: Stage) -> _View:
    speed = get_args(Speed).index(stage.setup.speed)
    return _View(speed, stage.tab, stage.curve == "log", stage.curve == "accuracy")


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
    noticed = Signal()  # something happened that brings no new frame

    def __init__(self, controller: Controller, window: QMainWindow) -> None:
        super().__init__(window)
        self._controller, self._window = controller, window
        self._own_view: _View | None = None
        self._task = Task()
        self._rings: list[Ring] = []
        self._check: Check | None = None
        self._check_asked = False  # the tab also checks by itself, once it has been used

    @property
    def _workspace(self) -> Workspace:
        return workspace_in(self._window)

    @property
    def dragging(self) -> bool:
        canvas = self._workspace.plots.boundary.canvas
        return bool(canvas.stroke) or canvas.held_handles is not None

    def add_panel(self, panel: QWidget) -> None:
        self._workspace.body.addWidget(panel)

    def set_up(self, stage: Stage) -> None:
        workspace, loss = self._workspace, self._workspace.plots.loss
        self._own_view = self._own_view or _View(
            *(workspace.transport.speed.value(), workspace.drawer.current),
            *(loss.log_button.isChecked(), loss.accuracy_button.isChecked()),
        )
        self._clear()
        self._show(_view_of(stage))
        for button in workspace.sidebar.findChildren(QToolButton):
            if button.property("role") == "fold":
                button.setChecked(False)
        workspace.plots.boundary.tools.choose_tool("point")
        workspace.plots.boundary.tools.choose_class(0)
        self.furnish(stage)
        if stage.tab == "step":
            self._tab("step").choose_stage("forward")
        if stage.task.check:
            self._tab("check").plant(None)

    def furnish(self, stage: Stage) -> None:
        """The part of the set-up that a rebuilt window has lost."""
        self._task = stage.task
        self._show_curve(_view_of(stage))
        if stage.task.step_stage:
            self._tab("step").stage_changed.connect(self._notice, _ONCE)
        if stage.task.check:
            self._tab("check").run_button.clicked.connect(self._expect_check, _ONCE)
            self._tab("check").checked.connect(self._take_check, _ONCE)

    def restore(self) -> None:
        """After the lesson."""
        self._clear()
        if self._own_view:
            self._show(self._own_view)
        self._own_view = None

    def work_controls(self, task: Task) -> Iterator[bool]:
        """The part of “Show me” that takes place on the controls. Yields after each move."""
        for name in task.press:
            self._workspace.transport.buttons[name].click()
            yield True
        if task.step_stage:
            self._tab("step").stages.setCurrentIndex(task.step_stage - 1)
            yield True
        if task.check:
            self._tab("check").plant(None if task.check == "none" else task.check)
            self._tab("check").run_button.click()

    def _show(self, view: _View) -> None:
        self._workspace.transport.speed.setValue(view.speed)
        self._workspace.drawer.open(view.tab)
        self._show_curve(view)

    def _show_curve(self, view: _View) -> None:
        self._workspace.plots.loss.log_button.setChecked(view.log)
        self._workspace.plots.loss.accuracy_button.setChecked(view.accuracy)

    def _clear(self) -> None:
        if self._task.check:
            self._tab("check").plant(None)
        self._task, self._check, self._check_asked = Task(), None, False
        self.point_at(None)

    def scene(self, opening: LessonState) -> LessonState:
        controller = self._controller
        step_stage = self._tab("step").stages.currentIndex() + 1 if self._task.step_stage else 1
        return opening._replace(
            run=controller.run,
            selected=controller.selected,
            step_stage=step_stage,
            check=self._check,
        )

    def show_findings(self, shown: bool) -> None:
        """Until the task is done, they would give the answer away. Nothing moves."""
        findings = self._workspace.findings
        policy = findings.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        findings.setSizePolicy(policy)
        findings.setVisible(shown)

    def point_at(self, task: Task | None) -> None:
        """Unfold and outline the controls of `task`, and no others."""
        for ring in filter(shiboken6.isValid, self._rings):
            ring.hide()
            ring.deleteLater()
        self._rings = [Ring(control) for control in self._controls(task)] if task else []
        QTimer.singleShot(0, self, self._scroll)  # once what was unfolded has its place

    def _controls(self, task: Task) -> list[QWidget]:
        workspace = self._workspace
        controls = []
        for name in task.set:
            if name == "activation":
                controls.append(workspace.sidebar.fields["hidden"].activations[0])
            elif name in workspace.sidebar.fields:
                controls.append(workspace.sidebar.reveal(name))
        controls += [workspace.transport.buttons[name] for name in task.press if name != "play"]
        if task.check not in (None, "none"):
            controls.append(self._tab("check").bug_box)
        return controls

    def _scroll(self) -> None:
        sidebar = self._workspace.sidebar
        for ring in filter(shiboken6.isValid, self._rings):
            if sidebar.isAncestorOf(ring):
                sidebar.ensureWidgetVisible(ring, 0, 30)

    def _tab(self, name: str) -> Any:
        return self._workspace.drawer.panel(name)

    def _notice(self) -> None:
        self.noticed.emit()

    def _expect_check(self) -> None:
        self._check_asked = True

    def _take_check(self) -> None:
        if self._check_asked:
            self._check = self._tab("check").result
            self.noticed.emit()
