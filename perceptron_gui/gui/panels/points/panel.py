"""The Points view: the data as a table to type in, its statistics and the confusion matrix."""

from typing import Any

import numpy as np
from PySide6.QtGui import QColor, QKeySequence

from perceptron_gui.analysis.boundary.confusion import confusion_matrix, predictions
from perceptron_gui.analysis.explain.notation import fixed, short
from perceptron_gui.core.arrays import Bools, Ints
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.formatting import percent
from perceptron_gui.gui.kit.switch import Switch
from perceptron_gui.gui.kit.theme import CLASS_COLOURS, faded, theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    Readout,
    boxed,
    column,
    drop_down,
    label,
    parse_number,
    row,
    show_name,
    tool_button,
)
from perceptron_gui.gui.panel_parts.pace import Pace
from perceptron_gui.gui.panel_parts.panel import ResponsivePanel
from perceptron_gui.gui.panel_parts.table import LazyTable
from perceptron_gui.gui.panels.points.entry import ClassDelegate, PointEntry, edit_dataset
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.trainer import Compute
from perceptron_gui.i18n import N_, _

_GROUPS = (N_("All points"), N_("Training points"), N_("Validation points"))
_PAGES = {
    "table": (N_("Table"), N_("Every point, to read or to edit.")),
    "statistics": (N_("Statistics"), N_("Class counts, means and the confusion matrix.")),
}
_ROOM_FOR_WORDS, _WIDE = 560, 860  # pixels; a wide panel shows both pages
_CLASS, _PREDICTED, _SET = 3, 4, 5  # columns, after the point's number and its coordinates


