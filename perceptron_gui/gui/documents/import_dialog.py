"""The preview of a table: the role of each column, a scatter plot, and what was left out."""

import math
from typing import Any, get_args

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QComboBox,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from perceptron_gui.analysis.boundary.surfaces import Extent
from perceptron_gui.analysis.telling import explained
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.settings import TaskName
from perceptron_gui.files.pictures.picture_set import show_shape
from perceptron_gui.files.tables.layout import Table
from perceptron_gui.files.tables.proposal import Choice
from perceptron_gui.files.tables.text import ENCODINGS
from perceptron_gui.files.tables.values import tidy
from perceptron_gui.gui.documents.column_list import ColumnList
from perceptron_gui.gui.documents.dialog_parts import (
    TABLE_PATTERNS,
    Notes,
    PreviewDialog,
    file_filters,
    resize_within_screen,
)
from perceptron_gui.gui.documents.picture_samples import PictureSamples
from perceptron_gui.gui.documents.preview import Preview, Previewer, Wishes
from perceptron_gui.gui.kit.dialogs import file_to_open
from perceptron_gui.gui.kit.items import Marker, Markers
from perceptron_gui.gui.kit.plot import Plot
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    boxed,
    check_box,
    column,
    drop_down,
    explain,
    fill,
    label,
    row,
)
from perceptron_gui.gui.panel_parts.table import LEFT, LazyTable
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.latest_job import LatestJob
from perceptron_gui.i18n import NC_, _

_MAX_PLOTTED = 4_000
_MAX_SHOWN_COLUMNS = 50  # beside the label
_MAX_SHOWN_TEXT = 40
_TASKS = get_args(TaskName)


