"""Takes a lesson as a learner does: with the mouse and the keys."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from perceptron_gui.analysis.explain.explanation import PHASES
from perceptron_gui.analysis.gradcheck.bugs import BUGS
from perceptron_gui.analysis.neurons.maps import position
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.gui.kit.slider_field import SliderField
from perceptron_gui.gui.panels.pictures.panel import PicturesPanel
from tests.gui.cells import pick, press, type_in_cell
from tests.gui.driver import LEFT, RIGHT


def on_screen(control):
    assert control.isVisible() and not control.visibleRegion().isEmpty(), control.accessibleName()
    return control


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
    def network(self):
        return self.user.area.views.panel("network")

    @property
    def pictures(self):
        return self.user.window.findChild(PicturesPanel)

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
        """A challenge asks nothing. Where a number is asked for, `choice` is typed at each try."""
        if self.panel.number:
            for _try in range(2):
                if self.panel.number:
                    self.user.type_into(self.panel.number.field, str(choice))
        elif not self.place.stage.goal:
            self.user.click(self.panel.answers[choice])
        self.user.settle()

    def click(self, control):
        self.user.click(on_screen(control))
        self.user.settle()

    def press(self, name):
        transport = self.user.window.workspace.transport
        if name == "new_start":
            self.user.pick(transport.reset_menu, self.user.window.commands.named[name].text())
        else:
            self.click(transport.buttons[name])

    def draw_many(self, count):
        points = np.column_stack([np.linspace(-1, 1, count), np.ones(count)])
        assert self.user.controller.edit_points(self.user.run.dataset.added(points, 0))

    def hurry(self):
        QTest.keyClick(self.user.window.workspace.transport.speed, Qt.Key.Key_End)

    def do(self, task):
        """Without opening any view: the stage must show what it asks for."""
        user, network = self.user, self.network
        for name, value in task.set.items():
            self.set(name, value)
        for x1, x2, label in task.draw:
            on_screen(user.canvas.viewport())
            user.click_at(x1, x2, RIGHT if label else LEFT)
        if task.weights:
            self._change_weights(task.weights)
        if task.select:
            on_screen(user.canvas.viewport())
            user.click_at(*user.canvas.places(user.run.dataset)[task.select - 1])
        self.hurry()
        for name in task.press:
            self.press(name)
        if task.step_stage:
            self.click(network.foot.phases.buttons[PHASES[task.step_stage - 1]])
        if task.check:
            check = network.details("check")
            if task.check in BUGS:
                pick(on_screen(check.bug_box), BUGS[task.check].title)
            self.click(check.run_button)
            user.finish_jobs()
        if task.open:
            self.open_neuron(task.open)
        for stroke in task.strokes:
            self.draw_stroke(stroke)
        if task.centring is not None:
            self.click(self.pictures.centring)
        if task.shift:
            user.activate()
            on_screen(self.pictures.shift).setFocus()
            for _pixel in range(task.shift):
                QTest.keyClick(self.pictures.shift, Qt.Key.Key_Right)
        user.settle()

    def open_neuron(self, number):
        diagram = on_screen(self.network.diagram)
        place = position(self.user.run.problem.network, Neuron(0, number - 1))
        x, y, side = diagram.places.tiles[place]
        QTest.mouseClick(diagram, LEFT, pos=QPointF(x + side / 2, y + side / 2).toPoint())
        self.user.settle()

    def draw_stroke(self, stroke, lift=True):
        pad = on_screen(self.pictures.pad)
        places = [(QPointF(x, y) * pad.width()).toPoint() for x, y in stroke]
        QTest.mousePress(pad, LEFT, pos=places[0])
        for place in places[1:]:
            QTest.mouseMove(pad, place)
        if lift:
            QTest.mouseRelease(pad, LEFT, pos=places[-1])
        self.user.settle()

    def set(self, name, value):
        user, field = self.user, self.panel.form.fields[name]
        self.panel.scroll_area.ensureWidgetVisible(field)
        on_screen(field)
        if name == "features":
            for feature in set(value) ^ set(user.run.settings.features):
                self.click(field.buttons[feature])
        elif name == "hidden" and self.place.stage.goal:
            user.type_into(field, ",".join(map(str, value)))
        elif name == "hidden":
            self.click(self.network.layer_controls.count.add_button)
        else:
            user.set_field(field.field if isinstance(field, SliderField) else field, value)
        user.settle()

    def _change_weights(self, weights):
        """In the way that the stage's text says."""
        words = self.place.lesson.texts["en"].stages[self.place.index].do
        if self.place.stage.goal:  # its text does not say how
            self.user.controller.set_parameters(np.array(weights))
            return
        if words.startswith("Drag"):
            self._drag_line()
            return
        type_in = self.type_in_table if "table" in words else self.type_on_diagram
        self.user.activate()
        for index, value in enumerate(weights):
            if self.user.run.state.parameters[index] != value:
                type_in(index, f"{value:g}")

    def type_in_table(self, index, text):
        table = on_screen(self.network.details("weights").table)
        row, neuron = divmod(index, self.user.run.problem.network.sizes[1])
        type_in_cell(self.user, table, row, table.header[1 + neuron], text)

    def type_on_diagram(self, index, text):
        diagram = on_screen(self.network.diagram)
        box = next(label.box for label in diagram.labels if label.parameter == index)
        QTest.mouseClick(diagram, LEFT, pos=box.center().toPoint())
        press(self.user, *text, Qt.Key.Key_Return)
        self.user.settle()

    def _drag_line(self):
        for highest, target in ((1, (-0.5, 2.5)), (0, (2.5, -1.5))):
            handles = sorted(self.user.canvas.handles.tolist(), key=lambda at: at[1])
            self.user.drag(handles[highest], (0.5, 0.5), target)
            self.user.settle()
