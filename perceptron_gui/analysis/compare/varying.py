"""One setting, the degree or the number of training points, over several values."""

import json
from typing import Any, NamedTuple

from perceptron_gui.analysis.compare.training_sizes import nested_datasets
from perceptron_gui.core.adapting import with_changes
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.declared import choices
from perceptron_gui.core.features import POWERS
from perceptron_gui.core.optimizers import OPTIMIZERS
from perceptron_gui.core.run import Run
from perceptron_gui.core.settings import (
    MAX_POINTS,
    NOT_GIVEN,
    SHAPES_THE_START,
    Settings,
    describe,
    show_value,
)
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import N_, _

MAX_VARIANTS = 12
# What can be varied besides the settings, with the title of each.
EXTRA_NAMES = {"points": N_("Training points"), "degree": N_("Degree")}

_WIDE_PUNCTUATION = str.maketrans("，、；", ",,;")

_EXAMPLES = {
    "points": "10, 20, 40, 80",
    "degree": "1, 2, 3, 5, 7, 9",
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
    "points": "50, 200, 1000, 5000",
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
    dataset: Dataset | None = None  # in the place of the one that the variants share

    def start(self, shared: Dataset) -> Run:
        return Run.start(self.settings, shared if self.dataset is None else self.dataset)

    def name_for(self, trained: Settings) -> str:
        return f"{self.name} · {_label('lr', trained.lr)}" if self.own_rate else self.name


def example_values(name: str, pictures: bool = False) -> str:
    """Values worth trying for a setting or one of EXTRA_NAMES, as they would be typed."""
    if pictures and name in _PICTURE_EXAMPLES:
        return _PICTURE_EXAMPLES[name]
    return _EXAMPLES.get(name) or ", ".join(choices(Settings, name))


def parse_values(text: str) -> list[str]:
    """Split at commas, or at semicolons if there are any: "4; 8,8" is two values."""
    text = text.translate(_WIDE_PUNCTUATION)
    parts = text.split(";" if ";" in text or "[" in text else ",")
    return [part.strip() for part in parts if part.strip()]


def _counted_values(text: str) -> list[str]:
    values = parse_values(text)
    if not 1 <= len(values) <= MAX_VARIANTS:
        message = _("Give from 1 to {limit} values to compare; there are {count}.")
        raise UserError(message.format(limit=MAX_VARIANTS, count=len(values)))
    return values


def title_of(name: str) -> str:
    """Of a setting or one of EXTRA_NAMES, translated."""
    return _(EXTRA_NAMES[name]) if name in EXTRA_NAMES else Settings.title(name)


def variant_runs(base: Run, name: str, text: str) -> list[Run]:
    """The runs of `variants_of`, at step 0."""
    return [variant.start(base.dataset) for variant in variants_of(base, name, text)]


def variants_of(base: Run, name: str, text: str) -> list[Variant]:
    """`base` with each of the values in `text`, for a setting or one of EXTRA_NAMES."""
    if name == "points":
        sizes = _whole_numbers(name, text, MAX_POINTS)
        settings, datasets = nested_datasets(base.settings, base.dataset, sizes)
        return [
            Variant(f"{title_of(name)} {size}", settings, dataset=dataset)
            for size, dataset in zip(sizes, datasets, strict=True)
        ]
    classes = len(base.dataset.classes)
    if name != "degree":
        return vary(base.settings, name, text, classes)
    if len(base.problem.columns) != 1:
        raise UserError(_("The degree needs data with one input column, such as the sine."))
    plain = base.settings.changed(**NOT_GIVEN)
    return [
        Variant(f"{title_of(name)} {degree}", plain.changed(features=POWERS[:degree]))
        for degree in _whole_numbers(name, text, len(POWERS))
    ]


def _whole_numbers(name: str, text: str, limit: int) -> list[int]:
    numbers: list[int] = []
    for value in _counted_values(text):
        if not (value.isdecimal() and len(value) < 10 and 1 <= int(value) <= limit):
            message = _("{name}: {value} is not a whole number from 1 to {limit:,}.")
            raise UserError(message.format(name=title_of(name), value=value, limit=limit))
        if int(value) in numbers:
            raise UserError(_("{run} is listed twice.").format(run=f"{title_of(name)} {value}"))
        numbers.append(int(value))
    return numbers


def vary(base: Settings, name: str, text: str, classes: int) -> list[Variant]:
    """`base` with each of the values in `text`, as it was typed, for the setting `name`."""
    if name not in Settings.model_fields:
        raise UserError(_("There is no setting called {name}.").format(name=name))
    values = _counted_values(text)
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