class ImportDialog(PreviewDialog):
    def __init__(
        self, previewer: Previewer, preview: Preview, controller: Controller, parent: QWidget
    ) -> None:
        super().__init__(preview.table.title, parent)
        self._previewer = previewer
        self._preview = preview
        self._wishes = Wishes()
        self._job = LatestJob(self, controller.jobs)
        tip = _("The column that holds each point's class or target value.")
        self.label_box = _box(_("Column to predict"), tip, self._on_label)
        tip = _("Classification predicts a class. Regression predicts a number.")
        self.task_box = _box(_("Task"), tip, self._on_task)
        self.task_box.addItems([_("Classification"), _("Regression")])
        tip = _("If each row holds the pixels of a picture: its width × its height.")
        self.shape_box = _box(_("Picture size"), tip, self._on_shape)
        self.samples = PictureSamples()
        tip = _("The sheet of the workbook to read.")
        self.sheet_box = _box(_("Sheet"), tip, self._on_sheet)
        fill(self.sheet_box, [table.sheet for table in preview.tables], 0)
        tip = _("Choose another encoding if the names of columns or classes look wrong.")
        self.encoding_box = _box(_("Encoding"), tip, self._on_encoding)
        detected = _("Automatic ({encoding})").format(encoding=preview.table.encoding)
        fill(self.encoding_box, [detected, *ENCODINGS], 0)
        tip = _("A second table with the same columns. Its points are used only for testing.")
        self.test_box = _box(_("Test file"), tip, self._on_test)
        self.problem = label(role="error", wrap=True)
        tip = _(
            "A gap gets the median, or the most common word, of the training points. "
            "Otherwise its row is dropped."
        )
        self.fill_box = check_box(_("Fill gaps from the training points"), tip, self._on_fill)
        self.columns = ColumnList()
        self.columns.input_ticked.connect(self._on_inputs)
        self.columns.target_ticked.connect(self._on_target)
        self.legend = QListWidget()
        self.legend.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.legend.setIconSize(QSize(theme().px(14), theme().px(14)))
        explain(self.legend, _("Classes"), _("Each class and its number of points."))
        self.plot = Plot(" ", " ")
        self.plot.setAccessibleName(_("Scatter plot of the chosen columns"))
        self._markers: Markers = self.plot.add(Markers())
        tip = _("The cells as they are written in the file.")
        self.rows = LazyTable(controller, _("Rows of the table"), tip, alignment=LEFT)
        self.rows.horizontalHeader().setStretchLastSection(True)
        self.notes = Notes(_("The columns used, and the rows left out."))
        self._lay_out()
        self._show(preview)
        self.import_button.setDefault(True)
        # Not on Import: it is disabled during a change, which would hand Enter to Cancel.
        choice = preview.choice
        if choice.labels and not choice.task:
            self.task_box.setFocus()
        else:
            self.label_box.setFocus()

    @property
    def dataset(self) -> Dataset | None:
        """None while a choice is being worked out, or cannot be used."""
        return None if self._job.busy else self._preview.dataset

    def _lay_out(self) -> None:
        px = theme().px
        buttons = self._buttons()
        boxes = (
            self.sheet_box,
            self.label_box,
            self.task_box,
            self.shape_box,
            self.test_box,
            self.encoding_box,
        )
        fields = {box: _under_its_name(box) for box in boxes}
        self.legend.setFixedWidth(px(130))
        self._shape_field = fields[self.shape_box]
        shown = row(self.plot, self.legend, self.samples)
        middle = row(self.columns, shown, spacing=px(12), stretch=(1, 1))
        below = row(self.rows, self.notes, spacing=px(12), stretch=(1, 1))
        foot = row(self.summary, STRETCH, buttons)
        head = row(*fields.values(), spacing=px(12))
        parts = (head, self.problem, middle, below, self.fill_box, foot)
        self.setLayout(column(*parts, spacing=px(10), margin=px(14), stretch=(0, 0, 2, 1)))
        fields[self.sheet_box].setHidden(len(self._preview.tables) < 2)
        fields[self.encoding_box].setHidden(not self._preview.table.encoding)
        resize_within_screen(self, 1040, 680)

    def _on_sheet(self, index: int) -> None:
        self._change(sheet=index, labels=(), task=None, switched={})

    def _on_encoding(self, index: int) -> None:
        encoding = ENCODINGS[index - 1] if index else None
        self._change(encoding=encoding, labels=(), task=None, switched={})

    def _on_label(self, index: int) -> None:
        if index < len(self._preview.roles):  # and not the entry for several
            self._change(labels=(index,), task=None)

    def _on_task(self, index: int) -> None:
        # A label that suits both tasks stays; in the place of another, one is proposed.
        table, labels = self._preview.table, self._preview.choice.labels
        stays = all(each.numeric for each in labels) or _TASKS[index] == "classification"
        places = tuple(map(table.columns.index, labels)) if stays else ()
        self._change(task=_TASKS[index], labels=self._wishes.labels or places)

    def _on_inputs(self, places: list[int], on: bool) -> None:
        usable = [k for k in places if self._preview.roles[k].may_be_input]
        self._change(switched={**self._wishes.switched, **dict.fromkeys(usable, on)})

    def _on_target(self, place: int, on: bool) -> None:
        shown = (k for k, role in enumerate(self._preview.roles) if role.is_label)
        targets = set(self._wishes.labels or shown)
        if on:
            targets.add(place)
        else:
            targets.discard(place)
        self._change(labels=tuple(sorted(targets)), task="regression")

    def _on_shape(self, index: int) -> None:
        shape = self._preview.shapes[index - 1] if index else None
        self._change(shape=shape, as_pictures=shape is not None)

    def _on_fill(self, on: bool) -> None:
        self._change(fill=on)

    def _on_test(self, index: int) -> None:
        if index == 0:
            self._change(test=None)
        elif index == self.test_box.count() - 1:
            path = file_to_open(self, file_filters(_("Tables"), TABLE_PATTERNS))
            self._change(test=path or self._wishes.test)

    def _change(self, **changes: Any) -> None:
        wishes = self._wishes = self._wishes._replace(**changes)
        self.import_button.setEnabled(False)
        if changes.keys() & {"sheet", "encoding"}:
            self._enable_columns(False)  # they list those of the table before
        previewer = self._previewer
        self._job.start(lambda progress: previewer.preview(wishes), self._show, self._unreadable)

    def _enable_columns(self, enabled: bool) -> None:
        for widget in (self.label_box, self.task_box, self.columns):
            widget.setEnabled(enabled)

    def _unreadable(self, cause: str) -> None:
        self._show(self._preview._replace(problem=cause, dataset=None, notes=()))
        self._enable_columns(False)

    def _show(self, preview: Preview) -> None:
        self._preview = preview
        choice, dataset = preview.choice, preview.dataset
        self._enable_columns(True)
        self._show_labels(preview)
        self.task_box.setCurrentIndex(_TASKS.index(choice.task) if choice.task else -1)
        self._show_test_file()
        self.columns.show_roles(preview.roles, choice.task == "regression")
        self._offer_filling(preview.fillable)
        self.problem.setText(preview.problem)
        self.problem.setVisible(bool(preview.problem))
        self.import_button.setEnabled(dataset is not None)
        self.summary.setText(_summary(dataset, preview.dropped) if dataset else "")
        self.legend.clear()
        self._show_pictures(preview)
        self.plot.getPlotItem().setVisible(dataset is not None)
        notes = list(preview.notes)
        if dataset and not dataset.picture:
            stride = self._show_points(dataset, preview.plotted)
            if stride > 1:
                message = _("This plot shows one point in {stride}. All of them will be imported.")
                notes.append(message.format(stride=stride))
        self.notes.show_notes(notes)
        self._show_rows(preview.table, choice)

    def _show_labels(self, preview: Preview) -> None:
        """Several targets get one entry of their own, after the columns."""
        names = [role.name for role in preview.roles]
        labels = [each.name for each in preview.choice.labels]
        chosen = ", ".join(labels)
        if len(labels) > 1:
            names.append(chosen)
        fill(self.label_box, names, names.index(chosen) if labels else -1)

    def _show_test_file(self) -> None:
        chosen = [self._wishes.test.name] if self._wishes.test else []
        fill(self.test_box, [_("No test file"), *chosen, _("Choose a file…")], 1 if chosen else 0)

    def _show_pictures(self, preview: Preview) -> None:
        """In the place of the scatter plot."""
        dataset = preview.dataset
        form = dataset.picture if dataset else None
        sizes = [_("Not a picture"), *map(show_shape, preview.shapes)]
        fill(self.shape_box, sizes, sizes.index(show_shape(preview.shape)) if preview.shape else 0)
        self._shape_field.setVisible(bool(preview.shapes))
        self.samples.setVisible(form is not None)
        self.plot.setVisible(form is None)
        self.legend.setVisible(bool(dataset and not dataset.regression and not form))
        if dataset and form:
            self.samples.show_dataset(dataset)

    def _offer_filling(self, rows: int) -> None:
        text = self.fill_box.accessibleName()
        if rows:
            message = _(
                "Keep the {count:,} rows with gaps, and fill the gaps from the training points"
            )
            text = message.format(count=rows)
        self.fill_box.setText(text)
        self.fill_box.setVisible(bool(rows) or self._wishes.fill)

    def _show_points(self, dataset: Dataset, plotted: tuple[int, ...]) -> int:
        """Returns how many points each one drawn stands for."""
        t = theme()
        size = t.px(8 if len(dataset) < 1000 else 4)
        stride = math.ceil(len(dataset) / _MAX_PLOTTED)
        names = [dataset.columns[k] for k in plotted]
        points = dataset.points[:, plotted]
        if dataset.regression or len(plotted) == 1:  # the label takes the vertical axis
            answers = dataset.labels[:, 0] if dataset.regression else dataset.labels
            across = int(np.argmax(explained(points, answers[:, None].astype(float))))
            names = [names[across], (dataset.target_names or [dataset.label_name])[0]]
            points = np.column_stack([points[:, across], answers])
        groups = []
        if dataset.regression:
            groups.append((points[::stride], Marker.of_class(0, size)._replace(fill=t.muted)))
        for k, count in enumerate(dataset.class_counts):
            rows = np.flatnonzero(dataset.labels == k)[::stride]  # so that no class vanishes
            swatch = QIcon(Marker.of_class(k, t.px(12)).pixmap())
            QListWidgetItem(swatch, f"{dataset.class_names[k]}  ({count:,})", self.legend)
            groups.append((points[rows], Marker.of_class(k, size)))
        self._markers.set_markers(groups)
        self.plot.set_labels(*names)
        self.plot.show_extent(Extent.around(points))
        return stride

    def _show_rows(self, table: Table, choice: Choice) -> None:
        chosen = (*choice.labels, *choice.candidates)
        shown = [c for k, c in enumerate(table.columns) if k < _MAX_SHOWN_COLUMNS or c in chosen]

        def cell(at: int, position: int) -> str:
            if position == 0:
                return str(table.lines[at])
            each = shown[position - 1]
            return tidy(each.rows[at][each.position][:_MAX_SHOWN_TEXT])

        self.rows.show_cells(
            [_(NC_("of a file", "Line")), *(each.name for each in shown)], len(table.lines), cell
        )


def _box(name: str, tip: str, activated: Any) -> QComboBox:
    box = drop_down(name, tip, 8)
    box.setPlaceholderText(_("Choose…"))
    box.activated.connect(activated)
    return box


def _under_its_name(box: QComboBox) -> QWidget:
    return boxed(column(label(box.accessibleName(), "note"), box, spacing=2))


def _summary(dataset: Dataset, dropped: int) -> str:
    tested = np.count_nonzero(dataset.testing)
    text = _("Points: {points:,} · Inputs: {inputs:,} · Rows dropped: {dropped:,}").format(
        points=len(dataset) - tested, inputs=len(dataset.columns), dropped=dropped
    )
    if tested:
        text += " · " + _("Test points: {count:,}").format(count=tested)
    return text
