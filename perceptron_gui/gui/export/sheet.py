"""Panels as they are exported: without their controls, under a caption."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication, QGraphicsView, QWidget

from perceptron_gui.core.run import Run
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.gui.export.caption import (
    MARGIN,
    Caption,
    Entry,
    legend_of_classes,
    legend_of_runs,
    status,
)
from perceptron_gui.gui.export.vector import Drawing
from perceptron_gui.gui.kit.theme import paper_behind, theme
from perceptron_gui.gui.layout.panel_area import Arrangement, PanelArea
from perceptron_gui.gui.panel_parts.panel import Panel
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame

SLIDE = (1280, 720)
_WITH_CLASSES = ("network", "hidden", "activation")  # views that show classes by colour


def _side_margin() -> int:
    """The panels' own margins make up the rest."""
    return theme().px(MARGIN - 6)


class Sheet:
    def __init__(self, controller: Controller, area: PanelArea, caption: Caption) -> None:
        self.controller = controller
        self.area = area
        self.caption = caption
        self._frame: Frame | None = None
        self._status = ""
        self._hide_controls()

    @property
    def panels(self) -> list[Panel]:
        return [panel for panel in self.area.findChildren(Panel) if panel.isVisible()]

    @property
    def size(self) -> QSize:
        return self.area.size() + QSize(2 * _side_margin(), self.caption.height + _side_margin())

    @property
    def _corner(self) -> QPoint:
        return QPoint(_side_margin(), self.caption.height)

    @property
    def busy(self) -> bool:
        """A view may finish its picture in jobs of its own."""
        return self.area.views.isVisible() and self.controller.jobs.busy

    def is_ready(self) -> bool:
        """Whether its new panels have drawn their first frame."""
        return self.controller.clock.idle and not self.busy

    def request(self, run: Run) -> Callable[[], tuple[Frame, list[Any]]]:
        """The slow part of showing `run`, for any thread."""
        computes = [panel.request() for panel in self.panels]
        lineup = self.controller.clock.lineup.with_run(run)

        def compute() -> tuple[Frame, list[Any]]:
            frame = Frame.of_lineup(lineup.advanced(0))
            return frame, [each(frame) if each else None for each in computes]

        return compute

    def draw(self, frame: Frame, computed: list[Any]) -> None:
        self._frame = frame
        self._status = status(frame, self.controller.view.options.validation)
        for panel, each in zip(self.panels, computed, strict=True):
            panel.detach()  # or the window's own frames would replace this one
            panel.draw(frame, each)
        self._hide_controls()

    def image(self, sharpness: float) -> QImage:
        image = QImage(self.size * sharpness, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(sharpness)
        with QPainter(image) as painter:
            self._paint_caption(painter)
        with self._uncached(), QPainter(image) as painter:  # a new one: plots inherit its brush
            self.area.render(painter, self._corner)
        image.setDevicePixelRatio(1)
        return image.convertToFormat(QImage.Format.Format_RGBX8888)

    def svg(self) -> bytes:
        drawing = Drawing(self.size, self.area.logicalDpiX())
        whole = QRect(QPoint(), self.size)
        drawing.add(self._paint_caption, whole, whole)
        with self._uncached():
            drawing.add_widget(self.area, self._corner)
        return drawing.to_bytes(f"{self.caption.title}: {self._status}")

    def _hide_controls(self) -> None:
        for control in (self.area.views.header, self.area.strip):
            control.hide()
        for panel in self.panels:
            panel.hide_controls()
        for _level in range(4):  # each pass of the layouts can ask for another, further out
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    @contextmanager
    def _uncached(self) -> Iterator[None]:
        """What is cached for the screen would come out as a blurred picture."""
        views = self.area.findChildren(QGraphicsView)
        holders: list[Any] = [*views, *(item for view in views for item in view.items())]
        cached = [(holder, holder.cacheMode()) for holder in holders if holder.cacheMode().value]
        for holder, mode in cached:
            holder.setCacheMode(type(mode)(0))
        try:
            yield
        finally:
            for holder, mode in cached:
                holder.setCacheMode(mode)

    def _paint_caption(self, painter: QPainter) -> None:
        assert self._frame
        painter.fillRect(QRect(QPoint(), self.size), QColor(theme().paper))
        self.caption.paint(painter, self._frame, self._status)


@contextmanager
def own_controller(experiment: Experiment) -> Iterator[Controller]:
    """For an experiment that no window shows. It has the view that its file remembers."""
    controller = Controller(replace(experiment, exercise=None))
    if not experiment.view:
        controller.view.choose(side_by_side=experiment.varied is not None)
    controller.editor.show_view(experiment)
    try:
        yield controller
    finally:
        controller.close()
        controller.deleteLater()


def _legend(controller: Controller, arrangement: Arrangement) -> list[Entry]:
    """For the colours that no panel of the picture explains."""
    run, lineup = controller.run, controller.clock.lineup
    shows_classes = "boundary" in arrangement.slots or arrangement.view in _WITH_CLASSES
    if run.dataset.picture:  # only their points in hidden space have colours
        shows_classes = arrangement.view == "hidden"
    legend = legend_of_classes(run) if shows_classes else []
    if lineup.several and arrangement.view == "landscape" and "loss" not in arrangement.slots:
        legend += legend_of_runs(lineup.runs)
    return legend


@contextmanager
def new_sheet(
    controller: Controller,
    arrangement: Arrangement,
    size: Sequence[int] | None = None,
    title: str = "",
) -> Iterator[Sheet]:
    """Panels of its own, off the screen, that follow the view options. A `title` makes a slide."""
    host = QWidget()
    host.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    host.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    area = PanelArea(controller, arrangement)
    area.setParent(host)
    paper_behind(area)
    width, height = size or map(theme().px, SLIDE)
    caption = Caption(controller.run, _legend(controller, arrangement), width, area.font(), title)
    area.resize(width - 2 * _side_margin(), height - caption.height - _side_margin())
    host.resize(area.size())
    try:
        host.show()
        yield Sheet(controller, area, caption)
    finally:
        host.hide()
        host.deleteLater()
