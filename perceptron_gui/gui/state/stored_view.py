"""The view as a file holds it: the options that are not at their defaults, and the selected point.

The experiment is whole without its view, so a value that makes no sense is left at its default.
"""

import json
from collections.abc import Container, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, get_type_hints

import numpy as np
from pydantic import ConfigDict, TypeAdapter

from perceptron_gui.analysis.gradcheck.bugs import BUGS
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.core.run import Run
from perceptron_gui.gui.state.clock import SPEEDS
from perceptron_gui.gui.state.selection import Selection
from perceptron_gui.gui.state.view_options import ViewOptions, ViewState, can_be_plotted
from perceptron_gui.panel_names import PLOTS, VIEWS

# An eraser that opens with a file would be a trap.
_NOT_STORED = ("tool", "label", "value", "radius", "snap", "presented_sidebar")
_POINT = "point"
_TOP_SPEED = "top"


@cache
def _adapter(name: str) -> TypeAdapter[Any]:
    kind = get_type_hints(ViewOptions, include_extras=True)[name]
    # As the one item of a tuple, since a NamedTuple takes no configuration.
    return TypeAdapter(tuple[kind], config=ConfigDict(allow_inf_nan=False))  # type: ignore[valid-type]


def _plain(value: object) -> Any:
    if isinstance(value, frozenset):
        return sorted(value)
    assert isinstance(value, np.generic)
    return value.item()


def stored_view(options: ViewOptions, point: int | None = None) -> dict[str, Any]:
    stored = {
        name: value
        for name, value in options._asdict().items()
        if name not in _NOT_STORED and value != ViewOptions._field_defaults[name]
    }
    stored |= {"extent": options.extent, "equal_scales": options.equal_scales}
    if options.speed == SPEEDS[-1]:
        stored["speed"] = _TOP_SPEED
    if point is not None:
        stored[_POINT] = point
    plain: dict[str, Any] = json.loads(json.dumps(stored, default=_plain))
    return plain


def show_stored(stored: Mapping[str, Any], run: Run, view: ViewState, selection: Selection) -> None:
    """Options that are missing, or do not suit `run`, stay as `view` has them."""
    changes = {}
    for name in stored.keys() & (set(ViewOptions._fields) - set(_NOT_STORED)):
        with suppress(ValueError):
            value = _read(name, stored[name])
            if _suits(name, value, run):
                changes[name] = value
    if "extent" in changes:
        view.return_to(view.options._replace(**changes))
    else:
        view.choose(**changes)
    point = stored.get(_POINT)
    selection.choose(point if type(point) is int else None)


def _read(name: str, stored: Any) -> Any:
    if name == "speed" and stored == _TOP_SPEED:
        return SPEEDS[-1]
    return _adapter(name).validate_python([stored])[0]


def _suits(name: str, value: Any, run: Run) -> bool:
    network, dataset = run.problem.network, run.dataset
    if value is None:
        return True
    if isinstance(value, Neuron):
        return value == value.nearest_in(network) and not (name == "opened" and value.layer < 0)
    if name == "extent":
        return can_be_plotted(value)
    allowed: dict[str, Container[Any]] = {
        "view": VIEWS,
        "speed": SPEEDS,
        "bug": BUGS,
        "maximised": ("view", *PLOTS),
        "part": range(network.size),
    }
    if name in allowed:
        return value in allowed[name]
    if name == "gallery_cell":
        return bool(max(value) < len(dataset.classes))
    if name == "delta_layer":
        return bool(value < len(network.layers))
    return True
