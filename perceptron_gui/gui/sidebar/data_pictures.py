"""The built-in data sets, each chosen by its picture."""

from functools import cache, partial

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QWidget

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.core.generators import GENERATORS, generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.gui.kit.items import Marker, draw_markers
from perceptron_gui.gui.kit.theme import CLASS_COLOURS, theme
from perceptron_gui.gui.kit.widgets import tool_button
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _

EMPTY = "empty"
_COLUMNS, _SIDE = 4, 49
_FLATTENED = 0.3  # how tall a set is drawn whose axes have very different scales


@cache
def _picture(name: str, side: int, ink: str) -> QPixmap:
    dataset = generate(Recipe.of(name=name), 42)
    low, high = np.reshape(Extent.around(dataset), (2, 2)).T
    shares = (dataset.points - (low + high) / 2) / (high - low) * (1.1, -1.1)
    if GENERATORS[name].scale != (1, 1):
        shares *= (1, _FLATTENED)
    picture = QPixmap(2 * side, 2 * side)
    picture.setDevicePixelRatio(2)
    picture.fill(Qt.GlobalColor.transparent)
    few = len(dataset) < 10
    with QPainter(picture) as painter:
        for k in range(len(dataset.classes)):
            dot = Marker("o", side / (6 if few else 17), CLASS_COLOURS[k], None)
            draw_markers(painter, (shares[dataset.labels == k] + 0.5) * side, dot)
        if few:  # the three gates look much alike
            font = painter.font()
            font.setPixelSize(round(side / 4))
            painter.setFont(font)
            painter.setPen(ink)
            painter.drawText(0, 0, side, side, Qt.AlignmentFlag.AlignCenter, name.upper())
    return picture


class DataPictures(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, side = controller, theme().px(_SIDE)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        self.buttons = {
            name: tool_button(_(generator.title), "", partial(self._choose, name), checkable=True)
            for name, generator in GENERATORS.items()
        }
        for k, (name, button) in enumerate(self.buttons.items()):
            if name != EMPTY:
                button.setProperty("role", "picture")
                button.setIcon(QIcon(_picture(name, side - 6, theme().muted)))
                button.setIconSize(QSize(side - 6, side - 6))
                button.setFixedSize(side, side)
                grid.addWidget(button, *divmod(k, _COLUMNS))
        controller.changed.connect(self._follow)
        self._follow()

    def _choose(self, name: str) -> None:
        self._controller.load_recipe(Recipe.of(name=name))
        self._follow()

    def _follow(self) -> None:
        recipe = self._controller.run.dataset.recipe
        for name, button in self.buttons.items():
            button.setChecked(recipe is not None and name == recipe.name)
