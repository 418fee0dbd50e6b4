"""The built-in data."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.digits import SHAPE, digit_rows, load_digits
from perceptron_gui.core.pictures import PictureFormat
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.settings import REGRESSION
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import N_, _

Pattern = tuple[Floats, NDArray[Any]]  # points and their classes or values, before any noise
Truth = Callable[[Floats], Floats]  # from points (n, columns) to their values (n,) without noise

NEW_POINTS = 600
_SEED_STRIDE = 1_000_003  # fresh samples stay clear of the seeds that people type


def _halves(n: int) -> Ints:
    return (np.arange(n) < n // 2).astype(int)  # class 1 first, as in the reference experiment


def _along_each_class(n: int) -> Floats:
    return np.concatenate([np.linspace(0, 1, n // 2), np.linspace(0, 1, n - n // 2)])


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blobs(centre: float, n: int, one_in: int = 2) -> Pattern:
    """One point in `one_in` is of class 1."""
    labels = (np.arange(n) < max(1, n // one_in)).astype(int)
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
    labels = _halves(n)
    along = _along_each_class(n)
    return _polar(0.3 + 2.7 * along, 3 * np.pi * along + np.pi * labels), labels


def _three_classes(n: int) -> Pattern:
    labels = np.arange(n) * 3 // n
    return _polar(2.0, np.pi / 2 + labels * 2 * np.pi / 3), labels


def _three_spirals(n: int) -> Pattern:
    """As in the notes of Stanford's CS231n, but larger, and the arms do not meet."""
    labels = np.arange(n) * 3 // n
    along = np.concatenate([np.linspace(0, 1, count) for count in np.bincount(labels)])
    return _polar(0.1 + 2.9 * along, np.pi / 2 - 4 * (labels + along)), labels


def _turned(noise: Floats, points: Floats) -> Floats:
    """With noise on each point's angle, and none on its distance from the origin."""
    x, y = points.T
    return _polar(np.hypot(x, y), np.arctan2(y, x) + noise[:, 0])


def _empty(n: int) -> Pattern:
    return np.empty((0, 2)), np.empty(0, dtype=int)


def _true_line(x: Floats) -> Floats:
    return 0.8 * x[:, 0] + 1


def _true_sine(x: Floats) -> Floats:
    values: Floats = np.sin(np.pi * x[:, 0])
    return values


def _true_plane(x: Floats) -> Floats:
    values: Floats = x @ (0.8, -0.5) + 1
    return values


def _true_bumps(x: Floats) -> Floats:
    hill, hollow = (np.exp(-np.square(x - centre).sum(axis=1) / 2) for centre in (1.2, -1.2))
    values: Floats = 3 * (hill - hollow)
    return values


def _line(n: int) -> Pattern:
    x = np.linspace(-3, 3, n)[:, None]
    return x, _true_line(x)


