"""What in an experiment is the user's own, as items that two experiments can be compared by."""

from collections.abc import Hashable, Mapping
from functools import lru_cache
from hashlib import sha256

import numpy as np

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.gui.state.built_in_points import was_edited

Items = frozenset[Hashable]
DraftValue = str | bool | int | float
Draft = Mapping[str, DraftValue]  # the fields of one form
EXERCISE_FORM = "exercise"
HAND_IN_FORM = "hand-in"


def own_points(experiment: Experiment) -> Items:
    """In the run and its pins: each drawn point, each class's name, and data not built in."""
    runs = (experiment.run, *experiment.pins)
    return frozenset().union(*(_own_points(run.dataset, run.settings.seed) for run in runs))


def own_weights(experiment: Experiment) -> Items:
    """Weights that were set by hand, at the start or in mid-run."""
    return frozenset(
        segment.state.parameters.tobytes()
        for run in (experiment.run, *experiment.pins)
        for segment in run.segments
        if "parameters" in segment.edits
        or (segment is run.segments[0] and segment.settings.weights is not None)
    )


def own_text(experiment: Experiment, only: str | None = None) -> Items:
    """Each field that the user has changed, in any form or `only` in one."""
    return frozenset(
        (form, field, value)
        for form, fields in experiment.drafts.items()
        for field, value in fields.items()
        if value != "" and only in (None, form)
    )


def without_hand_in(drafts: Mapping[str, Draft]) -> dict[str, Draft]:
    return {form: draft for form, draft in drafts.items() if form != HAND_IN_FORM}


def own_items(experiment: Experiment) -> Items:
    return own_points(experiment) | own_weights(experiment) | own_text(experiment)


@lru_cache(maxsize=32)
def _own_points(dataset: Dataset, seed: int) -> Items:
    labels, drawn = dataset.labels, dataset.drawn
    items: set[Hashable] = {name for name in dataset.classes if isinstance(name, str)}
    if dataset.picture:
        drawings = map(bytes, dataset.pixels.bytes_at(drawn))
        items.update(zip(drawings, labels[drawn].tolist(), strict=True))
    else:
        items.update(map(tuple, np.column_stack([dataset.points[drawn], labels[drawn]]).tolist()))
    if not drawn.all() and (dataset.recipe is None or was_edited(dataset, seed)):
        items.add((_digest(dataset), labels[~drawn].tobytes()))
    return frozenset(items)


def _digest(dataset: Dataset) -> bytes:
    """Of the points that were not drawn."""
    points, drawn = dataset.points, dataset.drawn
    if not dataset.picture:
        return sha256(np.ascontiguousarray(points[~drawn] if drawn.any() else points).data).digest()
    return sha256(dataset.pixels.only(~drawn).fingerprints().data).digest()
