"""Controls that show and switch one of the view options."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QMenu, QToolButton, QWidget

from perceptron_gui.gui.kit.switch import Switch
from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.gui.kit.widgets import explain
from perceptron_gui.gui.state.view_options import Slot, ViewState
from perceptron_gui.i18n import _


class OptionLink(QObject):
    """Keeps a control checked for as long as an option has `value`."""

    def __init__(
        self, control: QAbstractButton | QAction, view: ViewState, name: str, value: object = True
    ) -> None:
        super().__init__(control)
        self._control = control
        self._view = view
        self._name = name
        self._value = value
        control.setCheckable(True)
        used = control.triggered if isinstance(control, QAction) else control.clicked
        used.connect(self._switch)
        view.changed.connect(self._follow)
        self._follow()

    def _switch(self, on: bool) -> None:
        off = False if self._value is True else None
        self._view.choose(**{self._name: self._value if on else off})

    def _follow(self) -> None:
        self._control.setChecked(getattr(self._view.options, self._name) == self._value)


def option_action(
    menu: QMenu, title: str, view: ViewState, name: str, value: object = True
) -> QAction:
    action = menu.addAction(title)
    OptionLink(action, view, name, value)
    return action


def option_box(title: str, tip: str, view: ViewState, name: str) -> QCheckBox:
    box = QCheckBox(title)
    explain(box, title, tip)
    OptionLink(box, view, name)
    return box


class PageSwitch(Switch):
    """Between the pages of a view. Two views may share a page's name only as their first page."""

    def __init__(
        self, view: ViewState, pages: Mapping[str, tuple[str, str]], turned: Callable[[], Any]
    ) -> None:
        super().__init__(pages, self._turn)
        self._view = view
        self._turned = turned
        self._page = self._chosen()
        self.buttons[self._page].setChecked(True)
        view.changed.connect(self._follow)

    def _chosen(self) -> str:
        first, *others = self.buttons
        return str(next((page for page in others if page in self._view.options.turned), first))

    def _turn(self) -> None:
        of_other_views = self._view.options.turned.difference(self.buttons)
        self._view.choose(turned=of_other_views | {self.current})

    def _follow(self) -> None:
        if self._page != self._chosen():
            self._page = self._chosen()
            self.buttons[self._page].setChecked(True)
            self._turned()


class MaximiseButton(QToolButton):
    """It shows while the pointer is on its panel, or that panel is maximised."""

    def __init__(self, view: ViewState, slot: Slot, panel: QWidget) -> None:
        super().__init__(panel)
        self._view = view
        self._slot = slot
        self._pointed = False
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.clicked.connect(lambda: view.maximise(slot))
        view.changed.connect(self._follow)
        panel.installEventFilter(self)
        self._follow()

    def eventFilter(self, panel: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self._pointed = event.type() == QEvent.Type.Enter
            self._follow()
        return False

    def _follow(self) -> None:
        large = self._view.options.maximised == self._slot
        self.setVisible(large or self._pointed)
        name = _("Show the other panels again") if large else _("Maximise this panel")
        if name != self.accessibleName():
            self.setIcon(icon("arrow-collapse" if large else "arrow-expand", theme().muted))
            explain(self, name)
