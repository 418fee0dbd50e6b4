"""The preview of a table: a scatter plot, the columns to use, and what was left out."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.errors import UserError
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.points import points_of
from perceptron_gui.files.tables.proposal import Choice, propose
from perceptron_gui.files.tables.values import tidy
from perceptron_gui.gui.kit.items import Marker, Markers
from perceptron_gui.gui.kit.plot import Plot
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    boxed,
    column,
    drop_down,
    explain,
    label,
    push_button,
    row,
)
from perceptron_gui.gui.panel_parts.table import LEFT, LazyTable
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.latest_job import LatestJob
from perceptron_gui.i18n import _

_MAX_PLOTTED = 4_000
_MAX_SHOWN_COLUMNS = 50  # beside the chosen ones
_MAX_SHOWN_TEXT = 40


class Preview(NamedTuple):
    table: Table
    choice: Choice
    numeric: tuple[Column, ...]  # what may be chosen as a feature
    dataset: Dataset | None
    dropped: int
    notes: tuple[str, ...]
    problem: str  # why there is no dataset
    unlabelled: Dataset | None = None  # the points to plot meanwhile


def preview_of(table: Table, **chosen: Column | None) -> Preview:
    """Everything slow that the dialog needs, for a background job."""
    choice = propose(table, **chosen)
    numeric = tuple(each for each in table.columns if each.numeric)
    try:
        dataset, dropped, notes = points_of(table, choice)
    except UserError as error:
        return Preview(
            table, choice, numeric, None, 0, table.notes, str(error), _unlabelled(choice)
        )
    return Preview(table, choice, numeric, dataset, len(dropped), notes, "")


def _unlabelled(choice: Choice) -> Dataset | None:
    if not choice.x or not choice.y:
        return None
    points = np.column_stack([choice.x.numbers, choice.y.numbers])
    points = points[~np.isnan(points).any(axis=1)]
    return Dataset.of(points, np.zeros(len(points), dtype=int), [0]) if len(points) else None


class ImportDialog(QDialog):
    imported = Signal(object)  # the Dataset

    def __init__(
        self, tables: list[Table], preview: Preview, controller: Controller, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._tables, self._preview = tables, preview
        self._job = LatestJob(self, controller.jobs)
        self.finished.connect(self.deleteLater)
        self.setWindowTitle(_("Import {name}").format(name=preview.table.title))
        self.sheet_box = _box(_("Sheet"), _("The sheet of the workbook to read."))
        self.sheet_box.addItems([table.sheet for table in tables])
        self.sheet_box.setCurrentIndex(0)
        self.sheet_box.activated.connect(self._on_sheet)
        self.boxes = {
            "x": _box(_("Across (x₁)"), _("The first feature: a column of numbers.")),
            "y": _box(_("Up (x₂)"), _("The second feature: a column of numbers.")),
            "label": _box(_("Label"), _("The column that gives each point's class.")),
        }
        for box in self.boxes.values():
            box.activated.connect(self._on_column)
        self.problem = label(role="error", wrap=True)
        self.legend = QListWidget()
        self.legend.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.legend.setIconSize(QSize(theme().px(14), theme().px(14)))
        explain(self.legend, _("Classes"), _("Each class and its number of points."))
        self.plot = Plot(" ", " ")
        self.plot.setAccessibleName(_("Scatter plot of the chosen columns"))
        self._markers: Markers = self.plot.add(Markers())
        tip = _("The cells as they stand in the file.")
        self.rows = LazyTable(controller, _("Rows of the table"), tip, alignment=LEFT)
        self.rows.horizontalHeader().setStretchLastSection(True)
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setPlaceholderText(_("The columns used, and the rows left out."))
        explain(self.notes, _("Notes"), _("The columns used, and the rows left out."))
        self.summary = label(role="heading")
        tip = _("Replace the present points with these.")
        self.import_button = push_button(_("Import"), tip, self.accept, "primary")
        self._lay_out()
        self._show(preview)
        self.import_button.setDefault(True)
        # Not on Import: it is disabled during a change, which would hand Enter to Cancel.
        self.boxes["label" if preview.problem else "x"].setFocus()

    @property
    def dataset(self) -> Dataset | None:
        """None while a choice is being worked out, or cannot be used."""
        return None if self._job.busy else self._preview.dataset

    def accept(self) -> None:
        if (dataset := self.dataset) is not None:
            self.hide()  # before any question about unsaved work
            self.imported.emit(dataset)
        super().accept()

    def _lay_out(self) -> None:
        px = theme().px
        cancel = push_button(_("Cancel"), _("Keep the present points."), self.reject)
        buttons = QDialogButtonBox()  # it puts them in the platform's order
        buttons.addButton(self.import_button, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(cancel, QDialogButtonBox.ButtonRole.RejectRole)
        sheet, *fields = (
            boxed(column(label(box.accessibleName(), "note"), box, spacing=2))
            for box in (self.sheet_box, *self.boxes.values())
        )
        side = boxed(column(sheet, *fields, self.problem, self.legend, spacing=px(8)))
        side.setFixedWidth(px(220))
        sheet.setHidden(len(self._tables) < 2)
        top = row(side, self.plot, spacing=px(12))
        below = row(self.rows, self.notes, spacing=px(12), stretch=(3, 2))
        for widget in (self.rows, self.notes):
            widget.setFixedHeight(px(160))
        foot = row(self.summary, STRETCH, buttons)
        self.setLayout(column(top, below, foot, spacing=px(12), margin=px(14), stretch=(1,)))
        room = self.screen().availableSize() * 0.9
        self.resize(min(px(900), room.width()), min(px(640), room.height()))

    def _on_sheet(self, index: int) -> None:
        self._work_out(self._tables[index], {})

    def _on_column(self) -> None:
        chosen: dict[str, Column | None] = {r: box.currentData() for r, box in self.boxes.items()}
        role = next(r for r, box in self.boxes.items() if box is self.sender())
        # A column has one role: the two features trade places, and otherwise another is proposed.
        for other in chosen:
            if other != role and chosen[other] is chosen[role]:
                swapped = "label" not in (role, other)
                chosen[other] = getattr(self._preview.choice, role) if swapped else None
        self._work_out(self._preview.table, chosen)

    def _work_out(self, table: Table, chosen: dict[str, Column | None]) -> None:
        self.import_button.setEnabled(False)
        for box in self.boxes.values():  # they list the columns of the sheet before
            box.setEnabled(table is self._preview.table)
        self._job.start(lambda progress: preview_of(table, **chosen), self._show)

    def _show(self, preview: Preview) -> None:
        self._preview = preview
        choice, dataset = preview.choice, preview.dataset
        labels = sorted(preview.table.columns, key=lambda each: each not in choice.candidates)
        for role, box in self.boxes.items():
            box.clear()
            box.setEnabled(True)
            offered = labels if role == "label" else preview.numeric
            for each in offered:
                box.addItem(each.name, each)
            current = getattr(choice, role)
            box.setCurrentIndex(offered.index(current) if current in offered else -1)
        self.problem.setText(preview.problem)
        self.problem.setVisible(bool(preview.problem))
        self.import_button.setEnabled(dataset is not None)
        summary = _("Points: {points:,} · Rows dropped: {dropped:,}")
        self.summary.setText(
            summary.format(points=len(dataset), dropped=preview.dropped) if dataset else ""
        )
        self.plot.set_labels(*(each.name if each else " " for each in (choice.x, choice.y)))
        notes = list(preview.notes)
        if (stride := self._show_points(preview)) > 1:
            message = _("This plot shows one point in {stride}. All of them will be imported.")
            notes.append(message.format(stride=stride))
        self.notes.setPlainText("\n".join(f"• {note}" for note in notes))
        self._show_rows(preview.table, choice)

    def _show_points(self, preview: Preview) -> int:
        """Returns how many points each one drawn stands for."""
        dataset = preview.dataset or preview.unlabelled
        self.legend.clear()
        self.plot.getPlotItem().setVisible(dataset is not None)
        if dataset is None:
            return 1
        t, groups = theme(), []
        size, stride = t.px(8 if len(dataset) < 1000 else 4), math.ceil(len(dataset) / _MAX_PLOTTED)
        for k, count in enumerate(dataset.class_counts):
            rows = np.flatnonzero(dataset.labels == k)[::stride]  # so that no class vanishes
            marker = Marker.of_class(k, size)
            if preview.dataset:
                swatch = QIcon(Marker.of_class(k, t.px(12)).pixmap())
                QListWidgetItem(swatch, f"{dataset.class_names[k]}  ({count:,})", self.legend)
            else:
                marker = marker._replace(fill=t.muted)
            groups.append((dataset.points[rows], marker))
        self._markers.set_markers(groups)
        self.plot.show_extent(Extent.around(dataset))
        return stride

    def _show_rows(self, table: Table, choice: Choice) -> None:
        chosen = (choice.x, choice.y, choice.label, *choice.candidates)
        shown = [c for k, c in enumerate(table.columns) if k < _MAX_SHOWN_COLUMNS or c in chosen]

        def cell(at: int, position: int) -> str:
            if position == 0:
                return str(table.lines[at])
            each = shown[position - 1]
            return tidy(each.rows[at][each.position][:_MAX_SHOWN_TEXT])

        self.rows.show_cells([_("Line"), *(each.name for each in shown)], len(table.lines), cell)


def _box(name: str, tip: str) -> QComboBox:
    box = drop_down(name, tip, 8)
    box.setPlaceholderText(_("Choose…"))
    return box
