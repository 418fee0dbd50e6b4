"""The built-in data sets, each chosen by its picture."""

from functools import cache, partial

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from perceptron_gui.analysis.boundary.slices import Slice
from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.core.generators import GENERATORS, generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.settings import MAX_CLASSES, REGRESSION
from perceptron_gui.gui.kit.items import Marker, colour_codes, draw_markers
from perceptron_gui.gui.kit.tab_row import Tab, TabRow
from perceptron_gui.gui.kit.theme import CLASS_COLOURS, Theme, theme
from perceptron_gui.gui.kit.widgets import column, tool_button
from perceptron_gui.gui.state.built_in_points import empty_like
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _

_COLUMNS, _SIDE = 4, 49
_FLATTENED = 0.3  # how tall a set is drawn whose axes have very different scales


@cache
def _picture(name: str, side: int, t: Theme) -> QPixmap:
    dataset = generate(Recipe.of(name=name), 42)
    places = Slice(tuple(range(len(dataset.columns))), (), 0).places(dataset)
    low, high = Extent.around(places).corners
    shares = (places - (low + high) / 2) / (high - low) * (1.1, -1.1)
    if GENERATORS[name].scale != (1, 1):
        shares *= (1, _FLATTENED)
    picture = QPixmap(2 * side, 2 * side)
    picture.setDevicePixelRatio(2)
    picture.fill(Qt.GlobalColor.transparent)
    few, codes = len(dataset) < 10, colour_codes(dataset) * (len(dataset.columns) > 1)
    with QPainter(picture) as painter:
        for k in np.unique(codes).tolist():
            size = side / (6 if few else 11 if dataset.regression else 17)
            fill = CLASS_COLOURS[k] if k < MAX_CLASSES else Marker.of_class(k, size).fill
            dot = Marker("o", size, fill, None)
            draw_markers(painter, (shares[codes == k] + 0.5) * side, dot)
        if few:  # the three gates look much alike
            font = painter.font()
            font.setPixelSize(round(side / 4))
            painter.setFont(font)
            painter.setPen(t.muted)
            painter.drawText(0, 0, side, side, Qt.AlignmentFlag.AlignCenter, name.upper())
    return picture


class DataPictures(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, side = controller, theme().px(_SIDE)
        self.tasks = TabRow("phase")
        self.tasks.chosen.connect(self._choose_task)
        tip = _("Start with an empty plot, and click to add your own points.")
        self.draw_button = tool_button(_("Draw"), tip, self._draw, checkable=True)
        self.buttons: dict[str, QToolButton] = {}
        grid = QGridLayout()
        grid.setSpacing(3)
        for regression in (False, True):
            for k, name in enumerate(_names(regression)):
                title, choose = _(GENERATORS[name].title), partial(self._choose, name)
                button = tool_button(title, "", choose, checkable=True, role="picture")
                self.buttons[name] = button
                button.setIconSize(QSize(side - 6, side - 6))
                button.setFixedSize(side, side)
                grid.addWidget(button, *divmod(k, _COLUMNS))
        self.setLayout(column(self.tasks, grid))
        controller.changed.connect(self._follow)
        self._follow()

    def _choose(self, name: str) -> None:
        self._controller.loader.load_recipe(Recipe.of(name=name))
        self._follow()

    def _choose_task(self, regression: bool) -> None:
        if regression != self._controller.run.dataset.regression:
            self._choose(_names(regression)[0])

    def _draw(self) -> None:
        self._choose(empty_like(self._controller.run.dataset))

    def _follow(self) -> None:
        dataset, t = self._controller.run.dataset, theme()
        tabs = [
            Tab(False, _("Classification"), _("Predict each point's class."), "shape-outline"),
            Tab(True, _("Regression"), _("Predict a quantity."), "chart-scatter-plot"),
        ]
        self.tasks.show_tabs(tabs, dataset.regression)
        chosen, offered = dataset.recipe and dataset.recipe.name, _names(dataset.regression)
        self.draw_button.setChecked(chosen == empty_like(dataset))
        for name, button in self.buttons.items():
            button.setVisible(name in offered)
            button.setChecked(name == chosen)
            if name in offered and button.icon().isNull():
                button.setIcon(QIcon(_picture(name, t.px(_SIDE) - 6, t)))


def _names(regression: bool) -> list[str]:
    """The empty canvas has no picture."""
    kind = (name for name, each in GENERATORS.items() if (each.classes == REGRESSION) == regression)
    return [name for name in kind if len(GENERATORS[name].pattern(2)[0])]
