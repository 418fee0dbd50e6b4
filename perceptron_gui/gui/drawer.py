"""The tabs under the plots. A tab's panel is imported and built when it is first opened."""

from functools import partial
from importlib import import_module

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QStackedWidget, QWidget

from perceptron_gui.gui.kit.widgets import STRETCH, keep_focus_on_click, row, tool_button
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import N_, NC_, _

# The module in `panels`: its class, the tab's name and its tooltip.
TABS = {
    "step": ("StepPanel", NC_("tab", "Step"), N_("The next update, number by number.")),
    "weights": ("WeightsPanel", N_("Weights"), N_("Read or type any weight or bias.")),
    "network": ("NetworkPanel", N_("Network"), N_("What each unit computes.")),
    "activation": ("ActivationPanel", N_("Activation"), N_("Where the points lie on f and f′.")),
    "landscape": ("LandscapePanel", N_("Landscape"), N_("The loss over two parameters.")),
    "check": ("CheckPanel", N_("Gradient check"), N_("Test the gradient numerically.")),
    "compare": ("ComparePanel", N_("Compare"), N_("Several runs side by side.")),
    "points": ("PointsPanel", NC_("tab", "Points"), N_("The data as a table that you can edit.")),
}


def panel_class(name: str) -> type[Panel]:
    module = name if name in ("step", "weights", "check") else f"{name}.panel"
    found: type[Panel] = getattr(import_module(f"{__package__}.panels.{module}"), TABS[name][0])
    return found


class Drawer(QStackedWidget):
    """The pages. `tab_bar` is laid out apart from them, as it shows while they are shut."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._pages: dict[str, QScrollArea] = {}
        self.current: str | None = None
        self.tabs = {}
        for name, (_class, title, tip) in TABS.items():
            self.tabs[name] = tool_button(
                _(title), _(tip), partial(self.toggle, name), checkable=True
            )
            self.tabs[name].setProperty("role", "tab")
        self._shut = tool_button(
            _("Close the drawer"), "", partial(self.open, None), symbol="chevron-down"
        )
        self.tab_bar = QWidget()
        self.tab_bar.setLayout(row(*self.tabs.values(), STRETCH, self._shut, spacing=0))
        self.open(None)

    def panel(self, name: str) -> Panel:
        if name not in self._pages:
            # Scrolling, so that no tab can force the window beyond the screen.
            page = QScrollArea(widgetResizable=True)
            page.setFrameShape(QFrame.Shape.NoFrame)
            page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            page.setWidget(panel_class(name)(self._controller))
            keep_focus_on_click(page)
            self._pages[name] = page
            self.addWidget(page)
        panel = self._pages[name].widget()
        assert isinstance(panel, Panel)
        return panel

    def toggle(self, name: str) -> None:
        self.open(None if name == self.current else name)

    def open(self, name: str | None) -> None:
        """Show a tab, or shut the drawer."""
        if name:
            self.panel(name)
            self.setCurrentWidget(self._pages[name])
        self.current = name
        for each, tab in self.tabs.items():
            tab.setChecked(each == name)
        self.setVisible(name is not None)
        self._shut.setVisible(name is not None)
