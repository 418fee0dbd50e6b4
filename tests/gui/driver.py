"""Works the window as a user does: with mouse and key events."""

import time

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.core.generators import GENERATORS
from perceptron_gui.core.settings import REGRESSION, Settings
from perceptron_gui.gui.kit.slider_field import SliderField
from perceptron_gui.gui.panel_parts.choices import choices_of
from perceptron_gui.gui.sidebar.sidebar import SECTIONS

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
NO_MODIFIER = Qt.KeyboardModifier.NoModifier
CTRL = Qt.KeyboardModifier.ControlModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier


def click_entry(menu, text):
    """In an open menu. An entry that is switched off leaves it open, so it is closed."""
    try:
        action = next(each for each in menu.actions() if each.text().split(" — ")[0] == text)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    finally:
        menu.close()


def turn_wheel(widget, at, notches, modifier=NO_MODIFIER):
    at, turn = QPointF(at), QPoint(0, 120 * notches)
    rest = (Qt.MouseButton.NoButton, modifier, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(widget, QWheelEvent(at, widget.mapToGlobal(at), QPoint(), turn, *rest))


def dispose_of(window):
    """Without the questions that closing it would ask."""
    window.controller.close()
    window.hide()
    window.deleteLater()


def fields_of(sidebar):
    """The rare ones exist once their section has been unfolded."""
    forms = (*sidebar.forms.values(), *sidebar.rare_forms.values())
    return {name: field for form in forms for name, field in form.fields.items()}


def _kind_of(generator):
    if generator.pictures:
        return "pictures"
    return "regression" if generator.classes == REGRESSION else "classification"


def _title(name, value):
    return next(choice.title for choice in choices_of(name) if choice.value == value)


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.qtbot, self.controller = window, qtbot, window.controller

    @property
    def run(self):
        return self.controller.run

    @property
    def canvas(self):
        return self.window.boundary.canvas

    @property
    def area(self):
        return self.window.workspace.area

    @property
    def options(self):
        return self.controller.view.options

    @property
    def fields(self):
        return fields_of(self.window.workspace.sidebar)

    @property
    def shown_rate(self):
        """An automatic learning rate stands in its field in grey."""
        field = self.field("lr")
        return float(field.text() or field.placeholderText().removesuffix(" (automatic)"))

    @property
    def toast(self):
        return self.window.workspace.toast.text()

    def until(self, condition, seconds=60):
        """Not `waitUntil`, which looks every 10 ms: most frames come sooner than that."""
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"It did not happen within {seconds} s."
            self.qtbot.wait(2)

    def settle(self):
        """Wait until the panels show the run as it is."""
        QTest.qWait(1)
        self.until(lambda: self.controller.clock.idle)

    def finish_jobs(self):
        self.until(lambda: not self.controller.jobs.busy)
        self.settle()

    def train(self, steps):
        self.controller.clock.move(steps)
        self.settle()

    def view(self, name):
        """Click the tab of a view, and return its panel."""
        views = self.window.workspace.area.views
        self.click(views.tabs.buttons[name])
        self.settle()
        return views.panel(name)

    def phase(self, phase):
        """Go to a phase of the Network view, or leave them for None, and return that view."""
        network = self.view("network")
        if phase is None and self.options.phase:
            self.click(network.foot.close_button)
        elif phase:
            if not self.options.phase:
                self.click(network.foot.next_button)
            self.click(network.foot.phases.buttons[phase])
        self.settle()
        return network

    def field(self, name):
        """A control of the sidebar, after a click on "More" if it is one of the rare ones."""
        sidebar = self.window.workspace.sidebar
        for section, (_usual, rare) in SECTIONS.items():
            if name in rare and not sidebar.folds[section].isChecked():
                self.click(sidebar.folds[section])
        field = self.fields[name]
        return field.field if isinstance(field, SliderField) else field

    def click(self, widget):
        QTest.mouseClick(widget, LEFT)

    def activate(self):
        """After a list or a dialog. Without a window manager, nothing else does it."""
        if not (
            self.window.isActiveWindow()
            and QGuiApplication.focusWindow() is self.window.windowHandle()
        ):
            self.window.activateWindow()
            QTest.qWait(1)

    def key(self, key, modifier=NO_MODIFIER):
        self.activate()
        QTest.keyClick(self.window.focusWidget() or self.window, key, modifier)

    def type_into(self, field, text):
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def choose(self, combo, value):
        combo.showPopup()
        view = combo.view()
        view.setCurrentIndex(combo.model().index(combo.findData(value), 0))
        QTest.keyClick(view, Qt.Key.Key_Return)
        combo.hidePopup()
        self.activate()

    def pick(self, button, text):
        """Click a button, and then an entry of the menu that it opens."""
        assert button.isVisible()
        QTimer.singleShot(0, button, lambda: click_entry(button.menu(), text))
        self.click(button)
        self.settle()
        self.activate()

    def command(self, name):
        """Click an entry of the menu bar's menus."""
        commands = self.window.commands
        action = commands.named[name]
        menu = next(each for each in commands.menus.values() if action in each.actions())
        menu.popup(self.window.pos())
        click_entry(menu, action.text())
        self.activate()
        self.settle()

    def switch(self, name):
        """A command that rebuilds the window: a language, the theme or presentation mode."""
        old = self.window.workspace
        self.command(name)
        self.until(lambda: self.window.workspace is not old)
        self.settle()

    def plot_menu(self, text):
        """Click an entry of "More" over the plot."""
        self.pick(self.window.boundary.tools.more, text)

    def loss_menu(self, text):
        self.pick(self.area.loss.header.menu_button, text)

    def point_at(self, widget):
        """Through the window, so that the widgets under the pointer learn of it."""
        at = widget.mapTo(self.window, widget.rect().center())
        for place in (at + QPoint(1, 1), at):
            QTest.mouseMove(self.window.windowHandle(), place)
        self.settle()

    def tool(self, name):
        self.plot_menu(self.window.boundary.tools.tools[name].text())

    def layers(self):
        """The controls over the diagram's columns."""
        return self.view("network").layer_controls

    def set(self, name, value):
        """Change a setting through its control: a data picture, the diagram or the sidebar."""
        if name == "name":
            pictures = self.window.workspace.sidebar.pictures
            self.click(pictures.tasks.buttons[_kind_of(GENERATORS[value])])
            self.click(pictures.buttons.get(value, pictures.draw_button))
        elif name == "hidden":
            self._set_hidden(value)
        elif name == "features":
            now = self.run.settings.features
            for each in (*(f for f in value if f not in now), *(f for f in now if f not in value)):
                self.pick(self.layers().inputs, _title(name, each))
        elif name == "bias":
            if value != self.run.settings.bias:
                self.pick(self.layers().inputs, Settings.title(name))
        elif name == "activation":
            count = len(self.run.settings.hidden)
            for k, each in enumerate([value] * count if isinstance(value, str) else value):
                if self.run.settings.hidden_activations[k] != each:
                    self.pick(self.layers().layers[k].activation, _title(name, each))
        elif name == "output":
            self.pick(self.layers().output, _title(name, value))
        else:
            self.set_field(self.field(name), value)

    def _set_hidden(self, widths):
        count = self.layers().count
        missing = len(widths) - len(self.run.settings.hidden)
        for _click in range(abs(missing)):
            self.click(count.add_button if missing > 0 else count.remove_button)
        for k, width in enumerate(widths):
            self.type_into(self.layers().layers[k].count, str(width))
        self.settle()

    def set_field(self, field, value):
        if hasattr(field, "isChecked"):
            if field.isChecked() != bool(value):
                QTest.mouseClick(field, LEFT, pos=QPoint(8, field.height() // 2))
        elif hasattr(field, "showPopup"):
            self.choose(field, value)
        else:
            self.type_into(field, str(value))

    def pixel(self, x, y, plot=None):
        """Where the point (x, y) is in a plot's viewport."""
        plot = plot or self.canvas
        return plot.mapFromScene(plot.box.mapViewToScene(QPointF(x, y)))

    def click_at(self, x, y, button=LEFT, plot=None):
        plot = plot or self.canvas
        QTest.mouseClick(plot.viewport(), button, pos=self.pixel(x, y, plot))

    def hover(self, x, y, plot=None):
        plot = plot or self.canvas
        QTest.mouseMove(plot.viewport(), self.pixel(x, y, plot) + QPoint(1, 1))
        QTest.mouseMove(plot.viewport(), self.pixel(x, y, plot))

    def drag(self, *points, button=LEFT, modifier=NO_MODIFIER):
        viewport, pixels = self.canvas.viewport(), [self.pixel(*point) for point in points]
        QTest.mousePress(viewport, button, modifier, pixels[0])
        for pixel in pixels[1:]:
            QTest.mouseMove(viewport, pixel)
            QTest.qWait(1)
        QTest.mouseRelease(viewport, button, modifier, pixels[-1])
