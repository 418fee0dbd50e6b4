"""The controls that stand over the diagram's columns: inputs, neurons and activation functions."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QRect, QRectF, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractSpinBox, QMenu, QToolButton, QWidget

from perceptron_gui.core.features import FEATURES, PLAIN, POWERS, usable
from perceptron_gui.core.settings import MAX_LAYERS, MAX_NEURONS, Settings
from perceptron_gui.gui.kit.theme import theme
from perceptron_gui.gui.kit.widgets import CountField, attach_menu, explain, label, row, tool_button
from perceptron_gui.gui.panel_parts.choices import choices_of
from perceptron_gui.gui.panels.network.diagram import Diagram
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.layer_edits import add_layer, layers_of, set_layers
from perceptron_gui.i18n import _

_ROW, _STEPPER, _COUNT = 22, 19, 24  # pixels


def _stepper(name: str, symbol: str, clicked: Callable[[], Any]) -> QToolButton:
    button = tool_button(name, "", clicked, symbol=f"{symbol}-circle-outline", role="stepper")
    button.setFixedSize(theme().px(_STEPPER), theme().px(_ROW))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


def _menu_button(name: str, tip: str, fill: Callable[[QMenu], None]) -> QToolButton:
    button = tool_button(name, tip, role="stepper")
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    menu = attach_menu(button)
    menu.setToolTipsVisible(True)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(partial(fill, menu))
    return button


def _add_switch(menu: QMenu, title: str, on: bool, chosen: Callable[[], Any]) -> QAction:
    action = menu.addAction(title.replace("&", "&&"), chosen)
    action.setCheckable(True)
    action.setChecked(on)
    return action


class LayerCount(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.title, self._count = label(_("Hidden layers")), label()
        self.remove_button = _stepper(_("Remove the last hidden layer"), "minus", self._remove)
        self.add_button = _stepper(_("Add a hidden layer"), "plus", partial(add_layer, controller))
        self.setLayout(row(self.title, self.remove_button, self._count, self.add_button, spacing=3))
        controller.changed.connect(self._show)
        self._show()

    def _remove(self) -> None:
        set_layers(self._controller, layers_of(self._controller)[:-1])

    def _show(self) -> None:
        count = len(self._controller.run.settings.hidden)
        self._count.setText(str(count))
        free = not self._controller.locks.locked("hidden")
        self.add_button.setEnabled(free and count < MAX_LAYERS)
        self.remove_button.setEnabled(free and count > 0)


class HiddenLayerControls:
    def __init__(self, controller: Controller, k: int, strip: QWidget) -> None:
        self._controller, self._k = controller, k
        number = {"number": k + 1}
        self.count = CountField(minimum=1, maximum=MAX_NEURONS)
        self.count.setKeyboardTracking(False)
        self.count.setFrame(False)
        self.count.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.count.valueChanged.connect(self._set_count)
        name = _("Neurons in hidden layer {number}").format(**number)
        explain(self.count, name, Settings.help("hidden"))
        self.fewer = _stepper(_("Remove a neuron"), "minus", self.count.stepDown)
        self.more = _stepper(_("Add a neuron"), "plus", self.count.stepUp)
        name = _("Activation function of hidden layer {number}").format(**number)
        self.activation = _menu_button(name, Settings.help("activation"), self._fill)
        self.widgets = (self.fewer, self.count, self.more, self.activation)
        for widget in self.widgets:
            widget.setParent(strip)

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
            _add_switch(menu, choice.title, chosen, partial(set_layers, controller, new))
        menu.addSeparator()
        for stepper in (self.more, self.fewer):
            if stepper.isHidden():  # for lack of room
                menu.addAction(stepper.text(), stepper.click).setEnabled(stepper.isEnabled())
        copied, removed = layers[: k + 1] + layers[k:], layers[:k] + layers[k + 1 :]
        action = menu.addAction(
            _("Add a layer after this one"), partial(set_layers, controller, copied)
        )
        action.setEnabled(len(layers) < MAX_LAYERS)
        menu.addAction(_("Remove this layer"), partial(set_layers, controller, removed))


class LayerControls(QObject):
    """Where they are hidden, as in an exported picture, the diagram writes what they would say."""

    def __init__(self, controller: Controller, diagram: Diagram) -> None:
        super().__init__(diagram)
        self._controller, self._diagram = controller, diagram
        self.strip = QWidget(diagram)
        self.inputs = _menu_button(_("Inputs"), Settings.help("features"), self._fill_inputs)
        self.inputs.setParent(self.strip)
        self.layers: list[HiddenLayerControls] = []
        self.output = _menu_button(
            Settings.title("output"), Settings.help("output"), self._fill_output
        )
        self.output.setParent(diagram)
        self._shown_for: object = None

    def follow(self) -> None:
        diagram = self._diagram
        if not (diagram.scene and (places := diagram.places)):
            return
        network, px = diagram.scene.network, theme().px
        challenge = self._controller.locks.challenge
        wanted = (id(places), network.activations, self.strip.isHidden(), challenge)
        if wanted == self._shown_for:
            return
        self._shown_for, diagram.headings = wanted, []
        hidden, line = network.sizes[1:-1], px(_ROW)
        titles = [_(layer.activation.label) for layer in network.layers]
        room = int(min(places.middles[-1] - places.middles[0], diagram.width()) / len(titles)) - 2
        self.strip.setGeometry(0, 0, diagram.width(), line * diagram.header_rows)
        top = line * (diagram.header_rows - 1)
        self._put(self.inputs, _("Inputs"), places.middles[0], top, room + px(14))
        under_curve = int(places.curve[1] + places.curve[3]) + px(3) if places.curve else top
        self._put(self.output, titles[-1], places.middles[-1], under_curve, room + px(2))
        while len(self.layers) < len(hidden):
            self.layers.append(HiddenLayerControls(self._controller, len(self.layers), self.strip))
        previous: QWidget = self.inputs
        for k, controls in enumerate(self.layers):
            for widget in controls.widgets:
                widget.setVisible(k < len(hidden))
                QWidget.setTabOrder(previous, previous := widget)
            if k < len(hidden):
                controls.show_count(hidden[k])
                self._put_layer(controls, titles[k], int(places.middles[k + 1]), room)
        QWidget.setTabOrder(previous, self.output)

    def _put_layer(self, controls: HiddenLayerControls, title: str, x: int, room: int) -> None:
        px, line, rows = theme().px, theme().px(_ROW), self._diagram.header_rows
        whole = px(2 * _STEPPER + _COUNT)
        box = self._put(
            controls.activation, title, x, line * (rows - 1), room - whole * (rows == 1)
        )
        if rows == 1 and not self.strip.isHidden():
            controls.activation.move(box.left() + whole // 2, 0)
            x -= box.width() // 2
        controls.count.setGeometry(x - px(_COUNT) // 2, 0, px(_COUNT), line)
        controls.fewer.move(x - whole // 2, 0)
        controls.more.move(x + px(_COUNT) // 2, 0)
        for stepper in (controls.fewer, controls.more):
            stepper.setVisible(room >= whole)

    def _put(self, button: QToolButton, title: str, x: float, y: int, room: int) -> QRect:
        metrics, px = button.fontMetrics(), theme().px
        text = f"{title} ▾"
        if metrics.horizontalAdvance(text) > room - px(8):
            text = metrics.elidedText(title, Qt.TextElideMode.ElideRight, room - px(4))
        width = metrics.horizontalAdvance(text) + px(8)
        left = max(0, min(int(x) - width // 2, self._diagram.width() - width))
        button.setText(text)
        button.setGeometry(left, y, width, px(_ROW))
        if self.strip.isHidden():
            self._diagram.headings.append((QRectF(button.geometry()), text.removesuffix(" ▾")))
        return button.geometry()

    def _fill_inputs(self, menu: QMenu) -> None:
        change, run = self._controller.change_settings, self._controller.run
        settings, columns = run.settings, [run.dataset.columns[k] for k in run.problem.columns]
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        # Regression on one of two columns is drawn as a curve, so there they switch as columns.
        by_column = len(run.dataset.columns) > 2 - run.dataset.regression
        if by_column:
            sources = run.dataset.source_names
            for name in sources:
                off = [each for each in sources if (each in settings.columns_off) != (each == name)]
                on = name not in settings.columns_off
                _add_switch(menu, name, on, partial(change, columns_off=off, features=PLAIN))
            menu.addSeparator()
        if len(columns) == 1:
            powers = menu.addMenu(
                _("Powers of {name} up to").format(name=columns[0].replace("&", "&&"))
            )
            for degree in range(1, len(POWERS) + 1):
                chosen = usable(settings.features, 1) == list(POWERS[:degree])
                _add_switch(powers, str(degree), chosen, partial(change, features=POWERS[:degree]))
        offered = [name for name in FEATURES if name not in POWERS[2:] and len(columns) <= 2]
        for name in usable(list(dict.fromkeys([*offered, *settings.features])), len(columns)):
            features = [each for each in FEATURES if (each in settings.features) != (each == name)]
            if not (by_column and name in PLAIN):
                title, on = FEATURES[name].named(columns), name in settings.features
                action = _add_switch(menu, title, on, partial(change, features=features))
                action.setEnabled(bool(features))
        menu.addSeparator()
        action = _add_switch(
            menu, Settings.title("bias"), settings.bias, partial(change, bias=not settings.bias)
        )
        action.setToolTip(Settings.help("bias"))

    def _fill_output(self, menu: QMenu) -> None:
        run = self._controller.run
        for choice in choices_of("output", run):
            choose = partial(self._controller.change_settings, output=choice.value)
            chosen = choice.value == run.problem.network.activations[-1]
            _add_switch(menu, choice.explained, chosen, choose).setEnabled(choice.conflict is None)
