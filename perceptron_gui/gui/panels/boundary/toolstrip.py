"""The strip above the boundary: class chips and drawing tools."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QIcon, QResizeEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QInputDialog,
    QMenu,
    QSizePolicy,
    QSlider,
    QWidget,
    QWidgetAction,
)

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.settings import MAX_CLASSES
from perceptron_gui.formatting import class_label
from perceptron_gui.gui.kit.items import Marker
from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.gui.kit.widgets import (
    STRETCH,
    NumberField,
    Readout,
    attach_menu,
    boxed,
    explain,
    label,
    parse_number,
    row,
    show_name,
    tool_button,
)
from perceptron_gui.gui.panel_parts.locked_menus import LockedEntries, changes
from perceptron_gui.gui.panel_parts.option_controls import MaximiseButton, option_action
from perceptron_gui.gui.panels.boundary.drawing import can_draw, class_to_draw
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.view_options import ToolName
from perceptron_gui.i18n import N_, NC_, _


class Tool(NamedTuple):
    title: str
    icon: str
    key: str
    tip: str


TOOLS: dict[ToolName, Tool] = {
    "point": Tool(
        title=NC_("tool", "Point"),
        icon="cursor-default-click-outline",
        key="P",
        tip=N_("Click or drag to add points. The right button adds the other class."),
    ),
    "spray": Tool(
        title=N_("Spray"),
        icon="spray",
        key="S",
        tip=N_("Drag to add many points of the chosen class."),
    ),
    "erase": Tool(
        title=N_("Erase"),
        icon="eraser",
        key="X",
        tip=N_("Drag over points to erase them."),
    ),
    "relabel": Tool(
        title=N_("Relabel"),
        icon="format-color-fill",
        key="L",
        tip=N_("Drag over points to give them the chosen class."),
    ),
}
# View options, and what each shows.
SWITCHES = {
    "validation": N_("Validation points and scores"),
    "findings": N_("Findings"),
    "wrong_rings": N_("Rings around wrong points"),
    "neuron_lines": N_("Neurons' lines"),
}


class ToolStrip(QWidget):
    def __init__(self, controller: Controller, panel: QWidget) -> None:
        super().__init__()
        self._controller = controller
        view = controller.view
        self.chips = [
            tool_button("", "", partial(self.choose_class, k), checkable=True, with_text=True)
            for k in range(MAX_CLASSES)
        ]
        group = QButtonGroup(self)
        for k, chip in enumerate(self.chips):
            group.addButton(chip)
            chip.setIcon(QIcon(Marker.of_class(k, 11).pixmap(4)))
            chip.setIconSize(QSize(theme().px(14), theme().px(14)))
        self.title = Readout(bold=True)
        self.value = NumberField()
        tip = _("The value of the points that you draw. A right-click uses the opposite sign.")
        explain(self.value, _("Value"), tip)
        self.value.setFixedWidth(theme().px(56))
        self._value_box = boxed(row(label(_("New points' value"), "note"), self.value, spacing=4))
        self.value.committed.connect(self._on_value)
        self.add_button = tool_button(_("Add a class"), "", self.add_class, symbol="plus")
        # It names any other brush while that is in use, at one width, so that no chip moves.
        self.brush_button = tool_button("", "", self._switch_brush, checkable=True)
        advance = self.fontMetrics().horizontalAdvance
        widest = max(advance(_(tool.title)) for tool in TOOLS.values())
        self.brush_button.setFixedWidth(widest + theme().px(16))
        self.more = tool_button(_("More") + " ▾", _("More tools, and what the plot shows."))
        self._fill_menu(attach_menu(self.more))
        maximise = MaximiseButton(view, "boundary", panel)
        on_the_right = [self._value_box, self.brush_button, self.more, maximise]
        self._fixed = [self.add_button, *on_the_right]  # the chips share the room that these leave
        parts = self.title, *self.chips, self.add_button, STRETCH, *on_the_right
        self.setLayout(row(*parts, spacing=1, stretch=(99,)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(theme().px(240))  # the classes' names give way, but not the buttons
        self.radius.valueChanged.connect(self._on_radius)
        controller.changed.connect(self._follow)
        view.changed.connect(self._follow)
        self._shown_for: object = None

    @property
    def _label(self) -> int:
        return class_to_draw(
            self._controller.view.options, self._controller.run.dataset, other=False
        )

    def choose_class(self, number: int) -> None:
        if number < len(self._controller.run.dataset.classes):
            view = self._controller.view
            erasing = view.options.tool == "erase"  # to choose a class is to want to draw it
            view.choose(label=number, tool="point" if erasing else view.options.tool)

    def add_class(self) -> None:
        dataset = self._controller.run.dataset
        if self._controller.edit_points(dataset.with_class()):
            self.choose_class(len(dataset.classes))

    def rename_class(self) -> None:
        controller = self._controller
        old = controller.run.dataset.class_names[self._label]
        name, accepted = QInputDialog.getText(self.window(), _("Rename class"), _("Name"), text=old)
        if accepted:
            with controller.showing_refusals():
                controller.edit_points(controller.run.dataset.renamed(self._label, name))

    def remove_class(self) -> None:
        self._controller.edit_points(self._controller.run.dataset.without_class(self._label))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._follow()

    def _fill_menu(self, menu: QMenu) -> None:
        view = self._controller.view
        self.tools: dict[ToolName, QAction] = {}
        for name, tool in TOOLS.items():
            text = f"{_(tool.title)}\t{tool.key}"
            self.tools[name] = menu.addAction(
                icon(tool.icon), text, partial(view.choose, tool=name)
            )
            self.tools[name].setToolTip(_(tool.tip))
        self.radius = QSlider(Qt.Orientation.Horizontal)
        self.radius.setRange(6, 80)
        explain(self.radius, _("Brush radius"))
        radius = QWidgetAction(menu)
        radius.setDefaultWidget(boxed(row(label(_("Brush radius"), "note"), self.radius, margin=6)))
        menu.addAction(radius)
        self.snap = option_action(menu, _("Snap to grid"), view, "snap")
        self.snap.setToolTip(_("Put points exactly on a grid, for example to draw XOR."))
        self._for_drawing = [*self.tools.values(), radius, self.snap]
        menu.addSeparator()
        self._rename = menu.addAction(_("Rename the chosen class…"), self.rename_class)
        self._remove = menu.addAction(
            _("Remove the chosen class and its points"), self.remove_class
        )
        changes(self._remove, "points")
        LockedEntries(menu, self._controller)
        menu.addSeparator()
        menu.addAction(_("Fit the view to the points"), view.fit)
        for option, title in SWITCHES.items():
            option_action(menu, _(title), view, option)

    def _switch_brush(self) -> None:
        view = self._controller.view
        view.choose(tool="erase" if view.options.tool == "point" else "point")

    def _on_radius(self, radius: int) -> None:
        self._controller.view.choose(radius=radius)

    def _on_value(self, text: str) -> None:
        with self._controller.showing_refusals():
            self._controller.view.choose(value=parse_number(text))
        self._follow()

    def _follow(self) -> None:
        dataset = self._controller.run.dataset
        options = self._controller.view.options
        drawing = can_draw(self._controller)
        self.value.show_value(options.value)
        self.radius.setValue(options.radius)
        if dataset.regression:
            name = options.cut(self._controller.run.problem).label_name(dataset)
            self.title.setText(_("Predicting {name}").format(name=name), name)
        else:
            self.chips[self._label].setChecked(True)
        locked = self._controller.locks.locked("points")
        wanted = (dataset.outline, dataset.classes, locked, drawing, options.tool, self.width())
        if wanted == self._shown_for:
            return
        self._shown_for = wanted
        brush = TOOLS["erase" if options.tool == "point" else options.tool]
        self.brush_button.setText(_(brush.title))
        self.brush_button.setChecked(options.tool != "point")
        self.brush_button.setVisible(drawing)
        explain(self.brush_button, _(brush.title), f"{_(brush.tip)} ({brush.key})")
        self.title.setVisible(dataset.regression)
        self._value_box.setVisible(drawing and dataset.regression and len(dataset.columns) == 2)
        self.add_button.setVisible(not (dataset.regression or locked))
        for action in self._for_drawing:
            action.setVisible(drawing)
        for action in (self._rename, self._remove):
            action.setVisible(not dataset.regression)
        self.add_button.setEnabled(len(dataset.classes) < MAX_CLASSES)
        self._remove.setEnabled(len(dataset.classes) > 2)
        self._name_chips(dataset)

    def _name_chips(self, dataset: Dataset) -> None:
        """One for each class, with as much of its name as fits."""
        count = len(dataset.classes)
        metrics = self.fontMetrics()
        taken = sum(
            min(max(w.sizeHint().width(), w.minimumWidth()), w.maximumWidth()) + 1
            for w in self._fixed
            if not w.isHidden() or w.sizePolicy().retainSizeWhenHidden()
        )
        room = (self.width() - taken) // max(1, count) - theme().px(38)  # for each chip's name
        for k, chip in enumerate(self.chips):
            chip.setVisible(k < count)
        for chip, given in zip(self.chips, dataset.classes, strict=False):
            name = class_label(given)
            short = name if metrics.horizontalAdvance(name) <= room else str(given)
            text = metrics.elidedText(short, Qt.TextElideMode.ElideRight, max(room, 0))
            chip.setText(text.replace("&", "&&"))
            show_name(chip, bool(text))
            explain(chip, name, _("Draw points of “{name}”.").format(name=name))
