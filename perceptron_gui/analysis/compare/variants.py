"""What to compare: one setting over several values, or a ready-made set of set-ups."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from perceptron_gui.analysis.compare.demonstrations import DEMONSTRATIONS, Demonstration
from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.declared import choices
from perceptron_gui.core.optimizers import OPTIMIZERS
from perceptron_gui.core.rules import PERCEPTRON_RULE
from perceptron_gui.core.settings import (
    NOT_GIVEN,
    REGRESSION,
    SHAPES_THE_START,
    Settings,
    describe,
    show_value,
)
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import N_, _

MAX_VARIANTS = 12

_WIDE_PUNCTUATION = str.maketrans("，、；", ",,;")

_EXAMPLES = {
    "features": "x1,x2; x1*x2; x1^2,x2^2",
    "columns_off": "none; x₁; x₂",
    "standardize": "on, off",
    "validation": "0.1, 0.3, 0.7",
    "seed": "1, 2, 3, 4",
    "hidden": "none; 2; 4; 8,8",
    "output": "sigmoid, tanh, relu, identity",
    "class_weight": "none, balanced",
    "bias": "on, off",
    "init_scale": "0.01, 0.1, 1, 10",
    "start": "0, 1, 2, 3",
    "weights": "[[[1],[1]]]; [[[-3],[-3]]]",
    "biases": "[[0]]; [[0.05]]",
    "optimizer": ", ".join(name for name, entry in OPTIMIZERS.items() if entry.rule.descends),
    "zero_is_mistake": "on, off",
    "lr": "0.001, 0.01, 0.1, 1, 10",
    "momentum": "0, 0.5, 0.7, 0.9, 0.99",
    "batch_size": "1, 10, 50, all",
    "shuffle": "on, off",
    "decay": "1, 0.9, 0.5",
    "decay_every": "10, 50, 100",
    "l1": "0, 0.001, 0.01, 0.1",
    "l2": "0, 0.001, 0.01, 0.1",
    "dropout": "0, 0.1, 0.3, 0.5",
    "epochs": "10, 100, 1000",
    "target_loss": "0.3, 0.1, 0.03",
}
_PICTURE_EXAMPLES = {
    "hidden": "none; 8; 32; 32,32",
    "output": "softmax, sigmoid",
    "batch_size": "50, 200, 1000, all",
    "l1": "0, 0.0001, 0.001",
    "l2": "0, 0.0005, 0.005, 0.05",
    "decay_every": "1, 2, 5",
    "epochs": "1, 3, 10",
}


class Variant(NamedTuple):
    name: str
    settings: Settings
    own_rate: bool = False  # it is to be trained at the learning rate that suits it best

    def name_for(self, trained: Settings) -> str:
        return f"{self.name} · {_label('lr', trained.lr)}" if self.own_rate else self.name


def example_values(name: str, pictures: bool = False) -> str:
    """Values worth trying for a setting, as they would be typed."""
    if pictures and name in _PICTURE_EXAMPLES:
        return _PICTURE_EXAMPLES[name]
    return _EXAMPLES.get(name) or ", ".join(choices(Settings, name))


def parse_values(text: str) -> list[str]:
    """Split at commas, or at semicolons if there are any: "4; 8,8" is two values."""
    text = text.translate(_WIDE_PUNCTUATION)
    parts = text.split(";" if ";" in text or "[" in text else ",")
    return [part.strip() for part in parts if part.strip()]


def vary(base: Settings, name: str, text: str, classes: int) -> list[Variant]:
    """`base` with each of the values in `text`, as it was typed, for the setting `name`."""
    if name not in Settings.model_fields:
        raise UserError(_("There is no setting called {name}.").format(name=name))
    values = parse_values(text)
    if not 1 <= len(values) <= MAX_VARIANTS:
        message = _("Give from 1 to {limit} values to compare; there are {count}.")
        raise UserError(message.format(limit=MAX_VARIANTS, count=len(values)))
    if name in SHAPES_THE_START:
        base = base.changed(**NOT_GIVEN)  # it would not fit, or would hide the difference
    variants: list[Variant] = []
    for value in values:
        settings = with_changes(base, {name: _read(name, value)}, classes, classes)
        label = _label(name, getattr(settings, name))
        if conflict := settings.conflict(classes):
            raise UserError(_("{run}: {reason}").format(run=label, reason=conflict))
        if any(settings == earlier.settings for earlier in variants):
            raise UserError(_("{run} is listed twice.").format(run=label))
        variants.append(Variant(label, settings))
    return variants


def _read(name: str, value: str) -> Any:
    """Take a value in the words that the window shows, too."""
    if name in NOT_GIVEN:
        try:
            return None if value == "none" else json.loads(value)
        except (ValueError, RecursionError):
            message = _("{value} is not a list of numbers such as {example}.")
            example = parse_values(example_values(name))[0]
            raise UserError(message.format(value=value, example=example)) from None
    shown = {show_value(name, key).casefold(): key for key in choices(Settings, name)}
    shown |= {_("on"): "on", _("off"): "off", _("all"): "all", _("none"): "none"}
    return shown.get(value.casefold(), value)


def _label(name: str, value: Any) -> str:
    if name in NOT_GIVEN and value is not None:
        return f"{Settings.title(name)} {json.dumps(value)}"
    if isinstance(value, float):  # in full, so that close values keep different names
        return f"{Settings.title(name)} {value:.15g}"
    return describe({name: value})


def _classic(base: Settings, classes: int) -> list[Variant]:
    if classes == REGRESSION:
        raise UserError(_("The classic set-ups are for classes, and not for regression."))
    plain = {"hidden": (), "optimizer": "sgd", **PERCEPTRON_RULE.requires}
    neuron = with_changes(base, plain, classes, classes)
    last = Variant(_("ReLU, squared error"), neuron.changed(output="relu", loss="squared-error"))
    if classes > 2:
        last = Variant(
            _("Softmax, cross-entropy"), neuron.changed(output="softmax", loss="cross-entropy")
        )
    return [
        Variant(
            _("Perceptron rule"), neuron.changed(optimizer="perceptron", output=None, loss=None)
        ),
        Variant(
            _("Sigmoid, cross-entropy"), neuron.changed(output="sigmoid", loss="cross-entropy")
        ),
        Variant(
            _("Sigmoid, squared error"), neuron.changed(output="sigmoid", loss="squared-error")
        ),
        last,
    ]


def _activations(base: Settings, classes: int) -> list[Variant]:
    names = example_values("activation")
    if base.hidden:
        return vary(base, "activation", names, classes)
    if classes == REGRESSION:
        raise UserError(_("Add a hidden layer first: in regression, the output is the identity."))
    if classes > 2:
        raise UserError(
            _(
                "Add a hidden layer first: most activations cannot be the output for three or "
                "more classes."
            )
        )
    # Squared error is the one loss that every output can take, so only the activation differs.
    optimizer = base.optimizer if base.rule.descends else "sgd"
    neuron = base.changed(optimizer=optimizer, loss="squared-error", target_loss=None)
    return vary(neuron, "output", names, classes)


def _examples_of(name: str) -> Callable[[Settings, int], list[Variant]]:
    return lambda base, classes: vary(base, name, example_values(name), classes)


def _optimizers(base: Settings, classes: int) -> list[Variant]:
    """At any one learning rate, the winner would be the method that this rate happens to suit."""
    variants = _examples_of("optimizer")(base, classes)
    return [variant._replace(own_rate=bool(base.epochs)) for variant in variants]


def _betas(base: Settings, classes: int) -> list[Variant]:
    if "momentum" in base.unused:
        base = with_changes(base, {"optimizer": "momentum"}, classes, classes)
    return _examples_of("momentum")(base, classes)


class Preset(NamedTuple):
    title: str
    help: str
    variants: Callable[[Settings, int], list[Variant]]  # from the settings and the class count
    demonstration: Demonstration


PRESETS = {
    "classic": Preset(
        N_("Classic four"),
        N_(
            "Four ways to train a single neuron: the perceptron rule, sigmoid with cross-entropy, "
            "sigmoid with squared error, and ReLU with squared error. Three or more classes "
            "have a neuron each, and softmax in the place of ReLU."
        ),
        _classic,
        DEMONSTRATIONS["classic"],
    ),
    "rates": Preset(
        N_("Learning rates"),
        N_("Learning rates from 0.001 to 10."),
        _examples_of("lr"),
        DEMONSTRATIONS["rates"],
    ),
    "activations": Preset(
        N_("Activations"),
        N_(
            "Compare all hidden activation functions. For a single neuron, compare all output "
            "activations, with squared error."
        ),
        _activations,
        DEMONSTRATIONS["activations"],
    ),
    "optimizers": Preset(
        N_("Optimisers"),
        N_(
            "Gradient descent, momentum, Nesterov, RMSprop and Adam, each at its best learning rate."
        ),
        _optimizers,
        DEMONSTRATIONS["optimizers"],
    ),
    "momentum": Preset(
        N_("Momentum β"),
        N_("Gradient descent with momentum, for β from 0 to 0.99."),
        _betas,
        DEMONSTRATIONS["momentum"],
    ),
    "batch-sizes": Preset(
        N_("Batch sizes"),
        N_("Batches of 1, 10, 50 and all points."),
        _examples_of("batch_size"),
        DEMONSTRATIONS["batch-sizes"],
    ),
    "scaling": Preset(
        N_("Scaling"),
        N_("Compare standardised inputs with raw inputs."),
        _examples_of("standardize"),
        DEMONSTRATIONS["scaling"],
    ),
}
