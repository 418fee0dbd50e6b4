"""What a lesson is: stages, each with a set-up, a task and the conditions that end it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field

from perceptron_gui.core.declared import Declared
from perceptron_gui.core.lineup import MAX_RUNS, Lineup
from perceptron_gui.core.run import Progress
from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _, language
from perceptron_gui.lessons.conditions import Condition
from perceptron_gui.lessons.figures import LessonState
from perceptron_gui.lessons.setup import LabelledPoint, Setup, varied_among
from perceptron_gui.panel_names import VIEW_SETUPS

if TYPE_CHECKING:
    ViewName = str
else:
    ViewName = Literal[tuple(VIEW_SETUPS)]
PanelName = Literal["view", "boundary", "loss", "gradients"]
Button = Literal["play", "back", "step", "epoch", "reset", "new_start"]
GalleryPage = Literal["mistakes", "all", "matrix"]
Page = Literal["map", "3d", "curves", "error", "table"]
_Share = Annotated[float, Field(ge=0, le=1)]
Stroke = Annotated[tuple[tuple[_Share, _Share], ...], Field(min_length=1, max_length=200)]
_MAX_STROKES = 20
FARTHEST_SHIFT = 6  # pixels, on the pad's slider


class _Table(Declared):
    @classmethod
    def read(cls, table: Mapping[str, Any]) -> Self:
        if unknown := sorted(table.keys() - cls.model_fields):
            message = _("There is no key called “{name}”. The keys are: {keys}.")
            raise UserError(message.format(name=unknown[0], keys=", ".join(cls.model_fields)))
        return cls.of(**table)


class Activity(_Table):
    """What the learner is asked to do. "Show me" does it, in the order of these fields."""

    set: dict[str, Any] = Field(default_factory=dict)
    draw: tuple[LabelledPoint, ...] = Field(default=(), max_length=100)
    weights: tuple[float, ...] = ()  # every parameter, in the order of the flat vector
    select: int | None = Field(default=None, ge=1)
    press: tuple[Button, ...] = ()
    step_stage: Literal[1, 2, 3, 4] | None = None
    check: Literal["none", "no-mean", "no-slope", "wrong-sign"] | None = None
    open: int | None = Field(default=None, ge=1)  # a neuron of the first layer
    strokes: tuple[Stroke, ...] = Field(default=(), max_length=_MAX_STROKES)  # added on the pad
    centring: bool | None = None
    shift: int | None = Field(default=None, ge=-FARTHEST_SHIFT, le=FARTHEST_SHIFT)

    @property
    def uses_pad(self) -> bool:
        return bool(self.strokes) or self.centring is not None or self.shift is not None


class StageTable(_Table):
    """A [[stage]] as it is written."""

    setup: dict[str, Any] = Field(default_factory=dict)
    pin: dict[str, Any] | None = None
    runs: tuple[dict[str, Any], ...] = Field((), max_length=MAX_RUNS)
    training_points: tuple[int, ...] = Field((), max_length=MAX_RUNS)
    tab: ViewName | None = None
    page: Page | None = None
    arrows: bool = True
    principal: bool = False
    hide: frozenset[PanelName] | None = None
    curve: Literal["loss", "log", "accuracy"] = "loss"
    gallery: GalleryPage = "mistakes"
    strokes: tuple[Stroke, ...] = Field((), max_length=_MAX_STROKES)
    task: dict[str, Any] = Field(default_factory=dict)
    until: tuple[str, ...] = ()
    at_step: int | None = Field(None, ge=1)
    claims: tuple[str, ...] = ()
    answer: str | None = None
    follow: int | None = Field(None, ge=1)
    conceal: frozenset[PanelName] = frozenset()
    findings: bool = True
    goal: tuple[str, ...] = ()
    free: frozenset[str] = frozenset()
    train: bool = True


@dataclass(frozen=True, eq=False)
class Stage:
    setup: Setup
    pin: Setup | None  # trained beforehand, to compare with
    race: tuple[Setup, ...]  # runs that train together, if any; the first is `setup`
    tab: str | None
    page: Page | None  # of the tab
    arrows: bool  # on the loss surface
    principal: bool  # the loss surface is over the path's principal plane, and not two weights
    hidden: frozenset[PanelName]
    curve: str
    gallery: GalleryPage
    strokes: tuple[Stroke, ...]  # on the pad as the stage opens
    task: Activity
    until: tuple[Condition, ...]  # the learner has done the task
    at_step: int | None  # the step that the explanation is about, if the run can go past it
    claims: tuple[Condition, ...]  # what the explanation says of the run
    answer: str | None  # the figure that the learner works out, in place of choosing
    follow: int | None  # the point, from 1, that is selected once the learner has answered
    concealed: frozenset[PanelName]  # until the learner has answered
    findings: bool  # are shown once the task is done
    goal: tuple[Condition, ...]  # of a challenge, whose `task` is only one of the solutions
    free: frozenset[str]  # in a challenge

    def opening(self, progress: Progress) -> LessonState:
        """This trains, so it can be slow."""
        race = tuple(setup.run(progress) for setup in self.race)
        run = race[0] if race else self.setup.run(progress)
        pin = self.pin.run(progress).complete(progress) if self.pin else None
        return LessonState(run, run, pin, race)

    def lineup(self, opening: LessonState) -> Lineup:
        if opening.race:
            return Lineup(opening.race, 0, varied_among(self.race))
        if opening.pin:
            return Lineup((opening.pin, opening.run), chosen=1)
        return Lineup((opening.run,))


class StageText(NamedTuple):
    """Markdown, but for the title."""

    title: str
    question: str  # or the challenge
    choices: tuple[str, ...]  # none if a number is asked for, or in a challenge
    answer: int
    do: str  # or the challenge's hint
    explanation: str
    miss: str  # said to a wrong attempt; it may be empty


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
