"""The colours of classes and of ordered things, in the present theme. Safe on any thread."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtGui import QColor

from perceptron_gui.core.arrays import Floats
from perceptron_gui.gui.kit.theme import CLASS_COLOURS, Theme, theme

MARKER_CONTRAST = 3.1  # against its own region; WCAG asks 3:1 of graphics
_DEEPEST = 0.38  # the share of a class's colour in its region
# A darkened orange is brown, so on dark paper its region leans to red and keeps its saturation.
_DARK_REGIONS = ("#10509a", "#a3400a", "#066b50", "#7d3a62", "#1d6287", "#8f2410", "#665e00")


def blend(start: str, end: str, shares: Floats) -> Any:
    """Colours from `start` to `end`, as 0xffRRGGBB for `as_image`."""
    first, last = (np.array(QColor(colour).getRgb())[:3] for colour in (start, end))
    rgb = np.rint(first + shares[:, None] * (last - first)).astype(np.uint32)
    return 0xFF000000 | rgb[:, 0] << 16 | rgb[:, 1] << 8 | rgb[:, 2]


@lru_cache(maxsize=256)
def mixed(start: str, end: str, share: float) -> str:
    return f"#{blend(start, end, np.array([share]))[0] & 0xFFFFFF:06x}"


@lru_cache(maxsize=4)
def terrain_shades(t: Theme, count: int) -> Any:
    """From the lowest loss to the highest, as for `as_image`. `count` is a multiple of 4."""
    shares = np.linspace(0, 1, count // (len(t.terrain) - 1), endpoint=False)
    return np.concatenate([blend(start, end, shares) for start, end in pairwise(t.terrain)])


def contrast(one: str, other: str) -> float:
    """As WCAG defines it: from 1 to 21."""
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    channels = np.array(QColor(colour).getRgbF())[:3]
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return float(linear @ (0.2126, 0.7152, 0.0722))


def region_colour(t: Theme, label: int) -> str:
    """Where the network is certain of this class."""
    if t.dark and label < len(_DARK_REGIONS):
        return _DARK_REGIONS[label]
    return mixed(t.paper, CLASS_COLOURS[label], _DEEPEST)


def shades_of(t: Theme, label: int, count: int) -> Any:
    """From the paper to nearly the class's full colour, as for `as_image`."""
    shares = np.linspace(0, 0.85, count)
    colour = CLASS_COLOURS[label]
    if not t.dark:
        return blend(t.paper, colour, shares)
    region = region_colour(t, label)
    half = shares < 0.5
    return np.concatenate(
        [blend(t.paper, region, 2 * shares[half]), blend(region, colour, 2 * shares[~half] - 1)]
    )


@lru_cache(maxsize=64)
def marker_colour(t: Theme, label: int) -> str:
    """The class's colour, made just dark or light enough to stand out from its region."""
    away = "#ffffff" if t.dark else "#000000"
    colours = (mixed(CLASS_COLOURS[label], away, step / 50) for step in range(51))
    return next(c for c in colours if contrast(c, region_colour(t, label)) >= MARKER_CONTRAST)


def truth_colour() -> str:
    """Of the curve behind built-in data. It is wide and pale, so that a fit shows on it."""
    return mixed(theme().paper, theme().muted, 0.35)


def layer_colour(layer: int, layers: int) -> str:
    """One ramp from the first layer to the output, so that their order shows at a glance."""
    first, middle, last = theme().ramp
    along = 2 * layer / (layers - 1) if layers > 1 else 2
    return mixed(first, middle, along) if along < 1 else mixed(middle, last, along - 1)
