"""The data and the settings that a stage opens with."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field

from perceptron_gui.analysis.compare.training_sizes import nested_datasets
from perceptron_gui.core.data_defaults import defaults_beside
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.declared import Declared
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Progress, Run
from perceptron_gui.core.settings import MAX_CLASSES, Settings
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

MAX_POINTS = 2_000  # conditions are tested on every frame
_MAX_STEPS = 100_000
_STEPS_AT_ONCE = 100  # between two reports of progress

LabelledPoint = tuple[float, float, Annotated[int, Field(ge=0, lt=MAX_CLASSES)]]  # x₁, x₂, class
Speed = Literal[1, 3, 10, 30, 60, 250, 1000, "top"]  # steps a second
_DATA_KEYS = {"data", "rows", "values"}  # each names the points, so the latest replaces the others
_RECIPE_KEYS = {"data": "name", "points": "points", "noise": "noise", "digits": "digits"}


class _Extras(Declared):
    rows: tuple[LabelledPoint, ...] = Field((), max_length=MAX_POINTS)
    values: tuple[tuple[float, float], ...] = Field((), max_length=MAX_POINTS)  # x₁, target
    step: int = Field(0, ge=0, le=_MAX_STEPS)
    speed: Speed = 60


class Setup(NamedTuple):
    settings: Settings
    dataset: Dataset
    step: int  # updates that are already made
    speed: Speed

    @classmethod
    def of(cls, *tables: Mapping[str, Any]) -> Self:
        """From tables of data and settings, each of which overrides those before it."""
        values: dict[str, Any] = {}
        for table in tables:
            if _DATA_KEYS & table.keys():
                values = {key: values[key] for key in values if key not in _DATA_KEYS}
            values |= table
        extra_keys = _Extras.model_fields & values.keys()
        extras = _Extras.of(**{key: values.pop(key) for key in extra_keys})
        recipe_keys = _RECIPE_KEYS & values.keys()
        recipe = Recipe.of(**{_RECIPE_KEYS[key]: values.pop(key) for key in recipe_keys})
        settings = Settings.of(**values)
        _check_size(recipe.points or 0)
        if extras.rows:
            rows = np.array(extras.rows)
            classes = range(max(2, int(rows[:, 2].max()) + 1))
            dataset = Dataset.of(rows[:, :2], rows[:, 2], classes)
        elif extras.values:
            rows = np.array(extras.values)
            dataset = Dataset.of_values(rows[:, :1], rows[:, 1])
        else:
            dataset = generate(recipe, settings.seed)
        settings = Settings.of(**(defaults_beside(values, dataset) | values))
        Run.start(settings, dataset)  # refuses settings that do not go together
        return cls(settings, dataset, extras.step, extras.speed)

    def with_training_points(self, counts: Sequence[int]) -> tuple[Self, ...]:
        """One for each count, all with the same validation points."""
        _check_size(max(counts))
        settings, datasets = nested_datasets(self.settings, self.dataset, counts)
        return tuple(self._replace(settings=settings, dataset=dataset) for dataset in datasets)

    def run(self, progress: Progress) -> Run:
        title = "" if self.dataset.recipe else _("The lesson’s points")
        run = Run.start(self.settings, replace(self.dataset, title=title))
        while run.state.step < self.step and not (run.stopped or run.problem.obstacle):
            progress(run.state.step / self.step)
            run = run.advance(min(_STEPS_AT_ONCE, self.step - run.state.step))
        return run


def varied_among(race: Sequence[Setup]) -> frozenset[str]:
    """The settings that differ, and "points" if the points do."""
    first = race[0]
    names = frozenset(name for setup in race for name in setup.settings.differences(first.settings))
    same_points = all(setup.dataset.same_points(first.dataset) for setup in race)
    return names if same_points else names | {"points"}


def _check_size(points: int) -> None:
    if points > MAX_POINTS:
        raise UserError(_("A lesson can have at most {limit} points.").format(limit=MAX_POINTS))
