"""Neurons' maps as pictures. Everything here is safe on any thread."""

from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtGui import QImage

from perceptron_gui.analysis.neurons.maps import NeuronMaps
from perceptron_gui.core.problem import Problem
from perceptron_gui.gui.kit.colours import shades_of
from perceptron_gui.gui.kit.items import as_image
from perceptron_gui.gui.kit.theme import CLASS_COLOURS, Theme, theme

_SHADES = 65  # odd, so that the middle is exactly the paper


@lru_cache(maxsize=4)
def _scales(t: Theme) -> Any:
    """Negative to positive, and then one scale for the output of each class."""
    negative, positive = (shades_of(t, label, _SHADES // 2 + 1) for label in (0, 1))
    classes = (shades_of(t, label, _SHADES) for label in range(len(CLASS_COLOURS)))
    return np.array([np.concatenate([negative[:0:-1], positive]), *classes])


def neuron_colours(problem: Problem) -> Any:
    """(neurons, shades): the colour scale of each input and neuron."""
    network = problem.network
    rows = np.zeros(sum(network.sizes), dtype=int)
    if problem.task.output_for_each_class:
        classes = network.sizes[-1]
        rows[-classes:] = 1 + np.arange(classes)
    return _scales(theme())[rows]


@np.errstate(all="ignore")
def atlas(maps: NeuronMaps, colours: Any) -> QImage:
    """One image with each neuron's square below the one before, and each the right way up."""
    neurons, size = maps.values.shape[:2]
    low = maps.low.astype(maps.values.dtype)[:, None, None]
    span = (maps.high - maps.low).astype(maps.values.dtype)[:, None, None]
    shade = (maps.values[:, ::-1] - low) / span * (_SHADES - 1) + 0.5
    shade[np.isnan(shade)] = _SHADES // 2
    index = shade.clip(0, _SHADES - 1).astype(np.intp) + _SHADES * np.arange(neurons)[:, None, None]
    return as_image(colours.ravel().take(index).reshape(-1, size))
