"""The built-in data sets, each chosen by its picture."""

from functools import cache, partial
from typing import Literal

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from perceptron_gui.analysis.boundary.slices import Slice
from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.digits import load_digits
from perceptron_gui.core.examples import EXAMPLES
from perceptron_gui.core.generators import GENERATORS, generate
from perceptron_gui.core.pictures import INK
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.settings import MAX_CLASSES, REGRESSION
from perceptron_gui.gui.kit.items import Marker, colour_codes, draw_markers
from perceptron_gui.gui.kit.pixel_images import ink_image
from perceptron_gui.gui.kit.tab_row import Tab, TabRow
from perceptron_gui.gui.kit.theme import CLASS_COLOURS, Theme, theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    boxed,
    column,
    drop_down,
    label,
    row,
    tool_button,
)
from perceptron_gui.gui.state.built_in_points import empty_like
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _

Kind = Literal["classification", "regression", "pictures"]
_PAIR = "two-digits"  # the name of its button
_USUAL_PAIR = (3, 8)
_COLUMNS = 4
_SIDE = 50  # pixels of a button
_ICON_MARGIN = 6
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
    codes = colour_codes(dataset)
    if len(dataset.columns) == 1:  # a curve has one colour
        codes = np.zeros_like(codes)
    few = len(dataset) < 10
    dots_across = 11 if dataset.regression else 17
    size = side / (6 if few else dots_across)
    with QPainter(picture) as painter:
        for k in np.unique(codes).tolist():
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


@cache
def _digits_picture(digits: tuple[int, ...], t: Theme) -> QPixmap:
    """Four handwritten digits, two by two. The theme is given so that each has its own cache."""
    pictures, labels = load_digits()
    four = [pictures[np.flatnonzero(labels == digit)[k]] for k, digit in enumerate(digits)]
    sheet = np.block([four[:2], four[2:]]) / INK
    return QPixmap.fromImage(
        ink_image(sheet).scaled(160, 160, mode=Qt.TransformationMode.SmoothTransformation)
    )


def _kind_of(dataset: Dataset) -> Kind:
    if dataset.picture:
        return "pictures"
    return "regression" if dataset.regression else "classification"


class DataPictures(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.tasks = TabRow("phase", least_padding=4)
        self.tasks.setStyleSheet(f"font-size: {theme().px(12)}px")
        self.tasks.chosen.connect(self._choose_kind)
        tip = _("Start with no data, and draw your own.")
        self.draw_button = tool_button(_("Draw"), tip, self._draw, checkable=True)
        self.buttons: dict[str, QToolButton] = {}
        self._kinds: dict[str, Kind] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(3)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignLeft)
        for kind in ("classification", "regression"):
            for name in _names(kind == "regression"):
                self._add_button(kind, name, _(GENERATORS[name].title), Recipe.of(name=name))
        self._add_button("pictures", "digits", _("All ten digits"), Recipe.of(name="digits"))
        pair = Recipe.of(name="digits", digits=_USUAL_PAIR)
        self._add_button("pictures", _PAIR, _("Two digits, for a single neuron"), pair)
        self.pair = [drop_down(name, "") for name in (_("First digit"), _("Second digit"))]
        for box in self.pair:
            for digit in range(10):
                box.addItem(str(digit), digit)
            box.activated.connect(self._choose_pair)
        self._pair_row = boxed(row(self.pair[0], label(_("against")), self.pair[1], STRETCH))
        self.setLayout(column(self.tasks, self._grid, self._pair_row))
        controller.changed.connect(self._follow)
        self._follow()

    def _add_button(self, kind: Kind, name: str, title: str, recipe: Recipe) -> None:
        side = theme().px(_SIDE)
        place = list(self._kinds.values()).count(kind)
        button = tool_button(
            title, "", partial(self._choose, recipe), checkable=True, role="picture"
        )
        button.setIconSize(QSize(side - _ICON_MARGIN, side - _ICON_MARGIN))
        button.setFixedSize(side, side)
        self._grid.addWidget(button, *divmod(place, _COLUMNS))
        self.buttons[name] = button
        self._kinds[name] = kind

    def _choose(self, recipe: Recipe) -> None:
        with self._controller.showing_refusals():
            self._controller.loader.load_recipe(recipe)
        self._follow()

    def _choose_kind(self, kind: Kind) -> None:
        if kind != _kind_of(self._controller.run.dataset):
            first = next(name for name, each in self._kinds.items() if each == kind)
            self._choose(Recipe.of(name=first))

    def _choose_pair(self) -> None:
        self._choose(Recipe.of(name="digits", digits=[box.currentIndex() for box in self.pair]))

    def _draw(self) -> None:
        self._choose(Recipe.of(name=empty_like(self._controller.run.dataset)))

    def _follow(self) -> None:
        dataset = self._controller.run.dataset
        recipe = dataset.recipe
        kind = _kind_of(dataset)
        self.tasks.show_tabs(_tabs(), kind)
        chosen: str | None = recipe.name if recipe else None
        if recipe and len(recipe.digits) == 2:
            chosen = _PAIR
            for box, digit in zip(self.pair, recipe.digits, strict=True):
                box.setCurrentIndex(digit)
        self._pair_row.setVisible(chosen == _PAIR)
        self.draw_button.setChecked(chosen == empty_like(dataset))
        for name, button in self.buttons.items():
            offered = self._kinds[name] == kind
            button.setVisible(offered)
            button.setChecked(name == chosen)
            if offered and button.icon().isNull():
                button.setIcon(QIcon(_button_picture(name)))


def _button_picture(name: str) -> QPixmap:
    if name == _PAIR:
        return _digits_picture((3, 8, 8, 3), theme())
    if name == "digits":
        return _digits_picture((2, 7, 4, 9), theme())
    return _picture(name, theme().px(_SIDE) - _ICON_MARGIN, theme())


def _tabs() -> list[Tab]:
    pictures_tip = _("Read handwritten digits, or your own symbols.")
    return [
        Tab(
            "classification", _("Classification"), _("Predict each point's class."), "shape-outline"
        ),
        Tab("regression", _("Regression"), _("Predict a quantity."), "chart-scatter-plot"),
        Tab("pictures", _("Pictures"), pictures_tip, "grid"),
    ]


def _names(regression: bool) -> list[str]:
    """Of the sets of points. The empty canvas has no picture, and Examples offers its own sets."""
    in_examples = {example.recipe.name for example in EXAMPLES.values() if example.recipe}
    return [
        name
        for name, each in GENERATORS.items()
        if (each.classes == REGRESSION) == regression
        and len(each.pattern(2)[0])
        and name not in in_examples
    ]
