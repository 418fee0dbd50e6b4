"""Figures about a group of points: each column's spread, and how well the points are predicted."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.boundary.confusion import confusion_matrix, precision_and_recall
from perceptron_gui.analysis.explain.notation import NEARLY_ZERO, short
from perceptron_gui.analysis.explain.round_off import NEGLIGIBLE
from perceptron_gui.core.arrays import Bools, Ints
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.magnitudes import standard_deviation
from perceptron_gui.core.tasks import r2_score, rmse_score
from perceptron_gui.formatting import figure, percent, r_squared
from perceptron_gui.gui.kit.theme import CLASS_COLOURS, faded, theme
from perceptron_gui.gui.kit.widgets import Readout, column, drop_down, fill, label, row
from perceptron_gui.gui.panel_parts.table import LazyTable
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _


def _groups(dataset: Dataset) -> dict[str, Bools]:
    groups = {
        _("All points"): np.ones(len(dataset), dtype=bool),
        _("Training points"): dataset.training,
        _("Validation points"): dataset.validating,
    }
    if dataset.test_title:
        groups[_("Test points")] = dataset.testing
    return groups


class Statistics(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._shown: tuple[Dataset, NDArray[Any] | None] | None = None
        self._spreads_for: object = None
        tip = _(
            "The statistics and the confusion matrix use these points. "
            "Standardising uses the mean and standard deviation of the training points."
        )
        self.group_box = drop_down(_("Points to count"), tip)
        self.counts = Readout()
        self.heading = label(role="heading")
        self.accuracy = Readout(theme().muted, right=True)
        self.spreads = LazyTable(controller, _("Mean and standard deviation of each column"))
        tip = _(
            "Rows are true classes, and columns are predicted classes. Recall is the share of a "
            "class that is found. Precision is the share of its predictions that are right."
        )
        self.confusion = LazyTable(controller, _("Confusion matrix"), tip, narrowest=48)
        self.errors = LazyTable(controller, _("Errors"), narrowest=70)
        tables = self.confusion, self.errors, self.spreads
        for table in tables:
            table.setSelectionMode(table.SelectionMode.NoSelection)
        counts = row(self.group_box, self.counts, spacing=12)
        head = row(self.heading, self.accuracy)
        self.setLayout(column(counts, head, *tables, stretch=(0, 0, 3, 1, 2)))
        self.group_box.activated.connect(self._render)
        controller.editor.experiment_replaced.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        self.group_box.setCurrentIndex(0)
        self._render()

    def show_points(self, dataset: Dataset, predicted: NDArray[Any] | None) -> None:
        """`predicted` is None until the frame for an edit arrives."""
        self._shown = dataset, predicted
        names = list(_groups(dataset))
        chosen = self.group_box.currentIndex()
        fill(self.group_box, names, chosen if 0 <= chosen < len(names) else 0)
        self._render()

    def _render(self) -> None:
        if not self._shown:
            return
        dataset, predicted = self._shown
        group = list(_groups(dataset).values())[self.group_box.currentIndex()]
        self.heading.setText(_("Errors") if dataset.regression else _("Confusion matrix"))
        self.confusion.setVisible(not dataset.regression)
        self.errors.setVisible(dataset.regression)
        self._show_counts(dataset, group)
        self.spreads.setVisible(not dataset.picture)  # a list of pixels says nothing
        wanted = (dataset, self.group_box.currentIndex())
        if not dataset.picture and self._spreads_for != wanted:
            self._spreads_for = wanted
            self._show_spreads(dataset, group)
        if predicted is None:
            return
        if dataset.regression:
            self._show_errors(dataset, dataset.labels[group], predicted[group])
        else:
            names = dataset.class_names
            matrix = confusion_matrix(dataset.labels[group], predicted[group], len(names))
            self._show_confusion(names, matrix)

    def _show_counts(self, dataset: Dataset, group: Bools) -> None:
        if dataset.regression:
            self.counts.setText(_("Points: {count:,}").format(count=np.count_nonzero(group)))
            return
        counts = np.bincount(dataset.labels[group], minlength=len(dataset.classes))
        named = list(zip(CLASS_COLOURS, dataset.class_names, counts, strict=False))
        versions = [
            [(colour, text.format(name=name, count=count)) for colour, name, count in named]
            for text in (_("Class {name}: {count:,}"), "{name}: {count:,}", "{count:,}")
        ]
        self.counts.set_entries(*versions)

    def _show_spreads(self, dataset: Dataset, group: Bools) -> None:
        names = (*dataset.columns, *dataset.target_names)
        columns = [*dataset.points.T, *(dataset.labels.T if dataset.regression else ())]

        @cache  # only the rows in view are ever worked out
        def cell(row: int, column: int) -> str:
            if column == 0:
                return names[row]
            if not group.any():
                return "–"
            values = columns[row][group]
            result = float(values.mean() if column == 1 else standard_deviation(values))
            cancelled = 0 < abs(result) < NEGLIGIBLE * np.abs(values).mean()
            return NEARLY_ZERO if cancelled else short(result)

        self.spreads.show_cells([_("Column"), _("Mean"), _("Standard deviation")], len(names), cell)

    def _show_errors(self, dataset: Dataset, true: NDArray[Any], predicted: NDArray[Any]) -> None:
        def cell(row: int, column: int) -> str:
            if column == 0:
                return dataset.target_names[row]
            pair = predicted[:, [row]], true[:, [row]]
            if column == 1:
                return figure(float(rmse_score(*pair)))
            return r_squared(float(r2_score(*pair)))

        self.accuracy.setText("")
        self.errors.show_cells([_("Target"), _("RMSE"), _("R²")], len(dataset.target_names), cell)

    def _show_confusion(self, names: list[str], matrix: Ints) -> None:
        precision, recall = precision_and_recall(matrix)
        count = len(names)

        def cell(row: int, column: int) -> str:
            if column == 0:
                return names[row]
            if column <= count:
                return str(matrix[row, column - 1])
            return percent(precision[row] if column == count + 1 else recall[row])

        def shade(row: int, column: int) -> QColor | None:
            points = matrix[row, column - 1] if 0 < column <= count else 0
            if not points:
                return None
            colour = theme().good if row == column - 1 else theme().danger
            return faded(colour, 0.1 + 0.25 * points / matrix[row].sum())

        self.confusion.shade = shade
        header = [_("True ↓  Predicted →"), *names, _("Precision"), _("Recall")]
        self.confusion.show_cells(header, count, cell)
        right, total = int(matrix.trace()), int(matrix.sum())
        if not total:
            self.accuracy.setText("")
            return
        share = percent(right / total)
        text = _("{right:,} of {total:,} right ({share})")
        self.accuracy.setText(text.format(right=right, total=total, share=share), share)
