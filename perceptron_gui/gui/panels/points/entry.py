"""Fields for typing a new point, and the drop-down for a point's class."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QAbstractItemModel
from PySide6.QtWidgets import QComboBox, QStyleOptionViewItem, QWidget

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.formatting import class_label
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    NumberField,
    drop_down,
    explain,
    fill,
    parse_number,
    push_button,
    row,
)
from perceptron_gui.gui.panel_parts.table import MOST_TYPED, CellDelegate, Index
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.i18n import _


class PointEntry(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.fields: list[NumberField] = []  # one for each column and each target
        self._invited: Dataset | None = None
        self.class_box = drop_down(_("Class"), _("The class of the new point."))
        self.class_box.setMaximumWidth(theme().px(130))
        tip = _("Add the typed point. Enter does the same.")
        self.add_button = push_button(_("Add point"), tip, self._add)
        self._row = row(self.class_box, self.add_button, STRETCH)
        self.setLayout(self._row)
        controller.editor.experiment_replaced.connect(self._start_afresh)

    def show_dataset(self, dataset: Dataset) -> None:
        titles = (*dataset.columns, *dataset.target_names)
        typed = len(dataset.columns) <= MOST_TYPED and len(dataset.target_names) <= MOST_TYPED // 2
        self.add_button.setVisible(typed)
        self.class_box.setVisible(typed and not dataset.regression)
        self._keep_fields(len(titles) if typed else 0)
        if self.fields and dataset.title and not len(dataset) and dataset is not self._invited:
            self._invited = dataset  # a blank example waits for its first number
            self.fields[0].show()
            self.fields[0].setFocus()
        for field, name in zip(self.fields, titles, strict=False):
            field.setPlaceholderText(name)
            explain(field, _("The new point's {name}").format(name=name))
        names = [class_label(label) for label in dataset.classes]
        fill(self.class_box, names, min(max(0, self.class_box.currentIndex()), len(names) - 1))

    def _start_afresh(self) -> None:
        self._clear_fields()
        self.class_box.setCurrentIndex(0)

    def _clear_fields(self) -> None:
        for field in self.fields:
            field.clear()

    def _keep_fields(self, count: int) -> None:
        while len(self.fields) > count:
            self.fields.pop().deleteLater()
        while len(self.fields) < count:
            field = NumberField()
            field.setMinimumWidth(theme().px(30))
            field.setMaximumWidth(theme().px(100))
            field.returnPressed.connect(self._add)
            self._row.insertWidget(len(self.fields), field, 9)
            self.fields.append(field)
            for before, after in pairwise([*self.fields, self.class_box, self.add_button]):
                QWidget.setTabOrder(before, after)

    def _add(self) -> None:
        controller = self._controller
        numbers = []
        with controller.showing_refusals():
            for field in self.fields:
                field.setFocus()  # so that it stays in the one that needs attention
                field.selectAll()
                if not field.text().strip():
                    return
                numbers.append(parse_number(field.text()))
            dataset = controller.run.dataset
            columns = len(dataset.columns)
            label = numbers[columns:] if dataset.regression else self.class_box.currentIndex()
            if controller.edit_points(dataset.added(numbers[:columns], label)):
                controller.selection.choose(len(controller.run.dataset) - 1)
                self._clear_fields()
                self.fields[0].setFocus()


class ClassDelegate(CellDelegate):
    """Edits a cell by choosing among `names`."""

    names: Sequence[str] = ()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        box = QComboBox(parent)
        box.addItems(list(self.names))
        box.setAccessibleName(_("Class"))
        box.activated.connect(self._on_choice)
        return box

    def setEditorData(self, editor: Any, index: Index) -> None:
        editor.setCurrentText(index.data())

    def setModelData(self, editor: Any, model: QAbstractItemModel, index: Index) -> None:
        if editor.currentText() != index.data():
            model.setData(index, editor.currentText())

    def _on_choice(self) -> None:
        self.finish(self.sender())
