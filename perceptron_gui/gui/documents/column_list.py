"""Every column of a table with its role, to tick on and off."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from perceptron_gui.gui.documents.preview import Role
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import explain, rich_tip
from perceptron_gui.i18n import _

INPUT, TARGET, ROLE = range(3)


class ColumnList(QTreeWidget):
    input_ticked = Signal(list, bool)  # the columns' places in the table, and the new state
    target_ticked = Signal(int, bool)

    def __init__(self) -> None:
        super().__init__()
        self.setHeaderLabels([_("Input"), _("Target"), _("Role")])
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.header().setSectionsMovable(False)
        self.header().setSectionResizeMode(TARGET, QHeaderView.ResizeMode.ResizeToContents)
        tip = _("Tick the columns to learn from. The space bar ticks or clears all selected rows.")
        explain(self, _("Columns"), tip)
        self.itemChanged.connect(self._on_change)

    def show_roles(self, roles: list[Role], regression: bool) -> None:
        """The selection and the scrolling stay while the columns do."""
        self.blockSignals(True)
        if [role.name for role in roles] != [item.text(INPUT) for item in self.entries()]:
            self.clear()
            self.addTopLevelItems([QTreeWidgetItem([role.name]) for role in roles])
            widest = max(self.fontMetrics().horizontalAdvance(role.name) for role in roles)
            self.setColumnWidth(INPUT, min(widest + theme().px(44), theme().px(190)))
        for item, role in zip(self.entries(), roles, strict=True):
            _tick(item, INPUT, role.is_input if role.may_be_input else None)
            _tick(item, TARGET, role.is_label if role.may_be_target else None)
            used = role.is_input or role.is_label
            font = item.font(ROLE)
            font.setBold(role.is_label)
            item.setText(ROLE, role.text)
            for place in (INPUT, ROLE):
                item.setFont(place, font)
                item.setForeground(place, QColor(theme().ink if used else theme().muted))
                item.setToolTip(place, rich_tip(role.name, role.text))
        self.setColumnHidden(TARGET, not regression)
        self.blockSignals(False)

    def entries(self) -> list[QTreeWidgetItem]:
        return [item for k in range(self.topLevelItemCount()) if (item := self.topLevelItem(k))]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        items = self.selectedItems()
        if event.key() == Qt.Key.Key_Space and items and self.currentColumn() != TARGET:
            any_on = any(item.checkState(INPUT) == Qt.CheckState.Checked for item in items)
            self.input_ticked.emit([self.indexOfTopLevelItem(item) for item in items], not any_on)
        else:
            super().keyPressEvent(event)

    def _on_change(self, item: QTreeWidgetItem, place: int) -> None:
        on = item.checkState(place) == Qt.CheckState.Checked
        index = self.indexOfTopLevelItem(item)
        if place == INPUT:
            self.input_ticked.emit([index], on)
        else:
            self.target_ticked.emit(index, on)


def _tick(item: QTreeWidgetItem, place: int, on: bool | None) -> None:
    """None takes the box away."""
    states = {None: None, True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}
    item.setData(place, Qt.ItemDataRole.CheckStateRole, states[on])
