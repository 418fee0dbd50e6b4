"""Takes the learner through a lesson: predict, do, and then an explanation with live figures."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMainWindow, QMenu

from perceptron_gui.errors import UserError
from perceptron_gui.files.experiment.archive import Experiment
from perceptron_gui.gui.kit.dialogs import folder_to_open, warn
from perceptron_gui.gui.kit.preferences import stop_offering_a_lesson
from perceptron_gui.gui.panel_parts.waiting import wait_for
from perceptron_gui.gui.state.controller import Controller
from perceptron_gui.gui.tutor.attempts import word_afterwards, word_on_attempt
from perceptron_gui.gui.tutor.demonstration import Demonstration
from perceptron_gui.gui.tutor.panel import LessonPanel
from perceptron_gui.gui.tutor.place import Place, finished_stages
from perceptron_gui.gui.tutor.rehearsal import asked_settings, expected_answer
from perceptron_gui.gui.tutor.stage_arranger import StageArranger
from perceptron_gui.i18n import _
from perceptron_gui.lessons.catalogue import built_in, find_lesson
from perceptron_gui.lessons.challenge import Challenge
from perceptron_gui.lessons.figures import LessonState
from perceptron_gui.lessons.judging import TaskStatus, is_right, judge
from perceptron_gui.lessons.schema import Lesson

_RELEASE_MS = 100


class Tutor(QObject):
    """Made once. It keeps the learner's place while the window's contents are rebuilt."""

    def __init__(self, controller: Controller, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._controller = controller
        self.place: Place | None = None
        self.panel: LessonPanel | None = None
        self._arranger = StageArranger(controller, window)
        self.demonstration = Demonstration(controller, self._arranger)
        self._until_release = QTimer(self, interval=_RELEASE_MS, singleShot=True)
        self._until_release.timeout.connect(self._watch)
        controller.clock.frame_ready.connect(self._watch)
        controller.selection.changed.connect(self._watch)
        controller.editor.lesson_ended.connect(self._end)
        controller.view.checked.connect(self._watch)

    @property
    def active(self) -> bool:
        return self.place is not None

    def fill_menu(self, menu: QMenu, add_more: Callable[[QMenu], None]) -> None:
        """`add_more` adds other commands under those of the lessons."""
        self._menu = menu
        self._add_more = add_more
        menu.aboutToShow.connect(self._list_lessons)
        self._add_commands()  # some platforms hide a menu that is empty

    def attach(self) -> None:
        self.demonstration.stop()
        self.panel = None
        if self.place:
            self._show()

    def start(self, name: str) -> None:
        """Open a lesson by its name, number or folder."""
        try:
            self.open(find_lesson(name))
        except UserError as error:
            warn(self._window, _("Lesson"), str(error))

    def open(self, lesson: Lesson) -> None:
        """At the first stage that is not finished; a finished lesson begins again."""
        unfinished = set(range(len(lesson.stages))) - finished_stages(lesson)
        self._enter(Place(lesson, min(unfinished, default=0)))
        if self.panel:
            self.panel.scroll_area.setFocus()  # so that Tab leads to the choices

    def leave(self) -> None:
        self.demonstration.stop()
        self._controller.editor.end_visit()

    def predict(self, answer: float) -> None:
        place = self.place
        if not place:
            return
        if place.first_try is None and self._is_wrong_number(place, answer):
            place.first_try = answer
        else:
            place.prediction = answer
            self._arranger.reveal(place.stage)
        self._show()
        self._watch()

    def _is_wrong_number(self, place: Place, answer: float) -> bool:
        if not (place.stage.answer and place.opening):
            return False
        work = partial(expected_answer, place.stage, place.opening)
        text = _("Checking…")
        expected = wait_for(self._controller.jobs, self._window, _("Lesson"), text, work)
        return not (expected is None or math.isnan(expected) or is_right(answer, expected))

    def give_hint(self) -> None:
        if self.place:
            self.place.hinted = True
            self._show()

    def show_me(self) -> None:
        if place := self.place:
            again = Place(
                place.lesson, place.index, place.prediction, place.hinted, demonstrated=True
            )
            self._enter(again)

    def start_over(self) -> None:
        if place := self.place:
            prediction = None if place.result else place.prediction
            self._enter(Place(place.lesson, place.index, prediction, place.hinted))

    def go_back(self) -> None:
        if self.place and self.place.index:
            self._enter(Place(self.place.lesson, self.place.index - 1))

    def go_on(self) -> None:
        place = self.place
        if not place:
            return
        if not place.is_last:
            self._enter(Place(place.lesson, place.index + 1))
        elif place.next_lesson:
            self.open(place.next_lesson)
        else:
            self.leave()

    def _end(self) -> None:
        self.demonstration.stop()
        self.place = None
        self._arranger.point_at(None)
        self._show()

    def _enter(self, place: Place) -> None:
        self.demonstration.stop()
        self._controller.clock.set_playing(False)
        controller, stage = self._controller, place.stage
        text = _("Setting up the lesson…")
        opening = wait_for(controller.jobs, self._window, _("Lesson"), text, stage.opening)
        if not opening:
            return
        challenge = Challenge(opening.run, stage.goal, stage.free) if stage.goal else None
        experiment = Experiment(opening.run).with_lineup(stage.lineup(opening))
        if not controller.editor.load_stage(experiment, stage.task, challenge):
            return
        self.place = place
        if place.number == 1:
            stop_offering_a_lesson()
        self._arranger.set_up(stage, place.prediction is not None)
        place.opening = opening
        self._show()
        if place.demonstrated:
            self.demonstration.perform(stage.task)

    def _watch(self) -> None:
        place, controller = self.place, self._controller
        if not (place and place.opening and (place.doing or place.result)):
            return
        if controller.locks.activity is not place.stage.task:  # the window is leaving this stage
            return
        if self._arranger.dragging:  # a frame follows the release
            return
        if self._arranger.drawing:  # no frame follows this release
            self._until_release.start()
            return
        stage = place.stage
        scene = self._arranger.scene(place.opening)
        if place.result:
            verdict = word_afterwards(place.result, scene)
        elif stage.race and not controller.clock.lineup.level:  # a frame follows
            return
        elif challenge := controller.locks.challenge:
            verdict = TaskStatus("done" if challenge.is_met(scene.run) else "waiting")
        else:
            verdict = judge(stage, asked_settings(stage), scene)
        if place.doing and verdict == TaskStatus("waiting"):
            verdict = word_on_attempt(stage, place.words, scene)
        if verdict.state == "overshot":
            controller.clock.go_to(stage.at_step or 0)
        elif verdict.state == "done":
            self._finish(place, scene)
        elif verdict != place.verdict and self.panel:
            place.verdict = verdict
            self.panel.show_hint(verdict, explained=place.result is not None)

    def _finish(self, place: Place, scene: LessonState) -> None:
        self._controller.clock.set_playing(False)
        self.demonstration.stop()
        place.finish(scene)
        if not place.stage.task.select:  # the explanation is of the stage's own point
            self._arranger.reveal(place.stage)
        self._controller.view.choose(findings=place.stage.findings)
        self._show()

    def _show(self) -> None:
        if self.place and not self.panel:
            self.panel = LessonPanel(self, self._controller)
        self._arranger.show_panel(self.panel if self.active else None)
        if place := self.place:
            assert self.panel
            self._controller.locks.awaits_answer = not (place.doing or place.result)
            self._controller.clock.refresh()
            self.panel.show_place(place)
            guided = place.doing and not place.stage.goal
            self._arranger.point_at(place.stage.task if guided else None)

    def _list_lessons(self) -> None:
        self._menu.clear()
        for number, lesson in enumerate(built_in().values(), 1):
            action = self._menu.addAction(f"{number}. {lesson.text.title}\t{_progress(lesson)}")
            action.triggered.connect(partial(self.open, lesson))
        self._menu.addSeparator()
        self._add_commands()

    def _add_commands(self) -> None:
        self._menu.addAction(_("Open a lesson folder…"), self._choose_folder)
        self._menu.addAction(_("Leave the lesson"), self.leave).setEnabled(self.active)
        self._menu.addSeparator()
        self._add_more(self._menu)

    def _choose_folder(self) -> None:
        if folder := folder_to_open(self._window, _("Open a lesson folder")):
            self.start(str(folder))


def _progress(lesson: Lesson) -> str:
    done, count = len(finished_stages(lesson)), len(lesson.stages)
    if done == count:
        return "✓"
    return f"{done}/{count}" if done else ""
