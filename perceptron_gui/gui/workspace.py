"""Everything inside the window, laid out."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction, QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

from perceptron_gui.gui.drawer import Drawer
from perceptron_gui.gui.findings.bar import FindingsBar
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    boxed,
    column,
    keep_focus_on_click,
    label,
    row,
    tool_button,
)
from perceptron_gui.gui.panels.boundary.panel import BoundaryPanel
from perceptron_gui.gui.panels.gradients import GradientPanel
from perceptron_gui.gui.panels.loss import LossPanel
from perceptron_gui.gui.sidebar.sidebar import Sidebar
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.transport import Timeline, Transport
from perceptron_gui.i18n import _

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_STACKED_HEIGHT = 430  # with less, the loss and the gradients stand side by side
_ROOMY_WIDTH = 700  # for three plots in a row, and for a drawer's tab
_LEAST_WIDTH = 460  # less than the tabs need: the sidebar moves before the window grows


def _splitter(orientation: Qt.Orientation, *widgets: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=6)
    for widget in widgets:
        splitter.addWidget(widget)
    return splitter


def _is_low(plots: QWidget) -> bool:
    return plots.height() < theme().px(_STACKED_HEIGHT)


def _is_narrow(width: int) -> bool:
    return width <= theme().px(_ROOMY_WIDTH)


class Plots(QSplitter):
    """The three main panels. The boundary is the largest."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(_ACROSS, childrenCollapsible=False, handleWidth=6)
        self.boundary = BoundaryPanel(controller)
        self.loss, self.gradients = LossPanel(controller), GradientPanel(controller)
        self.curves = _splitter(_DOWN, self.loss, self.gradients)
        self.addWidget(self.boundary)
        self.addWidget(self.curves)
        self.share_out()

    def share_out(self) -> None:
        stacked = self.curves.orientation() == _DOWN
        self.setSizes([5800, 4200] if stacked else [3900, 6100])
        self.curves.setSizes([5000, 5000] if stacked else [4500, 5500])

    def resizeEvent(self, event: QResizeEvent) -> None:
        orientation = _ACROSS if _is_low(self) and not _is_narrow(self.width()) else _DOWN
        if orientation != self.curves.orientation():
            self.curves.setOrientation(orientation)
            self.share_out()
        super().resizeEvent(event)


class Workspace(QWidget):
    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.transport = Transport(controller, actions)
        self.sidebar = Sidebar(controller)
        self.plots = Plots(controller)
        self.drawer = Drawer(controller)
        self.timeline = Timeline(controller)
        self.findings = FindingsBar(controller)
        self.swap = tool_button(
            _("Loss or gradients"),
            _("There is room for one of the two plots. Show the other."),
            symbol="swap-vertical",
            checkable=True,
        )
        self.swap.toggled.connect(self._fit_plots)
        self.swap.hide()
        self._upper = row(self.plots, spacing=0)
        self._upper.setStretchFactor(self.plots, 1)
        tabs = row(self.drawer.tab_bar, self.swap, spacing=0)
        above = column(self._upper, tabs, spacing=2)
        above.setStretch(0, 1)
        self.stack = _splitter(_DOWN, boxed(above), self.drawer)
        self.stack.setMinimumWidth(theme().px(_LEAST_WIDTH))
        self.stack.setHandleWidth(3)
        self.body = row(self.sidebar, self.stack, spacing=0)
        self.body.setContentsMargins(0, 0, 6, 0)
        layout = column(self.transport, self.body, self.timeline, self.findings, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.share_out()
        keep_focus_on_click(self)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        self.toast = label(role="toast", wrap=True)
        self.toast.setParent(self)
        self.toast.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.toast.hide()
        self._toast_timer = QTimer(self, singleShot=True)
        self._toast_timer.timeout.connect(self.toast.hide)
        controller.notified.connect(self.notify)
        self.plots.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            QTimer.singleShot(0, self, self._fit_drawer)  # not in the midst of a layout
            QTimer.singleShot(0, self, self._fit_plots)
        return False

    def _fit_drawer(self) -> None:
        """With large text and a lesson on a small screen, the drawer runs on under the sidebar."""
        beneath = self.stack.isAncestorOf(self.sidebar)
        narrow = _is_narrow(self.stack.width() - (self.sidebar.width() if beneath else 0))
        if narrow != beneath:
            (self._upper if narrow else self.body).insertWidget(0, self.sidebar)
            self.sidebar.show()
            # 0 leaves it to the contents.
            self.stack.setMinimumWidth(0 if narrow else theme().px(_LEAST_WIDTH))

    def _fit_plots(self) -> None:
        """Two plots too small to read are worth less than one."""
        plots = self.plots
        one = self.drawer.current is not None and _is_low(plots) and _is_narrow(plots.width())
        self.swap.setVisible(one)
        plots.loss.setHidden(one and self.swap.isChecked())
        plots.gradients.setHidden(one and not self.swap.isChecked())

    def share_out(self) -> None:
        self.plots.share_out()
        self.stack.setSizes([5700, 4300])

    def focusInEvent(self, event: QFocusEvent) -> None:
        """A click on anything that takes no focus ends typing, and frees the keys for training."""
        self.plots.boundary.canvas.setFocus()

    def notify(self, message: str) -> None:
        """Show a message for some seconds, over the foot of the window so that nothing moves."""
        self.toast.setText(message)
        self.toast.ensurePolished()
        width = min(self.width() - 40, self.toast.fontMetrics().horizontalAdvance(message) + 50)
        height = self.toast.heightForWidth(width)
        self.toast.setGeometry(
            (self.width() - width) // 2, self.findings.y() - height, width, height
        )
        self.toast.show()
        self.toast.raise_()
        self._toast_timer.start(3500 + 35 * len(message))


def workspace_in(window: QMainWindow) -> Workspace:
    """Look it up at each use: a change of language or theme puts a new one there."""
    workspace = window.centralWidget()
    assert isinstance(workspace, Workspace)
    return workspace
