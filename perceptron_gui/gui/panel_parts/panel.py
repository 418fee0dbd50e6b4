"""The base of every panel."""

from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.gui.kit.theme import paper_behind, theme
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import ViewOptions


class Panel(QWidget):
    """Draws frames while it is visible, and costs nothing while it is hidden."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.controls: list[QWidget] = []  # left out of exported pictures
        paper_behind(self)

    def least_height(self) -> int:
        """With less room than this, the charts under a view make way for it."""
        return theme().px(260)

    def hide_controls(self) -> None:
        """For an exported picture."""
        for control in self.controls:
            control.hide()

    def options_for(self, shown: Frame) -> ViewOptions:
        """A frame may be of a network that has since been replaced; nothing is selected in that."""
        options = self.controller.view.options
        same = shown.problem.network.shape == self.controller.run.problem.network.shape
        return options if same else options._replace(part=None, opened=None)

    def request(self) -> Compute | None:
        """The slow part of drawing, as a function for the worker. It must not hold the widget."""
        return None

    def draw(self, frame: Frame, computed: Any) -> None:
        """Show `frame`, given what the function from `request` made of it."""
        raise NotImplementedError

    def detach(self) -> None:
        """Take no frames until shown again."""
        if self in self.controller.clock.viewers:
            self.controller.clock.viewers.remove(self)

    def attach(self) -> None:
        self.detach()
        self.controller.clock.viewers.append(self)
        self.controller.clock.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.attach()

    def hideEvent(self, event: QHideEvent) -> None:
        self.detach()


class ResponsivePanel(Panel):
    """Where room is short it shows fewer parts, so it never asks for more than a little."""

    def arrange(self) -> None:
        """Choose and place the parts. Called after each change of size."""

    def has_room(self, width: int = 0, height: int = 0) -> bool:
        return self.width() >= theme().px(width) and self.height() >= theme().px(height)

    def minimumSizeHint(self) -> QSize:
        return QSize(380, 240)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()
