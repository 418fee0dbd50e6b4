"""The strip above the boundary: class chips and drawing tools."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QInputDialog, QSizePolicy, QSlider, QWidget

from perceptron_gui.core.settings import MAX_CLASSES
from perceptron_gui.formatting import class_label
from perceptron_gui.gui.kit.items import Marker
from perceptron_gui.gui.kit.theme import theme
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
from perceptron_gui.gui.panel_parts.option_controls import (
    MaximiseButton,
    OptionLink,
    option_action,
)
from perceptron_gui.gui.panels.boundary.drawing import can_draw, class_to_draw
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.view_options import ToolName
from perceptron_gui.i18n import N_, NC_, _

# Name, icon, key, and what it does.
TOOLS: dict[ToolName, tuple[str, str, str, str]] = {
    "point": (
        *(NC_("tool", "Point"), "cursor-default-click-outline", "P"),
        N_("Click to add a point, right-click for the other class. Drag a point or the view."),
    ),
    "spray": (N_("Spray"), "spray", "S", N_("Drag to add many points of the chosen class.")),
    "erase": (N_("Erase"), "eraser", "X", N_("Drag over points to erase them.")),
    "relabel": (
        *(N_("Relabel"), "format-color-fill", "L"),
        N_("Drag over points to give them the chosen class."),
    ),
}
# View options, and what each shows.
SWITCHES = {
    "validation": N_("Validation points and scores"),
    "findings": N_("Findings"),
    "wrong_rings": N_("Rings around wrong points"),
    "neuron_lines": N_("Neurons' lines"),
}
_ROOMY = 400  # pixels


class ToolStrip(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, view = controller, controller.view
        self.chips = [
            tool_button("", "", partial(self.choose_class, k), checkable=True, with_text=True)
            for k in range(MAX_CLASSES)
        ]
        self.tools = {
            tool: tool_button(
                _(name), f"{_(tip)} ({key})", partial(view.choose, tool=tool), symbol=symbol
            )
            for tool, (name, symbol, key, tip) in TOOLS.items()
        }
        for buttons in (self.chips, self.tools.values()):
            group = QButtonGroup(self)
            for button in buttons:
                button.setCheckable(True)
                group.addButton(button)
        for k, chip in enumerate(self.chips):
            chip.setIcon(QIcon(Marker.of_class(k, 11).pixmap(4)))
            chip.setIconSize(QSize(theme().px(14), theme().px(14)))
        tip = _("Put points exactly on a grid, for example to draw XOR.")
        self.snap = tool_button(_("Snap to grid"), tip, symbol="grid")
        OptionLink(self.snap, view, "snap")
        self.radius = QSlider(Qt.Orientation.Horizontal)
        self.radius.setRange(6, 80)
        self.radius.setValue(view.options.radius)
        self.radius.setFixedWidth(theme().px(56))
        explain(self.radius, _("Brush radius"))
        self.fit = tool_button(
            _("Fit the view to the points"), "", view.fit, symbol="fit-to-screen-outline"
        )
        self.title, self.value = Readout(bold=True), NumberField()
        tip = _("The value of the points that you draw. A right-click uses the opposite sign.")
        explain(self.value, _("Value"), tip)
        self.value.setFixedWidth(theme().px(56))
        self._value_box = boxed(row(label(_("New points' value"), "note"), self.value, spacing=4))
        self.value.committed.connect(self._on_value)
        self._class_button = self._class_menu()
        tools = [self._value_box, self.radius, *self.tools.values(), self.snap, self.fit]
        tools += [self._show_menu(), MaximiseButton(view, "boundary")]
        self._fixed = [self._class_button, *tools]  # in width, unlike the chips
        parts = self.title, *self.chips, self._class_button, STRETCH, *tools
        self.setLayout(row(*parts, spacing=1, stretch=(99,)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(theme().px(240))  # the classes' names give way, but not the buttons
        self.radius.valueChanged.connect(self._on_radius)
        controller.changed.connect(self._follow)
        view.changed.connect(self._follow)
        self._shown_for: object = None

    @property
    def _label(self) -> int:
        return class_to_draw(self._controller.view.options, self._controller.run.dataset, False)

    def choose_class(self, number: int) -> None:
        if number < len(self._controller.run.dataset.classes):
            self._controller.view.choose(label=number)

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

    def _class_menu(self) -> QWidget:
        button = tool_button(_("Add, rename or remove a class"), symbol="dots-horizontal")
        menu = attach_menu(button)
        self._add = menu.addAction(_("Add a class"), self.add_class)
        menu.addAction(_("Rename the chosen class…"), self.rename_class)
        self._remove = menu.addAction(
            _("Remove the chosen class and its points"), self.remove_class
        )
        return button

    def _show_menu(self) -> QWidget:
        button, view = tool_button(_("Show or hide"), symbol="eye-outline"), self._controller.view
        menu = attach_menu(button)
        for name, title in SWITCHES.items():
            option_action(menu, _(title), view, name)
        return button

    def _on_radius(self, radius: int) -> None:
        self._controller.view.choose(radius=radius)

    def _on_value(self, text: str) -> None:
        with self._controller.showing_refusals():
            self._controller.view.choose(value=parse_number(text))
        self._follow()

    def _follow(self) -> None:
        dataset, pen = self._controller.run.dataset, self._controller.view.options
        drawing = can_draw(self._controller)
        self.value.show_value(pen.value)
        if dataset.regression:
            name = pen.cut(self._controller.run.problem).label_name(dataset)
            self.title.setText(_("Predicting {name}").format(name=name), name)
        else:
            self.chips[self._label].setChecked(True)
        wanted = (dataset.outline, dataset.classes, drawing, pen.tool, self.width())
        if wanted == self._shown_for:
            return
        self._shown_for = wanted
        self.tools[pen.tool].setChecked(True)
        self.radius.setVisible(drawing and pen.tool != "point")
        self.title.setVisible(dataset.regression)
        self._value_box.setVisible(drawing and dataset.regression and len(dataset.columns) == 2)
        self._class_button.setVisible(not dataset.regression)
        for button in self.tools.values():
            button.setVisible(drawing)
        roomy = self.width() >= theme().px(_ROOMY + 16 * len(dataset.classes))
        self.snap.setVisible(roomy and drawing)  # the menus have these two as well
        self.fit.setVisible(roomy or not drawing)
        count, metrics = len(dataset.classes), self.fontMetrics()
        taken = sum(
            min(w.sizeHint().width(), w.maximumWidth()) + 1 for w in self._fixed if not w.isHidden()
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
        self._add.setEnabled(count < MAX_CLASSES)
        self._remove.setEnabled(count > 2)
