"""Squares of numbers near 1e-170 are 0 to a computer, so such numbers are scaled up first."""

import numpy as np

from perceptron_gui.core.arrays import Floats


def unit_near(sizes: Floats) -> Floats:
    """A power of two near each size. Dividing by it changes no digit."""
    units: Floats = np.ldexp(0.5, np.frexp(sizes)[1])
    return units


def standard_deviation(values: Floats) -> Floats:
    """Of each column. It is numpy's, wherever the squares neither vanish nor overflow."""
    deviations = values - values.mean(axis=0)
    unit = unit_near(np.maximum(deviations.max(axis=0), -deviations.min(axis=0)))
    deviations /= unit
    deviations *= deviations
    spread: Floats = np.sqrt(deviations.mean(axis=0)) * unit
    return spread
