"""The Data view: the data as a table to type in, its statistics and the confusion matrix."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor, QKeySequence, QShowEvent

from perceptron_gui.analysis.boundary.confusion import predictions
from perceptron_gui.analysis.explain.notation import fixed
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.gui.kit.keys import DELETE_KEYS
from perceptron_gui.gui.kit.theme import faded, theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    boxed,
    column,
    parse_number,
    row,
    show_name,
    tool_button,
)
from perceptron_gui.gui.panel_parts.option_controls import PageSwitch
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import ResponsivePanel
from perceptron_gui.gui.panel_parts.table import CellDelegate, LazyTable
from perceptron_gui.gui.panels.points.entry import ClassDelegate, PointEntry
from perceptron_gui.gui.panels.points.picture_cell import ROW_HEIGHT, PictureDelegate
from perceptron_gui.gui.panels.points.statistics import Statistics
from perceptron_gui.gui.state.clock import Compute
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.edits import with_value
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.i18n import N_, _

_PAGES = {
    "points-table": (N_("Table"), N_("Every point, to read or to edit.")),
    "statistics": (N_("Statistics"), N_("Means, and how well the points are predicted.")),
}
_ROOM_FOR_WORDS = 560  # pixels
_WIDE = 860  # a panel of this width shows both pages
_LONGEST_TYPED = 13  # characters of a number


class PointsPanel(ResponsivePanel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._dataset: Dataset | None = None
        self._predicted: NDArray[Any] | None = None  # None until the frame for an edit arrives
        self._pace = Pace()

        self.statistics = Statistics(controller)
        tip = _("Select a number and type a new one, or double-click a class.")
        self.table = LazyTable(controller, _("Table of points"), tip, narrowest=44)
        self._classes = ClassDelegate(self.table)
        self._pictures = PictureDelegate(self.table)
        self._delegates: dict[int, CellDelegate] = {}  # of the columns that have their own
        self._text_height = self.table.verticalHeader().defaultSectionSize()
        self.entry = PointEntry(controller)
        tip = _("Remove the selected points. Ctrl+Z brings them back.")
        self.remove_button = tool_button(
            _("Remove"), tip, self.remove_selected, symbol="trash-can-outline"
        )
        self.pages = PageSwitch(controller.view, _PAGES, self.arrange)
        self._top = boxed(row(self.pages, STRETCH))
        self._entry_row = boxed(row(self.entry, self.remove_button, stretch=(1,)))
        self.controls = [self._top, self._entry_row]
        self._list = boxed(column(self.table, self._entry_row))
        body = row(self._list, self.statistics, spacing=14, stretch=(3, 2))
        self.setLayout(column(self._top, body, margin=6))

        self.table.add_action(
            _("Remove"), [QKeySequence(key) for key in DELETE_KEYS], self.remove_selected
        )
        self.table.edited.connect(self._on_edit)
        self.table.row_chosen.connect(
            lambda row: controller.selection.choose(row, controller.run.dataset)
        )
        self.table.selectionModel().selectionChanged.connect(self._offer_removal)
        controller.selection.changed.connect(self._follow_selection)
        controller.changed.connect(self._follow_edit)

    def arrange(self) -> None:
        both = self.has_room(width=_WIDE)
        self.pages.setVisible(not both)
        self._list.setVisible(both or self.pages.current == "points-table")
        self.statistics.setVisible(both or self.pages.current == "statistics")
        show_name(self.remove_button, self.has_room(width=_ROOM_FOR_WORDS))
        self._render()

    def remove_selected(self) -> None:
        spans: Any = self.table.selectionModel().selection()
        if rows := [np.arange(span.top(), span.bottom() + 1) for span in spans]:
            self.controller.edit_points(self.controller.run.dataset.without(np.concatenate(rows)))

    def request(self) -> Compute:
        return _predict_newest

    def draw(self, frame: Frame, computed: Any) -> None:
        if self._predicted is None or not self._pace.skips(frame):
            self._dataset = frame.run.dataset
            self._predicted = computed
            self._render()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_edit()

    def _follow_edit(self) -> None:
        # A frame can take seconds. Until then, a row's number must not mean another point.
        if self.isVisible() and self._dataset is not self.controller.run.dataset:
            self._dataset = self.controller.run.dataset
            self._predicted = None
            self._render()

    def _follow_selection(self) -> None:
        if self.isVisible():
            self.table.choose(self.controller.selection.row_in(self.controller.run.dataset))

    def _offer_removal(self) -> None:
        self.remove_button.setEnabled(self.table.selectionModel().hasSelection())

    def _render(self) -> None:
        if (dataset := self._dataset) is None:
            return
        self._show_points(dataset, self._predicted)
        self.statistics.show_points(dataset, self._predicted)
        self.entry.show_dataset(dataset)

    def _show_points(self, dataset: Dataset, predicted: NDArray[Any] | None) -> None:
        """The point's number, its columns, its class or targets, their predictions, and its use."""
        names = dataset.class_names
        wrong = faded(theme().danger, 0.16)
        labels = [_("Class")]
        predicted_titles = [_("Predicted")]
        if dataset.regression:
            labels = list(dataset.target_names)
            predicted_titles = [_("Predicted {name}").format(name=name) for name in labels]
        inputs = _input_titles(dataset)
        first_label = 1 + len(inputs)
        first_prediction = first_label + len(labels)

        def label_at(values: NDArray[Any], row: int, k: int) -> str:
            return _coordinate(values[row, k]) if dataset.regression else names[int(values[row])]

        def cell(row: int, column: int) -> str:
            if column == 0:
                return str(row + 1)
            if column < first_label:
                return "" if dataset.picture else _coordinate(dataset.points[row, column - 1])
            if column < first_prediction:
                return label_at(dataset.labels, row, column - first_label)
            if column < first_prediction + len(labels):
                k = column - first_prediction
                return "…" if predicted is None else label_at(predicted, row, k)
            return _(dataset.set_name(row))

        def shade(row: int, column: int) -> QColor | None:
            judged = column == first_prediction and predicted is not None and not dataset.regression
            return wrong if judged and cell(row, column) != cell(row, first_label) else None

        self._classes.names = names
        self.table.shade = shade
        self._fit_cells(dataset, first_label)
        header = [_("Point"), *inputs, *labels, *predicted_titles, _("Used for")]
        editable = range(first_label if dataset.picture else 1, first_prediction)
        self.table.show_cells(header, len(dataset), cell, editable)
        self.table.choose(self.controller.selection.row_in(self.controller.run.dataset))
        self._offer_removal()

    def _fit_cells(self, dataset: Dataset, first_label: int) -> None:
        self._pictures.dataset = dataset
        delegates: dict[int, CellDelegate] = {1: self._pictures} if dataset.picture else {}
        if not dataset.regression:
            delegates[first_label] = self._classes
        if delegates == self._delegates:
            return
        for place in delegates.keys() | self._delegates.keys():
            self.table.setItemDelegateForColumn(
                place, delegates.get(place, self.table.itemDelegate())
            )
        self._delegates = delegates
        height = theme().px(ROW_HEIGHT) if dataset.picture else self._text_height
        self.table.verticalHeader().setDefaultSectionSize(height)

    def _on_edit(self, row: int, column: int, text: str) -> None:
        dataset = self.controller.run.dataset
        first_label = 1 + len(_input_titles(dataset))
        with self.controller.showing_refusals():
            if column < first_label:
                point = with_value(dataset.points[row], column - 1, parse_number(text))
                edited = dataset.moved(row, point)
            elif dataset.regression:
                targets = with_value(dataset.labels[row], column - first_label, parse_number(text))
                edited = dataset.relabelled(row, targets)
            else:
                edited = dataset.relabelled(row, dataset.class_names.index(text))
            self.controller.edit_points(edited)


def _input_titles(dataset: Dataset) -> tuple[str, ...]:
    return (_("Picture"),) if dataset.picture else dataset.columns


def _coordinate(value: float) -> str:
    """As it was typed or read from a file, unless it has more digits than anyone types."""
    exact = repr(float(value) + 0.0).removesuffix(".0")
    return exact.replace("-", "−") if len(exact) <= _LONGEST_TYPED else fixed(value)


def _predict_newest(frame: Frame) -> NDArray[Any]:
    """After a rewind, the frame's own predictions may be for older points."""
    points = frame.run.dataset.points
    if points is frame.problem.dataset.points:
        return frame.predicted
    return predictions(frame.problem, frame.run.state.parameters, points)
