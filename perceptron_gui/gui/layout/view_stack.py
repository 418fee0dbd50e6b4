"""The views that take turns in the middle. A view's panel is built when it is first opened."""

from importlib import import_module

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QStackedWidget

from perceptron_gui.gui.kit.tab_row import Tab, TabRow
from perceptron_gui.gui.kit.theme import paper_behind, theme
from perceptron_gui.gui.kit.widgets import boxed, column, keep_focus_on_click, row, tool_button
from perceptron_gui.gui.panel_parts.option_controls import MaximiseButton
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _
from perceptron_gui.panel_names import VIEWS

HEADER = 28  # pixels


class ViewStack(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._pages: dict[str, QScrollArea] = {}
        self._stack = QStackedWidget()
        self.tabs = TabRow("tab")
        tip = _("With only one point, the network gets the plot's room.")
        self.plot_button = tool_button(_("Show the plot"), tip, self._show_plot, role="link")
        maximise = MaximiseButton(controller.view, "view", self)
        self.header = boxed(row(self.tabs, self.plot_button, maximise, spacing=0))
        self.header.setFixedHeight(theme().px(HEADER))
        self.plot_button.hide()
        self.header.setContentsMargins(theme().px(4), 2, theme().px(4), 0)
        self.setLayout(column(self.header, self._stack, spacing=0))
        paper_behind(self)
        self.tabs.chosen.connect(self._choose)
        self._show_tabs(controller.view.options.view)

    def panel(self, name: str) -> Panel:
        if name not in self._pages:
            module, _dot, kind = VIEWS[name].panel.rpartition(".")
            # Scrolling, so that no view can force the window beyond the screen.
            page = self._pages[name] = QScrollArea(widgetResizable=True)
            page.setFrameShape(QFrame.Shape.NoFrame)
            page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            panels = import_module(f"perceptron_gui.gui.panels.{module}")
            page.setWidget(getattr(panels, kind)(self._controller))
            keep_focus_on_click(page)
            self._stack.addWidget(page)
        panel = self._pages[name].widget()
        assert isinstance(panel, Panel)
        return panel

    def show_view(self, name: str) -> None:
        self.panel(name)
        self._stack.setCurrentWidget(self._pages[name])
        self._show_tabs(name)

    def _show_tabs(self, name: str) -> None:
        tabs = [Tab(key, _(view.title), _(view.tip), view.icon) for key, view in VIEWS.items()]
        self.tabs.show_tabs(tabs, name)

    def _show_plot(self) -> None:
        self._controller.view.choose(lone_point_plotted=True)

    def _choose(self, name: str) -> None:
        self._controller.view.choose(view=name)
