"""Works the window as a user does: with mouse and key events."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from perceptron_gui.gui.kit.slider_field import SliderField
from perceptron_gui.gui.sidebar.sidebar import SECTIONS

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
NO_MODIFIER = Qt.KeyboardModifier.NoModifier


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
    def fields(self):
        return self.window.workspace.sidebar.fields

    @property
    def toast(self):
        return self.window.workspace.toast.text()

    def until(self, condition, seconds=60):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=seconds * 1000)

    def settle(self):
        """Wait until the panels show the run as it is."""
        QTest.qWait(1)
        self.until(lambda: self.controller.idle)

    def finish_jobs(self):
        self.until(lambda: not self.controller.jobs.busy)
        self.settle()

    def train(self, steps):
        self.controller.move(steps)
        self.settle()

    def view(self, name):
        """Click the tab of a view, and return its panel."""
        views = self.window.workspace.area.views
        self.click(views.tabs.buttons[name])
        self.settle()
        return views.panel(name)

    def phase(self, phase):
        """Click a phase of the Network view, or Weights for None, and return that view."""
        network = self.view("network")
        self.click(network.phases.buttons[phase])
        self.settle()
        return network

    def field(self, name):
        """A control of the sidebar, after a click on "More" if it is one of the rare ones."""
        sidebar = self.window.workspace.sidebar
        for section, (_usual, rare) in SECTIONS.items():
            if name in rare and not sidebar.folds[section].isChecked():
                self.click(sidebar.folds[section])
        field = sidebar.fields[name]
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

    def set(self, name, value):
        """Change a setting through its control in the sidebar."""
        field = self.field(name)
        if isinstance(value, bool):
            if field.isChecked() != value:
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

    def drag(self, *points, button=LEFT):
        viewport, pixels = self.canvas.viewport(), [self.pixel(*point) for point in points]
        QTest.mousePress(viewport, button, pos=pixels[0])
        for pixel in pixels[1:]:
            QTest.mouseMove(viewport, pixel)
            QTest.qWait(1)
        QTest.mouseRelease(viewport, button, pos=pixels[-1])
