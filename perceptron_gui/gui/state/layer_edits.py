"""Adding, removing and changing hidden layers."""

from perceptron_gui.gui.state.controller import Controller

HiddenLayers = list[tuple[int, str]]  # each one's number of neurons and activation function


def layers_of(controller: Controller) -> HiddenLayers:
    settings = controller.run.settings
    return list(zip(settings.hidden, settings.hidden_activations, strict=True))


def set_layers(controller: Controller, layers: HiddenLayers) -> None:
    names = [name for _count, name in layers] or controller.run.settings.activation[:1]
    controller.change_settings(
        hidden=[count for count, _name in layers],
        activation=names if len(set(names)) > 1 else names[0],
    )


def add_layer(controller: Controller) -> None:
    layers = layers_of(controller)
    first = (controller.first_width, controller.run.settings.activation[0])
    set_layers(controller, layers + (layers[-1:] or [first]))
