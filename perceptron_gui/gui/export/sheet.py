"""Panels as they are exported: without their controls, under a line that names what they show."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QAbstractButton, QApplication, QGraphicsView, QWidget

from perceptron_gui.core.run import Run
from perceptron_gui.gui.drawer import TABS, panel_class
from perceptron_gui.gui.export.caption import Caption, status
from perceptron_gui.gui.export.vector import Drawing
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.workspace import Plots

ALL = "all"
MAIN = ("boundary", "loss", "gradients")
STILL_TABS = ("check", "compare")  # they do not follow the timeline

_SIZES = {ALL: (1280, 720), "boundary": (720, 720), "loss": (720, 450), "gradients": (720, 450)}
_TAB_SIZE = (1280, 480)
_WITH_CLASSES = (ALL, "boundary", "network", "activation")  # they show classes by colour


class Sheet:
    def __init__(self, name: str, widget: QWidget, panels: list[Panel]) -> None:
        self.panels = panels
        self._name, self._widget = name, widget
        self._caption = _caption(name, panels[0], widget.width())
        self._frame: Frame | None = None

    @property
    def size(self) -> QSize:
        return self._widget.size() + QSize(0, self._caption.height)

    @property
    def busy(self) -> bool:
        """A tab may finish its picture in jobs of its own."""
        return self._name in TABS and self.panels[0].controller.jobs.busy

    def request(self, run: Run) -> Callable[[], tuple[Frame, list[Any]]]:
        """The slow part of showing `run`, for any thread."""
        computes, pins = [panel.request() for panel in self.panels], self.panels[0].controller.pins

        def compute() -> tuple[Frame, list[Any]]:
            frame = Frame.of(run, pins)
            return frame, [each(frame) if each else None for each in computes]

        return compute

    def draw(self, frame: Frame, computed: list[Any]) -> None:
        self._frame = frame
        for panel, each in zip(self.panels, computed, strict=True):
            panel.detach()  # or the window's own frames would replace this one
            panel.draw(frame, each)
            _hide_controls(panel)
        lay_out()

    def image(self, sharpness: float) -> QImage:
        image = QImage(self.size * sharpness, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(sharpness)
        with QPainter(image) as painter:
            self._paint_caption(painter)
        with self._uncached(), QPainter(image) as painter:  # a new one: plots inherit its brush
            for panel in self.panels:
                panel.render(painter, self._corner(panel))
        image.setDevicePixelRatio(1)
        return image.convertToFormat(QImage.Format.Format_RGBX8888)

    def svg(self) -> bytes:
        assert self._frame
        drawing = Drawing(self.size, self._widget.logicalDpiX())
        whole = QRect(QPoint(), self.size)
        drawing.add(self._paint_caption, whole, whole)
        with self._uncached():
            for panel in self.panels:
                drawing.add_widget(panel, self._corner(panel))
        return drawing.to_bytes(status(self._frame))

    @contextmanager
    def _uncached(self) -> Iterator[None]:
        """What is cached for the screen would come out as a blurred picture."""
        views = self._widget.findChildren(QGraphicsView)
        holders: list[Any] = [*views, *(item for view in views for item in view.items())]
        cached = [(holder, holder.cacheMode()) for holder in holders if holder.cacheMode().value]
        for holder, mode in cached:
            holder.setCacheMode(type(mode)(0))
        try:
            yield
        finally:
            for holder, mode in cached:
                holder.setCacheMode(mode)

    def _corner(self, panel: Panel) -> QPoint:
        return panel.mapTo(self._widget, QPoint()) + QPoint(0, self._caption.height)

    def _paint_caption(self, painter: QPainter) -> None:
        assert self._frame
        painter.fillRect(QRect(QPoint(), self.size), QColor(theme().paper))
        self._caption.paint(painter, self._frame)


def _caption(name: str, panel: Panel, width: int) -> Caption:
    classes = panel.controller.run.dataset.classes if name in _WITH_CLASSES else ()
    return Caption(classes, width, panel.font())


def _hide_controls(panel: Panel) -> None:
    for control in panel.controls:
        control.hide()


def lay_out() -> None:
    """Let the layouts follow a change now. Each pass can ask for another, a level further out."""
    for _level in range(3):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


@contextmanager
def sheet_of(name: str, panel: Panel) -> Iterator[Sheet]:
    """A panel that is on show in the window, with all that the user has set in it."""
    shown = [control for control in panel.controls if not control.isHidden()]
    focus = panel.window().focusWidget()
    _hide_controls(panel)
    lay_out()
    try:
        yield Sheet(name, panel, [panel])
    finally:
        for control in shown:
            control.show()
        if focus:
            focus.setFocus()
        if panel.isVisible():
            panel.attach()


@contextmanager
def new_sheet(
    controller: Controller,
    name: str,
    like: Plots | None = None,
    size: tuple[int, int] | None = None,
) -> Iterator[Sheet]:
    """Panels of its own, off the screen. `like` gives the zoom and the axes of the main three."""
    host = QWidget()
    host.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    host.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    content: QWidget
    if name in TABS:
        panels = [content := panel_class(name)(controller)]
    else:
        content = plots = Plots(controller)
        panels = [getattr(plots, each) for each in MAIN if name in (ALL, each)]
        if like:
            _copy_view(like, plots)
        if name != ALL:
            plots.setParent(host)
            plots.hide()
            content = panels[0]
    for panel in panels:
        _hide_controls(panel)
    content.setParent(host)
    width, height = size or map(theme().px, _SIZES.get(name, _TAB_SIZE))
    content.resize(width, height - _caption(name, panels[0], width).height)
    host.resize(content.size())
    try:
        host.show()
        lay_out()
        if isinstance(content, Plots):
            content.share_out()
        yield Sheet(name, host, panels)
    finally:
        host.hide()
        host.deleteLater()


def _copy_view(source: Plots, target: Plots) -> None:
    target.boundary.canvas.look_like(source.boundary.canvas)
    for name in MAIN:
        controls = (getattr(plots, name).controls for plots in (source, target))
        for theirs, ours in zip(*controls, strict=True):
            if isinstance(theirs, QAbstractButton):
                ours.setChecked(theirs.isChecked())
