"""What a lesson is: stages, each with a set-up, a task and the conditions that end it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.declared import Declared
from perceptron_gui.core.generators import generate
from perceptron_gui.core.recipe import Recipe
from perceptron_gui.core.run import Progress, Run
from perceptron_gui.core.settings import MAX_CLASSES, Settings
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _, language
from perceptron_gui.lessons.conditions import Condition
from perceptron_gui.panel_names import VIEW_SETUPS

MAX_POINTS = 2_000  # conditions are tested on every frame
_MAX_STEPS = 100_000

LabelledPoint = tuple[float, float, Annotated[int, Field(ge=0, lt=MAX_CLASSES)]]  # x₁, x₂, class
Speed = Literal[1, 3, 10, 30, 60, 250, 1000, "top"]  # steps a second
if TYPE_CHECKING:
    ViewName = str
else:
    ViewName = Literal[tuple(VIEW_SETUPS)]
PanelName = Literal["view", "boundary", "loss", "gradients"]
Button = Literal["play", "back", "step", "epoch", "reset", "new_start"]
_RECIPE_KEYS = {"data": "name", "points": "points", "noise": "noise"}


class _Extras(Declared):
    rows: tuple[LabelledPoint, ...] = Field((), max_length=MAX_POINTS)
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
            if "data" in table:
                values.pop("rows", None)
            values |= table
        extras = _Extras.of(
            **{key: values.pop(key) for key in _Extras.model_fields & values.keys()}
        )
        recipe = Recipe.of(**{_RECIPE_KEYS[k]: values.pop(k) for k in _RECIPE_KEYS & values.keys()})
        settings = Settings.of(**values)
        if (recipe.points or 0) > MAX_POINTS:
            raise UserError(_("A lesson can have at most {limit} points.").format(limit=MAX_POINTS))
        if extras.rows:
            rows = np.array(extras.rows)
            classes = range(max(2, int(rows[:, 2].max()) + 1))
            dataset = Dataset.of(rows[:, :2], rows[:, 2], classes)
        else:
            dataset = generate(recipe, settings.seed)
        Run.start(settings, dataset)  # refuses settings that do not go together
        return cls(settings, dataset, extras.step, extras.speed)

    def run(self, progress: Progress) -> Run:
        title = "" if self.dataset.recipe else _("The lesson’s points")
        run = Run.start(self.settings, replace(self.dataset, title=title))
        while run.state.step < self.step and not (run.stopped or run.problem.obstacle):
            progress(run.state.step / self.step)
            run = run.advance(min(100, self.step - run.state.step))
        return run


class _Table(Declared):
    @classmethod
    def read(cls, table: Mapping[str, Any]) -> Self:
        if unknown := sorted(table.keys() - cls.model_fields):
            message = _("There is no key called “{name}”. The keys are: {keys}.")
            raise UserError(message.format(name=unknown[0], keys=", ".join(cls.model_fields)))
        return cls.of(**table)


class Task(_Table):
    """What the learner is asked to do. "Show me" does it, in the order of these fields."""

    set: dict[str, Any] = Field(default_factory=dict)
    draw: tuple[LabelledPoint, ...] = Field(default=(), max_length=100)
    weights: tuple[float, ...] = ()  # every parameter, in the order of the flat vector
    select: int | None = Field(default=None, ge=1)
    press: tuple[Button, ...] = ()
    step_stage: Literal[1, 2, 3, 4] | None = None
    check: Literal["none", "no-mean", "no-slope", "wrong-sign"] | None = None


class StageTable(_Table):
    """A [[stage]] as it is written."""

    setup: dict[str, Any] = Field(default_factory=dict)
    pin: dict[str, Any] | None = None
    tab: ViewName | None = None
    hide: frozenset[PanelName] | None = None
    curve: Literal["loss", "log", "accuracy"] = "loss"
    task: dict[str, Any] = Field(default_factory=dict)
    until: tuple[str, ...] = ()
    at_step: int | None = Field(None, ge=1)
    claims: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Stage:
    setup: Setup
    pin: Setup | None  # trained beforehand, to compare with
    tab: str | None
    hidden: frozenset[PanelName]
    curve: str
    task: Task
    until: tuple[Condition, ...]  # the learner has done the task
    at_step: int | None  # the step that the explanation is about, if the run can go past it
    claims: tuple[Condition, ...]  # what the explanation says of the run

    def runs(self, progress: Progress) -> tuple[Run, tuple[Run, ...]]:
        """The run that the stage opens with, and its pins. This trains, so it can be slow."""
        pins = (self.pin.run(progress).complete(progress),) if self.pin else ()
        return self.setup.run(progress), pins


class StageText(NamedTuple):
    """Markdown, but for the title."""

    title: str
    question: str
    choices: tuple[str, ...]
    answer: int
    do: str
    explanation: str


class LessonText(NamedTuple):
    title: str
    introduction: str
    stages: tuple[StageText, ...]


@dataclass(frozen=True, eq=False)
class Lesson:
    folder: Path
    stages: tuple[Stage, ...]
    texts: Mapping[str, LessonText]  # by language; English first, if there is any

    @property
    def text(self) -> LessonText:
        return self.texts.get(language()) or next(iter(self.texts.values()))
