"""The controls that stand over the diagram's columns: inputs, neurons and activation functions."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QRectF, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractSpinBox, QMenu, QToolButton, QWidget

from perceptron_gui.core.features import FEATURES, PLAIN, POWERS, usable
from perceptron_gui.core.settings import MAX_LAYERS, MAX_NEURONS, Settings
from perceptron_gui.gui.kit.theme import icon, theme
from perceptron_gui.gui.kit.widgets import (
    CountField,
    attach_menu,
    explain,
    row,
    show_name,
    tool_button,
)
from perceptron_gui.gui.panel_parts.choices import choices_of
from perceptron_gui.gui.panel_parts.locked_menus import LockedEntries, changes
from perceptron_gui.gui.panels.network.diagram import ROW, Diagram
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.layer_edits import add_layer, layers_of, set_layers
from perceptron_gui.i18n import _

_STEPPER, _COUNT = 19, 30  # pixels


def _stepper(name: str, symbol: str, clicked: Callable[[], Any]) -> QToolButton:
    button = tool_button(name, "", clicked, symbol=f"{symbol}-circle-outline", role="stepper")
    button.setFixedSize(theme().px(_STEPPER), theme().px(ROW))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


def _menu_button(
    controller: Controller, name: str, tip: str, fill: Callable[[QMenu], None]
) -> QToolButton:
    button = tool_button(name, tip, role="stepper")
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    menu = attach_menu(button)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(partial(fill, menu))
    LockedEntries(menu, controller)
    return button


def _add_switch(
    menu: QMenu, setting: str, title: str, on: bool, chosen: Callable[[], Any]
) -> QAction:
    action = changes(menu.addAction(title.replace("&", "&&"), chosen), setting)
    action.setCheckable(True)
    action.setChecked(on)
    return action


class LayerCount(QWidget):
    """It stands in the corner, so that ⊕ stays under the pointer as layers are added."""

    def __init__(self, controller: Controller, parent: QWidget) -> None:
        super().__init__(parent)
        self._controller = controller
        self.remove_button = _stepper(_("Remove the last hidden layer"), "minus", self._remove)
        name = _("Add a hidden layer")
        self.add_button = tool_button(name, "", partial(add_layer, controller), role="add")
        self.add_button.setIcon(icon("plus-circle-outline", theme().accent))
        self.add_button.setIconSize(self.remove_button.iconSize())
        self.add_button.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self.add_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(row(self.remove_button, self.add_button, spacing=0))

    def _remove(self) -> None:
        set_layers(self._controller, layers_of(self._controller)[:-1])

    def fit(self, count: int, room: int) -> None:
        if count == 0:
            texts = [_("Add a hidden layer")]
        elif count == 1:
            texts = [_("1 hidden layer"), _("1 layer")]
        else:
            texts = [_("{count} hidden layers"), _("{count} layers")]
        advance, icons = self.fontMetrics().horizontalAdvance, theme().px(2 * _STEPPER + 12)
        texts = [text.format(count=count) for text in texts]
        text = next((each for each in texts if advance(each) + icons <= room), "")
        self.add_button.setText(text)
        show_name(self.add_button, bool(text))
        free = not self._controller.locks.locked("hidden")
        self.add_button.setEnabled(free and count < MAX_LAYERS)
        self.remove_button.setEnabled(free)
        self.remove_button.setVisible(count > 0)
        width = advance(text) + theme().px(_STEPPER + 12) + (theme().px(_STEPPER) if count else 0)
        self.setFixedSize(width, theme().px(ROW))


class HiddenLayerControls:
    def __init__(self, controller: Controller, k: int, top: QWidget, bottom: QWidget) -> None:
        self._controller, self._k = controller, k
        number = {"number": k + 1}
        self.count = CountField(minimum=1, maximum=MAX_NEURONS)
        self.count.setKeyboardTracking(False)
        self.count.setFrame(False)
        self.count.setStyleSheet("background: transparent")
        self.count.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.count.valueChanged.connect(self._set_count)
        name = _("Neurons in hidden layer {number}").format(**number)
        explain(self.count, name, Settings.help("hidden"))
        self.fewer = _stepper(_("Remove a neuron"), "minus", self.count.stepDown)
        self.more = _stepper(_("Add a neuron"), "plus", self.count.stepUp)
        name = _("Activation function of hidden layer {number}").format(**number)
        self.activation = _menu_button(controller, name, Settings.help("activation"), self._fill)
        self.widgets = (self.fewer, self.count, self.more, self.activation)
        for widget in self.widgets:
            widget.setParent(bottom if widget is self.activation else top)

    def show_count(self, count: int) -> None:
        self.count.blockSignals(True)
        self.count.setValue(count)
        self.count.blockSignals(False)
        self.count.lineEdit().deselect()
        free = not self._controller.locks.locked("hidden")
        self.count.setEnabled(free)
        self.fewer.setEnabled(free and count > 1)
        self.more.setEnabled(free and count < MAX_NEURONS)

    def _set_count(self, count: int) -> None:
        layers = enumerate(layers_of(self._controller))
        set_layers(self._controller, [(count if k == self._k else n, f) for k, (n, f) in layers])

    def _fill(self, menu: QMenu) -> None:
        controller, k, layers = self._controller, self._k, layers_of(self._controller)
        if k >= len(layers):
            return
        for choice in choices_of("activation"):
            # The like layers after it go along, so that one choice changes a deep network.
            new = [
                (count, choice.value if later >= k and name == layers[k][1] else name)
                for later, (count, name) in enumerate(layers)
            ]
            chosen = choice.value == layers[k][1]
            _add_switch(
                menu, "activation", choice.title, chosen, partial(set_layers, controller, new)
            )
        menu.addSeparator()
        for stepper in (self.more, self.fewer):
            if stepper.isHidden():  # for lack of room
                menu.addAction(stepper.text(), stepper.click).setEnabled(stepper.isEnabled())
        copied, removed = layers[: k + 1] + layers[k:], layers[:k] + layers[k + 1 :]
        action = menu.addAction(
            _("Add a layer after this one"), partial(set_layers, controller, copied)
        )
        changes(action, "hidden").setEnabled(len(layers) < MAX_LAYERS)
        action = menu.addAction(_("Remove this layer"), partial(set_layers, controller, removed))
        changes(action, "hidden")


class LayerControls(QObject):
    """Where they are hidden, as in an exported picture, the diagram writes what they would say."""

    def __init__(self, controller: Controller, diagram: Diagram) -> None:
        super().__init__(diagram)
        self._controller, self._diagram = controller, diagram
        self._top, self._bottom = QWidget(diagram), QWidget(diagram)
        self.count = LayerCount(controller, self._top)
        self.inputs = _menu_button(
            controller, _("Inputs"), Settings.help("features"), self._fill_inputs
        )
        self.inputs.setParent(self._top)
        self.layers: list[HiddenLayerControls] = []
        self.output = _menu_button(
            controller, Settings.title("output"), Settings.help("output"), self._fill_output
        )
        self.output.setParent(diagram)
        self._shown_for: object = None
        self._usable = True

    def follow(self, shown: bool) -> None:
        diagram, px = self._diagram, theme().px
        if not diagram.scene:
            return
        network, challenge = diagram.scene.network, self._controller.locks.challenge
        wanted = (diagram.layouts_made, network.activations, shown, challenge)
        if wanted == self._shown_for:
            return
        self._shown_for, diagram.headings = wanted, []
        self._usable = shown
        for part in (self._top, self._bottom, self.output):
            part.setVisible(shown and not diagram.card)
        if diagram.card:  # an opened neuron has the room
            return
        self._top.setGeometry(0, 0, diagram.width(), px(ROW))
        self._bottom.setGeometry(0, diagram.height() - px(ROW), diagram.width(), px(ROW))
        if neuron := diagram.neuron:
            left, top, side, _side = neuron.curve
            middles = [neuron.inputs[0, 0] + neuron.inputs[0, 2] / 2, left + side / 2]
            under_output = int(top + side) + px(3)
            self._bottom.hide()
        else:
            assert diagram.places
            middles, under_output = diagram.places.middles, self._bottom.y()
        hidden = network.sizes[1:-1]
        titles = [_(layer.activation.label) for layer in network.layers]
        room = int(min(np.diff(middles))) - 2
        self._put(self.inputs, _("Inputs"), middles[0], 0, int(middles[1] - middles[0]) + px(12))
        self._put(self.output, titles[-1], middles[-1], under_output, room + px(2))
        while len(self.layers) < len(hidden):
            k = len(self.layers)
            self.layers.append(HiddenLayerControls(self._controller, k, self._top, self._bottom))
        previous: QWidget = self.inputs
        taken = self.inputs.geometry().right()
        for k, controls in enumerate(self.layers):
            for widget in controls.widgets:
                widget.setVisible(k < len(hidden))
                QWidget.setTabOrder(previous, previous := widget)
            if k < len(hidden):
                controls.show_count(hidden[k])
                self._put(controls.activation, titles[k], middles[k + 1], 0, room, self._bottom.y())
                taken = self._put_count(controls, hidden[k], int(middles[k + 1]), room)
        self.count.fit(len(hidden), diagram.width() - taken - px(6))
        self.count.move(diagram.width() - self.count.width(), 0)
        for widget in (self.count.remove_button, self.count.add_button, self.output):
            QWidget.setTabOrder(previous, previous := widget)

    def _put_count(self, controls: HiddenLayerControls, count: int, x: int, room: int) -> int:
        """Returns where it ends on the right."""
        px, field = theme().px, controls.count
        words = " " + (_("neuron") if count == 1 else _("neurons"))
        # The same for every count, so that ⊖ and ⊕ stay under the pointer.
        width = px(8) + field.fontMetrics().horizontalAdvance(
            ("000 " if count > 99 else "00 ") + _("neurons")
        )
        if width + px(2 * _STEPPER) > room:
            words, width = "", min(px(_COUNT), room + 2)
        field.setSuffix(words)
        field.setGeometry(x - width // 2, 0, width, px(ROW))
        if not self._usable:
            self._diagram.headings.append((QRectF(field.geometry()), f"{count}{words}"))
        controls.fewer.move(field.x() - px(_STEPPER), 0)
        controls.more.move(field.x() + width, 0)
        with_steppers = width + px(2 * _STEPPER) <= room
        for stepper in (controls.fewer, controls.more):
            stepper.setVisible(with_steppers)
        return (controls.more if with_steppers else field).geometry().right()

    def _put(
        self, button: QToolButton, title: str, x: float, y: int, room: int, parent_y: int = 0
    ) -> None:
        metrics, px = button.fontMetrics(), theme().px
        text = f"{title} ▾"
        if metrics.horizontalAdvance(text) > room - px(8):
            text = metrics.elidedText(title, Qt.TextElideMode.ElideRight, room - px(4))
        width = metrics.horizontalAdvance(text) + px(8)
        left = max(0, min(int(x) - width // 2, self._diagram.width() - width))
        button.setText(text)
        button.setGeometry(left, y, width, px(ROW))
        if not self._usable:
            box = QRectF(button.geometry().translated(0, parent_y))
            self._diagram.headings.append((box, text.removesuffix(" ▾")))

    def _fill_inputs(self, menu: QMenu) -> None:
        change, run = self._controller.change_settings, self._controller.run
        settings, columns = run.settings, [run.dataset.columns[k] for k in run.problem.columns]
        if run.dataset.picture:  # every pixel is an input
            self._add_bias_switch(menu)
            return
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        # Regression on one of two columns is drawn as a curve, so there they switch as columns.
        by_column = len(run.dataset.columns) > 2 - run.dataset.regression
        if by_column:
            sources = run.dataset.source_names
            for name in sources:
                off = [each for each in sources if (each in settings.columns_off) != (each == name)]
                on = name not in settings.columns_off
                _add_switch(
                    menu, "columns_off", name, on, partial(change, columns_off=off, features=PLAIN)
                )
            menu.addSeparator()
        if len(columns) == 1:
            powers = menu.addMenu(
                _("Powers of {name} up to").format(name=columns[0].replace("&", "&&"))
            )
            LockedEntries(powers, self._controller)
            for degree in range(1, len(POWERS) + 1):
                chosen = usable(settings.features, 1) == list(POWERS[:degree])
                _add_switch(
                    powers,
                    "features",
                    str(degree),
                    chosen,
                    partial(change, features=POWERS[:degree]),
                )
        offered = [name for name in FEATURES if name not in POWERS[2:] and len(columns) <= 2]
        for name in usable(list(dict.fromkeys([*offered, *settings.features])), len(columns)):
            features = [each for each in FEATURES if (each in settings.features) != (each == name)]
            if not (by_column and name in PLAIN):
                title, on = FEATURES[name].named(columns), name in settings.features
                action = _add_switch(
                    menu, "features", title, on, partial(change, features=features)
                )
                action.setEnabled(bool(features))
        menu.addSeparator()
        self._add_bias_switch(menu)

    def _add_bias_switch(self, menu: QMenu) -> None:
        bias = self._controller.run.settings.bias
        switch = partial(self._controller.change_settings, bias=not bias)
        action = _add_switch(menu, "bias", Settings.title("bias"), bias, switch)
        action.setToolTip(Settings.help("bias"))

    def _fill_output(self, menu: QMenu) -> None:
        run = self._controller.run
        for choice in choices_of("output", run):
            choose = partial(self._controller.change_settings, output=choice.value)
            chosen = choice.value == run.problem.network.activations[-1]
            _add_switch(menu, "output", choice.explained, chosen, choose).setEnabled(
                choice.conflict is None
            )
