"""A comparison made ready to draw. This is the slow part, and runs off the GUI thread."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.analysis.boundary.slices import Slice
from perceptron_gui.analysis.boundary.surfaces import Surface, data_extent, surface
from perceptron_gui.analysis.compare.comparison import Comparison, Entry, measure_run
from perceptron_gui.analysis.compare.many_starts import ManyStarts
from perceptron_gui.analysis.compare.results import CompareResult
from perceptron_gui.analysis.compare.stacks import part_of
from perceptron_gui.analysis.compare.surprises import Surprise
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Progress, Run
from perceptron_gui.core.settings import STOP_RULES
from perceptron_gui.gui.kit.charts import peaks
from perceptron_gui.gui.kit.items import colour_codes

_GRID = 40
_DOTS = 60


class Thumbnail(NamedTuple):
    surface: Surface
    points: Floats  # a few of them
    labels: Ints  # colour codes


@dataclass(frozen=True, eq=False)
class DrawableResult:
    result: CompareResult
    thumbnails: Sequence[Thumbnail | None]  # a row each; None for pictures, or after overflow
    curves: Sequence[Floats]  # a row each: (epochs, 2) of epoch and loss
    base: Run | None = None  # what the comparison began from; None for pins
    validation_curves: Sequence[Floats] = ()  # like `curves`, where the runs are ranked by them
    demonstration: bool = False  # `base` is the app's own set-up, and not the user's

    @property
    def surprise(self) -> Surprise | None:
        return None if isinstance(self.result, ManyStarts) else self.result.surprise

    @property
    def entries(self) -> Sequence[Entry]:
        return self.result.entries if isinstance(self.result, Comparison) else ()

    def changed(self, **fields: Any) -> "DrawableResult":
        """With those of `fields` that this kind of result has. The same object if none differs."""
        new = {k: value for k, value in fields.items() if getattr(self.result, k, value) != value}
        return replace(self, result=replace(self.result, **new)) if new else self

    def renamed(self, names: Sequence[str]) -> "DrawableResult":
        pairs = zip(self.entries, names, strict=True)
        return self.changed(
            entries=tuple(e if e.name == n else replace(e, name=n) for e, n in pairs)
        )

    def is_about(self, points: Dataset) -> bool:
        """Whether these are the points that were compared. Kept runs come and go by themselves."""
        return self.base is None or points.same_points(self.base.dataset)

    def describes(self, run: Run) -> bool:
        """Whether `run` is still the set-up that was compared, or one of the compared runs."""
        if self.base is None:
            return True
        if not self.is_about(run.dataset):
            return False
        compared = [entry.run.settings for entry in self.entries]
        if not isinstance(self.result, Comparison):
            compared = list(self.result.stack.members)
        return any(
            run.settings.differences(settings).keys() <= STOP_RULES
            for settings in (self.base.settings, *compared)
        )


def make_drawable(result: CompareResult, base: Run | None, progress: Progress) -> DrawableResult:
    models: list[tuple[Problem, Floats] | None]
    validation_curves = []
    if isinstance(result, Comparison):
        if result.validated:
            validation_curves = [peaks(e.epochs, e.validation_losses) for e in result.entries]
        models = [(entry.run.problem, entry.run.state.parameters) for entry in result.entries]
        curves = [peaks(entry.epochs, entry.common_losses) for entry in result.entries]
    else:
        stack = result.stack
        ends = zip(stack.parameters, stack.diverged, strict=True)
        models = [None if diverged else (stack.problem, end) for end, diverged in ends]
        curves = [np.column_stack([stack.marks, losses]) for losses in stack.losses.T]
    thumbnails = []
    for k, model in enumerate(models):
        thumbnails.append(_thumbnail(*model) if model else None)
        progress(k / len(models))
    return DrawableResult(result, thumbnails, curves, base, validation_curves)


def drawable_pins(
    pins: Sequence[Run], known: DrawableResult | None, progress: Progress
) -> DrawableResult:
    """The pins, as yet unnamed. Those in `known` are not measured again."""
    measured = {entry.run: entry for entry in known.entries} if known else {}
    parts = len(pins) + 1
    entries = tuple(
        measured.get(pin) or measure_run("", pin, part_of(progress, k, parts))
        for k, pin in enumerate(pins)
    )
    return make_drawable(Comparison(entries), None, part_of(progress, len(pins), parts))


def _thumbnail(problem: Problem, parameters: Floats) -> Thumbnail | None:
    dataset = problem.dataset
    if dataset.picture:  # a slice along two pixels says nothing
        return None
    few = np.random.default_rng(0).choice(len(dataset), min(_DOTS, len(dataset)), replace=False)
    picture = surface(problem, parameters, data_extent(problem), _GRID)
    return Thumbnail(picture, Slice.of(problem).places(dataset)[few], colour_codes(dataset)[few])
