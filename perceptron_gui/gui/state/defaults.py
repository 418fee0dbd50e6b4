"""Which settings are not at their defaults."""

from functools import lru_cache
from typing import Any

from perceptron_gui.core.generators import GENERATORS
from perceptron_gui.core.run import Run, Segment
from perceptron_gui.gui.state.opening import default_settings


def changed_settings(run: Run, automatic_rate: bool) -> dict[str, Any]:
    """Those in force at the position, the size and the noise of built-in data included."""
    return _changed(run.segment_at(run.state.step), automatic_rate)


@lru_cache(maxsize=2)
def _changed(segment: Segment, automatic_rate: bool) -> dict[str, Any]:
    settings, dataset = segment.settings, segment.dataset
    changed = settings.differences(default_settings(dataset))
    changed.pop("lr", None)
    if not automatic_rate:
        changed["lr"] = settings.lr
    if changed.keys() & {"weights", "biases"}:
        changed.pop("biases", None)
        changed["weights"] = True
    # To name what an automatic choice stands for changes nothing.
    classes = len(dataset.classes)
    for name in changed.keys() & {"output", "loss"}:
        if settings.changed(**{name: None}).in_force(classes)[name] == changed[name]:
            del changed[name]
    if recipe := dataset.recipe:
        for name in ("points", "noise"):
            if getattr(recipe, name) not in (None, getattr(GENERATORS[recipe.name], name)):
                changed[name] = getattr(recipe, name)
    return changed
