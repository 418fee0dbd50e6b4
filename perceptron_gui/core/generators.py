"""The built-in data."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.i18n import N_

Pattern = tuple[Floats, Ints]  # points before any noise, and their classes


def _halves(n: int) -> Ints:
    return (np.arange(n) < n // 2).astype(int)  # class 1 first, as in the reference experiment


def _along_each_class(n: int) -> Floats:
    return np.concatenate([np.linspace(0, 1, n // 2), np.linspace(0, 1, n - n // 2)])


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blobs(centre: float, n: int, minority: int = 2) -> Pattern:
    labels = (np.arange(n) < max(1, n // minority)).astype(int)
    return np.array([[-centre, -centre], [centre, centre]])[labels], labels


def _gate(truth: Sequence[int], n: int) -> Pattern:
    return np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]), np.array(truth)


def _xor_clouds(n: int) -> Pattern:
    corners, labels = _gate((0, 1, 1, 0), 4)
    cloud = np.arange(n) % 4
    return 3 * corners[cloud] - 1.5, labels[cloud]


def _circles(n: int) -> Pattern:
    labels = _halves(n)
    return _polar(np.where(labels, 0.9, 2.4), 2 * np.pi * _along_each_class(n)), labels


def _moons(n: int) -> Pattern:
    labels = _halves(n)
    arc = _polar(2.0, np.pi * _along_each_class(n)) - (1.0, 0.5)
    return np.where(labels[:, None], -arc, arc), labels


def _spirals(n: int) -> Pattern:
    labels, along = _halves(n), _along_each_class(n)
    return _polar(0.3 + 2.7 * along, 3 * np.pi * along + np.pi * labels), labels


def _three_classes(n: int) -> Pattern:
    labels = np.arange(n) * 3 // n
    return _polar(2.0, np.pi / 2 + labels * 2 * np.pi / 3), labels


def _empty(n: int) -> Pattern:
    return np.empty((0, 2)), np.empty(0, dtype=int)


class Generator(NamedTuple):
    title: str
    pattern: Callable[[int], Pattern]
    noise: float | None = None  # the default; None where size, noise and seed do not apply
    points: int = 200
    classes: int = 2
    scale: tuple[float, float] = (1.0, 1.0)
    shift: tuple[float, float] = (0.0, 0.0)


GENERATORS = {
    "blobs": Generator(N_("Blobs"), partial(_blobs, 1.5), 0.6),
    "overlapping": Generator(N_("Overlapping blobs"), partial(_blobs, 0.7), 1.0),
    "badly-scaled": Generator(
        N_("Badly scaled blobs"), partial(_blobs, 1.5), 0.6, scale=(100, 0.1), shift=(300, 0)
    ),
    "imbalanced": Generator(N_("Imbalanced blobs"), partial(_blobs, 0.5, minority=10), 1.0),
    "and": Generator(N_("AND"), partial(_gate, (0, 0, 0, 1))),
    "or": Generator(N_("OR"), partial(_gate, (0, 1, 1, 1))),
    "xor": Generator(N_("XOR"), partial(_gate, (0, 1, 1, 0))),
    "xor-clouds": Generator(N_("XOR clouds"), _xor_clouds, 0.5),
    "circles": Generator(N_("Circles"), _circles, 0.25),
    "moons": Generator(N_("Moons"), _moons, 0.25),
    "spirals": Generator(N_("Spirals"), _spirals, 0.08, points=250),
    "three-classes": Generator(N_("Three classes"), _three_classes, 0.6, points=210, classes=3),
    "empty": Generator(N_("Empty canvas"), _empty),
}


def generate(recipe: Recipe, seed: int) -> Dataset:
    """The recipe's pattern plus normal noise."""
    generator = GENERATORS[recipe.name]
    points, labels = generator.pattern(recipe.points or generator.points)
    if generator.noise is not None:
        noise = generator.noise if recipe.noise is None else recipe.noise
        points = np.random.RandomState(seed).standard_normal(points.shape) * noise + points
    points = points * generator.scale + generator.shift
    return Dataset.of(points, labels, range(generator.classes), recipe=recipe)
