"""The controls that stand over the diagram's columns: inputs, neurons and activation functions."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QPoint, QRectF, Qt
from PySide6.QtWidgets import QAbstractSpinBox, QMenu, QToolButton, QWidget

from perceptron_gui.core.network import Network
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
from perceptron_gui.gui.panel_parts.locked_menus import LockedEntries
from perceptron_gui.gui.panels.network import layer_menus
from perceptron_gui.gui.panels.network.diagram import ROW, Diagram
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.layer_edits import add_layer, layers_of, set_layers
from perceptron_gui.i18n import _

_STEPPER = 19  # pixels of width
_BARE_COUNT = 30  # without the word "neurons"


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
        px, advance = theme().px, self.fontMetrics().horizontalAdvance
        room_for_text = room - px(2 * _STEPPER + 12)
        texts = [text.format(count=count) for text in texts]
        text = next((each for each in texts if advance(each) <= room_for_text), "")
        self.add_button.setText(text)
        show_name(self.add_button, bool(text))
        free = not self._controller.locks.locked("hidden")
        self.add_button.setEnabled(free and count < MAX_LAYERS)
        self.remove_button.setEnabled(free)
        self.remove_button.setVisible(count > 0)
        width = advance(text) + px(_STEPPER + 12) + (px(_STEPPER) if count else 0)
        self.setFixedSize(width, px(ROW))


class HiddenLayerControls:
    def __init__(self, controller: Controller, k: int, top: QWidget, bottom: QWidget) -> None:
        self._controller = controller
        self._k = k
        self.count = CountField(minimum=1, maximum=MAX_NEURONS)
        self.count.setKeyboardTracking(False)
        self.count.setFrame(False)
        self.count.setStyleSheet("background: transparent")
        self.count.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.count.valueChanged.connect(self._set_count)
        name = _("Neurons in hidden layer {number}").format(number=k + 1)
        explain(self.count, name, Settings.help("hidden"))
        self.fewer = _stepper(_("Remove a neuron"), "minus", self.count.stepDown)
        self.more = _stepper(_("Add a neuron"), "plus", self.count.stepUp)
        name = _("Activation function of hidden layer {number}").format(number=k + 1)
        fill = partial(layer_menus.fill_hidden_layer, controller, k, (self.more, self.fewer))
        self.activation = _menu_button(controller, name, Settings.help("activation"), fill)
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
        layers = layers_of(self._controller)
        if self._k < len(layers):  # the diagram may be a frame behind a removal
            _old, activation = layers[self._k]
            layers[self._k] = (count, activation)
            set_layers(self._controller, layers)


class LayerControls(QObject):
    """Where they are hidden, as in an exported picture, the diagram writes what they would say."""

    def __init__(self, controller: Controller, diagram: Diagram) -> None:
        super().__init__(diagram)
        self._controller = controller
        self._diagram = diagram
        self._top, self._bottom = QWidget(diagram), QWidget(diagram)
        self.count = LayerCount(controller, self._top)
        fill = partial(layer_menus.fill_inputs, controller)
        self.inputs = _menu_button(controller, _("Inputs"), Settings.help("features"), fill)
        self.inputs.setParent(self._top)
        self.layers: list[HiddenLayerControls] = []
        fill = partial(layer_menus.fill_output, controller)
        self.output = _menu_button(
            controller, Settings.title("output"), Settings.help("output"), fill
        )
        self.output.setParent(diagram)
        self._shown_for: object = None
        self._shown = True

    def follow(self, shown: bool) -> None:
        diagram = self._diagram
        if not diagram.scene:
            return
        network = diagram.scene.network
        wanted = (
            diagram.layouts_made,
            network.activations,
            shown,
            self._controller.locks.challenge,
        )
        if wanted == self._shown_for:
            return
        self._shown_for = wanted
        self._shown = shown
        diagram.headings = []
        for part in (self._top, self._bottom, self.output):
            part.setVisible(shown and not diagram.card)
        if not diagram.card:  # an opened neuron has the room
            self._arrange(network)
            self._set_tab_order()

    def _arrange(self, network: Network) -> None:
        diagram, px = self._diagram, theme().px
        self._top.setGeometry(0, 0, diagram.width(), px(ROW))
        self._bottom.setGeometry(0, diagram.height() - px(ROW), diagram.width(), px(ROW))
        if diagram.neuron:
            curve = diagram.neuron.curve
            x, _y, side = diagram.neuron.inputs[0]
            middles = [x + side / 2, curve.middle]
            under_output = int(curve.top + curve.height) + px(3)
            self._bottom.hide()
        else:
            assert diagram.places
            middles = diagram.places.middles
            under_output = self._bottom.y()
        hidden = network.sizes[1:-1]
        titles = [_(layer.activation.label) for layer in network.layers]
        room = int(min(np.diff(middles))) - 2
        self._put(self.inputs, _("Inputs"), middles[0], room=int(middles[1] - middles[0]) + px(12))
        self._put(self.output, titles[-1], middles[-1], room=room + px(2), y=under_output)
        for k in range(len(self.layers), len(hidden)):
            self.layers.append(HiddenLayerControls(self._controller, k, self._top, self._bottom))
        taken = self.inputs.geometry().right()
        for k, controls in enumerate(self.layers):
            for widget in controls.widgets:
                widget.setVisible(k < len(hidden))
            if k < len(hidden):
                controls.show_count(hidden[k])
                self._put(controls.activation, titles[k], middles[k + 1], room=room)
                taken = self._put_count(controls, hidden[k], int(middles[k + 1]), room)
        self.count.fit(len(hidden), diagram.width() - taken - px(6))
        self.count.move(diagram.width() - self.count.width(), 0)

    def _set_tab_order(self) -> None:
        of_layers = [widget for controls in self.layers for widget in controls.widgets]
        order = [
            self.inputs,
            *of_layers,
            self.count.remove_button,
            self.count.add_button,
            self.output,
        ]
        for widget, following in pairwise(order):
            QWidget.setTabOrder(widget, following)

    def _put_count(self, controls: HiddenLayerControls, count: int, x: int, room: int) -> int:
        """Returns where it ends on the right."""
        px, field = theme().px, controls.count
        words = " " + (_("neuron") if count == 1 else _("neurons"))
        # The same for every count, so that ⊖ and ⊕ stay under the pointer.
        longest = ("000 " if count > 99 else "00 ") + _("neurons")
        width = px(8) + field.fontMetrics().horizontalAdvance(longest)
        if width + px(2 * _STEPPER) > room:
            words = ""
            width = min(px(_BARE_COUNT), room + 2)
        field.setSuffix(words)
        field.setGeometry(x - width // 2, 0, width, px(ROW))
        self._write_if_hidden(field, f"{count}{words}")
        controls.fewer.move(field.x() - px(_STEPPER), 0)
        controls.more.move(field.x() + width, 0)
        with_steppers = width + px(2 * _STEPPER) <= room
        for stepper in (controls.fewer, controls.more):
            stepper.setVisible(with_steppers)
        return (controls.more if with_steppers else field).geometry().right()

    def _put(self, button: QToolButton, title: str, x: float, *, room: int, y: int = 0) -> None:
        """With its middle at `x`."""
        metrics, px = button.fontMetrics(), theme().px
        text = f"{title} ▾"
        if metrics.horizontalAdvance(text) > room - px(8):
            text = metrics.elidedText(title, Qt.TextElideMode.ElideRight, room - px(4))
        width = metrics.horizontalAdvance(text) + px(8)
        left = max(0, min(int(x) - width // 2, self._diagram.width() - width))
        button.setText(text)
        button.setGeometry(left, y, width, px(ROW))
        self._write_if_hidden(button, text.removesuffix(" ▾"))

    def _write_if_hidden(self, control: QWidget, text: str) -> None:
        if not self._shown:
            box = QRectF(control.mapTo(self._diagram, QPoint()), control.size())
            self._diagram.headings.append((box, text))
