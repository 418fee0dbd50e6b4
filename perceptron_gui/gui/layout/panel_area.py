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
_GAP = 6  # pixels, here and below
_STRIP = 26  # the height of the buttons that stand for charts without room
_LEAST_CHART = 112
_CHART_SHARE = 0.215  # of the height
_BOUNDARY_SHARE = 0.45  # of the width
_BOUNDARY_SHARE_WITHOUT_VIEW = 0.55
_WIDE = 1.6  # times as wide as high, from which two charts stand side by side
_CHARTS: tuple[Slot, ...] = ("loss", "gradients")
_SLOTS: tuple[Slot, ...] = ("view", *_CHARTS, "boundary")


class Arrangement(NamedTuple):
    slots: tuple[Slot, ...]
    view: str | None

    @classmethod
    def named(cls, names: Sequence[str]) -> "Arrangement":
        """From keys of PLOTS, and at most one of VIEW_SETUPS."""
        view = next((VIEW_SETUPS[name]["view"] for name in names if name in VIEW_SETUPS), None)
        wanted = {*names, "view"} if view else set(names)
        return cls(tuple(slot for slot in _SLOTS if slot in wanted), view)

    @classmethod
    def of(cls, options: ViewOptions) -> "Arrangement":
        shown = tuple(slot for slot in _SLOTS if slot not in options.hidden) or ("boundary",)
        slots = (options.maximised,) if options.maximised else shown
        return cls(slots, options.view if "view" in slots else None)

    @classmethod
    def as_in_window(cls, controller: Controller) -> "Arrangement":
        arrangement = cls.of(controller.view.options)
        return arrangement.without("boundary") if _spares_the_plot(controller) else arrangement

    def without(self, *slots: Slot) -> "Arrangement":
        """Unless nothing would be left."""
        return self._replace(slots=tuple(s for s in self.slots if s not in slots) or self.slots)


def _spares_the_plot(controller: Controller) -> bool:
    """The network takes its room on a book's one point, but not on the first that is drawn."""
    options, dataset = controller.view.options, controller.run.dataset
    shown, view = Arrangement.of(options)
    if view != "network" or "boundary" not in shown or options.lone_point_plotted:
        return False
    if controller.document.in_lesson or controller.clock.lineup.several:
        return False
    if len(dataset) != 1 or dataset.recipe or dataset.picture:
        return False
    return not dataset.drawn[0] or len(dataset.target_names) > 1


class PanelArea(QWidget):
    def __init__(self, controller: Controller, fixed: Arrangement | None = None) -> None:
        """Without a `fixed` arrangement, it follows the view options."""
        super().__init__()
        self._controller = controller
        self._fixed = fixed
        self.boundary_width: int | None = None  # None is a fixed share of this area's width
        self.views = ViewStack(controller)
        self.boundary = BoundaryPanel(controller)
        self._pictures: PicturesPanel | None = None
        self.tiles = RunTiles(controller)
        self.run_bar = RunBar(controller)
        self.loss = LossPanel(controller)
        self.gradients = GradientPanel(controller)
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
        spared = not self._fixed and _spares_the_plot(self._controller)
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
                focused = self.window().focusWidget()
                if focused and widget.isAncestorOf(focused):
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

    def _explains_to_a_class(self, view: str) -> bool:
        """Then the diagram needs the room of the charts, to be read from the back."""
        controller = self._controller
        return (
            view == "network" and bool(controller.view.options.phase) and for_audience(controller)
        )

    def _places(self, shown: Sequence[Slot], view: str | None) -> dict[QWidget, QRect]:
        px = theme().px
        rest = self.rect()
        places: dict[QWidget, QRect] = {}
        charts = [self.slots[slot] for slot in _CHARTS if slot in shown]
        if "boundary" in shown:
            width = self._result_width("view" in shown, bool(charts))
            result = QRect(rest.width() - width, 0, width, rest.height())
            if self._offers_runs():
                places[self.run_bar] = QRect(result.left(), 0, width, px(run_bar.HEIGHT))
                result.setTop(px(run_bar.HEIGHT))
            places[self.slots["boundary"]] = result
            rest.setWidth(rest.width() - width - _GAP)
        if view and not charts:
            places[self.views] = rest
        elif view:
            height = max(px(_LEAST_CHART), round(_CHART_SHARE * rest.height()))
            left_for_view = rest.height() - height - _GAP - px(HEADER)
            cramped = left_for_view < self.views.panel(view).least_height()
            if not self._fixed and (cramped or self._explains_to_a_class(view)):
                charts = [self.strip]
                height = px(_STRIP)
            places[self.views] = rest.adjusted(0, 0, 0, -height - _GAP)
            rest.setTop(rest.height() - height)
        stacked = "view" not in shown and rest.width() < _WIDE * rest.height()
        for k, chart in enumerate(charts):
            places[chart] = _part_of(rest, k, len(charts), stacked)
        return places

    def _result_width(self, beside_view: bool, beside_charts: bool) -> int:
        usual = self.boundary_width or round(_BOUNDARY_SHARE * self.width())
        if beside_view:
            return usual
        if beside_charts:
            return max(usual, round(_BOUNDARY_SHARE_WITHOUT_VIEW * self.width()))
        return self.width()


def _part_of(room: QRect, index: int, count: int, stacked: bool) -> QRect:
    """One of `count` equal parts, which stand side by side unless they are `stacked`."""
    if stacked:
        span = (room.height() + _GAP) // count
        return QRect(room.left(), room.top() + index * span, room.width(), span - _GAP)
    span = (room.width() + _GAP) // count
    return QRect(room.left() + index * span, room.top(), span - _GAP, room.height())