def _outlier(n: int) -> Pattern:
    x, y = _line(n)
    y[n * 9 // 10] -= 6
    return x, y


def _sine(n: int) -> Pattern:
    x = np.linspace(-1, 1, n)[:, None]
    return x, _true_sine(x)


def _square(n: int) -> Floats:
    """Points spread evenly over a square, in no rows or columns."""
    k = np.arange(n) + 0.5
    heights = k * (np.sqrt(5) - 1) / 2 % 1  # steps of the golden ratio never repeat
    points: Floats = 6 * np.column_stack([k / n, heights]) - 3
    return points


def _plane(n: int) -> Pattern:
    x = _square(n)
    return x, _true_plane(x)


def _bumps(n: int) -> Pattern:
    x = _square(n)
    return x, _true_bumps(x)


def _no_values(n: int) -> Pattern:
    return np.empty((0, 1)), np.empty(0)


class Generator(NamedTuple):
    title: str
    pattern: Callable[[int], Pattern]
    noise: float | None = None  # the default; None where size, noise and seed do not apply
    points: int = 200
    classes: int = 2
    scale: tuple[float, float] = (1.0, 1.0)
    shift: tuple[float, float] = (0.0, 0.0)
    pictures: bool = False  # which come from a file, or from the user, and not from the pattern
    truth: Truth | None = None  # in regression
    with_noise: Callable[[Floats, Floats], Floats] = np.add  # of the noise and a class's points


GENERATORS = {
    "blobs": Generator(N_("Blobs"), partial(_blobs, 1.5), 0.6),
    "overlapping": Generator(N_("Overlapping blobs"), partial(_blobs, 0.7), 1.0),
    "badly-scaled": Generator(
        N_("Badly scaled blobs"), partial(_blobs, 1.5), 0.6, scale=(100, 0.1), shift=(300, 0)
    ),
    "imbalanced": Generator(N_("Imbalanced blobs"), partial(_blobs, 0.5, one_in=10), 1.0),
    "and": Generator(N_("AND"), partial(_gate, (0, 0, 0, 1))),
    "or": Generator(N_("OR"), partial(_gate, (0, 1, 1, 1))),
    "xor": Generator(N_("XOR"), partial(_gate, (0, 1, 1, 0))),
    "xor-clouds": Generator(N_("XOR clouds"), _xor_clouds, 0.5),
    "circles": Generator(N_("Circles"), _circles, 0.25),
    "moons": Generator(N_("Moons"), _moons, 0.25),
    "spirals": Generator(N_("Spirals"), _spirals, 0.08, points=250),
    "three-classes": Generator(N_("Three classes"), _three_classes, 0.6, points=210, classes=3),
    "three-spirals": Generator(
        N_("Three spirals"), _three_spirals, 0.2, points=300, classes=3, with_noise=_turned
    ),
    "line": Generator(N_("Line"), _line, 0.5, points=40, classes=REGRESSION, truth=_true_line),
    "outlier": Generator(
        N_("Line with an outlier"), _outlier, 0.3, points=15, classes=REGRESSION, truth=_true_line
    ),
    "sine": Generator(N_("Sine"), _sine, 0.25, points=40, classes=REGRESSION, truth=_true_sine),
    "plane": Generator(N_("Plane"), _plane, 0.3, classes=REGRESSION, truth=_true_plane),
    "bumps": Generator(N_("Bumps"), _bumps, 0.1, classes=REGRESSION, truth=_true_bumps),
    "digits": Generator(N_("Handwritten digits"), _empty, points=8000, classes=10, pictures=True),
    "empty-pictures": Generator(N_("Your own symbols"), _empty, points=0, pictures=True),
    "empty": Generator(N_("Empty canvas"), _empty),
    "empty-regression": Generator(
        N_("Empty canvas for regression"), _no_values, classes=REGRESSION
    ),
}


@lru_cache(maxsize=2)
def _pictures(recipe: Recipe) -> Dataset:
    if recipe.name != "digits":
        blank = np.zeros((0, *SHAPE), dtype=np.uint8)
        return Dataset.of_pictures(blank, np.zeros(0, dtype=int), (0, 1), recipe=recipe)
    classes = sorted(set(recipe.digits or range(10)))
    if len(classes) < 2:
        raise UserError(_("Choose at least two different digits."))
    digits = load_digits()[1]
    rows = np.flatnonzero(np.isin(digits, classes))[: recipe.points]
    labels = np.searchsorted(classes, digits[rows])
    picture = PictureFormat(*SHAPE)
    return Dataset.of_pixels(digit_rows().only(rows), picture, labels, classes, recipe=recipe)


def recipe_for(name: str, **options: Any) -> Recipe:
    """From a command or a program, where an option that has no effect is a mistake."""
    recipe = Recipe.of(name=name, **options)
    if recipe.digits and name != "digits":
        raise UserError(_("Digits can be chosen only in the built-in data “digits”."))
    if recipe.noise and GENERATORS[name].pictures:
        raise UserError(_("Noise cannot be added to pictures."))
    return recipe


def generate(recipe: Recipe, seed: int) -> Dataset:
    """The recipe's pattern plus normal noise: on the points, or in regression on their values."""
    generator = GENERATORS[recipe.name]
    if generator.pictures:
        return _pictures(recipe)
    points, labels = generator.pattern(recipe.points or generator.points)
    noise = generator.noise
    if noise is not None and recipe.noise is not None:
        noise = recipe.noise
    draw = np.random.RandomState(seed).standard_normal
    if generator.classes == REGRESSION:
        return Dataset.of_values(points, labels + draw(len(labels)) * (noise or 0), recipe=recipe)
    if noise is not None:
        points = generator.with_noise(draw(points.shape) * noise, points)
    points = points * generator.scale + generator.shift
    return Dataset.of(points, labels, range(generator.classes), recipe=recipe)


def random_recipe(dataset: Dataset) -> Recipe | None:
    """The recipe of built-in data of which any number of further points can be drawn."""
    recipe = dataset.recipe
    if recipe is None:
        return None
    generator = GENERATORS[recipe.name]
    if generator.noise is None or generator.classes != len(dataset.classes):
        return None
    return recipe


def truth_of(dataset: Dataset) -> Truth | None:
    """The function behind built-in regression data."""
    return GENERATORS[dataset.recipe.name].truth if dataset.recipe else None


def fresh_sample(recipe: Recipe, seed: int, number: int) -> Dataset:
    """Like `generate`, with other noise for each `number` from 0."""
    return generate(recipe, (seed + (number + 1) * _SEED_STRIDE) % 2**32)


def new_points(dataset: Dataset, seed: int) -> Dataset | None:
    """Points from the generator of built-in data that no run has trained on; else None."""
    recipe = random_recipe(dataset)
    return None if recipe is None else _new_points(recipe, seed)


@lru_cache(maxsize=16)
def _new_points(recipe: Recipe, seed: int) -> Dataset:
    return fresh_sample(recipe.changed(points=NEW_POINTS), seed, 0)
