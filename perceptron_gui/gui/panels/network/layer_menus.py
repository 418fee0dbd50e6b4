"""What the menus of the diagram's columns offer: inputs, and each layer's activation function."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton

from perceptron_gui.core.features import FEATURES, PLAIN, POWERS, usable
from perceptron_gui.core.settings import MAX_LAYERS, Settings
from perceptron_gui.gui.panel_parts.choices import choices_of
from perceptron_gui.gui.panel_parts.locked_menus import LockedEntries, changes
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.layer_edits import HiddenLayers, layers_of, set_layers
from perceptron_gui.i18n import _


def _add_switch(
    menu: QMenu, setting: str, title: str, chosen: Callable[[], Any], *, on: bool
) -> QAction:
    action = changes(menu.addAction(title.replace("&", "&&"), chosen), setting)
    action.setCheckable(True)
    action.setChecked(on)
    return action


def _toggled(name: str, chosen: Sequence[str], order: Sequence[str]) -> list[str]:
    """`chosen` with `name` added or taken out, in the given `order`."""
    names = set(chosen) ^ {name}
    return [each for each in order if each in names]


def fill_inputs(controller: Controller, menu: QMenu) -> None:
    run = controller.run
    if not run.dataset.picture:  # of which every pixel is an input
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        columns = [run.dataset.columns[k] for k in run.problem.columns]
        # Regression on one of two columns is drawn as a curve, so there they switch as columns.
        by_column = len(run.dataset.columns) > (1 if run.dataset.regression else 2)
        if by_column:
            _add_columns(controller, menu)
            menu.addSeparator()
        if len(columns) == 1:
            _add_powers(controller, menu, columns[0])
        _add_features(controller, menu, columns, with_plain=not by_column)
        menu.addSeparator()
    switch = partial(controller.change_settings, bias=not run.settings.bias)
    action = _add_switch(menu, "bias", Settings.title("bias"), switch, on=run.settings.bias)
    action.setToolTip(Settings.help("bias"))


def _add_columns(controller: Controller, menu: QMenu) -> None:
    names, off = controller.run.dataset.source_names, controller.run.settings.columns_off
    for name in names:
        switch = partial(
            controller.change_settings, columns_off=_toggled(name, off, names), features=PLAIN
        )
        _add_switch(menu, "columns_off", name, switch, on=name not in off)


def _add_powers(controller: Controller, menu: QMenu, column: str) -> None:
    powers = menu.addMenu(_("Powers of {name} up to").format(name=column.replace("&", "&&")))
    LockedEntries(powers, controller)
    used = usable(controller.run.settings.features, 1)
    for degree in range(1, len(POWERS) + 1):
        choose = partial(controller.change_settings, features=POWERS[:degree])
        _add_switch(powers, "features", str(degree), choose, on=used == list(POWERS[:degree]))


def _add_features(
    controller: Controller, menu: QMenu, columns: list[str], with_plain: bool
) -> None:
    used = controller.run.settings.features
    offered = [name for name in FEATURES if name not in POWERS[2:]] if len(columns) <= 2 else []
    offered += [name for name in used if name not in offered]
    for name in usable(offered, len(columns)):
        if name in PLAIN and not with_plain:
            continue
        features = _toggled(name, used, list(FEATURES))
        switch = partial(controller.change_settings, features=features)
        action = _add_switch(
            menu, "features", FEATURES[name].named(columns), switch, on=name in used
        )
        action.setEnabled(bool(features))


def _with_activation(layers: HiddenLayers, k: int, new: str) -> HiddenLayers:
    """The like layers after layer `k` go along, so that one choice changes a deep network."""
    _count, old = layers[k]
    return layers[:k] + [(count, new if name == old else name) for count, name in layers[k:]]


def fill_hidden_layer(
    controller: Controller, k: int, steppers: Sequence[QToolButton], menu: QMenu
) -> None:
    """Of the layer's `steppers`, those that have no room are entries of the menu."""
    layers = layers_of(controller)
    if k >= len(layers):
        return
    _count, activation = layers[k]
    for choice in choices_of("activation"):
        choose = partial(set_layers, controller, _with_activation(layers, k, choice.value))
        _add_switch(menu, "activation", choice.title, choose, on=choice.value == activation)
    menu.addSeparator()
    for stepper in steppers:
        if stepper.isHidden():
            menu.addAction(stepper.text(), stepper.click).setEnabled(stepper.isEnabled())
    copy = partial(set_layers, controller, layers[: k + 1] + layers[k:])
    action = changes(menu.addAction(_("Add a layer after this one"), copy), "hidden")
    action.setEnabled(len(layers) < MAX_LAYERS)
    remove = partial(set_layers, controller, layers[:k] + layers[k + 1 :])
    changes(menu.addAction(_("Remove this layer"), remove), "hidden")


def fill_output(controller: Controller, menu: QMenu) -> None:
    used = controller.run.problem.network.activations[-1]
    for choice in choices_of("output", controller.run):
        choose = partial(controller.change_settings, output=choice.value)
        action = _add_switch(menu, "output", choice.explained, choose, on=choice.value == used)
        action.setEnabled(choice.conflict is None)