class PointsPanel(ResponsivePanel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._dataset: Dataset | None = None
        self._predicted: Ints | None = None  # None until the frame for an edit arrives
        self._pace = Pace()

        self.group_box = drop_down(
            _("Points to count"),
            _(
                "The points behind the statistics and the confusion matrix. "
                "Standardising uses the mean and standard deviation of the training points."
            ),
        )
        self.group_box.addItems([_(name) for name in _GROUPS])
        self.counts, self.spreads = Readout(), [Readout(), Readout()]
        self.table = LazyTable(
            controller,
            _("Table of points"),
            _("Type over a coordinate, or double-click a class."),
            44,
        )
        self._classes = ClassDelegate(self.table)
        self.table.setItemDelegateForColumn(_CLASS, self._classes)
        self.entry = PointEntry(controller)
        self.remove_button = tool_button(
            _("Remove"),
            _("Remove the selected points. Ctrl+Z brings them back."),
            self.remove_selected,
            symbol="trash-can-outline",
            with_text=True,
        )
        self.accuracy = Readout(theme().muted, right=True)
        self.confusion = LazyTable(
            controller,
            _("Confusion matrix"),
            _("A row for each true class, a column for each predicted class."),
            56,
        )
        self.confusion.verticalHeader().setDefaultSectionSize(theme().px(30))
        self.confusion.setSelectionMode(self.confusion.SelectionMode.NoSelection)
        self.pages = Switch(_PAGES, self.arrange)
        self._top = boxed(row(self.pages, STRETCH))
        self._entry_row = boxed(row(self.entry, self.remove_button, stretch=(1,)))
        self.controls = [self._top, self._entry_row]
        self._lay_out()

        self.table.add_action(_("Remove"), QKeySequence.StandardKey.Delete, self.remove_selected)
        self.group_box.currentIndexChanged.connect(self._render)
        self.table.edited.connect(self._on_edit)
        self.table.row_chosen.connect(lambda row: controller.select(row, controller.run.dataset))
        self.table.selectionModel().selectionChanged.connect(self._offer_removal)
        controller.selection_changed.connect(self._follow_selection)
        controller.changed.connect(self._follow_edit)

    def _lay_out(self) -> None:
        self._list = boxed(column(self.table, self._entry_row))
        heading = row(label(_("Confusion matrix"), "heading"), self.accuracy)
        counts = row(self.group_box, self.counts, spacing=12)
        self._statistics = boxed(column(counts, *self.spreads, heading, self.confusion))
        body = row(self._list, self._statistics, spacing=14, stretch=(3, 2))
        self.setLayout(column(self._top, body, margin=6))

    def arrange(self) -> None:
        both = self.has_room(width=_WIDE)
        self.pages.setVisible(not both)
        self._list.setVisible(both or self.pages.current == "table")
        self._statistics.setVisible(both or self.pages.current == "statistics")
        show_name(self.remove_button, self.has_room(width=_ROOM_FOR_WORDS))
        self._render()

    def remove_selected(self) -> None:
        spans: Any = self.table.selectionModel().selection()
        if rows := [np.arange(span.top(), span.bottom() + 1) for span in spans]:
            edit_dataset(self.controller, lambda dataset: dataset.without(np.concatenate(rows)))

    def request(self) -> Compute:
        return _predict_newest

    def draw(self, frame: Frame, computed: Any) -> None:
        if self._predicted is None or not self._pace.skips(frame):
            self._dataset, self._predicted = frame.run.dataset, computed
            self._render()

    def _follow_edit(self) -> None:
        # A frame can take seconds. Until then, a row's number must not mean another point.
        if self.isVisible() and self._dataset is not self.controller.run.dataset:
            self._dataset, self._predicted = self.controller.run.dataset, None
            self._render()

    def _follow_selection(self) -> None:
        if self.isVisible():
            self.table.choose(self.controller.selected_in(self.controller.run.dataset))

    def _offer_removal(self) -> None:
        self.remove_button.setEnabled(self.table.selectionModel().hasSelection())

    def _render(self) -> None:
        if (dataset := self._dataset) is None:
            return
        self._show_points(dataset, self._predicted)
        validating = dataset.validating
        group = (np.ones_like(validating), ~validating, validating)[self.group_box.currentIndex()]
        self._show_statistics(dataset, group)
        if self._predicted is not None:
            names = dataset.class_names
            self._show_confusion(
                names, confusion_matrix(dataset.labels[group], self._predicted[group], len(names))
            )
        self.entry.show_dataset(dataset)

    def _show_points(self, dataset: Dataset, predicted: Ints | None) -> None:
        names, validating = dataset.class_names, dataset.validating
        wrong = faded(theme().danger, 0.16)

        def cell(row: int, column: int) -> str:
            if column == _SET:
                return _("validation") if validating[row] else _("training")
            if column == _PREDICTED:
                return "…" if predicted is None else names[int(predicted[row])]
            if column == _CLASS:
                return names[int(dataset.labels[row])]
            return _coordinate(dataset.points[row, column - 1]) if column else str(row + 1)

        def shade(row: int, column: int) -> QColor | None:
            judged = column == _PREDICTED and predicted is not None
            return wrong if judged and cell(row, _PREDICTED) != cell(row, _CLASS) else None

        self._classes.names, self.table.shade = names, shade
        header = [_("Point"), *dataset.columns, _("Class"), _("Predicted"), _("Used for")]
        self.table.show_cells(header, len(dataset), cell, (1, 2, _CLASS))
        self.table.choose(self.controller.selected_in(self.controller.run.dataset))
        self._offer_removal()

    def _show_statistics(self, dataset: Dataset, group: Bools) -> None:
        counts = np.bincount(dataset.labels[group], minlength=len(dataset.classes))
        named = list(zip(CLASS_COLOURS, dataset.class_names, counts, strict=False))
        self.counts.set_entries(
            *(
                [(colour, text.format(name=name, count=count)) for colour, name, count in named]
                for text in (_("Class {name}: {count:,}"), "{name}: {count:,}", "{count:,}")
            )
        )
        for readout, name, values in zip(
            self.spreads, dataset.columns, dataset.points.T, strict=False
        ):
            if not group.any():
                readout.setText(_("{name}: no points").format(name=name))
                continue
            figures = {"mean": short(values[group].mean()), "std": short(values[group].std())}
            texts = (
                _("{name}: mean {mean}, standard deviation {std}"),
                "{name}: μ {mean}, σ {std}",
            )
            readout.setText(*(text.format(name=name, **figures) for text in texts))

    def _show_confusion(self, names: list[str], matrix: Ints) -> None:
        def cell(row: int, column: int) -> str:
            return str(matrix[row, column - 1]) if column else names[row]

        def shade(row: int, column: int) -> QColor | None:
            if not column or not (count := matrix[row, column - 1]):
                return None
            colour = theme().good if row == column - 1 else theme().danger
            return faded(colour, 0.1 + 0.25 * count / matrix[row].sum())

        self.confusion.shade = shade
        self.confusion.show_cells([_("True ↓  Predicted →"), *names], len(names), cell)
        right, total = int(matrix.trace()), int(matrix.sum())
        figures = {"right": right, "total": total, "share": percent(right / max(1, total))}
        texts = (_("{right:,} of {total:,} right ({share})"), "{share}") if total else ("",)
        self.accuracy.setText(*(text.format(**figures) for text in texts))

    def _on_edit(self, row: int, column: int, text: str) -> None:
        def edit(dataset: Dataset) -> Dataset:
            if column == _CLASS:
                return dataset.relabelled(row, dataset.class_names.index(text))
            point = dataset.points[row].copy()
            point[column - 1] = parse_number(text)
            return dataset.moved(row, point)

        edit_dataset(self.controller, edit)


def _coordinate(value: float) -> str:
    """As it was typed or read from a file, unless it has more digits than anyone types."""
    exact = repr(float(value) + 0.0).removesuffix(".0")
    return exact.replace("-", "−") if len(exact) <= 13 else fixed(value)


def _predict_newest(frame: Frame) -> Ints:
    """After a rewind, the frame's own predictions may be for older points."""
    points = frame.run.dataset.points
    if points is frame.problem.dataset.points:
        return frame.predicted
    return predictions(frame.problem, frame.run.state.parameters, points)
