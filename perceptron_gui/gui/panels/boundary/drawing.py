"""The drawing tools: what a press, a drag and a release do to the points."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.gui.kit.ticks import decade
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.state.view_options import ViewOptions
from perceptron_gui.i18n import N_

_TRACE_PIXELS = 15  # between the points that a drag draws
_SPRAY_POINTS = 3  # in each puff
# Training follows a stroke as it goes. Each edit in mid-run keeps a copy of the points, so with
# more than this many it follows only at the end.
_LIVE_POINTS = 2_000


def class_to_draw(options: ViewOptions, dataset: Dataset, other: bool) -> int:
    """The chosen class, or with `other` the next one."""
    count = len(dataset.classes)
    chosen = min(options.label, count - 1)
    return (chosen + 1) % count if other else chosen


def can_draw(controller: Controller) -> bool:
    """Only where the plot shows every column of a point.

    A regression table over two columns is left out, since a click cannot give a true value.
    """
    if controller.locks.locked("points") or controller.run.dataset.picture:
        return False
    problem, options = controller.run.problem, controller.view.options
    dataset, columns = problem.dataset, options.cut(problem).columns
    whole = columns == tuple(range(len(dataset.columns))) and len(dataset.target_names) <= 1
    return whole and not (len(columns) == 2 and is_regression_table(dataset))


def is_regression_table(dataset: Dataset) -> bool:
    return dataset.regression and not (dataset.recipe or dataset.drawn.all())


def _label_at(places: Floats, options: ViewOptions, dataset: Dataset, other: bool) -> ArrayLike:
    if not dataset.regression:
        return class_to_draw(options, dataset, other)
    if len(dataset.columns) == 1:
        return places[..., 1]
    return -options.value if other else options.value


def with_points(dataset: Dataset, places: Floats, options: ViewOptions, other: bool) -> Dataset:
    labels = _label_at(places, options, dataset, other)
    return dataset.added(places[..., : len(dataset.columns)], labels)


def grid_spacing(span: float) -> float:
    """A round spacing that cuts `span` into some ten cells."""
    power = 10.0 ** decade(span / 6)
    return next(m * power for m in (5, 2.5, 1) if m * power <= span / 6 or m == 1)


def on_grid(place: Floats, spacing: Floats) -> Floats:
    """The nearest multiples of `spacing`, without round-off in the last digits and without −0."""
    return np.array([float(f"{value:.12g}") + 0.0 for value in np.rint(place / spacing) * spacing])


def rounded_to_pixel(place: Floats, pixel: Floats) -> Floats:
    """With no more digits than the pointer can choose. `pixel` is one pixel in the data's units."""
    return on_grid(place, 10 ** np.floor(np.log10(pixel)))


class Stroke:
    """The edits from one press to its release, which are one undo."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._random = np.random.default_rng(len(controller.run.dataset))
        self._begun = False
        self._traced_to: Floats | None = None
        self._traced: set[tuple[float, ...]] = set()
        self.dataset = controller.run.dataset

    def trace(
        self,
        options: ViewOptions,
        way: tuple[Floats, Floats],
        pixel: Floats,
        other: bool,
        snapped: Callable[[Floats], Floats],
    ) -> None:
        """Evenly spaced points up to the end of `way`. Its start counts only the first time."""
        start, end = way
        places = [start] if self._traced_to is None else []
        last = start if self._traced_to is None else self._traced_to
        distance = float(np.hypot(*((end - last) / pixel)))
        for k in range(1, int(distance // _TRACE_PIXELS) + 1):
            places.append(last + (end - last) * k * _TRACE_PIXELS / distance)
        if not places:
            return
        self._traced_to = places[-1]
        # On a grid, several fall on one place.
        new = [p for p in dict.fromkeys(tuple(snapped(p)) for p in places) if p not in self._traced]
        self._traced.update(new)
        if new:
            self._become(with_points(self.dataset, np.array(new), options, other))

    def brush(self, options: ViewOptions, at: Floats, pixel: Floats, other: bool) -> None:
        if options.tool == "spray":
            turn, reach = self._random.random((2, _SPRAY_POINTS))
            offsets = np.sqrt(reach) * [np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)]
            self._become(
                with_points(self.dataset, at + offsets.T * options.radius * pixel, options, other)
            )
            return
        label = _label_at(at, options, self.dataset, other)
        places = options.cut(self._controller.run.problem).places(self.dataset)
        under = np.hypot(*((places - at) / pixel).T) <= options.radius
        if options.tool == "erase" and under.any():
            self._controller.selection.choose(None)
            self._become(self.dataset.without(under))
        elif options.tool == "relabel" and (self.dataset.labels[under] != label).any():
            self._become(self.dataset.relabelled(under, label))

    def move_point(self, row: int, place: Floats) -> None:
        if row >= len(self.dataset):
            return
        columns = len(self.dataset.columns)
        moved = self.dataset.moved(row, place[:columns])
        height_is_value = self.dataset.regression and columns == 1
        self._become(moved.relabelled(row, place[1]) if height_is_value else moved)

    def _become(self, dataset: Dataset) -> None:
        if self._controller.locks.refuses("points"):
            return
        if not self._begun:
            self._begun = True
            self._controller.editor.begin_gesture(N_("edit of points"))
        self.dataset = dataset
        if len(dataset) <= _LIVE_POINTS:
            self._stage()

    def finish(self) -> None:
        if self._begun:
            self._stage()
            self._controller.editor.end_gesture()

    def _stage(self) -> None:
        dataset = self.dataset
        self._controller.editor.stage(lambda run: run.edited(run.settings, dataset))
