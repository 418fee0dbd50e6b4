"""The sortable table of a comparison, and its export."""

import math
import re
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.analysis.compare.comparison import Comparison
from perceptron_gui.analysis.compare.results import (
    FIELDS,
    CompareResult,
    column_title,
    csv_table,
    shown_fields,
)
from perceptron_gui.errors import UserError
from perceptron_gui.files.guard import check_output
from perceptron_gui.files.spreadsheet import write_csv
from perceptron_gui.files.system_errors import in_words
from perceptron_gui.gui.kit.dialogs import file_to_write, warn
from perceptron_gui.gui.kit.keys import ENTER_KEYS
from perceptron_gui.gui.kit.theme import faded
from perceptron_gui.gui.panel_parts.table import LEFT, LazyTable
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _


def _by_number(name: str) -> list[str | float]:
    """A sort key under which "Batch size 2" comes before "Batch size 10"."""
    parts = re.split(r"(\d+\.?\d*(?:e[+-]\d+)?)", name)
    return [float(part) if k % 2 else part for k, part in enumerate(parts)]


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def export_csv(
    parent: QWidget, controller: Controller, header: list[str], rows: list[list[Any]]
) -> None:
    if path := file_to_write(parent, _("Export CSV"), "comparison", {".csv": _("CSV table")}):
        try:
            check_output(path, ".csv", controller.document.tables)
            write_csv(path, header, rows)
        except (OSError, UserError) as error:
            warn(parent, _("Export CSV"), in_words(error))
        else:
            controller.notified.emit(_("Saved {name}.").format(name=path.name))


class ResultTable(LazyTable):
    """Signals and `order` give positions in the result, whatever the sorting."""

    picked = Signal(int)

    def __init__(self, controller: Controller) -> None:
        tip = _(
            "Click a row, or press Enter, to show its run. Click a heading, or press O, to sort."
        )
        super().__init__(controller, _("Compared runs"), tip, alignment=LEFT)
        self.result: CompareResult | None = None
        self.order: list[int] = []
        self.keys: list[str] = []
        self._records: list[dict[str, Any]] = []
        self._colours: Sequence[str] = ()
        self._chosen: int | None = None
        self._sorting: tuple[str, bool] | None = None  # a key, and whether descending
        self.shade = self._shade
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.sectionClicked.connect(self._toggle_sorting)
        self.clicked.connect(self._on_click)

    def show_result(
        self, result: CompareResult, colours: Sequence[str], chosen: int | None
    ) -> None:
        if type(result) is not type(self.result):
            self._sorting = None
        self.result = result
        self._colours = colours
        self._chosen = chosen
        self._records = result.records()
        self.keys = shown_fields(self._records)
        self._fill()

    def export(self) -> None:
        """The rows are in the table's present order."""
        if self.result:
            header, rows = csv_table(self.result)
            export_csv(self, self._controller, header, [rows[k] for k in self.order])

    def _shade(self, row: int, column: int) -> QColor | None:
        return None if column else faded(self._colours[self.order[row]], 0.25)

    def _fill(self) -> None:
        self.order = order = self._sorted()
        records, keys = self._records, self.keys

        def cell(row: int, column: int) -> str:
            return FIELDS[keys[column]].show(records[order[row]].get(keys[column]))

        self.meanings = [_(FIELDS[key].help) for key in keys]
        assert self.result
        self.show_cells([column_title(key, self.result) for key in keys], len(order), cell)
        if not self.hasFocus():
            self.choose(order.index(self._chosen) if self._chosen in order else None)
        key, descending = self._sorting or ("", False)
        direction = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(keys.index(key) if key in keys else -1, direction)

    def _sorted(self) -> list[int]:
        rows = list(range(len(self._records)))
        if not self._sorting:
            return rows
        key, descending = self._sorting
        if key == "loss" and isinstance(self.result, Comparison) and not self.result.same_scale:
            key = "log_loss" if "log_loss" in self._records[0] else "unexplained"
        elif key == "verdict":  # the ranges go in the order of their rates
            key = "lr"
        values: list[Any] = [record.get(key) for record in self._records]
        if key == "name":
            values = [_by_number(name) for name in values]
        missing = [k for k in rows if _is_missing(values[k])]
        present = [k for k in rows if k not in missing]
        return sorted(present, key=values.__getitem__, reverse=descending) + missing

    def _toggle_sorting(self, column: int) -> None:
        key = self.keys[column]
        was_ascending = self._sorting == (key, False)
        self._sorting = (key, was_ascending)
        self._fill()

    def _on_click(self, index: QModelIndex) -> None:
        self.picked.emit(self.order[index.row()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index, key = self.currentIndex(), event.key()
        if index.isValid() and key in ENTER_KEYS:
            self._on_click(index)
        elif index.isValid() and key == Qt.Key.Key_O and not event.modifiers().value:
            self._toggle_sorting(index.column())
        else:
            super().keyPressEvent(event)
