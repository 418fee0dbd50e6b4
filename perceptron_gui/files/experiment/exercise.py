"""An exercise: a teacher's task, which travels inside a .perceptron file with a student's work."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from perceptron_gui.core.run import Run

MAX_LINE = 200  # characters
MAX_TEXT = 20_000

# Each of these can be worked out again from the stored weights and points.
ScoreName = Literal[
    "accuracy",
    "validation_accuracy",
    "balanced_accuracy",
    "validation_balanced_accuracy",
    "r2",
    "validation_r2",
    "loss",
    "validation_loss",
    "neurons",
    "layers",
    "epoch",
]
_Name = Annotated[str, Field(max_length=MAX_LINE)]


class ExerciseSheet(BaseModel):
    """What the teacher asks, and what the student writes."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    title: _Name
    text: str = Field(default="", max_length=MAX_TEXT)
    markdown: bool = False  # whether `text` is; else every character stands for itself
    at_least: dict[ScoreName, float] = Field(default_factory=dict)
    at_most: dict[ScoreName, float] = Field(default_factory=dict)
    free: tuple[_Name, ...] = Field(default=(), max_length=100)  # see `Challenge.free`
    student: _Name | None = None  # None in the teacher's own file
    notes: str = Field(default="", max_length=MAX_TEXT)


@dataclass(frozen=True, eq=False)
class Exercise:
    sheet: ExerciseSheet
    given: Run  # what every student starts from

    def signed(self, student: str, notes: str) -> "Exercise":
        sheet = self.sheet.model_copy(update={"student": student, "notes": notes})
        return Exercise(sheet, self.given)
