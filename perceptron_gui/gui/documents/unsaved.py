"""Whether the window holds work that exists nowhere else."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.generators import generate
from perceptron_gui.files.experiment.archive import Experiment


def same_work(first: Experiment, second: Experiment) -> bool:
    """Moving along the timeline changes nothing."""
    a, b = first.run, second.run
    return (a.segments, a.head.step, first.pins) == (b.segments, b.head.step, second.pins)


def datasets_of(experiment: Experiment) -> list[Dataset]:
    return [run.dataset for run in (experiment.run, *experiment.pins)]


def has_own_points(experiment: Experiment, stored: Sequence[Dataset]) -> bool:
    """Points, of the run or of a pin, that are neither built in nor among those `stored`."""
    return any(
        len(run.dataset)
        and not _as_generated(run.dataset, run.settings.seed)
        and not any(_same_points(run.dataset, other) for other in stored)
        for run in (experiment.run, *experiment.pins)
    )


@lru_cache(maxsize=16)
def _as_generated(dataset: Dataset, seed: int) -> bool:
    if dataset.recipe is None or dataset.drawn.any():
        return False
    return _same_points(dataset, generate(dataset.recipe, seed))


def _same_points(first: Dataset, second: Dataset) -> bool:
    return (
        first.classes == second.classes
        and np.array_equal(first.labels, second.labels)
        and np.array_equal(first.points, second.points)
    )
