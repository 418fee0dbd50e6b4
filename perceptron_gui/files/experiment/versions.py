"""Which version of the format knows which names, and what to do with a name that none knows.

A key that is newer than version 1 is written only when its value is not the default. A file gets
the oldest version that knows every key and choice in it, so older programs open what they can.

The tables describe released programs, so they never change. Any other name makes a file version 3.
Programs that read version 3 notice an unknown name themselves, so a new name needs no new version.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ValidationError

from perceptron_gui.core.declared import choices
from perceptron_gui.core.problem import NARROW
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Run, Segment
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.experiment.exercise import ExerciseSheet
from perceptron_gui.files.experiment.schema import (
    VERSION,
    DatasetRecord,
    FileRecord,
    SegmentRecord,
    TableRecord,
)

# The keys that have a default. One without a default has been there as long as its record.
_KEYS: dict[int, dict[type[BaseModel], str]] = {
    1: {
        Settings: "features standardize validation seed hidden activation output loss bias init "
        "start weights biases optimizer lr batch_size shuffle decay decay_every l1 l2 epochs "
        "target_loss",
        Recipe: "name points noise",
    },
    2: {
        Settings: "columns_off class_weight zero_is_mistake",
        FileRecord: "exercise",
        TableRecord: "targets",
        DatasetRecord: "target_names sources left_out test_title",
        SegmentRecord: "target_scaler",
        ExerciseSheet: "text at_least at_most free student notes",
    },
}
_SCORES = "accuracy validation_accuracy r2 validation_r2 loss validation_loss neurons layers epoch"
# For each key that is a choice among names.
_CHOICES: dict[int, dict[str, str]] = {
    1: {
        "features": "x1 x2 x1^2 x2^2 x1*x2 sin(x1) sin(x2) 1",
        "activation": "tanh sigmoid relu leaky-relu identity step",
        "output": "tanh sigmoid relu leaky-relu identity step softmax",
        "loss": "cross-entropy squared-error",
        "init": "auto small large zeros",
        "optimizer": "sgd momentum rmsprop adam perceptron",
        "name": "blobs overlapping badly-scaled imbalanced and or xor xor-clouds circles moons "
        "spirals three-classes empty",
        "stop_reason": "finished converged diverged",
    },
    2: {
        "features": "x1^3 x1^4 x1^5 x1^6 x1^7 x1^8 x1^9",
        "class_weight": "balanced",
        "name": "line outlier sine plane bumps empty-regression",
        "at_least": _SCORES,
        "at_most": _SCORES,
    },
}


class UnknownName(Exception):
    """A file has a key or a choice that this program lacks, so a newer program saved it."""


def to_write(model: BaseModel) -> dict[str, Any]:
    """The keys that go into a file, with their values."""
    kind = type(model)
    return {
        key: value
        for key, value in model
        if _since(_KEYS, kind, key) == 1
        or value != kind.model_fields[key].get_default(call_default_factory=True)
    }


def version_needed(record: FileRecord, runs: Sequence[Run]) -> int:
    segments = [segment for run in runs for segment in run.segments]
    versions = set(_versions_in(record))
    for settings in {segment.settings for segment in segments}:
        versions.update(_versions_in(settings))
    for segment in segments:
        # An edit names its setting, even if it was put back at the same step.
        edited = segment.edits & Settings.model_fields.keys()
        versions.update(_since(_KEYS, Settings, name) for name in edited)
    # Version 3 also allows some things that have no name.
    if any(map(_needs_version_3, segments)):
        versions.add(3)
    if any(run.checkpoints.has_gaps(run.head) for run in runs):
        versions.add(3)
    return max(versions)


def _needs_version_3(segment: Segment) -> bool:
    dataset = segment.dataset
    settings = segment.settings
    classes = len(dataset.classes)
    three_sets = dataset.can_split and bool(dataset.test_title)
    separate_outputs = classes > 2 and settings.output_for(classes) != "softmax"
    fractions_as_targets = dataset.regression and settings.loss == "cross-entropy"
    wide_layer = max(settings.hidden, default=0) > NARROW
    return three_sets or separate_outputs or fractions_as_targets or wide_layer


def _versions_in(model: BaseModel) -> Iterator[int]:
    """The first version of each key and choice that is written for `model` and its parts."""
    kind = type(model)
    for key, value in to_write(model).items():
        if not kind.model_fields[key].is_required():
            yield _since(_KEYS, kind, key)
        for part in value if isinstance(value, tuple | list | dict) else [value]:
            if isinstance(part, BaseModel):
                yield from _versions_in(part)
            elif isinstance(part, str) and part in choices(kind, key):
                yield _since(_CHOICES, key, part)


def _since(table: Mapping[int, Mapping[Any, str]], place: object, name: str) -> int:
    for version, names in table.items():
        if name in names.get(place, "").split():
            return version
    return VERSION


def refuse_unknown_names(kind: type[BaseModel], values: Mapping[str, Any]) -> None:
    """Raise `UnknownName` if there is one. Other faults are for the reader to find."""
    try:
        kind.model_validate(values)
    except ValidationError as error:
        for fault in error.errors():
            if fault["type"] == "extra_forbidden":
                raise UnknownName(fault["loc"][-1]) from None
            if fault["type"] == "literal_error" and isinstance(fault["input"], str):
                raise UnknownName(fault["input"]) from None
