"""Presentation mode shows the pictures, the scores and Play. The other controls wait for F9."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.state.controller import Controller


def for_audience(controller: Controller) -> bool:
    """A lesson or an exercise needs its controls at a projector too."""
    document = controller.document
    has_task = document.in_lesson or document.origin.exercise is not None
    return theme().presenting and not (controller.view.options.presented_sidebar or has_task)


class HiddenFromAudience(QObject):
    def __init__(self, controller: Controller, widget: QWidget) -> None:
        """Nothing else may show or hide `widget`, which must have its parent."""
        super().__init__(widget)
        self._controller = controller
        self._widget = widget
        if theme().presenting:
            controller.view.changed.connect(self._follow)
            controller.changed.connect(self._follow)
            self._follow()

    def _follow(self) -> None:
        self._widget.setVisible(not for_audience(self._controller))
