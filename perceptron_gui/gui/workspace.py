"""Everything inside the window, laid out."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from perceptron_gui.gui.findings.bar import FindingsBar
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.toast import Toast
from perceptron_gui.gui.kit.widgets import column, keep_focus_on_click, row
from perceptron_gui.gui.layout.panel_area import PanelArea
from perceptron_gui.gui.sidebar.sidebar import Sidebar
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.transport import Timeline, Transport
from perceptron_gui.gui.veil import Veil
from perceptron_gui.gui.visit_bar import VisitBar
from perceptron_gui.i18n import _

_TASK_WIDTHS = (244, 310)  # pixels, the least and the most
_TASK_SHARE = 0.215  # of the window's width
_PRESENTED_BOUNDARY_SHARE = 0.44


def _boundary_share(width: int) -> float:
    """From 35 % of a window of 1024 pixels to 40 % of one that is 600 pixels wider."""
    return 0.35 + 0.05 * min(1, max(0, width - 1024) / 600)


class Workspace(QWidget):
    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._controller = controller
        self.transport = Transport(controller, actions)
        self.sidebar = Sidebar(controller, actions)
        self.area = PanelArea(controller)
        self.timeline = Timeline(controller)
        self.findings = FindingsBar(controller)
        self._side_panels: dict[str, QWidget | None] = {"lesson": None, "exercise": None}
        policy = self.findings.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # so that nothing moves when they are revealed
        self.findings.setSizePolicy(policy)
        self._body = row(self.sidebar, self.area, spacing=0, stretch=(0, 1))
        self.visit_bar = VisitBar(controller)
        parts = self.transport, self.visit_bar, self._body, self.timeline, self.findings
        self._layout = column(*parts, spacing=0, stretch=(0, 0, 1))
        self.setLayout(self._layout)
        keep_focus_on_click(self)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        self.veil = Veil(controller.clock, self, self.area, self.timeline, self.findings)
        self.toast = Toast(self, above=self.timeline)
        controller.notified.connect(self.toast.say)
        controller.stopped_by_setting.connect(self._offer_to_train_on)
        controller.changed.connect(self.toast.withdraw_offer)
        controller.editor.experiment_replaced.connect(self.toast.hide)
        controller.view.changed.connect(self._arrange)
        self._arrange()  # or the window would grow to hold a sidebar that is about to be hidden

    def show_beside(self, kind: str, panel: QWidget | None) -> None:
        """The panel of a lesson or an exercise, in the sidebar's place."""
        old = self._side_panels[kind]
        if old and old is not panel:
            old.hide()
        self._side_panels[kind] = panel
        self._arrange()  # first, or the window would grow to hold the sidebar as well
        if panel:
            self._body.insertWidget(0, panel)
            panel.show()

    def show_on_top(self, bar: QWidget) -> None:
        self._layout.insertWidget(0, bar)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        t = theme()
        options = self._controller.view.options
        width = self.width()
        task = self._side_panels["lesson"] or self._side_panels["exercise"]
        beside = not (task or options.maximised) and options.shows("sidebar", t.presenting)
        self.sidebar.setVisible(beside)
        offered = t.presenting or "sidebar" in options.hidden
        self.transport.sidebar_button.setVisible(offered and not task)
        self.findings.setVisible(options.findings)
        self._body.setContentsMargins(0 if beside or task else 6, 0, 6, 0)
        if task:
            least, most = map(t.px, _TASK_WIDTHS)
            task.setFixedWidth(max(least, min(most, round(_TASK_SHARE * width))))
        # From the window's width alone, so that it stays when a lesson or a view opens.
        share = _boundary_share(width)
        if t.presenting and not (beside or task):
            share = _PRESENTED_BOUNDARY_SHARE
        self.area.boundary_width = round(share * width)
        self.area.arrange()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """A click on anything that takes no focus ends typing, and frees the keys for training."""
        if self.area.boundary.isVisible():
            self.area.boundary.canvas.setFocus()

    def _offer_to_train_on(self, message: str) -> None:
        self.toast.offer(message, _("Train on"), self._controller.train_on)


def workspace_in(window: QMainWindow) -> Workspace:
    """Look it up at each use: a change of language or theme puts a new one there."""
    workspace = window.centralWidget()
    assert isinstance(workspace, Workspace)
    return workspace
