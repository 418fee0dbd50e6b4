"""A flat picture of data with any number of columns."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.telling import telling_pair
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.problem import Problem

_telling = lru_cache(maxsize=2)(telling_pair)


class Slice(NamedTuple):
    """Two columns vary, and the others hold still. With one column, the labels go up the plot."""

    columns: tuple[int, ...]  # of the data: across, and then up
    through: tuple[float, ...]  # a value for every column
    held: int  # the number of columns that are switched on but hold still
    target: int = 0  # that is shown, in regression
    row: int | None = None  # the point that it goes through, if not the training points' means

    @classmethod
    def of(
        cls, problem: Problem, wanted: Sequence[int] = (), target: int = 0, row: int | None = None
    ) -> "Slice":
        """Over the `wanted` columns, as far as they are switched on; or else the most telling.

        In regression, one wanted column gives the target against it.
        """
        on = problem.columns
        dataset = problem.dataset
        wide = len(on) > 2
        choices = [column for column in wanted if (wide or dataset.regression) and column in on]
        count = 1 if dataset.regression and len(choices) == len(wanted) == 1 else 2
        telling = (column for column in _telling(dataset) if wide and column in on)
        columns = tuple(dict.fromkeys([*choices, *telling, *on[:2]]))[:count]
        held = len(on) - len(columns)
        if not held or row is None or row >= len(dataset):
            row = None
        through = (0.0,) * len(dataset.columns)  # which count only where a column holds still
        if row is not None:
            through = tuple(dataset.points[row].tolist())
        elif held and problem.size:
            through = _means(problem)
        last_target = max(0, len(dataset.target_names) - 1)
        return cls(columns, through, held, min(target, last_target), row)

    def places(self, dataset: Dataset) -> Floats:
        """(n, 2): where the points lie in the picture."""
        if self.columns == (0, 1) and dataset.points.shape[1] == 2:
            return dataset.points
        up = dataset.points[:, self.columns[-1]] if len(self.columns) > 1 else self.labels(dataset)
        return np.column_stack([dataset.points[:, self.columns[0]], up])

    def labels(self, dataset: Dataset) -> Floats:
        return dataset.labels[:, self.target] if dataset.regression else dataset.labels

    def label_name(self, dataset: Dataset) -> str:
        return dataset.target_names[self.target] if dataset.regression else dataset.label_name

    def axis_names(self, dataset: Dataset) -> list[str]:
        return [*(dataset.columns[k] for k in self.columns), self.label_name(dataset)][:2]

    def points_at(self, places: Floats, columns: Sequence[int] | None = None) -> Floats:
        """The points of the slice at these places, with all their columns or only with these."""
        columns = list(range(len(self.through)) if columns is None else columns)
        points = np.tile(np.take(self.through, columns), (len(places), 1))
        for axis, column in enumerate(self.columns):
            if column in columns:
                points[:, columns.index(column)] = places[:, axis]
        return points


@lru_cache(maxsize=4)
def _means(problem: Problem) -> tuple[float, ...]:
    points: Floats = problem.dataset.points
    return tuple(map(float, points.mean(axis=0, where=problem.dataset.training[:, None])))
