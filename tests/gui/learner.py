"""Takes a lesson as a learner does: with the mouse and the keys."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from perceptron_gui.analysis.gradcheck.bugs import BUGS
from tests.gui.cells import pick, type_in_cell
from tests.gui.driver import LEFT, RIGHT


class Learner:
    def __init__(self, user):
        self.user, self.tutor = user, user.window.tutor

    @property
    def place(self):
        return self.tutor.place

    @property
    def panel(self):
        return self.tutor.panel

    @property
    def page(self):
        labels = self.panel.scroll_area.widget().findChildren(QLabel)
        return "\n".join(label.accessibleName() or label.text() for label in labels)

    def start(self, name, stage=1):
        self.tutor.start(str(name))
        while self.place.index >= stage:
            self.user.click(self.panel.back_button)
        while self.place.index < stage - 1:
            self.user.click(self.panel.skip_button)
        self.ready()

    def ready(self):
        self.user.until(lambda: self.place.opening)
        self.user.settle()

    def predict(self, choice=0):
        self.user.click(self.panel.answers[choice])
        self.user.settle()

    def press(self, name):
        self.user.click(self.user.window.workspace.transport.buttons[name])
        self.user.settle()

    def hurry(self):
        QTest.keyClick(self.user.window.workspace.transport.speed, Qt.Key.Key_End)

    def do(self, task):
        user = self.user
        for name, value in task.set.items():
            self._set(name, value)
        for x1, x2, label in task.draw:
            user.click_at(x1, x2, RIGHT if label else LEFT)
        if task.weights:
            self._type_weights(task) if self.place.stage.tab else self._drag_line()
        if task.select:
            user.click_at(*user.run.dataset.points[task.select - 1])
        self.hurry()
        for name in task.press:
            self.press(name)
        if task.step_stage:
            bar = user.tab("step").stages
            QTest.mouseClick(bar, LEFT, pos=bar.tabRect(task.step_stage - 1).center())
        if task.check:
            tab = user.tab("check")
            if task.check in BUGS:
                pick(tab.bug_box, BUGS[task.check].title)
            user.click(tab.run_button)
            user.finish_jobs()
        user.settle()

    def _set(self, name, value):
        user = self.user
        if name == "features":
            for feature in set(value) ^ set(user.run.settings.features):
                user.click(user.fields["features"].buttons[feature])
        elif name == "hidden":
            user.click(user.fields["hidden"].add_button)
        elif name == "activation":
            user.choose(user.fields["hidden"].activations[0], value)
        else:
            assert user.fields[name].isVisible(), "the lesson must unfold what it asks for"
            user.set(name, value)

    def _type_weights(self, task):
        table = self.user.tab("weights").table
        self.user.window.activateWindow()
        units = self.user.run.problem.network.sizes[1]
        for index, value in enumerate(task.weights):
            if self.user.run.state.parameters[index] != value:
                row, unit = divmod(index, units)
                type_in_cell(self.user, table, row, table.header[1 + unit], f"{value:g}")

    def _drag_line(self):
        for highest, target in ((1, (-0.5, 2.5)), (0, (2.5, -1.5))):
            handles = sorted(self.user.canvas.handles.tolist(), key=lambda at: at[1])
            self.user.drag(handles[highest], (0.5, 0.5), target)
            self.user.settle()
