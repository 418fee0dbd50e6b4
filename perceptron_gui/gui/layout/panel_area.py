"""The view, the two charts under it, and the boundary beside them.

The boundary keeps its size whatever else is open. When room is short, a whole panel makes way.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.gui.kit.theme import paper_behind, theme
from perceptron_gui.gui.kit.widgets import STRETCH, boxed, row, tool_button
from perceptron_gui.gui.layout import run_bar
from perceptron_gui.gui.layout.run_bar import RunBar
from perceptron_gui.gui.layout.view_stack import HEADER, ViewStack
from perceptron_gui.gui.panel_parts.audience import for_audience
from perceptron_gui.gui.panels.boundary.panel import BoundaryPanel
from perceptron_gui.gui.panels.boundary.run_tiles import RunTiles
from perceptron_gui.gui.panels.gradients import GradientPanel
from perceptron_gui.gui.panels.loss import LossPanel
from perceptron_gui.gui.panels.pictures.panel import PicturesPanel
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.view_options import Slot, ViewOptions
from perceptron_gui.i18n import N_, _
from perceptron_gui.panel_names import PLOTS, VIEW_SETUPS

PAD_TITLE = N_("Pad and gallery")  # of what stands in the boundary's place for pictures
_GAP, _STRIP, _LEAST_CHART = 6, 26, 112  # pixels
_CHARTS: tuple[Slot, ...] = ("loss", "gradients")
_SLOTS: tuple[Slot, ...] = ("view", *_CHARTS, "boundary")


class Arrangement(NamedTuple):
    slots: tuple[Slot, ...]
    view: str | None

    @classmethod
    def named(cls, names: Sequence[str]) -> "Arrangement":
        """From keys of PLOTS, and at most one of VIEW_SETUPS."""
        view = next((VIEW_SETUPS[name]["view"] for name in names if name in VIEW_SETUPS), None)
        return cls(tuple(s for s in _SLOTS if s in names or (s == "view" and view)), view)

    @classmethod
    def of(cls, options: ViewOptions) -> "Arrangement":
        shown = tuple(slot for slot in _SLOTS if slot not in options.hidden) or ("boundary",)
        slots = (options.maximised,) if options.maximised else shown
        return cls(slots, options.view if "view" in slots else None)


class PanelArea(QWidget):
    def __init__(self, controller: Controller, fixed: Arrangement | None = None) -> None:
        """Without a `fixed` arrangement, it follows the view options."""
        super().__init__()
        self._controller, self._fixed = controller, fixed
        self.boundary_width: int | None = None  # None is a fixed share of this area's width
        self.views, self.boundary = ViewStack(controller), BoundaryPanel(controller)
        self._pictures: PicturesPanel | None = None
        self.tiles, self.run_bar = RunTiles(controller), RunBar(controller)
        self.loss, self.gradients = LossPanel(controller), GradientPanel(controller)
        self.slots: dict[Slot, QWidget] = {
            "view": self.views,
            "loss": self.loss,
            "gradients": self.gradients,
            "boundary": self.boundary,
        }
        tip = _("There is no room for this chart. Click to maximise it.")
        button = partial(tool_button, symbol="chart-line", with_text=True)
        self.chart_buttons = {
            slot: button(_(PLOTS[slot]), tip, partial(controller.view.maximise, slot))
            for slot in _CHARTS
        }
        self.strip = boxed(row(*self.chart_buttons.values(), STRETCH))
        paper_behind(self.strip)
        results = (self.run_bar, self.boundary, self.tiles)
        for widget in (self.views, self.strip, self.loss, self.gradients, *results):
            widget.setParent(self)
        controller.view.changed.connect(self.arrange)
        controller.changed.connect(self.arrange)

    @property
    def pictures(self) -> PicturesPanel:
        """It takes the boundary's place, and is built when it is first needed."""
        if self._pictures is None:
            self._pictures = PicturesPanel(self._controller)
            self._pictures.setParent(self)
        return self._pictures

    @property
    def on_screen(self) -> Arrangement:
        slots = tuple(slot for slot, widget in self.slots.items() if not widget.isHidden())
        return Arrangement(slots, self._controller.view.options.view if "view" in slots else None)

    def minimumSizeHint(self) -> QSize:
        return QSize(theme().px(520), theme().px(300))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def arrange(self) -> None:
        options = self._controller.view.options
        self.slots["boundary"] = self._result()
        shown, view = self._fixed or Arrangement.of(options)
        spared = view == "network" and "boundary" in shown and self._plot_is_wasted()
        self.views.plot_button.setVisible(spared)
        if spared:
            shown = tuple(slot for slot in shown if slot != "boundary")
        if view:
            self.views.show_view(view)
        places = self._places(shown, view)
        self.boundary.beside_network = view == "network"
        for slot, button in self.chart_buttons.items():
            button.setVisible(slot in shown)
        results = filter(None, (self.boundary, self._pictures, self.tiles, self.run_bar))
        for widget in (*self.slots.values(), *results, self.strip):
            if widget not in places:
                if (focused := self.window().focusWidget()) and widget.isAncestorOf(focused):
                    focused.clearFocus()  # or the next control would get it, as if by Tab
                widget.hide()
        for widget, place in places.items():
            widget.setGeometry(place)
            widget.show()

    def _result(self) -> QWidget:
        controller = self._controller
        if controller.clock.lineup.several and controller.view.options.side_by_side:
            return self.tiles
        return self.pictures if controller.run.dataset.picture else self.boundary

    def _offers_runs(self) -> bool:
        controller = self._controller
        if self._fixed or not controller.clock.lineup.several:
            return False
        return not (controller.locks.locked("other runs") or for_audience(controller))

    def _plot_is_wasted(self) -> bool:
        """On the one point of a book's example, but not on the first that somebody draws."""
        controller, dataset = self._controller, self._controller.run.dataset
        if (
            self._fixed
            or controller.view.options.lone_point_plotted
            or controller.document.in_lesson
        ):
            return False
        if (
            controller.clock.lineup.several
            or len(dataset) != 1
            or dataset.recipe
            or dataset.picture
        ):
            return False
        return not dataset.drawn[0] or len(dataset.target_names) > 1

    def _places(self, shown: Sequence[Slot], view: str | None) -> dict[QWidget, QRect]:
        px, rest = theme().px, self.rect()
        places: dict[QWidget, QRect] = {}
        charts = [self.slots[slot] for slot in _CHARTS if slot in shown]
        if "boundary" in shown:
            width = self.boundary_width or round(0.45 * self.width())
            if "view" not in shown:
                width = max(width, round(0.55 * self.width())) if charts else self.width()
            result = QRect(rest.width() - width, 0, width, rest.height())
            if self._offers_runs():
                places[self.run_bar] = QRect(result.left(), 0, width, px(run_bar.HEIGHT))
                result.setTop(px(run_bar.HEIGHT))
            places[self.slots["boundary"]] = result
            rest.setWidth(rest.width() - width - _GAP)
        if view:
            height = max(px(_LEAST_CHART), round(0.215 * rest.height())) if charts else -_GAP
            least = self.views.panel(view).least_height()
            squeezed = rest.height() - height - _GAP - px(HEADER) < least
            if charts and squeezed and not self._fixed:
                charts, height = [self.strip], px(_STRIP)
            places[self.views] = rest.adjusted(0, 0, 0, -height - _GAP)
            rest.setTop(rest.height() - height)
        stacked = "view" not in shown and rest.width() < 1.6 * rest.height()
        for k, chart in enumerate(charts):
            span = ((rest.height() if stacked else rest.width()) + _GAP) // len(charts)
            size = (rest.width(), span - _GAP) if stacked else (span - _GAP, rest.height())
            corner = (0, k * span) if stacked else (k * span, rest.top())
            places[chart] = QRect(*corner, *size)
        return places
