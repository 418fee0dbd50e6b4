"""Where the learner is in a lesson, and which stages they have finished on any day."""

import hashlib
from dataclasses import dataclass, field
from itertools import pairwise

from perceptron_gui.gui.kit.preferences import preferences
from perceptron_gui.lessons.catalogue import built_in
from perceptron_gui.lessons.figures import LessonState
from perceptron_gui.lessons.judging import TaskStatus
from perceptron_gui.lessons.schema import Lesson, Stage, StageText


@dataclass
class Place:
    lesson: Lesson
    index: int
    prediction: float | None = None  # the index of a choice, or a number worked out by hand
    hinted: bool = False  # in a challenge
    demonstrated: bool = False
    first_try: float | None = None  # a wrong number, after which the learner gets a second try
    opening: LessonState | None = None  # None while the stage is being set up
    verdict: TaskStatus = field(default_factory=lambda: TaskStatus("waiting"))
    result: LessonState | None = None  # at the moment the task was done

    @property
    def stage(self) -> Stage:
        return self.lesson.stages[self.index]

    @property
    def words(self) -> StageText:
        return self.lesson.text.stages[self.index]

    @property
    def doing(self) -> bool:
        return (self.prediction is not None or bool(self.stage.goal)) and self.result is None

    @property
    def is_last(self) -> bool:
        return self.index == len(self.lesson.stages) - 1

    @property
    def number(self) -> int | None:
        """Of a built-in lesson."""
        lessons = list(built_in().values())
        return lessons.index(self.lesson) + 1 if self.lesson in lessons else None

    @property
    def next_lesson(self) -> Lesson | None:
        return dict(pairwise(built_in().values())).get(self.lesson)

    def finish(self, scene: LessonState) -> None:
        self.result = scene
        self.verdict = TaskStatus("waiting")
        if self.stage.goal and self.demonstrated:  # a challenge is the learner's to solve
            return
        finished = sorted(finished_stages(self.lesson) | {self.index})
        preferences().setValue(_key(self.lesson), " ".join(map(str, finished)))


def finished_stages(lesson: Lesson) -> set[int]:
    saved = str(preferences().value(_key(lesson), "")).split()
    return {index for index in range(len(lesson.stages)) if str(index) in saved}


def _key(lesson: Lesson) -> str:
    if lesson in built_in().values():  # by name, so that progress outlives a new installation
        return f"lessons/{lesson.folder.name}"
    return f"lessons/{hashlib.sha256(bytes(lesson.folder)).hexdigest()[:16]}"
